package server

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

// recordTranscript returns every message that Ann and her 3D view receive while she sends requests.
func recordTranscript(t *testing.T, seed uint64, hidden rules.Placement, requests []string) (transcript []JSON) {
	s := startServer(t)
	s.random = rand.New(rand.NewPCG(seed, 0))
	ann, bob := s.joinBothPlayers(`{"lives": 2}`)
	view := DialReceiver(t, ann.state["watch_url"].(string), "sequa-viewer")
	bob.sendRequest("SetPlacement %s", formatPieces(generatePlacement(seed)))
	submitPlacements(ann, bob, generatePlacement(seed), hidden)
	for i, request := range requests {
		if ann.state["current_turn"] == 1.0 {
			bob.sendRequest(`FireBeam "entry": %q`, rules.Points[i%36].Name)
		}
		bob.sendRequest("CheckHypothesis %s", formatPieces(hidden))
		ann.sendRequest("CheckHypothesis %s", formatPieces(generatePlacement(seed)))
		ann.sendRequest("%s", request)
	}
	view.Send("fence", nil)
	for message := view.Next(); message.Type != "error"; message = view.Next() {
		delete(message.Payload, "sentAtUs")
		transcript = append(transcript, message.Payload)
	}
	if len(transcript) < len(requests) || ann.state["phase"] != "playing" {
		t.Fatalf("%d deltas in the phase %s, expected at least %d in playing", len(transcript), ann.state["phase"],
			len(requests))
	}
	for _, message := range ann.received[1:] {
		delete(message, "watch_url")
		transcript = append(transcript, message)
	}
	return transcript
}

func TestNothingSentDependsOnTheOpponentsBoardExceptTheResponses(t *testing.T) {
	for seed := range uint64(8) {
		one, other := generatePlacement(100+seed), generatePlacement(200+seed)
		a, _ := one.BuildBoard()
		b, _ := other.BuildBoard()
		requests := []string{"SubmitSolution " + formatPieces(generatePlacement(seed))}
		for i, entry := range rules.Points {
			if a.FireBeam(entry, nil) == b.FireBeam(entry, nil) {
				requests = append(requests, fmt.Sprintf(`FireBeam "entry": %q`, entry.Name))
			}
			if cell := (rules.Cell{X: i * 7 % 10, Y: i / 5}); i%3 == 0 && a.Probe(cell) == b.Probe(cell) {
				requests = append(requests, fmt.Sprintf(`Probe "x": %d, "y": %d`, cell.X, cell.Y))
			}
		}
		if !reflect.DeepEqual(recordTranscript(t, seed, one, requests), recordTranscript(t, seed, other, requests)) {
			t.Errorf("seed %d: the transcripts of two boards differ, expected them to be equal", seed)
		}
	}
}

func TestEachSeatsViewShowsItsOwnGemsAndAtTheEndBoth(t *testing.T) {
	s := startServer(t)
	first, second := s.startDuel("{}")
	url := first.state["watch_url"].(string)
	countGemCells := func(view *Client) (left, right int) {
		for _, object := range view.Scene {
			if visual, _ := object["visual"].(JSON); visual["semanticClass"] != 1.0 {
				continue
			}
			if object["transform"].(JSON)["position"].([]any)[0].(float64) < 0 {
				left++
			} else {
				right++
			}
		}
		return left, right
	}
	const gemCellCount = 3 + 3 + 6 + 6 + 4
	view := DialReceiver(t, url, "sequa-viewer")
	if opponentCount, ownCount := countGemCells(view); opponentCount != 0 || ownCount != gemCellCount {
		t.Errorf("gem cell counts = %d and %d, expected 0 and %d", opponentCount, ownCount, gemCellCount)
	}
	if url == second.state["watch_url"] || strings.Contains(url, first.token) {
		t.Errorf("watch URL = %s, expected one of this seat only, without its token", url)
	}
	first.sendRequest("SubmitSolution %s", formatPieces(generatePlacement(2)))
	view.ApplyNextDelta()
	if opponentCount, ownCount := countGemCells(view); opponentCount != gemCellCount || ownCount != gemCellCount {
		t.Errorf("gem cell counts at the end = %d and %d, expected %d each", opponentCount, ownCount, gemCellCount)
	}
	initial := DialReceiver(t, url, "sequa-viewer").Scene
	if !reflect.DeepEqual(view.Scene, initial) {
		t.Errorf("scene after deltas = %v, expected that of a new viewer, %v", view.Scene, initial)
	}
	studio := Dial(t, url)
	studio.Send("hello", JSON{"protocolVersion": "0.3.0", "client": "studio"})
	studio.ExpectError("forbidden")
}

package duel

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func handleRequest(t testing.TB, g *Game, player int, format string, args ...any) any {
	t.Helper()
	request, err := ParseRequest(fmt.Appendf(nil, format, args...), true)
	var response any
	if err == nil {
		response, err = g.HandleRequest(player, request)
	}
	if err != nil {
		t.Fatalf("%s failed: %v", fmt.Sprintf(format, args...), err)
	}
	return response
}

func startDuel(t testing.TB, lives int) *Game {
	g, _ := New("Ann", Options{Lives: lives, HelpMode: true}, false, rand.New(rand.NewPCG(1, 2)))
	_ = g.Join("Bob")
	for player := range 2 {
		generated := handleRequest(t, g, player, `{"type": "RequestRandomPlacement"}`).(*RandomPlacement)
		handleRequest(t, g, player, `{"type": "SetPlacement", "pieces": %s}`, mustMarshal(generated.Pieces))
		handleRequest(t, g, player, `{"type": "ReadyToPlay"}`)
	}
	return g
}

func TestTurnSequenceDeterminesTheWinner(t *testing.T) {
	for _, c := range []struct {
		lives           int
		actions, winner string
	}{
		{1, "beam right", "second"}, {1, "right right", "draw"}, {1, "right beam", "first"},
		{2, "right wrong", "first"}, {1, "right timeout", "first"},
		{1, "wrong", "second"}, {1, "beam wrong", "first"}, {2, "wrong wrong wrong", "second"},
		{2, "wrong timeout right right", "draw"},
		{1, strings.Repeat("beam ", MaxTurns), "draw"},
	} {
		g := startDuel(t, c.lives)
		for turn := range strings.FieldsSeq(c.actions) {
			switch actor := g.turn; turn {
			case "beam":
				handleRequest(t, g, actor, `{"type": "FireBeam", "entry": "A"}`)
			case "right":
				handleRequest(t, g, actor, `{"type": "SubmitSolution", "pieces": %s}`,
					mustMarshal(g.placements[1-actor]))
			case "wrong":
				handleRequest(t, g, actor, `{"type": "SubmitSolution", "pieces": %s}`, mustMarshal(g.placements[actor]))
			default:
				g.ExpireTurn()
			}
		}
		winner := "draw"
		if gameOver := g.Result(); gameOver.Winner != nil {
			winner = []string{"first", "second"}[*gameOver.Winner^g.firstPlayer]
		}
		if winner != c.winner {
			t.Errorf("winner after %.40q = %s, expected %s", c.actions, winner, c.winner)
		}
	}
}

func TestAHypothesisIsCheckedOnlyAgainstThePlayersOwnBeams(t *testing.T) {
	g := startDuel(t, 1)
	player, deflectedEntries := g.turn, []string{}
	for entry, straightExit := range map[string]string{"B": "12", "D": "14", "F": "16"} {
		outcome := handleRequest(t, g, player, `{"type": "FireBeam", "entry": %q}`, entry).(*BeamResult).Outcome
		if outcome.Point != straightExit || outcome.Color != 0 {
			deflectedEntries = append(deflectedEntries, entry)
		}
		handleRequest(t, g, 1-player, `{"type": "FireBeam", "entry": "5"}`)
	}
	for pieces, expected := range map[string]HypothesisCheckResult{
		"[]": {false, deflectedEntries},
		string(mustMarshal(g.placements[1-player])): {true, nil},
	} {
		actual := handleRequest(t, g, player, `{"type": "CheckHypothesis", "pieces": %s}`, pieces)
		if fmt.Sprint(actual) != fmt.Sprint(&expected) {
			t.Errorf("CheckHypothesis(%s) = %v, expected %v", pieces, actual, expected)
		}
	}
}

func FuzzAnErrorChangesNothing(f *testing.F) {
	f.Add([]byte(`{"type": "Probe", "x": 1, "y": 8}`))
	f.Add([]byte(`{"type": "CheckHypothesis", "pieces": ` +
		`[{"piece_id": "red", "orientation": 1, "anchor_x": -2147483648, "anchor_y": 0}]}`))
	f.Add([]byte(`{"type": "Reaction", "id": "\ud800"}`))
	f.Fuzz(func(t *testing.T, frame []byte) {
		g := startDuel(t, 1)
		before := string(EncodeMessage(g.State(0)))
		request, requestErr := ParseRequest(frame, true)
		if requestErr == nil {
			_, requestErr = g.HandleRequest(g.turn, request)
		}
		if requestErr != nil && (len(EncodeMessage(requestErr)) > 600 || string(EncodeMessage(g.State(0))) != before) {
			t.Errorf("error = %v, expected at most 600 bytes and an unchanged game", requestErr)
		}
	})
}

package server

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type testServer struct {
	*testing.T
	*Server
	url string
}

func startServer(t *testing.T, limitOverrides ...func(*Limits)) testServer {
	limits := DefaultLimits()
	limits.MessagesPerSecond = 1e6
	for _, override := range limitOverrides {
		override(&limits)
	}
	gameServer := New(limits)
	httpServer := httptest.NewServer(gameServer)
	t.Cleanup(func() { httpServer.Close(); gameServer.Close() })
	return testServer{t, gameServer, "ws" + strings.TrimPrefix(httpServer.URL, "http") + "/ws"}
}

type player struct {
	*Client
	token, code string
	state       JSON
	received    []JSON
}

func (s testServer) connectPlayer() *player { return &player{Client: Dial(s.T, s.url)} }

func (p *player) receiveMessage() (message JSON) {
	p.T.Helper()
	Check(p.Socket.SetReadDeadline(time.Now().Add(DefaultTimeout)))
	if err := p.Socket.ReadJSON(&message); err != nil {
		p.T.Fatalf("cannot read the next message: %v", err)
	}
	if token, ok := message["token"].(string); ok {
		p.token = token
		p.code, _ = message["code"].(string)
	}
	p.received = append(p.received, message)
	if message["type"] == "StateUpdate" {
		p.state = message
	}
	return message
}

// drainMessages returns the types, or error codes, of all messages up to a fence request.
func (p *player) drainMessages() string {
	p.T.Helper()
	var messageTypes []string
	p.SendText(`{"type": "Fence"}`)
	for {
		switch message := p.receiveMessage(); {
		case strings.Contains(fmt.Sprint(message["message"]), "Fence"):
			p.received = p.received[:len(p.received)-1]
			return strings.Join(messageTypes, " ")
		case message["type"] == "Error" && message["message"] != "":
			messageTypes = append(messageTypes, message["code"].(string))
		default:
			messageTypes = append(messageTypes, message["type"].(string))
		}
	}
}

// sendRequest sends "TYPE FIELDS" as a request, and returns the result of drainMessages.
func (p *player) sendRequest(format string, args ...any) string {
	p.T.Helper()
	messageType, fields, hasFields := strings.Cut(fmt.Sprintf(format, args...), " ")
	if hasFields {
		fields = ", " + fields
	}
	p.SendText(`{"type": "` + messageType + `"` + fields + "}")
	return p.drainMessages()
}

func (p *player) expectResponses(expected, format string, args ...any) {
	p.T.Helper()
	actual := p.sendRequest(format, args...)
	if actual != expected {
		p.T.Fatalf("responses to %s = %q, expected %q; last message: %v", fmt.Sprintf(format, args...), actual,
			expected, p.received[max(len(p.received)-1, 0):])
	}
}

func formatJSON(value any) string { return string(Must(json.Marshal(value))) }

func generatePlacement(seed uint64) rules.Placement {
	return rules.GeneratePlacement(rules.SelectPieces(false, false), rand.New(rand.NewPCG(seed, 0)))
}

func formatPieces(placement rules.Placement) string { return `"pieces": ` + formatJSON(placement) }

func (s testServer) createLobby(options string) *player {
	ann := s.connectPlayer()
	ann.expectResponses("GameCreated StateUpdate", `CreateGame "pseudo": "Ann", "options": %s`, options)
	return ann
}

func (s testServer) joinBothPlayers(options string) (ann, bob *player) {
	ann, bob = s.createLobby(options), s.connectPlayer()
	bob.expectResponses("Joined StateUpdate", `JoinGame "pseudo": "Bob", "code": " %s"`, strings.ToLower(ann.code))
	ann.drainMessages()
	return ann, bob
}

func submitPlacements(ann, bob *player, boards ...rules.Placement) {
	for i, p := range []*player{ann, bob} {
		p.drainMessages()
		p.expectResponses("StateUpdate", "SetPlacement %s", formatPieces(boards[i]))
		p.expectResponses("StateUpdate", "ReadyToPlay")
	}
	ann.drainMessages()
}

// startDuel returns the first player and the second, who both use the placement of seed 1.
func (s testServer) startDuel(options string) (first, second *player) {
	ann, bob := s.joinBothPlayers(options)
	submitPlacements(ann, bob, generatePlacement(1), generatePlacement(1))
	if ann.state["current_turn"] == 0.0 {
		return ann, bob
	}
	return bob, ann
}

package server

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

func TestGamesAreLimitedAndAnAbandonedOneExpires(t *testing.T) {
	s := startServer(t, func(l *Limits) { l.MaxGames, l.IdleGameTimeout = 2, 50*time.Millisecond })
	connected, abandoned, third := s.createLobby("{}"), s.createLobby("{}"), s.connectPlayer()
	viewer := DialReceiver(t, abandoned.state["watch_url"].(string), "sequa-viewer")
	const solo = `StartSolo "pseudo": "Eve", "options": {}`
	third.expectResponses("server_full", solo)
	Check(abandoned.Socket.Close())
	viewer.Expect("render/stop")
	third.expectResponses("bad_token", `Reconnect "token": %q`, abandoned.token)
	third.expectResponses("game_not_found", `JoinGame "pseudo": "Eve", "code": %q`, abandoned.code)
	third.expectResponses("GameCreated StateUpdate", solo)
	connected.expectResponses("ReactionReceived", `Reaction "id": "still here"`)
}

func TestFailedJoinsAreRateLimitedAcrossConnections(t *testing.T) {
	s := startServer(t, func(l *Limits) { l.FailedJoinInterval = time.Hour })
	ann := s.createLobby("{}")
	for range DefaultLimits().MaxFailedJoins {
		s.connectPlayer().expectResponses("game_not_found", `JoinGame "pseudo": "Eve", "code": "wrong?"`)
	}
	s.connectPlayer().expectResponses("too_many_attempts", `JoinGame "pseudo": "Eve", "code": %q`, ann.code)
}

func TestTheRateAndSizeOfMessagesAreLimited(t *testing.T) {
	p := startServer(t, func(l *Limits) { l.MessagesPerSecond = 1 }).connectPlayer()
	for range 100 {
		p.SendText("{}")
	}
	rejectedCount := 0
	for range 100 {
		if p.receiveMessage()["code"] == "rate_limited" {
			rejectedCount++
		}
	}
	p.SendText(strings.Repeat(" ", 9000))
	_, _, err := p.Socket.ReadMessage()
	if rejectedCount < 50 || !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("rejected count = %d and error = %v, expected at least 50 and close code 1009", rejectedCount, err)
	}
}

func TestAClientThatDoesNotReadNeverBlocksItsOpponent(t *testing.T) {
	s := startServer(t)
	ann, bob := s.joinBothPlayers("{}")
	bob.sendRequest("SetPlacement %s", formatPieces(generatePlacement(1)))
	placement := formatPieces(generatePlacement(2))
	for !strings.Contains(formatJSON(ann.state["players"]), `"connected":false`) {
		ann.sendRequest("SetPlacement %s", placement)
		ann.received = nil
	}
	s.connectPlayer().expectResponses("StateUpdate", `Reconnect "token": %q`, bob.token)
}

func TestAPageOfAnotherOriginCannotConnect(t *testing.T) {
	//nolint:bodyclose // gorilla documents that it needs no closing
	_, response, _ := new(websocket.Dialer).Dial(startServer(t).url, http.Header{"Origin": {"https://example.com"}})
	if response.StatusCode != http.StatusForbidden {
		t.Errorf("status = %s, expected 403", response.Status)
	}
}

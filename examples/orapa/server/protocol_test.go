package server

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// Each function reaches its state, and returns the sending player and the opponent, if any.
var stateSetups = map[string]func(testServer) (*player, *player){
	"unbound":   func(s testServer) (*player, *player) { return s.connectPlayer(), nil },
	"lobby":     func(s testServer) (*player, *player) { return s.createLobby("{}"), nil },
	"placement": func(s testServer) (*player, *player) { return s.joinBothPlayers("{}") },
	"ready": func(s testServer) (*player, *player) {
		ann, bob := s.joinBothPlayers("{}")
		ann.sendRequest("SetPlacement %s", formatPieces(generatePlacement(1)))
		ann.sendRequest("ReadyToPlay")
		return ann, bob
	},
	"turn": func(s testServer) (*player, *player) { return s.startDuel("{}") },
	"waiting": func(s testServer) (*player, *player) {
		first, second := s.startDuel(`{"help_mode": false}`)
		return second, first
	},
	"finished": func(s testServer) (*player, *player) {
		first, second := s.startDuel("{}")
		first.sendRequest("SubmitSolution %s", formatPieces(generatePlacement(2)))
		return first, second
	},
	"solo": func(s testServer) (*player, *player) {
		ann := s.connectPlayer()
		ann.expectResponses("GameCreated StateUpdate", `StartSolo "pseudo": "Ann", "options": {}`)
		return ann, nil
	},
}

func TestEveryMessageInEveryPhaseGetsItsResponseOrAnErrorThatChangesNothing(t *testing.T) {
	s := startServer(t, func(l *Limits) { l.MaxFailedJoins = 1000 })
	type responsesByState = map[string]string
	inUnboundState := func(response string) responsesByState {
		return responsesByState{"unbound": response, "": "already_bound"}
	}
	inOwnTurn := func(response string) responsesByState {
		return responsesByState{"turn": response, "solo": response, "waiting": "not_your_turn"}
	}
	inPlacement := func(response string) responsesByState {
		return responsesByState{"placement": response, "ready": "already_ready"}
	}
	withHelpMode := func(response string) responsesByState {
		return responsesByState{"turn": response, "solo": response, "waiting": "help_disabled"}
	}
	formatCreateGame := func(nameLength int) string {
		return `CreateGame "pseudo": "` + strings.Repeat("é", nameLength) + `", "options": {}`
	}
	offBoard, duplicated := generatePlacement(1), generatePlacement(1)
	offBoard[0].AnchorX, duplicated[0] = 99, duplicated[1]
	for message, byState := range map[string]responsesByState{
		formatCreateGame(20): inUnboundState("GameCreated StateUpdate"),
		formatCreateGame(21): inUnboundState("bad_name"),

		`CreateGame "pseudo": " ", "options": {}`:                     inUnboundState("bad_name"),
		`CreateGame "pseudo": "A"`:                                    inUnboundState("bad_message"),
		`CreateGame "pseudo": "A", "options": {"lives": 3}`:           inUnboundState("bad_options"),
		`CreateGame "pseudo": "A", "options": {"turn_timer_secs": 0}`: inUnboundState("bad_options"),
		`StartSolo "pseudo": "A", "options": {"lives": "2"}`:          inUnboundState("bad_message"),
		`StartSolo "pseudo": "A", "options": {"black": true}`:         inUnboundState("GameCreated StateUpdate"),
		`JoinGame "pseudo": "A", "code": "12345"`:                     inUnboundState("game_not_found"),
		`Reconnect "token": ""`:                                       inUnboundState("bad_token"),

		"SetPlacement " + formatPieces(generatePlacement(1)):     inPlacement("StateUpdate"),
		"SetPlacement " + formatPieces(offBoard):                 inPlacement("PlacementRejected"),
		"SetPlacement " + formatPieces(duplicated):               inPlacement("bad_pieces"),
		"SetPlacement " + formatPieces(generatePlacement(1)[1:]): inPlacement("bad_pieces"),
		"RequestRandomPlacement": {
			"placement": "RandomPlacement", "ready": "RandomPlacement",
		},
		"ReadyToPlay":            inPlacement("no_placement"),
		`FireBeam "entry": "18"`: inOwnTurn("BeamResult StateUpdate"),
		`FireBeam "entry": "S"`:  inOwnTurn("bad_entry"),
		`FireBeam "entry": 3`:    {"": "bad_message"},
		`Probe "x": 9, "y": 7`:   inOwnTurn("ProbeResult StateUpdate"),
		`Probe "x": 0, "y": 8`:   inOwnTurn("bad_cell"),
		`Probe "x": 0`:           {"": "bad_message"},
		"SubmitSolution " + formatPieces(generatePlacement(2)): inOwnTurn("SolutionResult StateUpdate GameOver"),
		"SubmitSolution " + formatPieces(duplicated):           inOwnTurn("bad_pieces"),
		`CheckHypothesis "pieces": []`:                         withHelpMode("HypothesisCheckResult"),
		"CheckHypothesis " + formatPieces(offBoard):            withHelpMode("bad_pieces"),
		"RevealSolution": {
			"turn": "not_solo", "waiting": "not_solo", "solo": "SolutionRevealed StateUpdate GameOver",
		},
		"RequestRematch":       {"finished": "StateUpdate"},
		`Reaction "id": "<b>"`: {"": "ReactionReceived"},
		`Reaction "id": ""`:    {"": "bad_reaction"},
		"Dance":                {"unbound": "bad_message", "": "bad_message"},
		"Probe ,":              {"unbound": "bad_message", "": "bad_message"},
	} {
		for name, setUp := range stateSetups {
			expected := cmp.Or(byState[name], byState[""], "wrong_phase")
			if name == "unbound" {
				expected = cmp.Or(byState[name], "not_bound")
			}
			sender, other := setUp(s)
			sender.drainMessages()
			if other != nil {
				other.drainMessages()
			}
			before := formatJSON(sender.state)
			actual := sender.sendRequest("%s", message)
			if actual != expected {
				t.Errorf("%.60s in %s: responses = %q, expected %q", message, name, actual, expected)
			}
			if other != nil {
				broadcast := regexp.MustCompile(`StateUpdate.*|ReactionReceived`).FindString(expected)
				actual := other.drainMessages()
				if actual != broadcast {
					t.Errorf("%.60s in %s: the opponent received %q, expected %q", message, name, actual, broadcast)
				}
			}
			if name != "unbound" && !strings.Contains(expected, "StateUpdate") {
				reconnected := s.connectPlayer()
				reconnected.expectResponses("StateUpdate", `Reconnect "token": %q`, sender.token)
				if formatJSON(reconnected.state) != before {
					t.Errorf("%.60s in %s: state = %s, expected %s", message, name, formatJSON(reconnected.state),
						before)
				}
			}
		}
	}
}

func TestTheMessagesHaveExactlyTheirFields(t *testing.T) {
	s := startServer(t)
	ann := s.createLobby("{}")
	pattern := regexp.MustCompile(`^[A-Z]{5} [0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
	if !pattern.MatchString(ann.code + " " + ann.token) {
		t.Errorf("code = %q and token = %q, expected 5 letters and a version 4 UUID", ann.code, ann.token)
	}
	delete(ann.state, "watch_url")
	const expectedState = `{"current_turn":null,"first_player_index":null,"history":[],` +
		`"options":{"black":false,"diamond":false,"help_mode":true,"lives":1,"turn_timer_secs":null},"phase":"lobby",` +
		`"players":[{"connected":true,"has_placement":false,"lives":1,"pseudo":"Ann","ready":false}],` +
		`"sudden_death":false,"type":"StateUpdate","your_index":0,"your_placement":null}`
	if actual := formatJSON(ann.state); actual != expectedState {
		t.Errorf("state = %s, expected %s", actual, expectedState)
	}
	Check(ann.Socket.WriteMessage(websocket.BinaryMessage, []byte("ignored")))
	actual := ann.drainMessages()
	if actual != "" {
		t.Errorf("responses to a binary frame = %q, expected none", actual)
	}

	solo, _ := stateSetups["solo"](s)
	solo.sendRequest(`FireBeam "entry": "A"`)
	solo.sendRequest(`Probe "x": 0, "y": 0`)
	solo.sendRequest("SubmitSolution %s", formatPieces(generatePlacement(2)))
	piece := `\{"anchor_x":\d,"anchor_y":\d,"orientation":\d,"piece_id":"\w+"\},?`
	pattern = regexp.MustCompile(`^\{"boards":\[\[\],\[(` + piece + `){5}\]\],"history":\[` +
		`\{"actor":0,"entry":"A","kind":"Beam","outcome":\{"color":"\w+","kind":"Exit","point":"\w+"\}\},` +
		`\{"actor":0,"kind":"Probe","result":("empty"|\{"color":"\w+"\}),"x":0,"y":0\},` +
		`\{"actor":0,"correct":false,"kind":"Solution"\}\],"type":"GameOver","winner":null\}$`)
	if actual := formatJSON(solo.received[len(solo.received)-1]); !pattern.MatchString(actual) {
		t.Errorf("GameOver = %s, expected a match of %s", actual, pattern)
	}
	solo.expectResponses("StateUpdate", "RequestRematch")
	if solo.state["phase"] != "playing" || formatJSON(solo.state["history"]) != "[]" {
		t.Errorf("state after a rematch = %v, expected the playing phase and no history", solo.state)
	}
}

func TestAReconnectedPlayerReceivesGameOverAndCanRequestARematch(t *testing.T) {
	s := startServer(t)
	first, second := s.startDuel("{}")
	s.connectPlayer().expectResponses("game_full", `JoinGame "pseudo": "Eve", "code": %q`, first.code+second.code)
	Check(second.Socket.Close())
	state := formatJSON(first.receiveMessage())
	if !strings.Contains(state, `"connected":false`) {
		t.Errorf("state = %s, expected a disconnected player", state)
	}
	first.sendRequest("SubmitSolution %s", formatPieces(generatePlacement(2)))
	reconnected, newer := s.connectPlayer(), s.connectPlayer()
	reconnected.expectResponses("StateUpdate GameOver", `Reconnect "token": %q`, second.token)
	newer.expectResponses("StateUpdate", `Reconnect "token": %q`, second.token)
	if _, _, err := reconnected.Socket.ReadMessage(); !websocket.IsCloseError(err, closeReplaced) {
		t.Errorf("read error = %v, expected close code %d", err, closeReplaced)
	}
	newer.expectResponses("StateUpdate", "RequestRematch")
	first.drainMessages()
	first.expectResponses("StateUpdate", "RequestRematch")
	state = formatJSON(first.state)
	if first.state["phase"] != "placement" || first.state["your_placement"] != nil ||
		strings.Count(state, `"connected":true,"has_placement":false,"lives":1`) != 2 {
		t.Errorf("state = %s, expected a new placement phase with two connected players", state)
	}
}

func TestATurnEndsAtItsTimeout(t *testing.T) {
	first, _ := startServer(t).startDuel(`{"turn_timer_secs": 1}`)
	for len(first.state["history"].([]any)) < 2 {
		first.receiveMessage()
	}
	index := int(first.state["your_index"].(float64))
	actual := formatJSON(first.state["history"].([]any)[:2])
	expected := formatJSON([]JSON{{"actor": index, "kind": "Timeout"}, {"actor": 1 - index, "kind": "Timeout"}})
	if actual != expected {
		t.Errorf("history = %s, expected %s", actual, expected)
	}
}

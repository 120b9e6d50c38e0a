package duel

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"reflect"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
)

// The server's messages. Each type's name is its "type" field on the wire.
type (
	GameCreated struct {
		Code        string `json:"code"`
		Token       string `json:"token"`
		PlayerIndex int    `json:"player_index"`
	}
	Joined struct {
		Token       string `json:"token"`
		PlayerIndex int    `json:"player_index"`
	}
	PlacementRejected struct {
		Violations []rules.Violation `json:"violations"`
	}
	RandomPlacement struct {
		Pieces rules.Placement `json:"pieces"`
	}
	BeamResult struct {
		Entry   string        `json:"entry"`
		Outcome rules.Outcome `json:"outcome"`
	}
	ProbeResult struct {
		rules.Cell
		Result rules.CellContent `json:"result"`
	}
	SolutionResult struct {
		Correct bool `json:"correct"`
	}
	HypothesisCheckResult struct {
		Consistent           bool     `json:"consistent"`
		ContradictingEntries []string `json:"contradicting_entries"`
	}
	ReactionReceived struct {
		PlayerIndex int    `json:"player_index"`
		ID          string `json:"id"`
	}
	SolutionRevealed struct {
		Board rules.Placement `json:"board"`
	}
	StateUpdate struct {
		Phase            Phase            `json:"phase"`
		Players          []Player         `json:"players"`
		YourIndex        int              `json:"your_index"`
		CurrentTurn      *int             `json:"current_turn"`
		FirstPlayerIndex *int             `json:"first_player_index"`
		SuddenDeath      bool             `json:"sudden_death"`
		Options          Options          `json:"options"`
		History          History          `json:"history"`
		YourPlacement    *rules.Placement `json:"your_placement"`
		WatchURL         string           `json:"watch_url"`
	}
	GameOver struct {
		Winner  *int               `json:"winner"`
		Boards  [2]rules.Placement `json:"boards"`
		History History            `json:"history"`
	}
	Error struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	}
)

// NewError returns an error with one of the codes in the README.
func NewError(code, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// Player is the public state of a seat. In a finished game, Ready means that a rematch is requested.
type Player struct {
	PlayerName   string `json:"pseudo"`
	Connected    bool   `json:"connected"`
	Ready        bool   `json:"ready"`
	HasPlacement bool   `json:"has_placement"`
	Lives        int    `json:"lives"`
}

// Turn is one entry of the history. It has the result of its kind, or none for a Timeout.
type Turn struct {
	Kind  string `json:"kind"`
	Actor int    `json:"actor"`
	*BeamResult
	*ProbeResult
	*SolutionResult
}

// History lists the completed turns. Each is encoded once, although every StateUpdate repeats it.
type History struct {
	Turns   []Turn
	encoded []byte
}

func (h *History) appendTurn(turn Turn) {
	h.Turns = append(h.Turns, turn)
	if h.encoded != nil {
		h.encoded = append(h.encoded, ',')
	}
	h.encoded = append(h.encoded, mustMarshal(turn)...)
}

// MarshalJSON writes the turns as an array.
func (h History) MarshalJSON() ([]byte, error) {
	return bytes.Join([][]byte{{'['}, h.encoded, {']'}}, nil), nil
}

func mustMarshal(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // all text in a message has been read as valid UTF-8
	}
	return encoded
}

// EncodeMessage returns the frame of a pointer to a message.
func EncodeMessage(message any) []byte {
	return append([]byte(`{"type":"`+reflect.TypeOf(message).Elem().Name()+`",`), mustMarshal(message)[1:]...)
}

package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"

	"github.com/sequa-engine/sequa/core/input"
)

// TypeTransport is a Studio request, and what a peer with FeatureTransport is sent when the answer changes.
const TypeTransport = "session/transport"

// The range of a session's speed.
const (
	MinSpeed = 1.0 / 16
	MaxSpeed = 16
)

// Transport is the playback state of a session, for display.
type Transport struct {
	State string  `json:"state"`
	Tick  Hex     `json:"tick"`
	Speed float64 `json:"speed"`
	// Input is the input of player 0 at the last tick.
	Input input.State `json:"input"`
	// OtherInputs is that of players 1 and up, as far as the game declares them.
	OtherInputs []input.State `json:"otherInputs,omitempty"`
	Game        *Game         `json:"game,omitzero"`
	Marks       []Hex         `json:"marks"`
	// Replay is set while a recording is being played.
	Replay *Replay `json:"replay,omitzero"`
	// Recording is the file being written. It is not sent to viewers.
	Recording string `json:"recording,omitempty"`
	// Notice is the latest notification for the player, and Notices counts them. Viewers get neither.
	Notice  string `json:"notice,omitempty"`
	Notices int    `json:"notices,omitzero"`
}

// Game describes the game being played.
type Game struct {
	Name string `json:"name"`
	// Input is the scheme that the game declares for the current level.
	Input input.Scheme `json:"input"`
}

// Replay describes the recording being played.
type Replay struct {
	LastTick Hex `json:"lastTick"`
	// DivergedAt is the earliest tick played that today's game did not reproduce.
	DivergedAt *Hex `json:"divergedAt,omitzero"`
	// Note is that of the latest mark, for four seconds from its tick. It is not sent to viewers.
	Note string `json:"note,omitempty"`
}

// Seek is the payload of session/seek, with exactly one field set.
type Seek struct {
	Tick *SeekTick `json:"tick,omitzero"`
	// By moves that many ticks, and Marks that many marks; back when negative.
	By    *int `json:"by,omitzero"`
	Marks *int `json:"marks,omitzero"`
}

// Check validates the payload for Message.Decode.
func (s *Seek) Check() error {
	given := 0
	for _, present := range []bool{s.Tick != nil, s.By != nil, s.Marks != nil} {
		if present {
			given++
		}
	}
	if given != 1 {
		return fmt.Errorf("exactly one of tick, by and marks is required; %d are given", given)
	}
	return nil
}

// SeekTick is read from a number or, like every other tick, from hex.
type SeekTick uint64

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *SeekTick) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		return json.UnmarshalDecode(decoder, (*Hex)(t))
	}
	var tick int
	if err := json.UnmarshalDecode(decoder, &tick); err != nil {
		return err
	}
	if tick < 0 {
		return fmt.Errorf("%d is negative", tick)
	}
	*t = SeekTick(tick)
	return nil
}

// Speed is the payload of session/speed.
type Speed struct {
	Speed float64 `json:"speed"`
}

// Check validates the payload for Message.Decode.
func (s *Speed) Check() error {
	if s.Speed < MinSpeed || s.Speed > MaxSpeed {
		return fmt.Errorf("speed %v is not between %v and %v", s.Speed, MinSpeed, MaxSpeed)
	}
	return nil
}

package protocol

import (
	"github.com/sequa-engine/sequa/core/input"
)

// PlayerInput is one player's input.
type PlayerInput struct {
	Player int
	input.State
}

// InputPayload is the payload of session/input and, with CapturedAtUs, of render/input.
// Its own fields shadow those of input.Fields that are required.
type InputPayload struct {
	input.Fields
	Buttons      *uint32 `json:"buttons"`
	MoveX        *int    `json:"moveX"`
	MoveY        *int    `json:"moveY"`
	CapturedAtUs *Hex    `json:"capturedAtUs,omitzero"`
}

// NewInputPayload returns the payload of render/input.
func NewInputPayload(player int, state input.State, capturedAtUs uint64) InputPayload {
	fields := state.Fields(player)
	return InputPayload{fields, &fields.Buttons, &fields.MoveX, &fields.MoveY, new(Hex(capturedAtUs))}
}

// DecodeInput reads session/input or render/input.
func (m Message) DecodeInput() (PlayerInput, error) {
	var p InputPayload
	if err := m.Decode(&p); err != nil {
		return PlayerInput{}, err
	}
	err := requireFields("buttons moveX moveY capturedAtUs",
		p.Buttons != nil, p.MoveX != nil, p.MoveY != nil, p.CapturedAtUs != nil || m.Type != TypeInput)
	if err != nil {
		return PlayerInput{}, Errorf(CodeInvalidPayload, "%s: %v", m.Type, err)
	}
	p.Fields.Buttons, p.Fields.MoveX, p.Fields.MoveY = *p.Buttons, *p.MoveX, *p.MoveY
	state, rangeErr := p.State()
	if rangeErr != nil {
		return PlayerInput{}, Errorf(CodeInvalidPayload, "%s: %s: %v", m.Type, rangeErr.Field, rangeErr)
	}
	return PlayerInput{p.Player, state}, nil
}

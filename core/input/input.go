// Package input holds what players' devices give a game: buttons, axes and a pointer, all as integers.
package input

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
)

// TicksPerSecond is the rate at which a game samples input and steps.
const TicksPerSecond = 60

// MaxPlayers is the limit on local players.
const MaxPlayers = 8

// Button is a bit of State.Buttons.
type Button = uint32

// The buttons that have a standard meaning. A game may use the bits above them.
const (
	Jump Button = 1 << iota
	Act
	Run
	// Mark flags a tick in the recording. A game never sees it.
	Mark
)

// MaxAxis is the value of an axis or a trigger at full deflection.
const MaxAxis = 32767

// LookUnitsPerRadian is the resolution of State.LookX and State.LookY.
const LookUnitsPerRadian = 10_000

// PointerUnitsPerHalfHeight is the resolution of State.PointerX and State.PointerY.
const PointerUnitsPerHalfHeight = 4096

// State is one player's input during a tick.
type State struct {
	Buttons uint32 `json:"buttons"`
	MoveX   int16  `json:"moveX"` // positive to the right
	MoveY   int16  `json:"moveY"` // positive forwards
	// LookX and LookY are the rotation right and up during this tick, from a mouse or the right stick.
	LookX int16 `json:"lookX,omitzero"`
	LookY int16 `json:"lookY,omitzero"`
	// LeftTrigger and RightTrigger range from 0 to MaxAxis.
	LeftTrigger  int16 `json:"leftTrigger,omitzero"`
	RightTrigger int16 `json:"rightTrigger,omitzero"`
	// PointerX and PointerY are right of and above the image's center. Both count half heights of the image,
	// so the ray that they name does not depend on the window's size.
	PointerX int16 `json:"pointerX,omitzero"`
	PointerY int16 `json:"pointerY,omitzero"`
	// HasPointer is false while the pointer is outside the image, captured, or absent.
	HasPointer bool `json:"hasPointer,omitzero"`
	// Joined is true while a device is assigned to the player. Player 0 counts as joined regardless.
	Joined bool `json:"joined,omitzero"`
}

// Input is State under the field name that structs embed it by.
type Input = State

// Players is the input of every local player during a tick.
type Players [MaxPlayers]State

// Held reports whether a button is down.
func (s State) Held(button Button) bool { return s.Buttons&button != 0 }

// Move returns the direction held, at most 1 long, with right as +X and forwards as -Z.
func (s State) Move() geom.Vec3 {
	move := geom.V(float32(s.MoveX)/MaxAxis, 0, -float32(s.MoveY)/MaxAxis)
	if move.Dot(move) > 1 {
		return move.Unit()
	}
	return move
}

// Look returns the rotation during this tick, in radians.
func (s State) Look() (right, up float64) {
	return float64(s.LookX) / LookUnitsPerRadian, float64(s.LookY) / LookUnitsPerRadian
}

// Triggers returns how far each trigger is pressed, from 0 to 1.
func (s State) Triggers() (left, right float32) {
	return float32(s.LeftTrigger) / MaxAxis, float32(s.RightTrigger) / MaxAxis
}

// Fields is a State as JSON gives it, before its ranges are checked.
type Fields struct {
	Player       int    `json:"player,omitzero"`
	Buttons      uint32 `json:"buttons"`
	MoveX        int    `json:"moveX"`
	MoveY        int    `json:"moveY"`
	LookX        int    `json:"lookX,omitzero"`
	LookY        int    `json:"lookY,omitzero"`
	LeftTrigger  int    `json:"leftTrigger,omitzero"`
	RightTrigger int    `json:"rightTrigger,omitzero"`
	PointerX     int    `json:"pointerX,omitzero"`
	PointerY     int    `json:"pointerY,omitzero"`
	HasPointer   bool   `json:"hasPointer,omitzero"`
	Joined       bool   `json:"joined,omitzero"`
}

// RangeError is a field of Fields that is out of range.
type RangeError struct {
	Field           string // its JSON name
	Value, Min, Max int
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("%d is not between %d and %d", e.Value, e.Min, e.Max)
}

// State validates the fields, Player included, and converts them.
func (f Fields) State() (State, *RangeError) {
	for _, field := range [...]RangeError{
		{"player", f.Player, 0, MaxPlayers - 1},
		{"moveX", f.MoveX, -MaxAxis, MaxAxis},
		{"moveY", f.MoveY, -MaxAxis, MaxAxis},
		{"lookX", f.LookX, -MaxAxis, MaxAxis},
		{"lookY", f.LookY, -MaxAxis, MaxAxis},
		{"leftTrigger", f.LeftTrigger, 0, MaxAxis},
		{"rightTrigger", f.RightTrigger, 0, MaxAxis},
		{"pointerX", f.PointerX, -MaxAxis, MaxAxis},
		{"pointerY", f.PointerY, -MaxAxis, MaxAxis},
	} {
		if field.Value < field.Min || field.Value > field.Max {
			return State{}, new(field)
		}
	}
	return State{
		Buttons: f.Buttons, MoveX: int16(f.MoveX), MoveY: int16(f.MoveY), LookX: int16(f.LookX), LookY: int16(f.LookY),
		LeftTrigger: int16(f.LeftTrigger), RightTrigger: int16(f.RightTrigger),
		PointerX: int16(f.PointerX), PointerY: int16(f.PointerY), HasPointer: f.HasPointer, Joined: f.Joined,
	}, nil
}

// Fields is the inverse of Fields.State.
func (s State) Fields(player int) Fields {
	return Fields{
		Player: player, Buttons: s.Buttons, MoveX: int(s.MoveX), MoveY: int(s.MoveY),
		LookX: int(s.LookX), LookY: int(s.LookY), LeftTrigger: int(s.LeftTrigger), RightTrigger: int(s.RightTrigger),
		PointerX: int(s.PointerX), PointerY: int(s.PointerY), HasPointer: s.HasPointer, Joined: s.Joined,
	}
}

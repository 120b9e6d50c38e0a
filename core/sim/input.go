package sim

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
)

// Input is one player's input during a tick.
type Input = input.State

// Button is a bit of Input.Buttons.
type Button = input.Button

// The buttons that have a standard meaning. A game may use the bits above them.
const (
	Jump = input.Jump
	Act  = input.Act
	Run  = input.Run
	// Mark flags a tick in the recording. A game never sees it.
	Mark = input.Mark
)

// MaxAxis is the value of an axis at full deflection.
const MaxAxis = input.MaxAxis

// Input returns the input of player 0.
func (w *World) Input() Input { return w.engine.inputs[0] }

// Pressed reports whether a button of player 0 went down at this tick.
func (w *World) Pressed(button Button) bool { return w.PlayerPressed(0, button) }

// PlayerInput returns the input of a player, from 0 to input.MaxPlayers-1.
func (w *World) PlayerInput(player int) Input { return w.engine.inputs[player] }

// PlayerPressed reports whether a player's button went down at this tick.
func (w *World) PlayerPressed(player int, button Button) bool {
	return w.engine.inputs[player].Held(button) && w.engine.previousButtons[player]&button == 0
}

// PointerRay returns the ray from the camera through a player's pointer. Its direction has length 1.
// It reports false while that player has no pointer over the image.
func (w *World) PointerRay(player int) (origin, direction geom.Vec3, ok bool) {
	state, camera := w.engine.inputs[player], w.Camera()
	right, up, back := camera.Rotation.Unit().Axes()
	offset := right.Scale(float32(state.PointerX)).Add(up.Scale(float32(state.PointerY))).
		Scale(1.0 / input.PointerUnitsPerHalfHeight)
	if camera.OrthographicHeight > 0 {
		return camera.Position.Add(offset.Scale(camera.OrthographicHeight / 2)), back.Scale(-1), state.HasPointer
	}
	sin, cos := geom.SinCos(geom.Radians(float64(camera.VerticalFovDeg) / 2))
	return camera.Position, offset.Scale(sin / cos).Sub(back).Unit(), state.HasPointer
}

func (e *engineState) setInputs(inputs *input.Players) {
	for player := range e.inputs {
		e.previousButtons[player] = e.inputs[player].Buttons
		e.inputs[player] = inputs[player]
		e.inputs[player].Buttons &^= Mark
	}
}

// InputDeclarer is a Game that declares its players, actions and default bindings. Any other game has the zero
// input.Scheme. The scheme selects what devices report; it changes no tick, and a recording does not depend on it.
type InputDeclarer interface {
	// DeclareInput may be called before Start, so it depends only on played and on the game's initial fields.
	DeclareInput(played *level.Level) input.Scheme
}

// GetInputScheme returns the input that a game declares for a level.
func GetInputScheme(game Game, played *level.Level) input.Scheme {
	if declarer, ok := game.(InputDeclarer); ok {
		return declarer.DeclareInput(played)
	}
	return input.Scheme{}
}

// InputScheme returns the input that the game declares for the level being played.
func (s *Sim) InputScheme() input.Scheme { return GetInputScheme(s.template, s.Level()) }

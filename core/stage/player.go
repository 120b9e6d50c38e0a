package stage

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Distances are in meters and times in seconds, unless the name says ticks.
const (
	groundAcceleration = 50
	airAcceleration    = 25
	maxFallSpeed       = 50
	defaultStepHeight  = 0.3
	graceTicks         = 6 // a jump works this long after leaving an edge, or before landing
)

// Player is the state of one player. A game that embeds Game may change its exported fields between steps.
type Player struct {
	// Character has Velocity, Ground and StepHeight. A positive Velocity.Y launches the player.
	sim.Character
	ID scene.ID
	// Start is the position and the rotation at which the player respawns.
	Start scene.Transform

	coyoteTicks     int // remaining ticks in which a jump works without ground
	jumpBufferTicks int // remaining ticks in which a press still jumps
	airJumpCount    int // since the last landing
	checkpoint      scene.ID
	// ignoredHazards have touched the player without a break since it respawned.
	ignoredHazards []scene.ID
	hasRespawned   bool
}

func newPlayer(w *sim.World, b *behavior) Player {
	player := Player{ID: b.object.ID, Start: b.object.Transform}
	body, _ := w.CharacterBody(player.ID)
	player.StepHeight = getOrDefault(b.tuning.StepHeight, min(defaultStepHeight, geom.Mul(body.Radius+body.Stem, 0.5)))
	return player
}

// Respawn returns the player to Start, or to the nearest free position, at rest. It counts no death.
func (p *Player) Respawn(w *sim.World) {
	w.SetTransform(p.ID, p.Start)
	w.PlaceCharacter(p.ID, &p.Character, p.Start.Position, sim.Filter{})
	p.coyoteTicks, p.jumpBufferTicks, p.airJumpCount, p.hasRespawned = 0, 0, 0, true
}

// move applies one tick of the input of the player at index.
func (p *Player) move(w *sim.World, index int, tuning *playerTuning) sim.MoveResult {
	p.steer(w, w.PlayerInput(index), tuning)
	p.updateJump(w, w.PlayerPressed(index, sim.Jump), tuning)
	var displacement geom.Vec3
	if p.Ground != 0 && p.Velocity.Y <= 0 {
		p.Velocity.Y = 0
	} else {
		// Moving at the tick's mean speed makes a jump reach exactly its height.
		previousSpeed := p.Velocity.Y
		p.Velocity.Y = max(previousSpeed-geom.Mul(tuning.Gravity, sim.Dt), -maxFallSpeed)
		displacement.Y = geom.Mul(previousSpeed-p.Velocity.Y, sim.Dt/2)
	}
	return w.MoveCharacter(p.ID, &p.Character, displacement.Add(p.Velocity.Scale(sim.Dt)), sim.Filter{})
}

// steer accelerates toward the held direction, relative to the camera.
func (p *Player) steer(w *sim.World, input sim.Input, tuning *playerTuning) {
	right := w.Camera().Rotation.Unit().Rotate(geom.V(1, 0, 0))
	right = geom.V(right.X, 0, right.Z).Unit()
	held := input.Move()
	direction := right.Scale(held.X).Add(geom.V(-right.Z, 0, right.X).Scale(held.Z))
	speed, acceleration := tuning.WalkSpeed, float32(airAcceleration)
	if input.Held(sim.Run) {
		speed = tuning.RunSpeed
	}
	if p.Ground != 0 {
		acceleration = groundAcceleration
	}
	change := direction.Scale(speed).Sub(geom.V(p.Velocity.X, 0, p.Velocity.Z))
	if maxChange := geom.Mul(acceleration, sim.Dt); change.Len() > maxChange {
		change = change.Unit().Scale(maxChange)
	}
	p.Velocity = p.Velocity.Add(change)
	if direction != (geom.Vec3{}) {
		w.SetRotation(p.ID, geom.LookAlong(direction))
	}
}

func (p *Player) updateJump(w *sim.World, isPressed bool, tuning *playerTuning) {
	p.coyoteTicks, p.jumpBufferTicks = max(p.coyoteTicks-1, 0), max(p.jumpBufferTicks-1, 0)
	if p.Ground != 0 {
		p.coyoteTicks, p.airJumpCount = graceTicks, 0
	}
	if isPressed {
		p.jumpBufferTicks = graceTicks
	}
	switch {
	case p.coyoteTicks > 0 && p.jumpBufferTicks > 0:
	case isPressed && p.airJumpCount < tuning.AirJumps:
		p.airJumpCount++
	default:
		return
	}
	p.coyoteTicks, p.jumpBufferTicks = 0, 0
	p.Velocity.Y = geom.Sqrt(geom.Mul(tuning.Gravity+tuning.Gravity, tuning.JumpHeight))
	w.Emit(EventJump, 0)
}

func (p *Player) updateTags(w *sim.World, input sim.Input) {
	isMoving := p.Ground != 0 && input.Move() != geom.Vec3{}
	w.SetTag(p.ID, TagAirborne, p.Ground == 0)
	w.SetTag(p.ID, TagWalking, isMoving && !input.Held(sim.Run))
	w.SetTag(p.ID, TagRunning, isMoving && input.Held(sim.Run))
}

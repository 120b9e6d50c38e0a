package search

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	// steeringCosine is the cosine of the heading error below which the stick stays as it is.
	steeringCosine = 0.987
	// brakingTicks is how far ahead a pilot extrapolates its motion, to stop at a destination.
	brakingTicks  = 7
	arrivalRadius = 0.35
	// maxBlockedTicks is how long a pilot pushes against an obstacle.
	maxBlockedTicks = 24
	jumpHoldTicks   = 8
)

// Destination is a point, which moves with Anchor unless that is 0.
type Destination struct {
	Anchor scene.ID
	Offset geom.Vec3
}

// Resolve returns the destination's current position. It reports false if the anchor no longer exists.
func (d Destination) Resolve(w *sim.World) (geom.Vec3, bool) {
	if d.Anchor == 0 {
		return d.Offset, true
	}
	anchor, exists := w.Get(d.Anchor)
	return anchor.Position.Add(d.Offset), exists
}

// Style is the choices that a pilot makes on the way to a destination.
type Style struct {
	// Buttons are held throughout.
	Buttons input.Button
	// JumpsAtEdges jumps when the ground is about to end, and JumpsAtWalls when movement stops.
	JumpsAtEdges, JumpsAtWalls bool
	// JumpDistance, unless 0, jumps once at that horizontal distance from the destination.
	JumpDistance float32
	// JumpsInAir jumps again near the top of a jump.
	JumpsInAir bool
	// Brakes stops at the destination instead of passing through it.
	Brakes bool
}

// ChooseStyle returns a random style that usually runs, and jumps where a person would.
func ChooseStyle(random *rand.Rand) Style {
	style := Style{
		JumpsAtEdges: random.Float32() < 0.8,
		JumpsAtWalls: random.Float32() < 0.8,
		JumpsInAir:   random.Float32() < 0.5,
		Brakes:       random.Float32() < 0.7,
	}
	if random.Float32() < 0.8 {
		style.Buttons = input.Run
	}
	if random.Float32() < 0.3 {
		style.JumpDistance = 0.5 + 5*random.Float32()
	}
	return style
}

// Pilot steers the runner's tracked player towards a destination, taking forwards as the camera faces.
type Pilot struct {
	Style
	Destination Destination

	stick            geom.Vec3 // X is right and Y forwards
	isSteering       bool
	blockedTickCount int
	jumpTickCount    int // positive while the button is held; -1 for the release that must follow
	hasJumpedInAir   bool
	nextProbeTick    uint64 // the ground is known to last until then
}

// ComputeInput returns the input of the next tick. It reports false on arrival, or when the pilot is stuck.
func (p *Pilot) ComputeInput(r *Runner) (state input.State, isUnderway bool) {
	target, exists := p.Destination.Resolve(r.World())
	remaining := flatten(target.Sub(r.Position))
	if !exists || p.blockedTickCount > maxBlockedTicks || remaining.Len() < arrivalRadius && !r.IsAirborne() {
		return state, false
	}
	aim := remaining
	if p.Brakes || r.IsAirborne() && remaining.Len() < 1 {
		aim = aim.Sub(flatten(r.Velocity).Scale(brakingTicks))
	}
	if p.isSteering && flatten(r.Velocity).Len() < 0.005 {
		p.blockedTickCount++
	} else if !r.IsAirborne() && flatten(r.Velocity).Dot(remaining.Unit()) > 0.02 {
		p.blockedTickCount = 0
	}
	state.MoveX, state.MoveY = p.steer(r.Scene().Camera(), aim, r.IsAirborne())
	state.Buttons = p.Buttons
	if p.updateJump(r, remaining) {
		state.Buttons |= input.Jump
	}
	return state, true
}

func (p *Pilot) steer(camera scene.Camera, aim geom.Vec3, isAirborne bool) (moveX, moveY int16) {
	if isAirborne && aim.Len() < arrivalRadius {
		p.isSteering = false
		return 0, 0
	}
	right := flatten(camera.Rotation.Unit().Rotate(geom.V(1, 0, 0))).Unit()
	forward := geom.V(right.Z, 0, -right.X)
	direction := geom.V(aim.Dot(right), aim.Dot(forward), 0).Unit()
	if !p.isSteering || direction.Dot(p.stick) < steeringCosine {
		p.isSteering = true
		p.stick = slices.MaxFunc(stickDirections, func(a, b geom.Vec3) int {
			return cmp.Compare(direction.Dot(a), direction.Dot(b))
		})
	}
	return int16(p.stick.X * input.MaxAxis), int16(p.stick.Y * input.MaxAxis)
}

// stickDirections is the few positions of the stick that a pilot uses, so that its inputs stay simple.
var stickDirections = func() (directions []geom.Vec3) {
	const count = 32
	for index := range count {
		sin, cos := geom.SinCos(2 * math.Pi * float64(index) / count)
		directions = append(directions, geom.V(sin, cos, 0))
	}
	return directions
}()

// ConvertHeading returns the stick's axes at full deflection, for an angle clockwise from forwards.
func ConvertHeading(heading float64) (moveX, moveY int16) {
	sin, cos := geom.SinCos(heading)
	return int16(math.Round(float64(sin) * input.MaxAxis)), int16(math.Round(float64(cos) * input.MaxAxis))
}

// updateJump reports whether the jump button is down at the next tick.
func (p *Pilot) updateJump(r *Runner, remaining geom.Vec3) bool {
	switch {
	case p.jumpTickCount > 1:
		p.jumpTickCount--
	case p.jumpTickCount == 1:
		p.jumpTickCount = 0
	case p.shouldJump(r, remaining):
		p.jumpTickCount = jumpHoldTicks
	}
	return p.jumpTickCount > 0
}

func (p *Pilot) shouldJump(r *Runner, remaining geom.Vec3) bool {
	if r.IsAirborne() {
		isPastTop := r.Velocity.Y < -0.02 && r.AirborneTickCount > jumpHoldTicks
		if p.JumpsInAir && isPastTop && !p.hasJumpedInAir && remaining.Len() > 1 {
			p.hasJumpedInAir = true
			return true
		}
		return p.JumpsAtEdges && r.AirborneTickCount == 2 && r.Velocity.Y < 0
	}
	p.hasJumpedInAir = false
	if remaining.Len() < p.JumpDistance {
		p.JumpDistance = 0
		return true
	}
	return p.JumpsAtWalls && p.blockedTickCount%8 == 2 || p.JumpsAtEdges && p.isAtEdge(r)
}

// isAtEdge reports whether the player has ground below it, and will have none in a moment.
func (p *Pilot) isAtEdge(r *Runner) bool {
	const probeDepth, lookaheadTicks = 2.5, 5
	hasGround := func(position geom.Vec3) bool {
		_, isHit := r.World().CastRay(position, geom.V(0, -1, 0), probeDepth, sim.Filter{Layers: sim.LayerSolid})
		return isHit
	}
	if r.Tick() < p.nextProbeTick {
		return false
	}
	if hasGround(r.Position.Add(flatten(r.Velocity).Scale(lookaheadTicks))) {
		p.nextProbeTick = r.Tick() + lookaheadTicks - 1
		return false
	}
	return !hasGround(r.Position.Add(flatten(r.Velocity))) && hasGround(r.Position.Sub(flatten(r.Velocity).Scale(3)))
}

func flatten(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 0, v.Z) }

// FindGround returns the walkable surface below a point, as a destination that moves with its object.
func FindGround(w *sim.World, above geom.Vec3, maxDepth float32) (ground Destination, point geom.Vec3, found bool) {
	hit, isHit := w.CastRay(above, geom.V(0, -1, 0), maxDepth, sim.Filter{Layers: sim.LayerSolid})
	if !isHit || hit.Normal.Y < 0.5 {
		return ground, point, false
	}
	object, _ := w.Get(hit.ID)
	return Destination{hit.ID, hit.Point.Sub(object.Position)}, hit.Point, true
}

// FormatPosition returns a position for a message.
func FormatPosition(position geom.Vec3) string {
	return fmt.Sprintf("(%.1f, %.1f, %.1f)", position.X, position.Y, position.Z)
}

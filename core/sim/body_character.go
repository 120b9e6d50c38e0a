package sim

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
)

const (
	defaultCharacterMass = 80   // kg
	defaultPushForce     = 8000 // N: enough for a cubic meter at the default density and friction
	// maxLoadRatio limits a character's weight on a body to a multiple of that body's, which a light one can carry.
	maxLoadRatio = 8
)

// moveAmongBodies is MoveCharacter in a world with bodies. They never crush a character, which pushes and loads them.
func (w *World) moveAmongBodies(
	bodies *physics.World, character *Character, body collision.Body[scene.ID], displacement geom.Vec3, filter Filter,
) MoveResult {
	const maxIgnoredCount = 8
	before := character.Character
	result := w.collision.space.MoveCharacter(&character.Character, body, displacement, filter)
	for count := 0; count < maxIgnoredCount && bodies.HasBody(result.Crusher); count++ {
		crusher, accept := result.Crusher, filter.Accept
		filter.Accept = func(id scene.ID) bool { return id != crusher && (accept == nil || accept(id)) }
		character.Character = before
		result = w.collision.space.MoveCharacter(&character.Character, body, displacement, filter)
	}
	if bodies.HasBody(result.Crusher) {
		result.Crusher = 0
	}
	bodies.NoteCharacter(body.ID)
	velocity := geom.V(displacement.X, 0, displacement.Z).Scale(TicksPerSecond)
	for index, contact := range result.Contacts {
		isRepeated := slices.ContainsFunc(result.Contacts[:index], func(earlier collision.Contact[scene.ID]) bool {
			return earlier.ID == contact.ID
		})
		if !isRepeated && contact.ID != result.Ground && bodies.HasBody(contact.ID) {
			character.push(bodies, contact, velocity, before.Velocity)
		}
	}
	if ground, isBody := bodies.Body(result.Ground); isBody {
		mass := min(cmp.Or(character.Mass, defaultCharacterMass), geom.Mul(ground.Mass, maxLoadRatio))
		feet := result.Position.Add(geom.V(0, body.CenterY-body.Stem-body.Radius, 0))
		for _, contact := range result.Contacts {
			if contact.ID == result.Ground {
				feet = contact.Point
			}
		}
		weight := w.level.Gravity.Scale(mass)
		bodies.ApplyForce(result.Ground, weight, feet.Sub(ground.CenterOfMass).Cross(weight))
	}
	return result
}

// push accelerates a body that blocked the character, and returns to Velocity the speed at which the body yields.
func (c *Character) push(bodies *physics.World, contact collision.Contact[scene.ID], velocity, unclipped geom.Vec3) {
	direction := geom.V(-contact.Normal.X, 0, -contact.Normal.Z).Unit()
	speed := velocity.Dot(direction)
	if speed <= 0 {
		return
	}
	maxImpulse := geom.Mul(max(cmp.Or(c.PushForce, defaultPushForce), 0), Dt)
	bodySpeed := bodies.Push(contact.ID, contact.Point, direction, speed, maxImpulse)
	if gain := min(bodySpeed, unclipped.Dot(direction)) - c.Velocity.Dot(direction); gain > 0 {
		c.Velocity = c.Velocity.Add(direction.Scale(gain))
	}
}

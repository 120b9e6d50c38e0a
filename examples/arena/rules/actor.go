package rules

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	gravity = 25
	// traction is the fraction of the difference to the desired velocity that an actor gains in a tick.
	traction = 0.2
)

var up = geom.V(0, 1, 0)

// actor is what players and enemies share: an object that walks, and flashes when it is hit.
type actor struct {
	sim.Character
	id         scene.ID
	position   geom.Vec3
	health     int
	flashTicks int
}

// spawnActor stands an object on a point of the floor.
func spawnActor(w *sim.World, name, tag string, floorPoint geom.Vec3, visual scene.Visual, health int) actor {
	position := floorPoint.Add(up.Scale(geom.Mul(visual.Size.Y, 0.5)))
	spawned := actor{id: w.Spawn(name, scene.At(position), visual), position: position, health: health}
	spawned.StepHeight = 0.3
	w.SetTag(spawned.id, tag, true)
	w.PlaceCharacter(spawned.id, &spawned.Character, position, sim.Filter{})
	return spawned
}

// walk accelerates toward a horizontal velocity, so that a knockback or a dash decays by itself.
func (a *actor) walk(w *sim.World, desiredVelocity geom.Vec3) {
	verticalSpeed := a.Velocity.Y - geom.Mul(gravity, sim.Dt)
	if a.Ground != 0 {
		verticalSpeed = 0
	}
	a.Velocity = flatten(a.Velocity).Lerp(desiredVelocity, traction).Add(up.Scale(verticalSpeed))
	a.position = w.MoveCharacter(a.id, &a.Character, a.Velocity.Scale(sim.Dt), sim.Filter{}).Position
}

func (a *actor) updateColor(w *sim.World, color scene.Color) {
	if a.flashTicks > 0 {
		a.flashTicks, color = a.flashTicks-1, colorText
	}
	w.SetColor(a.id, color)
}

func flatten(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 0, v.Z) }

// turn rotates a direction counterclockwise, as seen from above.
func turn(direction geom.Vec3, degrees int) geom.Vec3 {
	return geom.AxisAngle(up, geom.Radians(float64(degrees))).Rotate(direction)
}

func createSphere(diameter float32, color scene.Color) scene.Visual {
	return scene.Visual{Primitive: scene.Sphere, Size: geom.V(diameter, diameter, diameter), Color: color}
}

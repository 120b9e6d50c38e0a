package scripting

import (
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
)

var bodyDefinitions = []definition{
	{"body", "object",
		"Its rigid body's `mass`, `center`, `velocity`, `angular_velocity` and `is_sleeping`, or `None`", getBodyState},
	{"contacts", "object=None", "The [contacts](physics.md#contact-events) that began or ended in this tick, " +
		"with `object`, `other`, `began`, `point`, `normal` and `speed`", listContacts},
	defineAction("add_body", "object, mass=None, friction=0.5, restitution=0",
		"Makes it a [rigid body](physics.md)", addBody),
	defineAction("remove_body", "object", "Makes it static again", func(c call) { c.world.RemoveBody(c.getID(0)) }),
	defineAction("apply_force", "body, force, point=None",
		"Pushes it throughout the next tick, in N, at its center or at a point", func(c call) {
			id, point := c.getBodyAndPoint()
			c.world.ApplyForceAt(id, c.getVector(1), point)
		}),
	defineAction("apply_impulse", "body, impulse, point=None", "Changes its momentum at once, in N·s", func(c call) {
		id, point := c.getBodyAndPoint()
		c.world.ApplyImpulseAt(id, c.getVector(1), point)
	}),
	defineAction("apply_torque", "body, torque", "Turns it throughout the next tick, in N·m", func(c call) {
		c.world.ApplyTorque(c.getBodyID(0), c.getVector(1))
	}),
	defineAction("set_angular_velocity", "body, angular_velocity", "Sets its spin, in rad/s", func(c call) {
		c.world.SetAngularVelocity(c.getBodyID(0), c.getVector(1))
	}),
	defineAction("set_body_layers", "body, layer, mask", "Sets its [layers](physics.md#layers)", func(c call) {
		c.world.SetBodyLayers(c.getBodyID(0), c.getBits(1), c.getBits(2))
	}),
	defineAction("set_motor", "joint, speed, max_torque", "Drives the hinge with that name, in rad/s and N·m",
		func(c call) { c.world.SetMotor(c.getJointID(0), c.getFloat32(1), c.getFloat32(2)) }),
	defineAction("remove_joint", "joint", "Removes the joint with that name", func(c call) {
		c.world.RemoveJoint(c.getJointID(0))
	}),
}

// getBodyID accepts a destroyed object, which every function of the world ignores.
func (c call) getBodyID(index int) scene.ID { return c.requireBody(index, "an object with a body") }

func (c call) requireBody(index int, expected string) scene.ID {
	id := c.getID(index)
	_, exists := c.world.Get(id)
	if _, isBody := c.world.Body(id); exists && !isBody {
		panic(c.newArgumentError(index, expected))
	}
	return id
}

func (c call) getBodyAndPoint() (scene.ID, geom.Vec3) {
	id := c.getBodyID(0)
	state, _ := c.world.Body(id)
	return id, getOptional(c, 2, call.getVector, state.CenterOfMass)
}

func (c call) getBits(index int) (bits uint32) {
	if starlark.AsInt(c.arguments[index], &bits) != nil {
		panic(c.newArgumentError(index, "an integer from 0 to 0xffffffff"))
	}
	return bits
}

func (c call) getJointID(index int) physics.JointID {
	id := c.world.FindJoint(c.getString(index))
	if id == 0 {
		panic(c.newArgumentError(index, "the name of a joint of the scene file"))
	}
	return id
}

func getVelocityOfObject(c call) starlark.Value {
	if character := c.game.FindCharacter(c.getID(0)); character != nil {
		return vector(character.Velocity)
	}
	state, _ := c.world.Body(c.getMovableID(0))
	return vector(state.Velocity)
}

func setVelocityOfObject(c call) {
	if character := c.game.FindCharacter(c.getID(0)); character != nil {
		character.Velocity = c.getVelocity(1)
	} else {
		c.world.SetVelocity(c.getMovableID(0), c.getVelocity(1))
	}
}

// getMovableID is getBodyID for a function that accepts players too.
func (c call) getMovableID(index int) scene.ID {
	return c.requireBody(index, "a player's object or an object with a body")
}

func addBody(c call) {
	settings := physics.DefaultSettings()
	if c.hasArgument(1) {
		settings.Mass, settings.Density = c.getFloat32(1), 0
	}
	settings.Friction = getOptional(c, 2, call.getFloat32, settings.Friction)
	settings.Restitution = getOptional(c, 3, call.getFloat32, settings.Restitution)
	if c.game.FindCharacter(c.getID(0)) != nil {
		panic(c.newArgumentError(0, "an object that is not a player"))
	}
	panicOnError(c.world.AddBody(c.getID(0), settings))
}

func getBodyState(c call) starlark.Value {
	state, isBody := c.world.Body(c.getID(0))
	if !isBody {
		return starlark.None
	}
	return starlarkstruct.FromStringDict(starlark.String("body"), starlark.StringDict{
		"mass": starlark.Float(state.Mass), "center": vector(state.CenterOfMass), "velocity": vector(state.Velocity),
		"angular_velocity": vector(state.AngularVelocity), "is_sleeping": starlark.Bool(state.IsSleeping),
	})
}

// listContacts describes each contact from the side of the given object.
func listContacts(c call) starlark.Value {
	var contacts []starlark.Value
	id := c.getOptionalID(0)
	for _, event := range c.world.ContactEvents() {
		if event.Other == id {
			event.Body, event.Other, event.Normal = id, event.Body, geom.Vec3{}.Sub(event.Normal)
		}
		if id == 0 || event.Body == id {
			contacts = append(contacts, starlarkstruct.FromStringDict(starlark.String("contact"), starlark.StringDict{
				"object": c.getObject(event.Body), "other": c.getObject(event.Other),
				"began": starlark.Bool(event.IsBegin), "speed": starlark.Float(event.Speed),
				"point": vector(event.Point), "normal": vector(event.Normal),
			}))
		}
	}
	return starlark.NewList(contacts)
}

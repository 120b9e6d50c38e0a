package sim

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
)

// AddBody makes an object a rigid body, and gives a spawned one TagSolid. Start from physics.DefaultSettings.
func (w *World) AddBody(id scene.ID, settings physics.Settings) error {
	object := w.tracker.State().Object(id)
	if object == nil {
		return nil
	}
	if err := w.createPhysics().AddBody(id, settings); err != nil {
		return fmt.Errorf("%s: %w", scene.Describe(object, w.Label(id)), err)
	}
	if w.level.Object(id) == nil {
		w.SetTag(id, TagSolid, true)
	}
	return nil
}

// RemoveBody makes an object static again, and removes its joints.
func (w *World) RemoveBody(id scene.ID) {
	if bodies := w.findPhysics(); bodies != nil {
		bodies.RemoveBody(id)
		delete(w.engine.bodies.triggersByID, id)
	}
}

// Body returns the state of an object's rigid body. ok is false if it has none, and then the methods below do nothing.
func (w *World) Body(id scene.ID) (state physics.BodyState, ok bool) {
	if bodies := w.findPhysics(); bodies != nil {
		return bodies.Body(id)
	}
	return state, false
}

// SetVelocity sets the velocity of a body, in m/s.
func (w *World) SetVelocity(id scene.ID, velocity geom.Vec3) {
	checkVector("velocity", velocity)
	if bodies := w.findPhysics(); bodies != nil {
		bodies.SetVelocity(id, velocity)
	}
}

// SetAngularVelocity sets the angular velocity of a body, in rad/s about the world's axes.
func (w *World) SetAngularVelocity(id scene.ID, angularVelocity geom.Vec3) {
	checkVector("angular velocity", angularVelocity)
	if bodies := w.findPhysics(); bodies != nil {
		bodies.SetAngularVelocity(id, angularVelocity)
	}
}

// ApplyForce pushes a body's center of mass throughout the next tick, in N.
func (w *World) ApplyForce(id scene.ID, force geom.Vec3) {
	state, _ := w.Body(id)
	w.ApplyForceAt(id, force, state.CenterOfMass)
}

// ApplyForceAt is ApplyForce at a point in world space.
func (w *World) ApplyForceAt(id scene.ID, force, point geom.Vec3) {
	checkVector("force", force)
	checkVector("point", point)
	if state, isBody := w.Body(id); isBody {
		w.findPhysics().ApplyForce(id, force, point.Sub(state.CenterOfMass).Cross(force))
	}
}

// ApplyTorque turns a body throughout the next tick, in N·m about the world's axes.
func (w *World) ApplyTorque(id scene.ID, torque geom.Vec3) {
	checkVector("torque", torque)
	if bodies := w.findPhysics(); bodies != nil {
		bodies.ApplyForce(id, geom.Vec3{}, torque)
	}
}

// ApplyImpulse changes a body's momentum at once, in N·s.
func (w *World) ApplyImpulse(id scene.ID, impulse geom.Vec3) {
	state, _ := w.Body(id)
	w.ApplyImpulseAt(id, impulse, state.CenterOfMass)
}

// ApplyImpulseAt is ApplyImpulse at a point in world space.
func (w *World) ApplyImpulseAt(id scene.ID, impulse, point geom.Vec3) {
	checkVector("impulse", impulse)
	checkVector("point", point)
	if state, isBody := w.Body(id); isBody {
		w.findPhysics().ApplyImpulse(id, impulse, point.Sub(state.CenterOfMass).Cross(impulse))
	}
}

// SetBodyLayers replaces the Layer and the Mask of a body's physics.Settings.
func (w *World) SetBodyLayers(id scene.ID, layer, mask uint32) {
	if bodies := w.findPhysics(); bodies != nil {
		bodies.SetLayers(id, layer, mask)
	}
}

// ContactEvents returns the contacts of bodies that began or ended in this tick, valid until the next.
func (w *World) ContactEvents() []physics.ContactEvent {
	if bodies := w.findPhysics(); bodies != nil {
		return bodies.ContactEvents()
	}
	return nil
}

package sim

import "github.com/sequa-engine/sequa/core/physics"

// AddJoint connects a body to another object or to the world. The joint ends when either is destroyed.
func (w *World) AddJoint(settings physics.JointSettings) (physics.JointID, error) {
	return w.createPhysics().AddJoint(settings)
}

// FindJoint returns the joint of the scene file with that name, even if it was removed, or 0.
func (w *World) FindJoint(name string) physics.JointID {
	if w.engine.bodies == nil {
		return 0
	}
	return w.engine.bodies.jointsByName[name]
}

// RemoveJoint removes a joint, if it exists.
func (w *World) RemoveJoint(id physics.JointID) {
	if bodies := w.findPhysics(); bodies != nil {
		bodies.RemoveJoint(id)
	}
}

// SetMotor makes a hinge turn at speed, in rad/s, with a torque of up to maxTorque, in N·m.
func (w *World) SetMotor(id physics.JointID, speed, maxTorque float32) {
	if bodies := w.findPhysics(); bodies != nil {
		panicOnError(0, bodies.SetMotor(id, speed, maxTorque))
	}
}

package physics

import (
	"fmt"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// JointKind is the motion that a joint allows.
type JointKind uint8

// The kinds of joint.
const (
	// Fixed allows no relative motion.
	Fixed JointKind = iota
	// Hinge allows rotation about Axis, through Anchor.
	Hinge
	// Distance keeps the distance between Anchor and OtherAnchor within a range.
	Distance
)

// JointID identifies a joint. It is never 0, and is not reused.
type JointID uint64

func (id JointID) index() int32 { return int32(uint32(id)) }

// JointSettings describes a joint. Its points and its axis are in world space, at the time that it is added.
type JointSettings struct {
	Kind JointKind
	// Body must be a body. Other is a body, any other object, whose motion the joint then follows, or 0 for the world.
	Body, Other scene.ID
	Anchor      geom.Vec3
	// OtherAnchor is the point of Other, for a Distance joint.
	OtherAnchor geom.Vec3
	Axis        geom.Vec3
	// If HasLimits is set, Min and Max bound a hinge's angle in radians, counterclockwise about Axis from the initial
	// pose, or a distance in meters. Otherwise a hinge turns freely, and a distance stays as it is.
	HasLimits bool
	Min, Max  float32
	// A hinge's motor applies up to MaxMotorTorque, in N·m, to turn at MotorSpeed, in rad/s.
	MotorSpeed, MaxMotorTorque float32
	// Collide lets Body and Other collide with each other.
	Collide bool
}

// Check returns a *FieldError for the first value that is invalid in any world.
func (s *JointSettings) Check() error {
	const maxCoordinate = scene.MaxMagnitude
	low, high := float32(0), float32(maxCoordinate)
	if s.Kind == Hinge {
		low, high = -math.Pi, math.Pi
	}
	switch {
	case s.Kind > Distance:
		return &FieldError{"type", fmt.Sprintf("%d is not a kind of joint", s.Kind)}
	case s.Body == s.Other:
		return &FieldError{"to", "must differ from the joint's body"}
	case s.Kind == Hinge && !(s.Axis.Len() > 0 && s.Axis.Len() <= maxCoordinate):
		return &FieldError{"axis", fmt.Sprintf("%v has no direction", s.Axis.Array())}
	}
	return checkRanges(
		rangeCheck{"anchor", s.Anchor.Len(), 0, maxCoordinate},
		rangeCheck{"toAnchor", s.OtherAnchor.Len(), 0, maxCoordinate},
		rangeCheck{"limits", s.Min, low, high},
		rangeCheck{"limits", s.Max, s.Min, high},
		rangeCheck{"motor", s.MotorSpeed, -MaxAngularSpeed, MaxAngularSpeed},
		rangeCheck{"motor", s.MaxMotorTorque, 0, MaxMass})
}

// joint is the state of one joint. A free slot has the ID 0.
type joint struct {
	id       JointID
	a, b     int32 // b is noIndex unless Other is a body
	settings JointSettings
	// The anchors and frames are local to the objects. A hinge turns about the Z of its frames.
	anchorA, anchorB vector
	frameA, frameB   quaternion
	forces           [maxJointRowCount]float64
}

// getAnchorPose returns the pose of an object that is not a body, or of the world.
func (w *World) getAnchorPose(id scene.ID) (vector, quaternion) {
	_, transform, _ := w.workspace.Space.Object(id)
	return collision.VectorOf(transform.Position), convertQuat(transform.Rotation)
}

// AddJoint connects a body to another object or to the world.
func (w *World) AddJoint(settings JointSettings) (JointID, error) {
	_, _, otherExists := w.workspace.Space.Object(settings.Other)
	switch err := settings.Check(); {
	case !w.HasBody(settings.Body):
		return 0, &FieldError{"body", fmt.Sprintf("object %v is not a body", settings.Body)}
	case settings.Other != 0 && !otherExists:
		return 0, &FieldError{"to", fmt.Sprintf("object %v does not exist", settings.Other)}
	case err != nil:
		return 0, err
	}
	anchor, otherAnchor, frame := collision.VectorOf(settings.Anchor), collision.VectorOf(settings.Anchor), identity
	switch settings.Kind {
	case Hinge:
		axis := collision.VectorOf(settings.Axis).Unit()
		frame = quaternion{x: 1}
		if axis.Z > -1+1e-12 {
			frame = newQuaternion(vector{Z: 1}.Cross(axis), 1+axis.Z).normalize()
		}
	case Distance:
		otherAnchor = collision.VectorOf(settings.OtherAnchor)
		if !settings.HasLimits {
			settings.Min = float32(anchor.Sub(otherAnchor).Len())
			settings.Max = settings.Min
		}
	}
	a, indexA := w.wakeByID(settings.Body)
	b, indexB := w.wakeByID(settings.Other)
	positionB, rotationB := w.getAnchorPose(settings.Other)
	index := allocateSlot(&w.joints, &w.freeJoints)
	if b != nil {
		positionB, rotationB, b.joints = b.computePosition(), b.rotation, append(b.joints, index)
	}
	a.joints, a.needsQuery = append(a.joints, index), true
	w.jointCount++
	w.joints[index] = joint{
		id: JointID(w.jointCount)<<32 | JointID(index), a: indexA, b: indexB, settings: settings,
		anchorA: a.rotation.invert().rotate(anchor.Sub(a.computePosition())),
		anchorB: rotationB.invert().rotate(otherAnchor.Sub(positionB)),
		frameA:  a.rotation.invert().multiply(frame), frameB: rotationB.invert().multiply(frame),
	}
	w.indexAnchor(&w.joints[index])
	return w.joints[index].id, nil
}

func (j *joint) hasAnchorObject() bool { return j.id != 0 && j.b == noIndex && j.settings.Other != 0 }

func (w *World) indexAnchor(j *joint) {
	if j.hasAnchorObject() {
		ids := w.workspace.jointsByAnchor[j.settings.Other]
		position, _ := slices.BinarySearch(ids, j.id)
		w.workspace.jointsByAnchor[j.settings.Other] = slices.Insert(ids, position, j.id)
	}
}

// wakeJoint wakes a joint's bodies. It returns nil if the joint does not exist.
func (w *World) wakeJoint(id JointID) *joint {
	if id == 0 || uint32(id) >= uint32(len(w.joints)) || w.joints[id.index()].id != id {
		return nil
	}
	j := &w.joints[id.index()]
	w.wakeByID(j.settings.Body)
	return j
}

// RemoveJoint removes a joint, if it exists.
func (w *World) RemoveJoint(id JointID) {
	j := w.wakeJoint(id)
	if j == nil {
		return
	}
	for _, index := range [2]int32{j.a, j.b} {
		if index != noIndex {
			b := &w.bodies[index]
			b.joints, b.needsQuery = removeValue(b.joints, id.index()), true
		}
	}
	if byAnchor, other := w.workspace.jointsByAnchor, j.settings.Other; j.hasAnchorObject() {
		byAnchor[other] = removeValue(byAnchor[other], id)
		if len(byAnchor[other]) == 0 {
			delete(byAnchor, other)
		}
	}
	*j, w.freeJoints = joint{}, append(w.freeJoints, id.index())
}

// SetMotor replaces the MotorSpeed and the MaxMotorTorque of a hinge, if it exists.
func (w *World) SetMotor(id JointID, speed, maxTorque float32) error {
	j := w.wakeJoint(id)
	if j == nil {
		return nil
	}
	settings := j.settings
	settings.MotorSpeed, settings.MaxMotorTorque = speed, maxTorque
	err := settings.Check()
	if err == nil {
		j.settings = settings
	}
	return err
}

// isJoined reports whether a joint keeps b from colliding with another object.
func (w *World) isJoined(b *body, other scene.ID) bool {
	for _, index := range b.joints {
		if s := &w.joints[index].settings; !s.Collide && (s.Body == other || s.Other == other) {
			return true
		}
	}
	return false
}

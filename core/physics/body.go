package physics

import (
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// body is the state of one rigid body. A free slot has the ID 0.
type body struct {
	id scene.ID
	// odometer bounds the distance that any point of the surface has ever moved, and expectedTravel is its
	// predicted growth in this step. Contacts use them to skip collision detection.
	odometer, expectedTravel  float64
	awakeIndex                int32
	nextSleeping              int32  // the bodies of a sleeping island form a ring
	restingStepCount          int32  // consecutive steps below sleepSpeed
	obstacleContact           int32  // the one contact with all obstacles
	center                    vector // of mass
	velocity, angularVelocity vector
	rotation                  quaternion
	massProperties
	force, torque       vector
	drift, angularDrift vector
	settings            Settings

	// fatBounds contain the body until its next broad-phase query, which needsQuery forces.
	fatBounds  geom.Bounds
	needsQuery bool
	contacts   []int32    // with the bodies whose fatBounds overlap
	obstacles  []scene.ID // those that overlap fatBounds
	joints     []int32
}

func (b *body) computePosition() vector { return b.center.Sub(b.rotation.rotate(b.localCenter)) }

func (b *body) computePose() Pose { return Pose{b.computePosition().Vec3(), b.rotation.toQuat()} }

func (b *body) getMaxAngularSpeed() float64 {
	if b.rotationRadius < minInnerRadius {
		return MaxSpeed
	}
	return MaxAngularSpeed
}

func (b *body) setVelocities(linear, angular vector) {
	b.velocity, b.angularVelocity = clampLength(linear, MaxSpeed), clampLength(angular, b.getMaxAngularSpeed())
}

// AddBody makes an object of the Space dynamic. A mesh collides as its hull.
func (w *World) AddBody(id scene.ID, settings Settings) error {
	ws := w.workspace
	_, transform, exists := ws.Space.Object(id)
	switch err := settings.Check(); {
	case err != nil:
		return err
	case !exists:
		return fmt.Errorf("object %v does not exist", id)
	case w.HasBody(id):
		return fmt.Errorf("object %v is already a body", id)
	case len(ws.jointsByAnchor[id]) > 0:
		return fmt.Errorf("object %v anchors a joint; add its body before the joint", id)
	}
	var shape bodyShape
	shape.load(ws.Space, id)
	mass, err := shape.computeMassProperties(&settings)
	if err != nil {
		return err
	}
	w.NoteChange(id) // it is no longer an obstacle
	index := allocateSlot(&w.bodies, &w.freeBodies)
	ws.shapes = resize(ws.shapes, len(w.bodies))
	ws.shapes[index], ws.indexByID[id] = shape, index
	w.bodies[index] = body{
		id: id, settings: settings, massProperties: mass, awakeIndex: noIndex, nextSleeping: index,
		obstacleContact: w.createContact(index, noIndex),
	}
	w.bodies[index].setVelocities(collision.VectorOf(settings.Velocity), collision.VectorOf(settings.AngularVelocity))
	w.SetPose(id, Pose{transform.Position, transform.Rotation})
	return nil
}

// RemoveBody removes a body with its joints. If its object remains in the Space, it becomes an obstacle.
func (w *World) RemoveBody(id scene.ID) {
	b, index := w.wakeByID(id)
	if b == nil {
		return
	}
	for len(b.joints) > 0 {
		w.RemoveJoint(w.joints[b.joints[0]].id)
	}
	for len(b.contacts) > 0 {
		w.destroyContact(b.contacts[len(b.contacts)-1])
	}
	w.destroyContact(b.obstacleContact)
	last := w.awakeBodies[len(w.awakeBodies)-1]
	w.awakeBodies[b.awakeIndex], w.bodies[last].awakeIndex = last, b.awakeIndex
	w.awakeBodies = w.awakeBodies[:len(w.awakeBodies)-1]
	w.removeProxy(index)
	delete(w.workspace.indexByID, id)
	*b, w.freeBodies = body{}, append(w.freeBodies, index)
	w.NoteChange(id)
}

// HasBody reports whether an object is a body.
func (w *World) HasBody(id scene.ID) bool {
	_, found := w.workspace.indexByID[id]
	return found
}

// wakeByID returns nil for an object that is not a body.
func (w *World) wakeByID(id scene.ID) (*body, int32) {
	index, found := w.workspace.indexByID[id]
	if !found {
		return nil, noIndex
	}
	w.wake(index)
	w.bodies[index].restingStepCount = 0
	return &w.bodies[index], index
}

// SetPose teleports a body, which keeps its velocities.
func (w *World) SetPose(id scene.ID, pose Pose) {
	if b, index := w.wakeByID(id); b != nil {
		b.rotation = convertQuat(pose.Rotation)
		b.center = collision.VectorOf(pose.Position).Add(b.rotation.rotate(b.localCenter))
		shape := &w.workspace.shapes[index]
		shape.place(b)
		w.setFatBounds(index, shape.bounds)
		w.invalidateContacts(b)
	}
}

// UpdateShape follows a change of a body's parts or scale in the Space. After an error the body is removed.
func (w *World) UpdateShape(id scene.ID) error {
	b, index := w.wakeByID(id)
	if b == nil {
		return nil
	}
	shape := &w.workspace.shapes[index]
	shape.load(w.workspace.Space, id)
	mass, err := shape.computeMassProperties(&b.settings)
	if err != nil {
		w.RemoveBody(id)
		return err
	}
	pose := b.computePose()
	b.massProperties = mass
	w.SetPose(id, pose)
	return nil
}

// BodyState is a copy of the state of a body.
type BodyState struct {
	Pose
	CenterOfMass, Velocity, AngularVelocity geom.Vec3
	Mass                                    float32
	IsSleeping                              bool
}

// Body returns the state of a body.
func (w *World) Body(id scene.ID) (state BodyState, ok bool) {
	index, found := w.workspace.indexByID[id]
	if !found {
		return state, false
	}
	b := &w.bodies[index]
	return BodyState{
		b.computePose(), b.center.Vec3(), b.velocity.Vec3(), b.angularVelocity.Vec3(),
		float32(1 / b.inverseMass), b.awakeIndex == noIndex,
	}, true
}

// SetVelocity sets the velocity of a body's center of mass, in m/s.
func (w *World) SetVelocity(id scene.ID, velocity geom.Vec3) {
	if b, _ := w.wakeByID(id); b != nil {
		b.setVelocities(collision.VectorOf(velocity), b.angularVelocity)
	}
}

// SetAngularVelocity sets a body's angular velocity, in rad/s about the world's axes.
func (w *World) SetAngularVelocity(id scene.ID, angularVelocity geom.Vec3) {
	if b, _ := w.wakeByID(id); b != nil {
		b.setVelocities(b.velocity, collision.VectorOf(angularVelocity))
	}
}

// ApplyForce adds a force at the center of mass, in N, and a torque, in N·m, for the duration of the next step.
func (w *World) ApplyForce(id scene.ID, force, torque geom.Vec3) {
	if b, _ := w.wakeByID(id); b != nil {
		b.force, b.torque = b.force.Add(collision.VectorOf(force)), b.torque.Add(collision.VectorOf(torque))
	}
}

// ApplyImpulse applies an impulse at the center of mass, in N·s, and an angular impulse, in N·m·s.
func (w *World) ApplyImpulse(id scene.ID, impulse, angularImpulse geom.Vec3) {
	if b, _ := w.wakeByID(id); b != nil {
		inverseInertia := b.inverseInertia.rotate(b.rotation)
		b.setVelocities(b.velocity.AddScaled(collision.VectorOf(impulse), b.inverseMass),
			b.angularVelocity.Add(inverseInertia.apply(collision.VectorOf(angularImpulse))))
	}
}

// Push applies up to maxImpulse at a point, so that the point moves at speed along a unit direction.
// It returns the point's resulting speed along direction.
func (w *World) Push(id scene.ID, point, direction geom.Vec3, speed, maxImpulse float32) float32 {
	b, _ := w.wakeByID(id)
	if b == nil {
		return 0
	}
	linear, inverseInertia := collision.VectorOf(direction), b.inverseInertia.rotate(b.rotation)
	angular := collision.VectorOf(point).Sub(b.center).Cross(linear)
	response := inverseInertia.apply(angular)
	current, inverseMass := b.velocity.Dot(linear)+b.angularVelocity.Dot(angular), b.inverseMass+angular.Dot(response)
	impulse := max(0, min((float64(speed)-current)/inverseMass, float64(maxImpulse)))
	b.setVelocities(b.velocity.AddScaled(linear, impulse*b.inverseMass), b.angularVelocity.AddScaled(response, impulse))
	return float32(current + float64(impulse*inverseMass))
}

// SetLayers replaces the Layer and the Mask of a body's Settings.
func (w *World) SetLayers(id scene.ID, layer, mask uint32) {
	if b, _ := w.wakeByID(id); b != nil {
		b.settings.Layer, b.settings.Mask = layer, mask
		w.invalidateContacts(b)
	}
}

func removeValue[T comparable](values []T, value T) []T {
	index := slices.Index(values, value)
	return slices.Delete(values, index, index+1)
}

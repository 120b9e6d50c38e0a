package sim

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
)

// EventLost is about a body that left the world, and is destroyed in the same tick.
const EventLost = "lost"

const (
	// lostDepth is how far, in meters, a body may fall below the origin and every solid object that is not a body.
	lostDepth = 100
	// maxBodyCoordinate is beyond any position of a scene file.
	maxBodyCoordinate = 2e7
)

// bodiesState is the part of engineState that exists once a level has had a body.
type bodiesState struct {
	world        physics.World
	jointsByName map[string]physics.JointID
	triggersByID map[scene.ID][]scene.ID // of the bodies that touch any
	// maxDepth is along gravity. It is computed again whenever a body passes it.
	maxDepth float64
}

// findPhysics returns nil while there has been no body.
func (w *World) findPhysics() *physics.World {
	state := w.engine.bodies
	if state == nil {
		return nil
	}
	if !state.world.IsAttached() {
		state.world.Attach(w.getWorkspace())
	}
	return &state.world
}

func (w *World) getWorkspace() *physics.Workspace {
	if w.workspace == nil {
		w.workspace = &physics.Workspace{
			Space: w.getSpace(), ObstacleLayers: LayerSolid | LayerPlayer, SensorLayers: LayerTrigger,
		}
	}
	return w.workspace
}

func (w *World) createPhysics() *physics.World {
	if w.engine.bodies == nil {
		w.engine.bodies = &bodiesState{
			world: *physics.NewWorld(w.level.Gravity, w.getWorkspace()), maxDepth: lostDepth,
			jointsByName: map[string]physics.JointID{}, triggersByID: map[scene.ID][]scene.ID{},
		}
	}
	return w.findPhysics()
}

func (w *World) addLevelBodies() error {
	for i := range w.level.Objects {
		if object := &w.level.Objects[i]; object.Body != nil {
			if err := w.AddBody(object.ID, *object.Body); err != nil {
				return object.Errorf("/body", "%w", err)
			}
		}
	}
	for index, joint := range w.level.Joints {
		id, err := w.AddJoint(joint.JointSettings)
		if err != nil {
			return fmt.Errorf("joints[%d]: %w", index, err)
		}
		if joint.Name != "" {
			w.engine.bodies.jointsByName[joint.Name] = id
		}
	}
	return nil
}

// stepBodies advances the bodies, and moves their objects.
func (w *World) stepBodies() {
	bodies := w.findPhysics()
	if bodies == nil {
		return
	}
	bodies.Step()
	state, down, isDepthCurrent := w.engine.bodies, collision.VectorOf(w.level.Gravity).Unit(), false
	for id, pose := range bodies.MovedBodies() {
		depth := collision.VectorOf(pose.Position).Dot(down)
		if depth > state.maxDepth && !isDepthCurrent {
			state.maxDepth, isDepthCurrent = w.computeSolidDepth(down)+lostDepth, true
		}
		if distance := pose.Position.Abs(); depth > state.maxDepth ||
			max(distance.X, distance.Y, distance.Z) > maxBodyCoordinate {
			w.Emit(EventLost, id)
			w.Destroy(id)
			continue
		}
		object := w.tracker.Edit(id)
		start := object.Position
		object.Position, object.Rotation = pose.Position, pose.Rotation
		w.collision.space.Move(id, collision.Transform(object.Transform))
		w.syncBounds(object)
		if w.collision.hasTriggers {
			w.updateBodyTriggers(id, start)
		}
	}
}

// computeSolidDepth returns the greatest extent along down of the origin and of the solid objects without a body.
func (w *World) computeSolidDepth(down collision.Vector) (depth float64) {
	objects := w.tracker.State().Objects()
	for i := range objects {
		id := objects[i].ID
		bounds, hasBounds := w.collision.space.Bounds(id)
		if hasBounds && w.findLayer(id) == LayerSolid && !w.findPhysics().HasBody(id) {
			extent := float64(0.5 * collision.VectorOf(bounds.Size()).Dot(down.Abs()))
			depth = max(depth, collision.VectorOf(bounds.Center()).Dot(down)+extent)
		}
	}
	return depth
}

func (w *World) updateBodyTriggers(id scene.ID, start geom.Vec3) {
	triggersByID, filter := w.engine.bodies.triggersByID, Filter{Layers: LayerTrigger}
	w.collision.touches = w.collision.space.SweepObject(w.collision.touches[:0], id, start, filter)
	if triggers := w.emitTriggerEvents(id, triggersByID[id], w.collision.touches); len(triggers) > 0 {
		triggersByID[id] = triggers
	} else {
		delete(triggersByID, id)
	}
}

// noteObstacleChange must precede a change of an object in the collision space, and follow its creation.
func (w *World) noteObstacleChange(id scene.ID) {
	if bodies := w.findPhysics(); bodies != nil {
		bodies.NoteChange(id)
	}
}

// setSpaceTransform moves an object in the collision space, with its body if it has one.
func (w *World) setSpaceTransform(id scene.ID, transform scene.Transform, isContinuous bool) {
	space, bodies := w.collision.space, w.findPhysics()
	pose := physics.Pose{Position: transform.Position, Rotation: transform.Rotation}
	var previous collision.Transform
	if bodies != nil {
		_, previous, _ = space.Object(id)
	}
	hasChanged := bodies != nil && previous != collision.Transform(transform)
	switch {
	case hasChanged && isContinuous:
		bodies.NoteMotion(id, pose)
	case hasChanged:
		bodies.NoteChange(id)
	}
	if isContinuous {
		space.Move(id, collision.Transform(transform))
	} else {
		space.SetTransform(id, collision.Transform(transform))
	}
	if hasChanged {
		if previous.Scale != transform.Scale {
			w.updateBodyShape(id)
		}
		bodies.SetPose(id, pose)
	}
}

// updateBodyShape makes a body static if it has lost its volume, since an edit from outside must not end the run.
func (w *World) updateBodyShape(id scene.ID) {
	if bodies := w.findPhysics(); bodies != nil && bodies.UpdateShape(id) != nil {
		w.RemoveBody(id)
	}
}

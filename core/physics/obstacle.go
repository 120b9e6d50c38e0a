package physics

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// obstacleChange is an object that is not a body and has changed, with its earlier bounds.
type obstacleChange struct {
	id        scene.ID
	bounds    geom.Bounds
	hasBounds bool
}

// obstacleMotion is the velocity that an obstacle has for one step.
type obstacleMotion struct {
	id                                scene.ID
	center, velocity, angularVelocity vector
	isCharacter                       bool
}

// isRelevant reports whether a change of an object that is not a body may affect a body.
func (w *World) isRelevant(id scene.ID) bool {
	ws := w.workspace
	layers, _, exists := ws.Space.Object(id)
	return exists && !w.HasBody(id) &&
		(ws.ObstacleLayers == 0 || layers&(ws.ObstacleLayers|ws.SensorLayers) != 0 || len(ws.jointsByAnchor[id]) > 0)
}

// NoteChange must be called before an object that is not a body is moved, reshaped or removed in the Space, and after
// one becomes an obstacle. The next step wakes the bodies near its old and its new bounds.
func (w *World) NoteChange(id scene.ID) {
	if w.isRelevant(id) {
		bounds, hasBounds := w.workspace.Space.Bounds(id)
		w.changes = append(w.changes, obstacleChange{id, bounds, hasBounds})
	}
}

// NoteMotion is NoteChange for an obstacle that moves continuously to pose. In the next step it has the velocity of
// that motion, so it carries and pushes bodies.
func (w *World) NoteMotion(id scene.ID, pose Pose) {
	if !w.isRelevant(id) {
		return
	}
	w.NoteChange(id)
	_, start, _ := w.workspace.Space.Object(id)
	center := collision.VectorOf(pose.Position)
	turn := convertQuat(pose.Rotation).multiply(convertQuat(start.Rotation).invert()).selectShorterArc().imaginary()
	angle := turn.Scale(2 + turn.Dot(turn)/3) // the series of 2·asin
	w.motions = append(w.motions, obstacleMotion{
		id: id, center: center, angularVelocity: angle.Scale(1 / StepSeconds),
		velocity: clampLength(center.Sub(collision.VectorOf(start.Position)).Scale(1/StepSeconds), MaxSpeed),
	})
}

// NoteCharacter makes an obstacle a character for the next step. A character stops bodies that move toward it, but
// not those below it. It has no friction and pushes nothing, since its mass would be infinite: see Push.
func (w *World) NoteCharacter(id scene.ID) {
	w.motions = append(w.motions, obstacleMotion{id: id, isCharacter: true})
}

// findMotion returns nil for an obstacle at rest. It is valid during a step.
func (w *World) findMotion(id scene.ID) *obstacleMotion {
	index, found := slices.BinarySearchFunc(w.motions, id, func(m obstacleMotion, id scene.ID) int {
		return cmp.Compare(m.id, id)
	})
	if !found {
		return nil
	}
	return &w.motions[index]
}

// mergeMotions sorts the motions by ID, and sums those of one obstacle.
func (w *World) mergeMotions() {
	slices.SortStableFunc(w.motions, func(a, b obstacleMotion) int { return cmp.Compare(a.id, b.id) })
	merged := w.motions[:0]
	for _, motion := range w.motions {
		if count := len(merged); count > 0 && merged[count-1].id == motion.id {
			earlier := merged[count-1]
			merged = merged[:count-1]
			motion.velocity = motion.velocity.Add(earlier.velocity)
			motion.angularVelocity = motion.angularVelocity.Add(earlier.angularVelocity)
			motion.isCharacter = motion.isCharacter || earlier.isCharacter
		}
		if motion.isCharacter {
			motion = obstacleMotion{id: motion.id, isCharacter: true}
		}
		merged = append(merged, motion)
	}
	w.motions = merged
}

func (w *World) applyObstacleChanges() {
	ws := w.workspace
	w.mergeMotions()
	for _, change := range w.changes {
		if change.hasBounds {
			w.wakeNear(change.bounds)
		}
		if bounds, ok := ws.Space.Bounds(change.id); ok && !w.HasBody(change.id) {
			if motion := w.findMotion(change.id); motion != nil {
				bounds = sweepBounds(bounds, motion.velocity.Scale(StepSeconds))
			}
			w.wakeNear(bounds)
		}
		_, _, exists := ws.Space.Object(change.id)
		for _, id := range slices.Clone(ws.jointsByAnchor[change.id]) {
			w.wakeByID(w.bodies[w.joints[id.index()].a].id)
			if !exists {
				w.RemoveJoint(id)
			}
		}
	}
	w.changes = w.changes[:0]
}

func (w *World) wakeNear(bounds geom.Bounds) {
	for _, index := range w.findBodies(bounds) {
		b := &w.bodies[index]
		b.needsQuery, w.contacts[b.obstacleContact].validUntil = true, invalidOdometer
		if computeBoundsGap(&bounds, &w.workspace.shapes[index].bounds) <= speculativeDistance {
			w.wake(index)
			b.restingStepCount = 0
		}
	}
}

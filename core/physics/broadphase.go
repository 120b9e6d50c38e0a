package physics

import (
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

const (
	// fatMargin is the distance, in meters, that a body may move between two broad-phase queries.
	fatMargin = 0.1
	// fatStepCount is the number of steps of its velocity that a body's fat bounds also cover.
	fatStepCount = 4
)

func (w *World) removeProxy(index int32) {
	if shape := &w.workspace.shapes[index]; shape.proxy != 0 {
		w.workspace.tree.Remove(shape.proxy)
		shape.proxy = 0
	}
}

func (w *World) setFatBounds(index int32, required geom.Bounds) {
	b := &w.bodies[index]
	lookahead := clampLength(b.velocity.Scale(fatStepCount*StepSeconds), 1)
	b.fatBounds = sweepBounds(expandBounds(required, speculativeDistance+min(fatMargin, b.outerRadius)), lookahead)
	b.needsQuery = true
	w.removeProxy(index)
	w.workspace.shapes[index].proxy = w.workspace.tree.Insert(b.fatBounds, index)
}

// findBodies returns the bodies whose fat bounds overlap bounds, in order of index, valid until the next call.
func (w *World) findBodies(bounds geom.Bounds) []int32 {
	ws := w.workspace
	ws.indices = ws.tree.AppendOverlaps(ws.indices[:0], bounds)
	slices.Sort(ws.indices)
	return ws.indices
}

// updatePairs gives each of the awake bodies a contact with all that it may touch in this step.
func (w *World) updatePairs(indices []int32) {
	ws := w.workspace
	ws.queried = ws.queried[:0]
	for _, index := range indices {
		b := &w.bodies[index]
		spin := float64(min(b.angularVelocity.Len()*StepSeconds, 1) * b.rotationRadius)
		b.expectedTravel = float64(b.velocity.Len()*StepSeconds) + spin
		required := expandBounds(ws.shapes[index].bounds, speculativeDistance+min(spin, maxLookahead))
		required = sweepBounds(required, b.velocity.Scale(StepSeconds))
		// Bounds that were made for a high speed would keep needless pairs after the body has stopped.
		excess := b.fatBounds.Size().Sub(required.Size())
		isOversized := float64(excess.X+excess.Y+excess.Z) > 8*fatMargin+float64(2*fatStepCount*b.expectedTravel)
		if isOversized || !containsBounds(&b.fatBounds, &required) {
			w.setFatBounds(index, required)
		}
		if b.needsQuery {
			ws.queried = append(ws.queried, index)
		}
	}
	for _, index := range ws.queried {
		w.queryBodies(index)
		w.queryObstacles(index)
		w.bodies[index].needsQuery = false
	}
}

func (w *World) queryBodies(index int32) {
	b := &w.bodies[index]
	candidates := w.findBodies(b.fatBounds)
	// Removal shifts only the contacts that were already visited.
	for i := len(b.contacts) - 1; i >= 0; i-- {
		other := w.contacts[b.contacts[i]].getOther(index)
		position := slices.Index(candidates, other)
		if position < 0 || !w.canCollide(index, other) {
			w.destroyContact(b.contacts[i])
		} else {
			candidates[position] = index
		}
	}
	for _, other := range candidates {
		if other != index && w.canCollide(index, other) {
			contactIndex := w.createContact(min(index, other), max(index, other))
			b.contacts = append(b.contacts, contactIndex)
			w.bodies[other].contacts = append(w.bodies[other].contacts, contactIndex)
		}
	}
}

func (w *World) canCollide(index, otherIndex int32) bool {
	a, b := &w.bodies[index], &w.bodies[otherIndex]
	return a.settings.Mask&b.settings.Layer != 0 && b.settings.Mask&a.settings.Layer != 0 && !w.isJoined(a, b.id)
}

func (w *World) queryObstacles(index int32) {
	b := &w.bodies[index]
	b.obstacles = w.appendObstacles(b.obstacles[:0], b, b.fatBounds)
	w.contacts[b.obstacleContact].validUntil = invalidOdometer
}

func (w *World) appendObstacles(ids []scene.ID, b *body, bounds geom.Bounds) []scene.ID {
	if b.settings.Mask&ObstacleLayer == 0 {
		return ids
	}
	ids = w.workspace.Space.OverlapBounds(ids, bounds, w.workspace.obstacleFilter)
	return slices.DeleteFunc(ids, func(id scene.ID) bool { return w.isJoined(b, id) })
}

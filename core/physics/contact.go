package physics

import (
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
)

const (
	// speculativeDistance is the gap, in meters, within which surfaces at rest get contact points.
	speculativeDistance = 0.02
	// maxLookahead limits what speed adds to that gap, since a distant point may block a body that would pass by.
	maxLookahead = 0.2
	// maxReuseTravel is the motion, in meters, after which contact points are found again.
	maxReuseTravel  = 0.005
	invalidOdometer = -1
	maxPointCount   = 4
)

// contact is a pair of bodies that may touch, or a body and all its obstacles.
type contact struct {
	a, b int32 // b is noIndex for the obstacles
	// validUntil is the sum of the bodies' odometers up to which the manifolds need no update.
	validUntil float64
	manifolds  []manifold
	touching   []scene.ID // the objects for which a begin event was published
}

// manifold is a set of contact points with one normal, which points toward body A.
type manifold struct {
	other      scene.ID
	normal     vector
	pointCount int32
	// isCharacter means that other is a character.
	isCharacter bool
	// The solver writes these.
	hasImpulse    bool
	approachSpeed float64
	frictionForce vector
	twistTorque   float64
	points        [maxPointCount]manifoldPoint
}

type manifoldPoint struct {
	anchor     vector // from the center of A to its surface
	separation float64
	force      float64
}

func (c *contact) getOther(index int32) int32 { return c.a ^ c.b ^ index }

func (w *World) createContact(a, b int32) int32 {
	index := allocateSlot(&w.contacts, &w.freeContacts)
	c := &w.contacts[index]
	c.a, c.b, c.validUntil = a, b, invalidOdometer
	return index
}

func (w *World) destroyContact(index int32) {
	c := &w.contacts[index]
	c.manifolds = c.manifolds[:0]
	w.updateContactTouching(c)
	if c.b != noIndex {
		for _, b := range [2]*body{&w.bodies[c.a], &w.bodies[c.b]} {
			b.contacts = removeValue(b.contacts, index)
		}
	}
	w.freeContacts = append(w.freeContacts, index)
}

// invalidateContacts makes the next step find a body's pairs and contact points again.
func (w *World) invalidateContacts(b *body) {
	b.needsQuery = true
	for _, index := range b.contacts {
		w.contacts[index].validUntil = invalidOdometer
	}
}

// updateContacts brings the manifolds of newly awake bodies up to date, and wakes the bodies that they touch.
func (w *World) updateContacts(indices []int32) {
	ws := w.workspace
	firstIndex := len(ws.activeContacts)
	ws.indices = ws.indices[:0]
	for _, index := range indices {
		b := &w.bodies[index]
		travel := b.odometer + b.expectedTravel
		if c := &w.contacts[b.obstacleContact]; len(b.obstacles)+len(c.manifolds) > 0 {
			w.activateContact(b.obstacleContact, travel)
		}
		for _, contactIndex := range b.contacts {
			other := &w.bodies[w.contacts[contactIndex].getOther(index)]
			if other.awakeIndex == noIndex || other.awakeIndex > b.awakeIndex {
				w.activateContact(contactIndex, travel+other.odometer+other.expectedTravel)
			}
		}
	}
	const batchSize = 96
	ws.runParallel(len(ws.indices), batchSize, func(worker *worker, start, end int) {
		for _, index := range ws.indices[start:end] {
			worker.narrowPhase.updateContact(w, &w.contacts[index])
		}
	})
	added := slices.DeleteFunc(ws.activeContacts[firstIndex:], func(index int32) bool {
		return len(w.contacts[index].manifolds)+len(w.contacts[index].touching) == 0
	})
	ws.activeContacts = ws.activeContacts[:firstIndex+len(added)]
	for _, index := range added {
		if c := &w.contacts[index]; c.b != noIndex && len(c.manifolds) > 0 {
			w.wake(c.a)
			w.wake(c.b)
		}
	}
}

func (w *World) activateContact(index int32, odometer float64) {
	ws, c := w.workspace, &w.contacts[index]
	if odometer >= c.validUntil {
		ws.indices = append(ws.indices, index)
	} else if len(c.manifolds) == 0 {
		return
	}
	ws.activeContacts = append(ws.activeContacts, index)
}

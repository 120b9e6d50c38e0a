package physics

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// touchDistance is the gap, in meters, below which a contact begins. It ends beyond speculativeDistance.
const touchDistance = 0.002

// ContactEvent is the beginning or the end of a contact between a body and another object.
type ContactEvent struct {
	// Of two bodies, Body is the one with the lower ID.
	Body, Other scene.ID
	IsBegin     bool
	// The remaining fields are set at the beginning only. Normal points toward Body.
	Point, Normal geom.Vec3
	// Speed is the speed of approach along Normal, in m/s.
	Speed float32
}

// ContactEvents returns the events of the last step, in order of Body and Other. They are valid until the next step.
func (w *World) ContactEvents() []ContactEvent { return w.workspace.events }

func (m *manifold) findClosestPoint() *manifoldPoint {
	closest := &m.points[0]
	for i := range m.points[:m.pointCount] {
		if m.points[i].separation < closest.separation {
			closest = &m.points[i]
		}
	}
	return closest
}

func (w *World) updateTouching() {
	for _, index := range w.workspace.activeContacts {
		w.updateContactTouching(&w.contacts[index])
	}
}

func (w *World) updateContactTouching(c *contact) {
	addEvent := func(event ContactEvent) {
		event.Body = w.bodies[c.a].id
		if c.b != noIndex && event.Other < event.Body {
			event.Body, event.Other, event.Normal = event.Other, event.Body, geom.Vec3{}.Sub(event.Normal)
		}
		w.pendingEvents = append(w.pendingEvents, event)
	}
	remaining := c.touching[:0]
	for _, other := range c.touching {
		if c.isNear(other) {
			remaining = append(remaining, other)
		} else {
			addEvent(ContactEvent{Other: other})
		}
	}
	c.touching = remaining
	for i := range c.manifolds {
		m := &c.manifolds[i]
		if slices.Contains(c.touching, m.other) {
			continue
		}
		if point := m.findClosestPoint(); m.hasImpulse || point.separation <= touchDistance {
			c.touching = append(c.touching, m.other)
			addEvent(ContactEvent{
				Other: m.other, IsBegin: true, Point: w.bodies[c.a].center.Add(point.anchor).Vec3(),
				Normal: m.normal.Vec3(), Speed: float32(m.approachSpeed),
			})
		}
	}
}

func (c *contact) isNear(other scene.ID) bool {
	for i := range c.manifolds {
		m := &c.manifolds[i]
		if m.other == other && (m.hasImpulse || m.findClosestPoint().separation <= speculativeDistance) {
			return true
		}
	}
	return false
}

func (w *World) publishEvents() {
	ws := w.workspace
	ws.events, w.pendingEvents = append(ws.events[:0], w.pendingEvents...), w.pendingEvents[:0]
	slices.SortStableFunc(ws.events, func(a, b ContactEvent) int {
		return cmp.Or(cmp.Compare(a.Body, b.Body), cmp.Compare(a.Other, b.Other))
	})
}

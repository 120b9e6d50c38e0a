package sim

import (
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// The events about an object with "trigger".
const (
	EventEnter = "enter"
	EventExit  = "exit"
)

// Character is the settings and the state of MoveCharacter for one object. A game keeps it in its own fields.
type Character struct {
	collision.Character[scene.ID]
	// IsPlayer makes the character set off triggers. The level's objects with "player" always do.
	IsPlayer bool
	// Mass, in kg, loads the body that the character stands on. 0 means 80.
	Mass float32
	// PushForce is the limit, in N, with which it pushes bodies. 0 means 8000, and a negative value pushes nothing.
	PushForce float32

	triggers []scene.ID // those that it touches, in order of ID
}

// MoveResult is the outcome of MoveCharacter: the position, the ground, the contacts and the crusher.
type MoveResult = collision.MoveResult[scene.ID]

// Touch is an object that a character touched during a tick.
type Touch = collision.Touch[scene.ID]

// TriggerEvent is an EventEnter or an EventExit, with the player or the body that caused it.
type TriggerEvent struct {
	Name            string
	Trigger, Player scene.ID
}

// CharacterBody returns the upright capsule that an object moves as: the largest that fits the height and the width
// of its unrotated colliders. A mesh with no collider counts as 2 m tall and 1 m wide, before its scale.
func (w *World) CharacterBody(id scene.ID) (body collision.Body[scene.ID], ok bool) {
	found := w.tracker.State().Object(id)
	if found == nil {
		return body, false
	}
	body.ID, body.Position = id, found.Position
	var half geom.Vec3
	colliders, _ := w.findLevelColliders(found)
	switch {
	case len(colliders) > 0:
		unrotated := *found
		unrotated.Position, unrotated.Rotation = geom.Vec3{}, geom.NoRotation()
		bounds := w.computeBounds(&unrotated)
		half, body.CenterY = bounds.Size().Scale(0.5), bounds.Center().Y
	case found.Primitive == scene.Mesh:
		half = geom.V(0.5, 1, 0.5).Mul(found.Scale.Abs())
	default:
		shape := found.Shape()
		half = shape.Half.Add(geom.V(0, shape.Stem, 0))
	}
	body.Radius = max(min(max(half.X, half.Z), half.Y), collision.MinRadius)
	body.Stem = max(half.Y-body.Radius, 0)
	return body, true
}

// MoveCharacter moves an object by displacement as its CharacterBody, and sets its position. The ground carries it
// and moving objects push it. It slides along walls and ceilings, and follows slopes and steps. A positive
// displacement.Y leaves the ground. For a player it emits EventEnter and EventExit.
func (w *World) MoveCharacter(id scene.ID, character *Character, displacement geom.Vec3, filter Filter) MoveResult {
	checkVector("displacement", displacement)
	body, ok := w.CharacterBody(id)
	if !ok {
		return MoveResult{}
	}
	filter = applyDefaultLayers(filter, LayerSolid)
	var result MoveResult
	if bodies := w.findPhysics(); bodies != nil {
		result = w.moveAmongBodies(bodies, character, body, displacement, filter)
	} else {
		result = w.getSpace().MoveCharacter(&character.Character, body, displacement, filter)
	}
	w.SetPosition(id, result.Position)
	if w.collision.hasTriggers && (character.IsPlayer || w.findLayer(id) == LayerPlayer) {
		w.collision.touches = w.SweepCharacter(w.collision.touches[:0], id, body.Position, Filter{Layers: LayerTrigger})
		character.triggers = w.emitTriggerEvents(id, character.triggers, w.collision.touches)
	}
	return result
}

// PlaceCharacter teleports an object to the free position nearest to position, and leaves it airborne and at rest.
func (w *World) PlaceCharacter(id scene.ID, character *Character, position geom.Vec3, filter Filter) {
	checkVector("position", position)
	if body, ok := w.CharacterBody(id); ok {
		body.Position, filter = position, applyDefaultLayers(filter, LayerSolid)
		w.SetPosition(id, w.getSpace().PlaceCharacter(&character.Character, body, filter))
	}
}

// SweepCharacter appends to touches the objects that an object's CharacterBody touched in this tick, on a straight
// path from start to its position, in order of ID. It includes the paths of MoveObject.
func (w *World) SweepCharacter(touches []Touch, id scene.ID, start geom.Vec3, filter Filter) []Touch {
	checkVector("start", start)
	body, ok := w.CharacterBody(id)
	if !ok {
		return touches
	}
	return w.getSpace().SweepCharacter(touches, body, start, applyDefaultLayers(filter, defaultQueryLayers))
}

// TriggerEvents returns the entries and exits of this tick so far. The slice is valid until the next tick.
func (w *World) TriggerEvents() []TriggerEvent { return w.collision.triggerEvents }

// emitTriggerEvents emits the exits from the triggers that an object was in, then the entries. A trigger that it
// crossed within the tick gets both events. A destroyed trigger gets none. It returns the current triggers.
func (w *World) emitTriggerEvents(id scene.ID, triggers []scene.ID, touches []Touch) []scene.ID {
	emit := func(name string, trigger scene.ID) {
		w.Emit(name, trigger)
		w.collision.triggerEvents = append(w.collision.triggerEvents, TriggerEvent{name, trigger, id})
	}
	for _, trigger := range triggers {
		if !slices.Contains(touches, Touch{ID: trigger, IsTouching: true}) && w.tracker.State().Object(trigger) != nil {
			emit(EventExit, trigger)
		}
	}
	for _, touch := range touches {
		if !slices.Contains(triggers, touch.ID) {
			emit(EventEnter, touch.ID)
			if !touch.IsTouching {
				emit(EventExit, touch.ID)
			}
		}
	}
	triggers = triggers[:0]
	for _, touch := range touches {
		if touch.IsTouching {
			triggers = append(triggers, touch.ID)
		}
	}
	return triggers
}

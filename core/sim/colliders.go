package sim

import (
	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
)

// Each object is on exactly one of these layers, which a Filter selects.
const (
	// LayerSolid has the solid objects of the level, and the spawned objects with TagSolid.
	LayerSolid collision.Layers = 1 << iota
	// LayerPlayer has the level's objects with "player".
	LayerPlayer
	// LayerTrigger has the level's objects with "trigger".
	LayerTrigger
	// LayerNonSolid has every other object, such as pickups and hazards.
	LayerNonSolid
)

// TagSolid puts a spawned object on LayerSolid.
const TagSolid = "solid"

// collisionState mirrors the scene for queries. It is no part of a snapshot: the first query builds each index, and
// no result depends on when that was.
type collisionState struct {
	space         *collision.Space[scene.ID]
	near          *nearIndex
	hasTriggers   bool
	parts         []collision.Part
	touches       []Touch
	triggerEvents []TriggerEvent
}

func (w *World) getSpace() *collision.Space[scene.ID] {
	if w.collision.space == nil {
		w.collision.space = new(collision.Space[scene.ID])
		objects := w.tracker.State().Objects()
		for i := range objects {
			w.addToSpace(&objects[i])
		}
	}
	return w.collision.space
}

func (w *World) addToSpace(object *scene.Object) {
	layer := w.findLayer(object.ID)
	w.collision.hasTriggers = w.collision.hasTriggers || layer == LayerTrigger
	w.collision.space.Set(object.ID, layer, collision.Transform(object.Transform), w.findParts(object))
}

func (w *World) findLayer(id scene.ID) collision.Layers {
	switch entry := w.level.Object(id); {
	case entry == nil && w.HasTag(id, TagSolid):
		return LayerSolid
	case entry == nil:
		return LayerNonSolid
	case entry.IsPlayer():
		return LayerPlayer
	case entry.Trigger:
		return LayerTrigger
	case entry.Solid:
		return LayerSolid
	}
	return LayerNonSolid
}

// collidersByMesh holds the colliders of the first object of a level that shows each mesh.
type collidersByMesh map[asset.Hash][]level.Collider

func indexCollidersByMesh(played *level.Level) collidersByMesh {
	index := collidersByMesh{}
	for i := len(played.Objects) - 1; i >= 0; i-- {
		if object := &played.Objects[i]; object.Primitive == scene.Mesh {
			index[object.Mesh] = object.Colliders
		}
	}
	return index
}

// findLevelColliders returns the colliders that the level gives an object, or false if it collides as its primitive.
func (w *World) findLevelColliders(object *scene.Object) ([]level.Collider, bool) {
	entry := w.level.Object(object.ID)
	switch {
	case entry != nil && !entry.HasDefaultCollider:
		return entry.Colliders, true
	case object.Primitive != scene.Mesh:
		return nil, false
	case entry != nil && entry.Mesh == object.Mesh:
		return entry.Colliders, true
	}
	return level.Derive(w.level, indexCollidersByMesh)[object.Mesh], true
}

// findParts returns an object's collision shapes. The next call overwrites them.
func (w *World) findParts(object *scene.Object) []collision.Part {
	parts := w.collision.parts[:0]
	colliders, isFromLevel := w.findLevelColliders(object)
	if !isFromLevel {
		parts = append(parts, collision.NewPart(convertPrimitive(object.Primitive, object.Size)))
	}
	for i := range colliders {
		collider := &colliders[i]
		part := collision.Part{Local: collision.Transform(collider.Transform)}
		switch {
		case collider.Geometry == nil:
			part.Shape = convertPrimitive(collider.Primitive, collider.Size)
		case collider.Convex:
			part.Shape = collider.Geometry.Mesh.Hull().Shape()
		default:
			part.Shape = collider.Geometry.Mesh.Shape()
		}
		parts = append(parts, part)
	}
	w.collision.parts = parts
	return parts
}

func convertPrimitive(primitive scene.Primitive, size geom.Vec3) collision.Shape {
	object := scene.Object{Transform: scene.At(geom.Vec3{}), Visual: scene.Visual{Primitive: primitive, Size: size}}
	shape := object.Shape()
	if shape.Round {
		return collision.EllipsoidCapsule(shape.Half, shape.Stem)
	}
	return collision.Box(shape.Half)
}

// Bounds returns the world-aligned bounds of an object's colliders, and never those of its art. With no collider,
// they are the bounds of a primitive, or the position of a mesh.
func (w *World) Bounds(id scene.ID) (bounds geom.Bounds, ok bool) {
	if object := w.tracker.State().Object(id); object != nil {
		return w.computeBounds(object), true
	}
	return geom.Bounds{}, false
}

func (w *World) computeBounds(object *scene.Object) geom.Bounds {
	if colliders, _ := w.findLevelColliders(object); len(colliders) == 0 {
		if object.Primitive == scene.Mesh {
			return geom.Around(object.Position, geom.Vec3{})
		}
		return object.Bounds()
	}
	var bounds geom.Bounds
	for i, part := range w.findParts(object) {
		placed := part.Place(collision.Transform(object.Transform))
		partBounds := placed.Bounds()
		if i == 0 {
			bounds = partBounds
		}
		bounds = bounds.Including(partBounds.Min).Including(partBounds.Max)
	}
	return bounds
}

// syncShape follows a created object, or a change of its primitive, size or mesh.
func (w *World) syncShape(object *scene.Object) {
	w.noteObstacleChange(object.ID)
	if w.collision.space != nil {
		w.addToSpace(object)
		w.noteObstacleChange(object.ID)
		w.updateBodyShape(object.ID)
	}
	w.syncBounds(object)
}

func (w *World) syncTransform(object *scene.Object) {
	if w.collision.space != nil {
		w.setSpaceTransform(object.ID, object.Transform, false)
	}
	w.syncBounds(object)
}

func (w *World) syncLayer(id scene.ID) {
	if space := w.collision.space; space != nil && w.level.Object(id) == nil {
		if previous, _, _ := space.Object(id); previous != w.findLayer(id) {
			w.noteObstacleChange(id)
			space.SetLayers(id, w.findLayer(id))
			w.noteObstacleChange(id)
		}
	}
}

func (w *World) syncRemoval(id scene.ID) {
	w.noteObstacleChange(id)
	w.RemoveBody(id)
	if space := w.collision.space; space != nil {
		space.Remove(id)
	}
	if near := w.collision.near; near != nil {
		near.remove(id)
	}
}

// beginStep discards what belongs to the previous tick alone.
func (c *collisionState) beginStep() {
	c.triggerEvents = c.triggerEvents[:0]
	if c.space != nil {
		c.space.BeginStep()
	}
}

// MoveObject is SetTransform for continuous motion, such as a platform's. Characters that move later in this tick are
// pushed and touched along the whole path. SetTransform teleports instead.
func (w *World) MoveObject(id scene.ID, transform scene.Transform) {
	panicOnError(id, transform.Check())
	w.getSpace()
	if object := w.tracker.Edit(id); object != nil {
		object.Transform = transform
		w.setSpaceTransform(id, transform, true)
		w.syncBounds(object)
	}
}

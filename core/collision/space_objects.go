package collision

import (
	"iter"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
)

// The methods in this file change nothing, so several goroutines may call them while no other method runs.

// Object returns the layers and the transform of an object.
func (s *Space[ID]) Object(id ID) (layers Layers, transform Transform, ok bool) {
	if found := s.objects[id]; found != nil {
		return found.layers, found.transform, true
	}
	return 0, Transform{}, false
}

// Bounds returns the bounds of an object's parts. ok is false if it has none.
func (s *Space[ID]) Bounds(id ID) (bounds geom.Bounds, ok bool) {
	found := s.objects[id]
	if found == nil || len(found.parts) == 0 {
		return bounds, false
	}
	union := found.parts[0].bounds
	for i := range found.parts[1:] {
		union = union.union(found.parts[i+1].bounds)
	}
	return union.roundOutward(), true
}

// Parts yields the parts of an object.
func (s *Space[ID]) Parts(id ID) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		found := s.objects[id]
		for i := 0; found != nil && i < len(found.parts) && yield(found.parts[i].part); i++ {
		}
	}
}

// AppendColliders appends the colliders of an object that overlap bounds. They are valid until the object changes.
func (s *Space[ID]) AppendColliders(colliders []*Collider, id ID, bounds geom.Bounds) []*Collider {
	found, region := s.objects[id], convertBounds(bounds)
	for i := 0; found != nil && i < len(found.parts); i++ {
		if found.parts[i].bounds.overlaps(&region) {
			colliders = append(colliders, &found.parts[i].collider)
		}
	}
	return colliders
}

// OverlapBounds appends to ids the objects with a part whose bounds overlap bounds, in order of ID.
func (s *Space[ID]) OverlapBounds(ids []ID, bounds geom.Bounds, filter Filter[ID]) []ID {
	var buffer [64]*placedPart[ID]
	region, firstIndex := convertBounds(bounds), len(ids)
	for _, part := range s.tree.AppendOverlaps(buffer[:0], bounds) {
		if part.bounds.overlaps(&region) && filter.selects(part.owner) {
			ids = append(ids, part.owner.id)
		}
	}
	slices.Sort(ids[firstIndex:])
	return ids[:firstIndex+len(slices.Compact(ids[firstIndex:]))]
}

// SweepObject is SweepCharacter for an object's own parts, of which a mesh counts as its hull. The object moves
// straight from start to its position without rotating, and the other objects are at rest.
func (s *Space[ID]) SweepObject(touches []Touch[ID], id ID, start geom.Vec3, filter Filter[ID]) []Touch[ID] {
	bounds, hasParts := s.Bounds(id)
	if !hasParts {
		return touches
	}
	swept := s.objects[id]
	backward := VectorOf(start).Sub(VectorOf(swept.transform.Position))
	region := convertBounds(bounds).sweep(backward).expand(TouchDistance + Slop)
	var buffer [8]ID
	for _, otherID := range s.OverlapBounds(buffer[:0], region.roundOutward(), filter) {
		isTouched, isTouching, targets := false, false, s.objects[otherID].parts
		for i := range swept.parts {
			part := Part{swept.parts[i].part.Shape.Convex(), swept.parts[i].part.Local}
			moving := part.Place(swept.transform)
			for j := 0; j < len(targets) && !isTouching && otherID != id; j++ {
				isTouching = touchesCollider(&moving, Vector{}, &targets[j].collider, TouchDistance)
				isTouched = isTouched || isTouching ||
					touchesCollider(&moving, backward, &targets[j].collider, TouchDistance)
			}
		}
		if isTouched {
			touches = append(touches, Touch[ID]{otherID, isTouching})
		}
	}
	return touches
}

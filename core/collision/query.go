package collision

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
)

// Hit is the result of a cast. Of equally distant hits, a cast returns the one with the lowest ID.
type Hit[ID ~uint64] struct {
	ID ID
	// Distance is how far the ray or the shape traveled.
	Distance float32
	// Point is on the surface that was hit, and Normal is the unit normal there, facing the cast.
	Point, Normal geom.Vec3
}

// CastRay returns the first hit of a ray within maxDistance, which may be +Inf. direction may have any length.
// A ray does not hit a convex part or a closed mesh from inside.
func (s *Space[ID]) CastRay(origin, direction geom.Vec3, maxDistance float32, filter Filter[ID]) (Hit[ID], bool) {
	start, unit, limit := VectorOf(origin), VectorOf(direction).Unit(), float64(maxDistance)
	if unit == (Vector{}) || !(limit >= 0) {
		return Hit[ID]{}, false
	}
	var best RayHit
	var bestPart *placedPart[ID]
	// The padding exceeds the rounding error of a hit, so pruning never discards a tie.
	s.tree.CastBox(start, unit, splat(Slop), limit, func(part *placedPart[ID]) float64 {
		if !filter.selects(part.owner) {
			return limit
		}
		hit, isHit := part.collider.CastRay(start, unit, limit+Slop)
		winsTie := hit.Parameter == limit && (bestPart == nil || compareParts(part, bestPart) < 0)
		if isHit && (hit.Parameter < limit || winsTie) {
			best, bestPart, limit = hit, part, hit.Parameter
		}
		return limit
	})
	if bestPart == nil {
		return Hit[ID]{}, false
	}
	return Hit[ID]{bestPart.owner.id, float32(limit), start.AddScaled(unit, limit).Vec3(), best.Normal.Vec3()}, true
}

func placeConvex(shape Shape, transform Transform) Collider {
	if shape.kind == KindMesh {
		panic(fmt.Errorf("a query shape must be convex, but is a mesh of %d triangles: use its Hull",
			len(shape.mesh.indices)/3))
	}
	return shape.Place(transform)
}

// CastShape returns the first hit of a convex shape that moves by translation. An object that the shape touches or
// overlaps at the start is hit, at distance 0, only if the translation leads further into it.
func (s *Space[ID]) CastShape(shape Shape, start Transform, translation geom.Vec3, filter Filter[ID]) (Hit[ID], bool) {
	moving, offset := placeConvex(shape, start), VectorOf(translation)
	volume := newQueryVolume(&moving, offset, 2*Slop)
	candidates := s.takeBuffer()
	s.tree.CastBox(volume.core.center(), offset, volume.core.expand(volume.radius).halfExtents(), 1,
		func(part *placedPart[ID]) float64 {
			candidates = append(candidates, part)
			return 1
		})
	candidates = selectAndSort(candidates, &filter)
	best := sweepHit[ID]{ShapeHit: ShapeHit{Fraction: 1}}
	var pieces pieceIterator
	for _, part := range candidates {
		best.update(&moving, &volume, part.owner, &part.collider, &pieces)
	}
	s.candidates = candidates
	if best.object == nil {
		return Hit[ID]{}, false
	}
	return Hit[ID]{best.object.id, float32(best.Fraction * offset.Len()), best.Point.Vec3(), best.Normal.Vec3()}, true
}

// sweepHit is the earliest hit so far. Its Fraction starts at 1, with a nil object.
type sweepHit[ID ~uint64] struct {
	ShapeHit
	object *object[ID]
}

// update casts moving against one collider. Of two hits at one fraction, it keeps the first.
func (h *sweepHit[ID]) update(
	moving *Collider, volume *queryVolume, owner *object[ID], target *Collider, pieces *pieceIterator,
) {
	pieces.reset(target, volume, h.Fraction)
	for h.Fraction > 0 {
		piece := pieces.next()
		if piece == nil {
			return
		}
		hit, isHit := castConvexUntil(moving, volume.translation, piece, h.Fraction)
		if isHit && hit.Fraction < h.Fraction {
			h.ShapeHit, h.object = hit, owner
			pieces.limitFraction(h.Fraction)
		}
	}
}

// touchesCollider reports whether moving comes within margin of any piece of target during a translation.
func touchesCollider(moving *Collider, translation Vector, target *Collider, margin float64) bool {
	volume, bounds := newQueryVolume(moving, translation, margin+Slop), target.computeAABB()
	if !volume.bounds.overlaps(&bounds) {
		return false
	}
	var pieces pieceIterator
	pieces.reset(target, &volume, 1)
	for piece := pieces.next(); piece != nil; piece = pieces.next() {
		if isWithinMargin(moving, translation, piece, margin) {
			return true
		}
	}
	return false
}

// OverlapShape appends to ids the objects that a convex shape touches or overlaps, in order of ID.
func (s *Space[ID]) OverlapShape(ids []ID, shape Shape, transform Transform, filter Filter[ID]) []ID {
	placed := placeConvex(shape, transform)
	candidates := s.findCandidates(s.takeBuffer(), placed.computeAABB().expand(Slop), &filter)
	var lastID ID
	for _, part := range candidates {
		if part.owner.id != lastID && touchesCollider(&placed, Vector{}, &part.collider, 0) {
			lastID = part.owner.id
			ids = append(ids, lastID)
		}
	}
	s.candidates = candidates
	return ids
}

// TouchDistance is the gap, in meters, within which SweepCharacter reports a touch.
const TouchDistance = 0.01

// Touch is an object that a character touched during a step.
type Touch[ID ~uint64] struct {
	ID ID
	// IsTouching is false if the contact ended before the step did.
	IsTouching bool
}

// SweepCharacter appends to touches the objects that body touched on a straight path from start to its Position, in
// order of ID. It accounts for the motions that Move recorded, so no speed of either side skips a contact.
func (s *Space[ID]) SweepCharacter(touches []Touch[ID], body Body[ID], start geom.Vec3, filter Filter[ID]) []Touch[ID] {
	end := body.place(VectorOf(body.Position))
	path := VectorOf(body.Position).Sub(VectorOf(start))
	region := end.computeAABB().sweep(path.Negate()).expand(TouchDistance + Slop)
	candidates := s.findCandidates(s.takeBuffer(), region, &filter)
	firstIndex := len(touches)
	for _, part := range candidates {
		if part.owner.id == body.ID || !s.getStepBounds(part).overlaps(&region) ||
			!s.touchesDuringStep(&end, path, part, &region) {
			continue
		}
		if len(touches) == firstIndex || touches[len(touches)-1].ID != part.owner.id {
			touches = append(touches, Touch[ID]{ID: part.owner.id})
		}
		touch := &touches[len(touches)-1]
		touch.IsTouching = touch.IsTouching || touchesCollider(&end, Vector{}, &part.collider, TouchDistance)
	}
	s.candidates = candidates
	return touches
}

// touchesDuringStep casts backward from the end of each substep. Translation is exact, and only rotation and scaling
// need more than one substep.
func (s *Space[ID]) touchesDuringStep(end *Collider, path Vector, part *placedPart[ID], region *aabb) bool {
	if !s.isMoving(part.owner) {
		return touchesCollider(end, path.Negate(), &part.collider, TouchDistance)
	}
	substepCount := countSubsteps(part.computeSurfaceTravel(region), end.radius)
	backward := part.owner.computeTranslation().Sub(path).Scale(1 / float64(substepCount))
	capsule, target := *end, part.collider
	for substep := substepCount; !touchesCollider(&capsule, backward, &target, TouchDistance); {
		substep--
		if substep == 0 {
			return false
		}
		time := float64(substep) / float64(substepCount)
		capsule.origin = end.origin.AddScaled(path, time-1)
		target.place(&part.part, part.owner.interpolatePose(time))
	}
	return true
}

package sim

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// Filter selects the objects of a query. With no Layers, a cast or an overlap selects all but LayerTrigger, and
// a character collides with LayerSolid.
type Filter = collision.Filter[scene.ID]

// Hit is the result of a cast. Of equally distant hits, a cast returns the one with the lowest ID.
type Hit = collision.Hit[scene.ID]

const defaultQueryLayers = LayerSolid | LayerPlayer | LayerNonSolid

func applyDefaultLayers(filter Filter, layers collision.Layers) Filter {
	if filter.Layers == 0 {
		filter.Layers = layers
	}
	return filter
}

// checkVector panics on NaN, whose bits differ between CPUs, and on a value that would overflow.
func checkVector(name string, v geom.Vec3) {
	const limit = scene.MaxMagnitude
	if abs := v.Abs(); !(abs.X <= limit && abs.Y <= limit && abs.Z <= limit) {
		panic(fmt.Errorf("%s %v is not finite or is beyond ±%g", name, v.Array(), limit))
	}
}

// CastRay returns the first hit of a ray within maxDistance. direction may have any length.
// A ray does not hit a convex collider or a closed mesh from inside.
func (w *World) CastRay(origin, direction geom.Vec3, maxDistance float32, filter Filter) (hit Hit, ok bool) {
	checkVector("origin", origin)
	checkVector("direction", direction)
	return w.getSpace().CastRay(origin, direction, maxDistance, applyDefaultLayers(filter, defaultQueryLayers))
}

// CastShape returns the first hit of a convex shape that moves from start by translation. An object that the shape
// touches at the start is hit only if the translation leads further into it.
func (w *World) CastShape(
	shape collision.Shape, start scene.Transform, translation geom.Vec3, filter Filter,
) (hit Hit, ok bool) {
	panicOnError(0, start.Check())
	checkVector("translation", translation)
	filter = applyDefaultLayers(filter, defaultQueryLayers)
	return w.getSpace().CastShape(shape, collision.Transform(start), translation, filter)
}

// OverlapShape appends to ids the objects that a convex shape touches or overlaps, in order of ID.
func (w *World) OverlapShape(
	ids []scene.ID, shape collision.Shape, transform scene.Transform, filter Filter,
) []scene.ID {
	panicOnError(0, transform.Check())
	filter = applyDefaultLayers(filter, defaultQueryLayers)
	return w.getSpace().OverlapShape(ids, shape, collision.Transform(transform), filter)
}

package collision

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// aabb is a double-precision axis-aligned bounding box.
type aabb struct{ min, max Vector }

func newAABB(center, half Vector) aabb { return aabb{center.Sub(half), center.Add(half)} }

func (b aabb) center() Vector { return b.min.Add(b.max).Scale(0.5) }

func (b aabb) halfExtents() Vector { return b.max.Sub(b.min).Scale(0.5) }

func (b aabb) expand(margin float64) aabb {
	return aabb{b.min.Sub(splat(margin)), b.max.Add(splat(margin))}
}

func (b aabb) union(other aabb) aabb { return aabb{b.min.min(other.min), b.max.max(other.max)} }

// sweep returns the bounds of b over a translation.
func (b aabb) sweep(translation Vector) aabb {
	return aabb{b.min.Add(translation.min(Vector{})), b.max.Add(translation.max(Vector{}))}
}

func (b *aabb) overlaps(other *aabb) bool {
	return b.min.X <= other.max.X && other.min.X <= b.max.X && b.min.Y <= other.max.Y && other.min.Y <= b.max.Y &&
		b.min.Z <= other.max.Z && other.min.Z <= b.max.Z
}

func (b *aabb) contains(other *aabb) bool {
	return b.min.X <= other.min.X && other.max.X <= b.max.X && b.min.Y <= other.min.Y && other.max.Y <= b.max.Y &&
		b.min.Z <= other.min.Z && other.max.Z <= b.max.Z
}

// roundOutward returns single-precision bounds that contain b.
func (b aabb) roundOutward() geom.Bounds {
	const relativeError = 0x1p-22
	return geom.Bounds{
		Min: b.min.AddScaled(b.min.Abs(), -relativeError).Vec3(),
		Max: b.max.AddScaled(b.max.Abs(), relativeError).Vec3(),
	}
}

func convertBounds(b geom.Bounds) aabb { return aabb{VectorOf(b.Min), VectorOf(b.Max)} }

func mergeBounds(a, b *geom.Bounds) geom.Bounds {
	return geom.Bounds{
		Min: geom.Vec3{X: min(a.Min.X, b.Min.X), Y: min(a.Min.Y, b.Min.Y), Z: min(a.Min.Z, b.Min.Z)},
		Max: geom.Vec3{X: max(a.Max.X, b.Max.X), Y: max(a.Max.Y, b.Max.Y), Z: max(a.Max.Z, b.Max.Z)},
	}
}

func includePoint(b *geom.Bounds, point geom.Vec3) {
	b.Min = geom.Vec3{X: min(b.Min.X, point.X), Y: min(b.Min.Y, point.Y), Z: min(b.Min.Z, point.Z)}
	b.Max = geom.Vec3{X: max(b.Max.X, point.X), Y: max(b.Max.Y, point.Y), Z: max(b.Max.Z, point.Z)}
}

// slabRay is a ray, or a translating box, prepared for tests against many bounds.
type slabRay struct {
	// originForMin and originForMax include the box's half extents, so that the tested bounds need no expansion.
	originForMin, originForMax, inverseDirection Vector
}

func newSlabRay(origin, direction, half Vector) slabRay {
	// The padding keeps a ray that lies in a face of the bounds inside them.
	half = half.Add(splat(1e-9 + float64(1e-12*origin.Abs().maxComponent())))
	invert := func(x float64) float64 {
		if math.Abs(x) < 1e-200 {
			return 1e200
		}
		return 1 / x
	}
	inverse := Vector{invert(direction.X), invert(direction.Y), invert(direction.Z)}
	return slabRay{origin.Add(half), origin.Sub(half), inverse}
}

// intersect returns the ray parameter at which the ray enters b, or +Inf if it misses b within [0, limit].
func (r *slabRay) intersect(b *geom.Bounds, limit float64) float64 {
	nearX := (float64(b.Min.X) - r.originForMin.X) * r.inverseDirection.X
	farX := (float64(b.Max.X) - r.originForMax.X) * r.inverseDirection.X
	if r.inverseDirection.X < 0 {
		nearX, farX = farX, nearX
	}
	nearY := (float64(b.Min.Y) - r.originForMin.Y) * r.inverseDirection.Y
	farY := (float64(b.Max.Y) - r.originForMax.Y) * r.inverseDirection.Y
	if r.inverseDirection.Y < 0 {
		nearY, farY = farY, nearY
	}
	nearZ := (float64(b.Min.Z) - r.originForMin.Z) * r.inverseDirection.Z
	farZ := (float64(b.Max.Z) - r.originForMax.Z) * r.inverseDirection.Z
	if r.inverseDirection.Z < 0 {
		nearZ, farZ = farZ, nearZ
	}
	// Non-negative floats order as their bits do, and integer min and max compile without branches.
	entry := max(toOrderedBits(nearX), toOrderedBits(nearY), toOrderedBits(nearZ), 0)
	exit := min(toOrderedBits(farX), toOrderedBits(farY), toOrderedBits(farZ), toOrderedBits(limit))
	if entry > exit {
		return infinity
	}
	return math.Float64frombits(uint64(entry))
}

func toOrderedBits(x float64) int64 { return int64(math.Float64bits(x)) }

var infinity = math.Inf(1)

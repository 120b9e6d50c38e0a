package drawlist

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// mul rounds a product, so that no CPU fuses it with an addition.
func mul(a, b float64) float64 { return float64(a * b) }

type vector64 struct{ x, y, z float64 }

func (v vector64) dot(w vector64) float64 { return mul(v.x, w.x) + mul(v.y, w.y) + mul(v.z, w.z) }

func (v vector64) addScaled(w vector64, factor float64) vector64 {
	return vector64{v.x + mul(factor, w.x), v.y + mul(factor, w.y), v.z + mul(factor, w.z)}
}

// MinRelativeThickness is the least half extent of a ray-cast shape, relative to its greatest. Sizes are divisors.
const MinRelativeThickness = 1e-4

var infinity = math.Inf(1)

// RayCaster bounds the depth of one primitive over parts of the image. It works in the primitive's unit space.
// There the ray of pixel (x, y) is origin + depth*direction, with x*right + y*down added to the direction in a
// perspective view, and to the origin in an orthographic one.
type RayCaster struct {
	origin, direction, right, down vector64
	isOrthographic, isRound        bool
	stem                           float64
}

// NewRayCaster returns the caster of a primitive. It reads the item's Shape, Center and Rotation.
func NewRayCaster(item *Item, view *View) RayCaster {
	x, y, z := item.Rotation.Axes()
	half := item.Shape.Half
	minHalfExtent := MinRelativeThickness * max(half.X, half.Y+item.Shape.Stem, half.Z)
	size := geom.V(max(half.X, minHalfExtent), max(half.Y, minHalfExtent), max(half.Z, minHalfExtent))
	toUnitSpace := func(v geom.Vec3) vector64 {
		return vector64{float64(x.Dot(v) / size.X), float64(y.Dot(v) / size.Y), float64(z.Dot(v) / size.Z)}
	}
	step := 1 / view.Focal
	origin, direction := item.Center.Scale(-1), geom.V(0, 0, -1)
	if topLeft := geom.V(-view.HalfWidth, view.HalfHeight, 0).Scale(step); view.Orthographic {
		origin = origin.Add(topLeft)
	} else {
		direction = direction.Add(topLeft)
	}
	return RayCaster{
		origin: toUnitSpace(origin), direction: toUnitSpace(direction),
		right: toUnitSpace(geom.V(step, 0, 0)), down: toUnitSpace(geom.V(0, -step, 0)),
		isOrthographic: view.Orthographic, isRound: item.Shape.Round, stem: float64(item.Shape.Stem / size.Y),
	}
}

func (r *RayCaster) rayAt(x, y float64) (origin, direction vector64) {
	if r.isOrthographic {
		return r.origin.addScaled(r.right, x).addScaled(r.down, y), r.direction
	}
	return r.origin, r.direction.addScaled(r.right, x).addScaled(r.down, y)
}

// castRound returns the depth at which a ray enters a round shape, and the normal there. For a miss it returns
// +Inf, and the normal at the closest approach.
func (r *RayCaster) castRound(origin, direction vector64) (depth float64, normal vector64) {
	if r.stem > 0 {
		inverseLengthSquared := 1 / (mul(direction.x, direction.x) + mul(direction.z, direction.z) + 1e-30)
		side := -mul(mul(origin.x, direction.x)+mul(origin.z, direction.z), inverseLengthSquared)
		x, z := origin.x+mul(side, direction.x), origin.z+mul(side, direction.z)
		if discriminant := 1 - mul(x, x) - mul(z, z); discriminant > 0 {
			side -= math.Sqrt(discriminant * inverseLengthSquared)
		}
		switch height := origin.y + mul(side, direction.y); {
		case height > r.stem:
			origin.y -= r.stem
		case height < -r.stem:
			origin.y += r.stem
		default:
			origin.y -= height
		}
	}
	inverseLengthSquared := 1 / direction.dot(direction)
	closestDepth := -mul(origin.dot(direction), inverseLengthSquared)
	closest := origin.addScaled(direction, closestDepth)
	if discriminant := 1 - closest.dot(closest); discriminant > 0 {
		halfChord := math.Sqrt(discriminant * inverseLengthSquared)
		return closestDepth - halfChord, closest.addScaled(direction, -halfChord)
	}
	return infinity, vector64{}.addScaled(closest, 1/math.Sqrt(closest.dot(closest)))
}

// computeDepth returns where the ray through a point of the image enters the shape, which may be behind the camera.
func (r *RayCaster) computeDepth(x, y float64) float64 {
	origin, direction := r.rayAt(x, y)
	if r.isRound {
		depth, _ := r.castRound(origin, direction)
		return depth
	}
	entry, exit := -infinity, infinity
	for _, axis := range [...][2]float64{{origin.x, direction.x}, {origin.y, direction.y}, {origin.z, direction.z}} {
		inverse := 1 / (axis[1] + 1e-30)
		middle, span := -mul(axis[0], inverse), math.Abs(inverse)
		if middle-span > entry {
			entry = middle - span
		}
		if middle+span < exit {
			exit = middle + span
		}
	}
	if entry > exit {
		return infinity
	}
	return entry
}

// ComputeMinDepth returns a lower bound of the shape's depth in a square about a point of the image. The shape is
// convex, so it lies behind each of its supporting planes.
func (r *RayCaster) ComputeMinDepth(x, y, halfSide float64) float64 {
	origin, direction := r.rayAt(x, y)
	bound := -infinity
	// planeDistance is the distance of the origin outside the plane. The others are dot products with its normal.
	addPlane := func(planeDistance, along, right, down float64) {
		approach, spread := -along, mul(halfSide, math.Abs(right)+math.Abs(down))
		if r.isOrthographic {
			planeDistance -= spread
		} else {
			approach += spread
		}
		if planeDistance > 0 && approach <= 0 {
			bound = infinity
		} else if planeDistance > 0 && planeDistance > bound*approach {
			bound = planeDistance / approach
		}
	}
	if r.isRound {
		_, n := r.castRound(origin, direction)
		addPlane(n.dot(origin)-1-mul(r.stem, math.Abs(n.y)), n.dot(direction), n.dot(r.right), n.dot(r.down))
	} else {
		addPlane(math.Abs(origin.x)-1, mul(math.Copysign(1, origin.x), direction.x), r.right.x, r.down.x)
		addPlane(math.Abs(origin.y)-1, mul(math.Copysign(1, origin.y), direction.y), r.right.y, r.down.y)
		addPlane(math.Abs(origin.z)-1, mul(math.Copysign(1, origin.z), direction.z), r.right.z, r.down.z)
	}
	return bound
}

package collision

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// maxSubsteps bounds the cost of an extremely fast motion. Each substep is half of a character's radius.
const maxSubsteps = 4096

// alignRotations returns the quaternions at unit length, with the sign that makes the arc between them shorter.
func alignRotations(a, b geom.Quat) (geom.Quat, geom.Quat) {
	a, b = a.Unit(), b.Unit()
	if geom.V(a.X, a.Y, a.Z).Dot(geom.V(b.X, b.Y, b.Z))+geom.Mul(a.W, b.W) < 0 {
		b = geom.Quat{X: -b.X, Y: -b.Y, Z: -b.Z, W: -b.W}
	}
	return a, b
}

// computeRotationChord returns the distance between two unit quaternions, which is about half of their angle.
func computeRotationChord(a, b geom.Quat) float64 {
	if a == b {
		return 0
	}
	a, b = alignRotations(a, b)
	axis, w := VectorOf(geom.V(a.X-b.X, a.Y-b.Y, a.Z-b.Z)), float64(a.W-b.W)
	return math.Sqrt(axis.Dot(axis) + float64(w*w))
}

// interpolatePose returns the pose of a moving object at a time from 0 to 1 within the step.
func (o *object[ID]) interpolatePose(time float64) pose {
	result := o.transform.toPose()
	if time >= 1 {
		return result
	}
	start := o.startTransform.toPose()
	result.position = start.position.AddScaled(result.position.Sub(start.position), time)
	result.scale = start.scale.Lerp(result.scale, float32(time))
	if start.rotation != result.rotation {
		a, b := alignRotations(start.rotation, result.rotation)
		axis := geom.V(a.X, a.Y, a.Z).Lerp(geom.V(b.X, b.Y, b.Z), float32(time))
		result.rotation = geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: a.W + geom.Mul(b.W-a.W, float32(time))}
	}
	return result
}

// computeReach returns an upper bound of the distance from the object's position to a point of a moving part.
func (p *placedPart[ID]) computeReach() float64 {
	position, bounds := VectorOf(p.owner.transform.Position), &p.bounds
	if p.owner.startTransform.Scale != p.owner.transform.Scale {
		bounds = &p.sweptBounds
	}
	return bounds.max.Sub(position).max(position.Sub(bounds.min)).Len()
}

// computeTranslation returns the displacement of a moving object's position over the step.
func (o *object[ID]) computeTranslation() Vector {
	return VectorOf(o.transform.Position).Sub(VectorOf(o.startTransform.Position))
}

// computeSurfaceTravel returns an upper bound of the distance that rotation and scaling move the points of a moving
// part that pass through region.
func (p *placedPart[ID]) computeSurfaceTravel(region *aabb) float64 {
	start, end := &p.owner.startTransform, &p.owner.transform
	reach := p.computeReach()
	regionReach := region.center().Sub(VectorOf(end.Position)).Len() + region.halfExtents().Len() +
		p.owner.computeTranslation().Len()
	travel := float64(3 * computeRotationChord(start.Rotation, end.Rotation) * selectMin(reach, regionReach))
	if start.Scale != end.Scale {
		from, to := VectorOf(start.Scale), VectorOf(end.Scale)
		change, size := to.Sub(from).Abs(), from.Abs().max(to.Abs()).max(splat(minScale))
		travel += float64(reach * max(change.X/size.X, change.Y/size.Y, change.Z/size.Z))
	}
	return travel
}

// countSubsteps returns the number of substeps in which no surface crosses half of a radius.
func countSubsteps(travel, radius float64) int { return 1 + int(min(2*travel/radius, maxSubsteps-1)) }

// computeCarry returns the displacement of a point that is attached to an object, ignoring its scale.
func computeCarry(point Vector, from, to *pose) Vector {
	carry := to.position.Sub(from.position)
	if from.rotation == to.rotation {
		return carry
	}
	before, after, arm := newRotationMatrix(from.rotation), newRotationMatrix(to.rotation), point.Sub(from.position)
	return carry.Add(after.apply(before.applyTransposed(arm)).Sub(arm))
}

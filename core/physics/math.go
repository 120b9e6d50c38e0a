package physics

import (
	"math"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
)

type vector = collision.Vector

// quaternion is a double-precision rotation.
type quaternion struct{ x, y, z, w float64 }

var identity = quaternion{w: 1}

func convertQuat(q geom.Quat) quaternion {
	if q == (geom.Quat{}) {
		return identity
	}
	return quaternion{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)}.normalize()
}

func newQuaternion(v vector, w float64) quaternion { return quaternion{v.X, v.Y, v.Z, w} }

func (q quaternion) toQuat() geom.Quat {
	return geom.Quat{X: float32(q.x), Y: float32(q.y), Z: float32(q.z), W: float32(q.w)}
}

func (q quaternion) imaginary() vector { return vector{X: q.x, Y: q.y, Z: q.z} }

func (q quaternion) invert() quaternion { return quaternion{-q.x, -q.y, -q.z, q.w} }

func (q quaternion) scale(factor float64) quaternion {
	return quaternion{float64(q.x * factor), float64(q.y * factor), float64(q.z * factor), float64(q.w * factor)}
}

func (q quaternion) normalize() quaternion {
	return q.scale(1 / math.Sqrt(q.imaginary().Dot(q.imaginary())+float64(q.w*q.w)))
}

// multiply returns the rotation r followed by q.
func (q quaternion) multiply(r quaternion) quaternion {
	a, b := q.imaginary(), r.imaginary()
	return newQuaternion(a.Cross(b).AddScaled(a, r.w).AddScaled(b, q.w), float64(q.w*r.w)-a.Dot(b))
}

// selectShorterArc returns the quaternion of the same rotation whose angle is at most 180°.
func (q quaternion) selectShorterArc() quaternion { return q.scale(math.Copysign(1, q.w)) }

func (q quaternion) rotate(v vector) vector {
	doubled := q.imaginary().Cross(v).Scale(2)
	return v.AddScaled(doubled, q.w).Add(q.imaginary().Cross(doubled))
}

// integrate returns q followed by a rotation vector. The factor is the series of tan(angle/2)/angle.
func (q quaternion) integrate(rotation vector) quaternion {
	factor := 0.5 + float64(rotation.Dot(rotation)*(1.0/24))
	return newQuaternion(rotation.Scale(factor), 1).multiply(q).normalize()
}

func (q quaternion) computeAxes() [3]vector {
	v := q.imaginary()
	doubled := v.Add(v)
	squares, withW := v.Mul(doubled), doubled.Scale(q.w)
	xy, xz, yz := float64(v.X*doubled.Y), float64(v.X*doubled.Z), float64(v.Y*doubled.Z)
	return [3]vector{
		{X: 1 - squares.Y - squares.Z, Y: xy + withW.Z, Z: xz - withW.Y},
		{X: xy - withW.Z, Y: 1 - squares.X - squares.Z, Z: yz + withW.X},
		{X: xz + withW.Y, Y: yz - withW.X, Z: 1 - squares.X - squares.Y},
	}
}

// tensor is a symmetric 3×3 matrix.
type tensor struct{ x, y, z vector }

func (t *tensor) apply(v vector) vector {
	return vector{
		X: float64(t.x.X*v.X) + float64(t.x.Y*v.Y) + float64(t.x.Z*v.Z),
		Y: float64(t.y.X*v.X) + float64(t.y.Y*v.Y) + float64(t.y.Z*v.Z),
		Z: float64(t.z.X*v.X) + float64(t.z.Y*v.Y) + float64(t.z.Z*v.Z),
	}
}

func (t *tensor) invert() tensor {
	factor := 1 / t.x.Dot(t.y.Cross(t.z))
	return tensor{t.y.Cross(t.z).Scale(factor), t.z.Cross(t.x).Scale(factor), t.x.Cross(t.y).Scale(factor)}
}

// rotate returns R·t·Rᵀ.
func (t *tensor) rotate(q quaternion) tensor {
	axes := q.invert().computeAxes() // the rows of R
	x, y, z := t.apply(axes[0]), t.apply(axes[1]), t.apply(axes[2])
	xy, xz, yz := x.Dot(axes[1]), x.Dot(axes[2]), y.Dot(axes[2])
	return tensor{
		vector{X: x.Dot(axes[0]), Y: xy, Z: xz},
		vector{X: xy, Y: y.Dot(axes[1]), Z: yz},
		vector{X: xz, Y: yz, Z: z.Dot(axes[2])},
	}
}

func clampLength(v vector, maxLength float64) vector {
	if squared := v.Dot(v); squared > maxLength*maxLength {
		return v.Scale(maxLength / math.Sqrt(squared))
	}
	return v
}

func expandBounds(b geom.Bounds, margin float64) geom.Bounds {
	offset := geom.V(float32(margin), float32(margin), float32(margin))
	return geom.Bounds{Min: b.Min.Sub(offset), Max: b.Max.Add(offset)}
}

func sweepBounds(b geom.Bounds, translation vector) geom.Bounds {
	offset, length := translation.Vec3().Scale(0.5), translation.Abs().Vec3().Scale(0.5)
	return geom.Bounds{Min: b.Min.Add(offset.Sub(length)), Max: b.Max.Add(offset.Add(length))}
}

func containsBounds(outer, inner *geom.Bounds) bool {
	return outer.Min.X <= inner.Min.X && outer.Min.Y <= inner.Min.Y && outer.Min.Z <= inner.Min.Z &&
		inner.Max.X <= outer.Max.X && inner.Max.Y <= outer.Max.Y && inner.Max.Z <= outer.Max.Z
}

// computeBoundsGap returns a lower bound of the distance between two bounds, which is negative if they overlap.
func computeBoundsGap(a, b *geom.Bounds) float64 {
	above, below := a.Min.Sub(b.Max), b.Min.Sub(a.Max)
	return float64(max(above.X, above.Y, above.Z, below.X, below.Y, below.Z))
}

package geom

import "math"

// Quat is a rotation as a quaternion. Its methods expect unit length.
type Quat struct{ X, Y, Z, W float32 }

// NoRotation returns the identity quaternion.
func NoRotation() Quat { return Quat{W: 1} }

// AxisAngle returns the rotation about axis, counterclockwise seen from its tip.
func AxisAngle(axis Vec3, radians float64) Quat {
	sin, cos := SinCos(float64(radians / 2))
	v := axis.Unit().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// LookAlong returns the rotation that turns -Z towards direction and has no roll.
// Looking straight down puts -Z at the top of the image.
func LookAlong(direction Vec3) Quat {
	forward := direction.Unit()
	horizontalLength := Sqrt(Mul(forward.X, forward.X) + Mul(forward.Z, forward.Z))
	pitchSin, pitchCos := computeHalfAngle(forward.Y, horizontalLength)
	yawSin, yawCos := computeHalfAngle(-forward.X, -forward.Z)
	return Quat{Y: yawSin, W: yawCos}.Mul(Quat{X: pitchSin, W: pitchCos})
}

// computeHalfAngle returns the sine and cosine of half of atan2(y, x), up to a common sign.
func computeHalfAngle(y, x float32) (sin, cos float32) {
	length := Sqrt(Mul(x, x) + Mul(y, y))
	if length == 0 {
		return 0, 1
	}
	bisector := Vec3{X: length + x, Y: y}
	if x < 0 { // the same line, without the cancellation in length + x
		bisector = Vec3{X: y, Y: length - x}
	}
	bisector = bisector.Unit()
	return bisector.Y, bisector.X
}

// Unit returns q at length 1. A zero quaternion gives no rotation.
func (q Quat) Unit() Quat {
	x, y, z, w := float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)
	squared := float64(x*x) + float64(y*y) + float64(z*z) + float64(w*w)
	if math.Abs(squared-1) < 1e-6 {
		return q
	}
	if squared == 0 {
		return NoRotation()
	}
	length := math.Sqrt(squared)
	return Quat{float32(x / length), float32(y / length), float32(z / length), float32(w / length)}
}

// Inverse returns the opposite rotation.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	u, v := Vec3{q.X, q.Y, q.Z}, Vec3{r.X, r.Y, r.Z}
	axis := v.Scale(q.W).Add(u.Scale(r.W)).Add(u.Cross(v))
	return Quat{axis.X, axis.Y, axis.Z, Mul(q.W, r.W) - u.Dot(v)}
}

// Rotate returns v rotated by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	u := Vec3{q.X, q.Y, q.Z}
	t := u.Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(u.Cross(t))
}

// Axes returns the X, Y and Z axes rotated by q.
func (q Quat) Axes() (x, y, z Vec3) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := Mul(q.X, x2), Mul(q.Y, y2), Mul(q.Z, z2)
	xy, xz, yz := Mul(q.X, y2), Mul(q.X, z2), Mul(q.Y, z2)
	wx, wy, wz := Mul(q.W, x2), Mul(q.W, y2), Mul(q.W, z2)
	return Vec3{1 - yy - zz, xy + wz, xz - wy}, Vec3{xy - wz, 1 - xx - zz, yz + wx}, Vec3{xz + wy, yz - wx, 1 - xx - yy}
}

// Array returns the components in the order X, Y, Z, W.
func (q Quat) Array() [4]float32 { return [4]float32{q.X, q.Y, q.Z, q.W} }

// QuatOf is the inverse of Quat.Array.
func QuatOf(a [4]float32) Quat { return Quat{a[0], a[1], a[2], a[3]} }

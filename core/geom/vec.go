// Package geom is vector arithmetic that gives the same bits on every CPU.
//
// Go may fuse x*y + z into one instruction on some CPUs, which rounds
// differently, and package math is not exempt. Every product here is rounded
// before it is added, so a game that computes with geom replays exactly
// anywhere. In your own code, write Mul(x, y) + z or float32(x*y) + z.
package geom

import "math"

// Vec3 is a point or a direction: right-handed, Y up, in meters.
type Vec3 struct{ X, Y, Z float32 }

// V returns the vector (x, y, z).
func V(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// Mul returns a*b, rounded so that it cannot be fused with a later addition.
func Mul(a, b float32) float32 { return float32(a * b) }

// Abs returns the absolute value of x.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Sqrt returns the square root of x. IEEE 754 fixes its every bit.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Clamp returns the value in [low, high] that is nearest to x.
func Clamp(x, low, high float32) float32 {
	switch {
	case x < low:
		return low
	case x > high:
		return high
	}
	return x
}

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times s.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Mul returns the product of v and w, axis by axis.
func (v Vec3) Mul(w Vec3) Vec3 {
	return Vec3{float32(v.X * w.X), float32(v.Y * w.Y), float32(v.Z * w.Z)}
}

// Abs returns v with every component made positive.
func (v Vec3) Abs() Vec3 { return Vec3{Abs(v.X), Abs(v.Y), Abs(v.Z)} }

// Dot returns the dot product of v and w.
func (v Vec3) Dot(w Vec3) float32 {
	return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z)
}

// Cross returns the cross product of v and w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vec3) Len() float32 { return Sqrt(v.Dot(v)) }

// Unit returns v at length 1, or the zero vector when v has no direction.
func (v Vec3) Unit() Vec3 {
	length := v.Len()
	if length == 0 {
		return Vec3{}
	}
	return Vec3{v.X / length, v.Y / length, v.Z / length}
}

// Lerp returns the point a fraction t of the way from v to w.
func (v Vec3) Lerp(w Vec3, t float32) Vec3 { return v.Add(w.Sub(v).Scale(t)) }

// Array returns the components in the order X, Y, Z.
func (v Vec3) Array() [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

// VecOf is the inverse of Vec3.Array.
func VecOf(a [3]float32) Vec3 { return Vec3{a[0], a[1], a[2]} }

// Bounds is a box aligned with the world's axes.
type Bounds struct{ Min, Max Vec3 }

// Around returns the bounds that extend by half on each side of center.
func Around(center, half Vec3) Bounds { return Bounds{center.Sub(half), center.Add(half)} }

// Overlaps reports whether b and c share a point.
func (b Bounds) Overlaps(c Bounds) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

// Including returns the smallest bounds that contain b and point.
func (b Bounds) Including(point Vec3) Bounds {
	return Bounds{
		Min: Vec3{min(b.Min.X, point.X), min(b.Min.Y, point.Y), min(b.Min.Z, point.Z)},
		Max: Vec3{max(b.Max.X, point.X), max(b.Max.Y, point.Y), max(b.Max.Z, point.Z)},
	}
}

// Center returns the point in the middle of b.
func (b Bounds) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Size returns the extent of b on each axis.
func (b Bounds) Size() Vec3 { return b.Max.Sub(b.Min) }

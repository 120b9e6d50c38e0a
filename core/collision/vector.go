package collision

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// Vector is a double-precision point or direction. As in geom, every product is rounded before it is added.
type Vector struct{ X, Y, Z float64 }

var up = Vector{Y: 1}

// VectorOf converts v without loss.
func VectorOf(v geom.Vec3) Vector { return Vector{float64(v.X), float64(v.Y), float64(v.Z)} }

// Vec3 returns v rounded to single precision.
func (v Vector) Vec3() geom.Vec3 { return geom.V(float32(v.X), float32(v.Y), float32(v.Z)) }

// Add returns v + w.
func (v Vector) Add(w Vector) Vector { return Vector{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vector) Sub(w Vector) Vector { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Negate returns -v.
func (v Vector) Negate() Vector { return Vector{-v.X, -v.Y, -v.Z} }

// Scale returns v times factor.
func (v Vector) Scale(factor float64) Vector {
	return Vector{float64(v.X * factor), float64(v.Y * factor), float64(v.Z * factor)}
}

// AddScaled returns v + w times factor.
func (v Vector) AddScaled(w Vector, factor float64) Vector {
	return Vector{v.X + float64(w.X*factor), v.Y + float64(w.Y*factor), v.Z + float64(w.Z*factor)}
}

// Mul returns the component-wise product of v and w.
func (v Vector) Mul(w Vector) Vector {
	return Vector{float64(v.X * w.X), float64(v.Y * w.Y), float64(v.Z * w.Z)}
}

// Abs returns the component-wise absolute value of v.
func (v Vector) Abs() Vector { return Vector{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }

// Dot returns the dot product of v and w.
func (v Vector) Dot(w Vector) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Cross returns the cross product of v and w.
func (v Vector) Cross(w Vector) Vector {
	return Vector{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vector) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v at length 1, or the zero vector if v has length 0.
func (v Vector) Unit() Vector {
	length := v.Len()
	if length == 0 {
		return Vector{}
	}
	return Vector{v.X / length, v.Y / length, v.Z / length}
}

// Perpendicular returns a unit vector that is perpendicular to v, which must not be zero.
func (v Vector) Perpendicular() Vector {
	if math.Abs(v.X) > math.Abs(v.Y) {
		return Vector{-v.Z, 0, v.X}.Unit()
	}
	return Vector{0, v.Z, -v.Y}.Unit()
}

func (v Vector) horizontal() Vector { return Vector{X: v.X, Z: v.Z} }

func (v Vector) maxComponent() float64 { return selectMax(v.X, selectMax(v.Y, v.Z)) }

func (v Vector) min(w Vector) Vector {
	return Vector{selectMin(v.X, w.X), selectMin(v.Y, w.Y), selectMin(v.Z, w.Z)}
}

func (v Vector) max(w Vector) Vector {
	return Vector{selectMax(v.X, w.X), selectMax(v.Y, w.Y), selectMax(v.Z, w.Z)}
}

func splat(value float64) Vector { return Vector{value, value, value} }

// selectMin is faster than the built-in min, which also orders NaN and signed zeros.
func selectMin[T float32 | float64](a, b T) T {
	if a < b {
		return a
	}
	return b
}

func selectMax[T float32 | float64](a, b T) T {
	if a > b {
		return a
	}
	return b
}

// matrix is a linear map, stored as the images of the three axes.
type matrix struct{ x, y, z Vector }

var identityMatrix = matrix{Vector{X: 1}, Vector{Y: 1}, Vector{Z: 1}}

// newRotationMatrix accepts a quaternion of any length. The zero quaternion is no rotation.
func newRotationMatrix(q geom.Quat) matrix {
	v, w := VectorOf(geom.V(q.X, q.Y, q.Z)), float64(q.W)
	if v == (Vector{}) {
		return identityMatrix
	}
	doubled := v.Scale(2 / (v.Dot(v) + float64(w*w)))
	squares, withW := v.Mul(doubled), doubled.Scale(w)
	xy, xz, yz := float64(v.X*doubled.Y), float64(v.X*doubled.Z), float64(v.Y*doubled.Z)
	return matrix{
		Vector{1 - squares.Y - squares.Z, xy + withW.Z, xz - withW.Y},
		Vector{xy - withW.Z, 1 - squares.X - squares.Z, yz + withW.X},
		Vector{xz + withW.Y, yz - withW.X, 1 - squares.X - squares.Y},
	}
}

func (m *matrix) apply(v Vector) Vector {
	return Vector{
		float64(m.x.X*v.X) + float64(m.y.X*v.Y) + float64(m.z.X*v.Z),
		float64(m.x.Y*v.X) + float64(m.y.Y*v.Y) + float64(m.z.Y*v.Z),
		float64(m.x.Z*v.X) + float64(m.y.Z*v.Y) + float64(m.z.Z*v.Z),
	}
}

func (m *matrix) applyTransposed(v Vector) Vector { return Vector{m.x.Dot(v), m.y.Dot(v), m.z.Dot(v)} }

// transformExtents returns the half extents of the bounds of the image of a box.
func (m *matrix) transformExtents(half Vector) Vector {
	return m.x.Abs().Scale(half.X).AddScaled(m.y.Abs(), half.Y).AddScaled(m.z.Abs(), half.Z)
}

func (m *matrix) scaleColumns(factors Vector) {
	m.x, m.y, m.z = m.x.Scale(factors.X), m.y.Scale(factors.Y), m.z.Scale(factors.Z)
}

func (m *matrix) columnLengths() Vector { return Vector{m.x.Len(), m.y.Len(), m.z.Len()} }

func (m *matrix) invert() matrix {
	a, b, c := m.y.Cross(m.z), m.z.Cross(m.x), m.x.Cross(m.y)
	factor := 1 / m.x.Dot(a)
	return matrix{
		Vector{a.X, b.X, c.X}.Scale(factor), Vector{a.Y, b.Y, c.Y}.Scale(factor), Vector{a.Z, b.Z, c.Z}.Scale(factor),
	}
}

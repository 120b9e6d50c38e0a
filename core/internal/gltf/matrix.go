package gltf

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// vector has double precision, so that nested transforms round to float32 once.
// Each product is converted explicitly, which prevents fused multiply-add.
type vector [3]float64

func widenVector(v geom.Vec3) vector { return vector{float64(v.X), float64(v.Y), float64(v.Z)} }

func (v vector) narrow() geom.Vec3 { return geom.V(float32(v[0]), float32(v[1]), float32(v[2])) }

func (v vector) add(w vector) vector { return vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

func (v vector) scale(factor float64) vector {
	return vector{float64(v[0] * factor), float64(v[1] * factor), float64(v[2] * factor)}
}

func (v vector) dot(w vector) float64 {
	return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2])
}

func (v vector) cross(w vector) vector {
	return vector{
		float64(v[1]*w[2]) - float64(v[2]*w[1]),
		float64(v[2]*w[0]) - float64(v[0]*w[2]),
		float64(v[0]*w[1]) - float64(v[1]*w[0]),
	}
}

// normalize returns the zero vector for one that has no finite direction.
func (v vector) normalize() vector {
	length := math.Sqrt(v.dot(v))
	if !(length > 0 && length <= math.MaxFloat64) {
		return vector{}
	}
	return v.scale(1 / length)
}

// matrix is an affine transform as columns: the X, Y and Z axes, then the translation.
type matrix [4]vector

var identityMatrix = matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

func convertColumnMajor[T float32 | float64](values *[16]T) (result matrix) {
	for column := range result {
		for row := range result[column] {
			result[column][row] = float64(values[4*column+row])
		}
	}
	return result
}

// composeMatrix returns the transform that scales, rotates, then translates. A zero quaternion does not rotate.
func composeMatrix(translation vector, rotation [4]float64, scale vector) matrix {
	result := identityMatrix
	imaginary, real := vector(rotation[:3]), rotation[3]
	squaredLength := imaginary.dot(imaginary) + float64(real*real)
	for column, axis := range identityMatrix[:3] {
		if squaredLength > 0 {
			perpendicular := imaginary.cross(axis).scale(2 / squaredLength)
			axis = axis.add(perpendicular.scale(real)).add(imaginary.cross(perpendicular))
		}
		result[column] = axis.scale(scale[column])
	}
	result[3] = translation
	return result
}

func (m *matrix) transformDirection(v vector) vector {
	return m[0].scale(v[0]).add(m[1].scale(v[1])).add(m[2].scale(v[2]))
}

func (m *matrix) transformPoint(v vector) vector { return m.transformDirection(v).add(m[3]) }

// multiply returns the transform that applies inner, then m.
func (m *matrix) multiply(inner matrix) matrix {
	return matrix{
		m.transformDirection(inner[0]), m.transformDirection(inner[1]), m.transformDirection(inner[2]),
		m.transformPoint(inner[3]),
	}
}

func (m *matrix) computeDeterminant() float64 { return m[0].dot(m[1].cross(m[2])) }

// computeNormalMatrix returns the inverse transpose times the absolute determinant, which always exists.
func (m *matrix) computeNormalMatrix() matrix {
	sign := 1.0
	if m.computeDeterminant() < 0 {
		sign = -1
	}
	return matrix{m[1].cross(m[2]).scale(sign), m[2].cross(m[0]).scale(sign), m[0].cross(m[1]).scale(sign)}
}

// computeInverse has non-finite elements if m is singular.
func (m *matrix) computeInverse() (inverse matrix) {
	transposed, divisor := m.computeNormalMatrix(), math.Abs(m.computeDeterminant())
	for column := range 3 {
		for row := range 3 {
			inverse[column][row] = transposed[row][column] / divisor
		}
	}
	inverse[3] = inverse.transformDirection(m[3]).scale(-1)
	return inverse
}

package drawlist

import "github.com/sequa-engine/sequa/core/geom"

// Matrix is an affine transform: the images of the three axes, and of the origin.
type Matrix struct{ X, Y, Z, Origin geom.Vec3 }

// newMatrix scales, rotates and translates. A zero factor becomes a very small one, so that normals stay defined.
func newMatrix(rotation geom.Quat, scale, origin geom.Vec3) Matrix {
	minScale := 1e-6 * max(geom.Abs(scale.X), geom.Abs(scale.Y), geom.Abs(scale.Z))
	clampScale := func(factor float32) float32 {
		if factor < 0 {
			return min(factor, -minScale)
		}
		return max(factor, minScale)
	}
	x, y, z := rotation.Axes()
	return Matrix{x.Scale(clampScale(scale.X)), y.Scale(clampScale(scale.Y)), z.Scale(clampScale(scale.Z)), origin}
}

// TransformPoint applies the matrix to point.
func (m *Matrix) TransformPoint(point geom.Vec3) geom.Vec3 {
	return m.X.Scale(point.X).Add(m.Y.Scale(point.Y)).Add(m.Z.Scale(point.Z)).Add(m.Origin)
}

// NormalScale returns what multiplies a normal, axis by axis, before the matrix's axes give its direction.
func (m *Matrix) NormalScale() geom.Vec3 {
	x, y, z := m.X.Len(), m.Y.Len(), m.Z.Len()
	minLength := min(x, y, z)
	return geom.V(minLength/x/x, minLength/y/y, minLength/z/z)
}

// box is an axis-aligned box.
type box struct{ center, half geom.Vec3 }

func newBox(bounds geom.Bounds) box {
	return box{bounds.Min.Add(bounds.Max).Scale(0.5), bounds.Max.Sub(bounds.Min).Scale(0.5)}
}

// halfSpace is the points p for which normal·p + offset is not negative.
type halfSpace struct {
	normal geom.Vec3
	offset float32
}

func (h *halfSpace) signedDistance(point geom.Vec3) float32 { return h.normal.Dot(point) + h.offset }

// convexVolume is the intersection of six half-spaces.
type convexVolume [6]halfSpace

// toLocalSpace returns the volume in the space that matrix transforms from.
func (v *convexVolume) toLocalSpace(matrix *Matrix) (local convexVolume) {
	for index := range v {
		normal := v[index].normal
		local[index].normal = geom.V(normal.Dot(matrix.X), normal.Dot(matrix.Y), normal.Dot(matrix.Z))
		local[index].offset = v[index].signedDistance(matrix.Origin)
	}
	return local
}

// classifyBox reports whether b may intersect the volume, and whether it is wholly inside.
func (v *convexVolume) classifyBox(b *box) (intersects, isInside bool) {
	isInside = true
	for index := range v {
		distance, support := v[index].signedDistance(b.center), v[index].normal.Abs().Dot(b.half)
		if distance < -geom.Mul(support, 1.0001) {
			return false, false
		}
		isInside = isInside && distance >= support
	}
	return true, isInside
}

package collision

import "math"

// VolumeProperties describes the interior of a convex collider, in world space.
type VolumeProperties struct {
	Volume   float64
	Centroid Vector
	// Covariance is the mean of x·xᵀ over the interior, with x relative to Centroid.
	Covariance [3]Vector
	// InnerRadius is the radius of a sphere about Centroid that the collider contains.
	InnerRadius float64
}

// Convex returns the shape itself, or the hull of a mesh.
func (s Shape) Convex() Shape {
	if s.kind == KindMesh {
		return s.mesh.Hull().Shape()
	}
	return s
}

// ComputeVolumeProperties returns zero for a collider with no interior, such as a plane, a flat hull or a mesh.
func (c *Collider) ComputeVolumeProperties() VolumeProperties {
	var local VolumeProperties
	half, inverse := c.half, c.basis.invert()
	squares := half.Mul(half)
	switch {
	case c.kind == KindHull && !c.hull.isFlat:
		local = c.hull.computeVolumeProperties()
		local.InnerRadius = infinity
		for _, face := range c.hull.faces {
			distance := (face.Offset - face.Normal.Dot(local.Centroid)) / inverse.applyTransposed(face.Normal).Len()
			local.InnerRadius = selectMin(local.InnerRadius, distance)
		}
	case half.X*half.Y*half.Z == 0:
		return local
	case c.kind == KindBox:
		local.Volume, squares = float64(8*half.X*half.Y*half.Z), squares.Scale(1.0/3)
	default:
		cylinder, ends := float64(2*math.Pi*half.X*half.Z*c.stem), float64(4*math.Pi/3*half.X*half.Y*half.Z)
		stemSquared := float64(c.stem * c.stem)
		ofEnds := squares.Scale(0.2).Add(Vector{Y: stemSquared + float64(0.75*c.stem*half.Y)})
		local.Volume = cylinder + ends
		squares = Vector{squares.X / 4, stemSquared / 3, squares.Z / 4}.Scale(cylinder/local.Volume).
			AddScaled(ofEnds, ends/local.Volume)
	}
	if c.kind != KindHull {
		local.Covariance = [3]Vector{{X: squares.X}, {Y: squares.Y}, {Z: squares.Z}}
		local.InnerRadius = min(half.X/inverse.applyTransposed(Vector{X: 1}).Len(),
			half.Y/inverse.applyTransposed(Vector{Y: 1}).Len(), half.Z/inverse.applyTransposed(Vector{Z: 1}).Len())
	}
	result := VolumeProperties{
		Volume:   float64(local.Volume * math.Abs(c.basis.x.Dot(c.basis.y.Cross(c.basis.z)))),
		Centroid: c.TransformPoint(local.Centroid), InnerRadius: local.InnerRadius,
	}
	covariance := matrix{local.Covariance[0], local.Covariance[1], local.Covariance[2]}
	for i, axis := range [3]Vector{{X: 1}, {Y: 1}, {Z: 1}} {
		result.Covariance[i] = c.basis.apply(covariance.apply(c.basis.applyTransposed(axis)))
	}
	return result
}

// computeVolumeProperties sums the tetrahedra between one vertex and each face.
func (h *Hull) computeVolumeProperties() (result VolumeProperties) {
	addOuterProduct := func(v Vector, weight float64) {
		for i, component := range [3]float64{v.X, v.Y, v.Z} {
			result.Covariance[i] = result.Covariance[i].AddScaled(v, component*weight)
		}
	}
	apex := h.vertices[0]
	var moment Vector
	for _, face := range h.faces {
		a := h.vertices[face.Indices[0]].Sub(apex)
		for i := 2; i < len(face.Indices); i++ {
			b, c := h.vertices[face.Indices[i-1]].Sub(apex), h.vertices[face.Indices[i]].Sub(apex)
			volume, sum := a.Dot(b.Cross(c))/6, a.Add(b).Add(c)
			result.Volume, moment = result.Volume+volume, moment.AddScaled(sum, volume/4)
			for _, v := range [4]Vector{a, b, c, sum} {
				addOuterProduct(v, volume/20)
			}
		}
	}
	offset := moment.Scale(1 / result.Volume)
	addOuterProduct(offset, -result.Volume)
	for i := range result.Covariance {
		result.Covariance[i] = result.Covariance[i].Scale(1 / result.Volume)
	}
	result.Centroid = apex.Add(offset)
	return result
}

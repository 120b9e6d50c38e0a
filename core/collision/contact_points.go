package collision

import (
	"math"
	"slices"
)

// ContactPoint is a point on collider B, and the signed distance from it to collider A along the contact normal.
type ContactPoint struct {
	Point    Vector
	Distance float64
}

// Clipper finds the region in which two convex colliders touch. The zero value is ready to use.
type Clipper struct{ faceA, faceB, spare []Vector }

// AppendContactPoints appends the corners of the overlap of the faces that a and b turn to each other, as seen along
// normal, that are within margin. normal points from b to a. Two curved surfaces may give no point.
func (c *Clipper) AppendContactPoints(
	points []ContactPoint, a, b *Collider, normal Vector, margin float64,
) []ContactPoint {
	var normalA, normalB Vector
	c.faceA, normalA = a.appendFace(c.faceA[:0], normal.Negate())
	c.faceB, normalB = b.appendFace(c.faceB[:0], normal)
	reference, incident, planeNormal := &c.faceB, &c.faceA, normalB
	isReferenceA := -normalA.Dot(normal) > normalB.Dot(normal)+1e-6
	if isReferenceA {
		reference, incident, planeNormal = incident, reference, normalA
	}
	cosine, corners := planeNormal.Dot(normal), *reference
	switch {
	case math.Abs(cosine) > 0.1:
		winding := math.Copysign(1, corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Dot(normal))
		previous, direction := corners[len(corners)-1], normal.Scale(winding)
		for _, corner := range corners {
			c.clip(incident, corner, direction.Cross(corner.Sub(previous)))
			previous = corner
		}
	case a.kind == KindCapsule && b.kind == KindCapsule && len(corners) == 2 &&
		math.Abs(a.basis.y.Dot(b.basis.y)) > 0.99:
		c.clip(incident, corners[0], corners[1].Sub(corners[0]))
		c.clip(incident, corners[1], corners[0].Sub(corners[1]))
		planeNormal, cosine = normal, 1
	default:
		return points
	}
	gradient := planeNormal.Scale(1 / cosine)
	for _, point := range *incident {
		height := point.Sub(corners[0]).Dot(gradient)
		switch {
		case isReferenceA && -height <= margin:
			points = append(points, ContactPoint{point, -height})
		case !isReferenceA && height <= margin:
			points = append(points, ContactPoint{point.AddScaled(normal, -height), height})
		}
	}
	return points
}

// clip removes the part of a polygon, a segment or a point that is behind a plane.
func (c *Clipper) clip(polygon *[]Vector, origin, inward Vector) {
	input, output := *polygon, c.spare[:0]
	if len(input) == 0 {
		return
	}
	// The tolerance keeps a corner that is on the plane from becoming two.
	tolerance := float64(1e-6 * (math.Abs(inward.X) + math.Abs(inward.Y) + math.Abs(inward.Z)))
	previous := input[len(input)-1]
	previousHeight := previous.Sub(origin).Dot(inward) + tolerance
	for i, point := range input {
		height := point.Sub(origin).Dot(inward) + tolerance
		if (height < 0) != (previousHeight < 0) && (i > 0 || len(input) > 2) {
			output = append(output, previous.AddScaled(point.Sub(previous), previousHeight/(previousHeight-height)))
		}
		if height >= 0 {
			output = append(output, point)
		}
		previous, previousHeight = point, height
	}
	*polygon, c.spare = output, input
}

// FindFaceNormal returns the outward normal of the face of c that is turned toward a unit direction.
// It is the zero vector for a curved surface.
func (c *Clipper) FindFaceNormal(collider *Collider, direction Vector) (normal Vector) {
	c.faceB, normal = collider.appendFace(c.faceB[:0], direction)
	return normal
}

// appendFace appends the corners of the face that is turned toward a unit direction, and returns its outward normal.
// A curved surface gives a segment or a point, and the zero vector.
func (c *Collider) appendFace(corners []Vector, direction Vector) ([]Vector, Vector) {
	var normal Vector
	switch c.kind {
	case KindCapsule, KindEllipsoid:
		center := c.origin.AddScaled(direction, c.radius)
		if c.kind == KindEllipsoid {
			center = c.TransformPoint(c.basis.applyTransposed(direction).Mul(c.half).Unit().Mul(c.half))
		}
		if c.stem == 0 {
			return append(corners, center), normal
		}
		return append(corners, center.AddScaled(c.basis.y, -c.stem), center.AddScaled(c.basis.y, c.stem)), normal
	case KindTriangle:
		corners = append(corners, c.origin, c.origin.Add(c.basis.x), c.origin.Add(c.basis.y))
		normal = c.basis.x.Cross(c.basis.y).Unit()
		return corners, normal.Scale(math.Copysign(1, normal.Dot(direction)))
	case KindBox:
		return c.appendBoxFace(corners, direction)
	}
	inverse, bestCosine := c.basis.invert(), -infinity
	support := int32(findFarthestIndex(c.hull.vertices, c.basis.applyTransposed(direction)))
	var indices []int32
	for i := range c.hull.faces {
		face := &c.hull.faces[i]
		if !slices.Contains(face.Indices, support) {
			continue
		}
		if candidate := inverse.applyTransposed(face.Normal).Unit(); candidate.Dot(direction) > bestCosine {
			normal, bestCosine, indices = candidate, candidate.Dot(direction), face.Indices
		}
	}
	if indices == nil {
		return append(corners, c.TransformPoint(c.hull.vertices[support])), normal
	}
	for _, index := range indices {
		corners = append(corners, c.TransformPoint(c.hull.vertices[index]))
	}
	return corners, normal
}

func (c *Collider) appendBoxFace(corners []Vector, direction Vector) ([]Vector, Vector) {
	normals := c.basis
	if c.isSheared {
		normals = matrix{
			c.basis.y.Cross(c.basis.z).Unit(), c.basis.z.Cross(c.basis.x).Unit(), c.basis.x.Cross(c.basis.y).Unit(),
		}
	}
	cosines := normals.applyTransposed(direction).Abs()
	// A plane's sides have no area.
	if c.half.Y == 0 {
		cosines = Vector{Y: 1}
	}
	normal, depth := normals.x, c.basis.x.Scale(c.half.X)
	u, v := c.basis.y.Scale(c.half.Y), c.basis.z.Scale(c.half.Z)
	switch {
	case cosines.Y >= cosines.X && cosines.Y >= cosines.Z:
		normal, depth, u = normals.y, u, depth
	case cosines.Z > cosines.X:
		normal, depth, v = normals.z, v, depth
	}
	normal = normal.Scale(math.Copysign(1, normal.Dot(direction)))
	center := c.origin.AddScaled(depth, math.Copysign(1, depth.Dot(normal)))
	front, back := center.Add(u), center.Sub(u)
	return append(corners, front.Add(v), back.Add(v), back.Sub(v), front.Sub(v)), normal
}

// ComputeExtent returns the greatest dot product of a unit direction with a point of a convex collider.
func (c *Collider) ComputeExtent(direction Vector) float64 {
	return c.FindSupport(direction).Dot(direction) + c.radius
}

// SetPose makes c a copy of local that is rotated to the given orthonormal axes, then translated to position.
func (c *Collider) SetPose(local *Collider, position Vector, axes *[3]Vector) {
	rotation := matrix{axes[0], axes[1], axes[2]}
	*c = *local
	c.origin = position.Add(rotation.apply(local.origin))
	c.basis = matrix{rotation.apply(local.basis.x), rotation.apply(local.basis.y), rotation.apply(local.basis.z)}
}

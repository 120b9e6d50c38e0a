package collision

import "math"

// RayHit is the intersection of a ray with one collider.
type RayHit struct {
	// Parameter is the multiple of the ray's direction at which it hits.
	Parameter float64
	// Normal is a unit vector that faces the ray's origin.
	Normal Vector
	// Triangle is the index of the triangle of a mesh, and otherwise 0.
	Triangle int
}

// CastRay returns the first intersection of origin + t·direction with the collider, for t in [0, limit].
// A ray does not hit a convex collider or a closed mesh from inside. The collider must not be a KindTriangle.
func (c *Collider) CastRay(origin, direction Vector, limit float64) (RayHit, bool) {
	return c.castRay(origin, direction, limit, c.kind == KindMesh && c.mesh.IsClosed())
}

func (c *Collider) castRay(origin, direction Vector, limit float64, skipsBackFaces bool) (RayHit, bool) {
	inverse := c.basis.invert()
	origin, direction = inverse.apply(origin.Sub(c.origin)), inverse.apply(direction)
	var hit RayHit
	var isHit bool
	switch c.kind {
	case KindMesh:
		hit, isHit = c.mesh.castRay(origin, direction, limit, skipsBackFaces)
	case KindBox, KindHull:
		hit, isHit = c.castRayAtPolyhedron(origin, direction)
	default:
		radii := c.half.max(splat(minScale))
		toUnit := Vector{1 / radii.X, 1 / radii.Y, 1 / radii.Z}
		hit, isHit = castRayAtUnitCapsule(origin.Mul(toUnit), direction.Mul(toUnit), c.stem/radii.Y)
		hit.Normal = hit.Normal.Mul(toUnit)
	}
	if !isHit || hit.Parameter > limit {
		return RayHit{}, false
	}
	hit.Normal = inverse.applyTransposed(hit.Normal).Unit()
	return hit, true
}

// rayInterval is the part of a ray that is inside every half-space clipped so far.
type rayInterval struct {
	entry, exit float64
	normal      Vector
}

// clip takes the height of the ray's origin above a plane, and its rate of change.
func (r *rayInterval) clip(normal Vector, height, rate float64) {
	switch {
	case rate < 0:
		if t := -height / rate; t > r.entry {
			r.entry, r.normal = t, normal
		}
	case rate > 0:
		r.exit = selectMin(r.exit, -height/rate)
	case height > 0:
		r.exit = -infinity
	}
}

func (c *Collider) castRayAtPolyhedron(origin, direction Vector) (RayHit, bool) {
	interval := rayInterval{entry: -infinity, exit: infinity}
	if c.kind == KindBox {
		for _, axis := range [3]Vector{{X: 1}, {Y: 1}, {Z: 1}} {
			position, rate, half := origin.Dot(axis), direction.Dot(axis), c.half.Dot(axis)
			interval.clip(axis, position-half, rate)
			interval.clip(axis.Negate(), -position-half, -rate)
		}
	} else {
		for i := range c.hull.faces {
			face := &c.hull.faces[i]
			interval.clip(face.Normal, face.Normal.Dot(origin)-face.Offset, face.Normal.Dot(direction))
		}
	}
	hit := RayHit{Parameter: math.Abs(interval.entry), Normal: interval.normal}
	return hit, interval.entry >= 0 && interval.entry <= interval.exit
}

func castRayAtUnitCapsule(origin, direction Vector, stem float64) (RayHit, bool) {
	computeOffset := func(point Vector) Vector {
		point.Y -= max(-stem, min(stem, point.Y))
		return point
	}
	if offset := computeOffset(origin); offset.Dot(offset) < 1 {
		return RayHit{}, false
	}
	t := intersectUnitSphere(origin.horizontal(), direction.horizontal())
	if t == infinity || math.Abs(origin.Y+float64(direction.Y*t)) > stem {
		t = min(intersectUnitSphere(origin.AddScaled(up, stem), direction),
			intersectUnitSphere(origin.AddScaled(up, -stem), direction))
	}
	if t == infinity {
		return RayHit{}, false
	}
	return RayHit{Parameter: t, Normal: computeOffset(origin.AddScaled(direction, t))}, true
}

// intersectUnitSphere returns the non-negative parameter at which a ray enters the sphere, or +Inf.
func intersectUnitSphere(origin, direction Vector) float64 {
	lengthSquared := direction.Dot(direction)
	if lengthSquared == 0 {
		return infinity
	}
	// Solving from the closest point avoids cancellation for a distant origin.
	closestParameter := -origin.Dot(direction) / lengthSquared
	closest := origin.AddScaled(direction, closestParameter)
	t := closestParameter - math.Sqrt((1-closest.Dot(closest))/lengthSquared)
	if t >= 0 { // false for the NaN of a miss
		return t
	}
	return infinity
}

// castRay visits the nearer child first, so that a hit prunes the other.
func (m *Mesh) castRay(origin, direction Vector, limit float64, skipsBackFaces bool) (hit RayHit, isHit bool) {
	type pendingNode struct {
		index uint32
		entry float32
	}
	var stack [maxMeshDepth]pendingNode
	nodes, ray := m.getNodes(), newSlabRay(origin, direction, Vector{})
	node, depth := &nodes[0], 0
	for {
		if node.count == 0 {
			near, far := node.first, node.first+1
			nearEntry, farEntry := ray.intersect(&nodes[near].bounds, limit), ray.intersect(&nodes[far].bounds, limit)
			if farEntry < nearEntry {
				near, far, nearEntry, farEntry = far, near, farEntry, nearEntry
			}
			if farEntry < infinity {
				stack[depth] = pendingNode{far, float32(farEntry)}
				depth++
			}
			if nearEntry < infinity {
				node = &nodes[near]
				continue
			}
		} else {
			for _, triangle := range m.order[node.first:][:node.count] {
				t := m.intersectTriangle(triangle, origin, direction, skipsBackFaces)
				if t < limit || t == limit && t < infinity && (!isHit || int(triangle) < hit.Triangle) {
					hit.Parameter, hit.Triangle, isHit, limit = t, int(triangle), true, t
				}
			}
		}
		for depth > 0 && stack[depth-1].entry > float32(limit) {
			depth--
		}
		if depth == 0 {
			break
		}
		depth--
		node = &nodes[stack[depth].index]
	}
	if isHit {
		a, b, c := m.getTriangle(uint32(hit.Triangle))
		hit.Normal = b.Sub(a).Cross(c.Sub(a))
		if hit.Normal.Dot(direction) > 0 {
			hit.Normal = hit.Normal.Negate()
		}
	}
	return hit, isHit
}

// intersectTriangle is the Möller-Trumbore test. It returns +Inf for a miss.
func (m *Mesh) intersectTriangle(triangle uint32, origin, direction Vector, skipsBackFaces bool) float64 {
	const edgeTolerance = 1e-9 // in barycentric units: no ray passes between adjacent triangles
	a, b, c := m.getTriangle(triangle)
	firstEdge, secondEdge, offset := b.Sub(a), c.Sub(a), origin.Sub(a)
	p := direction.Cross(secondEdge)
	determinant := firstEdge.Dot(p)
	u := offset.Dot(p) / determinant
	if !(u >= -edgeTolerance && u <= 1+edgeTolerance) || skipsBackFaces && determinant < 0 {
		return infinity
	}
	q := offset.Cross(firstEdge)
	v, t := direction.Dot(q)/determinant, secondEdge.Dot(q)/determinant
	// A determinant at the level of rounding error means a degenerate triangle or a coplanar ray.
	minDeterminantSquared := 1e-26 * firstEdge.Dot(firstEdge) * secondEdge.Dot(secondEdge) * direction.Dot(direction)
	if v >= -edgeTolerance && u+v <= 1+edgeTolerance && t >= 0 && determinant*determinant > minDeterminantSquared {
		return math.Abs(t)
	}
	return infinity
}

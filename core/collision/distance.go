package collision

// Separation is the signed distance between two convex colliders A and B.
type Separation struct {
	// Distance is negative if they overlap: then it is the penetration depth.
	Distance float64
	// Normal is the unit direction in which A moves to increase Distance.
	Normal Vector
	// Point is the closest, or deepest, point on B. The corresponding point on A is Point + Distance·Normal.
	Point Vector
}

const (
	// minCoreDistance is the distance below which the direction between two cores is rounding error.
	minCoreDistance = 1e-8
	maxIterations   = 64
)

// ComputeSeparation returns the signed distance of a from b. Neither may be a KindMesh: use its Triangles.
func ComputeSeparation(a, b *Collider) Separation {
	offset, point, isFound := findEndpointOffset(a, b)
	if !isFound {
		offset, point = runGJK(a, b)
	}
	result := Separation{Distance: offset.Len(), Point: point}
	if result.Distance > minCoreDistance {
		result.Normal = Vector{offset.X / result.Distance, offset.Y / result.Distance, offset.Z / result.Distance}
	} else {
		result = runEPA(a, b)
	}
	result.Distance -= a.radius + b.radius
	result.Point = result.Point.AddScaled(result.Normal, b.radius)
	return result
}

// findEndpointOffset is the fast path for a capsule whose closest point to a box or triangle is an end of its core.
func findEndpointOffset(a, b *Collider) (offset, point Vector, isFound bool) {
	if a.kind != KindCapsule || b.kind != KindTriangle && (b.kind != KindBox || b.isSheared) {
		return offset, point, false
	}
	for _, side := range [2]float64{-1, 1} {
		end := a.origin.AddScaled(a.basis.y, float64(side*a.stem))
		if b.kind == KindBox {
			local := b.basis.applyTransposed(end.Sub(b.origin))
			offset = b.basis.apply(local.Sub(local.max(b.half.Negate()).min(b.half)))
		} else {
			corner := b.origin.Sub(end)
			closest, _ := findClosestOnTriangle(corner, corner.Add(b.basis.x), corner.Add(b.basis.y))
			offset = closest.Negate()
		}
		if a.stem == 0 || side*offset.Dot(a.basis.y) <= 0 {
			return offset, end.Sub(offset), true
		}
	}
	return offset, point, false
}

// runGJK returns the shortest vector from the core of b to the core of a, and its start. It is zero on overlap.
func runGJK(a, b *Collider) (offset, point Vector) {
	const tolerance = 1e-10
	var current simplex
	offset = a.origin.Sub(b.origin)
	distance := infinity
	for range maxIterations {
		pointOnB := b.FindSupport(offset)
		support := a.FindSupport(offset.Negate()).Sub(pointOnB)
		if current.count > 0 && offset.Dot(offset.Sub(support)) <= tolerance*distance {
			break
		}
		closest := current.addVertex(support, pointOnB)
		nextDistance := closest.Len()
		if nextDistance >= distance {
			break
		}
		offset, point, distance = closest, current.interpolatePointOnB(), nextDistance
		if distance <= minCoreDistance {
			break
		}
	}
	return offset, point
}

// runEPA returns the penetration of two overlapping cores, by the expanding polytope algorithm.
func runEPA(a, b *Collider) Separation {
	const tolerance = 1e-7
	findSupport := func(direction Vector) Vector {
		return a.FindSupport(direction).Sub(b.FindSupport(direction.Negate()))
	}
	pointsOnB := make([]Vector, 0, 16)
	selectVertex := func(direction Vector) { pointsOnB = append(pointsOnB, b.FindSupport(direction.Negate())) }
	var surface polytope
	flatDirection, hasVolume := surface.initialize(findSupport, selectVertex)
	if !hasVolume {
		if flatDirection.Y < 0 {
			flatDirection = flatDirection.Negate()
		}
		_, point := runGJK(a, b)
		return Separation{Normal: flatDirection, Point: point}
	}
	result := Separation{Distance: -infinity}
	for range maxIterations {
		nearest := polytopeFace{offset: infinity}
		for _, face := range surface.faces {
			if face.offset < nearest.offset && face.normal != (Vector{}) {
				nearest = face
			}
		}
		// Each support plane is a valid way out, so the best one so far is correct even without convergence.
		support := findSupport(nearest.normal)
		if depth := support.Dot(nearest.normal); -depth > result.Distance {
			result.Distance, result.Normal = -depth, nearest.normal.Negate()
		}
		if -result.Distance-nearest.offset <= tolerance+surface.epsilon {
			break
		}
		selectVertex(nearest.normal)
		surface.addVertex(support, nil)
	}
	bestSquared, target := infinity, result.Normal.Scale(result.Distance)
	for _, face := range surface.faces {
		i, j, k := face.indices[0], face.indices[1], face.indices[2]
		closest, weights := findClosestOnTriangle(
			surface.vertices[i].Sub(target), surface.vertices[j].Sub(target), surface.vertices[k].Sub(target))
		if squared := closest.Dot(closest); squared < bestSquared {
			bestSquared = squared
			result.Point = pointsOnB[i].Scale(weights[0]).AddScaled(pointsOnB[j], weights[1]).
				AddScaled(pointsOnB[k], weights[2])
		}
	}
	return result
}

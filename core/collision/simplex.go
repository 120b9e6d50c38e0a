package collision

// simplex holds up to four vertices of the Minkowski difference of two cores, and the barycentric weights of its
// closest point to the origin.
type simplex struct {
	points    [4]Vector
	pointsOnB [4]Vector
	weights   [4]float64
	count     int
}

// findClosestOnSegment returns the point of ab that is closest to the origin, and the weight of b.
func findClosestOnSegment(a, b Vector) (Vector, float64) {
	edge := b.Sub(a)
	projection, lengthSquared := -a.Dot(edge), edge.Dot(edge)
	switch {
	case projection <= 0:
		return a, 0
	case projection >= lengthSquared:
		return b, 1
	}
	// The double cross product is perpendicular to a long edge more accurately than a + t·edge.
	return edge.Cross(a.Cross(edge)).Scale(1 / lengthSquared), projection / lengthSquared
}

// findClosestOnTriangle returns the point of abc that is closest to the origin, and its barycentric weights.
func findClosestOnTriangle(a, b, c Vector) (closest Vector, weights [3]float64) {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	normal := ca.Cross(ab)
	areas := [3]float64{b.Cross(bc).Dot(normal), c.Cross(ca).Dot(normal), a.Cross(ab).Dot(normal)}
	normalSquared := normal.Dot(normal)
	isDegenerate := normalSquared <= 1e-26*ab.Dot(ab)*ca.Dot(ca)
	if !isDegenerate && areas[0] > 0 && areas[1] > 0 && areas[2] > 0 {
		total := areas[0] + areas[1] + areas[2]
		weights = [3]float64{areas[0] / total, areas[1] / total, areas[2] / total}
		return normal.Scale(a.Dot(normal) / normalSquared), weights
	}
	corners, bestSquared := [3]Vector{a, b, c}, infinity
	for opposite, edge := range [3][2]int{{1, 2}, {2, 0}, {0, 1}} {
		if areas[opposite] > 0 && !isDegenerate {
			continue
		}
		point, weight := findClosestOnSegment(corners[edge[0]], corners[edge[1]])
		if squared := point.Dot(point); squared < bestSquared {
			closest, bestSquared = point, squared
			weights[opposite], weights[edge[0]], weights[edge[1]] = 0, 1-weight, weight
		}
	}
	return closest, weights
}

// findClosestOnTetrahedron returns the zero vector if the simplex contains the origin.
func (s *simplex) findClosestOnTetrahedron() (closest Vector) {
	bestSquared := infinity
	for opposite, face := range [4][3]int{{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}} {
		a, b, c := s.points[face[0]], s.points[face[1]], s.points[face[2]]
		normal, toOpposite := b.Sub(a).Cross(c.Sub(a)), s.points[opposite].Sub(a)
		height := toOpposite.Dot(normal)
		hasVolume := height*height > 1e-26*normal.Dot(normal)*toOpposite.Dot(toOpposite)
		if hasVolume && height*a.Dot(normal) < 0 {
			continue
		}
		point, weights := findClosestOnTriangle(a, b, c)
		if squared := point.Dot(point); squared < bestSquared {
			closest, bestSquared = point, squared
			s.weights[opposite] = 0
			s.weights[face[0]], s.weights[face[1]], s.weights[face[2]] = weights[0], weights[1], weights[2]
		}
	}
	return closest
}

// addVertex adds a vertex, discards those that do not support the closest point, and returns that point.
func (s *simplex) addVertex(point, pointOnB Vector) (closest Vector) {
	s.points[s.count], s.pointsOnB[s.count] = point, pointOnB
	s.count++
	switch s.count {
	case 1:
		closest, s.weights[0] = point, 1
	case 2:
		closest, s.weights[1] = findClosestOnSegment(s.points[0], point)
		s.weights[0] = 1 - s.weights[1]
	case 3:
		var weights [3]float64
		closest, weights = findClosestOnTriangle(s.points[0], s.points[1], point)
		copy(s.weights[:], weights[:])
	default:
		s.weights[3] = 0
		closest = s.findClosestOnTetrahedron()
	}
	keptCount := 0
	for i := range s.count {
		if s.weights[i] > 0 {
			s.points[keptCount], s.pointsOnB[keptCount] = s.points[i], s.pointsOnB[i]
			s.weights[keptCount] = s.weights[i]
			keptCount++
		}
	}
	s.count = keptCount
	return closest
}

func (s *simplex) interpolatePointOnB() (point Vector) {
	for i := range s.count {
		point = point.AddScaled(s.pointsOnB[i], s.weights[i])
	}
	return point
}

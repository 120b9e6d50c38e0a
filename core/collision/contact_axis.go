package collision

import "math"

// axisPreference is the gain in distance, in meters, below which a face normal is kept in favor of a later axis.
const axisPreference = 2e-4

// FindContactAxis is ComputeSeparation for contact generation, and is faster for boxes, triangles and capsules.
// The Distance of separate colliders may be a lower bound, and above margin it is the only valid field.
// The Point is valid only if hasPoint is true.
func FindContactAxis(a, b *Collider, margin float64) (result Separation, hasPoint bool) {
	isBox := a.kind == KindBox && !a.isSheared
	switch {
	case a.kind == KindCapsule && b.kind == KindCapsule:
		return separateCapsules(a, b), true
	case isBox && b.kind == KindBox && !b.isSheared:
		return separateBoxes(a, b, margin), false
	case isBox && b.kind == KindTriangle:
		return separateBoxFromTriangle(a, b, margin), false
	case b.kind == KindCapsule:
		result = ComputeSeparation(b, a)
		result.Point, result.Normal = result.Point.AddScaled(result.Normal, result.Distance), result.Normal.Negate()
		return result, true
	}
	return ComputeSeparation(a, b), true
}

func clampMagnitude(value, limit float64) float64 { return selectMax(-limit, selectMin(value, limit)) }

func separateCapsules(a, b *Collider) Separation {
	offset := a.origin.Sub(b.origin)
	cosine, alongA, alongB := a.basis.y.Dot(b.basis.y), a.basis.y.Dot(offset), b.basis.y.Dot(offset)
	var onA float64
	if sineSquared := 1 - float64(cosine*cosine); sineSquared > 1e-12 {
		onA = clampMagnitude((float64(cosine*alongB)-alongA)/sineSquared, a.stem)
	}
	onB := clampMagnitude(alongB+float64(cosine*onA), b.stem)
	onA = clampMagnitude(float64(cosine*onB)-alongA, a.stem)
	offset = offset.AddScaled(a.basis.y, onA).AddScaled(b.basis.y, -onB)
	distance := offset.Len()
	if distance <= minCoreDistance {
		return ComputeSeparation(a, b)
	}
	normal := offset.Scale(1 / distance)
	point := b.origin.AddScaled(b.basis.y, onB).AddScaled(normal, b.radius)
	return Separation{distance - a.radius - b.radius, normal, point}
}

// separateBoxes is the separating axis test, in the local space of b.
func separateBoxes(a, b *Collider, margin float64) Separation {
	offset := b.basis.applyTransposed(a.origin.Sub(b.origin))
	axes := matrix{
		b.basis.applyTransposed(a.basis.x), b.basis.applyTransposed(a.basis.y), b.basis.applyTransposed(a.basis.z),
	}
	gaps := offset.Abs().Sub(b.half).Sub(axes.transformExtents(a.half))
	distance, axis := gaps.X, Vector{X: 1}
	if gaps.Y > distance {
		distance, axis = gaps.Y, Vector{Y: 1}
	}
	if gaps.Z > distance {
		distance, axis = gaps.Z, Vector{Z: 1}
	}
	if distance > margin {
		return Separation{Distance: distance}
	}
	edges, half := [3]Vector{axes.x, axes.y, axes.z}, [3]float64{a.half.X, a.half.Y, a.half.Z}
	for i := range edges {
		gap := math.Abs(offset.Dot(edges[i])) - half[i] - edges[i].Abs().Dot(b.half)
		if gap > distance+axisPreference {
			distance, axis = gap, edges[i]
		}
	}
	for i := 0; i < 3 && distance <= margin; i++ {
		// Each vector has one component for the cross product of edge with each axis of b.
		edge, next, previous := edges[i], (i+1)%3, (i+2)%3
		gaps = edge.Cross(offset).Abs().Sub(computeCrossExtents(edge.Abs(), b.half)).
			AddScaled(edges[previous].Abs(), -half[next]).AddScaled(edges[next].Abs(), -half[previous])
		distance, axis = selectEdgeAxis(edge, gaps, distance, axis)
	}
	if axis.Dot(offset) < 0 {
		axis = axis.Negate()
	}
	return Separation{Distance: distance, Normal: b.basis.apply(axis)}
}

// computeCrossExtents returns a box's half extents along the cross products of its three axes with an edge.
func computeCrossExtents(absoluteEdge, half Vector) Vector {
	return Vector{
		float64(half.Y*absoluteEdge.Z) + float64(half.Z*absoluteEdge.Y),
		float64(half.Z*absoluteEdge.X) + float64(half.X*absoluteEdge.Z),
		float64(half.X*absoluteEdge.Y) + float64(half.Y*absoluteEdge.X),
	}
}

// selectEdgeAxis returns the best of axis and the cross products of X, Y and Z with a unit edge. gaps holds the
// distances along those products, each multiplied by the product's length.
func selectEdgeAxis(edge, gaps Vector, distance float64, axis Vector) (float64, Vector) {
	const minLength = 1e-3
	squares := edge.Mul(edge)
	if length := math.Sqrt(squares.Y + squares.Z); gaps.X > (distance+axisPreference)*length && length > minLength {
		distance, axis = gaps.X/length, Vector{0, -edge.Z, edge.Y}.Scale(1/length)
	}
	if length := math.Sqrt(squares.Z + squares.X); gaps.Y > (distance+axisPreference)*length && length > minLength {
		distance, axis = gaps.Y/length, Vector{edge.Z, 0, -edge.X}.Scale(1/length)
	}
	if length := math.Sqrt(squares.X + squares.Y); gaps.Z > (distance+axisPreference)*length && length > minLength {
		distance, axis = gaps.Z/length, Vector{-edge.Y, edge.X, 0}.Scale(1/length)
	}
	return distance, axis
}

// separateBoxFromTriangle is the separating axis test, in the local space of the box.
func separateBoxFromTriangle(box, triangle *Collider, margin float64) Separation {
	first := box.basis.applyTransposed(triangle.origin.Sub(box.origin))
	toSecond, toThird := box.basis.applyTransposed(triangle.basis.x), box.basis.applyTransposed(triangle.basis.y)
	axis := toSecond.Cross(toThird).Unit()
	if axis == (Vector{}) {
		return Separation{Distance: infinity}
	}
	distance := math.Abs(axis.Dot(first)) - axis.Abs().Dot(box.half)
	if distance > margin {
		return Separation{Distance: distance}
	}
	corners := [3]Vector{first, first.Add(toSecond), first.Add(toThird)}
	low, high := first.min(corners[1]).min(corners[2]), first.max(corners[1]).max(corners[2])
	gaps := low.max(high.Negate()).Sub(box.half)
	if gaps.X > distance+axisPreference {
		distance, axis = gaps.X, Vector{X: 1}
	}
	if gaps.Y > distance+axisPreference {
		distance, axis = gaps.Y, Vector{Y: 1}
	}
	if gaps.Z > distance+axisPreference {
		distance, axis = gaps.Z, Vector{Z: 1}
	}
	for i := 0; i < 3 && distance <= margin; i++ {
		edge := corners[(i+1)%3].Sub(corners[i])
		edge = edge.Scale(1 / edge.Len())
		onEdge, opposite := edge.Cross(corners[i]), edge.Cross(corners[(i+2)%3])
		gaps = onEdge.Add(opposite).Abs().Sub(onEdge.Sub(opposite).Abs()).Scale(0.5).
			Sub(computeCrossExtents(edge.Abs(), box.half))
		distance, axis = selectEdgeAxis(edge, gaps, distance, axis)
	}
	x, y, z := axis.Dot(corners[0]), axis.Dot(corners[1]), axis.Dot(corners[2])
	if selectMin(x, selectMin(y, z))+selectMax(x, selectMax(y, z)) > 0 {
		axis = axis.Negate()
	}
	return Separation{Distance: distance, Normal: box.basis.apply(axis)}
}

package collision

import "math"

// halfSpace is the constraint normal·x >= offset, with a unit normal.
type halfSpace struct {
	normal Vector
	offset float64
}

const constraintTolerance = 1e-10

func (h *halfSpace) computeDeficit(x Vector) float64 { return h.offset - h.normal.Dot(x) }

// projectOntoHalfSpaces returns the closest point to target that satisfies every constraint, or the zero vector and
// false if there is none. A constraint that the solution so far violates is active in the next, which removes one
// dimension from the problem.
func projectOntoHalfSpaces(target Vector, constraints []halfSpace) (Vector, bool) {
	x := target
	for i := range constraints {
		first := &constraints[i]
		if first.computeDeficit(x) <= constraintTolerance {
			continue
		}
		onPlane := target.AddScaled(first.normal, first.computeDeficit(target))
		x = onPlane
		for j := range i {
			second := &constraints[j]
			if second.computeDeficit(x) <= constraintTolerance {
				continue
			}
			crease := first.normal.Cross(second.normal)
			sineSquared := crease.Dot(crease)
			if sineSquared < 1e-18 {
				return Vector{}, false
			}
			onCrease := onPlane.AddScaled(crease.Cross(first.normal), second.computeDeficit(onPlane)/sineSquared)
			var isFeasible bool
			x, isFeasible = projectOntoLine(onCrease, crease.Unit(), constraints[:j])
			if !isFeasible {
				return Vector{}, false
			}
		}
	}
	return x, true
}

// projectOntoLine returns the closest point to origin, along direction, that satisfies every constraint.
func projectOntoLine(origin, direction Vector, constraints []halfSpace) (Vector, bool) {
	low, high := -infinity, infinity
	for i := range constraints {
		rate, deficit := constraints[i].normal.Dot(direction), constraints[i].computeDeficit(origin)-constraintTolerance
		switch {
		case math.Abs(rate) < 1e-12:
			if deficit > 0 {
				return Vector{}, false
			}
		case rate > 0:
			low = selectMax(low, deficit/rate)
		default:
			high = selectMin(high, deficit/rate)
		}
	}
	return origin.AddScaled(direction, selectMin(selectMax(0, low), high)), low <= high
}

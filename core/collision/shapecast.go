package collision

// Slop is the penetration, in meters, that a cast ignores. It lets a shape slide along a surface and over its seams.
const Slop = 1e-4

// ShapeHit is the first contact of a translating convex collider with another.
type ShapeHit struct {
	// Fraction is the part of the translation that is free, from 0 to 1.
	Fraction float64
	// Normal and Point belong to the collider that was hit.
	Normal, Point Vector
}

// CastConvex translates the convex collider moving against the convex collider target. Colliders that touch or
// overlap at the start hit, at fraction 0, only if the translation takes them deeper.
func CastConvex(moving *Collider, translation Vector, target *Collider) (ShapeHit, bool) {
	return castConvexUntil(moving, translation, target, 1)
}

// castConvexUntil is CastConvex that may skip a hit beyond maxFraction.
// The distance is a convex function of the fraction, so Newton's method approaches the contact without passing it.
func castConvexUntil(moving *Collider, translation Vector, target *Collider, maxFraction float64) (ShapeHit, bool) {
	// Two flat cores can never have a negative distance, so they need a margin.
	margin := selectMax(0, 2*Slop-moving.radius-target.radius)
	current, length, fraction := *moving, translation.Len(), 0.0
	for iteration := 0; ; iteration++ {
		separation := ComputeSeparation(&current, target)
		gap, approach := separation.Distance-margin, -separation.Normal.Dot(translation)
		if approach <= 1e-7*length || gap-float64(approach*(1-fraction)) >= -Slop ||
			gap > approach*(maxFraction-fraction) {
			return ShapeHit{}, false
		}
		isDirectContact := gap <= Slop/8 && approach > 0.25*length
		if isDirectContact && iteration == 0 {
			return ShapeHit{0, separation.Normal, separation.Point}, true
		}
		if isDirectContact || gap <= -Slop/2 || iteration == maxIterations {
			return ShapeHit{selectMax(0, fraction+gap/approach), separation.Normal, separation.Point}, true
		}
		fraction += (gap + Slop) / approach
		current.origin = moving.origin.AddScaled(translation, fraction)
	}
}

// isWithinMargin reports whether moving comes within margin of target at any point of a translation.
func isWithinMargin(moving *Collider, translation Vector, target *Collider, margin float64) bool {
	const tolerance = 1e-7
	current, fraction := *moving, 0.0
	for range maxIterations {
		separation := ComputeSeparation(&current, target)
		gap, approach := separation.Distance-margin, -separation.Normal.Dot(translation)
		if gap <= tolerance {
			return true
		}
		if gap > approach*(1-fraction) {
			return false
		}
		fraction += gap / approach
		current.origin = moving.origin.AddScaled(translation, fraction)
	}
	return true
}

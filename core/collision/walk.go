package collision

import "math"

// support is what a character stands on. Its object is nil in the air.
type support[ID ~uint64] struct {
	object *object[ID]
	normal Vector
	height float64
}

// heightTolerance lets a step of exactly StepHeight pass despite rounding.
const heightTolerance = 1e-3

// walk applies the character's own displacement, upward before horizontal before downward.
func (m *mover[ID]) walk(displacement Vector, wasGrounded bool) support[ID] {
	horizontal := displacement.horizontal()
	if displacement.Y > 0 {
		m.slide(Vector{Y: displacement.Y})
		m.moveHorizontally(horizontal)
		return support[ID]{}
	}
	start := m.saveCheckpoint()
	isBlocked := m.moveHorizontally(horizontal)
	if isBlocked && wasGrounded && m.stepHeight > 0 {
		slidDistance := m.capsule.origin.Sub(start.origin).Dot(horizontal.Unit())
		m.restoreCheckpoint(start)
		if found := m.climbStep(horizontal, slidDistance); found.object != nil {
			return found
		}
		m.restoreCheckpoint(start)
		m.moveHorizontally(horizontal)
	}
	var found support[ID]
	if wasGrounded {
		found = m.snapToGround(selectMax(minSnapDistance, m.stepHeight)+heightTolerance, horizontal, true)
	} else if -displacement.Y < heightTolerance { // a fall this short would not detect the ground
		found = m.snapToGround(heightTolerance, horizontal, false)
	}
	if found.object == nil {
		found = m.descend(-displacement.Y, horizontal, false)
	}
	return found
}

// moveHorizontally keeps the horizontal speed on walkable slopes, and treats steeper ones as vertical walls.
// It reports whether a wall was met.
func (m *mover[ID]) moveHorizontally(remaining Vector) (isBlocked bool) {
	var wallBuffer [maxSlides]halfSpace
	walls := wallBuffer[:0]
	m.constraints = m.constraints[:0]
	for range maxSlides {
		translation, _ := projectOntoHalfSpaces(remaining, walls)
		for _, surface := range m.constraints {
			if surface.normal.Y >= m.minGroundNormalY {
				translation.Y = selectMax(translation.Y, -surface.normal.Dot(translation.horizontal())/surface.normal.Y)
			}
		}
		translation, _ = projectOntoHalfSpaces(translation, m.constraints)
		hit := m.sweep(translation)
		if hit.object == nil {
			break
		}
		m.addContact(hit.object.id, hit.Point, hit.Normal)
		remaining = remaining.Scale(1 - hit.Fraction)
		m.constraints = append(m.constraints, halfSpace{normal: hit.Normal})
		if hit.Normal.Y >= 0 && hit.Normal.Y < m.minGroundNormalY {
			wall := halfSpace{normal: hit.Normal.horizontal().Unit()}
			walls, m.constraints = append(walls, wall), append(m.constraints, wall)
		}
		isBlocked = isBlocked || hit.Normal.Y < m.minGroundNormalY
	}
	return isBlocked
}

// climbStep moves up, forward and down. It succeeds on a support within the step height that is farther along
// horizontal than slidDistance.
func (m *mover[ID]) climbStep(horizontal Vector, slidDistance float64) support[ID] {
	start := m.capsule.origin
	m.sweep(Vector{Y: selectMax(0, m.groundY+m.stepHeight+heightTolerance-m.getFeetY())})
	m.moveHorizontally(horizontal)
	if m.capsule.origin.Sub(start).Dot(horizontal.Unit()) <= slidDistance+float64(0.01*horizontal.Len()) {
		return support[ID]{}
	}
	hit := m.sweep(Vector{Y: start.Y - m.capsule.origin.Y - minSnapDistance})
	if hit.object == nil || hit.Point.Y > m.groundY+m.stepHeight+heightTolerance {
		return support[ID]{}
	}
	return m.findSupport(&hit, horizontal, true)
}

// findSupport returns the support that a downward hit gives, if any, and records it as a contact.
//
// The edge of a step meets the capsule with a steep normal. It is a support if canUseSteps is set, the top of the
// step is walkable, and the character either walks onto it or has a lower step to walk down to.
func (m *mover[ID]) findSupport(hit *sweepHit[ID], horizontal Vector, canUseSteps bool) support[ID] {
	found := support[ID]{hit.object, hit.Normal, hit.Point.Y}
	if hit.Normal.Y < m.minGroundNormalY {
		if !canUseSteps || m.stepHeight <= 0 {
			return support[ID]{}
		}
		outward, radius := hit.Normal.horizontal().Unit(), m.capsule.radius
		if horizontal.Dot(outward) >= 0 {
			lowerStep := m.probeGround(hit.Point.AddScaled(outward, 0.1*radius), hit.Point.Y, hit.Point.Y-m.stepHeight)
			if lowerStep.object == nil {
				return support[ID]{}
			}
		}
		for _, inset := range [...]float64{0.02, 0.2, 0.5} { // the deeper probes pass a bevel
			found = m.probeGround(hit.Point.AddScaled(outward, -inset*radius),
				m.groundY+m.stepHeight+float64(0.03*radius), hit.Point.Y-float64(0.03*radius))
			if found.object != nil {
				break
			}
		}
		if found.object == nil {
			return found
		}
	}
	m.addContact(found.object.id, hit.Point, found.normal)
	return found
}

// probeGround returns the first surface below point between two heights, if it is walkable.
func (m *mover[ID]) probeGround(point Vector, top, bottom float64) support[ID] {
	top, bottom = top+heightTolerance, bottom-heightTolerance
	if top <= bottom {
		return support[ID]{}
	}
	hit, owner := m.castRay(Vector{point.X, top, point.Z}, Vector{Y: bottom - top})
	if owner == nil || hit.Normal.Y < m.minGroundNormalY {
		return support[ID]{}
	}
	return support[ID]{owner, hit.Normal, top + float64(hit.Parameter*(bottom-top))}
}

// snapToGround descends by up to distance, but only if that finds a support without a visible sideways slip.
func (m *mover[ID]) snapToGround(distance float64, horizontal Vector, canUseSteps bool) support[ID] {
	start := m.saveCheckpoint()
	found := m.descend(distance, horizontal, canUseSteps)
	slip := m.capsule.origin.Sub(start.origin).horizontal().Len()
	if found.object != nil && slip <= horizontal.Len()+heightTolerance {
		return found
	}
	m.restoreCheckpoint(start)
	return support[ID]{}
}

// descend falls by distance, at the full vertical speed along steep slopes. Steep surfaces whose crease is walkable
// support the character together.
func (m *mover[ID]) descend(distance float64, horizontal Vector, canUseSteps bool) support[ID] {
	maxWalkableSine := math.Sqrt(selectMax(0, 1-float64(m.minGroundNormalY*m.minGroundNormalY)))
	m.constraints = m.constraints[:0]
	translation := Vector{Y: -distance}
	for range maxSlides {
		hit := m.sweep(translation)
		if hit.object == nil {
			break
		}
		if found := m.findSupport(&hit, horizontal, canUseSteps); found.object != nil {
			return found
		}
		m.addContact(hit.object.id, hit.Point, hit.Normal)
		if hit.Fraction*distance > heightTolerance { // the earlier surfaces may be out of reach now
			m.constraints = m.constraints[:0]
		}
		m.constraints = append(m.constraints, halfSpace{normal: hit.Normal})
		direction, _ := projectOntoHalfSpaces(up.Negate(), m.constraints)
		if -direction.Y <= float64(maxWalkableSine*direction.Len())+1e-6 {
			return support[ID]{hit.object, up, m.getFeetY()}
		}
		distance = float64(distance * (1 - hit.Fraction))
		translation = direction.Scale(distance / -direction.Y)
	}
	return support[ID]{}
}

package collision

import "math"

const (
	// crushDepth is the penetration that a character tolerates when there is no free space to resolve it.
	crushDepth = 10 * Slop
	// maxSqueezeRatio is how far a character slips per meter of penetration. Surfaces within 5° of parallel crush.
	maxSqueezeRatio = 12
)

// followMovingObjects replays the motions of the step in substeps, so that no surface crosses the capsule's core.
// It returns the object that crushed the character, or nil.
func (m *mover[ID]) followMovingObjects(character *Character[ID], ground *object[ID], wasTeleported bool) *object[ID] {
	// A second move within one step must not replay its motions.
	replaysMotion := true
	if self := m.space.objects[m.self]; self != nil {
		replaysMotion = self.characterStep != m.space.stepIndex+1
		self.characterStep = m.space.stepIndex + 1
	}
	if wasTeleported {
		// A small offset, such as a game's wind, leaves the character on its ground.
		offset := m.capsule.origin.Sub(character.position).horizontal()
		if ground != nil && offset.Len() < m.capsule.radius {
			from, to := character.groundTransform.toPose(), ground.transform.toPose()
			m.carry(ground, &from, &to)
		}
		m.findFreePosition()
		return nil
	}
	isGroundMoving := replaysMotion && ground != nil && m.space.isMoving(ground)
	substepCount := 1
	if replaysMotion {
		substepCount, m.time = m.countMotionSubsteps(), 0
	}
	// The ground may also have been teleported, or moved after the character's previous move.
	var groundPose pose
	if ground != nil {
		previousPose := character.groundTransform.toPose()
		groundPose = ground.transform.toPose()
		if isGroundMoving {
			groundPose = ground.startTransform.toPose()
		}
		m.carry(ground, &previousPose, &groundPose)
	}
	for substep := 1; substep <= substepCount; substep++ {
		m.time = float64(substep) / float64(substepCount)
		if isGroundMoving {
			nextPose := ground.interpolatePose(m.time)
			m.carry(ground, &groundPose, &nextPose)
			groundPose = nextPose
		}
		if crusher := m.resolvePenetration(infinity); crusher != nil {
			return crusher
		}
	}
	return nil
}

// countMotionSubsteps considers every moving part that reaches the capsule, wherever the others may push it.
func (m *mover[ID]) countMotionSubsteps() int {
	capsuleBounds, travel := m.capsule.computeAABB().expand(TouchDistance), 0.0
	for range 3 {
		region, previousTravel := capsuleBounds.expand(travel), travel
		for _, part := range m.findCandidates(&region) {
			if m.space.isMoving(part.owner) && part.sweptBounds.overlaps(&region) {
				travel = selectMax(travel, part.owner.computeTranslation().Len()+part.computeSurfaceTravel(&region))
			}
		}
		if travel == previousTravel {
			break
		}
	}
	return countSubsteps(travel, m.capsule.radius)
}

func (m *mover[ID]) carry(ground *object[ID], from, to *pose) {
	if *from == *to {
		return
	}
	m.carrier = ground
	m.slide(computeCarry(Vector{m.capsule.origin.X, m.getFeetY(), m.capsule.origin.Z}, from, to))
	m.carrier = nil
}

// findPenetrations fills m.constraints from the pieces that the capsule touches. It returns the greatest depth, and
// the deepest of the moving objects, or of all objects if none is moving.
func (m *mover[ID]) findPenetrations() (maxDepth float64, cause *object[ID]) {
	m.constraints = m.constraints[:0]
	volume, causeRank := newQueryVolume(&m.capsule, Vector{}, Slop), 0.0
	for _, part := range m.findCandidates(&volume.bounds) {
		collider := m.findCollider(part, &volume.bounds)
		if collider == nil {
			continue
		}
		m.pieces.reset(collider, &volume, 1)
		for piece := m.pieces.next(); piece != nil; piece = m.pieces.next() {
			separation := ComputeSeparation(&m.capsule, piece)
			depth := -separation.Distance
			if depth < -Slop/2 {
				continue
			}
			m.constraints = append(m.constraints, halfSpace{separation.Normal, depth})
			maxDepth = selectMax(maxDepth, depth)
			if depth <= Slop/4 {
				continue
			}
			m.addContact(part.owner.id, separation.Point, separation.Normal)
			rank := depth
			if m.space.isMoving(part.owner) {
				rank += maxCoordinate
			}
			if rank > causeRank {
				cause, causeRank = part.owner, rank
			}
		}
	}
	return maxDepth, cause
}

// resolvePenetration pushes the capsule out of every piece at once, in moves too short to cross a surface.
// If there is no free space, or the depth exceeds maxDepth, it leaves the capsule unmoved and returns the cause.
func (m *mover[ID]) resolvePenetration(maxDepth float64) *object[ID] {
	start, maxLength := m.capsule.origin, float64(0.5*m.capsule.radius)
	var firstCause *object[ID]
	var firstDepth float64
	for iteration := range maxIterations {
		depth, cause := m.findPenetrations()
		if cause == nil {
			return nil
		}
		if iteration == 0 {
			firstCause, firstDepth = cause, depth
		}
		push, isFeasible := projectOntoHalfSpaces(Vector{}, m.constraints)
		length := push.Len()
		if !isFeasible || length > maxSqueezeRatio*depth || firstDepth > maxDepth {
			break
		}
		m.capsule.origin = m.capsule.origin.AddScaled(push, selectMin(1, maxLength/length))
	}
	m.capsule.origin = start
	if firstDepth <= crushDepth {
		return nil
	}
	return firstCause
}

// searchDirections favors upward, and downward least, so that a character sunk into a floor ends on top of it.
var searchDirections = [...]Vector{
	{Y: 1.5}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1},
	{X: math.Sqrt2 / 2, Z: math.Sqrt2 / 2}, {X: -math.Sqrt2 / 2, Z: math.Sqrt2 / 2},
	{X: math.Sqrt2 / 2, Z: -math.Sqrt2 / 2}, {X: -math.Sqrt2 / 2, Z: -math.Sqrt2 / 2}, {Y: -0.3},
}

// findFreePosition searches outward for free space. It crosses a surface only if none is near on this side.
func (m *mover[ID]) findFreePosition() {
	start, radius := m.saveCheckpoint(), m.capsule.radius
	// While the core is outside every piece, the contact normals lead out on the correct side.
	maxDepth := 0.99 * radius
	if m.resolvePenetration(maxDepth) == nil {
		return
	}
	for _, canCrossSurfaces := range [2]bool{false, true} {
		maxDistance := 32 * (radius + m.capsule.stem)
		if canCrossSurfaces {
			maxDistance = maxCoordinate / 8
		}
		for distance := 0.5 * radius; distance < maxDistance; distance *= 1.25 {
			for _, direction := range searchDirections {
				offset := direction.Scale(distance)
				if !canCrossSurfaces {
					if _, obstacle := m.castRay(start.origin.AddScaled(direction, Slop), offset); obstacle != nil {
						continue
					}
				}
				m.capsule.origin, m.contacts = start.origin.Add(offset), m.contacts[:start.contactCount]
				if m.resolvePenetration(maxDepth) == nil {
					return
				}
			}
		}
	}
	m.restoreCheckpoint(start)
}

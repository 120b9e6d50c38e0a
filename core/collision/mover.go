package collision

// mover is the working state of one MoveCharacter call. A Space reuses one, so that a move allocates nothing.
type mover[ID ~uint64] struct {
	space            *Space[ID]
	filter           Filter[ID]
	self             ID
	capsule          Collider
	stepHeight       float64
	minGroundNormalY float64
	// groundY is the height of the surface that the character started on. Steps are measured from it.
	groundY float64
	// time is the moment within the step, from 0 to 1, at which moving objects are placed.
	time float64
	// carrier is the ground while it carries the character. Sweeps ignore it.
	carrier *object[ID]

	candidates      []*placedPart[ID]
	candidateRegion aabb
	contacts        []Contact[ID]
	constraints     []halfSpace
	pieces          pieceIterator
	interpolated    Collider
}

// maxSlides limits the surfaces that one phase of a move slides along. The remaining displacement is dropped.
const maxSlides = 8

func (s *Space[ID]) startMover(character *Character[ID], body *Body[ID], filter Filter[ID]) *mover[ID] {
	m := &s.mover
	m.space, m.filter, m.self, m.capsule = s, filter, body.ID, body.place(VectorOf(body.Position))
	m.stepHeight, m.minGroundNormalY = float64(character.StepHeight), float64(character.MinGroundNormalY)
	if m.minGroundNormalY <= 0 {
		m.minGroundNormalY = defaultMinGroundNormalY
	}
	m.time, m.carrier, m.contacts = 1, nil, m.contacts[:0]
	m.candidateRegion = aabb{splat(infinity), splat(-infinity)}
	return m
}

func (m *mover[ID]) getFeetY() float64 { return m.capsule.origin.Y - m.capsule.stem - m.capsule.radius }

// findCandidates returns a superset of the parts within bounds. One tree query serves most of a move.
func (m *mover[ID]) findCandidates(bounds *aabb) []*placedPart[ID] {
	if !m.candidateRegion.contains(bounds) {
		m.candidateRegion = bounds.expand(float64(0.5 * m.capsule.radius))
		m.candidates = m.space.findCandidates(m.candidates, m.candidateRegion, &m.filter)
	}
	return m.candidates
}

// findCollider returns the part as it is at m.time, or nil if it is ignored or outside bounds.
func (m *mover[ID]) findCollider(part *placedPart[ID], bounds *aabb) *Collider {
	if !m.space.getStepBounds(part).overlaps(bounds) || part.owner.id == m.self || part.owner == m.carrier {
		return nil
	}
	if m.time < 1 && m.space.isMoving(part.owner) {
		m.interpolated.place(&part.part, part.owner.interpolatePose(m.time))
		return &m.interpolated
	}
	return &part.collider
}

// sweep advances the capsule to its first hit along translation, or to the end.
func (m *mover[ID]) sweep(translation Vector) sweepHit[ID] {
	best := sweepHit[ID]{ShapeHit: ShapeHit{Fraction: 1}}
	if translation == (Vector{}) {
		return best
	}
	volume := newQueryVolume(&m.capsule, translation, -Slop/4)
	for _, part := range m.findCandidates(&volume.bounds) {
		if collider := m.findCollider(part, &volume.bounds); collider != nil {
			best.update(&m.capsule, &volume, part.owner, collider, &m.pieces)
		}
	}
	m.capsule.origin = m.capsule.origin.AddScaled(translation, best.Fraction)
	return best
}

// castRay returns the first hit on the segment from origin to origin + translation, and nil for a miss.
func (m *mover[ID]) castRay(origin, translation Vector) (best RayHit, owner *object[ID]) {
	bounds := aabb{origin, origin}.sweep(translation).expand(Slop)
	best.Parameter = 1
	for _, part := range m.findCandidates(&bounds) {
		if collider := m.findCollider(part, &bounds); collider != nil {
			if hit, isHit := collider.castRay(origin, translation, 1, false); isHit && hit.Parameter < best.Parameter {
				best, owner = hit, part.owner
			}
		}
	}
	return best, owner
}

// addContact records a contact, unless the same surface is already recorded.
func (m *mover[ID]) addContact(id ID, point, normal Vector) {
	for _, contact := range m.contacts {
		if contact.ID == id && VectorOf(contact.Normal).Dot(normal) > 0.9999 {
			return
		}
	}
	m.contacts = append(m.contacts, Contact[ID]{id, point.Vec3(), normal.Vec3()})
}

// slide moves by translation, projected onto each surface that it meets.
func (m *mover[ID]) slide(translation Vector) {
	m.constraints = m.constraints[:0]
	for range maxSlides {
		allowed, _ := projectOntoHalfSpaces(translation, m.constraints)
		hit := m.sweep(allowed)
		if hit.object == nil {
			return
		}
		m.addContact(hit.object.id, hit.Point, hit.Normal)
		m.constraints = append(m.constraints, halfSpace{normal: hit.Normal})
		translation = translation.Scale(1 - hit.Fraction)
	}
}

// checkpoint is a state that a speculative phase of a move returns to.
type checkpoint struct {
	origin       Vector
	contactCount int
}

func (m *mover[ID]) saveCheckpoint() checkpoint { return checkpoint{m.capsule.origin, len(m.contacts)} }

func (m *mover[ID]) restoreCheckpoint(saved checkpoint) {
	m.capsule.origin, m.contacts = saved.origin, m.contacts[:saved.contactCount]
}

package collision

import (
	"cmp"
	"slices"
)

// Layers is a bit mask that a Filter selects objects by.
type Layers uint32

// Filter selects the objects of a query. The zero Filter selects all.
type Filter[ID ~uint64] struct {
	// Layers, unless 0, selects the objects that are on any of these layers.
	Layers Layers
	// Ignore excludes one object, such as the one that casts a ray.
	Ignore ID
	// Accept, unless nil, excludes the objects for which it returns false. It must have no side effect, because the
	// number and the order of its calls are unspecified.
	Accept func(ID) bool
}

func (f *Filter[ID]) selects(candidate *object[ID]) bool {
	return (f.Layers == 0 || f.Layers&candidate.layers != 0) && candidate.id != f.Ignore &&
		(f.Accept == nil || f.Accept(candidate.id))
}

// Space holds objects, each with a nonzero ID and any number of parts. The zero Space is empty.
// It is for one goroutine at a time, queries included. Changing an ID that it does not hold does nothing.
type Space[ID ~uint64] struct {
	objects map[ID]*object[ID]
	tree    Tree[*placedPart[ID]]
	// stepIndex counts the calls of BeginStep. It is only compared for equality, so no result depends on its value.
	stepIndex  uint64
	candidates []*placedPart[ID]
	mover      mover[ID]
}

type object[ID ~uint64] struct {
	id        ID
	layers    Layers
	transform Transform
	parts     []placedPart[ID]
	// startTransform is the transform at the start of the step, while motionStep is 1 + the Space's stepIndex.
	startTransform Transform
	motionStep     uint64
	// characterStep is 1 + the stepIndex of the object's latest move as a character.
	characterStep uint64
}

type placedPart[ID ~uint64] struct {
	owner       *object[ID]
	index       int32
	proxy       Proxy
	bounds      aabb
	sweptBounds aabb // valid while the owner is moving
	collider    Collider
	part        Part
}

// Set adds an object, or replaces it. It copies parts.
func (s *Space[ID]) Set(id ID, layers Layers, transform Transform, parts []Part) {
	s.Remove(id)
	if s.objects == nil {
		s.objects = map[ID]*object[ID]{}
	}
	added := &object[ID]{id: id, layers: layers, transform: transform, parts: make([]placedPart[ID], len(parts))}
	s.objects[id] = added
	for i := range parts {
		placed := &added.parts[i]
		placed.owner, placed.index, placed.part = added, int32(i), parts[i]
		placed.place(transform.toPose())
		placed.proxy = s.tree.Insert(placed.bounds.roundOutward(), placed)
	}
}

func (p *placedPart[ID]) place(parent pose) {
	p.collider.place(&p.part, parent)
	p.bounds = p.collider.computeAABB()
}

// Remove deletes an object.
func (s *Space[ID]) Remove(id ID) {
	if removed := s.objects[id]; removed != nil {
		for i := range removed.parts {
			s.tree.Remove(removed.parts[i].proxy)
		}
		delete(s.objects, id)
	}
}

// SetLayers changes the layers of an object.
func (s *Space[ID]) SetLayers(id ID, layers Layers) {
	if changed := s.objects[id]; changed != nil {
		changed.layers = layers
	}
}

// SetTransform teleports an object: it touches nothing on the way.
func (s *Space[ID]) SetTransform(id ID, transform Transform) {
	if changed := s.objects[id]; changed != nil {
		if changed.transform != transform {
			changed.motionStep = 0
		}
		s.placeParts(changed, transform)
	}
}

// Move is SetTransform for continuous motion. Until BeginStep, MoveCharacter and SweepCharacter treat the object as
// moving from its previous transform at a constant rate.
func (s *Space[ID]) Move(id ID, transform Transform) {
	moved := s.objects[id]
	if moved == nil {
		return
	}
	if !s.isMoving(moved) && moved.transform != transform {
		moved.startTransform, moved.motionStep = moved.transform, s.stepIndex+1
		for i := range moved.parts {
			moved.parts[i].sweptBounds = moved.parts[i].bounds
		}
	}
	s.placeParts(moved, transform)
}

// BeginStep ends the motions that Move recorded.
func (s *Space[ID]) BeginStep() { s.stepIndex++ }

func (s *Space[ID]) placeParts(changed *object[ID], transform Transform) {
	changed.transform = transform
	for i := range changed.parts {
		placed := &changed.parts[i]
		placed.place(transform.toPose())
		if s.isMoving(changed) {
			placed.sweptBounds = placed.sweptBounds.union(placed.bounds)
			// An arc leaves the bounds of its ends.
			chord := computeRotationChord(changed.startTransform.Rotation, transform.Rotation)
			placed.sweptBounds = placed.sweptBounds.expand(float64(chord * placed.computeReach()))
		}
		s.tree.Move(placed.proxy, s.getStepBounds(placed).roundOutward())
	}
}

// getStepBounds returns the bounds of a part over the current step.
func (s *Space[ID]) getStepBounds(part *placedPart[ID]) *aabb {
	if s.isMoving(part.owner) {
		return &part.sweptBounds
	}
	return &part.bounds
}

func (s *Space[ID]) isMoving(candidate *object[ID]) bool {
	return candidate.motionStep == s.stepIndex+1
}

func compareParts[ID ~uint64](a, b *placedPart[ID]) int {
	return cmp.Or(cmp.Compare(a.owner.id, b.owner.id), cmp.Compare(a.index, b.index))
}

// findCandidates replaces the contents of buffer with the selected parts that may overlap bounds, in order of ID.
// The result is a superset that depends on the history, so a caller must discard parts by an exact test.
func (s *Space[ID]) findCandidates(buffer []*placedPart[ID], bounds aabb, filter *Filter[ID]) []*placedPart[ID] {
	return selectAndSort(s.tree.AppendOverlaps(buffer[:0], bounds.roundOutward()), filter)
}

func selectAndSort[ID ~uint64](parts []*placedPart[ID], filter *Filter[ID]) []*placedPart[ID] {
	selected := parts[:0]
	for _, part := range parts {
		if filter.selects(part.owner) {
			selected = append(selected, part)
		}
	}
	if len(selected) > 1 {
		slices.SortFunc(selected, compareParts)
	}
	return selected
}

// takeBuffer detaches the candidate buffer, so that a query made by Filter.Accept cannot overwrite it.
func (s *Space[ID]) takeBuffer() []*placedPart[ID] {
	buffer := s.candidates[:0]
	s.candidates = nil
	return buffer
}

package physics

const (
	// An island sleeps when every point of its bodies has drifted slower than sleepSpeed, in m/s, for sleepStepCount.
	sleepSpeed     = 0.03
	sleepStepCount = 30
	// Drift is a moving average of the velocity, in which a vibration below maxVibrationSpeed cancels out.
	driftSmoothing    = 0.1
	maxVibrationSpeed = 0.25
)

// island is a set of awake bodies that contacts and joints connect.
type island struct{ bodies, contacts, joints []int32 }

// islandSet is rebuilt in every step. Its other slices are parallel to World.awakeBodies.
type islandSet struct {
	islands       []island
	parents       []int32 // a union-find forest, in which a parent precedes its child
	islandIndices []int32
	solverIndices []int32 // within the island
}

func (s *islandSet) findRoot(index int32) int32 {
	for s.parents[index] != index {
		s.parents[index] = s.parents[s.parents[index]]
		index = s.parents[index]
	}
	return index
}

func (s *islandSet) unite(a, b *body) {
	first, second := s.findRoot(a.awakeIndex), s.findRoot(b.awakeIndex)
	s.parents[max(first, second)] = min(first, second)
}

// wake appends the island of a sleeping body to the awake list.
func (w *World) wake(index int32) {
	for b := &w.bodies[index]; b.awakeIndex == noIndex; b = &w.bodies[index] {
		b.awakeIndex, b.restingStepCount = int32(len(w.awakeBodies)), 0
		w.awakeBodies = append(w.awakeBodies, index)
		index = b.nextSleeping
	}
}

func (w *World) buildIslands() {
	ws, s, count := w.workspace, &w.workspace.islands, len(w.awakeBodies)
	s.parents, s.islandIndices = resize(s.parents, count), resize(s.islandIndices, count)
	s.solverIndices, s.islands = resize(s.solverIndices, count), s.islands[:0]
	for i := range s.parents {
		s.parents[i] = int32(i)
	}
	for _, index := range ws.activeContacts {
		if c := &w.contacts[index]; c.b != noIndex && len(c.manifolds) > 0 {
			s.unite(&w.bodies[c.a], &w.bodies[c.b])
		}
	}
	for _, index := range w.awakeBodies {
		for _, jointIndex := range w.bodies[index].joints {
			if j := &w.joints[jointIndex]; j.b == index {
				s.unite(&w.bodies[j.a], &w.bodies[j.b])
			}
		}
	}
	for i, index := range w.awakeBodies {
		if root := s.findRoot(int32(i)); root == int32(i) {
			s.islandIndices[i], s.islands = int32(len(s.islands)), resize(s.islands, len(s.islands)+1)
			added := &s.islands[len(s.islands)-1]
			added.bodies, added.contacts, added.joints = added.bodies[:0], added.contacts[:0], added.joints[:0]
		} else {
			s.islandIndices[i] = s.islandIndices[root]
		}
		owner := &s.islands[s.islandIndices[i]]
		s.solverIndices[i], owner.bodies = int32(len(owner.bodies)), append(owner.bodies, index)
		for _, jointIndex := range w.bodies[index].joints {
			if w.joints[jointIndex].a == index {
				owner.joints = append(owner.joints, jointIndex)
			}
		}
	}
	for _, index := range ws.activeContacts {
		if c := &w.contacts[index]; len(c.manifolds) > 0 {
			owner := &s.islands[s.islandIndices[w.bodies[c.a].awakeIndex]]
			owner.contacts = append(owner.contacts, index)
		}
	}
}

func (w *World) solveIslands() {
	const bodiesPerBatch = 32
	islands := w.workspace.islands.islands
	batchSize := max(bodiesPerBatch*len(islands)/len(w.awakeBodies), 1)
	w.workspace.runParallel(len(islands), batchSize, func(worker *worker, start, end int) {
		for i := start; i < end; i++ {
			worker.solveIsland(w, &islands[i])
		}
	})
}

// updateRest follows a step in which the body moved by translation and turn.
func (b *body) updateRest(translation, turn vector) {
	b.drift = b.drift.Scale(1-driftSmoothing).AddScaled(translation, driftSmoothing/StepSeconds)
	b.angularDrift = b.angularDrift.Scale(1-driftSmoothing).AddScaled(turn, driftSmoothing/StepSeconds)
	switch {
	case b.velocity.Len()+float64(b.angularVelocity.Len()*b.outerRadius) > maxVibrationSpeed:
		b.drift, b.angularDrift, b.restingStepCount = vector{}, vector{}, 0
	case b.drift.Len()+float64(b.angularDrift.Len()*b.outerRadius) > sleepSpeed:
		b.restingStepCount = 0
	default:
		b.restingStepCount = min(b.restingStepCount+1, sleepStepCount)
	}
}

func (w *World) isResting(candidate *island) bool {
	for _, index := range candidate.bodies {
		if w.bodies[index].restingStepCount < sleepStepCount {
			return false
		}
	}
	return true
}

func (w *World) sleepRestingIslands() {
	hasChanged := false
	for i := range w.workspace.islands.islands {
		candidate := &w.workspace.islands.islands[i]
		if !w.isResting(candidate) {
			continue
		}
		hasChanged = true
		for j, index := range candidate.bodies {
			b := &w.bodies[index]
			b.awakeIndex, b.nextSleeping = noIndex, candidate.bodies[(j+1)%len(candidate.bodies)]
			b.velocity, b.angularVelocity, b.expectedTravel = vector{}, vector{}, 0
		}
	}
	if !hasChanged {
		return
	}
	remaining := w.awakeBodies[:0]
	for _, index := range w.awakeBodies {
		if b := &w.bodies[index]; b.awakeIndex != noIndex {
			b.awakeIndex, remaining = int32(len(remaining)), append(remaining, index)
		}
	}
	w.awakeBodies = remaining
}

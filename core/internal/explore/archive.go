package explore

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/search"
)

const (
	// maxStatesPerCell bounds how many kinds of progress are kept at one position, so that combinations
	// of pickups cannot multiply the cells.
	maxStatesPerCell = 4
	// staleVisitCount is how often a cell is tried before a state of equal rank may replace one of its own.
	staleVisitCount = 6
	// maxArchiveBytes bounds the archive's memory. Past it, well-tried cells give up their states.
	maxArchiveBytes = 200 << 20
	maxCellCount    = 400_000
	maxFeatureCount = 20_000
)

// cellKey is a one-meter cube of a level for one player, or else a feature.
type cellKey struct {
	coordinates [3]int32
	player      int32
	context     uint64 // the hash of the level, or the feature
	isFeature   bool
}

func quantizePosition(position geom.Vec3) (coordinates [3]int32) {
	// Floors and spawn points lie on round heights, where rounding noise would split a cell in two.
	offsets := [3]float64{0.5, 0.37, 0.5}
	for axis, coordinate := range position.Array() {
		coordinates[axis] = int32(math.Floor(float64(coordinate) + offsets[axis]))
	}
	return coordinates
}

// archivedState is a point from which rollouts start.
type archivedState struct {
	*search.Node
	progress progress
	variant  uint64 // equal for states with the same progress
	score    float64
}

type cell struct {
	key        cellKey
	position   geom.Vec3
	states     []*archivedState
	visitCount int // rollouts since its best state last improved
	totalCount int // rollouts ever
	// targetDistances is the distance to the nearest unreached target of each priority class.
	targetDistances [targetClassCount]float32
	// predecessors are the cells from which play came directly here.
	predecessors []*cell
	// isExit is true if play from here reached a goal, a death or another level.
	isExit bool
}

// archive is the explored part of a game. Workers only read it, and only between merges.
type archive struct {
	cells        []*cell
	byKey        map[cellKey]*cell
	featureCount int
	bestScore    float64
	sizeBytes    int
	prefersSpeed bool
}

// findSlot returns the index in states that a new state would take, or -1 if it is not worth keeping.
func (c *cell) findSlot(variant uint64, score float64, tick int) int {
	if len(c.states) == 0 {
		return 0
	}
	isStale := c.visitCount >= staleVisitCount && !c.key.isFeature
	fastest, worst := c.findFastest(), -1
	for index, state := range c.states {
		if state.variant == variant && tick < state.Tick()-max(4, state.Tick()/16) {
			return index
		}
		// Moving platforms make the time of arrival matter, so a stale cell accepts other times too.
		if state.variant == variant && (!isStale || tick/20 == state.Tick()/20) || c.key.isFeature {
			return -1
		}
		if index != fastest && (worst < 0 || state.score < c.states[worst].score) {
			worst = index
		}
	}
	switch {
	case len(c.states) < maxStatesPerCell:
		return len(c.states)
	case score > c.states[worst].score:
		return worst
	case isStale && score == c.states[worst].score && (tick+c.totalCount)%8 == 0:
		return worst
	}
	return -1
}

func (c *cell) findFastest() int {
	fastest := 0
	for index, state := range c.states {
		if state.Tick() < c.states[fastest].Tick() {
			fastest = index
		}
	}
	return fastest
}

func (c *cell) findBest() *archivedState {
	return slices.MaxFunc(c.states, func(a, b *archivedState) int {
		return cmp.Or(cmp.Compare(a.score, b.score), b.Tick()-a.Tick())
	})
}

// chooseState returns the state with most progress, or sometimes any, or with prefersFastest often the earliest.
func (c *cell) chooseState(random *rand.Rand, prefersFastest bool) *archivedState {
	switch roll := random.Float32(); {
	case prefersFastest && roll < 0.5:
		return c.states[c.findFastest()]
	case c.visitCount < 2 || roll > 0.5 && !prefersFastest:
		return c.findBest()
	}
	return c.states[random.IntN(len(c.states))]
}

// accepts reports whether add would keep a state.
func (a *archive) accepts(key cellKey, variant uint64, score float64, tick int) bool {
	if known := a.byKey[key]; known != nil {
		return known.findSlot(variant, score, tick) >= 0
	}
	return len(a.cells) < maxCellCount && (!key.isFeature || a.featureCount < maxFeatureCount)
}

// add keeps a state if it is worth it, and returns its cell if that is new.
func (a *archive) add(key cellKey, state *archivedState) (created *cell) {
	if !a.accepts(key, state.variant, state.score, state.Tick()) {
		return nil
	}
	c := a.byKey[key]
	if c == nil {
		c = &cell{key: key, position: state.Position}
		a.cells, a.byKey[key], created = append(a.cells, c), c, c
		if key.isFeature {
			a.featureCount++
		}
	}
	if len(c.states) > 0 && state.score > c.findBest().score {
		c.visitCount /= 2
		if state.score >= a.bestScore {
			c.visitCount = 0 // new progress, such as a key, may open what was closed from here
		}
	}
	a.bestScore = max(a.bestScore, state.score)
	a.sizeBytes += state.SizeBytes()
	if slot := c.findSlot(state.variant, state.score, state.Tick()); slot == len(c.states) {
		c.states = append(c.states, state)
	} else {
		if a.prefersSpeed && state.Tick() < c.states[slot].Tick() {
			c.visitCount = 0 // so that the gain spreads to the cells beyond
		}
		a.sizeBytes -= c.states[slot].SizeBytes()
		c.states[slot] = state
	}
	return created
}

func (a *archive) addTransition(from, to cellKey) {
	source, destination := a.byKey[from], a.byKey[to]
	if source != nil && destination != nil && !slices.Contains(destination.predecessors, source) {
		destination.predecessors = append(destination.predecessors, source)
	}
}

// evictStates frees a quarter of the archive once it is full, from the cells that were tried most.
func (a *archive) evictStates() {
	if a.sizeBytes <= maxArchiveBytes {
		return
	}
	order := slices.Clone(a.cells[1:]) // the start always stays
	slices.SortStableFunc(order, func(x, y *cell) int { return y.visitCount - x.visitCount })
	for _, keptCount := range []int{1, 0} {
		for _, c := range order {
			if a.sizeBytes <= maxArchiveBytes*3/4 {
				return
			}
			if len(c.states) <= keptCount {
				continue
			}
			for _, state := range c.states {
				a.sizeBytes -= state.SizeBytes()
			}
			c.states = []*archivedState{c.findBest()}[:keptCount:keptCount]
			if keptCount == 0 {
				c.states = nil
			} else {
				a.sizeBytes += c.states[0].SizeBytes()
			}
		}
	}
}

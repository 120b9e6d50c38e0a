package explore

import (
	"cmp"
	"math"
	"slices"
)

// Round sizes. They depend only on the search so far, so the findings are the same for any number of workers.
const (
	minRoundSize = 4
	maxRoundSize = 512
	// roundSizeDivisor relates a round's size to the number of cells, or of earlier rollouts.
	roundSizeDivisor = 24
)

// The classes of rollout, besides one for each class of target.
const (
	// coverageClass looks for new ground.
	coverageClass = -1
	// featureClass continues from a new event, sequence of events or variable value, mostly by touching objects.
	featureClass = -2
)

// metersPerVisit is how much nearer to a target a cell must be to make up for one more failed rollout.
const metersPerVisit = 1.5

// leadingVisitFactor is how many more rollouts a feature gets if no state has more progress.
const leadingVisitFactor = 3

type rolloutTask struct {
	number uint64
	start  *archivedState
	class  int
}

type rankedCell struct {
	*cell
	cost float32
}

// selectTasks chooses a round's starting states: some for coverage, and some near each class of target.
func (e *explorer) selectTasks() []rolloutTask {
	size := max(len(e.archive.cells), int(e.rolloutCount)) / roundSizeDivisor
	size = min(max(size, minRoundSize), maxRoundSize)
	classes := []int{coverageClass}
	for class := range targetClassCount {
		if e.hasTargets[class] {
			classes = append(classes, class)
		}
	}
	if e.hasTargets[goalClass] {
		classes = append(classes, goalClass)
	}
	classes = slices.Repeat(classes, 2)
	if e.archive.featureCount > 0 {
		classes = append(classes, featureClass)
	}
	counts := map[int]int{}
	for index := range size {
		counts[classes[(index+int(e.rolloutCount))%len(classes)]]++
	}
	var tasks []rolloutTask
	for class := featureClass; class < targetClassCount; class++ {
		tasks = e.appendTasks(tasks, class, counts[class])
	}
	e.updateTrapSuspects()
	suspectCount := min(size/4, len(e.trapSuspects))
	for _, c := range e.trapSuspects[:suspectCount] {
		if len(c.states) > 0 {
			tasks = append(tasks, e.createTask(c, coverageClass))
		}
	}
	e.trapSuspects = e.trapSuspects[suspectCount:]
	return tasks
}

func (e *explorer) appendTasks(tasks []rolloutTask, class, count int) []rolloutTask {
	if count == 0 {
		return tasks
	}
	e.ranking = e.ranking[:0]
	threshold := float32(math.MaxFloat32)
	keepCheapest := func() {
		slices.SortStableFunc(e.ranking, func(a, b rankedCell) int { return cmp.Compare(a.cost, b.cost) })
		e.ranking = e.ranking[:min(count, len(e.ranking))]
		threshold = e.ranking[len(e.ranking)-1].cost
	}
	for _, c := range slices.Backward(e.archive.cells) { // newer cells win ties
		if cost := e.computeCost(c, class); cost < threshold {
			e.ranking = append(e.ranking, rankedCell{c, cost})
			if len(e.ranking) == 2*count {
				keepCheapest()
			}
		}
	}
	if len(e.ranking) == 0 {
		e.ranking = append(e.ranking, rankedCell{cell: e.archive.cells[0]})
	}
	keepCheapest()
	for index := range count {
		tasks = append(tasks, e.createTask(e.ranking[index%len(e.ranking)].cell, class))
	}
	return tasks
}

func (e *explorer) createTask(c *cell, class int) rolloutTask {
	e.rolloutCount++
	task := rolloutTask{e.rolloutCount, c.chooseState(e.random, e.Condition != nil), class}
	c.visitCount++
	c.totalCount++
	return task
}

// computeCost returns a cell's rank for a class of rollout. The cheapest cells are chosen.
func (e *explorer) computeCost(c *cell, class int) float32 {
	if len(c.states) == 0 || class == featureClass && !c.key.isFeature {
		return math.MaxFloat32
	}
	if e.Condition != nil && c.states[c.findFastest()].Tick() >= e.tickLimit {
		return math.MaxFloat32
	}
	positionBits := uint64(math.Float32bits(c.position.X + 3*c.position.Z))
	jitter := float32(mixHashes(uint64(c.totalCount)+e.Seed, positionBits)%64) / 64
	if class == featureClass && c.states[0].score >= e.archive.bestScore {
		return float32(c.visitCount)/leadingVisitFactor + jitter
	}
	if class < 0 {
		return float32(c.visitCount) + 2*jitter
	}
	return c.targetDistances[class] + metersPerVisit*(float32(c.visitCount*c.visitCount)/4+float32(c.visitCount)+jitter)
}

func (e *explorer) updateTargetDistances(c *cell) {
	levelMap := e.levelMaps[c.key.context]
	for class := range targetClassCount {
		c.targetDistances[class] = math.MaxFloat32
		if levelMap != nil && !c.key.isFeature {
			_, c.targetDistances[class] = levelMap.findNearestTarget(c.position, class)
			e.hasTargets[class] = e.hasTargets[class] || c.targetDistances[class] < math.MaxFloat32
		}
	}
}

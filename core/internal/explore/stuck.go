package explore

import (
	"slices"

	"github.com/sequa-engine/sequa/core/internal/search"
)

// A region counts as a trap once this many rollouts have failed to leave it, and some from each of its cells.
const (
	minTrapRollouts     = 60
	minTrapCellRollouts = 3
)

func (e *explorer) findTraps() (findings []*Finding) {
	for _, region := range e.listClosedRegions() {
		if isTrap(region) {
			findings = append(findings, e.describeTrap(region))
		}
	}
	return findings
}

// updateTrapSuspects queues the cells of each region that is closed but not yet a trap, so that its rollouts double.
func (e *explorer) updateTrapSuspects() {
	const minIntervalTicks = 4000
	if e.tickCount < e.nextTrapUpdate || e.Condition != nil {
		return
	}
	e.nextTrapUpdate, e.trapSuspects = e.tickCount+max(minIntervalTicks, e.tickCount/32), nil
	regions := slices.DeleteFunc(e.listClosedRegions(), isTrap)
	// Small regions that have been tried go first: a new cell is closed only until its first rollout.
	slices.SortStableFunc(regions, func(a, b []*cell) int { return countRollouts(b)/len(b) - countRollouts(a)/len(a) })
	for _, region := range regions {
		slices.SortStableFunc(region, func(a, b *cell) int { return a.totalCount - b.totalCount })
		for index := range min(countRollouts(region)+1, minTrapRollouts/2) {
			if c := region[index%len(region)]; len(c.states) > 0 {
				e.trapSuspects = append(e.trapSuspects, c)
			}
		}
	}
}

// listClosedRegions returns the connected regions from which no play reached the start, a goal or a death.
func (e *explorer) listClosedRegions() (regions [][]*cell) {
	isHandled := map[*cell]bool{}
	var queue []*cell
	for _, c := range e.archive.cells {
		if c.isExit || e.isStartCell(c) {
			queue, isHandled[c] = append(queue, c), true
		}
	}
	floodFill(queue, isHandled, func(c *cell) []*cell { return c.predecessors })

	neighbors := map[*cell][]*cell{}
	for _, c := range e.archive.cells {
		for _, predecessor := range c.predecessors {
			if !isHandled[c] && !isHandled[predecessor] {
				neighbors[c] = append(neighbors[c], predecessor)
				neighbors[predecessor] = append(neighbors[predecessor], c)
			}
		}
	}
	for _, c := range e.archive.cells {
		if !isHandled[c] && !c.key.isFeature {
			isHandled[c] = true
			regions = append(regions, floodFill([]*cell{c}, isHandled, func(c *cell) []*cell { return neighbors[c] }))
		}
	}
	return regions
}

// isStartCell reports whether a cell is directly below the start, where a player who is dropped in lands.
func (e *explorer) isStartCell(c *cell) bool {
	start := e.archive.cells[0].key
	return c.key.context == start.context && !c.key.isFeature && (c.key.player != start.player ||
		c.key.coordinates[0] == start.coordinates[0] && c.key.coordinates[2] == start.coordinates[2])
}

// floodFill extends queue with every unvisited cell that listNeighbors leads to.
func floodFill(queue []*cell, isVisited map[*cell]bool, listNeighbors func(*cell) []*cell) []*cell {
	for index := 0; index < len(queue); index++ {
		for _, neighbor := range listNeighbors(queue[index]) {
			if !isVisited[neighbor] {
				queue, isVisited[neighbor] = append(queue, neighbor), true
			}
		}
	}
	return queue
}

func countRollouts(region []*cell) (count int) {
	for _, c := range region {
		count += c.totalCount
	}
	return count
}

func isTrap(region []*cell) bool {
	triedCount := 0
	for _, c := range region {
		if c.totalCount >= minTrapCellRollouts && len(c.states) > 0 {
			triedCount++
		}
	}
	return countRollouts(region) >= minTrapRollouts && triedCount*10 >= len(region)*9
}

func (e *explorer) describeTrap(region []*cell) *Finding {
	keys := map[[3]int32]bool{}
	var lowest *cell
	for _, c := range region {
		keys[c.key.coordinates] = true
		if len(c.states) > 0 && (lowest == nil || c.key.coordinates[1] < lowest.key.coordinates[1]) {
			lowest = c
		}
	}
	state, height := lowest.states[lowest.findFastest()], lowest.key.coordinates[1]
	return &Finding{
		Kind: KindStuck, Name: "trap at " + search.FormatPosition(state.Position),
		Position: state.Position, HasPosition: true, LevelPath: e.levelMaps[lowest.key.context].path,
		Playthrough: state.Playthrough(),
		Condition: func(r *search.Runner) bool {
			key := quantizePosition(r.Position)
			return trackPlayer(r, state.Player) && !r.IsAirborne() && keys[key] && key[1] == height
		},
	}
}

// listCoverage returns where players stood on the first level.
func (e *explorer) listCoverage() (cells [][3]int32) {
	for _, c := range e.archive.cells {
		if !c.key.isFeature && c.key.context == e.archive.cells[0].key.context {
			cells = append(cells, c.key.coordinates)
		}
	}
	return SortCells(cells)
}

// SortCells sorts cells and removes duplicates.
func SortCells(cells [][3]int32) [][3]int32 {
	slices.SortFunc(cells, func(a, b [3]int32) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(cells)
}

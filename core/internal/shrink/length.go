package shrink

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
)

const (
	// loopCellSize is how near two positions are, in meters, for the play between them to count as a loop.
	loopCellSize = 0.5
	minLoopTicks = 20
)

func quantizePosition(position geom.Vec3) (cell [3]int32) {
	for axis, coordinate := range position.Array() {
		cell[axis] = int32(math.Floor(float64(coordinate) / loopCellSize))
	}
	return cell
}

// cutLoops removes the play between two visits to one position, such as a life that ends back at the start.
func (s *shrinker) cutLoops() {
	lastVisits := s.indexLastVisits()
	for start := 0; start < s.tickCount && s.hasBudget(); start++ {
		cell := quantizePosition(s.positions[start])
		visits := lastVisits[cell]
		delete(lastVisits, cell)
		for _, end := range visits {
			if end-start >= minLoopTicks && s.tryReplacing(start, end, nil) {
				lastVisits = s.indexLastVisits()
				break
			}
		}
	}
}

// indexLastVisits maps each cell to the ticks at which the player last entered it and last was in it.
func (s *shrinker) indexLastVisits() map[[3]int32][2]int {
	visits := map[[3]int32][2]int{}
	for tick, position := range s.positions[:s.tickCount] {
		cell := quantizePosition(position)
		visit := visits[cell]
		if visit[1] != tick-1 {
			visit[0] = tick
		}
		visits[cell] = [2]int{visit[0], tick}
	}
	return visits
}

// cutIdleTime removes or halves the holds in which nothing is pressed.
func (s *shrinker) cutIdleTime() {
	for index := len(s.best) - 1; index >= 0 && s.hasBudget(); index = min(index, len(s.best)) - 1 {
		if segment := s.best[index]; segment.Inputs == (input.Players{}) {
			start := s.best[:index].TickCount()
			_ = s.tryReplacing(start, start+segment.TickCount, nil) ||
				segment.TickCount > 1 && s.tryReplacing(start, start+segment.TickCount/2, nil)
		}
	}
}

// cutSpans is delta debugging on ticks: it removes spans of halving length, from the end, where a try costs least.
func (s *shrinker) cutSpans() {
	for length := s.tickCount / 2; length >= 1; length /= 2 {
		for end := s.tickCount; end >= length && s.hasBudget(); end = min(end-length, s.tickCount) {
			s.tryReplacing(end-length, end, nil)
		}
	}
}

package check

import (
	"slices"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/sim"
)

// DefaultInterval is the length of the windows of ticks in each of which one frame is checked.
const DefaultInterval = 2 * sim.TicksPerSecond

// maxInterval bounds the interval of a manifest, so that adding it to a tick cannot overflow.
const maxInterval = 1 << 40

// scheduleTicks returns the first tick, the marks, the last tick, and one tick of each window of interval ticks.
//
// That tick is the one with the least Fibonacci hash. The gaps between such ticks are Fibonacci numbers, so they do not
// alias with a round period, and the ticks for a multiple of interval are a subset.
// Stored images depend on this choice.
func scheduleTicks(r *recording.Recording, interval uint64) []uint64 {
	const goldenRatioFraction = 0x9e3779b97f4a7c15
	ticks := append(slices.Clone(r.Marks), min(r.FirstTick+1, r.Ticks), r.Ticks)
	for first := r.FirstTick + 1; first <= r.Ticks; first += interval {
		chosen := first
		for tick := first; tick < first+interval && tick <= r.Ticks; tick++ {
			if tick*goldenRatioFraction < chosen*goldenRatioFraction {
				chosen = tick
			}
		}
		ticks = append(ticks, chosen)
	}
	return sortUnique(ticks)
}

// scheduleMultiples returns the ticks of a directory that has no manifest: the marks, the last tick, and the multiples
// of interval.
func scheduleMultiples(r *recording.Recording, interval uint64) []uint64 {
	ticks := append(slices.Clone(r.Marks), r.Ticks)
	for tick := interval; tick < r.Ticks; tick += interval {
		ticks = append(ticks, tick)
	}
	return sortUnique(ticks)
}

func sortUnique(ticks []uint64) []uint64 {
	slices.Sort(ticks)
	return slices.Compact(ticks)
}

func containsAll(sortedTicks, requiredTicks []uint64) bool {
	return !slices.ContainsFunc(requiredTicks, func(tick uint64) bool {
		_, isFound := slices.BinarySearch(sortedTicks, tick)
		return !isFound
	})
}

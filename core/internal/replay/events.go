package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/sim"
)

// maxEventChangeCount is how many gained, lost or moved events are listed, of each kind.
const maxEventChangeCount = 20

// eventTally summarizes a run's events in memory proportional to the number of distinct ones.
type eventTally map[sim.Event]eventSummary

type eventSummary struct{ count, firstTick uint64 }

func (t eventTally) add(tick uint64, event sim.Event) {
	summary := t[event]
	if summary.count == 0 {
		summary.firstTick = tick
	}
	summary.count++
	t[event] = summary
}

func tallyRecordedEvents(r *recording.Recording) eventTally {
	tally := eventTally{}
	for event := range r.Events.All() {
		tally.add(event.Tick, event.Event)
	}
	return tally
}

func listEventChanges(recorded, current eventTally) []string {
	union := maps.Clone(current)
	maps.Copy(union, recorded)
	events := slices.SortedFunc(maps.Keys(union), func(a, b sim.Event) int {
		return cmp.Or(cmp.Compare(union[a].firstTick, union[b].firstTick), cmp.Compare(a.String(), b.String()))
	})
	var lost, gained, moved []string
	for _, event := range events {
		switch before, after := recorded[event], current[event]; {
		case after.count < before.count:
			lost = append(lost, "lost "+describeCountChange(event, before, after))
		case after.count > before.count:
			gained = append(gained, "gained "+describeCountChange(event, before, after))
		case after.firstTick != before.firstTick:
			moved = append(moved, fmt.Sprintf("moved %v from tick %d to %d", event, before.firstTick, after.firstTick))
		}
	}
	return slices.Concat(
		limitLines(lost, maxEventChangeCount), limitLines(gained, maxEventChangeCount),
		limitLines(moved, maxEventChangeCount))
}

func describeCountChange(event sim.Event, before, after eventSummary) string {
	if before.count+after.count == 1 {
		return fmt.Sprintf("%v at tick %d", event, max(before.firstTick, after.firstTick))
	}
	return fmt.Sprintf("%v: its count was %d, and is %d", event, before.count, after.count)
}

// CompareEvents lists the events that after has gained, lost or moved since before.
func CompareEvents(before, after *recording.Recording) []string {
	return listEventChanges(tallyRecordedEvents(before), tallyRecordedEvents(after))
}

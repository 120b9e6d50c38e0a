package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/search"
)

// isSameCause reports whether two searches' findings are one problem.
func isSameCause(a, b *Entry) bool {
	switch {
	case a.Kind != b.Kind || a.Kind != explore.KindEvent && !a.IsFailure && !b.IsFailure && a.LevelPath != b.LevelPath:
		return false
	case (a.Kind == explore.KindOutOfBounds || a.Kind == explore.KindStuck) && a.Position != nil && b.Position != nil:
		return convertPosition(a.Position).Sub(convertPosition(b.Position)).Len() < explore.FallSiteRadius
	case a.Kind == explore.KindTimeout: // its stack varies, so hangs cannot be told apart
		return true
	case a.Kind == explore.KindPanic:
		return search.IdentifyCause(a.Name, a.Detail) == search.IdentifyCause(b.Name, b.Detail)
	}
	return a.Name == b.Name
}

func convertPosition(position *[3]float32) geom.Vec3 {
	return geom.V(position[0], position[1], position[2])
}

func (s *Set) findSameCause(other *Entry) int {
	return slices.IndexFunc(s.Entries, func(entry *Entry) bool { return isSameCause(entry, other) })
}

// Merge returns the union of the results of shards, with the shortest run for each cause.
func Merge(shards []*Set) (*Set, error) {
	merged := &Set{Game: shards[0].Game}
	for _, shard := range shards {
		if shard.Game != merged.Game {
			return nil, fmt.Errorf("cannot merge searches of the games %q and %q", merged.Game, shard.Game)
		}
		merged.TickCount += shard.TickCount
		merged.Shards = append(merged.Shards, shard.Shards...)
		merged.Coverage = append(merged.Coverage, shard.Coverage...)
		for _, entry := range shard.Entries {
			merged.addShortest(new(*entry))
		}
	}
	merged.Coverage = explore.SortCells(merged.Coverage)
	merged.Entries = slices.DeleteFunc(merged.Entries, func(entry *Entry) bool {
		// A nameless target has no event of its own: it was reached if a shard does not list it.
		isNameless := strings.Contains(entry.Name, " at (")
		return entry.Kind == explore.KindUnreached && slices.ContainsFunc(shards, func(shard *Set) bool {
			return shard.findSameCause(entry) < 0 &&
				(isNameless || shard.findEntry(explore.KindEvent, entry.Name) != nil)
		})
	})
	return merged, requireAllShards(merged.Shards)
}

func (s *Set) addShortest(entry *Entry) {
	index := s.findSameCause(entry)
	if index < 0 {
		s.Entries = append(s.Entries, entry)
		return
	}
	known := s.Entries[index]
	isShorter := entry.Tick != nil && known.Tick != nil && *entry.Tick < *known.Tick
	if isShorter || entry.IsFailure && !known.IsFailure {
		s.Entries[index] = entry
	}
}

// requireAllShards refuses an incomplete matrix, since the missing shard may be the one that failed.
func requireAllShards(shards []string) error {
	for _, shard := range shards {
		var index, count int
		_, _ = fmt.Sscanf(shard, "%d/%d", &index, &count) // other text requires nothing
		if next := fmt.Sprintf("%d/%d", index%max(count, 1)+1, count); count > 1 && !slices.Contains(shards, next) {
			return fmt.Errorf("shard %s is missing from those to merge: %s", next, strings.Join(shards, ", "))
		}
	}
	return nil
}

// Comparison is the difference between a search and its baseline.
type Comparison struct {
	// Gained holds the findings that the baseline lacks.
	Gained []*Entry
	// Lost holds the baseline's events that were not reached, and Resolved its problems that were not found.
	Lost, Resolved []*Entry
	// LostCoverage lists the cells in which only the baseline's players stood.
	LostCoverage [][3]int32
}

// Compare returns what was gained and lost since baseline.
func (s *Set) Compare(baseline *Set) *Comparison {
	comparison := &Comparison{}
	for _, entry := range s.Entries {
		if entry.Kind != explore.KindUnreached && baseline.findSameCause(entry) < 0 {
			comparison.Gained = append(comparison.Gained, entry)
		}
	}
	for _, entry := range baseline.Entries {
		switch {
		case s.findSameCause(entry) >= 0:
		case entry.Kind != explore.KindEvent:
			comparison.Resolved = append(comparison.Resolved, entry)
		case !entry.IsExpectation || s.findEntry(explore.KindUnreached, entry.Name) != nil:
			comparison.Lost = append(comparison.Lost, entry)
		}
	}
	isCovered := make(map[[3]int32]bool, len(s.Coverage))
	for _, cell := range s.Coverage {
		isCovered[cell] = true
	}
	comparison.LostCoverage = slices.DeleteFunc(slices.Clone(baseline.Coverage), func(cell [3]int32) bool {
		return isCovered[cell]
	})
	return comparison
}

// AddLosses adds a failure for each event that baseline reached and s did not.
func (s *Set) AddLosses(baseline *Set) {
	for _, lost := range s.Compare(baseline).Lost {
		entry := s.findEntry(explore.KindUnreached, lost.Name)
		if entry == nil {
			entry = &Entry{
				Kind: explore.KindUnreached, Name: lost.Name, Position: lost.Position, LevelPath: lost.LevelPath,
			}
			s.Entries = append(s.Entries, entry)
		}
		entry.IsFailure, entry.Detail = true, "lost: the baseline reached it"
	}
}

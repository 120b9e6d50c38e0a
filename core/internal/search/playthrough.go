// Package search holds what explore, shrink and repair share: editable inputs, a simulation that
// branches, and a controller that steers a player to a point.
package search

import (
	"iter"

	"github.com/sequa-engine/sequa/core/sim"
)

// Segment is one entry, repeated. One with edits or a level lasts a single tick.
type Segment struct {
	sim.Entry
	TickCount int
}

// IsHold reports whether the segment holds input and nothing else.
func (s *Segment) IsHold() bool { return s.Edits == nil && s.Level == nil }

// Playthrough is the entries of a run from tick 1, run-length encoded.
type Playthrough []Segment

// TickCount returns the length of the run.
func (p Playthrough) TickCount() (count int) {
	for index := range p {
		count += p[index].TickCount
	}
	return count
}

// Append adds a segment, and merges it with an equal hold before it.
func (p *Playthrough) Append(segment Segment) {
	if segment.TickCount <= 0 {
		return
	}
	if count := len(*p); count > 0 {
		if last := &(*p)[count-1]; last.Inputs == segment.Inputs && last.IsHold() && segment.IsHold() {
			last.TickCount += segment.TickCount
			return
		}
	}
	*p = append(*p, segment)
}

// Slice returns a copy of the entries that follow tick start, up to tick end.
func (p Playthrough) Slice(start, end int) (part Playthrough) {
	offset := 0
	for _, segment := range p {
		if offset >= end {
			break
		}
		segmentEnd := offset + segment.TickCount
		segment.TickCount = min(segmentEnd, end) - max(offset, start)
		part.Append(segment)
		offset = segmentEnd
	}
	return part
}

// Concat returns the parts in order, as a new playthrough.
func Concat(parts ...Playthrough) (joined Playthrough) {
	for _, part := range parts {
		for _, segment := range part {
			joined.Append(segment)
		}
	}
	return joined
}

// EntriesAfter iterates over the entries that follow a tick.
func (p Playthrough) EntriesAfter(tick int) iter.Seq[*sim.Entry] {
	return func(yield func(*sim.Entry) bool) {
		for index := range p {
			for range p[index].TickCount - max(tick, 0) {
				if !yield(&p[index].Entry) {
					return
				}
			}
			tick -= p[index].TickCount
		}
	}
}

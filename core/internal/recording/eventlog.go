package recording

import (
	"encoding/binary"
	"iter"

	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/varint"
)

// Event is a game's event and its tick.
type Event struct {
	Tick uint64
	sim.Event
}

// tickSpan locates the encoded items of one tick in the file.
type tickSpan struct {
	tick              uint64
	offset, itemCount uint32
}

func (s tickSpan) getTick() uint64 { return s.tick }

// EventLog is a recording's events. It decodes them on demand, because a decoded event takes ten times the memory.
type EventLog struct {
	file       []byte
	spans      []tickSpan
	eventCount int
}

// Len returns the number of events.
func (l *EventLog) Len() int { return l.eventCount }

// At returns the events of one tick.
func (l *EventLog) At(tick uint64) []sim.Event {
	index, isExact := FindLatest(l.spans, tick)
	if !isExact {
		return nil
	}
	reader := varint.Reader{Rest: l.file[l.spans[index].offset:]}
	events := make([]sim.Event, l.spans[index].itemCount)
	for i := range events {
		events[i] = readEvent(&reader)
	}
	return events
}

// All returns the events in order.
func (l *EventLog) All() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for _, span := range l.spans {
			reader := varint.Reader{Rest: l.file[span.offset:]}
			for range span.itemCount {
				if !yield(Event{span.tick, readEvent(&reader)}) {
					return
				}
			}
		}
	}
}

// indexEvents validates and skips eventCount events in reader, whose data ends at endOffset in the file.
func (l *EventLog) indexEvents(tick, eventCount uint64, reader *varint.Reader, endOffset int) {
	if eventCount == 0 {
		return
	}
	l.spans = append(l.spans, tickSpan{tick, uint32(endOffset - len(reader.Rest)), uint32(eventCount)})
	for ; eventCount > 0 && reader.Err == nil; eventCount-- {
		reader.Bytes()
		reader.Bytes()
		l.eventCount++
	}
}

func readEvent(reader *varint.Reader) sim.Event {
	return sim.Event{Name: string(reader.Bytes()), Subject: string(reader.Bytes())}
}

func appendEvents(out []byte, events []sim.Event) []byte {
	out = binary.AppendUvarint(out, uint64(len(events)))
	for _, event := range events {
		out = varint.AppendBytes(varint.AppendBytes(out, event.Name), event.Subject)
	}
	return out
}

package recording

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/internal/varint"
)

// maxFirstTick keeps tick arithmetic from overflowing. It is over 100,000 years of play.
const maxFirstTick = 1 << 48

// parser builds a Recording from a file's records.
type parser struct {
	*Recording
	scanner           *scanner
	hasHeader, hasEnd bool
	isInsideTick      bool
	inputs            input.Players
	blobs             []Packed
}

// Parse reads a recording, which keeps using data's memory. An error starts with name.
func Parse(name string, data []byte) (*Recording, error) {
	parsed, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}

func parse(data []byte) (*Recording, error) {
	scanner, err := newScanner(data)
	if err != nil {
		return nil, err
	}
	p := &parser{scanner: scanner, Recording: &Recording{FormatVersion: scanner.version, RulesVersion: 1}}
	p.Events.file, p.Variables.file = data, data
	if err := scanner.visitRecords(p.readRecord); err != nil {
		return nil, err
	}
	switch {
	case len(p.checksums) == 0:
		return nil, fmt.Errorf("the recording ends within its header, after %d bytes", len(data))
	case p.hasEnd && scanner.offset < len(data):
		return nil, fmt.Errorf("the recording has %d stray bytes after its end", len(data)-scanner.offset)
	}
	p.Cut = !p.hasEnd && !scanner.isSealed()
	if p.isInsideTick && p.Failure.Kind == "" {
		p.Failure = Failure{FailureUnfinished, fmt.Sprintf("tick %d began and did not end", p.Ticks)}
	}
	// Edits and levels precede their tick, which truncation may have removed.
	p.Edits = slices.DeleteFunc(p.Edits, func(part Part) bool { return part.Tick > p.Ticks })
	p.Levels = slices.DeleteFunc(p.Levels, func(part LevelPart) bool { return part.Tick > p.Ticks })
	return p.Recording, nil
}

func (p *parser) readRecord(next *record) error {
	switch {
	case p.hasEnd:
		return fmt.Errorf("unexpected record kind %q after the end chunk", next.kind)
	case (next.kind == kindHeader) == p.hasHeader:
		return fmt.Errorf("unexpected record kind %q: there must be one header, and it must be first", next.kind)
	}
	p.hasHeader = true
	switch {
	case next.kind == kindExpectations:
		p.Expectations = nil
		return json.Unmarshal(next.payload, &p.Expectations)
	case p.FormatVersion == 1:
		return p.readVersion1Chunk(next)
	case next.kind == tagBeginTick:
		return p.readBeginTick(next)
	case next.kind == tagEndTick:
		return p.readEndTick(next)
	}
	return p.readChunk(next)
}

func (p *parser) readBeginTick(next *record) error {
	if p.isInsideTick || len(p.checksums) == 0 {
		return fmt.Errorf("tick %d begins before tick %d has ended", p.Ticks+1, p.Ticks)
	}
	p.Ticks++
	p.isInsideTick = true
	reader := varint.Reader{Rest: next.payload}
	for len(reader.Rest) > 0 {
		player := readInputChange(&reader, &p.inputs)
		p.Inputs.Append(inputfile.Line{Tick: p.Ticks, Player: player, Input: p.inputs[player]})
	}
	return reader.Err
}

// readEndTick also reads the result of FirstTick, which has no begin record.
func (p *parser) readEndTick(next *record) error {
	if len(p.Levels) == 0 || p.Failure.Kind != "" || !p.isInsideTick && len(p.checksums) > 0 {
		return fmt.Errorf("unexpected result record after tick %d", p.Ticks)
	}
	p.isInsideTick = false
	p.checksums = append(p.checksums, next.checksum)
	if len(next.payload) == 0 {
		return nil
	}
	reader, endOffset := varint.Reader{Rest: next.payload}, next.payloadOffset+len(next.payload)
	p.Events.indexEvents(p.Ticks, reader.Uint(), &reader, endOffset)
	p.Variables.indexChanges(p.Ticks, reader.Uint(), &reader, endOffset)
	return reader.Err // Any remaining bytes are reserved for results that a reader may skip.
}

func (p *parser) readChunk(chunk *record) (err error) {
	reader := &varint.Reader{Rest: chunk.payload}
	switch chunk.kind {
	case kindHeader:
		err = json.Unmarshal(chunk.payload, &p.Header)
	case kindBlob:
		p.blobs = append(p.blobs, chunk.payload)
	case kindLevel:
		err = p.addLevel(p.readLevelPart(reader))
	case kindLevelFile:
		p.LevelFiles = append(p.LevelFiles, p.readLevelPart(reader))
	case kindOrigin:
		err = p.setOrigin(readPart(reader))
	case kindEdits:
		err = appendPart(&p.Edits, readPart(reader), p.Ticks+1, p.Ticks+1)
	case kindSnapshot:
		err = appendPart(&p.Snapshots, readPart(reader), p.FirstTick+1, p.Ticks)
	case kindClip:
		err = appendPart(&p.Clips, readPart(reader), p.FirstTick+1, p.Ticks)
	case kindTrack:
		p.Track.chunks = append(p.Track.chunks, chunk.payload)
	case kindMark:
		p.addMark()
	case kindMarkNote:
		err = p.setMarkNote(reader.Uint(), reader)
	case kindFailure:
		err = p.readFailure(chunk.payload)
	case kindEnd:
		p.hasEnd = true
		if uint32(reader.Fixed(crcBytes)) != p.scanner.journalCRC {
			err = fmt.Errorf("%w over the %d ticks before it", errCRC, p.Ticks-p.FirstTick)
		}
	default:
		if !isSkippable(chunk.kind) {
			err = &unknownChunkError{chunk.kind}
		}
	}
	return errors.Join(reader.Err, err)
}

func readPart(reader *varint.Reader) Part {
	tick := reader.Uint()
	return Part{tick, reader.Rest}
}

// appendPart adds a part whose tick must follow those of the other parts, and lie from minTick to maxTick.
func appendPart[P interface{ getTick() uint64 }](parts *[]P, part P, minTick, maxTick uint64) error {
	if count := len(*parts); count > 0 {
		lastTick := (*parts)[count-1].getTick()
		if part.getTick() <= lastTick {
			return fmt.Errorf("a chunk for tick %d follows one for tick %d", part.getTick(), lastTick)
		}
	}
	if part.getTick() < minTick || part.getTick() > maxTick {
		return fmt.Errorf("a chunk's tick %d is not between %d and %d", part.getTick(), minTick, maxTick)
	}
	*parts = append(*parts, part)
	return nil
}

func (p *parser) readLevelPart(reader *varint.Reader) LevelPart {
	readBlob := func() Packed {
		number := reader.Uint()
		if number > uint64(len(p.blobs)) {
			reader.Fail()
		} else if number > 0 {
			return p.blobs[number-1]
		}
		return nil
	}
	tick, text, dependencies := reader.Uint(), readBlob(), readBlob()
	return LevelPart{Part{tick, text}, dependencies, string(reader.Bytes())}
}

func (p *parser) addLevel(part LevelPart) error {
	expectedTick := p.Ticks + 1
	if len(p.Levels) == 0 {
		expectedTick = 0
	}
	return appendPart(&p.Levels, part, expectedTick, expectedTick)
}

func (p *parser) setOrigin(origin Part) error {
	if len(p.Levels) > 0 || len(p.Marks) > 0 || len(p.Edits) > 0 || p.FirstTick != 0 || origin.Tick > maxFirstTick {
		return fmt.Errorf("unexpected origin chunk for tick %d", origin.Tick)
	}
	p.FirstTick, p.Ticks, p.origin = origin.Tick, origin.Tick, origin.Data
	return nil
}

func (p *parser) addMark() {
	if len(p.Marks) == 0 || p.Marks[len(p.Marks)-1] != p.Ticks {
		p.Marks = append(p.Marks, p.Ticks)
	}
}

func (p *parser) setMarkNote(tick uint64, reader *varint.Reader) error {
	if !p.HasMarkAt(tick) {
		return fmt.Errorf("a note belongs to tick %d, which has no mark", tick)
	}
	if p.MarkNotes == nil {
		p.MarkNotes = map[uint64]string{}
	}
	p.MarkNotes[tick] = string(reader.Rest)
	return nil
}

func (p *parser) readFailure(payload []byte) error {
	if !p.isInsideTick {
		return fmt.Errorf("a failure follows tick %d, which has ended", p.Ticks)
	}
	return json.Unmarshal(payload, &p.Failure)
}

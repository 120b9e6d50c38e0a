package recording

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/internal/varint"
)

// Chunk kinds that only version 1 has.
const (
	kindVersion1Ticks    = 'T'
	kindVersion1Snapshot = 'S'
	kindVersion1Mark     = 'M'
	kindVersion1Clip     = 'C'
)

func (p *parser) readVersion1Chunk(chunk *record) (err error) {
	reader := &varint.Reader{Rest: chunk.payload}
	switch chunk.kind {
	case kindHeader:
		err = json.Unmarshal(reader.Bytes(), &p.Header)
		p.checksums = []uint32{uint32(reader.Fixed(checksumBytes))}
		p.Levels = []LevelPart{{Data: reader.Rest}}
	case kindVersion1Ticks:
		err = p.readVersion1Ticks(reader, chunk.payloadOffset+len(chunk.payload))
	case kindEdits:
		err = appendPart(&p.Edits, readPart(reader), p.Ticks+1, math.MaxUint64)
	case kindLevel:
		err = appendPart(&p.Levels, LevelPart{Part: readPart(reader)}, p.Ticks+1, math.MaxUint64)
	case kindVersion1Snapshot:
		err = appendPart(&p.Snapshots, readPart(reader), 1, p.Ticks)
	case kindVersion1Clip:
		err = appendPart(&p.Clips, readPart(reader), 1, p.Ticks)
	case kindVersion1Mark:
		p.addMark()
	case kindEnd:
		p.hasEnd = true
		if len(chunk.payload) > 0 {
			p.Failure = Failure{FailurePanic, string(chunk.payload)}
			p.checksums = p.checksums[:max(1, len(p.checksums)-1)] // The failed tick has a placeholder.
		}
	default:
		err = fmt.Errorf("format version 1 has no chunk of kind %q", chunk.kind)
	}
	return errors.Join(reader.Err, err)
}

func (p *parser) readVersion1Ticks(reader *varint.Reader, endOffset int) error {
	if firstTick := reader.Uint(); firstTick != p.Ticks+1 {
		return fmt.Errorf("a chunk starts at tick %d, expected %d", firstTick, p.Ticks+1)
	}
	for len(reader.Rest) > 0 {
		p.Ticks++
		p.checksums = append(p.checksums, uint32(reader.Fixed(checksumBytes)))
		contents := reader.Uint()
		if hasInput := contents&1 != 0; hasInput {
			fields := input.Fields{Buttons: uint32(reader.Uint()), MoveX: int(reader.Int()), MoveY: int(reader.Int())}
			state, err := fields.State()
			if err != nil {
				return fmt.Errorf("tick %d: %s: %w", p.Ticks, err.Field, err)
			}
			p.Inputs.Append(inputfile.Line{Tick: p.Ticks, Input: state})
		}
		p.Events.indexEvents(p.Ticks, contents>>1, reader, endOffset)
	}
	return nil
}

package recording

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// FormatVersion is the version of the format that this build writes. It also reads version 1.
const FormatVersion = 2

// MaxFileBytes is the size limit of one file.
const MaxFileBytes = 2<<30 - 1

// The line ends in the magic reveal a file that was converted as if it were text.
const magic = "SEQUA\r\n\x1a"

// Chunk kinds. docs/recordings.md gives their layouts. A reader may skip an unknown lowercase kind.
const (
	kindHeader       = 'H'
	kindExpectations = 'X'
	kindBlob         = 'B'
	kindLevel        = 'L'
	kindLevelFile    = 'R'
	kindOrigin       = 'O'
	kindEdits        = 'E'
	kindFailure      = 'F'
	kindEnd          = 'Z'
	kindSnapshot     = 's'
	kindMark         = 'm'
	kindMarkNote     = 'n'
	kindClip         = 'c'
	kindTrack        = 'p'
)

const (
	crcBytes       = 4
	chunkHeadBytes = 1 + 4 + crcBytes // kind, payload length, and a CRC of those two
	sealOffset     = len(magic) + 4   // also the length of version 1's preamble
	preambleBytes  = sealOffset + 4 + crcBytes
	endChunkBytes  = chunkHeadBytes + crcBytes + crcBytes // its payload is the journal's CRC
)

var (
	littleEndian = binary.LittleEndian
	castagnoli   = crc32.MakeTable(crc32.Castagnoli)
	errTruncated = errors.New("the file ends inside a record")
	errCRC       = errors.New("CRC mismatch")
)

// HasMagic reports whether a file that starts with prefix is a recording.
func HasMagic(prefix []byte) bool { return bytes.HasPrefix(prefix, []byte(magic[:5])) }

func computeCRC(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

func isSkippable(kind byte) bool { return kind >= 'a' && kind <= 'z' }

func appendPreamble(out []byte) []byte {
	return appendSeal(littleEndian.AppendUint32(append(out, magic...), FormatVersion), 0)
}

// appendSeal encodes the length from which a file counts as complete without an end chunk, or 0 if it needs one.
func appendSeal(out []byte, sealedLength int) []byte {
	out = littleEndian.AppendUint32(out, uint32(sealedLength))
	return littleEndian.AppendUint32(out, computeCRC(out[len(out)-4:]))
}

// appendChunk gives the length a CRC of its own, so that a damaged length is not mistaken for a truncated file.
func appendChunk(out []byte, kind byte, payloadParts ...[]byte) []byte {
	length := 0
	for _, part := range payloadParts {
		length += len(part)
	}
	out = littleEndian.AppendUint32(append(out, kind), uint32(length))
	out = littleEndian.AppendUint32(out, computeCRC(out[len(out)-5:]))
	for _, part := range payloadParts {
		out = append(out, part...)
	}
	return littleEndian.AppendUint32(out, computeCRC(out[len(out)-length:]))
}

// record is a chunk or a tick record, with its CRC verified.
type record struct {
	kind          byte // a chunk kind, tagBeginTick or tagEndTick
	payload       []byte
	payloadOffset int    // in the file
	checksum      uint32 // of the scene, for tagEndTick
	start, end    int    // offsets in the file
}

// scanner splits a file of either version into records.
type scanner struct {
	data         []byte
	version      int
	sealedLength int
	offset       int
	journalCRC   uint32
}

func newScanner(data []byte) (*scanner, error) {
	switch {
	case len(data) > MaxFileBytes:
		return nil, fmt.Errorf("the file has %d bytes, and a recording may take at most 2 GB", len(data))
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, errors.New("this is a Git LFS pointer; fetch the recording with `git lfs pull`")
	case !HasMagic(data):
		return nil, errors.New("this is not a SEQUA recording")
	case len(data) < preambleBytes:
		return nil, fmt.Errorf("the recording ends within its header, after %d bytes", len(data))
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, errors.New("the recording is damaged at its start, as if its line ends had been converted")
	}
	switch version := littleEndian.Uint32(data[len(magic):]); version {
	case 1:
		return &scanner{data: data, version: 1, offset: sealOffset}, nil
	case FormatVersion:
		sealedLength := int(littleEndian.Uint32(data[sealOffset:]))
		if !bytes.Equal(data[sealOffset:preambleBytes], appendSeal(nil, sealedLength)) {
			return nil, fmt.Errorf("the recording is damaged at byte %d: %w", sealOffset, errCRC)
		}
		return &scanner{data: data, version: FormatVersion, sealedLength: sealedLength, offset: preambleBytes}, nil
	default:
		return nil, fmt.Errorf("the recording has format version %d, and this SEQUA reads versions 1 to %d",
			version, FormatVersion)
	}
}

// visitRecords calls visit for each complete record. A truncated last record is no error: offset stops before it.
func (s *scanner) visitRecords(visit func(*record) error) error {
	var next record
	for s.offset < len(s.data) {
		var err error
		if s.version > 1 && s.data[s.offset]&tagBeginTick != 0 {
			err = s.readTickRecord(&next)
		} else {
			err = s.readChunk(&next)
		}
		if errors.Is(err, errTruncated) && !s.contradictsTruncation() {
			return nil
		}
		if err == nil {
			err = visit(&next)
		}
		if errors.As(err, new(*unknownChunkError)) {
			return err
		}
		if err != nil {
			return fmt.Errorf("the recording is damaged at byte %d: %w", s.offset, err)
		}
		s.offset = next.end
	}
	return nil
}

// contradictsTruncation reports whether the file is known to extend past the record at offset. That record's length
// is then damaged.
func (s *scanner) contradictsTruncation() bool {
	if s.version == 1 {
		return false
	}
	endHead := appendChunk(nil, kindEnd, make([]byte, crcBytes))[:chunkHeadBytes]
	hasEndChunk := bytes.HasPrefix(s.data[max(s.offset, len(s.data)-endChunkBytes):], endHead) &&
		len(s.data)-s.offset >= endChunkBytes
	return hasEndChunk || s.offset < s.sealedLength && s.sealedLength <= len(s.data)
}

// isSealed reports, after visitRecords, whether the file is complete even without an end chunk.
func (s *scanner) isSealed() bool { return s.sealedLength > 0 && s.offset >= s.sealedLength }

func (s *scanner) readChunk(chunk *record) error {
	rest := s.data[s.offset:]
	if len(rest) < chunkHeadBytes {
		return errTruncated
	}
	if littleEndian.Uint32(rest[5:]) != computeCRC(rest[:5]) {
		return errCRC
	}
	payloadEnd := chunkHeadBytes + int(littleEndian.Uint32(rest[1:]))
	if len(rest) < payloadEnd+crcBytes {
		return errTruncated
	}
	payload := rest[chunkHeadBytes:payloadEnd:payloadEnd]
	if littleEndian.Uint32(rest[payloadEnd:]) != computeCRC(payload) {
		return errCRC
	}
	if rest[0] >= tagBeginTick {
		return fmt.Errorf("chunk kind %#x is not ASCII", rest[0])
	}
	*chunk = record{
		kind: rest[0], payload: payload, payloadOffset: s.offset + chunkHeadBytes,
		start: s.offset, end: s.offset + payloadEnd + crcBytes,
	}
	return nil
}

// unknownChunkError reports an intact chunk that this build does not know and may not skip.
type unknownChunkError struct{ kind byte }

func (e *unknownChunkError) Error() string {
	return fmt.Sprintf("the recording has a required chunk of unknown kind %q; open it with a newer SEQUA", e.kind)
}

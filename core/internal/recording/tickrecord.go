package recording

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/varint"
)

// A tick is two records: one written before it runs, and one after. Chunk framing would take 13 bytes for each, so a
// tick record carries only some bits of a CRC that runs over all tick records so far. Every later record therefore
// checks it again, and the end chunk holds all 32 bits.
const (
	tagBeginTick = 0b1000_0000
	tagEndTick   = 0b1100_0000
	tagKindMask  = 0b1100_0000
	tagHasBody   = 0b0010_0000
	tagCRCMask   = 0b0001_1111

	checksumBytes = 4
	bodyCRCBytes  = 2
)

// appendTickRecord appends a record, and updates journalCRC. Only tagEndTick has a checksum.
func appendTickRecord(out []byte, journalCRC *uint32, tag byte, checksum uint32, body []byte) []byte {
	start := len(out)
	out = append(out, tag)
	if tag == tagEndTick {
		out = littleEndian.AppendUint32(out, checksum)
	}
	if len(body) > 0 {
		out[start] |= tagHasBody
		out = varint.AppendBytes(out, body)
	}
	*journalCRC = updateJournalCRC(*journalCRC, out[start:])
	out[start] |= byte(*journalCRC) & tagCRCMask
	if len(body) > 0 {
		out = littleEndian.AppendUint16(out, uint16(*journalCRC>>16))
	}
	return out
}

// updateJournalCRC adds a record to the running CRC, with the CRC bits of its tag taken as zero.
func updateJournalCRC(crc uint32, encoded []byte) uint32 {
	inverted := ^crc
	crc = ^(castagnoli[byte(inverted)^(encoded[0]&^tagCRCMask)] ^ inverted>>8)
	if len(encoded) == 1 {
		return crc
	}
	return crc32.Update(crc, castagnoli, encoded[1:])
}

func (s *scanner) readTickRecord(tick *record) error {
	rest := s.data[s.offset:]
	tag, length := rest[0], 1
	*tick = record{kind: tag & tagKindMask, start: s.offset}
	if tick.kind == tagEndTick {
		length += checksumBytes
		if len(rest) < length {
			return errTruncated
		}
		tick.checksum = littleEndian.Uint32(rest[1:])
	}
	hasBody := tag&tagHasBody != 0
	if hasBody {
		bodyLength, prefixLength := binary.Uvarint(rest[length:])
		if prefixLength < 0 || bodyLength > MaxFileBytes {
			return fmt.Errorf("a tick record's length exceeds %d bytes", MaxFileBytes)
		}
		bodyStart := length + prefixLength
		length = bodyStart + int(bodyLength)
		if prefixLength == 0 || len(rest) < length+bodyCRCBytes {
			return errTruncated
		}
		tick.payload, tick.payloadOffset = rest[bodyStart:length], s.offset+bodyStart
	}
	s.journalCRC = updateJournalCRC(s.journalCRC, rest[:length])
	if (tag^byte(s.journalCRC))&tagCRCMask != 0 {
		return errCRC
	}
	if hasBody {
		if littleEndian.Uint16(rest[length:]) != uint16(s.journalCRC>>16) {
			return errCRC
		}
		length += bodyCRCBytes
	}
	tick.end = s.offset + length
	return nil
}

// An input change starts with a uvarint: the player's index in the low bits, then one bit for each changed field.
const (
	playerBitCount  = 3
	inputFieldCount = 11
)

// inputFields is an input.State in the file's field order. The first four fields fit in the mask's first byte.
type inputFields [inputFieldCount]int64

func toInputFields(state *input.State) inputFields {
	toInteger := func(flag bool) int64 {
		if flag {
			return 1
		}
		return 0
	}
	return inputFields{
		int64(state.LookX), int64(state.LookY), int64(state.MoveX), int64(state.MoveY), int64(state.Buttons),
		int64(state.PointerX), int64(state.PointerY), int64(state.LeftTrigger), int64(state.RightTrigger),
		toInteger(state.HasPointer), toInteger(state.Joined),
	}
}

// toState truncates each field to its type, so that it restores every value that toInputFields can produce.
func (f *inputFields) toState() input.State {
	return input.State{
		LookX: int16(f[0]), LookY: int16(f[1]), MoveX: int16(f[2]), MoveY: int16(f[3]), Buttons: uint32(f[4]),
		PointerX: int16(f[5]), PointerY: int16(f[6]), LeftTrigger: int16(f[7]), RightTrigger: int16(f[8]),
		HasPointer: f[9] != 0, Joined: f[10] != 0,
	}
}

// appendInputChange encodes the fields in which current differs from previous, as differences.
func appendInputChange(out []byte, player int, previous, current *input.State) []byte {
	previousFields, currentFields := toInputFields(previous), toInputFields(current)
	mask := uint64(player)
	for index := range inputFieldCount {
		if currentFields[index] != previousFields[index] {
			mask |= 1 << (playerBitCount + index)
		}
	}
	out = binary.AppendUvarint(out, mask)
	for index := range inputFieldCount {
		if difference := currentFields[index] - previousFields[index]; difference != 0 {
			out = binary.AppendVarint(out, difference)
		}
	}
	return out
}

// readInputChange applies one encoded change to players, and returns the index of the player that it changed.
func readInputChange(reader *varint.Reader, players *input.Players) (player int) {
	mask := reader.Uint()
	player, mask = int(mask%input.MaxPlayers), mask>>playerBitCount
	if mask>>inputFieldCount != 0 {
		reader.Fail()
	}
	fields := toInputFields(&players[player])
	for index := range inputFieldCount {
		if mask&(1<<index) != 0 {
			fields[index] += reader.Int()
		}
	}
	players[player] = fields.toState()
	if toInputFields(&players[player]) != fields {
		reader.Fail()
	}
	return player
}

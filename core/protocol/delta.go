package protocol

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/sequa-engine/sequa/core/scene"
)

// Delta is one scene/delta, in either encoding.
type Delta struct {
	WorldVersion, Tick, SentAtUs uint64
	// Full means that Commands builds the whole scene, replacing the previous one.
	Full     bool
	Commands scene.Batch
}

// AppendJSON appends the delta's text frame.
func (d *Delta) AppendJSON(out []byte, labels bool) []byte {
	out = appendHex(append(out, `{"type":"`+TypeDelta+`","payload":{"worldVersion":`...), d.WorldVersion)
	out = appendHex(append(out, `,"tick":`...), d.Tick)
	out = strconv.AppendBool(append(out, `,"full":`...), d.Full)
	out = appendHex(append(out, `,"sentAtUs":`...), d.SentAtUs)
	out = Commands{d.Commands, labels}.appendJSON(append(out, `,"commands":`...))
	return append(out, "}}"...)
}

// DecodeDelta reads a scene/delta and checks its values.
func (m Message) DecodeDelta() (Delta, error) {
	var p struct {
		WorldVersion *Hex      `json:"worldVersion"`
		Tick         *Hex      `json:"tick"`
		Full         *bool     `json:"full"`
		SentAtUs     *Hex      `json:"sentAtUs"`
		Commands     *Commands `json:"commands"`
	}
	if err := m.Decode(&p); err != nil {
		return Delta{}, err
	}
	err := requireFields("worldVersion tick full sentAtUs commands",
		p.WorldVersion != nil, p.Tick != nil, p.Full != nil, p.SentAtUs != nil, p.Commands != nil)
	if err != nil {
		return Delta{}, err
	}
	return Delta{uint64(*p.WorldVersion), uint64(*p.Tick), uint64(*p.SentAtUs), *p.Full, p.Commands.Batch}, nil
}

// A binary frame starts with a four-byte tag.
const (
	flatDeltaTag = "SQD1"
	bufferTag    = "SQB1"
	assetTag     = "SQA1"
)

const (
	flatHeaderBytes   = 32
	bufferHeaderBytes = 24
	flagFull          = 1
)

var littleEndian = binary.LittleEndian

// AppendFlat appends the delta's binary frame.
func (d *Delta) AppendFlat(out []byte) []byte {
	var flags uint32
	if d.Full {
		flags = flagFull
	}
	out = littleEndian.AppendUint32(append(out, flatDeltaTag...), flags)
	out = littleEndian.AppendUint64(out, d.WorldVersion)
	out = littleEndian.AppendUint64(out, d.Tick)
	out = littleEndian.AppendUint64(out, d.SentAtUs)
	return append(out, d.Commands...)
}

// ParseFlat reads a binary delta and checks its values. Commands shares the frame's memory.
func ParseFlat(frame []byte) (Delta, error) {
	if len(frame) < flatHeaderBytes || string(frame[:4]) != flatDeltaTag {
		return Delta{}, fmt.Errorf("a binary frame of %d bytes is not a flat delta", len(frame))
	}
	delta := Delta{
		Full:         littleEndian.Uint32(frame[4:])&flagFull != 0,
		WorldVersion: littleEndian.Uint64(frame[8:]),
		Tick:         littleEndian.Uint64(frame[16:]),
		SentAtUs:     littleEndian.Uint64(frame[24:]),
		Commands:     frame[flatHeaderBytes:],
	}
	return delta, delta.Commands.Check()
}

// ParseText reads a text frame from the Core and, if it is a delta, its payload.
func ParseText(frame []byte) (Message, Delta, error) {
	message, err := Parse(frame)
	if err != nil || message.Type != TypeDelta {
		return message, Delta{}, err
	}
	delta, err := message.DecodeDelta()
	return message, delta, err
}

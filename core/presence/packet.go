// Package presence implements shared cursors: the packet format, send scheduling, and interpolation between
// samples. It reads no clock and is independent of the game and of drawing.
package presence

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
)

// Version is that of the packet format.
const Version = 1

// MaxCursors keeps a packet within one datagram on any common link.
const MaxCursors = 32

// MaxPacketBytes is the size of a full packet.
const MaxPacketBytes = headerBytes + MaxCursors*cursorBytes

const (
	headerBytes = 4
	cursorBytes = 35
	// A coordinate or speed past this is refused, so that sums of them stay finite.
	maxMagnitude = 1e12
)

// ID is a participant.
type ID uint16

// Cursor is one sample of where a participant points. Its fields are in the packet's order.
type Cursor struct {
	ID ID
	// Hidden means that the participant points at nothing.
	Hidden bool
	// At is by its owner's clock, whose origin means nothing to others.
	At              time.Duration
	Point, Velocity geom.Vec3
}

// Packet is one datagram's cursors.
type Packet struct {
	Sequence uint16
	Cursors  []Cursor
}

// Append appends the packet, leaving out cursors past MaxCursors.
func (p Packet) Append(out []byte) []byte {
	cursors := p.Cursors[:min(len(p.Cursors), MaxCursors)]
	out = binary.LittleEndian.AppendUint16(append(out, Version, byte(len(cursors))), p.Sequence)
	out, _ = binary.Append(out, binary.LittleEndian, cursors) // it fails only for a type with no fixed size
	return out
}

// Parse reads a packet.
func Parse(data []byte) (Packet, error) {
	switch {
	case len(data) < headerBytes:
		return Packet{}, fmt.Errorf("the packet has %d bytes, and its header needs %d", len(data), headerBytes)
	case data[0] != Version:
		return Packet{}, fmt.Errorf("the packet has version %d, not %d", data[0], Version)
	case data[1] > MaxCursors || len(data) != headerBytes+int(data[1])*cursorBytes:
		return Packet{}, fmt.Errorf("%d bytes cannot hold %d cursors", len(data), data[1])
	}
	p := Packet{binary.LittleEndian.Uint16(data[2:]), make([]Cursor, data[1])}
	_, err := binary.Decode(data[headerBytes:], binary.LittleEndian, p.Cursors)
	for _, cursor := range p.Cursors {
		isFinite := cursor.Point.Len() < maxMagnitude && cursor.Velocity.Len() < maxMagnitude
		if !isFinite || cursor.At < 0 || cursor.At > 1<<60 {
			return Packet{}, fmt.Errorf("the cursor %+v is out of range", cursor)
		}
	}
	return p, err
}

// IsNewer reports whether one sequence number comes after another. They wrap.
func IsNewer(sequence, reference uint16) bool { return int16(sequence-reference) > 0 }

// SequenceFilter drops the packets of one sender that arrive out of order.
type SequenceFilter struct {
	sequence       uint16
	lastAcceptedAt time.Time
}

// Accept reports whether a packet is the newest so far.
// After a minute without packets any is accepted, since the sequence number may have wrapped.
func (o *SequenceFilter) Accept(sequence uint16, now time.Time) bool {
	if !IsNewer(sequence, o.sequence) && now.Sub(o.lastAcceptedAt) < time.Minute {
		return false
	}
	o.sequence, o.lastAcceptedAt = sequence, now
	return true
}

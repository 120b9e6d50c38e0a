// Package datagram carries presence packets over UDP, between the Core and the clients that its WebSocket has
// authenticated.
package datagram

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"time"

	"github.com/sequa-engine/sequa/core/presence"
)

// A datagram is the participant's id and a counter, then the packet under AES-GCM with those as its additional data.
const (
	headerBytes      = 2 + 8
	tagBytes         = 16
	maxDatagramBytes = headerBytes + presence.MaxPacketBytes + tagBytes
)

// Key is one participant's secret for one connection.
type Key [32]byte

// The directions. Each has its own nonces, so that a datagram cannot be reflected.
const (
	toCore byte = iota
	fromCore
)

// packetCipher encrypts and decrypts one end of a participant's traffic.
type packetCipher struct {
	id                             presence.ID
	cipher                         cipher.AEAD
	direction                      byte
	sentCount, lastReceivedCounter uint64
	sequence                       uint16
	sequenceFilter                 presence.SequenceFilter
}

func newPacketCipher(id presence.ID, key Key, direction byte) *packetCipher {
	block, _ := aes.NewCipher(key[:]) // these fail only for a size that Key does not have
	aead, _ := cipher.NewGCM(block)
	return &packetCipher{id: id, cipher: aead, direction: direction}
}

func buildNonce(direction byte, counter []byte) []byte {
	return append([]byte{direction, 0, 0, 0}, counter...)
}

func (s *packetCipher) encrypt(cursors []presence.Cursor) []byte {
	s.sentCount, s.sequence = s.sentCount+1, s.sequence+1
	header := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint16(nil, uint16(s.id)), s.sentCount)
	plain := presence.Packet{Sequence: s.sequence, Cursors: cursors}.Append(nil)
	return append(header, s.cipher.Seal(nil, buildNonce(s.direction, header[2:]), plain, header)...)
}

func parseSenderID(datagram []byte) (presence.ID, bool) {
	if len(datagram) < headerBytes+tagBytes || len(datagram) > maxDatagramBytes {
		return 0, false
	}
	return presence.ID(binary.LittleEndian.Uint16(datagram)), true
}

// decrypt returns false for a datagram that is forged, replayed, late or malformed.
func (s *packetCipher) decrypt(datagram []byte) ([]presence.Cursor, bool) {
	if _, ok := parseSenderID(datagram); !ok {
		return nil, false
	}
	header := datagram[:headerBytes]
	counter := binary.LittleEndian.Uint64(header[2:])
	plain, err := s.cipher.Open(nil, buildNonce(s.direction^1, header[2:]), datagram[headerBytes:], header)
	if err != nil || counter <= s.lastReceivedCounter {
		return nil, false
	}
	s.lastReceivedCounter = counter
	packet, err := presence.Parse(plain)
	return packet.Cursors, err == nil && s.sequenceFilter.Accept(packet.Sequence, time.Now())
}

// Package varint reads what the Append functions of encoding/binary write. The caller checks for an error once, after
// the last value.
package varint

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed reports data that ends early or holds an invalid value.
var ErrMalformed = errors.New("the data is malformed")

// AppendBytes appends the length of data as a uvarint, and then data.
func AppendBytes[T ~string | ~[]byte](out []byte, data T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}

// Reader consumes values from the front of Rest. Once Err is set, every method returns a zero value.
type Reader struct {
	Rest []byte
	Err  error
}

// Fail sets Err to ErrMalformed, and discards Rest.
func (r *Reader) Fail() { r.Rest, r.Err = nil, ErrMalformed }

// Uint reads what binary.AppendUvarint wrote.
func (r *Reader) Uint() uint64 { return readVarint(r, binary.Uvarint) }

// Int reads what binary.AppendVarint wrote.
func (r *Reader) Int() int64 { return readVarint(r, binary.Varint) }

func readVarint[T any](r *Reader, decode func([]byte) (T, int)) T {
	value, byteCount := decode(r.Rest)
	if byteCount <= 0 {
		r.Fail()
		return *new(T)
	}
	r.Rest = r.Rest[byteCount:]
	return value
}

// Count reads a number of items, and fails if Rest has fewer bytes than that.
func (r *Reader) Count() int {
	count := r.Uint()
	if count > uint64(len(r.Rest)) {
		r.Fail()
		return 0
	}
	return int(count)
}

// Bytes reads what AppendBytes wrote. The result shares Rest's memory.
func (r *Reader) Bytes() []byte {
	byteCount := r.Count()
	data := r.Rest[:byteCount:byteCount]
	r.Rest = r.Rest[byteCount:]
	return data
}

// Fixed reads a little-endian integer of byteCount bytes, from 1 to 8.
func (r *Reader) Fixed(byteCount int) uint64 {
	if byteCount > len(r.Rest) {
		r.Fail()
		return 0
	}
	var padded [8]byte
	copy(padded[:byteCount], r.Rest)
	r.Rest = r.Rest[byteCount:]
	return binary.LittleEndian.Uint64(padded[:])
}

package recording

import (
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// MaxUnpackedBytes is the size limit of one packed part after decompression.
const MaxUnpackedBytes = 512 << 20

// largePartBytes is the size from which packing takes about a millisecond, and speed matters more than ratio.
const largePartBytes = 256 << 10

// The constructors of the encoders and the decoder fail only for invalid options.
var (
	defaultEncoders = newEncoderPool(zstd.SpeedDefault)
	fastEncoders    = newEncoderPool(zstd.SpeedFastest)
	getDecoder      = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxUnpackedBytes), zstd.WithDecodeAllCapLimit(true))
		return decoder
	})
)

// newEncoderPool returns a pool, so that a tick never waits for an encoder that a background goroutine is using.
func newEncoderPool(level zstd.EncoderLevel) *sync.Pool {
	return &sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
		return encoder
	}}
}

// Packed is bytes compressed with Zstandard.
type Packed []byte

// Pack compresses data. It returns nil for empty data.
func Pack(data []byte) Packed {
	if len(data) == 0 {
		return nil
	}
	pool := defaultEncoders
	if len(data) >= largePartBytes {
		pool = fastEncoders
	}
	encoder := pool.Get().(*zstd.Encoder)
	defer pool.Put(encoder)
	return encoder.EncodeAll(data, nil)
}

// Unpack decompresses at most MaxUnpackedBytes.
func (p Packed) Unpack() ([]byte, error) {
	data, err := p.UnpackWithin(MaxUnpackedBytes)
	if err != nil {
		return nil, fmt.Errorf("a %d-byte part of the recording cannot be unpacked: %w", len(p), err)
	}
	return data, nil
}

// UnpackWithin allocates only the size that the frame declares, and refuses a size above maxBytes.
func (p Packed) UnpackWithin(maxBytes uint64) ([]byte, error) {
	if len(p) == 0 {
		return nil, nil
	}
	const maxUndeclaredBytes = 256
	var header zstd.Header
	_ = header.Decode(p) // DecodeAll reports an invalid header.
	if header.FrameContentSize > maxBytes {
		return nil, fmt.Errorf("its %d bytes would exceed %d MB", header.FrameContentSize, maxBytes>>20)
	}
	return getDecoder().DecodeAll(p, make([]byte, 0, header.FrameContentSize+maxUndeclaredBytes))
}

// Package pngfile writes frames as PNG quickly. image/png spends most of its time trying five filters on every row;
// rendered frames compress as well with none.
package pngfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// encoder holds the buffers that successive calls of Encode reuse.
type encoder struct {
	compressed bytes.Buffer
	compressor *zlib.Writer
	row, file  []byte
}

var encoderPool = sync.Pool{New: func() any {
	e := new(encoder)
	e.compressor, _ = zlib.NewWriterLevel(&e.compressed, zlib.BestSpeed) // fails only for an unknown level
	return e
}}

// Encode writes source as 8-bit RGB, marked as sRGB. It ignores alpha.
func Encode(out io.Writer, source *image.RGBA) error {
	const bitDepth, colorTypeRGB, perceptualIntent = 8, 2, 0
	e := encoderPool.Get().(*encoder)
	defer encoderPool.Put(e)
	e.compressRows(source)
	header := binary.BigEndian.AppendUint32(nil, uint32(source.Rect.Dx()))
	header = binary.BigEndian.AppendUint32(header, uint32(source.Rect.Dy()))
	e.file = append(e.file[:0], "\x89PNG\r\n\x1a\n"...)
	e.file = appendChunk(e.file, "IHDR", append(header, bitDepth, colorTypeRGB, 0, 0, 0))
	e.file = appendChunk(e.file, "sRGB", []byte{perceptualIntent})
	e.file = appendChunk(e.file, "IDAT", e.compressed.Bytes())
	e.file = appendChunk(e.file, "IEND", nil)
	_, err := out.Write(e.file)
	return err
}

func (e *encoder) compressRows(source *image.RGBA) {
	const filterNone = 0
	e.compressed.Reset()
	e.compressor.Reset(&e.compressed)
	width := source.Rect.Dx()
	rowBytes := 1 + 3*width
	e.row = slices.Grow(e.row[:0], rowBytes+1)[:rowBytes+1]
	e.row[0] = filterNone
	for y := range source.Rect.Dy() {
		copyWithoutAlpha(e.row[1:], source.Pix[y*source.Stride:][:4*width])
		_, _ = e.compressor.Write(e.row[:rowBytes]) // writes to a bytes.Buffer cannot fail
	}
	_ = e.compressor.Close()
}

// copyWithoutAlpha converts RGBA to RGB. destination needs one byte more than the result.
func copyWithoutAlpha(destination, source []byte) {
	for ; len(source) >= 16 && len(destination) >= 12; source, destination = source[16:], destination[12:] {
		first, second := binary.LittleEndian.Uint64(source), binary.LittleEndian.Uint64(source[8:])
		binary.LittleEndian.PutUint64(destination, first&0xffffff|first>>32&0xffffff<<24|second<<48)
		binary.LittleEndian.PutUint32(destination[8:], uint32(second>>16&0xff|second>>32<<8))
	}
	for ; len(source) >= 4; source, destination = source[4:], destination[3:] {
		*(*[4]byte)(destination) = [4]byte(source)
	}
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

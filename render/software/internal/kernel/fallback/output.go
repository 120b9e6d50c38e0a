// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback

import (
	"encoding/binary"
	"unsafe"

	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

const tileRowBytes = 4 * raster.TileWidth

// planeBytes is a plane as rows of little-endian samples.
type planeBytes [raster.TileHeight][tileRowBytes]byte

// writeImages copies the tile to each image of the frame.
func (w *worker) writeImages() {
	images, values := &w.frame.Images, (*planeBytes)(unsafe.Pointer(&w.values))
	switch {
	case w.frame.IsSupersampled:
		w.downsampleRows(images[adapter.Color], values)
	case w.frame.IsColor:
		w.copyRows(images[adapter.Color], values)
	}
	if images[adapter.Depth] != nil {
		w.convertToDepths()
		w.copyRows(images[adapter.Depth], (*planeBytes)(unsafe.Pointer(&w.fragmentNearness)))
	}
	if images[adapter.Semantic] != nil {
		classes, labels := castSlice[int32](images[adapter.Semantic]), w.frame.Labels
		for row := range w.height {
			source := w.getValueRow(row)
			target := classes[w.getRowOffset(row):][:len(source)]
			for x, value := range source {
				target[x] = labels[value].Class
			}
		}
	}
	if images[adapter.Instance] != nil {
		ids, labels := castSlice[uint64](images[adapter.Instance]), w.frame.Labels
		for row := range w.height {
			source := w.getValueRow(row)
			target := ids[w.getRowOffset(row):][:len(source)]
			for x, value := range source {
				target[x] = uint64(labels[value].ID)
			}
		}
	}
}

func castSlice[Element int32 | uint64](data []byte) []Element {
	return unsafe.Slice((*Element)(unsafe.Pointer(&data[0])), uintptr(len(data))/unsafe.Sizeof(Element(0)))
}

func (w *worker) getValueRow(row int32) []raster.Value {
	return toInt32s(&w.values[row*columnCount], columnCount)[:w.width]
}

// getRowOffset returns the index in the frame of the first sample of one of the tile's rows.
func (w *worker) getRowOffset(row int32) int { return int(w.top+row)*int(w.frame.Width) + int(w.left) }

func (w *worker) copyRows(image []byte, plane *planeBytes) {
	for row := range w.height {
		copy(image[4*w.getRowOffset(row):], plane[row][:4*w.width])
	}
}

// downsampleRows writes the mean of each 2 by 2 samples, adding two channels of two samples at a time.
func (w *worker) downsampleRows(image []byte, plane *planeBytes) {
	const evenBytes, rounding = 0x00ff00ff00ff00ff, 0x00020002
	for row := int32(0); row < w.height; row += 2 {
		target := image[int(w.top+row)*int(w.frame.Width)+2*int(w.left):][:2*w.width]
		for offset := 0; offset < len(target); offset += 4 {
			upper := binary.LittleEndian.Uint64(plane[row][2*offset:])
			lower := binary.LittleEndian.Uint64(plane[row+1][2*offset:])
			even, odd := upper&evenBytes+lower&evenBytes, upper>>8&evenBytes+lower>>8&evenBytes
			even, odd = (even+even>>32+rounding)>>2&evenBytes, (odd+odd>>32+rounding)>>2&evenBytes
			binary.LittleEndian.PutUint32(target[offset:], uint32(even|odd<<8))
		}
	}
}

// convertToDepths writes the depths in meters to fragmentNearness, with +Inf where there is no object.
func (w *worker) convertToDepths() {
	const infinityBits = 0xff << 23
	infinity, background := fromBits(splatInt(infinityBits)), splatInt(w.frame.Background)
	isOrthographic := w.frame.View.Orthographic
	for index := range vectorCount {
		depth := w.one.Div(w.nearness[index])
		if isOrthographic {
			depth = w.zero.Sub(w.nearness[index])
		}
		w.fragmentNearness[index] = infinity.IfElse(w.values[index].Equal(background), depth)
	}
	endVectorCode()
}

package capture

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/render/adapter"
)

// midGrayDepth is the depth, in meters, that shows halfway between white and black.
const midGrayDepth = 10

// convertToColor returns a buffer as colors, using scratch if it needs memory. Depth
// is brighter when nearer, each class or id has a color, and empty pixels are black.
func convertToColor(image adapter.Image, scratch []byte) adapter.Image {
	if image.Buffer == adapter.Color {
		return image
	}
	const opaque = 0xff << 24
	le, pixelCount := binary.LittleEndian, image.Width*image.Height
	colors := slices.Grow(scratch[:0], 4*pixelCount)[:4*pixelCount]
	for i := range pixelCount {
		var color uint32
		switch image.Buffer {
		case adapter.Depth:
			depth := max(math.Float32frombits(le.Uint32(image.Data[4*i:])), 0)
			color = 0x010101 * uint32(255*midGrayDepth/(midGrayDepth+depth))
		case adapter.Semantic:
			color = hashToColor(uint64(le.Uint32(image.Data[4*i:])))
		default:
			color = hashToColor(le.Uint64(image.Data[8*i:]))
		}
		le.PutUint32(colors[4*i:], color|opaque)
	}
	return adapter.Image{Buffer: adapter.Color, Width: image.Width, Height: image.Height, Data: colors}
}

// hashToColor scatters neighboring numbers over colors that stand out from black.
func hashToColor(number uint64) uint32 {
	if number == 0 {
		return 0
	}
	return uint32(number*0x9e3779b97f4a7c15>>40) | 0x202020
}

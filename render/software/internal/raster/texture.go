package raster

import (
	"encoding/binary"
	"image"

	"github.com/sequa-engine/sequa/core/asset"
)

// MaxLevelCount is a power of two that is above the mipmap count of the largest texture.
const MaxLevelCount = 16

// Texture is a chain of mipmaps. Each has a border of one texel that continues it as its sampler wraps, so the four
// texels of a bilinear sample are always adjacent.
type Texture struct {
	// Width and Height are those of the first level, without the border.
	Width, Height, LastLevel float32
	// Levels points to the first texel of each level's border. Texels are RGBA with straight alpha, in packed rows.
	Levels   [MaxLevelCount]*int32
	IsOpaque bool
}

// Sampler is a texture and how it is sampled. Texture is nil for a material that has none.
type Sampler struct {
	Texture      *Texture
	WrapU, WrapV asset.Wrap
	IsNearest    bool
}

// NewTexture copies mipmaps. On an axis that repeats, the border is the opposite edge.
func NewTexture(mipmaps []*image.NRGBA, repeatsU, repeatsV bool) *Texture {
	size := mipmaps[0].Rect.Size()
	texture := &Texture{
		Width: float32(size.X), Height: float32(size.Y), LastLevel: float32(len(mipmaps) - 1),
		IsOpaque: mipmaps[0].Opaque(),
	}
	for level, mipmap := range mipmaps {
		width, height := mipmap.Rect.Dx(), mipmap.Rect.Dy()
		texels := make([]int32, 0, (width+2)*(height+2))
		for y := -1; y <= height; y++ {
			row := mipmap.Pix[wrapBorderIndex(y, height, repeatsV)*mipmap.Stride:]
			for x := -1; x <= width; x++ {
				texels = append(texels, int32(binary.LittleEndian.Uint32(row[4*wrapBorderIndex(x, width, repeatsU):])))
			}
		}
		texture.Levels[level] = &texels[0]
	}
	return texture
}

// wrapBorderIndex maps an index from -1 to size into the range from 0 to size-1.
func wrapBorderIndex(index, size int, repeats bool) int {
	clamped := min(max(index, 0), size-1)
	if repeats && clamped != index {
		return size - 1 - clamped
	}
	return clamped
}

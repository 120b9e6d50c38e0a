package asset

import (
	"image"
	"sync"

	"github.com/sequa-engine/sequa/internal/srgb"
)

// linearSteps is the resolution of linear light while averaging. Integers make mipmaps identical on every CPU.
const linearSteps = 1<<14 - 1

type transferTables struct {
	toLinear [256]uint16
	toSRGB   [linearSteps + 1]uint8
}

var getTransferTables = sync.OnceValue(func() *transferTables {
	tables := new(transferTables)
	for code := range tables.toLinear {
		tables.toLinear[code] = uint16(float32(srgb.Decode(uint8(code))*linearSteps) + 0.5)
	}
	code := 0
	for linear := range tables.toSRGB {
		if code < 255 && 2*linear > int(tables.toLinear[code])+int(tables.toLinear[code+1]) {
			code++
		}
		tables.toSRGB[linear] = uint8(code)
	}
	return tables
})

// DecodeMipmaps returns the image and each half-size level down to 1x1, averaged in linear light.
func (t *Texture) DecodeMipmaps() ([]*image.NRGBA, error) {
	level, err := t.DecodeImage()
	if err != nil {
		return nil, err
	}
	levels := []*image.NRGBA{level}
	for level.Rect.Dx() > 1 || level.Rect.Dy() > 1 {
		level = downsampleImage(level)
		levels = append(levels, level)
	}
	return levels, nil
}

func downsampleImage(source *image.NRGBA) *image.NRGBA {
	width, height := source.Rect.Dx(), source.Rect.Dy()
	half := image.NewNRGBA(image.Rect(0, 0, max(width/2, 1), max(height/2, 1)))
	out, tables := half.Pix, getTransferTables()
	toLinear := &tables.toLinear
	for y := range half.Rect.Dy() {
		upper, lower := source.Pix[2*y*source.Stride:], source.Pix[min(2*y+1, height-1)*source.Stride:]
		for x := range half.Rect.Dx() {
			left, right := 8*x, 4*min(2*x+1, width-1)
			for channel := range 3 {
				sum := toLinear[upper[left+channel]] + toLinear[upper[right+channel]] +
					toLinear[lower[left+channel]] + toLinear[lower[right+channel]]
				out[channel] = tables.toSRGB[sum/4]
			}
			alphaSum := int(upper[left+3]) + int(upper[right+3]) + int(lower[left+3]) + int(lower[right+3])
			out[3] = uint8((alphaSum + 2) / 4)
			out = out[4:]
		}
	}
	return half
}

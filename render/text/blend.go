package text

import (
	"encoding/binary"
	"image"
	"image/color"
)

// These loops are faster than package draw, which has no shortcut for opaque or empty pixels.

// scalePixel multiplies the four bytes of pixel by factor/255, rounded, two at a time.
func scalePixel(pixel, factor uint32) uint32 {
	const evenBytes, half = 0x00ff00ff, 0x00800080
	even, odd := pixel&evenBytes*factor+half, pixel>>8&evenBytes*factor+half
	return (even+even>>8&evenBytes)>>8&evenBytes | (odd+odd>>8&evenBytes)&^evenBytes
}

// blendPixel draws a premultiplied pixel over the first four bytes of target.
func blendPixel(target []byte, source uint32) {
	if source < 0xff<<24 {
		source += scalePixel(binary.LittleEndian.Uint32(target), ^source>>24)
	}
	binary.LittleEndian.PutUint32(target, source)
}

// Composite draws sprites over target in order.
func Composite(target *image.RGBA, sprites []Sprite) {
	for _, sprite := range sprites {
		area := sprite.Image.Rect.Add(sprite.Position).Intersect(target.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			row := target.Pix[target.PixOffset(area.Min.X, y):][:4*area.Dx()]
			source := sprite.Image.Pix[sprite.Image.PixOffset(area.Min.X-sprite.Position.X, y-sprite.Position.Y):]
			for offset := 0; offset < len(row); offset += 4 {
				if pixel := binary.LittleEndian.Uint32(source[offset:]); pixel != 0 {
					blendPixel(row[offset:], pixel)
				}
			}
		}
	}
}

// fillMask draws fill over target through mask, which is translated by origin.
func fillMask(target *image.RGBA, mask *image.Alpha, origin image.Point, fill color.RGBA) {
	pixel := binary.LittleEndian.Uint32([]byte{fill.R, fill.G, fill.B, fill.A})
	area := mask.Rect.Add(origin).Intersect(target.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := target.Pix[target.PixOffset(area.Min.X, y):]
		for x, coverage := range mask.Pix[mask.PixOffset(area.Min.X-origin.X, y-origin.Y):][:area.Dx()] {
			if coverage != 0 {
				blendPixel(row[4*x:], scalePixel(pixel, uint32(coverage)))
			}
		}
	}
}

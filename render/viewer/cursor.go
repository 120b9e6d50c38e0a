package viewer

import (
	"image"
	"image/color"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
)

// Cursor is an arrow with a name beside it, drawn once for each side that the name may be on.
type Cursor [4]adapter.Image

// The bits of an index into a Cursor.
const flipXBit, flipYBit = 1, 2

// NewCursor draws a participant's cursor.
func NewCursor(name string, rgb [3]int) (c Cursor) {
	characters := []rune(name)
	fillColor := color.RGBA{uint8(rgb[0]), uint8(rgb[1]), uint8(rgb[2]), 255}
	for side := range c {
		c[side] = drawCursor(characters[:min(len(characters), protocol.MaxNameLength)], fillColor, side)
	}
	return c
}

// At puts the arrow's tip on a pixel of a window, flipped if the name would cross an edge.
func (c *Cursor) At(tip, window image.Point) adapter.Badge {
	side, width, height := 0, c[0].Width, c[0].Height
	if tip.X+width > window.X && tip.X >= width {
		side, tip.X = side|flipXBit, tip.X+1-width
	}
	if tip.Y+height > window.Y && tip.Y >= height {
		side, tip.Y = side|flipYBit, tip.Y+1-height
	}
	return adapter.Badge{X: tip.X, Y: tip.Y, Image: c[side]}
}

func drawCursor(name []rune, fillColor color.RGBA, side int) adapter.Image {
	const arrowSize, margin = 18, 4
	label := image.Rect(0, 0, cellWidth*len(name)+2*margin, cellHeight+2).Add(image.Pt(arrowSize*2/3, arrowSize*5/6))
	size := label.Max
	flipRectangle := func(r image.Rectangle) image.Rectangle {
		if side&flipXBit != 0 {
			r.Min.X, r.Max.X = size.X-r.Max.X, size.X-r.Min.X
		}
		if side&flipYBit != 0 {
			r.Min.Y, r.Max.Y = size.Y-r.Max.Y, size.Y-r.Min.Y
		}
		return r
	}
	canvas, outlineColor := image.NewRGBA(image.Rectangle{Max: size}), color.RGBA{16, 18, 24, 255}
	label = flipRectangle(label)
	fillRectangle(canvas, label, outlineColor)
	fillRectangle(canvas, label.Inset(1), fillColor)
	drawText(canvas, label.Min.Add(image.Pt(margin, 1)), string(name), outlineColor)
	for y := range arrowSize {
		width := min(y, 5*(arrowSize-1-y)/2)
		fillRectangle(canvas, flipRectangle(image.Rect(0, y, width+1, y+1)), outlineColor)
		if edge := 1 + min(max(y-width, 0), 2); width > edge {
			fillRectangle(canvas, flipRectangle(image.Rect(1, y, width+1-edge, y+1)), fillColor)
		}
	}
	return adapter.Image{Width: size.X, Height: size.Y, Data: canvas.Pix}
}

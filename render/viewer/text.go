package viewer

import (
	"image"
	"image/color"
	"image/draw"
	"sync"

	"github.com/sequa-engine/sequa/render/text"
)

// The size of one character, in pixels.
const cellWidth, cellHeight = 8, 17

var (
	faceMutex sync.Mutex // a face has a glyph cache, and each viewer has its own goroutine
	getFace   = sync.OnceValue(func() *text.Face { return text.NewFace(text.Monospace, 13.34) })
)

func fillRectangle(canvas *image.RGBA, area image.Rectangle, fill color.RGBA) {
	draw.Draw(canvas, area, image.NewUniform(fill), image.Point{}, draw.Src)
}

func drawText(canvas *image.RGBA, topLeft image.Point, line string, fill color.RGBA) {
	const baseline = 13
	faceMutex.Lock()
	defer faceMutex.Unlock()
	getFace().DrawText(canvas, topLeft.Add(image.Pt(0, baseline)), line, fill)
}

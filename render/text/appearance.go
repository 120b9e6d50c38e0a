package text

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"sync"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/srgb"
)

const (
	emPerLineHeight = 0.82
	maxLineHeight   = 4096 // in pixels
	barBorder       = 2    // in HUD units
)

// backdropColor is that of a text's outline, and of a bar's border and empty part.
var backdropColor = color.RGBA{A: 190}

// appearance is all that determines the pixels of a HUD element.
type appearance struct {
	size    image.Point
	padding int             // around size
	crop    image.Rectangle // the part to rasterize
	color   color.NRGBA

	filledWidth int // of a bar

	face       *Face // nil for a bar
	text       string
	lineHeight int
	alignment  int // of lines: 0 is left, 1 is center, 2 is right
}

// encodeColor searches the decoded values, which unlike srgb.Encode's result are the same on every CPU.
func encodeColor(linear scene.Color) color.NRGBA {
	table := getLinearValues()
	encode := func(value float32) uint8 {
		code, _ := slices.BinarySearch(table[:255], value)
		if code > 0 && value-table[code-1] < table[code]-value {
			code--
		}
		return uint8(code)
	}
	alpha := uint8(geom.Mul(geom.Clamp(linear.A, 0, 1), 255) + 0.5)
	return color.NRGBA{encode(linear.R), encode(linear.G), encode(linear.B), alpha}
}

var getLinearValues = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for code := range table {
		table[code] = srgb.Decode(uint8(code))
	}
	return &table
})

// computeFilledWidth rounds so that a bar looks empty or full only when it is.
func computeFilledWidth(fraction float32, width int) int {
	filledWidth := roundToInt(geom.Mul(fraction, float32(width)))
	if fraction > 0 && fraction < 1 {
		return max(min(filledWidth, width-1), 1)
	}
	return filledWidth
}

func (a *appearance) setText(text string, face *Face, lineHeight int) {
	a.face, a.text, a.lineHeight = face, text, lineHeight
	a.padding = face.OutlineWidth() + (lineHeight+7)/8 // accents and some glyphs extend beyond the line's box
	for line := range strings.SplitSeq(text, "\n") {
		a.size = image.Pt(max(a.size.X, face.MeasureWidth(line)), a.size.Y+lineHeight)
	}
}

func (a *appearance) rasterize() *image.RGBA {
	target := image.NewRGBA(a.crop)
	opaque := color.RGBA{a.color.R, a.color.G, a.color.B, 255}
	if a.face == nil {
		draw.Draw(target, target.Rect, image.NewUniform(backdropColor), image.Point{}, draw.Src)
		draw.Draw(target, image.Rect(0, 0, a.filledWidth, a.size.Y), image.NewUniform(opaque), image.Point{}, draw.Src)
	} else {
		a.drawLines(target, a.face.DrawOutline, selectOutlineColor(opaque))
		a.drawLines(target, a.face.DrawText, opaque)
	}
	if a.color.A < 255 {
		for index, value := range target.Pix {
			target.Pix[index] = uint8((int(value)*int(a.color.A) + 127) / 255)
		}
	}
	target.Rect = target.Rect.Sub(target.Rect.Min)
	return target
}

// selectOutlineColor contrasts with the text: it is light for nearly black text.
func selectOutlineColor(text color.RGBA) color.RGBA {
	if max(text.R, text.G, text.B) < 80 {
		return color.RGBA{backdropColor.A, backdropColor.A, backdropColor.A, backdropColor.A}
	}
	return backdropColor
}

func (a *appearance) drawLines(
	target *image.RGBA, drawLine func(*image.RGBA, image.Point, string, color.RGBA), fill color.RGBA,
) {
	baseline := (a.lineHeight*4 + 2) / 5
	for line := range strings.SplitSeq(a.text, "\n") {
		drawLine(target, image.Pt((a.size.X-a.face.MeasureWidth(line))*a.alignment/2, baseline), line, fill)
		baseline += a.lineHeight
	}
}

// Package text draws text, and turns a scene's HUD into images that any adapter can composite.
//
// Pixels are the same on every CPU. Colors and images are sRGB-encoded and premultiplied, and are composited in
// that space.
package text

import (
	"image"
	"image/color"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Font is a built-in typeface. Each has Latin, Greek and Cyrillic letters, and draws a box for any other character.
type Font int

// The fonts. A character of Monospace is 0.6 em wide.
const (
	Proportional Font = iota
	Monospace
)

var fontLoaders = [...]func() (*sfnt.Font, error){
	Proportional: sync.OnceValues(func() (*sfnt.Font, error) { return sfnt.Parse(gobold.TTF) }),
	Monospace:    sync.OnceValues(func() (*sfnt.Font, error) { return sfnt.Parse(gomonobold.TTF) }),
}

const (
	maxOutlineWidth = 6       // in pixels
	maxCachedPixels = 8 << 20 // of one face's glyph masks
)

// Face is a font at one size, with a cache of glyphs. It is for one goroutine.
type Face struct {
	font             *sfnt.Font
	size             fixed.Int26_6
	buffer           sfnt.Buffer
	glyphs           map[rune]*glyph
	cachedPixelCount int
}

// glyph has its origin on the baseline. Its masks are nil until they are first drawn.
type glyph struct {
	index         sfnt.GlyphIndex
	advance       int
	bounds        image.Rectangle
	fill, outline *image.Alpha
}

// NewFace returns a face whose em is size pixels.
func NewFace(typeface Font, size float32) *Face {
	parsed, _ := fontLoaders[typeface]() // the embedded fonts are valid
	return &Face{font: parsed, size: fixed.Int26_6(size * 64), glyphs: map[rune]*glyph{}}
}

// OutlineWidth returns how many pixels DrawOutline extends beyond the glyphs.
func (f *Face) OutlineWidth() int { return min(max((f.size/14).Round(), 1), maxOutlineWidth) }

func (f *Face) getGlyph(character rune) *glyph {
	found := f.glyphs[character]
	if found == nil {
		// These fail only for a corrupt font. A missing character has index 0, which is the box.
		index, _ := f.font.GlyphIndex(&f.buffer, character)
		bounds, advance, _ := f.font.GlyphBounds(&f.buffer, index, f.size, font.HintingNone)
		found = &glyph{
			index: index, advance: advance.Round(),
			bounds: image.Rect(bounds.Min.X.Floor(), bounds.Min.Y.Floor(), bounds.Max.X.Ceil(), bounds.Max.Y.Ceil()),
		}
		f.glyphs[character] = found
	}
	return found
}

// MeasureWidth returns the width of one line of text in pixels.
func (f *Face) MeasureWidth(line string) (width int) {
	for _, character := range line {
		width += f.getGlyph(character).advance
	}
	return width
}

// DrawText draws one line of text. origin is the left end of its baseline.
func (f *Face) DrawText(target *image.RGBA, origin image.Point, line string, fill color.RGBA) {
	f.drawGlyphs(target, origin, line, fill, 0)
}

// DrawOutline draws the line dilated by OutlineWidth. Text drawn over that is legible on any background.
func (f *Face) DrawOutline(target *image.RGBA, origin image.Point, line string, fill color.RGBA) {
	f.drawGlyphs(target, origin, line, fill, f.OutlineWidth())
}

func (f *Face) drawGlyphs(target *image.RGBA, origin image.Point, line string, fill color.RGBA, dilation int) {
	for _, character := range line {
		current := f.getGlyph(character)
		if !current.bounds.Empty() && current.bounds.Inset(-dilation).Add(origin).Overlaps(target.Rect) {
			fillMask(target, f.getMask(current, dilation), origin, fill)
		}
		origin.X += current.advance
	}
}

func (f *Face) getMask(current *glyph, dilation int) *image.Alpha {
	if current.fill == nil {
		if f.cachedPixelCount > maxCachedPixels {
			clear(f.glyphs)
			f.cachedPixelCount = 0
		}
		segments, _ := f.font.LoadGlyph(&f.buffer, current.index, f.size, nil) // fails only for a corrupt font
		current.fill = rasterizeSegments(segments, current.bounds)
		f.cachedPixelCount += len(current.fill.Pix)
	}
	if dilation == 0 {
		return current.fill
	}
	if current.outline == nil {
		current.outline = dilateMask(current.fill, dilation)
	}
	return current.outline
}

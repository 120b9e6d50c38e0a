package viewer

import (
	"image"
	"image/color"
	"slices"
	"unicode/utf8"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
)

const (
	padding        = 6
	maxColumns     = 72
	maxNoticeLines = 6
	timelineWidth  = 44 * cellWidth
)

// TextStyle selects a text color.
type TextStyle int

// The text styles.
const (
	StylePlain TextStyle = iota
	StyleFaint
	StyleNotice
	StyleError
)

var (
	styleColors = [...]color.RGBA{
		StylePlain: {255, 255, 255, 255}, StyleFaint: {190, 200, 212, 255},
		StyleNotice: {255, 220, 90, 255}, StyleError: {255, 130, 120, 255},
	}
	backgroundColor = color.RGBA{8, 10, 16, 200}
)

// Line is a row of a panel: text, or a timeline.
type Line struct {
	Text     string
	Style    TextStyle
	Timeline timeline
}

// timeline is a replay's progress and marks, in pixels.
type timeline struct {
	isVisible   bool
	playedWidth int
	marks       [timelineWidth/64 + 1]uint64
}

func newTimeline(tick uint64, state protocol.Transport) timeline {
	tickToPixel := func(tick uint64) int {
		last := max(uint64(state.Replay.LastTick), 1)
		return int(float64(min(tick, last)) / float64(last) * timelineWidth)
	}
	line := timeline{isVisible: true, playedWidth: tickToPixel(tick)}
	for _, mark := range state.Marks {
		line.marks[tickToPixel(uint64(mark))/64] |= 1 << (tickToPixel(uint64(mark)) % 64)
	}
	return line
}

// wrapText breaks text at spaces where it can.
func wrapText(text string, style TextStyle) (lines []Line) {
	for rest := []rune(text); len(rest) > 0 && len(lines) < maxNoticeLines; {
		end := min(len(rest), maxColumns)
		for i := end; end < len(rest) && i > 0; i-- {
			if rest[i-1] == ' ' {
				end = i
				break
			}
		}
		lines, rest = append(lines, Line{Text: string(rest[:end]), Style: style}), rest[end:]
	}
	return lines
}

// Panel renders lines to an image, and caches it until they change.
type Panel struct {
	lines    []Line
	rendered adapter.Image
	version  uint32
}

// Draw returns the image, premultiplied, and a number that changes when it does. No lines give no image.
func (p *Panel) Draw(lines []Line) (adapter.Image, uint32) {
	if slices.Equal(lines, p.lines) {
		return p.rendered, p.version
	}
	p.lines, p.version = lines, p.version+1
	p.rendered.Data = p.rendered.Data[:0]
	if len(lines) == 0 {
		return p.rendered, p.version
	}
	width := 0
	for _, line := range lines {
		width = max(width, cellWidth*utf8.RuneCountInString(line.Text))
		if line.Timeline.isVisible {
			width = max(width, timelineWidth)
		}
	}
	p.rendered.Width, p.rendered.Height = width+2*padding, len(lines)*cellHeight+2*padding
	size := 4 * p.rendered.Width * p.rendered.Height
	p.rendered.Data = slices.Grow(p.rendered.Data, size)[:size]
	canvas := p.rendered.RGBA()
	fillRectangle(canvas, canvas.Rect, backgroundColor)
	for row, line := range lines {
		corner := image.Pt(padding, padding+row*cellHeight)
		drawText(canvas, corner, line.Text, styleColors[line.Style])
		line.Timeline.draw(canvas, corner)
	}
	return p.rendered, p.version
}

func (t timeline) draw(canvas *image.RGBA, corner image.Point) {
	if !t.isVisible {
		return
	}
	fillRectangle(canvas, image.Rect(0, 6, timelineWidth, 11).Add(corner), color.RGBA{80, 88, 100, 255})
	fillRectangle(canvas, image.Rect(0, 6, t.playedWidth, 11).Add(corner), styleColors[StylePlain])
	for x := range timelineWidth + 1 {
		if t.marks[x/64]&(1<<(x%64)) != 0 {
			fillRectangle(canvas, image.Rect(x-1, 2, x+2, 15).Add(corner), styleColors[StyleNotice])
		}
	}
}

package messagebox

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// The layout, in characters and pixels. The window fits an 800x600 screen.
const (
	columnCount     = 80
	maxSectionLines = 12
	cellWidth       = 9
	cellHeight      = 20
	margin          = 20
)

var (
	backgroundColor = color.RGBA{24, 26, 34, 255}
	titleColor      = color.RGBA{255, 130, 120, 255}
	highlightColor  = color.RGBA{255, 220, 90, 255}
	textColor       = color.RGBA{255, 255, 255, 255}
)

// wrapText breaks text into at most maxSectionLines lines, at spaces where possible.
func wrapText(text string) (lines []string) {
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(strings.TrimSpace(text), "\t", "  "), "\n") {
		rest := []rune(paragraph)
		for len(rest) > columnCount {
			end := columnCount
			for index, character := range slices.Backward(rest[columnCount/2 : columnCount]) {
				if character == ' ' {
					end = columnCount/2 + index + 1
					break
				}
			}
			lines, rest = append(lines, string(rest[:end])), rest[end:]
		}
		lines = append(lines, string(rest))
	}
	return lines[:min(len(lines), maxSectionLines)]
}

// drawMessage returns the window's content.
func drawMessage(message Message) (*image.RGBA, error) {
	typeface, err := opentype.Parse(gomonobold.TTF)
	if err != nil {
		return nil, err
	}
	const glyphWidthInEms = 0.6
	face, err := opentype.NewFace(typeface,
		&opentype.FaceOptions{Size: cellWidth / glyphWidthInEms, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, err
	}
	sections := []struct {
		lines []string
		color color.RGBA
	}{
		{wrapText(message.Title), titleColor},
		{wrapText(message.Highlight), highlightColor},
		{wrapText(message.Details), textColor},
		{wrapText("F9: " + message.ActionName + "    Esc: close"), highlightColor},
	}
	rowCount := len(sections) - 1
	for _, section := range sections {
		rowCount += len(section.lines)
	}
	canvas := image.NewRGBA(image.Rect(0, 0, columnCount*cellWidth+2*margin, rowCount*cellHeight+2*margin))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(backgroundColor), image.Point{}, draw.Src)
	baseline := margin + cellHeight*3/4
	for _, section := range sections {
		for _, line := range section.lines {
			drawer := font.Drawer{Dst: canvas, Src: image.NewUniform(section.color), Face: face}
			drawer.Dot = fixed.P(margin, baseline)
			drawer.DrawString(line)
			baseline += cellHeight
		}
		baseline += cellHeight
	}
	return canvas, nil
}

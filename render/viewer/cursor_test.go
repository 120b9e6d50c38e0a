package viewer

import (
	"bytes"
	"image"
	"testing"
)

func TestACursorStaysInTheWindowWithItsTipAtThePosition(t *testing.T) {
	cursor, window := NewCursor("Łukasz", [3]int{255, 0, 0}), image.Rect(0, 0, 320, 180)
	for _, tip := range []image.Point{{0, 0}, {319, 0}, {0, 179}, {319, 179}, {160, 90}} {
		badge := cursor.At(tip, window.Max)
		corner, rendered := image.Pt(badge.X, badge.Y), badge.RGBA()
		at := tip.Sub(corner)
		if !rendered.Rect.Add(corner).In(window) || rendered.RGBAAt(at.X, at.Y).A != 255 {
			t.Errorf("the cursor at %v covers %v, expected it inside %v with an opaque tip",
				tip, rendered.Rect.Add(corner), window)
		}
	}
}

func TestNonASCIICharactersHaveGlyphs(t *testing.T) {
	for _, character := range []string{"ë", "И", "λ", "李"} {
		if bytes.Equal(NewCursor(character, [3]int{255, 0, 0})[0].Data, NewCursor(" ", [3]int{255, 0, 0})[0].Data) {
			t.Errorf("%q is drawn blank, expected a glyph", character)
		}
	}
}

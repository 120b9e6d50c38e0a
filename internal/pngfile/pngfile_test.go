package pngfile

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"
)

func TestTheStandardDecoderReadsEveryWidthAsOpaque(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for width := 1; width <= 13; width++ {
		source := image.NewRGBA(image.Rect(0, 0, width, 3))
		_, _ = random.Read(source.Pix) // cannot fail
		var file bytes.Buffer
		if err := Encode(&file, source); err != nil {
			t.Fatalf("width %d: encoding error = %v, expected none", width, err)
		}
		decoded, err := png.Decode(&file)
		if err != nil {
			t.Fatalf("width %d: decoding error = %v, expected none", width, err)
		}
		for index := range 3 * width {
			x, y := index%width, index/width
			expected := source.RGBAAt(x, y)
			expected.A = 255
			if actual := decoded.At(x, y); actual != color.Color(expected) {
				t.Fatalf("width %d: pixel %d, %d = %v, expected %v", width, x, y, actual, expected)
			}
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	source := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	for index := range source.Pix {
		source.Pix[index] = byte(index / 64)
	}
	for b.Loop() {
		_ = Encode(io.Discard, source) // io.Discard cannot fail
	}
}

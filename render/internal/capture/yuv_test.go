package capture

import (
	"image"
	"math"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestConversionToI420FollowsBT709(t *testing.T) {
	const redWeight, blueWeight = 0.2126, 0.0722
	random := testkit.NewRandom(1)
	for _, size := range []image.Point{{1, 1}, {2, 2}, {5, 4}, {8, 3}, {33, 17}} {
		source := image.NewRGBA(image.Rectangle{Max: size})
		for index := range source.Pix {
			source.Pix[index] = []byte{0, 255, byte(random.Uint32())}[random.IntN(3)]
		}
		planes, width, height := convertToI420(source, nil), size.X+size.X%2, size.Y+size.Y%2
		expected := make([]float64, width*height*3/2)
		for index := range width * height {
			x, y := index%width, index/width
			pixel := source.RGBAAt(min(x, size.X-1), min(y, size.Y-1))
			red, green, blue := float64(pixel.R)/255, float64(pixel.G)/255, float64(pixel.B)/255
			luma := redWeight*red + (1-redWeight-blueWeight)*green + blueWeight*blue
			chromaIndex := width*height + y/2*width/2 + x/2
			expected[index] = 16 + 219*luma
			expected[chromaIndex] += (128 + 112*(blue-luma)/(1-blueWeight)) / 4
			expected[chromaIndex+width*height/4] += (128 + 112*(red-luma)/(1-redWeight)) / 4
		}
		if len(planes) != len(expected) {
			t.Fatalf("size %v: byte count = %d, expected %d", size, len(planes), len(expected))
		}
		for index, actual := range planes {
			if math.Abs(float64(actual)-expected[index]) > 0.51 {
				t.Fatalf("size %v: byte %d = %d, expected %.2f", size, index, actual, expected[index])
			}
		}
	}
}

func BenchmarkConvertToI420(b *testing.B) {
	source := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	var planes []byte
	for b.Loop() {
		planes = convertToI420(source, planes)
	}
}

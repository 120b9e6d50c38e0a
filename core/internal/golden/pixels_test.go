package golden

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

var (
	red   = color.RGBA{200, 60, 60, 255}
	green = color.RGBA{60, 131, 60, 255} // as bright as red
)

func fillRectangle(target *image.RGBA, area image.Rectangle, fill color.RGBA) {
	draw.Draw(target, area, image.NewUniform(fill), image.Point{}, draw.Src)
}

func drawDisc(target *image.RGBA, centerX, centerY, diameter float64, fill color.RGBA) *image.RGBA {
	for y := int(centerY - diameter); y <= int(centerY+diameter); y++ {
		for x := int(centerX - diameter); x <= int(centerX+diameter); x++ {
			if math.Hypot(float64(x)-centerX, float64(y)-centerY) <= diameter/2 {
				target.SetRGBA(x, y, fill)
			}
		}
	}
	return target
}

// newShiftedBackground draws a gradient, with grid lines and discs that are moved by shift.
func newShiftedBackground(width, height int, shift image.Point) *image.RGBA {
	result := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			pixel := color.RGBA{uint8(40 + 40*x/width), uint8(110 + 40*y/height), 180, 255}
			if (x+shift.X)%40 == 20 || (y+shift.Y)%40 == 20 {
				pixel = color.RGBA{20, 50, 90, 255}
			}
			result.SetRGBA(x, y, pixel)
		}
	}
	random := testkit.NewRandom(1)
	for range width / 40 {
		x, y := width/2+random.IntN(width/3), height/4+random.IntN(height/2)
		diameter := float64(5 + random.IntN(height/8))
		fill := color.RGBA{230, uint8(random.IntN(240)), 120, 255}
		drawDisc(result, float64(x-shift.X), float64(y-shift.Y), diameter, fill)
	}
	return result
}

func newBackground(width, height int) *image.RGBA {
	return newShiftedBackground(width, height, image.Point{})
}

// addDriverNoise adds rounding errors everywhere, and strayCount white pixels.
func addDriverNoise(target *image.RGBA, strayCount int) *image.RGBA {
	random := testkit.NewRandom(2)
	for index, level := range target.Pix {
		if index%4 != 3 {
			target.Pix[index] = uint8(min(max(int(level)+random.IntN(9)-4, 0), 255))
		}
	}
	for range strayCount {
		target.SetRGBA(random.IntN(target.Rect.Dx()), random.IntN(target.Rect.Dy()), color.RGBA{255, 255, 255, 255})
	}
	return target
}

// countDifferingPixels compares two images of an unchanged scene.
func countDifferingPixels(a, b *image.RGBA) int {
	states, _ := findChangedPixels(a, b, channelTolerance)
	return removeDriverNoise(states, a, b)
}

func TestRoundingShiftedEdgesAndAFewStrayPixelsMatch(t *testing.T) {
	for index := range 9 {
		shift := image.Pt(index%3-1, index/3-1)
		actual := addDriverNoise(newShiftedBackground(640, 360, shift), 12)
		if count := countDifferingPixels(newBackground(640, 360), actual); count != 0 {
			t.Errorf("with edges shifted by %v, differing pixel count = %d, expected 0", shift, count)
		}
	}
}

func TestOneSmallObjectIsDetectedAtAnyPosition(t *testing.T) {
	random := testkit.NewRandom(3)
	for range 200 {
		x, y := float64(random.Between(10, 45)), float64(random.Between(10, 60))
		diameter := float64(random.Between(6, 8))
		offsetY, offsetX := math.Sincos(float64(random.Between(0, 2*math.Pi)))
		expected := drawDisc(newBackground(128, 72), x, y, diameter, red)
		for change, actual := range map[string]*image.RGBA{
			"missing":   newBackground(128, 72),
			"recolored": drawDisc(newBackground(128, 72), x, y, diameter, green),
			"moved":     drawDisc(newBackground(128, 72), x+3*offsetX, y+3*offsetY, diameter, red),
		} {
			if countDifferingPixels(expected, actual) == 0 || countDifferingPixels(actual, expected) == 0 {
				t.Errorf("a %s disc of diameter %.1f at %.1f, %.1f matches, expected a failure", change, diameter, x, y)
			}
		}
	}
}

func TestALargeImageDoesNotHideASmallObject(t *testing.T) {
	for _, size := range []image.Point{{1280, 720}, {3840, 2160}} {
		expected, actual := newBackground(size.X, size.Y), newBackground(size.X, size.Y)
		fillRectangle(expected, image.Rect(40, 40, 46, 46), red)
		if count := countDifferingPixels(expected, actual); count != 36 {
			t.Errorf("at %v, differing pixel count = %d, expected 36", size, count)
		}
	}
}

func TestScatteredPixelsFailOnceThereAreEnough(t *testing.T) {
	for dotCount, expected := range map[int]int{23: 0, 24: 24, 943: 943} {
		dotted := newBackground(320, 180)
		for index := range dotCount {
			dotted.SetRGBA(index%64*5, index/64*5, red)
		}
		if count := countDifferingPixels(dotted, newBackground(320, 180)); count != expected {
			t.Errorf("with %d dots, differing pixel count = %d, expected %d", dotCount, count, expected)
		}
	}
}

func TestTheThresholdsAreTheDocumentedOnes(t *testing.T) {
	for _, test := range []struct {
		area     image.Rectangle
		level    uint8
		expected int
	}{
		{image.Rect(0, 0, 64, 64), 8, 0},
		{image.Rect(0, 0, 64, 64), 9, 64 * 64},
		{image.Rect(0, 63, 5, 64), 100, 0},
		{image.Rect(0, 63, 6, 64), 100, 6},
	} {
		for channel := range 3 {
			a, b := image.NewRGBA(image.Rect(0, 0, 64, 64)), image.NewRGBA(image.Rect(0, 0, 64, 64))
			var fill rgb
			fill[channel] = test.level
			fillRectangle(b, test.area, color.RGBA{fill[0], fill[1], fill[2], 255})
			forward, backward := countDifferingPixels(a, b), countDifferingPixels(b, a)
			if forward != test.expected || backward != test.expected {
				t.Errorf("%v in %v: counts = %d and %d, expected %d", fill, test.area, forward, backward, test.expected)
			}
		}
	}
}

func TestATinyDifferenceIsOutlined(t *testing.T) {
	expected := newBackground(1280, 720)
	states, _ := findChangedPixels(expected, drawDisc(newBackground(1280, 720), 200, 200, 6, red), channelTolerance)
	difference := drawDifference(expected, states)
	if actual := difference.RGBAAt(200, 200); actual != differenceColor {
		t.Errorf("color of the differing pixel = %v, expected %v", actual, differenceColor)
	}
	var bounds image.Rectangle
	for index := range 1280 * 720 {
		if x, y := index%1280, index/1280; difference.RGBAAt(x, y) == outlineColor {
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	inner, outer := image.Rect(185, 185, 215, 215), image.Rect(150, 150, 250, 250)
	if !inner.In(bounds) || !bounds.In(outer) {
		t.Errorf("outline bounds = %v, expected between %v and %v", bounds, inner, outer)
	}
}

func BenchmarkComparePixels(b *testing.B) {
	expected := newBackground(1280, 720)
	for name, actual := range map[string]*image.RGBA{
		"identical": newBackground(1280, 720), "noisy": addDriverNoise(newBackground(1280, 720), 12),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				countDifferingPixels(expected, actual)
			}
		})
	}
}

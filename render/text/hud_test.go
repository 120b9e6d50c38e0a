package text

import (
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/drawlist"
)

func applyCommands(state *scene.State, appendCommands func(*scene.Batch)) *scene.State {
	var batch scene.Batch
	appendCommands(&batch)
	testkit.Check(state.Apply(batch))
	return state
}

// newState names the elements in order.
func newState(elements ...scene.HUDElement) *scene.State {
	return applyCommands(scene.NewState(), func(batch *scene.Batch) {
		for index, element := range elements {
			batch.SetHUD(fmt.Sprintf("element%04d", index), element)
		}
	})
}

func drawHUD(state *scene.State, width, height int) *image.RGBA {
	target := image.NewRGBA(image.Rect(0, 0, width, height))
	Composite(target, new(HUD).Layout(state, new(drawlist.NewView(state.Camera(), width, height))))
	return target
}

// findBounds returns the bounds of the pixels that have exactly that color.
func findBounds(pixels *image.RGBA, fill color.RGBA) (bounds image.Rectangle) {
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			if pixels.RGBAAt(x, y) == fill {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

var opaqueRed = color.RGBA{R: 255, A: 255}

func newRedBar(anchor scene.Anchor, value float32) scene.HUDElement {
	bar := scene.BarAt(anchor, value, 1)
	bar.Color = scene.RGB(1, 0, 0)
	return bar
}

func TestBarIsAnchoredAndScalesWithTheImage(t *testing.T) {
	shifted := newRedBar(scene.TopLeft, 0.25)
	shifted.Offset = [2]float32{100, 50}
	for _, test := range []struct {
		bar      scene.HUDElement
		expected image.Rectangle // at 1280 by 720
	}{
		{newRedBar(scene.TopLeft, 1), image.Rect(16, 16, 256, 36)},
		{newRedBar(scene.Center, 0.5), image.Rect(520, 350, 640, 370)},
		{newRedBar(scene.BottomRight, 7), image.Rect(1024, 684, 1264, 704)},
		{newRedBar(scene.Top, 0), image.Rectangle{}},
		{shifted, image.Rect(116, 66, 176, 86)},
	} {
		for _, divisor := range []int{1, 2} {
			actual := findBounds(drawHUD(newState(test.bar), 1280/divisor, 720/divisor), opaqueRed)
			expected := image.Rectangle{test.expected.Min.Div(divisor), test.expected.Max.Div(divisor)}
			if actual != expected {
				t.Errorf("bounds of %+v at 1/%d scale = %v, expected %v", test.bar, divisor, actual, expected)
			}
		}
	}
}

func TestHigherLayerIsDrawnLastAndAlphaIsPremultiplied(t *testing.T) {
	upper, lower := newRedBar(scene.Center, 1), newRedBar(scene.Center, 1)
	upper.Layer, upper.Color = 1, scene.Color{G: 0.5, A: 0.5}
	actual, expected := drawHUD(newState(upper, lower), 320, 180).RGBAAt(160, 90), color.RGBA{127, 94, 0, 255}
	if actual != expected {
		t.Errorf("center pixel = %v, expected %v", actual, expected)
	}
}

func TestLabelIsAboveItsObjectWhileThatIsInView(t *testing.T) {
	label := newRedBar(scene.BottomRight, 1)
	label.Object = 7
	camera := scene.LookAt(geom.V(0, 0, 10), geom.Vec3{})
	camera.OrthographicHeight = 7.2 // 100 pixels per meter
	box := scene.Object{ID: 7, Transform: scene.At(geom.V(2, 0, 0)), Size: geom.V(1, 2, 1), Color: scene.RGB(1, 1, 1)}
	behind, hidden, other := box, box, box
	behind.Position.Z, hidden.Hidden, other.ID = 20, true, 8
	for object, expected := range map[scene.Object]image.Rectangle{
		box: image.Rect(720, 234, 960, 254), behind: {}, hidden: {}, other: {},
	} {
		state := applyCommands(newState(label), func(batch *scene.Batch) {
			batch.SetCamera(&camera)
			batch.Create(&object)
		})
		if actual := findBounds(drawHUD(state, 1280, 720), opaqueRed); actual != expected {
			t.Errorf("bounds of the label of %+v = %v, expected %v", object, actual, expected)
		}
	}
}

func TestTextIsRasterizedOnlyWhenItChanges(t *testing.T) {
	var hud HUD
	state, view := newState(scene.TextAt(scene.Top, "Coins {coins}")), drawlist.NewView(scene.DefaultCamera(), 640, 360)
	layoutWith := func(name string, value float64) *image.RGBA {
		applyCommands(state, func(batch *scene.Batch) { batch.SetVariable(name, scene.Number(value)) })
		return hud.Layout(state, &view)[0].Image
	}
	first := layoutWith("coins", 1)
	if layoutWith("unrelated", 2) != first {
		t.Error("an unrelated variable gave a new image, expected the cached one")
	}
	if allocations := testing.AllocsPerRun(10, func() { hud.Layout(state, &view) }); allocations > 0 {
		t.Errorf("allocations per layout = %v, expected 0", allocations)
	}
	expected := new(HUD).Layout(newState(scene.TextAt(scene.Top, "Coins 25")), &view)[0].Image
	if actual := layoutWith("coins", 25); string(actual.Pix) != string(expected.Pix) {
		t.Error(`the image after setting coins differs, expected that of "Coins 25"`)
	}
}

// The reference rasterizes curves in its own way, and large glyphs in one piece.
func TestGlyphsMatchTheReferenceRasterizerAtAnySize(t *testing.T) {
	for _, size := range []int{11, 40, 900} {
		face := NewFace(Proportional, float32(size))
		options := &opentype.FaceOptions{Size: float64(size), DPI: 72}
		drawer := font.Drawer{Src: image.White, Face: testkit.Must(opentype.NewFace(face.font, options))}
		for _, character := range []string{"g", "W", "Ж", "李"} {
			bounds := image.Rect(-4, -size-4, size+4, size/3+4)
			actual, expected := image.NewRGBA(bounds), image.NewRGBA(bounds)
			face.DrawText(actual, image.Point{}, character, color.RGBA{255, 255, 255, 255})
			drawer.Dst, drawer.Dot = expected, fixed.Point26_6{}
			drawer.DrawString(character)
			difference, coverage := 0, 0
			for index, value := range expected.Pix {
				difference += int(max(value, actual.Pix[index]) - min(value, actual.Pix[index]))
				coverage += int(value)
			}
			if coverage == 0 || difference > coverage/20 {
				t.Errorf("%q at %d pixels differs by %d of %d, expected under 5%%",
					character, size, difference, coverage)
			}
		}
	}
}

func TestScalePixelRoundsEachChannel(t *testing.T) {
	for product := range uint32(256 * 256) {
		value, factor := product%256, product/256
		scaled, inverse := (value*factor+127)/255, ((255-value)*factor+127)/255
		actual := scalePixel(value*0x01000001+(255-value)*0x010100, factor)
		if expected := scaled*0x01000001 + inverse*0x010100; actual != expected {
			t.Fatalf("value %d times %d = %#x, expected %#x", value, factor, actual, expected)
		}
	}
}

// A change to these pixels invalidates users' golden images.
func TestPixelsMatchThePinnedChecksum(t *testing.T) {
	title := scene.TextAt(scene.Center, "Äg 50%\nλ")
	title.Size[1], title.Color = 90, scene.Color{R: 1, G: 0.3, A: 0.8}
	state := newState(title, scene.TextAt(scene.TopLeft, "Coins 12"), scene.BarAt(scene.Bottom, 1, 3))
	pixels := drawHUD(state, 641, 361)
	if actual, expected := crc32.ChecksumIEEE(pixels.Pix), uint32(0x0543d093); actual != expected {
		t.Errorf("checksum = %#x, expected %#x", actual, expected)
	}
}

func TestOversizedElementsNeedBoundedMemory(t *testing.T) {
	elements := make([]scene.HUDElement, scene.MaxHUDElements)
	for index := range elements {
		elements[index] = scene.TextAt(scene.Center, strings.Repeat("W", scene.MaxTextBytes))
		elements[index].Size[1], elements[index].Offset[0] = scene.MaxHUDSize, float32(9*index)
	}
	pixelCount, view := 0, drawlist.NewView(scene.DefaultCamera(), 160, 90)
	for _, sprite := range new(HUD).Layout(newState(elements...), &view) {
		pixelCount += len(sprite.Image.Pix) / 4
	}
	if limit := maxOverdraw * 160 * 90; pixelCount == 0 || pixelCount > limit {
		t.Errorf("pixel count = %d, expected 1 to %d", pixelCount, limit)
	}
}

func BenchmarkHUDWithChangingText(b *testing.B) {
	state := newState(scene.TextAt(scene.TopLeft, "Coins 12"), scene.TextAt(scene.Top, "Time {time:2}"),
		scene.BarAt(scene.BottomLeft, 2, 3))
	target, view := image.NewRGBA(image.Rect(0, 0, 1280, 720)), drawlist.NewView(scene.DefaultCamera(), 1280, 720)
	draw.Draw(target, target.Rect, image.White, image.Point{}, draw.Src)
	var hud HUD
	for tick := 0; b.Loop(); tick++ {
		applyCommands(state, func(batch *scene.Batch) { batch.SetVariable("time", scene.Number(float64(tick)/60)) })
		Composite(target, hud.Layout(state, &view))
	}
}

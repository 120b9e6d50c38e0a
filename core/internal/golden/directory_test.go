package golden

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const lfsStub = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"

// newBoxScene returns a scene with a box of each name at x.
func newBoxScene(x float32, names ...string) (batch scene.Batch) {
	for index, name := range names {
		object := scene.Object{ID: scene.ID(index + 1), Transform: scene.At(geom.V(x, 0, 0))}
		object.Visual = scene.Visual{Primitive: scene.Box, Size: geom.V(1, 1, 1), Color: scene.Color{R: 1, A: 1}}
		batch.Create(&object)
		batch.SetLabel(object.ID, scene.Label{Name: name})
	}
	return batch
}

// newFrame returns a frame whose image and scene both depend on x.
func newFrame(tick uint64, x float32, names ...string) Frame {
	return Frame{tick, drawDisc(newBackground(320, 180), 40+10*float64(x), 40, 8, red), newBoxScene(x, names...)}
}

func newDirectory(t *testing.T, frames ...Frame) Directory {
	directory := Directory{Path: filepath.Join(t.TempDir(), "golden", "run")}
	for _, frame := range frames {
		directory.writeFrame(frame)
	}
	return directory
}

func (d Directory) writeFrame(frame Frame) {
	testkit.Check(d.ApplyUpdate(testkit.Must(d.PrepareUpdate(frame))))
}

func (d Directory) writeFile(name string, contents []byte) {
	testkit.Check(os.WriteFile(filepath.Join(d.Path, name), contents, 0o666))
}

func (d Directory) readFile(name string) []byte {
	return testkit.Must(os.ReadFile(filepath.Join(d.Path, name)))
}

func (d Directory) expectFault(t *testing.T, frame Frame, expected string) {
	t.Helper()
	if actual := d.Compare(frame, true).Fault; actual != expected {
		t.Errorf("fault = %q, expected %q", actual, expected)
	}
}

func encodeStandardPNG(source image.Image) []byte {
	var file bytes.Buffer
	testkit.Check(png.Encode(&file, source))
	return file.Bytes()
}

func TestAChangedSceneWithTheSamePixelsMatches(t *testing.T) {
	frame := newFrame(120, 0, "coin")
	directory := newDirectory(t, frame)
	frame.Scene = newBoxScene(5, "other")
	result := directory.Compare(frame, true)
	if result.Tick != 120 || result.HasFailed() || result.Changes != nil || result.Images.Actual != nil {
		t.Errorf("result = %+v, expected only tick 120", result)
	}
}

func TestOneStrayPixelFailsOnlyIfTheSceneChanged(t *testing.T) {
	frame := newFrame(1, 0, "coin")
	directory := newDirectory(t, frame)
	frame.Image.SetRGBA(5, 5, red)
	frame.Scene.SetVariable("score", scene.Number(1)) // not drawn
	directory.expectFault(t, frame, "")
	frame.Scene = newBoxScene(0, "coin", "speck")
	directory.expectFault(t, frame, "1 pixel differs")
}

func TestAnExactDirectoryForgivesNothing(t *testing.T) {
	frame := newFrame(1, 0)
	directory := newDirectory(t, frame)
	directory.IsExact = true
	directory.expectFault(t, frame, "")
	frame.Image.Pix[0]++
	directory.expectFault(t, frame, "1 pixel differs")
	directory.writeFrame(frame)
	directory.expectFault(t, frame, "")
}

func TestASubImageIsCompared(t *testing.T) {
	frame := newFrame(1, 0)
	frame.Image = frame.Image.SubImage(image.Rect(30, 25, 100, 90)).(*image.RGBA)
	directory := newDirectory(t, frame)
	directory.expectFault(t, frame, "")
	fillRectangle(frame.Image, image.Rect(96, 86, 100, 90), green)
	directory.expectFault(t, frame, "16 pixels differ")
}

func TestAFailureHasImagesAndNamesTheObjectsThatChanged(t *testing.T) {
	stored, drawn := newFrame(1, 0, "coin"), newFrame(1, 1, "coin")
	result := newDirectory(t, stored).Compare(drawn, true)
	expected := []scene.Difference{{Subject: "coin", Detail: "position was [0 0 0], is [1 0 0]"}}
	if !strings.HasSuffix(result.Fault, " pixels differ") || !slices.Equal(result.Changes, expected) {
		t.Errorf("fault = %q and changes = %v, expected a pixel count and %v", result.Fault, result.Changes, expected)
	}
	if !bytes.Equal(result.Images.Expected, encodeImage(stored.Image)) ||
		!bytes.Equal(result.Images.Actual, encodeImage(drawn.Image)) || result.Images.Difference == nil {
		t.Error("the result has other images, expected the stored one, the drawn one and a difference")
	}
}

func TestTheChangesAreCappedAndTheRestCounted(t *testing.T) {
	var names []string
	for index := range maxChanges + 7 {
		names = append(names, fmt.Sprint("coin", index))
	}
	result := newDirectory(t, newFrame(1, 0, names...)).Compare(newFrame(1, 1, names...), false)
	if len(result.Changes) != maxChanges || result.SceneNote != "And 7 more." {
		t.Errorf("%d changes and note %q, expected %d and 7 more", len(result.Changes), result.SceneNote, maxChanges)
	}
}

func TestAnUnreadableSceneFileDoesNotChangeTheVerdict(t *testing.T) {
	directory := newDirectory(t, newFrame(1, 0, "coin"))
	directory.writeFile("000001.scene", []byte(lfsStub))
	result := directory.Compare(newFrame(1, 1, "coin"), false)
	if !strings.HasSuffix(result.Fault, " pixels differ") || result.Changes != nil ||
		!strings.Contains(result.SceneNote, "Git LFS") {
		t.Errorf("result = %+v, expected a pixel count, no changes and a note on Git LFS", result)
	}
}

func TestAnUnusableImageIsExplainedAndAnUpdateReplacesIt(t *testing.T) {
	frame := newFrame(1, 0)
	for expected, contents := range map[string][]byte{
		"there is no golden image":          nil,
		"Git LFS pointer":                   []byte(lfsStub),
		"not a PNG":                         []byte("something else entirely"),
		"replace it with --update":          encodeStandardPNG(frame.Image)[:200],
		"is 64x64 and the frame is 320x180": encodeStandardPNG(newBackground(64, 64)),
		"from 1 to 8192":                    encodeStandardPNG(image.NewGray(image.Rect(0, 0, 8193, 1))),
	} {
		directory := Directory{Path: t.TempDir()}
		if contents != nil {
			directory.writeFile("000001.png", contents)
		}
		fault := directory.Compare(frame, true).Fault
		if !strings.Contains(fault, expected) || !strings.Contains(fault, filepath.Join(directory.Path, "000001.png")) {
			t.Errorf("fault = %q, expected the path and %q", fault, expected)
		}
		directory.writeFrame(frame)
		directory.expectFault(t, frame, "")
	}
}

func TestAnUpdateReplacesAnImageOnlyIfItDoesNotMatch(t *testing.T) {
	frame := Frame{1, image.NewRGBA(image.Rect(0, 0, 8, 8)), newBoxScene(1, "coin")}
	fillRectangle(frame.Image, frame.Image.Rect, red)
	frame.Image.Pix[0]++
	optimized := encodeStandardPNG(image.NewPaletted(frame.Image.Rect, color.Palette{red}))
	directory := newDirectory(t, newFrame(1, 0, "coin"))
	directory.writeFile("000001.png", optimized)

	directory.writeFrame(frame)
	if !bytes.Equal(directory.readFile("000001.png"), optimized) {
		t.Error("a matching image was rewritten, expected it to stay")
	}
	if stored := testkit.Must(readSceneFile(directory.getPath(1, sceneExtension))); !bytes.Equal(stored, frame.Scene) {
		t.Errorf("stored scene = %x, expected %x", stored, frame.Scene)
	}
	fillRectangle(frame.Image, image.Rect(0, 0, 3, 3), green)
	directory.writeFrame(frame)
	if bytes.Equal(directory.readFile("000001.png"), optimized) {
		t.Error("a differing image stayed, expected it to be replaced")
	}
}

func TestAnImageThatDiffersWhenDrawnAgainIsRefused(t *testing.T) {
	directory := newDirectory(t)
	update := testkit.Must(directory.PrepareUpdate(newFrame(7, 0)))
	testkit.Check(directory.ConfirmUpdate(update, newFrame(7, 0)))
	const expected = "tick 7 gave two different images"
	if err := directory.ConfirmUpdate(update, newFrame(7, 1)); err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("error = %v, expected %q", err, expected)
	}
}

func TestAnUpdateRefusesWhatCouldNotBeReadBack(t *testing.T) {
	for name, frame := range map[string]Frame{
		"no image":         {},
		"a wide image":     {Image: image.NewRGBA(image.Rect(0, 0, 8193, 1))},
		"an invalid scene": {Image: newBackground(64, 64), Scene: scene.Batch{1}},
	} {
		if _, err := newDirectory(t).PrepareUpdate(frame); err == nil {
			t.Errorf("a frame with %s was accepted, expected an error", name)
		}
	}
}

func TestTicksAreListedInOrder(t *testing.T) {
	if ticks, err := newDirectory(t).ListTicks(); ticks != nil || err != nil {
		t.Errorf("ticks of a missing directory = %v, %v, expected none", ticks, err)
	}
	directory := newDirectory(t, newFrame(1_000_000, 0), newFrame(0, 0), newFrame(999_999, 0))
	directory.writeFile("000005.scene", nil)
	expected := []uint64{0, 999_999, 1_000_000}
	if ticks := testkit.Must(directory.ListTicks()); !slices.Equal(ticks, expected) {
		t.Errorf("ticks = %v, expected %v", ticks, expected)
	}
}

func TestPruneRemovesOnlyItsOwnFilesOfOtherTicks(t *testing.T) {
	directory := newDirectory(t, newFrame(1, 0), newFrame(2, 0), newFrame(3, 0))
	directory.writeFile("000004.scene", nil)
	expected := []string{"2.png", "0000002.png", "000002", "000002.png.bak", "000002.txt", "+00002.png", "notes.png"}
	for _, name := range expected {
		directory.writeFile(name, nil)
	}
	testkit.Check(os.Mkdir(filepath.Join(directory.Path, "000009.png"), 0o777))
	expected = append(expected, "000009.png", "000001.png", "000001.scene", "000003.png", "000003.scene")
	slices.Sort(expected)

	testkit.Check(directory.Prune([]uint64{3, 1}))
	var names []string
	for _, entry := range testkit.Must(os.ReadDir(directory.Path)) {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, expected) {
		t.Errorf("files = %v, expected %v", names, expected)
	}
}

func newFixtureFrame(x int) Frame {
	drawn := image.NewRGBA(image.Rect(0, 0, 16, 8))
	fillRectangle(drawn, drawn.Rect, green)
	fillRectangle(drawn, image.Rect(8*x, 0, 8*x+4, 4), red)
	return Frame{120, drawn, newBoxScene(float32(x), "coin")}
}

// Users keep such files for years, so the fixture must never be regenerated.
func TestFilesOfTheFirstFormatStillOpen(t *testing.T) {
	directory := Directory{Path: filepath.Join("testdata", "v1")}
	directory.expectFault(t, newFixtureFrame(0), "")
	const expected = "[coin: position was [0 0 0], is [1 0 0]]"
	if result := directory.Compare(newFixtureFrame(1), false); fmt.Sprint(result.Changes) != expected {
		t.Errorf("changes = %v with note %q, expected %s", result.Changes, result.SceneNote, expected)
	}
}

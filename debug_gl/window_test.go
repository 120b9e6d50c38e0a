package debuggl

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
)

func startWindowedAdapter(t *testing.T, width, height int) *fixture {
	runtime.LockOSThread()
	display, stopDisplay := testkit.StartDisplay("640x480")
	t.Cleanup(stopDisplay)
	t.Setenv("DISPLAY", display)
	f := &fixture{testkit.Must(New("")).(adapter.AssetLoader), scene.NewState()}
	testkit.Check(f.Start(adapter.Config{Width: width, Height: height}))
	t.Cleanup(func() { testkit.Check(f.Close()) })
	return f
}

// captureWindow returns what the X server shows in the window.
func captureWindow(size image.Point) *image.RGBA {
	x, y := glfw.GetCurrentContext().GetPos()
	arguments := fmt.Sprintf("-v error -f x11grab -draw_mouse 0 -video_size %dx%d -i %s+%d,%d -frames:v 1 "+
		"-pix_fmt rgba -f rawvideo -", size.X, size.Y, os.Getenv("DISPLAY"), x, y)
	pixels := testkit.Must(exec.Command("ffmpeg", strings.Fields(arguments)...).Output())
	return adapter.Image{Width: size.X, Height: size.Y, Data: pixels}.RGBA()
}

func TestWindowShowsTheColorBufferWithItsHUD(t *testing.T) {
	size := image.Pt(401, 301)
	f := startWindowedAdapter(t, size.X, size.Y)
	f.replaceScene(scene.DefaultCamera(), f.loadMesh(newTerrain(20, 12, 0.5)),
		newObject(scene.Sphere, geom.V(0, 2, 0), geom.V(1, 1, 1), scene.RGB(1, 0, 0)))
	label := scene.TextAt(scene.Top, "Score {score}")
	label.Object, label.Size[1] = 2, 80
	var batch scene.Batch
	batch.SetHUD("label", label)
	batch.SetHUD("bar", scene.BarAt(scene.BottomLeft, 1, 3))
	previous := f.readColor()
	for _, score := range []float64{1, 250} {
		batch.SetVariable("score", scene.Number(score))
		f.applyBatch(batch)
		testkit.Check(f.Render(adapter.Frame{}))
		actual, expected, mismatchCount, changedCount := captureWindow(size), f.readColor(), 0, 0
		for index := range size.X * size.Y {
			x, y := index%size.X, index/size.X
			shown, read := actual.RGBAAt(x, y), expected.RGBAAt(x, y)
			if max(shown.G, read.G)-min(shown.G, read.G) > 1 { // GL and package text round differently
				mismatchCount++
			}
			if read != previous.RGBAAt(x, y) {
				changedCount++
			}
		}
		if mismatchCount > 0 || changedCount < 500 {
			t.Errorf("score %v: %d pixels differ from the color buffer and %d changed, expected 0 and 500 or more",
				score, mismatchCount, changedCount)
		}
		previous = expected
	}
}

// GLFW reports a malformed mapping as an error that its binding raises as a panic at the next event call.
func TestGLFWAcceptsDerivedMappings(t *testing.T) {
	f := startWindowedAdapter(t, 64, 64)
	for _, mapping := range []string{
		deriveKernelMapping(kernelDevices, xboxGUID, xboxName),
		deriveKernelMapping(kernelDevices, xboxGUID, "absent"),
		formatMapping(xboxGUID, strings.Repeat("é,\nab", 99), "a:b0\rab,"),
	} {
		isAccepted := glfw.UpdateGamepadMappings(mapping)
		if err := f.Render(adapter.Frame{}); err != nil || !isAccepted {
			t.Errorf("mapping %q: accepted = %v and error = %v, expected true and nil", mapping, isAccepted, err)
		}
	}
}

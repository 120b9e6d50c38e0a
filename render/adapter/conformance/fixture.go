package conformance

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
)

// The image's sides are odd, to detect padded rows and centers that are off by half a pixel.
const (
	width  = 241
	height = 161
)

// The tolerances of a color, in sRGB levels. A mesh's color is a product, which engines round at different steps.
const (
	primitiveTolerance = 1
	meshTolerance      = 4
)

// fixture is a started adapter, and a copy of the scene and the assets that it has received.
type fixture struct {
	adapter     adapter.AssetLoader
	loadsAssets bool
	state       *scene.State
	assets      asset.Library
	tick        uint64
}

// bufferSet has the pixels of each buffer, or nil for one that the adapter lacks.
type bufferSet [adapter.Instance + 1][]byte

func newFixture(started adapter.Adapter) *fixture {
	_, loadsAssets := started.(adapter.AssetLoader)
	return &fixture{adapter: adapter.AsAssetLoader(started), loadsAssets: loadsAssets, state: scene.NewState()}
}

func (f *fixture) loadAssets(assets ...asset.Asset) error {
	for _, loaded := range assets {
		if !f.loadsAssets || f.assets.Get(loaded.Hash()) != nil {
			continue
		}
		f.assets.Add(loaded)
		if err := f.adapter.LoadAsset(loaded); err != nil {
			return err
		}
	}
	return nil
}

// renderBatch applies a batch and renders a frame.
func (f *fixture) renderBatch(batch scene.Batch) error {
	if err := f.state.Apply(batch); err != nil {
		return err
	}
	if err := f.adapter.Apply(batch); err != nil {
		return err
	}
	f.tick++
	return f.adapter.Render(adapter.Frame{Tick: f.tick, Buffers: adapter.SetOf(adapter.Color)})
}

// renderScene replaces the scene and renders a frame. It gives IDs from 1 to the objects that have none.
func (f *fixture) renderScene(camera scene.Camera, objects ...scene.Object) error {
	var batch scene.Batch
	f.state.AppendClear(&batch)
	batch.SetCamera(&camera)
	for index, object := range objects {
		if object.ID == 0 {
			object.ID = scene.ID(index + 1)
		}
		batch.Create(&object)
	}
	return f.renderBatch(batch)
}

// checkScene is renderScene, then compareWithOracle.
func (f *fixture) checkScene(minCoveredPixels int, camera scene.Camera, objects ...scene.Object) error {
	if err := f.renderScene(camera, objects...); err != nil {
		return err
	}
	return f.compareWithOracle(minCoveredPixels)
}

// checkBatch is renderBatch, then compareWithOracle.
func (f *fixture) checkBatch(minCoveredPixels int, batch scene.Batch) error {
	if err := f.renderBatch(batch); err != nil {
		return err
	}
	return f.compareWithOracle(minCoveredPixels)
}

func (f *fixture) readBuffer(buffer adapter.Buffer) ([]byte, error) {
	image, err := f.adapter.Read(buffer)
	if err != nil {
		return nil, err
	}
	if image.Width != width || image.Height != height || len(image.Data) != width*height*buffer.PixelBytes() {
		return nil, fmt.Errorf("the %v buffer is %d by %d pixels in %d bytes, expected %d by %d in %d",
			buffer, image.Width, image.Height, len(image.Data), width, height, width*height*buffer.PixelBytes())
	}
	return slices.Clone(image.Data), nil
}

func (f *fixture) readAllBuffers() (buffers bufferSet, err error) {
	for buffer := adapter.Color; buffer <= adapter.Instance && err == nil; buffer++ {
		if f.adapter.Capabilities().Buffers.Has(buffer) {
			buffers[buffer], err = f.readBuffer(buffer)
		}
	}
	return buffers, err
}

// renderColor is renderScene, and returns the color buffer.
func (f *fixture) renderColor(camera scene.Camera, objects ...scene.Object) ([]byte, error) {
	if err := f.renderScene(camera, objects...); err != nil {
		return nil, err
	}
	return f.readBuffer(adapter.Color)
}

func getPixel(colors []byte, x, y int) []byte { return colors[4*(y*width+x):][:4] }

// expectColor compares one pixel with a linear color, within a tolerance in sRGB levels.
func expectColor(colors []byte, x, y int, linear vector, tolerance float64) error {
	actual := getPixel(colors, x, y)
	expected := [4]float64{encodeSRGB(linear[0]), encodeSRGB(linear[1]), encodeSRGB(linear[2]), 255}
	for channel := range expected {
		if math.Abs(float64(actual[channel])-math.Round(expected[channel])) > tolerance {
			return fmt.Errorf("pixel (%d, %d) is %v, expected %.0f", x, y, actual, expected)
		}
	}
	return nil
}

// compareWithOracle checks every buffer at each pixel that is more than half a pixel from an outline. At least
// minCoveredPixels of those must show an object.
func (f *fixture) compareWithOracle(minCoveredPixels int) error {
	buffers, err := f.readAllBuffers()
	if err != nil {
		return err
	}
	reference, coveredCount := newOracle(f.state.Camera(), f.state.Objects(), &f.assets), 0
	for index := range width * height {
		x, y := index%width, index/width
		expected, isCertain := reference.samplePixel(x, y)
		if !isCertain {
			continue
		}
		if expected.object == nil {
			expected.object = &scene.Object{}
		} else {
			coveredCount++
		}
		if err := buffers.expectPixel(x, y, &expected); err != nil {
			return fmt.Errorf("where the scene has object %v: %w", expected.object.ID, err)
		}
	}
	if coveredCount < minCoveredPixels {
		return fmt.Errorf("the check is faulty: its scene covers %d pixels, expected %d or more",
			coveredCount, minCoveredPixels)
	}
	return nil
}

func (b *bufferSet) expectPixel(x, y int, expected *pixelSample) error {
	index, object := y*width+x, expected.object
	if ids := b[adapter.Instance]; ids != nil {
		if id := scene.ID(binary.LittleEndian.Uint64(ids[8*index:])); id != object.ID {
			return fmt.Errorf("pixel (%d, %d) has the instance %v, expected %v", x, y, id, object.ID)
		}
	}
	if classes := b[adapter.Semantic]; classes != nil {
		if class := int32(binary.LittleEndian.Uint32(classes[4*index:])); class != object.SemanticClass {
			return fmt.Errorf("pixel (%d, %d) has the class %d, expected %d", x, y, class, object.SemanticClass)
		}
	}
	if depths := b[adapter.Depth]; depths != nil {
		depth := float64(math.Float32frombits(binary.LittleEndian.Uint32(depths[4*index:])))
		if !(depth >= expected.minDepth*0.999 && depth <= expected.maxDepth*1.001) {
			return fmt.Errorf("pixel (%d, %d) has the depth %g, expected %g to %g",
				x, y, depth, expected.minDepth, expected.maxDepth)
		}
	}
	if expected.surface != nil {
		return expectColor(b[adapter.Color], x, y, expected.color, meshTolerance)
	}
	return expectColor(b[adapter.Color], x, y, expected.color, primitiveTolerance)
}

// Package software is the software adapter: a tiled, multithreaded rasterizer that needs no GL and no cgo. Its pixels
// are the same on every CPU and for any number of threads. It uses AVX2 or NEON if built with GOEXPERIMENT=simd.
package software

import (
	"errors"
	"fmt"
	"image"
	"runtime"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/adapteroptions"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
	"github.com/sequa-engine/sequa/render/text"
)

const (
	maxThreadCount = 256
	// maxDefaultThreadCount is where the serial part of a frame outweighs what another thread saves.
	maxDefaultThreadCount = 16
)

type options struct {
	adapteroptions.Options
	Antialias   bool `json:"antialias"`
	ThreadCount int  `json:"threads"`
}

// kernelSet is one build of the vector code.
type kernelSet struct {
	description string
	create      func() raster.Kernels
}

type softwareAdapter struct {
	options  options
	kernels  kernelSet
	state    *scene.State
	assets   asset.Library
	renderer *renderer
	// currentBuffers are those whose image shows the present state.
	currentBuffers adapter.Buffers
	images         [adapter.Instance + 1]adapter.Image
	hud            text.HUD
	colorImage     image.RGBA
}

// New creates the adapter from its options in JSON. It is an adapter.Factory.
func New(optionsJSON string) (adapter.Adapter, error) {
	return newAdapter(optionsJSON, selectKernels())
}

func newAdapter(optionsJSON string, kernels kernelSet) (adapter.Adapter, error) {
	a := &softwareAdapter{kernels: kernels, state: scene.NewState()}
	a.options.ThreadCount = min(runtime.GOMAXPROCS(0), maxDefaultThreadCount)
	return adapteroptions.New(a, optionsJSON, &a.options, &a.options.Options, func() error {
		if count := a.options.ThreadCount; count < 1 || count > maxThreadCount {
			return fmt.Errorf("threads: must be from 1 to %d, not %d", maxThreadCount, count)
		}
		return nil
	})
}

func (a *softwareAdapter) Capabilities() adapter.Capabilities {
	return adapter.Capabilities{
		EngineName: "software", EngineVersion: a.kernels.description, Headless: true,
		Buffers: adapter.SetOf(adapter.Color, adapter.Depth, adapter.Semantic, adapter.Instance),
	}
}

func (a *softwareAdapter) Start(config adapter.Config) error {
	if min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > protocol.MaxImageSide {
		return fmt.Errorf("image size %dx%d is not between 1 and %d on each side",
			config.Width, config.Height, protocol.MaxImageSide)
	}
	for buffer := range a.images {
		a.images[buffer] = adapter.Image{Buffer: adapter.Buffer(buffer), Width: config.Width, Height: config.Height}
	}
	a.renderer = newRenderer(&a.options, a.kernels)
	return nil
}

func (a *softwareAdapter) LoadAsset(loaded asset.Asset) error {
	a.currentBuffers = 0
	a.assets.Add(loaded)
	return nil
}

func (a *softwareAdapter) Apply(batch scene.Batch) error {
	a.currentBuffers = 0
	return a.state.Apply(batch)
}

func (a *softwareAdapter) Render(frame adapter.Frame) error { return a.updateBuffers(frame.Buffers) }

func (*softwareAdapter) Poll() adapter.Input { return adapter.Input{} }

func (a *softwareAdapter) Read(buffer adapter.Buffer) (adapter.Image, error) {
	if buffer > adapter.Instance {
		return adapter.Image{}, fmt.Errorf("there is no %v", buffer)
	}
	if err := a.updateBuffers(adapter.SetOf(buffer)); err != nil {
		return adapter.Image{}, err
	}
	return a.images[buffer], nil
}

// updateBuffers draws those of the buffers that are not current: color in one pass, and the others in a second.
func (a *softwareAdapter) updateBuffers(buffers adapter.Buffers) error {
	if a.renderer == nil {
		return errors.New("the adapter has not been started")
	}
	buffers &^= a.currentBuffers
	if buffers.Has(adapter.Color) {
		if err := a.drawBuffers(adapter.SetOf(adapter.Color)); err != nil {
			return err
		}
		a.colorImage = *a.images[adapter.Color].RGBA() // a field, since the pointer escapes
		view := drawlist.NewView(a.state.Camera(), a.colorImage.Rect.Dx(), a.colorImage.Rect.Dy())
		text.Composite(&a.colorImage, a.hud.Layout(a.state, &view))
	}
	if others := buffers & adapter.SetOf(adapter.Depth, adapter.Semantic, adapter.Instance); others != 0 {
		return a.drawBuffers(others)
	}
	return nil
}

func (a *softwareAdapter) drawBuffers(buffers adapter.Buffers) error {
	request := renderRequest{state: a.state, assets: &a.assets, width: a.images[0].Width, height: a.images[0].Height}
	for index := range a.images {
		if image := &a.images[index]; buffers.Has(image.Buffer) {
			if image.Data == nil {
				image.Data = make([]byte, image.Width*image.Height*image.Buffer.PixelBytes())
			}
			request.images[index] = image.Data
		}
	}
	if err := a.renderer.drawPass(&request); err != nil {
		return err
	}
	a.currentBuffers |= buffers
	return nil
}

func (a *softwareAdapter) Close() error {
	if a.renderer != nil {
		a.renderer.pool.stopThreads()
	}
	a.renderer = nil
	return nil
}

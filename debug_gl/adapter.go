// Package debuggl is the debug adapter: OpenGL 3.3 in a GLFW window, or through EGL with no display.
package debuggl

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/adapteroptions"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/inputmap"
	"github.com/sequa-engine/sequa/render/text"
)

type options struct {
	adapteroptions.Options
	Antialias bool `json:"antialias"`
}

type debugAdapter struct {
	options       options
	engineVersion string
	state         *scene.State
	assets        asset.Library
	width, height int

	mapper    *inputmap.Mapper // gets the events if the host has no handler
	events    adapter.EventHandler
	gamepads  *gamepadReader
	window    *window
	offscreen *offscreenContext
	canvas    *canvas
	// currentBuffers are those whose render target shows the present state.
	currentBuffers adapter.Buffers

	// The HUD is in no render target: Read composites it on the CPU, and a window draws it with the overlay.
	hud        text.HUD
	hudSprites []text.Sprite
	colorImage image.RGBA
}

// New creates the adapter from its options in JSON. It is an adapter.Factory.
func New(optionsJSON string) (adapter.Adapter, error) {
	a := &debugAdapter{engineVersion: "OpenGL 3.3", state: scene.NewState()}
	return adapteroptions.New(a, optionsJSON, &a.options, &a.options.Options, func() (err error) {
		a.mapper, err = inputmap.New(a.options.Controls)
		return err
	})
}

func (a *debugAdapter) Capabilities() adapter.Capabilities {
	return adapter.Capabilities{
		EngineName: "debug_gl", EngineVersion: a.engineVersion, Windowed: true, Headless: true, PlayerInput: true,
		Buffers: adapter.SetOf(adapter.Color, adapter.Depth, adapter.Semantic, adapter.Instance),
	}
}

func (a *debugAdapter) Start(config adapter.Config) (err error) {
	if config.Headless {
		a.offscreen, err = openOffscreenContext()
	} else {
		a.events = cmp.Or[adapter.EventHandler](config.Events, a.mapper)
		a.window, err = openWindow(config.Width, config.Height, a.events)
		a.gamepads = newGamepadReader()
	}
	if err != nil {
		return err
	}
	a.width, a.height = config.Width, config.Height
	a.engineVersion = gl.GoStr(gl.GetString(gl.VERSION)) + " on " + gl.GoStr(gl.GetString(gl.RENDERER))
	a.canvas = newCanvas(&a.options)
	return nil
}

func (a *debugAdapter) LoadAsset(loaded asset.Asset) error {
	a.currentBuffers = 0
	a.assets.Add(loaded)
	return nil
}

func (a *debugAdapter) Apply(batch scene.Batch) error {
	a.currentBuffers = 0
	return a.state.Apply(batch)
}

var errNotStarted = errors.New("the adapter has not been started")

func (a *debugAdapter) Render(frame adapter.Frame) error {
	if a.canvas == nil {
		return errNotStarted
	}
	if a.window != nil {
		return a.renderWindow(frame)
	}
	for buffer := adapter.Color; buffer <= adapter.Instance; buffer++ {
		if frame.Buffers.Has(buffer) {
			if err := a.updateBuffer(buffer); err != nil {
				return err
			}
		}
	}
	gl.Finish() // otherwise frames that are never read would accumulate in the driver
	return nil
}

func (a *debugAdapter) renderWindow(frame adapter.Frame) error {
	a.window.applyState(frame.Window)
	width, height, err := a.window.handleEvents()
	if err != nil || width == 0 || height == 0 {
		return err
	}
	if width != a.width || height != a.height {
		a.width, a.height, a.currentBuffers = width, height, 0
	}
	isRedrawn := !a.currentBuffers.Has(adapter.Color)
	if err := a.updateBuffer(adapter.Color); err != nil {
		return err
	}
	if a.options.Unlit {
		frame.Overlay, frame.Badges = adapter.Image{}, nil
	}
	return a.window.presentFrame(a.canvas, isRedrawn, a.hudSprites, frame)
}

// updateBuffer draws a buffer unless it is current.
func (a *debugAdapter) updateBuffer(buffer adapter.Buffer) error {
	if a.currentBuffers.Has(buffer) {
		return nil
	}
	if err := a.canvas.drawBuffer(renderRequest{a.state, &a.assets, buffer, a.width, a.height}); err != nil {
		return err
	}
	if buffer == adapter.Color {
		view := drawlist.NewView(a.state.Camera(), a.width, a.height)
		a.hudSprites = a.hud.Layout(a.state, &view)
	}
	a.currentBuffers |= adapter.SetOf(buffer)
	return nil
}

func (a *debugAdapter) Poll() adapter.Input {
	if a.window == nil {
		return adapter.Input{}
	}
	glfw.PollEvents() // again, for the input that arrived while the frame was drawn
	a.gamepads.reportStates(a.events)
	polled := a.mapper.Poll(time.Now())
	polled.Pointer = a.window.getPointer(a.width, a.height)
	return polled
}

func (a *debugAdapter) Read(buffer adapter.Buffer) (adapter.Image, error) {
	switch {
	case a.canvas == nil:
		return adapter.Image{}, errNotStarted
	case buffer > adapter.Instance:
		return adapter.Image{}, fmt.Errorf("there is no %v", buffer)
	}
	if err := a.updateBuffer(buffer); err != nil {
		return adapter.Image{}, err
	}
	result := a.canvas.targets[buffer].readPixels(buffer)
	if buffer == adapter.Color {
		a.colorImage = *result.RGBA() // a field, since the pointer escapes
		text.Composite(&a.colorImage, a.hudSprites)
	}
	return result, nil
}

func (a *debugAdapter) Close() error {
	if a.window != nil {
		a.window.close()
	}
	if a.offscreen != nil {
		a.offscreen.close()
	}
	a.window, a.offscreen, a.canvas = nil, nil, nil
	return nil
}

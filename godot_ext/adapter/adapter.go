// Package godot is the adapter that draws through a stock Godot process, in which SEQUA's extension runs.
package godot

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/ipc"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/adapteroptions"
	"github.com/sequa-engine/sequa/render/inputmap"
)

var errNotStarted = errors.New("the godot adapter has not been started")

type godotAdapter struct {
	programDirectory string
	options          options
	config           adapter.Config
	installation     installation
	engine           *engine
	engineVersion    string

	assets         asset.Library
	pendingBatch   scene.Batch
	history        *history // nil unless the adapter is stateful
	hasRendered    bool     // since the engine started
	lastRequest    ipc.Request
	overlayTracker ipc.OverlayTracker
	mapper         *inputmap.Mapper // gets the events if the host has no handler
	pointer        adapter.Pointer
	image          adapter.Image // empty until the last frame is read
	applyDurations []time.Duration
}

// Factory returns the adapter's factory. The addon is expected at ../addons/sequa from programDirectory.
func Factory(programDirectory string) adapter.Factory {
	return func(optionsJSON string) (adapter.Adapter, error) {
		a := &godotAdapter{programDirectory: programDirectory, engineVersion: "4.6"}
		return adapteroptions.New(a, optionsJSON, &a.options, &a.options.Options, a.options.validate)
	}
}

func (a *godotAdapter) Capabilities() adapter.Capabilities {
	return adapter.Capabilities{
		EngineName: "godot", EngineVersion: a.engineVersion, Buffers: adapter.SetOf(adapter.Color),
		Windowed: true, Headless: true, PlayerInput: true, Stateful: a.history != nil,
	}
}

func (a *godotAdapter) Start(config adapter.Config) (err error) {
	a.mapper, err = inputmap.New(a.options.Controls)
	if err != nil {
		return err
	}
	a.config = config
	a.config.Events = cmp.Or[adapter.EventHandler](config.Events, a.mapper)
	a.config.Events.HandleEvent(adapter.Event{Kind: adapter.FocusEvent})
	a.installation, err = findInstallation(a.programDirectory)
	if err != nil {
		return err
	}
	if a.options.Project != "" {
		if err := importIfStale(a.installation.executable, a.options.Project); err != nil {
			return err
		}
		if config.Headless {
			a.history = newHistory()
		}
	}
	return a.restartEngine()
}

func (a *godotAdapter) restartEngine() (err error) {
	a.closeEngine()
	a.engine, err = startEngine(a.installation, &a.options, a.config)
	if err != nil {
		return err
	}
	a.engineVersion, a.hasRendered = string(a.engine.result), false
	return nil
}

func (a *godotAdapter) closeEngine() {
	if a.engine != nil {
		a.engine.close()
		a.engine = nil
	}
}

func (a *godotAdapter) LoadAsset(loaded asset.Asset) error {
	a.assets.Add(loaded)
	return nil
}

func (a *godotAdapter) Apply(batch scene.Batch) error {
	a.pendingBatch = append(a.pendingBatch, batch...)
	return nil
}

// isCurrent reports whether the last headless frame also serves for this one. A project animates only between ticks.
func (a *godotAdapter) isCurrent(frame adapter.Frame) bool {
	last := a.lastRequest
	return a.config.Headless && a.hasRendered && len(a.pendingBatch) == 0 &&
		(a.history == nil || frame.Tick == last.Tick && !last.Skip)
}

func (a *godotAdapter) Render(frame adapter.Frame) error {
	if a.engine == nil {
		return errNotStarted
	}
	if a.history != nil {
		if err := a.advanceHistory(frame); err != nil {
			return err
		}
	}
	if a.isCurrent(frame) {
		return nil
	}
	if err := a.engine.sendAssets(a.assets.All()); err != nil {
		return err
	}
	if a.config.Headless || a.options.Unlit {
		frame = adapter.Frame{
			Tick: frame.Tick, Skip: frame.Skip && a.history != nil, Golden: frame.Golden, Window: frame.Window,
		}
	}
	request, overlay, badges := a.overlayTracker.BuildRequest(frame)
	reply, err := a.engine.call(request, a.pendingBatch, overlay, badges)
	if a.options.Timings && len(a.pendingBatch) > 0 {
		a.applyDurations = append(a.applyDurations, time.Duration(reply.ApplyNs))
	}
	a.pendingBatch, a.hasRendered, a.lastRequest = a.pendingBatch[:0], true, request
	a.pointer, a.image = reply.Pointer, adapter.Image{}
	if reply.Closed {
		return adapter.ErrClosed
	}
	if err != nil || len(a.engine.result) == 0 {
		return err
	}
	return a.forwardEvents(a.engine.result)
}

func (a *godotAdapter) forwardEvents(encoded []byte) error {
	var events []adapter.Event
	if err := json.Unmarshal(encoded, &events); err != nil {
		return fmt.Errorf("cannot decode the events of Godot's window: %w", err)
	}
	for _, event := range events {
		a.config.Events.HandleEvent(event)
	}
	return nil
}

// advanceHistory restarts Godot if frame begins another run. Reloading the scene would keep
// the state of autoloads, static variables and cached resources.
func (a *godotAdapter) advanceHistory(frame adapter.Frame) (err error) {
	isNewRun := frame.Tick < a.lastRequest.Tick
	if frame.Skip || frame.Golden { // a check sends each tick of a run exactly once
		isNewRun = frame.Tick != a.lastRequest.Tick+1
	}
	if a.hasRendered && isNewRun {
		if err := a.restartEngine(); err != nil {
			return err
		}
	}
	a.pendingBatch, err = a.history.recordBatch(frame.Tick, a.pendingBatch, !a.hasRendered)
	return err
}

func (a *godotAdapter) Poll() adapter.Input {
	if a.engine == nil || a.config.Headless {
		return adapter.Input{}
	}
	polled := a.mapper.Poll(time.Now())
	polled.Pointer = a.pointer
	return polled
}

func (a *godotAdapter) Read(buffer adapter.Buffer) (adapter.Image, error) {
	switch {
	case a.engine == nil:
		return adapter.Image{}, errNotStarted
	case buffer != adapter.Color:
		return adapter.Image{}, fmt.Errorf("godot has no %v buffer", buffer)
	case a.image.Data != nil:
		return a.image, nil
	}
	var nodeStates []byte
	isCompared := a.history != nil && a.lastRequest.Golden
	if isCompared {
		if _, err := a.engine.call(ipc.Request{Kind: ipc.DescribeNodes}, nil, nil, nil); err != nil {
			return adapter.Image{}, err
		}
		nodeStates = slices.Clone(a.engine.result)
	}
	reply, err := a.engine.call(ipc.Request{Kind: ipc.ReadPixels}, nil, nil, nil)
	if err == nil && isCompared {
		err = a.history.compareFrame(a.lastRequest.Tick, a.engine.result, nodeStates)
	}
	if err != nil {
		return adapter.Image{}, err
	}
	a.image = adapter.Image{Width: int(reply.Width), Height: int(reply.Height), Data: a.engine.result}
	return a.image, nil
}

func (a *godotAdapter) Close() error {
	a.closeEngine()
	if durations := slices.Sorted(slices.Values(a.applyDurations)); len(durations) > 0 {
		fmt.Fprintf(os.Stderr, "applying a frame's commands took a median of %.3f ms on Godot's main thread\n",
			durations[len(durations)/2].Seconds()*1000)
	}
	return nil
}

// Package renderloop is the renderer's drawing thread: it passes what a client
// receives to an adapter, and what the adapter reports back to the Core.
package renderloop

import (
	"context"
	"errors"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/clock"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/client"
	"github.com/sequa-engine/sequa/render/internal/interpolation"
	"github.com/sequa-engine/sequa/render/viewer"
)

// ErrLeaseExpired means that the Core has been disconnected for the whole lease.
var ErrLeaseExpired = errors.New("the lease expired: the connection to the Core is gone")

// errStop ends a loop without failure.
var errStop = errors.New("a stop was requested")

// Config says how to draw.
type Config struct {
	Factory        adapter.Factory
	AdapterOptions string
	adapter.Config
	// FPS imposes a frame rate, unless it is 0.
	FPS   int
	Lease time.Duration
	// Interpolate draws between ticks, unless in lockstep.
	Interpolate bool
	// Lockstep draws only the frames that the Core requests, and writes their Buffer to Output.
	Lockstep bool
	Output   string // a path, or empty
	Buffer   adapter.Buffer
}

// Summary describes what a renderer drew.
type Summary struct {
	Capabilities adapter.Capabilities
	Frames       int
	Tick         uint64
}

// renderer is the state that the live loop and the lockstep loop share.
type renderer struct {
	Config
	client       *client.Client
	adapter      adapter.AssetLoader
	capabilities adapter.Capabilities
	stats        frameStats
	tick         uint64
	viewer       *viewer.Viewer              // nil without a window
	interpolator *interpolation.Interpolator // nil unless interpolating
	// Reports are sent from this thread, so that a hung adapter stops them.
	reportDue <-chan time.Time
	leaseEnd  <-chan time.Time // nil while the Core is connected
}

// Run draws on the calling goroutine, which must be locked to its thread, until
// the Core requests a stop or ctx ends. Otherwise it returns adapter.ErrClosed,
// ErrLeaseExpired or a failure, which it has reported to the Core.
func Run(ctx context.Context, core *client.Client, config Config) (Summary, error) {
	r := &renderer{Config: config, client: core}
	err := r.runAdapter(ctx)
	switch {
	case errors.Is(err, adapter.ErrClosed):
		core.Send(protocol.TypeClosed, nil)
	case err != nil && !errors.Is(err, ErrLeaseExpired):
		failure := protocol.WithCode(protocol.CodeAdapterFailed, err)
		core.Send(protocol.TypeFailed, failure)
		err = errors.New(failure.Message)
	}
	return Summary{r.capabilities, r.stats.frameCount, r.tick}, err
}

func (r *renderer) runAdapter(ctx context.Context) error {
	created, err := r.Factory(r.AdapterOptions)
	if err != nil {
		return err
	}
	r.adapter = adapter.AsAssetLoader(created)
	err = r.runLoop(ctx)
	if errors.Is(err, errStop) {
		err = nil
	}
	closeErr := r.adapter.Close()
	// A file that could not be finished matters more than a normal end of the loop.
	if closeErr != nil && (err == nil || errors.Is(err, adapter.ErrClosed)) {
		return closeErr
	}
	return err
}

func (r *renderer) runLoop(ctx context.Context) error {
	if !r.Headless && !r.Lockstep {
		r.viewer = r.newViewer()
		r.Events = r.viewer
	}
	err := adapter.Start(r.adapter, r.Config.Config)
	if err == nil && r.viewer != nil {
		err = r.viewer.CheckOptions()
	}
	if err != nil {
		return err
	}
	r.capabilities = r.adapter.Capabilities()
	reportTicker := time.NewTicker(time.Second)
	defer reportTicker.Stop()
	r.reportDue = reportTicker.C
	if r.Lockstep {
		return r.runLockstep(ctx)
	}
	return r.runLive(ctx)
}

func (r *renderer) sendReady() {
	r.client.Send(protocol.TypeReady, protocol.Ready{
		Width:  r.Width,
		Height: r.Height,
		Capabilities: &protocol.Capabilities{
			EngineName:    r.capabilities.EngineName,
			EngineVersion: r.capabilities.EngineVersion,
			Buffers:       r.capabilities.Buffers.Names(),
			Windowed:      r.capabilities.Windowed,
			Headless:      r.capabilities.Headless,
			PlayerInput:   r.capabilities.PlayerInput,
			Stateful:      r.capabilities.Stateful,
		},
	})
}

func (r *renderer) sendReport() {
	report, newFrameCount := r.stats.takeReport()
	r.client.Send(protocol.TypeFrames, report)
	if r.viewer != nil {
		r.viewer.SetRates(newFrameCount, report.LatencyUsMedian)
	}
}

// handleUpdate handles what both loops treat alike, and passes other messages to handleMessage.
func (r *renderer) handleUpdate(update client.Update, handleMessage func(protocol.Message) error) error {
	defer r.client.Release(update)
	switch {
	case errors.Is(update.Err, client.ErrDisconnected):
		r.leaseEnd = time.After(r.Lease)
		return nil
	case update.Err != nil:
		return update.Err
	case update.Asset != nil:
		return r.adapter.LoadAsset(update.Asset)
	case update.Message.Type == protocol.TypeStop:
		return errStop
	case update.Message.Type != protocol.TypeDelta:
		return handleMessage(update.Message)
	}
	delta := &update.Delta
	r.tick, r.stats.worldVersion = delta.Tick, delta.WorldVersion
	r.stats.latencyUs.addInterval(delta.SentAtUs, update.ArrivedAtUs)
	r.stats.applyUs.addInterval(delta.SentAtUs, clock.NowUs())
	if r.interpolator != nil {
		r.interpolator.Add(*delta, time.Duration(update.ArrivedAtUs)*time.Microsecond)
		return nil
	}
	r.followCamera(update.Camera)
	if delta.Full {
		return adapter.ReplaceScene(r.adapter, delta.Commands, update.FullCommands)
	}
	return r.adapter.Apply(delta.Commands)
}

func (r *renderer) followCamera(camera scene.Camera) {
	if r.viewer != nil {
		r.viewer.FollowCamera(camera)
	}
}

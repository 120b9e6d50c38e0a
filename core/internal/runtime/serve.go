package runtime

import (
	"context"
	"errors"

	"github.com/sequa-engine/sequa/core/internal/supervisor"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/discovery"
)

// ServeOptions describes a Core that runs in real time.
type ServeOptions struct {
	Options
	// Renderer is launched before the first tick, unless its Adapter is empty.
	Renderer adapters.Launch
	// OnListening, unless nil, is called before the renderer is launched.
	OnListening func(*Core)
	// ShouldStop reports whether the Core ends when Renderer has ended permanently, with supervisor.ErrWindowClosed or
	// a failure.
	ShouldStop func(core *Core, cause error) bool
}

// Serve runs a Core in real time until its session or ctx ends. It returns supervisor.ErrWindowClosed if that ended it.
func Serve(ctx context.Context, options ServeOptions) error {
	mode := ModeWindow
	switch {
	case options.Renderer.Adapter == "":
		mode = ModeServer
	case options.Renderer.Headless:
		mode = ModeHeadless
	}
	var isWindowClosed bool
	err := Run(ctx, options.Options, mode, func(core *Core, plan *Plan) error {
		withdraw, err := discovery.Announce(core.Server.URL())
		if err != nil {
			options.Log.Printf("ctl will need --core to find this Core: %v", err)
		} else {
			defer withdraw()
		}
		if options.OnListening != nil {
			options.OnListening(core)
		}
		if mode == ModeServer {
			return core.Play(plan)
		}
		// Ticks wait for the renderer, so that neither a player nor a video misses the start.
		err = core.Supervisor.Launch(core.Context, options.Renderer)
		if err != nil && core.Context.Err() == nil {
			return err
		}
		stopCause := make(chan error, 1)
		go func() { stopCause <- core.stopWithRenderer(options.ShouldStop) }()
		err = core.Play(plan)
		core.Stop()
		isWindowClosed = errors.Is(<-stopCause, supervisor.ErrWindowClosed)
		return err
	})
	if err == nil && isWindowClosed {
		return supervisor.ErrWindowClosed
	}
	return err
}

// stopWithRenderer returns the cause for which it stopped the Core, or nil if the Core ended otherwise.
func (c *Core) stopWithRenderer(shouldStop func(*Core, error) bool) error {
	for {
		select {
		case <-c.Context.Done():
			return nil
		case cause := <-c.Supervisor.Ended():
			if shouldStop(c, cause) {
				c.Stop()
				return cause
			}
		}
	}
}

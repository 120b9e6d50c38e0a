package runtime

import (
	"context"
	"errors"
	"log"
	"sync/atomic"

	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/supervisor"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
	"github.com/sequa-engine/sequa/internal/sourceoptions"
)

// Options holds everything that a Core is assembled from.
type Options struct {
	sourceoptions.Options
	Catalog source.Catalog
	Listen  ListenOptions
	Log     *log.Logger
	// Policy is the timing of supervision. The zero value selects supervisor.DefaultPolicy.
	Policy supervisor.Policy
	// AdjustPlan, unless nil, may change or reject the plan before the Core starts.
	AdjustPlan func(*Plan) error
}

// Run opens the source, starts a Core, calls drive to advance its ticks, and closes it. If a tick does not end, it
// returns a *watchdog.TimeoutError, and the process must exit.
func Run(ctx context.Context, options Options, mode RunMode, drive func(*Core, *Plan) error) error {
	if options.Policy == (supervisor.Policy{}) {
		options.Policy = supervisor.DefaultPolicy()
	}
	var startedCore atomic.Pointer[Core]
	err := watchdog.Run(ctx, options.Source, func() error {
		plan, err := newPlan(options, mode)
		if err == nil && options.AdjustPlan != nil {
			err = options.AdjustPlan(plan)
		}
		if err != nil {
			return err
		}
		core, err := startWithPolicy(ctx, options.Listen, plan.Config, options.Policy, options.Log)
		if err != nil {
			return err
		}
		startedCore.Store(core)
		err = drive(core, plan)
		closeErr := core.Close()
		if err != nil {
			return err
		}
		return closeErr
	})
	timeout, isTimeout := errors.AsType[*watchdog.TimeoutError](err)
	if core := startedCore.Load(); isTimeout && core != nil {
		core.abort(timeout, options.Log)
	}
	return err
}

// abort replaces Close while a tick that does not end holds the session's lock.
func (c *Core) abort(timeout *watchdog.TimeoutError, logger *log.Logger) {
	if path := c.Session.AbortRecording(timeout.Summary()); path != "" {
		logger.Printf("the game has hung, and %s reproduces it", path)
	}
	c.Supervisor.Kill()
}

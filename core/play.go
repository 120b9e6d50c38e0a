package core

import (
	"cmp"
	"context"
	"log"
	"time"

	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/supervisor"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/sourceoptions"
)

// ErrWindowClosed is returned by [Play] when the user closes the window.
var ErrWindowClosed = supervisor.ErrWindowClosed

// SourceOptions selects what a Core plays and records. Each field has the meaning of the run command's flag.
type SourceOptions struct {
	// Source is the path of a scene file or a recording. If it is empty, the demo is played.
	Source string
	// InputsFile is the path of an inputs file to play.
	InputsFile string
	// Seed seeds the game's random numbers. If it is nil, the seed is 0.
	Seed *uint64
	// Level is "today", "embedded" (the default) or the path of a scene file, for a replay.
	Level string
	// AsRecorded shows a recording's stored scenes instead of simulating.
	AsRecorded bool
	// RecordFile is the path to record to, instead of the recordings directory.
	RecordFile string
	// Overwrite lets RecordFile replace an existing file.
	Overwrite bool
	// NoRecord turns recording off.
	NoRecord bool
	// Reload loads the scene file again each time it is saved.
	Reload bool
	// Paused starts the session paused.
	Paused bool
	// LastTick ends the session after that tick, unless it is 0.
	LastTick uint64
}

// PlayOptions configures [Play]. The zero value plays the demo in a window.
type PlayOptions struct {
	SourceOptions
	// Adapter is an adapter's name or the path of its library; "debug" by default.
	Adapter string
	// AdapterOptions is a JSON object for the adapter.
	AdapterOptions string
	// Width and Height are the image's size in pixels; 1280 by 720 by default.
	Width, Height int
	// FPS imposes a frame rate, unless it is 0.
	FPS int
	// Headless opens no window. The source's own inputs play, and the session ends with them.
	Headless bool
	// Interpolate draws between ticks.
	Interpolate bool
	// RendererProgram is the path of sequa-render. If it is empty, that is searched for.
	RendererProgram string
	// RendererArguments are appended to the renderer's command line.
	RendererArguments []string
	// Log receives notices; log.Default() by default.
	Log *log.Logger
}

// Play runs a Core in this process, with no command line, and a supervised renderer in a child process. It returns
// when ctx is canceled, the session ends, the window is closed, or the renderer has failed too often to be restarted.
//
// A nil game selects the built-in game and its demo. After an error for a tick that did not end, that tick is still
// running, so exit the process.
func Play(ctx context.Context, game sim.Game, options PlayOptions, gameOptions ...Option) error {
	catalog := source.Stock()
	if game != nil {
		catalog = newCatalog(game, gameOptions)
	}
	options.Source = cmp.Or(options.Source, source.Demo)
	logger := cmp.Or(options.Log, log.Default())
	policy := supervisor.DefaultPolicy()
	policy.StopGracePeriod = time.Minute // the renderer's video may be the purpose of the run
	err := runtime.Serve(ctx, runtime.ServeOptions{
		Options: runtime.Options{
			Options: sourceoptions.Options(options.SourceOptions),
			Catalog: catalog, Listen: runtime.AnyPort, Log: logger, Policy: policy,
			AdjustPlan: func(plan *runtime.Plan) error {
				if options.Headless {
					endWithSource(plan, logger)
				}
				return nil
			},
		},
		Renderer: adapters.Launch{
			Adapter: cmp.Or(options.Adapter, adapters.Debug), AdapterOptions: options.AdapterOptions,
			Width: cmp.Or(options.Width, adapters.DefaultWidth), Height: cmp.Or(options.Height, adapters.DefaultHeight),
			FPS: options.FPS, Headless: options.Headless, Interpolate: options.Interpolate,
			Program: options.RendererProgram, ExtraArguments: options.RendererArguments, InheritsStdout: true,
		},
		ShouldStop: func(*runtime.Core, error) bool { return true },
	})
	return sim.WithStack(err)
}

func endWithSource(plan *runtime.Plan, logger *log.Logger) {
	plan.LastTick = cmp.Or(plan.LastTick, plan.FindSourceEnd())
	if plan.LastTick == 0 {
		logger.Print("this source has no end, so it plays until Ctrl-C; --ticks N gives it one")
	}
}

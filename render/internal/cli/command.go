// Package cli is the command line of sequa-render.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/wire"
	"github.com/sequa-engine/sequa/internal/adapters"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/discovery"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/adapter/conformance"
	"github.com/sequa-engine/sequa/render/client"
	"github.com/sequa-engine/sequa/render/internal/loader"
	"github.com/sequa-engine/sequa/render/renderloop"
	"github.com/sequa-engine/sequa/render/viewer"
)

const programName = "sequa-render"

type program struct {
	builtIn      map[string]adapter.Factory
	listGamepads func() ([]string, error)
	log          *log.Logger
}

// Run runs the program with the given built-in adapters, and returns its exit code.
func Run(builtIn map[string]adapter.Factory, listGamepads func() ([]string, error), args []string) int {
	p := &program{builtIn, listGamepads, log.New(os.Stderr, programName+": ", 0)}
	defaultAdapter := adapters.Debug
	if builtIn[defaultAdapter] == nil {
		defaultAdapter = adapters.Software
	}
	return cliapp.Run(&cli.App{
		Name:      programName,
		Usage:     "draw a Core's scene",
		UsageText: "sequa-render --core URL [options]\nsequa-render --watch [options]\nsequa-render [SOURCE] [options]",
		Description: "With no --core it runs a Core of its own on SOURCE, or on the demo.\n\nExamples:\n" +
			"   sequa-render\n   sequa-render level.json\n" +
			`   sequa-render --headless --adapter-options '{"video": "run.mp4"}'`,
		Flags:  slices.Concat(newRendererFlags(defaultAdapter), cliapp.NewImageFlags(), cliapp.NewPlayFlags()),
		Action: p.run,
	}, args)
}

func newRendererFlags(defaultAdapter string) []cli.Flag {
	const maxLeaseMs = 24 * 3600 * 1000
	return []cli.Flag{
		&cli.StringFlag{Name: "core", Usage: "the Core's `URL`, token included"},
		&cli.BoolFlag{
			Name:  "watch",
			Usage: "join a Core as a viewer: the only one running, or the URL, address or port in --core",
		},
		&cli.StringFlag{
			Name: "adapter", Aliases: []string{"render"}, Value: defaultAdapter,
			Usage: "a built-in adapter's `NAME`, that of a library beside this program, or a library's path",
		},
		&cli.StringFlag{Name: "name", Usage: "show others this `NAME` beside your cursor", DefaultText: "SEQUA_NAME"},
		cliapp.NewInterpolateFlag(),
		&cli.BoolFlag{Name: "headless", Usage: "open no window"},
		cliapp.NewNumberFlag("lease-grace-ms", "keep running for `N` milliseconds after losing the Core",
			3000, 0, maxLeaseMs),
		&cli.BoolFlag{Name: "conformance", Usage: "test the adapter against the contract, and exit"},
		// The Core passes these.
		&cli.BoolFlag{Name: "doctor", Hidden: true},
		&cli.BoolFlag{Name: "lockstep", Hidden: true},
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Hidden: true},
		&cli.StringFlag{Name: "buffer", Value: adapter.Color.String(), Hidden: true},
		&cli.BoolFlag{Name: "keep-footage", Hidden: true},
		&cli.BoolFlag{Name: "summary", Hidden: true},
	}
}

func (p *program) newFactory(adapterName string) adapter.Factory {
	return func(options string) (adapter.Adapter, error) {
		executable, err := os.Executable()
		if err != nil {
			return nil, err
		}
		location, err := adapters.Resolve(adapterName, filepath.Dir(executable))
		switch {
		case err != nil:
			return nil, err
		case location.BuiltIn != "":
			return p.createBuiltIn(location.BuiltIn, options)
		}
		return loader.Factory(location.Library)(options)
	}
}

func (p *program) createBuiltIn(name, options string) (adapter.Adapter, error) {
	factory, isIncluded := p.builtIn[name]
	if !isIncluded {
		return nil, fmt.Errorf("this sequa-render was built without cgo, so it has only the adapter %q, and not %q",
			adapters.Software, name)
	}
	return factory(options)
}

func (p *program) readConfig(c *cli.Context) (renderloop.Config, error) {
	launch, err := cliapp.ReadLaunch(c, c.String("adapter"))
	if err != nil {
		return renderloop.Config{}, err
	}
	config := renderloop.Config{
		Factory: p.newFactory(launch.Adapter), AdapterOptions: launch.AdapterOptions,
		FPS: launch.FPS, Interpolate: launch.Interpolate,
		Width: launch.Width, Height: launch.Height, Headless: launch.Headless, KeepFootage: c.Bool("keep-footage"),
		Lease: time.Duration(c.Int("lease-grace-ms")) * time.Millisecond, Lockstep: c.Bool("lockstep"),
	}
	switch {
	case launch.Adapter == "":
		return config, exitcode.UsageErrorf("--adapter needs a name or a path")
	case c.IsSet("output") && !config.Lockstep:
		return config, exitcode.UsageErrorf("to write a video or images, use `sequa-core capture SOURCE --output FILE`")
	case c.IsSet("output"):
		config.Output = c.String("output")
		_, err = output.Parse(config.Output)
	}
	if err == nil {
		config.Buffer, err = adapter.ParseBuffer(c.String("buffer"))
	}
	if err != nil {
		return config, exitcode.UsageErrorf("%w", err)
	}
	return config, nil
}

func (p *program) run(c *cli.Context) error {
	config, err := p.readConfig(c)
	switch {
	case err != nil:
		return err
	case c.Bool("doctor"):
		return p.runDoctor()
	case c.Bool("conformance"):
		return conformance.Report(os.Stdout, config.Factory)
	case wire.CheckURL(c.Args().First()) == nil:
		return exitcode.UsageErrorf("a Core's URL goes after --core, as in: --watch --core 'URL'")
	case !c.IsSet("core") && !c.Bool("watch"):
		return p.runStandalone(c, config)
	case c.NArg() > 0:
		return exitcode.UsageErrorf("a SOURCE cannot go with --core or --watch")
	}
	for _, flag := range cliapp.NewPlayFlags() {
		if c.IsSet(flag.Names()[0]) {
			return exitcode.UsageErrorf("--%s is for a Core of the renderer's own, not for one given by --core",
				flag.Names()[0])
		}
	}
	url, clientName := c.String("core"), protocol.ClientRender
	if c.Bool("watch") {
		clientName = protocol.ClientViewer
		url, err = discovery.Find(url)
		if err != nil {
			return err
		}
	}
	if err := wire.CheckURL(url); err != nil {
		return exitcode.UsageErrorf("--core: %w", err)
	}
	startTime := time.Now()
	summary, err := p.connectAndDraw(c, url, clientName, config)
	if err == nil && c.Bool("watch") && c.Err() == nil {
		p.log.Print("the game has ended")
	}
	if err == nil && c.Bool("summary") {
		fmt.Printf("drew %d frames of %dx%d, up to tick %d, in %.1f s with %s (%s)\n",
			summary.Frames, config.Width, config.Height, summary.Tick, time.Since(startTime).Seconds(),
			summary.Capabilities.EngineName, summary.Capabilities.EngineVersion)
	}
	return err
}

// hangTimeout is how long after its lease a renderer with a hung adapter exits.
const hangTimeout = 5 * time.Second

// connectAndDraw connects and draws until the renderer ends. It returns the exit code as an error.
func (p *program) connectAndDraw(
	c *cli.Context, url, clientName string, config renderloop.Config,
) (renderloop.Summary, error) {
	hello := protocol.Hello{Client: clientName}
	if config.Lockstep {
		hello.Features = []string{protocol.FeatureLockstep}
	} else if !config.Headless {
		hello.Features = []string{protocol.FeatureTransport, protocol.FeaturePresence}
		hello.Name = cmp.Or(c.String("name"), viewer.GetParticipantName())
	}
	core, err := client.Dial(c.Context, url, hello)
	if err != nil {
		return renderloop.Summary{}, err
	}
	defer core.Close()
	go func() {
		<-core.Disconnected()
		time.Sleep(config.Lease + hangTimeout)
		p.log.Print(renderloop.ErrLeaseExpired)
		os.Exit(protocol.ExitLeaseExpired)
	}()
	summary, err := renderloop.Run(c.Context, core, config)
	switch {
	case errors.Is(err, adapter.ErrClosed):
		err = &exitcode.Error{Code: protocol.ExitWindowClosed}
	case errors.Is(err, renderloop.ErrLeaseExpired):
		err = &exitcode.Error{Code: protocol.ExitLeaseExpired, Err: err}
	case err != nil && os.Getenv("SEQUA_SUPERVISED") != "": // the Core has received it, and prints it
		err = &exitcode.Error{Code: protocol.ExitFailure}
	}
	return summary, err
}

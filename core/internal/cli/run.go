package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/internal/supervisor"
	"github.com/sequa-engine/sequa/internal/adapters"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/failuremonitor"
)

func newRunFlags(defaultAddress, defaultAdapter string) []cli.Flag {
	certificateFlag := cliapp.NewFileFlag("tls-cert", "serve with TLS and the certificate in `FILE` (PEM)")
	certificateFlag.DefaultText = "beyond loopback, a new one"
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{
			Name: "listen", Value: defaultAddress, Usage: "serve at `ADDRESS`; beyond loopback, only with TLS",
		},
		certificateFlag,
		cliapp.NewFileFlag("tls-key", "that certificate's key is in `FILE` (PEM)"),
		&cli.BoolFlag{Name: "watch-url", Usage: "print a URL that lets others watch, and nothing more"},
		cliapp.NewInterpolateFlag(),
		&cli.StringFlag{
			Name: "render", Aliases: []string{"adapter"}, Value: defaultAdapter,
			Usage: "start a renderer with the adapter `NAME`",
		},
		&cli.BoolFlag{Name: "headless", Usage: "have the renderer open no window"},
	}, cliapp.NewPlayFlags(), cliapp.NewImageFlags())
}

func (p *program) newRunCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "run a source in real time",
		ArgsUsage: "[SOURCE]",
		Description: p.formatDescription("SOURCE is a scene file, a recording, or demo if it is left out.",
			"run --render debug", "run level.json --render debug --reload", "run bug.sequa --render debug --paused"),
		Flags:  newRunFlags("127.0.0.1:9100", ""),
		Action: func(c *cli.Context) error { return p.serve(c, false) },
	}
}

func (p *program) newPlayCommand() *cli.Command {
	return &cli.Command{
		Name:      "play",
		Usage:     "play a source in a window",
		ArgsUsage: "[SOURCE]",
		Description: p.formatDescription("It is run, with a window and on any free port.",
			"play", "play level.json --reload", "play bug.sequa"),
		Flags:  newRunFlags(runtime.AnyPort.Address, adapters.Debug),
		Action: func(c *cli.Context) error { return p.serve(c, true) },
	}
}

func readListenOptions(c *cli.Context) (runtime.ListenOptions, error) {
	listen := runtime.ListenOptions{Address: c.String("listen")}
	_, port, err := net.SplitHostPort(listen.Address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	switch {
	case err != nil:
		return listen, exitcode.UsageErrorf("--listen %q is not a host and port such as 127.0.0.1:9100", listen.Address)
	case c.IsSet("tls-cert") != c.IsSet("tls-key"):
		return listen, exitcode.UsageErrorf("--tls-cert and --tls-key go together")
	case c.IsSet("tls-cert"):
		certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
		if err != nil {
			return listen, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		listen.Certificate = &certificate
	}
	return listen, nil
}

// serve implements run and play. The user of play may have no terminal, and so no other way to end the Core than
// its window.
func (p *program) serve(c *cli.Context, isPlayCommand bool) (err error) {
	options := runtime.ServeOptions{Catalog: p.catalog, Log: p.log}
	options.Renderer, err = cliapp.ReadLaunch(c, c.String("render"))
	if err != nil {
		return err
	}
	options.Listen, err = readListenOptions(c)
	if err != nil {
		return err
	}
	if options.Renderer.Adapter == "" && (c.IsSet("adapter-options") || options.Renderer.Interpolate) {
		return exitcode.UsageErrorf("--adapter-options and --interpolate need --render NAME")
	}
	options.Options.Options, err = cliapp.ReadSourceOptions(c)
	if err != nil {
		return err
	}
	if isPlayCommand && !options.Renderer.Headless && failuremonitor.IsNeeded() {
		return failuremonitor.Run(c.Context, p.name)
	}
	options.OnListening = func(core *runtime.Core) {
		if c.Bool("watch-url") {
			fmt.Println(core.Server.WatchURL())
		}
		p.log.Printf("listening on %s", core.Server.Address())
	}
	options.ShouldStop = func(core *runtime.Core, cause error) bool {
		return !core.Server.IsStudioConnected() && (isPlayCommand || errors.Is(cause, supervisor.ErrWindowClosed))
	}
	err = runtime.Serve(c.Context, options)
	if errors.Is(err, supervisor.ErrWindowClosed) {
		return nil
	}
	return err
}

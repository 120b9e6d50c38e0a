package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/protocol"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/failuremonitor"
	"github.com/sequa-engine/sequa/render/renderloop"
)

// runStandalone runs a Core in this process. A supervised child draws, so that a crash of the adapter or its driver
// does not end the game.
func (p *program) runStandalone(c *cli.Context, config renderloop.Config) error {
	sourceOptions, err := cliapp.ReadSourceOptions(c)
	if err != nil {
		return err
	}
	if !config.Headless && failuremonitor.IsNeeded() {
		return failuremonitor.Run(c.Context, programName)
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	err = core.Play(c.Context, nil, core.PlayOptions{
		SourceOptions: core.SourceOptions(sourceOptions),
		Adapter:       c.String("adapter"), AdapterOptions: config.AdapterOptions,
		Width: config.Width, Height: config.Height, FPS: config.FPS,
		Headless: config.Headless, Interpolate: config.Interpolate,
		RendererProgram: executable, RendererArguments: []string{"--summary", "--name", c.String("name")},
		Log: p.log,
	})
	if errors.Is(err, core.ErrWindowClosed) {
		return &exitcode.Error{Code: protocol.ExitWindowClosed}
	}
	return err
}

package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/shrink"
	"github.com/sequa-engine/sequa/core/internal/source"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

func (p *program) newShrinkCommand() *cli.Command {
	return &cli.Command{
		Name:      "shrink",
		Usage:     "write a short, simple run with the same panic or broken expectation",
		ArgsUsage: "RECORDING",
		Description: p.formatDescription("Ctrl-C keeps the best run so far.",
			"shrink bug.sequa --output short.sequa", `shrink play.sequa --until "pickup:key" --output key.sequa`),
		Flags: []cli.Flag{
			newOutputFlag("write the recording to `FILE`"),
			&cli.StringFlag{Name: "until", Usage: "keep the first time `EXPRESSION` is met, and not a failure"},
			cliapp.NewLevelFlag(source.Today),
		},
		Action: p.runShrink,
	}
}

func (p *program) runShrink(c *cli.Context) error {
	if c.NArg() != 1 || c.String("output") == "" {
		return exitcode.UsageErrorf("shrink needs one recording and --output FILE")
	}
	request := shrink.Request{
		Catalog: p.catalog, Path: c.Args().First(), Level: c.String("level"), Until: c.String("until"),
		OutputPath: c.String("output"),
	}
	return runInWorker(c.Context, newStepJob(request.Path, func(ctx context.Context) error {
		text, err := request.Run(ctx)
		fmt.Print(text)
		return err
	}))
}

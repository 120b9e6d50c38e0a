package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/inspect"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/source"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

func (p *program) newInspectCommand() *cli.Command {
	tickFlag := cliapp.NewNumberFlag("tick", "show the state after tick `N`, or watch until then", 0, 0, 1<<40)
	tickFlag.DefaultText = "the last"
	return &cli.Command{
		Name:      "inspect",
		Usage:     "print the game's fields, variables and named objects at a tick of a recording",
		ArgsUsage: "RECORDING",
		Description: p.formatDescription("A PATH is the start of any line that it prints.",
			"inspect bug.sequa --tick 480", "inspect bug.sequa --tick 480 --path objects.player --json",
			"inspect bug.sequa --watch variables.deaths"),
		Flags: []cli.Flag{
			tickFlag,
			&cli.StringFlag{Name: "path", Usage: "print only the value at `PATH`"},
			&cli.StringFlag{Name: "watch", Usage: "print each tick at which the value at `PATH` changes"},
			&cli.BoolFlag{Name: "json", Usage: "print JSON; with --watch, one line for each change"},
			cliapp.NewLevelFlag(source.Embedded),
		},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return exitcode.UsageErrorf("inspect needs one recording, not %d arguments", c.NArg())
			} else if c.IsSet("path") && c.IsSet("watch") {
				return exitcode.UsageErrorf("--path cannot go with --watch")
			}
			step := func(ctx context.Context) error { return p.inspectRecording(ctx, c) }
			return runInWorker(c.Context, newStepJob(c.Args().First(), step))
		},
	}
}

func selectInspectedTick(c *cli.Context, r *recording.Recording) (uint64, error) {
	switch tick := c.Uint64("tick"); {
	case !c.IsSet("tick") && r.Failure.Kind != "":
		return r.Ticks - 1, nil
	case !c.IsSet("tick"):
		return r.Ticks, nil
	case tick < r.FirstTick || tick > r.Ticks:
		return 0, exitcode.UsageErrorf("--tick %d is outside the recording, which has ticks %d to %d",
			tick, r.FirstTick, r.Ticks)
	default:
		return tick, nil
	}
}

func (p *program) inspectRecording(ctx context.Context, c *cli.Context) error {
	prepared, err := p.catalog.OpenReplay(c.Args().First(), c.String("level"), source.WithoutArt)
	if err != nil {
		return err
	}
	tick, err := selectInspectedTick(c, prepared.Recording)
	if err != nil {
		return err
	}
	player, err := replay.New(prepared.Config)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	printer := inspect.Printer{Out: out, IsJSON: c.Bool("json")}
	if c.IsSet("watch") {
		err = printer.Watch(ctx, player, tick, c.String("watch"))
	} else {
		err = player.Seek(ctx, tick)
		if err == nil || player.Run().Err() != nil { // the state that a panic left is what explains it
			err = errors.Join(printer.Print(player.Run(), c.String("path")), err)
		}
	}
	if divergedTick, hasDiverged := player.Diverged(); hasDiverged {
		p.log.Printf("from tick %d on, this is today's run, which differs from the recorded one", divergedTick)
	}
	return errors.Join(err, out.Flush())
}

func (p *program) newDiffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "say what differs between two recordings",
		ArgsUsage: "FIRST SECOND",
		Description: p.formatDescription("It reads the files and simulates nothing. It exits with 1 if they differ.",
			"diff before.sequa after.sequa"),
		Action: runDiff,
	}
}

func runDiff(c *cli.Context) error {
	if c.NArg() != 2 {
		return exitcode.UsageErrorf("diff needs two recordings, not %d arguments", c.NArg())
	}
	first, _, firstErr := source.ReadRecording(c.Args().Get(0))
	second, _, secondErr := source.ReadRecording(c.Args().Get(1))
	if err := errors.Join(firstErr, secondErr); err != nil {
		return err
	}
	lines := inspect.Diff(first, second)
	for _, line := range lines {
		fmt.Println(printable(line))
	}
	if len(lines) > 0 {
		return errors.New("the recordings differ")
	}
	fmt.Println("the recordings hold the same run")
	return nil
}

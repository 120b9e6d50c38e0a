package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/verify"
	"github.com/sequa-engine/sequa/core/internal/worker"
	"github.com/sequa-engine/sequa/core/sim"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

// randomPlayTicks is how long a self-test plays a source that has no inputs.
const randomPlayTicks = 60 * sim.TicksPerSecond

func (p *program) newVerifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "simulate recordings again, and name the first tick that differs",
		ArgsUsage: "RECORDING|DIRECTORY...",
		Description: p.formatDescription(
			"It starts from tick 0, on today's level file, and judges the scene, the events and the expectations.",
			"verify recordings", "verify bug.sequa --level embedded", "verify recordings --update",
			"verify --self-test level.json"),
		Flags: slices.Concat([]cli.Flag{
			cliapp.NewLevelFlag(source.Today),
			&cli.BoolFlag{Name: "update", Usage: "keep the inputs, marks and expectations, and rebuild the rest"},
			&cli.BoolFlag{Name: "expectations-only", Usage: "judge expectations and panics alone, as for git bisect"},
			newReportFlag(),
			&cli.BoolFlag{Name: "self-test", Usage: "look for nondeterminism in the game, on any SOURCE"},
			cliapp.NewCountFlag("ticks", "have a self-test play `N` ticks of a source that is not a recording",
				"its inputs, or a minute of random play"),
		}, cliapp.NewInputFlags()),
		Action: func(c *cli.Context) error { return runJob(c, p.newVerifyJob) },
	}
}

func checkVerifyFlags(c *cli.Context) error {
	modes := slices.DeleteFunc([]string{"update", "self-test", "expectations-only"}, func(name string) bool {
		return !c.Bool(name)
	})
	switch {
	case len(modes) > 1:
		return exitcode.UsageErrorf("--%s cannot go with --%s", modes[0], modes[1])
	case c.Bool("self-test"):
		return nil
	case c.IsSet("ticks") || c.IsSet("inputs") || c.IsSet("seed"):
		return exitcode.UsageErrorf("--ticks, --inputs and --seed are only for --self-test")
	default:
		return requireRecordingArguments(c)
	}
}

func (p *program) newVerifyJob(c *cli.Context) (worker.Job, error) {
	verifier := &verify.Verifier{Catalog: p.catalog, Level: c.String("level")}
	judge := verifier.VerifyRecording
	switch {
	case c.Bool("update"):
		judge = verifier.UpdateRecording
	case c.Bool("expectations-only"):
		judge = verifier.VerifyExpectations
	case c.Bool("self-test"):
		judge = func(ctx context.Context, name string) report.Suite {
			prepared, err := p.prepareSelfTest(c, name)
			if err != nil {
				return verify.NewFailedSuite(name, "", err)
			}
			return verifier.SelfTestReplay(ctx, name, prepared)
		}
	}
	listTasks := func(worker.Lane) (tasks []worker.Task, err error) {
		paths := []string{source.Demo}
		if c.NArg() > 0 {
			paths, err = source.ListRecordings(c.Args().Slice())
		}
		if err == nil && c.Bool("update") {
			err = verifier.RequireOneLevel(paths)
		}
		for _, path := range paths {
			run := func(ctx context.Context) (report.Suite, error) { return judge(ctx, path), nil }
			tasks = append(tasks, worker.Task{Name: path, Run: run})
		}
		return tasks, err
	}
	return worker.Job{ListTasks: listTasks}, checkVerifyFlags(c)
}

// prepareSelfTest returns a replay of any source. One that is not a recording has inputs and nothing to compare with.
func (p *program) prepareSelfTest(c *cli.Context, name string) (source.Replay, error) {
	opened, err := p.catalog.Open(name)
	if err != nil {
		return source.Replay{}, err
	}
	if opened.Recording != nil {
		return p.catalog.PrepareReplay(opened.Recording, name, c.String("level"), source.WithoutArt)
	}
	inputs := opened.Inputs
	if c.IsSet("inputs") {
		inputs, err = source.ReadInputs(c.String("inputs"), opened.Setup)
	} else if inputs.Len() == 0 || c.IsSet("ticks") {
		inputs = inputfile.GenerateRandomInputs(c.Uint64("seed"), cmp.Or(c.Uint64("ticks"), randomPlayTicks))
	}
	journal := &recording.Recording{
		Seed: c.Uint64("seed"), Ticks: cmp.Or(c.Uint64("ticks"), inputs.End()), Inputs: inputs,
		Levels: []recording.LevelPart{{}},
	}
	config := replay.Config{Game: opened.Setup.Game, Level: opened.Setup.Level, Recording: journal}
	return source.Replay{Config: config}, err
}

package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/repair"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/verify"
	"github.com/sequa-engine/sequa/core/internal/worker"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
)

func (p *program) newRepairCommand() *cli.Command {
	return &cli.Command{
		Name:      "repair",
		Usage:     "find inputs that follow recordings' paths and events under today's rules",
		ArgsUsage: "RECORDING|DIRECTORY...",
		Description: p.formatDescription(
			"It keeps marks and expectations. A recording that passes, or cannot be followed, is left as it is.",
			"repair recordings"),
		Flags:  []cli.Flag{cliapp.NewLevelFlag(source.Today), newReportFlag()},
		Action: func(c *cli.Context) error { return runJob(c, p.newRepairJob) },
	}
}

func (p *program) newRepairJob(c *cli.Context) (worker.Job, error) {
	verifier := &verify.Verifier{Catalog: p.catalog, Level: c.String("level")}
	listTasks := func(worker.Lane) (tasks []worker.Task, err error) {
		paths, err := source.ListRecordings(c.Args().Slice())
		if err == nil {
			err = verifier.RequireOneLevel(paths)
		}
		for _, path := range paths {
			run := func(ctx context.Context) (report.Suite, error) {
				return repair.RepairFile(ctx, verifier, path), nil
			}
			tasks = append(tasks, worker.Task{Name: path, Run: run})
		}
		return tasks, err
	}
	return worker.Job{ListTasks: listTasks}, requireRecordingArguments(c)
}

package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/worker"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

const (
	// usageErrorSummary is the Summary of a suite whose fault is a usage error.
	usageErrorSummary = "usage"
	// stepStopTimeout is how long an interrupted step has to write its results.
	stepStopTimeout = 30 * time.Second
)

// newStepJob returns a job for a command that prints its own output, and needs a worker process only so that a game
// cannot end the command with exit code 0.
func newStepJob(name string, steps ...func(context.Context) error) worker.Job {
	var tasks []worker.Task
	for _, step := range steps {
		tasks = append(tasks, worker.Task{Name: name, Run: func(ctx context.Context) (suite report.Suite, _ error) {
			if err := step(ctx); err != nil {
				suite.Faults = []string{sim.WithStack(err).Error()}
				if code, _ := exitcode.Describe(err); code == exitcode.Usage {
					suite.Summary = usageErrorSummary
				}
			}
			return suite, nil
		}})
	}
	listTasks := func(worker.Lane) ([]worker.Task, error) { return tasks, nil }
	return worker.Job{ListTasks: listTasks, StopTimeout: stepStopTimeout}
}

// runInWorker runs a job of newStepJob, and returns the error of the first step that failed.
func runInWorker(ctx context.Context, job worker.Job) (stepErr error) {
	if worker.IsChild() {
		return worker.Serve(ctx, job)
	}
	err := worker.Run(ctx, job, func(suite report.Suite) {
		switch message := strings.Join(suite.Faults, "\n"); {
		case stepErr != nil || message == "":
		case suite.Summary == usageErrorSummary:
			stepErr = exitcode.UsageErrorf("%s", message)
		default:
			stepErr = errors.New(message)
		}
	})
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted")
	case stepErr != nil:
		return stepErr
	}
	return err
}

package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/worker"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

func newReportFlag() cli.Flag {
	return cliapp.NewFileFlag("report", "write junit.xml and index.html into `DIRECTORY`")
}

func requireRecordingArguments(c *cli.Context) error {
	if c.NArg() == 0 {
		return exitcode.UsageErrorf("%s needs a recording, or a directory of them", c.Command.Name)
	}
	return nil
}

// listRecordingArguments returns the recordings that a command names, directly or by directory.
func listRecordingArguments(c *cli.Context) ([]string, error) {
	if err := requireRecordingArguments(c); err != nil {
		return nil, err
	}
	return source.ListRecordings(c.Args().Slice())
}

// runJob is the action of verify and check: it runs the job in worker processes, prints each result and writes the
// report.
func runJob(c *cli.Context, newJob func(*cli.Context) (worker.Job, error)) error {
	if worker.IsChild() {
		job, err := newJob(c)
		if err != nil {
			return err
		}
		return worker.Serve(c.Context, job)
	}
	// A failing report comes first, so that no way of ending early leaves an older one that passed.
	if err := writeReport(c, nil, errors.New("the command did not finish")); err != nil {
		return err
	}
	var suites []report.Suite
	job, err := newJob(c)
	if err == nil {
		err = worker.Run(c.Context, job, func(suite report.Suite) {
			fmt.Print(suite)
			suites = append(suites, suite)
		})
	}
	if c.Err() != nil {
		err = fmt.Errorf("interrupted after %s", report.FormatCount(len(suites), "recording"))
	}
	reportErr := writeReport(c, suites, err)
	if failureCount := report.CountFailures(suites); err == nil && failureCount > 0 {
		err = fmt.Errorf("%d of %d failed", failureCount, len(suites))
	}
	if err == nil && len(suites) == 0 {
		fmt.Println("this shard has no frames")
	}
	return errors.Join(err, reportErr)
}

// writeReport writes the report if one was requested. commandErr, unless nil, is added as a failure.
func writeReport(c *cli.Context, suites []report.Suite, commandErr error) error {
	if !c.IsSet("report") {
		return nil
	}
	if commandErr != nil {
		suites = append(suites, report.Suite{Name: c.Command.Name, Faults: []string{commandErr.Error()}})
	}
	return report.Write(c.String("report"), c.Command.Name, suites)
}

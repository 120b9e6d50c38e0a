package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/sequa-engine/sequa/core/internal/exploration"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/findings"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
	"github.com/sequa-engine/sequa/core/internal/worker"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/shutdown"
)

const (
	defaultExploreSeconds                 = 60
	findingImageWidth, findingImageHeight = 480, 270
)

func (p *program) newExploreCommand() *cli.Command {
	return &cli.Command{
		Name:      "explore",
		Usage:     "play by itself, and record each event, crash, hole and trap that it finds",
		ArgsUsage: "[SOURCE]",
		Description: p.formatDescription(
			"It fails on a panic, a timeout, a broken or unreached expectation, or an event lost since the baseline.",
			`explore level.json --output found --seconds 30 --expect goal --report report`,
			"explore level.json --output tonight --ticks 5000000 --baseline yesterday --from recordings",
			"explore level.json --output all --merge shard-1 --merge shard-2 --report report"),
		Flags: []cli.Flag{
			newOutputFlag("write findings.json and the recordings into `DIRECTORY`"),
			cliapp.NewCountFlag("seconds", "search for `N` seconds", fmt.Sprint(defaultExploreSeconds)),
			cliapp.NewCountFlag("ticks", "search for `N` ticks, with the same findings on any core count", "no limit"),
			cliapp.NewNumberFlag("seed", "the seed `N` of the search, and of the game", 0, 0, 1<<64-1),
			&cli.StringSliceFlag{Name: "expect", Usage: "reach `EXPRESSION`, or try to break it if it is a never"},
			&cli.StringSliceFlag{Name: "from", TakesFile: true, Usage: "also start from the play in `RECORDING`"},
			cliapp.NewFileFlag("baseline", "compare with the output `DIRECTORY` of an earlier search"),
			&cli.StringFlag{Name: "shard", Value: "1/1", Usage: "be search `I/N` of several that differ"},
			&cli.StringSliceFlag{Name: "merge", TakesFile: true, Usage: "do not search, but merge each `DIRECTORY`"},
			newReportFlag(),
			newRenderFlag(adapters.Software, ""),
			&cli.StringFlag{Name: "adapter-options", Usage: "`JSON` for the adapter that draws the report's images"},
		},
		Action: p.runExplore,
	}
}

func newOutputFlag(usage string) cli.Flag {
	flag := cliapp.NewFileFlag("output", usage)
	flag.Aliases = []string{"o"}
	return flag
}

func isSameFile(firstPath, secondPath string) bool {
	first, firstErr := os.Stat(firstPath)
	second, secondErr := os.Stat(secondPath)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func checkExploreFlags(c *cli.Context) error {
	searchFlags := []string{"seconds", "ticks", "seed", "expect", "from", "shard"}
	switch index := slices.IndexFunc(searchFlags, c.IsSet); {
	case c.String("output") == "":
		return exitcode.UsageErrorf("explore needs --output DIRECTORY")
	case c.IsSet("merge") && index >= 0:
		return exitcode.UsageErrorf("--merge does not search, so it cannot go with --%s", searchFlags[index])
	case isSameFile(c.String("output"), c.String("baseline")):
		return exitcode.UsageErrorf("--output %q would replace the baseline; name another", c.String("output"))
	}
	if err := adapters.CheckOptions(c.String("adapter-options")); err != nil {
		return exitcode.UsageErrorf("%w", err)
	}
	return nil
}

func (p *program) openExploration(c *cli.Context) (*exploration.Exploration, error) {
	name, err := cliapp.ReadOptionalArgument(c, source.Demo)
	if err != nil {
		return nil, err
	}
	shard, err := parseShard(c.String("shard"))
	if err != nil {
		return nil, err
	}
	if err := checkExploreFlags(c); err != nil {
		return nil, err
	}
	return exploration.Request{
		Catalog: p.catalog, Source: name, Directory: c.String("output"), Expressions: c.StringSlice("expect"),
		StartPaths: c.StringSlice("from"), BaselineDirectory: c.String("baseline"), Seed: c.Uint64("seed"),
		TickBudget: c.Int("ticks"), ShardIndex: shard.Index, ShardCount: shard.Count,
	}.Open()
}

func (p *program) runExplore(c *cli.Context) error {
	defer shutdown.ExtendTimeout()() // an interrupted search still writes its findings
	if worker.IsChild() {
		e, err := p.openExploration(c)
		if err != nil {
			return err
		}
		return worker.Serve(c.Context, p.newExploreJob(c, e))
	}
	if err := writeReport(c, nil, errors.New("the command did not finish")); err != nil {
		return err
	}
	e, err := p.openExploration(c)
	var set *findings.Set
	if err == nil {
		set, err = p.produceFindings(c, e)
	}
	if set == nil {
		return errors.Join(err, writeReport(c, nil, err))
	}
	fmt.Print(set.Format(e.Directory))
	reportErr := p.writeExploreReport(c, e, set, err)
	if failureCount := set.CountFailures(); failureCount > 0 {
		err = errors.Join(err, errors.New(report.FormatCount(failureCount, "failure")))
	}
	return errors.Join(err, reportErr)
}

// produceFindings searches or merges. It returns both a set and an error for a search that ended early.
func (p *program) produceFindings(c *cli.Context, e *exploration.Exploration) (*findings.Set, error) {
	if err := os.MkdirAll(e.Directory, 0o777); err != nil {
		return nil, err
	}
	lock, err := atomicfile.Acquire(filepath.Join(e.Directory, "explore"))
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	if c.IsSet("merge") {
		return mergeFindings(e, c.StringSlice("merge"))
	}
	for _, warning := range e.Warnings {
		p.log.Print(warning)
	}
	if err := findings.Invalidate(e.Directory); err != nil {
		return nil, err
	}
	exploration.RemoveScratchFiles(e.Directory)
	defer exploration.RemoveScratchFiles(e.Directory)
	searchErr := runInWorker(c.Context, p.newExploreJob(c, e))
	set, err := findings.Read(e.Directory)
	if searchErr == nil {
		return set, err
	} else if set == nil {
		return nil, searchErr
	}
	if isExplained, err := e.AddFatalFinding(set, searchErr.Error()); isExplained {
		return set, err
	}
	return set, searchErr
}

func mergeFindings(e *exploration.Exploration, directories []string) (*findings.Set, error) {
	var shards []*findings.Set
	for _, directory := range directories {
		shard, err := findings.Read(directory)
		if err != nil {
			return nil, err
		}
		shards = append(shards, shard)
	}
	merged, err := findings.Merge(shards)
	if err != nil {
		return nil, err
	}
	return merged, e.WriteSet(merged)
}

func (p *program) newExploreJob(c *cli.Context, e *exploration.Exploration) worker.Job {
	runSearch := func(ctx context.Context) error {
		if err := e.ParseExpectations(ctx); err != nil {
			return err
		}
		progress := newSearchProgress(p.name)
		e.Config.ReportProgress = progress.update
		searchContext, cancel := limitSearchTime(ctx, c)
		defer cancel()
		result, err := e.RunTracked(searchContext)
		progress.clearLine()
		if err == nil {
			_, err = e.Save(ctx, result)
		}
		return err
	}
	traceFatalError := func(ctx context.Context) error {
		round, isFatal := exploration.FindFatalRound(e.Directory)
		if !isFatal {
			return nil
		}
		p.log.Print("the game ended the process; repeating the search to record how")
		if err := e.ParseExpectations(ctx); err != nil {
			return err
		}
		return e.TraceFatalRound(ctx, round)
	}
	return newStepJob(e.Source, runSearch, traceFatalError)
}

func limitSearchTime(ctx context.Context, c *cli.Context) (context.Context, context.CancelFunc) {
	const maxSeconds = 1 << 30 // more would overflow a Duration
	switch {
	case c.IsSet("seconds"):
		return context.WithTimeout(ctx, time.Duration(min(c.Int("seconds"), maxSeconds))*time.Second)
	case c.IsSet("ticks"):
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, defaultExploreSeconds*time.Second)
}

func (p *program) writeExploreReport(c *cli.Context, e *exploration.Exploration, set *findings.Set, cause error) error {
	if !c.IsSet("report") {
		return nil
	}
	page := findings.Report{
		Set: set, Program: p.name, Source: e.Source, Directory: e.Directory, Setup: e.Config.Setup,
		Baseline: e.Baseline, Err: cause, Launch: adapters.Launch{
			Adapter: c.String("render"), AdapterOptions: c.String("adapter-options"),
			Width: findingImageWidth, Height: findingImageHeight,
		},
	}
	return watchdog.Run(c.Context, e.Source, func() error {
		imageNote, err := page.Write(c.Context, c.String("report"))
		if imageNote != "" {
			p.log.Print("the report's ", imageNote)
		}
		return err
	})
}

// searchProgress rewrites one line of a terminal, or adds a line to a log now and then.
type searchProgress struct {
	programName         string
	isTerminal          bool
	startTime, lastTime time.Time
	lineLength          int
}

func newSearchProgress(programName string) *searchProgress {
	now := time.Now()
	return &searchProgress{programName, term.IsTerminal(int(os.Stderr.Fd())), now, now, 0}
}

func (p *searchProgress) update(progress explore.Progress) bool {
	elapsed, interval := time.Since(p.startTime), 200*time.Millisecond
	if !p.isTerminal {
		interval = min(max(elapsed/2, time.Second), time.Minute)
	}
	if time.Since(p.lastTime) < interval {
		return true
	}
	p.lastTime = time.Now()
	line := fmt.Sprintf("%s: %.0f s, %d ticks, %d cells, %s", p.programName, elapsed.Seconds(), progress.TickCount,
		progress.CellCount, report.FormatCount(len(progress.Findings), "finding"))
	if p.isTerminal {
		p.lineLength = len(line)
		fmt.Fprint(os.Stderr, "\r", line)
	} else {
		fmt.Fprintln(os.Stderr, line)
	}
	return true
}

func (p *searchProgress) clearLine() {
	if p.lineLength > 0 {
		fmt.Fprint(os.Stderr, "\r", strings.Repeat(" ", p.lineLength), "\r")
	}
}

package exploration

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/findings"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/shrink"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
	"github.com/sequa-engine/sequa/core/stage"
)

// The budgets for shrinking, in ticks. The findings that are no failure share one.
const (
	minFailureBudget, maxFailureBudget = 200_000, 1_500_000
	minSharedBudget, maxSharedBudget   = 100_000, 2_000_000
	maxFindingBudget                   = 100_000
)

// Save writes a result into the directory. It writes the runs as they were found, so that they outlast an interruption
// or a fatal error, and then replaces them with shrunk ones.
func (e *Exploration) Save(ctx context.Context, result explore.Result) (*findings.Set, error) {
	set, err := e.saveAsFound(result)
	if err != nil || ctx.Err() != nil {
		return set, err
	}
	failureCount := 0
	for _, finding := range result.Findings {
		if finding.IsFailure {
			failureCount++
		}
	}
	failureBudget := min(max(result.TickCount, minFailureBudget), maxFailureBudget) / (1 + failureCount/4)
	sharedBudget := min(max(result.TickCount/4, minSharedBudget), maxSharedBudget)
	timeouts := make([]*explore.Finding, len(result.Findings))
	forEachFinding(result, func(index int, finding *explore.Finding) {
		budget := min(sharedBudget/len(result.Findings), maxFindingBudget)
		isGoal := finding.Kind == explore.KindEvent && strings.HasPrefix(finding.Name, stage.EventGoal+":")
		if finding.IsFailure {
			budget = failureBudget
		} else if isGoal {
			budget = max(budget, min(sharedBudget, maxFindingBudget))
		}
		config := shrink.Config{
			Condition: finding.Condition, TickBudget: budget, SearchesShortcut: finding.IsFailure || isGoal,
		}
		timeouts[index] = e.shrinkFinding(ctx, finding, config)
	})
	isTimeout := func(finding *explore.Finding) bool { return finding != nil && finding.Kind == explore.KindTimeout }
	if index := slices.IndexFunc(timeouts, isTimeout); index >= 0 && !slices.ContainsFunc(result.Findings, isTimeout) {
		result.Findings = append(result.Findings, timeouts[index])
	}
	result.Findings, err = e.addFindingsOfShrunkRuns(ctx, result.Findings)
	if err != nil {
		return nil, err
	}
	return e.saveAsFound(result)
}

// addFindingsOfShrunkRuns replays the runs of known, and adds the events and violations that only they have.
// Shrinking finds routes that the search did not, and the verdict must not contradict a recording in the directory.
func (e *Exploration) addFindingsOfShrunkRuns(
	ctx context.Context, known []*explore.Finding,
) ([]*explore.Finding, error) {
	type findingKey struct {
		kind explore.Kind
		name string
	}
	config, isKnown := e.Config, map[findingKey]bool{}
	config.Starts, config.ReportProgress = nil, func(explore.Progress) bool { return false }
	for _, finding := range known {
		isKnown[findingKey{finding.Kind, finding.Name}] = true
		if finding.Condition != nil {
			config.Starts = append(config.Starts, finding.Playthrough)
		}
	}
	replayed, err := explore.Run(ctx, config)
	if err != nil {
		return nil, err
	}
	for _, finding := range replayed.Findings {
		key := findingKey{finding.Kind, finding.Name}
		if !isKnown[key] && (key.kind == explore.KindEvent || key.kind == explore.KindViolation) {
			isKnown[key], known = true, append(known, finding)
		}
	}
	return slices.DeleteFunc(slices.Clone(known), func(finding *explore.Finding) bool {
		return finding.Kind == explore.KindUnreached && isKnown[findingKey{explore.KindEvent, finding.Name}]
	}), nil
}

func forEachFinding(result explore.Result, visit func(index int, finding *explore.Finding)) {
	workers := make([]struct{}, runtime.GOMAXPROCS(0))
	search.RunInParallel(workers, len(result.Findings), func(_ struct{}, index int) {
		visit(index, result.Findings[index])
	})
}

// shrinkFinding replaces a finding's run. If a candidate hangs, it leaves the run and returns that timeout.
func (e *Exploration) shrinkFinding(
	ctx context.Context, finding *explore.Finding, config shrink.Config,
) *explore.Finding {
	if finding.Condition == nil || ctx.Err() != nil {
		return nil
	}
	runner, err := search.NewRunner(e.Config.Setup, finding.Expectations)
	if err != nil {
		return nil // saveAsFound reports it
	}
	err = watchdog.Run(ctx, e.Source, func() error {
		config.Runner = runner
		shrunk, err := shrink.Shrink(ctx, config, finding.Playthrough)
		if err == nil {
			finding.Playthrough = shrunk.Playthrough
			if finding.Kind != explore.KindOutOfBounds {
				finding.Position, finding.LevelPath = shrunk.Position, shrunk.LevelPath
			}
		}
		return err
	})
	if timeout, isTimeout := errors.AsType[*watchdog.TimeoutError](err); isTimeout {
		return explore.DescribeTimeout(runner, timeout)
	}
	return nil
}

func (e *Exploration) saveAsFound(result explore.Result) (*findings.Set, error) {
	set := &findings.Set{
		Game: e.Config.Setup.Game.Name(), TickCount: result.TickCount, Coverage: result.Coverage,
		Entries: make([]*findings.Entry, len(result.Findings)),
	}
	if e.ShardCount > 1 {
		set.Shards = []string{fmt.Sprintf("%d/%d", e.ShardIndex, e.ShardCount)}
	}
	errs := make([]error, len(result.Findings))
	forEachFinding(result, func(index int, finding *explore.Finding) {
		set.Entries[index], errs[index] = e.recordFinding(finding)
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return set, e.WriteSet(set)
}

// WriteSet adds the losses since the baseline to a set, and writes it into the directory.
func (e *Exploration) WriteSet(set *findings.Set) error {
	if e.Baseline != nil {
		set.AddLosses(e.Baseline)
	}
	return set.Write(e.Directory)
}

func (e *Exploration) recordFinding(finding *explore.Finding) (entry *findings.Entry, err error) {
	entry = &findings.Entry{
		Kind: finding.Kind, Name: finding.Name, IsFailure: finding.IsFailure, IsExpectation: finding.IsExpectation,
		Detail: finding.Detail, LevelPath: finding.LevelPath,
	}
	if finding.HasPosition {
		entry.Position = new(finding.Position.Array())
	}
	if finding.Kind == explore.KindUnreached {
		return entry, nil
	}
	entry.Tick = new(uint64(finding.Playthrough.TickCount()))
	annotations := search.Annotations{LevelPath: e.levelPath, Expectations: finding.Expectations}
	switch finding.Kind {
	case explore.KindTimeout:
		annotations.TimeoutMessage = finding.Name
	case explore.KindEvent, explore.KindPanic: // the recorder marks a panic
	default:
		annotations.AddMark(*entry.Tick, string(finding.Kind)+" "+finding.Name)
	}
	entry.Contents, err = search.Record(e.Config.Setup, finding.Playthrough, annotations)
	return entry, err
}

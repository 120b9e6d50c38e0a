// Package explore plays a game by itself. It keeps an archive of states by position and progress, returns to
// promising ones, and steers from there to ground and objects that it has not reached.
package explore

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
	"github.com/sequa-engine/sequa/core/sim"
)

// Config describes a search.
type Config struct {
	Setup sim.Setup
	// Name identifies the source in an error.
	Name         string
	Expectations []expectation.Expectation
	// Starts are runs whose states join the archive first.
	Starts []search.Playthrough
	// Seed determines the search's choices. It is not the game's seed.
	Seed uint64
	// TickBudget, unless 0, ends the search after the round in which that many ticks are passed.
	TickBudget int
	// ReportProgress, unless nil, is called before each round. If it returns false, the search ends.
	ReportProgress func(Progress) bool
	// BeginRound, unless nil, gets the number of each round before it runs.
	BeginRound func(number int)
	// Trace may be nil.
	Trace *Trace

	// Condition, unless nil, makes the search look for the shortest run that meets it, near Hints.
	Condition search.Condition
	Hints     []geom.Vec3
	// Start, unless nil, replaces tick 0. It must be of a runner with this Setup and these Expectations.
	Start *search.Node
	// IsDeadEnd, unless nil, ends a rollout and discards its state.
	IsDeadEnd search.Condition
}

// Trace makes a search run one round on a single worker, report each of its ticks beforehand, and end there.
type Trace struct {
	Round        int
	BeginRound   func(before Result)
	BeginRollout func(start search.Playthrough)
	BeginTick    func(*sim.Entry)
}

// Progress describes a search so far.
type Progress struct {
	TickCount, CellCount int
	// Findings is valid only during the call.
	Findings []*Finding
}

// Result is the outcome of a search.
type Result struct {
	// Findings are not shrunk.
	Findings  []*Finding
	TickCount int
	// Coverage lists the one-meter cells of the first level in which a player stood.
	Coverage [][3]int32
}

type explorer struct {
	Config
	workers []*worker
	// For each expectation: its text, and whether it waits for something, as opposed to forbidding it.
	expressions []string
	isReachable []bool

	archive    archive
	findings   findingSet
	levelMaps  map[uint64]*levelMap
	levelOrder []*levelMap
	hasTargets [targetClassCount]bool
	tickLimit  int // no rollout continues past this tick of the game

	random         *rand.Rand
	ranking        []rankedCell
	trapSuspects   []*cell
	nextTrapUpdate int // a value of tickCount
	roundCount     int
	rolloutCount   uint64
	tickCount      int
	isTracing      bool
}

// Run searches until the budget is spent or ctx ends, and returns what it found by then.
// After a finding of KindTimeout a goroutine still runs the game, so the process should exit soon.
func Run(ctx context.Context, config Config) (Result, error) {
	e := &explorer{
		Config: config, findings: newFindingSet(),
		archive:   archive{byKey: map[cellKey]*cell{}, prefersSpeed: config.Condition != nil},
		levelMaps: map[uint64]*levelMap{},
		random:    rand.New(rand.NewPCG(config.Seed, 0)), tickLimit: math.MaxInt,
	}
	if err := e.startWorkers(); err != nil {
		return Result{}, err
	}
	e.addStart()
	err := e.runRound(len(e.Starts), func(w *worker, index int, result *rolloutResult) {
		w.source.Seed(e.Seed, 0)
		w.startRollout(e.archive.cells[0].states[0], result)
		for entry := range e.Starts[index].EntriesAfter(0) {
			if !w.advance(entry) || ctx.Err() != nil {
				break
			}
		}
	})
	for err == nil && ctx.Err() == nil && e.shouldContinue() {
		tasks := e.selectTasks()
		err = e.runRound(len(tasks), func(w *worker, index int, result *rolloutResult) {
			if ctx.Err() == nil {
				w.runRollout(tasks[index], result)
			}
		})
	}
	return e.buildResult(), err
}

func (e *explorer) shouldContinue() bool {
	if e.isTracing || e.findings.countByKind[KindTimeout] > 0 || e.TickBudget > 0 && e.tickCount >= e.TickBudget {
		return false
	}
	return e.ReportProgress == nil || e.ReportProgress(Progress{e.tickCount, len(e.archive.cells), e.findings.list})
}

func (e *explorer) buildResult() Result {
	return Result{slices.Concat(e.findings.list, e.findTraps(), e.listUnreached()), e.tickCount, e.listCoverage()}
}

func (e *explorer) startWorkers() error {
	e.workers = make([]*worker, runtime.GOMAXPROCS(0))
	errs := make([]error, len(e.workers))
	search.RunInParallel(errs, len(errs), func(_ error, index int) {
		w := &worker{explorer: e}
		w.random = rand.New(&w.source)
		e.workers[index] = w
		w.Runner, errs[index] = search.NewRunner(e.Setup, e.Expectations)
	})
	return errs[0]
}

func (e *explorer) addStart() {
	first := e.workers[0]
	for index, expected := range e.Expectations {
		e.expressions = append(e.expressions, expected.String())
		isPending := first.Evaluator.GetOutcome(index) == expectation.Pending
		e.isReachable = append(e.isReachable, isPending && !expected.IsNever())
	}
	if e.Start != nil {
		first.Load(e.Start)
	}
	result, start := &rolloutResult{}, &archivedState{Node: first.Save()}
	first.startRollout(start, result)
	if e.Condition != nil {
		first.levelMap.targets = nil
		for index, hint := range slices.Backward(e.Hints) {
			class := pickupClass
			if index == len(e.Hints)-1 {
				class = goalClass
			}
			first.levelMap.targets = append(first.levelMap.targets, &target{position: hint, class: class})
		}
	}
	result.states = append(result.states, keyedState{first.lastKey, start})
	e.mergeResult(result)
}

// runRound runs tasks on every worker, and merges their results in order, up to the first whose tick does not end.
func (e *explorer) runRound(taskCount int, run func(w *worker, index int, result *rolloutResult)) error {
	if e.BeginRound != nil {
		e.BeginRound(e.roundCount)
	}
	if e.Trace != nil && e.Trace.Round == e.roundCount {
		e.Trace.BeginRound(e.buildResult())
		e.isTracing, e.workers = true, e.workers[:1]
	}
	e.roundCount++
	results := make([]rolloutResult, taskCount)
	var nextIndex atomic.Int64
	var group sync.WaitGroup
	errs := make([]error, min(len(e.workers), taskCount))
	for workerIndex, w := range e.workers[:len(errs)] {
		group.Go(func() {
			// The context of a search is often a time budget, which must not shorten the watchdog's timeout.
			errs[workerIndex] = watchdog.Run(context.Background(), e.Name, func() error {
				for index := int(nextIndex.Add(1)) - 1; index < taskCount; index = int(nextIndex.Add(1)) - 1 {
					w.taskIndex = index
					run(w, index, &results[index])
				}
				return nil
			})
		})
	}
	group.Wait()
	var hang *Finding
	for workerIndex, err := range errs {
		timeout, isTimeout := errors.AsType[*watchdog.TimeoutError](err)
		if w := e.workers[workerIndex]; isTimeout && w.taskIndex < taskCount {
			taskCount, hang = w.taskIndex, DescribeTimeout(w.Runner, timeout)
		} else if err != nil && !isTimeout {
			return err
		}
	}
	for index := range taskCount {
		e.mergeResult(&results[index])
	}
	if hang != nil {
		e.findings.add(hang)
	}
	e.archive.evictStates()
	return nil
}

func (e *explorer) mergeResult(result *rolloutResult) {
	e.tickCount += result.tickCount
	for _, levelMap := range result.newLevels {
		if e.levelMaps[levelMap.hash] == nil {
			e.levelMaps[levelMap.hash], e.levelOrder = levelMap, append(e.levelOrder, levelMap)
		}
	}
	hasReachedTarget := false
	for _, event := range result.events {
		hasReachedTarget = e.levelMaps[event.levelHash].markReached(event.Event, event.position) || hasReachedTarget
	}
	if hasReachedTarget {
		e.hasTargets = [targetClassCount]bool{}
		for _, c := range e.archive.cells {
			e.updateTargetDistances(c)
		}
	}
	for _, state := range result.states {
		if created := e.archive.add(state.key, state.archivedState); created != nil {
			e.updateTargetDistances(created)
		}
	}
	for _, transition := range result.transitions {
		e.archive.addTransition(transition[0], transition[1])
	}
	for _, key := range result.exits {
		if c := e.archive.byKey[key]; c != nil {
			c.isExit = true
		}
	}
	for _, finding := range result.findings {
		e.findings.add(finding)
		if finding.Kind == kindCondition {
			e.tickLimit = min(e.tickLimit, finding.tickCount)
		}
	}
}

// DescribeTimeout returns the finding for a runner whose tick does not end.
func DescribeTimeout(r *search.Runner, timeout *watchdog.TimeoutError) *Finding {
	return &Finding{
		Kind: KindTimeout, Name: timeout.Summary(), Detail: timeout.Stack, IsFailure: true,
		Position: r.Position, HasPosition: r.ID != 0, LevelPath: r.Level().Path(), Playthrough: r.Playthrough(),
	}
}

func (e *explorer) listUnreached() (findings []*Finding) {
	isExpected := map[string]bool{}
	for index, expression := range e.expressions {
		if e.isReachable[index] && e.findings.byCause[findingKey{KindEvent, expression}] == nil {
			isExpected[expression] = true
		}
	}
	for _, levelMap := range e.levelOrder {
		for _, t := range levelMap.targets {
			name := formatEvent(t.event)
			if t.event.Subject == "" {
				name += " at " + search.FormatPosition(t.position)
			}
			if !t.isReached {
				findings = append(findings, &Finding{
					Kind: KindUnreached, Name: name, Position: t.position, HasPosition: true,
					LevelPath: levelMap.path, IsFailure: isExpected[name],
				})
				delete(isExpected, name)
			}
		}
	}
	for _, expression := range e.expressions {
		if isExpected[expression] {
			findings = append(findings, &Finding{
				Kind: KindUnreached, Name: expression, IsFailure: true, IsExpectation: true,
			})
		}
	}
	return findings
}

// FindShortcut searches for a run that meets config.Condition in fewer ticks than known. It returns nil for none.
func FindShortcut(ctx context.Context, config Config, known search.Playthrough) search.Playthrough {
	config.Starts = []search.Playthrough{known}
	result, _ := Run(ctx, config) // known has run with this setup, so the game starts
	for _, finding := range result.Findings {
		if finding.Kind == kindCondition && finding.tickCount < known.TickCount() {
			return finding.Playthrough
		}
	}
	return nil
}

// FindContinuation returns the first run found through config.Start that meets config.Condition, or nil.
func FindContinuation(ctx context.Context, config Config) (found search.Playthrough) {
	isMatch := func(finding *Finding) bool { return finding.Kind == kindCondition }
	config.ReportProgress = func(progress Progress) bool { return !slices.ContainsFunc(progress.Findings, isMatch) }
	result, _ := Run(ctx, config) // config.Start has run with this setup, so the game starts
	if index := slices.IndexFunc(result.Findings, isMatch); index >= 0 {
		return result.Findings[index].Playthrough
	}
	return nil
}

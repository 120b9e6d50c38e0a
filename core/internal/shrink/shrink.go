// Package shrink makes a run shorter and simpler while it still meets a condition.
package shrink

import (
	"context"
	"errors"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

// nodeInterval is the least number of ticks between the saved states from which candidates resume.
const nodeInterval = 32

// maxNodeCount bounds the memory of those states.
const maxNodeCount = 2000

// ErrNotMet means that the run to be shrunk does not meet the condition.
var ErrNotMet = errors.New("the run does not meet the condition")

// Config describes one reduction.
type Config struct {
	// Runner is at tick 0, and has the expectations that Condition reads.
	Runner    *search.Runner
	Condition search.Condition
	// TickBudget bounds the ticks that the passes simulate. The result depends on it, and on no clock.
	TickBudget int
	// SearchesShortcut also explores, for half as many ticks, for a different and shorter run.
	SearchesShortcut bool
}

// Result is a shrunk run.
type Result struct {
	Playthrough search.Playthrough
	// Position is the player's as the last tick begins, so it precedes any respawn.
	Position geom.Vec3
	// LevelPath is the level.Level.Path of the last tick's level.
	LevelPath string
}

type shrinker struct {
	Config
	ctx       context.Context
	best      search.Playthrough
	tickCount int
	levelPath string         // at the end of best
	positions []geom.Vec3    // the player's, at each tick of best
	nodes     []*search.Node // along best
	lastTick  int            // the value of Runner.SimulatedTickCount at which the current pass ends
}

// Shrink returns a run that meets the condition at its last tick. If ctx ends, it returns the best one so far.
func Shrink(ctx context.Context, config Config, original search.Playthrough) (Result, error) {
	root := config.Runner.Save()
	s := &shrinker{
		Config: config, ctx: ctx, nodes: []*search.Node{root}, positions: []geom.Vec3{root.Position},
		tickCount: original.TickCount(),
	}
	if !s.tryCandidate(original, 0) {
		return Result{}, ErrNotMet
	}
	if config.SearchesShortcut {
		s.takeShortcut()
	}
	// Each pass gets a share of what is left, so that a long run cannot starve the later ones.
	passes := []func(){s.cutLoops, s.cutIdleTime, s.cutSpans, s.dropControls, s.mergeHolds, s.roundSticks}
	budgetEnd := s.Runner.SimulatedTickCount + config.TickBudget
	for previous := -1; previous != s.measureComplexity() && s.Runner.SimulatedTickCount < budgetEnd; {
		previous = s.measureComplexity()
		for index, pass := range passes {
			remaining := budgetEnd - s.Runner.SimulatedTickCount
			s.lastTick = s.Runner.SimulatedTickCount + remaining/max(len(passes)-index-2, 2)
			pass()
		}
	}
	return Result{s.best, s.positions[s.tickCount-1], s.levelPath}, nil
}

// takeShortcut searches near the positions of the run's events and of its end.
func (s *shrinker) takeShortcut() {
	const maxHintCount, maxTicksPerTick = 32, 300
	var hints []geom.Vec3
	isSeen := map[sim.Event]bool{}
	s.Runner.Load(s.nodes[0])
	for entry := range s.best.EntriesAfter(0) {
		position := s.Runner.Position
		s.Runner.Advance(entry)
		for _, event := range s.Runner.Result.Events {
			if !isSeen[event] && event.Name != stage.EventJump {
				isSeen[event], hints = true, append(hints, position)
			}
		}
	}
	shortcut := explore.FindShortcut(s.ctx, explore.Config{
		Setup: s.Runner.Setup, Expectations: s.Runner.Expectations, Condition: s.Condition,
		TickBudget: s.tickCount + min(s.TickBudget/2, maxTicksPerTick*s.tickCount),
		Hints:      append(hints[max(0, len(hints)-maxHintCount):], s.positions[s.tickCount-1]),
	}, s.best)
	if shortcut != nil {
		s.tryCandidate(shortcut, 0)
	}
}

func (s *shrinker) measureComplexity() int { return s.tickCount + len(s.best) }

func (s *shrinker) hasBudget() bool {
	return s.Runner.SimulatedTickCount < s.lastTick && s.ctx.Err() == nil
}

// tryCandidate makes candidate the best run if it meets the condition no later, and cuts its tail.
// Up to unchangedTickCount, it must equal the best run.
func (s *shrinker) tryCandidate(candidate search.Playthrough, unchangedTickCount int) bool {
	nodeCount := len(s.nodes)
	for s.nodes[nodeCount-1].Tick() > unchangedTickCount {
		nodeCount--
	}
	start := s.nodes[nodeCount-1]
	tickCount := s.findFirstMatch(start, candidate)
	if tickCount == 0 {
		return false
	}
	s.best, s.tickCount = candidate.Slice(0, tickCount), tickCount
	s.nodes, s.positions = s.nodes[:nodeCount], s.positions[:start.Tick()+1]
	s.Runner.Load(start)
	interval := max(nodeInterval, tickCount/maxNodeCount)
	for entry := range s.best.EntriesAfter(start.Tick()) {
		s.Runner.Advance(entry)
		s.positions = append(s.positions, s.Runner.Position)
		if tick := int(s.Runner.Tick()); tick%interval == 0 && tick < tickCount {
			s.nodes = append(s.nodes, s.Runner.Save())
		}
	}
	s.levelPath = s.Runner.Level().Path()
	return true
}

// findFirstMatch returns the first tick at which the condition holds, or 0.
func (s *shrinker) findFirstMatch(start *search.Node, candidate search.Playthrough) int {
	s.Runner.Load(start)
	for entry := range candidate.EntriesAfter(start.Tick()) {
		isAlive := s.Runner.Advance(entry)
		tick := int(s.Runner.Tick())
		if s.Condition(s.Runner) {
			return tick
		}
		if !isAlive || tick >= s.tickCount {
			break
		}
	}
	return 0
}

// tryReplacing replaces the entries after tick start, up to tick end.
func (s *shrinker) tryReplacing(start, end int, replacement search.Playthrough) bool {
	return s.tryCandidate(search.Concat(s.best.Slice(0, start), replacement, s.best.Slice(end, s.tickCount)), start)
}

// Package exploration runs a search from files to files. The explore command and sequatest share it.
package exploration

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/findings"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

// nameSearchTicks is the budget of the search for names that a game has only after some play.
const nameSearchTicks = 100_000

// Request is what a user asks of a search.
type Request struct {
	Catalog source.Catalog
	Source  string
	// Directory receives the findings.
	Directory   string
	Expressions []string
	// StartPaths are recordings, or directories of them.
	StartPaths []string
	// BaselineDirectory may be empty.
	BaselineDirectory string
	// Seed is the search's, and also the game's unless a recording to start from has another.
	Seed       uint64
	TickBudget int
	// ShardIndex is from 1 to ShardCount. Both are 0 for a whole search.
	ShardIndex, ShardCount int
}

// Exploration is a request whose files have been read.
type Exploration struct {
	Request
	Config explore.Config
	// Baseline may be nil.
	Baseline *findings.Set
	Warnings []string

	levelPath string
	starts    []*recording.Recording
}

// Open reads the request's files. It runs no code of the game.
func (r Request) Open() (*Exploration, error) {
	const shardSeedStride = 0x9e3779b97f4a7c15
	e := &Exploration{Request: r, Config: explore.Config{
		Name: r.Source, TickBudget: r.TickBudget, Seed: r.Seed + uint64(max(r.ShardIndex-1, 0))*shardSeedStride,
	}}
	for _, step := range []func() error{e.readBaseline, e.openSource, e.readStarts} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	e.Config.Setup.Seed = r.Seed
	otherSeedCount := 0
	for index, start := range e.starts {
		if index == 0 {
			e.Config.Setup.Seed = start.Seed
		} else if start.Seed != e.Config.Setup.Seed {
			otherSeedCount++
		}
		if name := e.Config.Setup.Game.Name(); start.Game != name {
			return nil, fmt.Errorf("cannot start a search of the game %q from a recording of %q", name, start.Game)
		}
		e.Config.Starts = append(e.Config.Starts, search.ReadInputs(start))
	}
	if otherSeedCount > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("the game has the seed %d, of the first recording to start from; "+
			"%d of them have another, and may play differently", e.Config.Setup.Seed, otherSeedCount))
	}
	return e, nil
}

func (e *Exploration) readBaseline() (err error) {
	if e.BaselineDirectory == "" {
		return nil
	}
	e.Baseline, err = findings.Read(e.BaselineDirectory)
	if err != nil {
		return err
	}
	for _, entry := range e.Baseline.Entries {
		if entry.Recording == nil {
			continue
		}
		start, err := recording.Parse(filepath.Join(e.BaselineDirectory, *entry.Recording), entry.Contents)
		if err != nil {
			return err
		}
		e.starts = append(e.starts, start)
	}
	return nil
}

func (e *Exploration) openSource() error {
	opened, err := e.Catalog.Open(e.Source)
	if err != nil {
		return err
	}
	e.Config.Setup = opened.Setup
	if opened.SceneFile != "" {
		e.levelPath = source.LevelPath(opened.SceneFile, e.Directory)
	}
	if opened.Recording == nil {
		return nil
	}
	prepared, err := e.Catalog.PrepareReplay(opened.Recording, e.Source, source.Today, source.WithArt)
	if err != nil {
		return fmt.Errorf("%s: %w", e.Source, err)
	}
	e.starts = append(e.starts, opened.Recording)
	e.levelPath = source.MoveLevelPath(opened.Recording.LevelPath, e.Source, e.Directory)
	e.Config.Setup, err = prepared.GetInitialSetup()
	return err
}

func (e *Exploration) readStarts() error {
	paths, err := source.ListRecordings(e.StartPaths)
	if err != nil {
		return err
	}
	for _, path := range paths {
		start, _, err := source.ReadRecording(path)
		if err != nil {
			return err
		}
		e.starts = append(e.starts, start)
	}
	return nil
}

// ParseExpectations parses and validates Expressions. An invalid one gives a usage error.
func (e *Exploration) ParseExpectations(ctx context.Context) error {
	run, err := sim.New(e.Config.Setup)
	if err != nil {
		return err
	}
	names := expectation.NewNames(e.Config.Setup.Game, run)
	if e.parseWithNames(names) == nil {
		return nil
	}
	config := e.Config
	config.Expectations, config.TickBudget, config.ReportProgress = nil, nameSearchTicks, nil
	result, err := explore.Run(ctx, config)
	if err != nil {
		return err
	}
	var start sim.SavedState
	run.SaveState(&start)
	for _, finding := range result.Findings {
		run.LoadState(&start)
		for entry := range finding.Playthrough.EntriesAfter(0) {
			if finding.Kind != explore.KindTimeout {
				tick, _ := run.Step(*entry) // a panic has no names, and the search reports it
				names.Observe(run, tick)
			}
		}
	}
	return e.parseWithNames(names)
}

func (e *Exploration) parseWithNames(names *expectation.Names) error {
	e.Config.Expectations = nil
	for _, expression := range e.Expressions {
		parsed, err := names.Parse(expression)
		if err == nil {
			err = names.Validate(parsed, math.MaxInt64)
		}
		if err != nil {
			return exitcode.UsageErrorf("--expect: %w", err)
		}
		e.Config.Expectations = append(e.Config.Expectations, parsed)
	}
	return nil
}

package sequatest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/exploration"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/atomicfile"
)

const (
	defaultBotTicks         = 60 * sim.TicksPerSecond
	defaultExplorationTicks = 200_000
)

// Bot is a player that a function controls.
type Bot struct {
	// Source is a scene file's path. By default it is the game's own level.
	Source string
	Seed   uint64
	// ChooseInput returns the input of the next tick, or isDone to end the run. It must not change w.
	ChooseInput func(w *sim.World) (input sim.Input, isDone bool)
	// MaxTicks ends the run at the latest. By default it is a minute.
	MaxTicks int
	// Expect holds expressions as the expect command takes them.
	Expect []string
	// OutputPath receives the recording, and is replaced. By default it is in t.ArtifactDir().
	OutputPath string
}

// Play lets a bot play, saves its run and returns the recording's path. A panic or an unmet expectation fails the test.
func Play(t testing.TB, game sim.Game, bot Bot, options ...core.Option) (recordingPath string) {
	t.Helper()
	bot.Source, bot.MaxTicks = cmp.Or(bot.Source, source.Demo), cmp.Or(bot.MaxTicks, defaultBotTicks)
	if bot.OutputPath == "" {
		bot.OutputPath = filepath.Join(t.ArtifactDir(), "bot"+recording.Extension)
	}
	var violations []string
	err := watchdog.Run(t.Context(), bot.Source, func() (err error) {
		violations, err = bot.play(t.Context(), newCatalog(game, options))
		return err
	})
	if err != nil {
		t.Fatal(sim.WithStack(err))
	}
	for _, violation := range violations {
		t.Errorf("%s: %s", bot.OutputPath, violation)
	}
	return bot.OutputPath
}

func (b Bot) play(ctx context.Context, catalog source.Catalog) (violations []string, err error) {
	opened, err := catalog.Open(b.Source)
	if err != nil {
		return nil, err
	} else if opened.Recording != nil || b.ChooseInput == nil {
		return nil, errors.New("a Bot needs ChooseInput, and a Source that is not a recording")
	}
	var annotations search.Annotations
	for _, expression := range b.Expect {
		parsed, err := expectation.Parse(expression)
		if err != nil {
			return nil, err
		}
		annotations.Expectations = append(annotations.Expectations, parsed)
	}
	if err := os.MkdirAll(filepath.Dir(b.OutputPath), 0o777); err != nil {
		return nil, err
	}
	if opened.SceneFile != "" {
		annotations.LevelPath = source.LevelPath(opened.SceneFile, filepath.Dir(b.OutputPath))
	}
	setup := opened.Setup
	setup.Seed = b.Seed
	playthrough, err := b.collectInputs(setup)
	if err != nil {
		return nil, err
	}
	contents, err := search.Record(setup, playthrough, annotations)
	if err == nil {
		err = atomicfile.Replace(b.OutputPath, func(path string) error { return os.WriteFile(path, contents, 0o666) })
	}
	if err != nil {
		return nil, err
	}
	prepared, err := catalog.OpenReplay(b.OutputPath, source.Embedded, source.WithoutArt)
	if err != nil {
		return nil, err
	}
	verdict, err := replay.Verify(ctx, prepared.Config)
	return verdict.ListFaults(), err
}

func (b Bot) collectInputs(setup sim.Setup) (search.Playthrough, error) {
	runner, err := search.NewRunner(setup, nil)
	if err != nil {
		return nil, err
	}
	for range b.MaxTicks {
		var entry sim.Entry
		var isDone bool
		checksum := runner.SceneChecksum()
		entry.Inputs[0], isDone = b.ChooseInput(runner.World())
		if runner.SceneChecksum() != checksum {
			return nil, fmt.Errorf("ChooseInput changed the world after tick %d", runner.Tick())
		}
		if isDone || !runner.Advance(&entry) {
			break
		}
	}
	return runner.Playthrough(), nil
}

// Exploration is a search, as the explore command makes it.
type Exploration struct {
	// Source is a scene file's path. By default it is the game's own level.
	Source string
	Seed   uint64
	// Ticks is the budget. By default it is 200,000, which takes about a second.
	Ticks int
	// Expect holds expressions as --expect takes them.
	Expect []string
	// From holds recordings to start from, or directories of them.
	From []string
	// OutputDirectory receives the findings. By default it is t.ArtifactDir(), which go test -artifacts keeps.
	OutputDirectory string
}

// Explore searches, and fails the test for each finding that would fail the explore command.
func Explore(t testing.TB, game sim.Game, settings Exploration, options ...core.Option) {
	t.Helper()
	if settings.OutputDirectory == "" {
		settings.OutputDirectory = t.ArtifactDir()
	}
	e, err := exploration.Request{
		Catalog: newCatalog(game, options), Source: cmp.Or(settings.Source, source.Demo),
		Directory: settings.OutputDirectory, Expressions: settings.Expect, StartPaths: settings.From,
		Seed: settings.Seed, TickBudget: cmp.Or(settings.Ticks, defaultExplorationTicks),
	}.Open()
	if err == nil {
		err = e.ParseExpectations(t.Context())
	}
	var result explore.Result
	if err == nil {
		result, err = explore.Run(t.Context(), e.Config)
	}
	if err != nil {
		t.Fatal(sim.WithStack(err))
	}
	set, err := e.Save(t.Context(), result)
	switch {
	case err != nil:
		t.Fatal(err)
	case set.CountFailures() > 0:
		t.Errorf("\n%s", set.Format(e.Directory))
	default:
		t.Log(set.FormatSummary())
	}
}

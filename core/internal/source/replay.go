package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
)

// The choices of level for a replay, besides a scene file's path.
const (
	Today    = "today"
	Embedded = "embedded"
)

// ArtPolicy says whether a replay loads the art of its level.
type ArtPolicy bool

const (
	// WithArt is for a replay that is drawn or recorded.
	WithArt ArtPolicy = true
	// WithoutArt reads only what the simulation needs.
	WithoutArt ArtPolicy = false
)

// Replay is a recording that is ready to simulate.
type Replay struct {
	replay.Config
	levelDescription string // empty if the game has no level
}

// Summary says how many ticks are played, and on which level.
func (r Replay) Summary() string {
	tickCount := r.Recording.Ticks - r.Recording.FirstTick
	summary := fmt.Sprint(tickCount, " ticks")
	if tickCount == 1 {
		summary = "1 tick"
	}
	if r.levelDescription != "" {
		summary += " on " + r.levelDescription
	}
	return summary
}

// OpenReplay reads a recording and prepares it.
func (c Catalog) OpenReplay(path, levelChoice string, art ArtPolicy) (Replay, error) {
	r, _, err := ReadRecording(path)
	if err != nil {
		return Replay{}, err
	}
	return c.PrepareReplay(r, path, levelChoice, art)
}

// PrepareReplay finds the game and the chosen level for a recording that was read from path.
func (c Catalog) PrepareReplay(r *recording.Recording, path, levelChoice string, art ArtPolicy) (Replay, error) {
	game, err := c.findGame(r.Game)
	if err != nil {
		return Replay{}, err
	}
	prepared := Replay{Config: replay.Config{Recording: r, Game: game}}
	hasLevel := len(r.Levels[0].Data) > 0
	switch {
	case levelChoice == Embedded:
		prepared.levelDescription = "the embedded level"
		if art == WithArt {
			prepared.ArtFiles = c.FindArtFiles(r.LevelPath, path)
		}
	case levelChoice != Today:
		prepared.Level, err = readReplayLevel(levelChoice, r, art)
		prepared.levelDescription = "the level " + levelChoice
	case r.LevelPath != "":
		sceneFile, isFound := findLevel(r.LevelPath, path)
		if !isFound {
			return prepared, fmt.Errorf("today's level %q is in neither the recording's project nor this one; "+
				"name it with --level FILE (verify --update then remembers it), or use --level embedded", r.LevelPath)
		}
		prepared.Level, err = readReplayLevel(sceneFile, r, art)
		prepared.levelDescription = "today's level " + sceneFile
	case hasLevel && c.DemoScene != nil:
		prepared.Level, err = c.LoadDemoLevel()
		prepared.levelDescription = "today's demo level"
	case hasLevel:
		err = errors.New("it was made on a program's own level, and this one has none; " +
			"name it with --level FILE, or use --level embedded")
	}
	return prepared, err
}

func readReplayLevel(sceneFile string, r *recording.Recording, art ArtPolicy) (*level.Level, error) {
	if art == WithArt {
		return ReadLevel(sceneFile)
	}
	dependencies, err := r.Levels[len(r.Levels)-1].Dependencies.Unpack()
	if err != nil {
		return nil, err
	}
	var linked []level.Recorded
	for index := range r.Levels {
		linked = append(linked, r.ListLinkedLevels(index)...)
	}
	return ReadLevelWithoutArt(sceneFile, dependencies, linked...)
}

// findGame returns the game of that name, or an error that says which program to use.
func (c Catalog) findGame(name string) (sim.Game, error) {
	if name == c.Game.Name() {
		return c.Game, nil
	}
	if family, argument, _ := strings.Cut(name, ":"); c.Families[family] != nil {
		return c.Families[family](argument)
	}
	return nil, fmt.Errorf("it is a recording of the game %q, and this program plays %q; use that game's program "+
		"(without it, run and capture can show what was marked, with --as-recorded)", name, c.Game.Name())
}

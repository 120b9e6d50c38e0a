package replay

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
)

// Config says how to play a recording.
type Config struct {
	Recording *recording.Recording
	Game      sim.Game
	// Level, unless nil, replaces the recording's initial level and each reloaded version of it.
	Level *level.Level
	// ArtFiles, unless nil, is where the art of the recording's own levels is looked for.
	ArtFiles level.Files
	// Seekable lets Seek start from snapshots: the recording's own if this build made them on this level, and
	// otherwise ones taken during playback.
	Seekable bool
}

// HasLevelChanged reports whether Level, or one that is linked to it, differs in its text, geometry or art from a
// level that it replaces.
func (c Config) HasLevelChanged() bool {
	hasChanged := func(part recording.LevelPart) bool {
		current, openErr := c.Level.Open(part.Name)
		text, dependencies, err := part.Unpack()
		return openErr != nil || err != nil ||
			!bytes.Equal(text, current.Text) || !bytes.Equal(dependencies, current.Dependencies())
	}
	return c.Level != nil && slices.ContainsFunc(slices.Concat(c.Recording.Levels, c.Recording.LevelFiles), hasChanged)
}

// loadLevel returns the level that is played for Recording.Levels[index].
func (c Config) loadLevel(index int) (*level.Level, error) {
	if c.Level != nil {
		return c.Level, nil
	}
	text, dependencies, err := c.Recording.Levels[index].Unpack()
	if err != nil {
		return nil, fmt.Errorf("the level of tick %d: %w", c.Recording.Levels[index].Tick, err)
	}
	if len(text) == 0 {
		return level.Empty(), nil
	}
	linked := c.Recording.ListLinkedLevels(index)
	return level.Restore("the recording's scene", text, dependencies, c.ArtFiles, linked...)
}

// GetInitialSetup returns the setup of the recording's tick 0. It runs no code of the game.
func (c Config) GetInitialSetup() (sim.Setup, error) {
	initial, err := c.loadLevel(0)
	return sim.Setup{Game: c.Game, Level: initial, Seed: c.Recording.Seed}, err
}

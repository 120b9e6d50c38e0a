// Package source opens what a command line names as its SOURCE.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/swarm"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

// Demo is the SOURCE that selects a program's own level.
const Demo = "demo"

// Catalog is what a program can play.
type Catalog struct {
	// Game plays scene files and the demo.
	Game sim.Game
	// DemoScene and DemoInputs are the contents of those files, or nil.
	DemoScene, DemoInputs []byte
	// Files holds the meshes that DemoScene names, relative to its root. It may be nil.
	Files fs.FS
	// Families create the games that are named "family:argument".
	Families map[string]func(argument string) (sim.Game, error)
}

// Stock returns the catalog of sequa-core and sequa-render.
func Stock() Catalog {
	return Catalog{
		Game: &stage.Game{}, DemoScene: stage.DemoScene, DemoInputs: stage.DemoInputs,
		Families: map[string]func(string) (sim.Game, error){swarm.Family: swarm.New},
	}
}

// Source is an opened SOURCE.
type Source struct {
	Setup sim.Setup
	// Inputs is the source's own input, for a run with no player.
	Inputs inputfile.Timeline
	// SceneFile is the path of the level, if it came from one.
	SceneFile string
	// Recording is set, and the rest is not, when the source is one.
	Recording *recording.Recording
}

// Open returns the source that name selects.
func (c Catalog) Open(name string) (*Source, error) {
	if name == Demo {
		return c.openDemo()
	}
	family, argument, _ := strings.Cut(name, ":")
	if createGame := c.Families[family]; createGame != nil {
		game, err := createGame(argument)
		if err != nil {
			return nil, exitcode.UsageErrorf("%s:N: %w", family, err)
		}
		return &Source{Setup: sim.Setup{Game: game, Level: level.Empty()}}, nil
	}
	maxBytes := int64(level.MaxFileBytes)
	hasRecordingExtension := strings.EqualFold(filepath.Ext(name), recording.Extension)
	if hasRecordingExtension {
		maxBytes = recording.MaxFileBytes
	}
	contents, err := readAtMost(name, maxBytes)
	if err != nil {
		return nil, err
	}
	if hasRecordingExtension || recording.HasMagic(contents) {
		parsed, err := recording.Parse(name, contents)
		return &Source{Recording: parsed}, err
	}
	parsed, err := level.Load(name, contents, project.NewDiskFiles(name))
	return &Source{Setup: sim.Setup{Game: c.Game, Level: parsed}, SceneFile: name}, err
}

func (c Catalog) openDemo() (source *Source, err error) {
	source = &Source{Setup: sim.Setup{Game: c.Game}}
	source.Setup.Level, err = c.LoadDemoLevel()
	if err == nil && c.DemoInputs != nil {
		scheme := sim.GetInputScheme(c.Game, source.Setup.Level)
		source.Inputs, err = inputfile.Parse("the demo's inputs", c.DemoInputs, scheme)
	}
	return source, err
}

// ReadInputs reads an inputs file, which may name the actions of the game of setup.
func ReadInputs(path string, setup sim.Setup) (inputfile.Timeline, error) {
	contents, err := readAtMost(path, inputfile.MaxFileBytes)
	if err != nil {
		return inputfile.Timeline{}, err
	}
	return inputfile.Parse(path, contents, sim.GetInputScheme(setup.Game, setup.Level))
}

// readAtMost returns the contents of a file or pipe, or an error that names path if it exceeds maxBytes.
func readAtMost(path string, maxBytes int64) ([]byte, error) {
	contents, err := readFileWithLimit(path, maxBytes)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return contents, nil
}

func readFileWithLimit(path string, maxBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	var contents bytes.Buffer
	if err == nil && info.Size() <= maxBytes {
		contents.Grow(int(info.Size()) + bytes.MinRead)
		_, err = contents.ReadFrom(io.LimitReader(file, maxBytes+1)) // a pipe has no size
	}
	if err != nil {
		return nil, err
	}
	if size := max(info.Size(), int64(contents.Len())); size > maxBytes {
		return nil, fmt.Errorf("it has at least %d bytes; such a file may take at most %d MB", size, (maxBytes+1)>>20)
	}
	return contents.Bytes(), nil
}

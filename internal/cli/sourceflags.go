package cli

import (
	"math"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/sourceoptions"
)

// NewInputFlags returns the flags that feed a SOURCE that is not a recording.
func NewInputFlags() []cli.Flag {
	return []cli.Flag{
		NewFileFlag("inputs", "play the inputs in `FILE` (JSON Lines)"),
		NewNumberFlag("seed", "the `NUMBER` that seeds the game's random numbers", 0, 0, math.MaxUint64),
	}
}

// NewLevelFlag returns the flag that selects the level of a replay.
func NewLevelFlag(defaultLevel string) cli.Flag {
	flag := NewFileFlag("level", "replay on this `LEVEL`: today, embedded, or a scene file")
	flag.Value = defaultLevel
	return flag
}

// NewSourceFlags returns the flags of every command that plays a SOURCE.
func NewSourceFlags() []cli.Flag {
	return append(NewInputFlags(), NewLevelFlag("embedded"),
		&cli.BoolFlag{
			Name:  "as-recorded",
			Usage: "show the seconds before a recording's marks as they were, without simulating",
		},
		NewFileFlag("record", "record the run to `FILE`"),
		&cli.BoolFlag{Name: "overwrite", Usage: "let --record replace a file"})
}

// NewPlayFlags returns the flags of every command that plays a SOURCE in real time.
func NewPlayFlags() []cli.Flag {
	return append(NewSourceFlags(),
		&cli.BoolFlag{Name: "no-record", Usage: "do not record play to the recordings directory"},
		&cli.BoolFlag{Name: "reload", Usage: "load the scene file again each time it is saved"},
		&cli.BoolFlag{Name: "paused", Usage: "start paused"},
		NewCountFlag("ticks", "stop after `N` ticks", "never"))
}

// ReadSourceOptions reads the SOURCE argument and those of NewPlayFlags that the command has.
func ReadSourceOptions(c *cli.Context) (sourceoptions.Options, error) {
	source, err := ReadOptionalArgument(c, sourceoptions.Demo)
	options := sourceoptions.Options{
		Source:     source,
		InputsFile: c.String("inputs"),
		AsRecorded: c.Bool("as-recorded"),
		RecordFile: c.String("record"),
		Overwrite:  c.Bool("overwrite"),
		NoRecord:   c.Bool("no-record"),
		Reload:     c.Bool("reload"),
		Paused:     c.Bool("paused"),
		LastTick:   c.Uint64("ticks"),
	}
	if c.IsSet("seed") {
		options.Seed = new(c.Uint64("seed"))
	}
	if c.IsSet("level") {
		options.Level = c.String("level")
	}
	for _, name := range []string{"inputs", "record"} {
		if c.IsSet(name) && c.String(name) == "" {
			return options, exitcode.UsageErrorf("--%s needs a file's name, not an empty string", name)
		}
	}
	return options, err
}

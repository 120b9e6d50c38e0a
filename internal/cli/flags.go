package cli

import (
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

// MaxFPS is the highest value of --fps.
const MaxFPS = 1000

// NewImageFlags returns the flags of every command that has a renderer.
func NewImageFlags() []cli.Flag {
	return []cli.Flag{
		NewNumberFlag("width", "the image's width in `PIXELS`", adapters.DefaultWidth, 1, adapters.MaxImageSide),
		NewNumberFlag("height", "the image's height in `PIXELS`", adapters.DefaultHeight, 1, adapters.MaxImageSide),
		NewNumberFlag("fps", "draw `N` frames a second in real time; 0 follows the changes. Videos always have 60",
			0, 0, MaxFPS),
		&cli.StringFlag{Name: "adapter-options", Usage: "`JSON` for the adapter, such as '{\"unlit\": true}'"},
	}
}

// NewInterpolateFlag returns the flag of the commands that draw in real time.
func NewInterpolateFlag() cli.Flag {
	return &cli.BoolFlag{
		Name:  "interpolate",
		Usage: "draw objects between ticks, slightly delayed, for a fast display or a connection with jitter",
	}
}

// ReadLaunch reads and validates NewImageFlags, --headless and --interpolate.
func ReadLaunch(c *cli.Context, adapter string) (adapters.Launch, error) {
	launch := adapters.Launch{
		Adapter: adapter, AdapterOptions: c.String("adapter-options"),
		Width: c.Int("width"), Height: c.Int("height"), FPS: c.Int("fps"),
		Headless: c.Bool("headless"), Interpolate: c.Bool("interpolate"),
	}
	if err := adapters.CheckOptions(launch.AdapterOptions); err != nil {
		return launch, exitcode.UsageErrorf("%w", err)
	}
	return launch, nil
}

// decimalValue is a flag value in base 10. The integer flags of urfave/cli parse a frame number such as 0100 as octal.
type decimalValue struct{ value, minimum, maximum uint64 }

func (d *decimalValue) String() string { return strconv.FormatUint(d.value, 10) }

func (d *decimalValue) Set(text string) error {
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil || value < d.minimum || value > d.maximum {
		return fmt.Errorf("it is not a whole number between %d and %d", d.minimum, d.maximum)
	}
	d.value = value
	return nil
}

// NewNumberFlag returns a flag for an integer in a range, to be read with Int or Uint64.
func NewNumberFlag(name, usage string, defaultValue, minimum, maximum uint64) *cli.GenericFlag {
	return &cli.GenericFlag{Name: name, Usage: usage, Value: &decimalValue{defaultValue, minimum, maximum}}
}

// NewCountFlag returns a flag for a positive integer, which reads as 0 when it is omitted.
func NewCountFlag(name, usage, defaultText string) cli.Flag {
	flag := NewNumberFlag(name, usage, 0, 1, 1<<40)
	flag.DefaultText = defaultText
	return flag
}

// NewFileFlag returns a flag whose value the shell completes as a path.
func NewFileFlag(name, usage string) *cli.StringFlag {
	return &cli.StringFlag{Name: name, Usage: usage, TakesFile: true}
}

// ReadOptionalArgument returns the command's only argument, or defaultValue if there is none.
func ReadOptionalArgument(c *cli.Context, defaultValue string) (string, error) {
	switch c.NArg() {
	case 0:
		return defaultValue, nil
	case 1:
		return c.Args().First(), nil
	}
	return "", exitcode.UsageErrorf("unexpected argument %q after %q", c.Args().Get(1), c.Args().First())
}

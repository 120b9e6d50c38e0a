package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/adapters"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/output"
)

func (p *program) newCaptureCommand() *cli.Command {
	return &cli.Command{
		Name:      "capture",
		Usage:     "capture a source as fast as it can be drawn, one frame a tick",
		ArgsUsage: "SOURCE",
		Description: p.formatDescription(
			"The output's extension picks its format: .mp4, .webm or .gif; .png or .npy for the\n"+
				"last frame, or for every frame when the name holds %05d; null writes nothing.",
			"capture demo --output demo.mp4",
			"capture level.json --ticks 60 --output frames/%05d.png",
			"capture level.json --ticks 1 --buffer depth --output depth.npy",
			"capture bug.sequa --mark 1 --show-input --output bug.mp4"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`", TakesFile: true},
			&cli.BoolFlag{Name: "show-input", Usage: "draw the tick and the input held on the image"},
			&cli.StringFlag{
				Name: "buffer", Value: "color",
				Usage: "capture the buffer `NAME`: " + strings.Join(protocol.BufferNames, ", "),
			},
			newRenderFlag(adapters.Software, ""),
			&cli.BoolFlag{Name: "headless", Hidden: true}, // a capture is always headless
		}, newRangeFlags(), cliapp.NewSourceFlags(), cliapp.NewImageFlags()),
		Action: p.runCapture,
	}
}

func newRenderFlag(defaultAdapter, defaultText string) cli.Flag {
	return &cli.StringFlag{
		Name: "render", Aliases: []string{"adapter"}, Value: defaultAdapter, DefaultText: defaultText,
		Usage: "draw with the adapter `NAME`",
	}
}

// captureJob is one run of the capture command.
type captureJob struct {
	launch              adapters.Launch
	target              output.Target
	showsInput          bool
	firstTick, lastTick uint64
	progress            *frameProgress
	log                 *log.Logger
}

func readCaptureJob(c *cli.Context) (*captureJob, error) {
	launch, err := cliapp.ReadLaunch(c, c.String("render"))
	if err != nil {
		return nil, err
	}
	launch.Output, launch.Buffer = c.String("output"), c.String("buffer")
	target, err := output.Parse(launch.Output)
	switch {
	case launch.Output == "":
		return nil, exitcode.UsageErrorf("capture needs --output FILE")
	case err != nil:
		return nil, exitcode.UsageErrorf("--output %w", err)
	case target.Format != output.Null && strings.EqualFold(filepath.Ext(c.String("record")), string(target.Format)):
		return nil, exitcode.UsageErrorf("--record writes a recording, not a %s; end its name in %s",
			target.Format, recording.Extension)
	case !slices.Contains(protocol.BufferNames, launch.Buffer):
		return nil, exitcode.UsageErrorf("--buffer %q is not one of %s",
			launch.Buffer, strings.Join(protocol.BufferNames, ", "))
	case c.Bool("show-input") && launch.Buffer != "color":
		return nil, exitcode.UsageErrorf("--show-input draws only on the color buffer, not on %s", launch.Buffer)
	}
	return &captureJob{launch: launch, target: target, showsInput: c.Bool("show-input")}, nil
}

func (p *program) runCapture(c *cli.Context) error {
	job, err := readCaptureJob(c)
	if err != nil {
		return err
	}
	job.log = p.log
	options := runtime.Options{Catalog: p.catalog, Listen: runtime.AnyPort, Log: p.log}
	options.Options, err = cliapp.ReadSourceOptions(c)
	if err != nil {
		return err
	}
	options.AdjustPlan = func(plan *runtime.Plan) (err error) {
		job.firstTick, job.lastTick, err = p.readTickRange(c, plan)
		if err != nil {
			return err
		}
		if job.target.IsSingleImage() {
			job.firstTick = job.lastTick
		}
		plan.LastTick = job.lastTick
		return job.target.CheckDirectory()
	}
	if err := runtime.Run(c.Context, options, runtime.ModeCapture, job.run); err != nil {
		return err
	}
	width, height := job.target.Format.ComputeStoredSize(job.launch.Width, job.launch.Height)
	fmt.Printf("%s: %s of %dx%d%s\n",
		job.launch.Output, report.FormatCount(job.progress.frameCount,
			"frame"), width, height, job.progress.formatRate())
	return nil
}

func (j *captureJob) run(core *runtime.Core, _ *runtime.Plan) error {
	j.progress = newFrameProgress(j.lastTick - j.firstTick + 1)
	defer j.progress.clearBar()
	renderer, err := core.StartLockstepRenderer(j.launch)
	if err == nil {
		err = j.drawTicks(core, renderer)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("interrupted after %s", report.FormatCount(j.progress.frameCount, "frame"))
	case errors.As(err, new(*sim.Panic)) && j.progress.frameCount > 0:
		return fmt.Errorf("after capturing %s to %s, %w", report.FormatCount(j.progress.frameCount, "frame"),
			j.launch.Output, err)
	}
	return err
}

func (j *captureJob) drawTicks(core *runtime.Core, renderer *runtime.LockstepRenderer) (err error) {
	for tick := j.firstTick; tick <= j.lastTick && err == nil; tick++ {
		err = j.drawTick(core, renderer, tick)
	}
	finishErr := renderer.Finish()
	if err != nil {
		return err
	}
	return finishErr
}

func (j *captureJob) drawTick(core *runtime.Core, renderer *runtime.LockstepRenderer, tick uint64) error {
	if err := core.Context.Err(); err != nil {
		return err
	}
	if err := renderer.SkipTo(core.Context, tick); err != nil {
		return err
	}
	if tick == j.firstTick {
		if err := j.removeOldFrames(); err != nil {
			return err
		}
	}
	request := protocol.Draw{Tick: protocol.Hex(tick)}
	if j.showsInput {
		transport, _ := core.Session.Transport()
		request.Input, request.OtherInputs = &transport.Input, transport.OtherInputs
		request.Scheme = transport.Game.Input
		// A mark is shown as its button, held long enough to be seen.
		isRecent := func(mark protocol.Hex) bool { return tick-uint64(mark) < sim.TicksPerSecond/2 }
		if slices.ContainsFunc(transport.Marks, isRecent) {
			request.Input.Buttons |= sim.Mark
		}
	}
	return renderer.Draw(request, j.progress.countFrame)
}

// removeOldFrames makes the capture replace a whole sequence, as it replaces a whole video.
func (j *captureJob) removeOldFrames() error {
	paths, err := j.target.ListFrameFiles()
	if err != nil || len(paths) == 0 {
		return err
	}
	j.log.Printf("replacing the %s of %s", report.FormatCount(len(paths), "existing frame"), j.target.Path)
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err == nil && info.Mode().Perm()&0o200 == 0 {
			return fmt.Errorf("cannot replace %s: it is read-only", path)
		}
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

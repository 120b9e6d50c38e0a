// Package check draws chosen ticks of recordings and compares them with golden images.
package check

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	goruntime "runtime"
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/internal/golden"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/verify"
	"github.com/sequa-engine/sequa/core/internal/worker"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/adapters"
)

// maxLaneCount bounds the memory of the recordings that are checked at once.
const maxLaneCount = 8

// Config says what to check.
type Config struct {
	Catalog source.Catalog
	// Paths are recordings, or directories of them.
	Paths      []string
	Level      string
	GoldenRoot string
	// With no Launch.Adapter, the images in GoldenRoot decide it.
	Launch adapters.Launch
	// Interval is the number of ticks for each frame. 0 selects that of the stored images, or DefaultInterval.
	Interval uint64
	Shard    Shard
	Update   bool
}

type checker struct {
	Config
	variantDirectory string
	core             *runtime.Core // started, with its renderer, for the first recording that is drawn
	renderer         *runtime.LockstepRenderer
}

// NewJob returns a job with a task for each recording that has frames in the shard.
func NewJob(config Config) worker.Job {
	if config.Launch.Adapter == "" {
		config.Launch.Adapter = chooseAdapter(config.GoldenRoot, config.Launch)
	}
	c := &checker{Config: config, variantDirectory: findVariantDirectory(config.GoldenRoot, config.Launch)}
	job := worker.Job{ListTasks: c.listTasks, Close: c.close}
	if traitsByAdapter[config.Launch.Adapter].isConcurrent {
		paths, _ := source.ListRecordings(config.Paths) // listTasks reports the error
		job.LaneCount = min((len(paths)+config.Shard.Count-1)/config.Shard.Count, goruntime.GOMAXPROCS(0), maxLaneCount)
	}
	return job
}

func (c *checker) listTasks(lane worker.Lane) (tasks []worker.Task, err error) {
	jobs, err := planJobs(c.Config, c.variantDirectory)
	if err != nil {
		return nil, err
	}
	for index := lane.Index; index < len(jobs); index += lane.Count {
		planned := jobs[index]
		run := func(ctx context.Context) (report.Suite, error) { return c.checkRecording(ctx, planned) }
		tasks = append(tasks, worker.Task{Name: planned.path, Run: run})
	}
	if c.Shard.Index > 1 || lane.Index < lane.Count-1 { // in the last lane, orphans are reported last
		return tasks, nil
	}
	orphans, err := findOrphans(c.variantDirectory, c.Paths)
	for _, orphan := range orphans {
		run := func(ctx context.Context) (report.Suite, error) { return c.checkOrphan(ctx, orphan) }
		tasks = append(tasks, worker.Task{Name: orphan.Path, Run: run})
	}
	return tasks, err
}

func (c *checker) close() error {
	var rendererErr, coreErr error
	if c.renderer != nil {
		rendererErr = c.renderer.Finish()
	}
	if c.core != nil {
		coreErr = c.core.Close()
	}
	if rendererErr != nil { // the Core's error would repeat it
		return rendererErr
	}
	return coreErr
}

// checkRecording puts a recording's own faults in the suite, and returns those of the renderer and the disk.
func (c *checker) checkRecording(ctx context.Context, planned *job) (report.Suite, error) {
	if planned.err != nil {
		return verify.NewFailedSuite(planned.path, "", planned.err), nil
	}
	prepared, err := c.Catalog.OpenReplay(planned.path, c.Level, source.WithArt)
	if err != nil {
		return verify.NewFailedSuite(planned.path, "", err), nil
	}
	verdict, err := replay.Verify(ctx, prepared.Config)
	suite := verify.NewSuite(planned.path, prepared, verdict, err)
	suite.Notes = append(suite.Notes, planned.notes...)
	if verdict.MissingArt != "" {
		suite.Faults = append(suite.Faults, verdict.MissingArt+"; restore that art, or use --level today")
	}
	switch {
	case err != nil || verdict.MissingArt != "":
		return suite, nil
	case !c.Update:
		return suite, c.compareFrames(ctx, planned, prepared, &suite)
	case suite.HasFailed():
		suite.Summary += "; no image was updated"
		return suite, nil
	default:
		return suite, c.updateFrames(ctx, planned, prepared, &suite)
	}
}

func (c *checker) compareFrames(ctx context.Context, planned *job, prepared source.Replay, suite *report.Suite) error {
	if ticks := planned.unreachableTicks; len(ticks) > 0 {
		suite.Faults = append(suite.Faults, fmt.Sprintf("%s has %s outside the recording, from tick %d to %d; "+
			"if the recording is meant to be this long, remove them with check --update",
			planned.directory.Path, report.FormatCount(len(ticks), "image"), ticks[0], ticks[len(ticks)-1]))
	}
	failedCount, start := 0, time.Now()
	err := c.drawFrames(ctx, prepared, planned.shardTicks, func(frame golden.Frame) error {
		result := planned.directory.Compare(frame, failedCount < report.MaxIllustratedFrames)
		if result.HasFailed() {
			failedCount++
		}
		result.Seconds, start = time.Since(start).Seconds(), time.Now()
		suite.Frames = append(suite.Frames, result)
		return nil
	})
	frameCount := report.FormatCount(len(suite.Frames), "frame")
	if failedCount > 0 {
		suite.Summary = fmt.Sprintf("%d of %s failed; %s", failedCount, frameCount, suite.Summary)
	} else {
		suite.Summary = frameCount + " matched; " + suite.Summary
	}
	if errors.Is(err, errGameFailed) && len(suite.Faults) > 0 { // the verdict has it
		return nil
	}
	return err
}

func (c *checker) updateFrames(ctx context.Context, planned *job, prepared source.Replay, suite *report.Suite) error {
	directory := planned.directory
	if err := directory.CheckOwner(planned.path); err != nil { // before the drawing; Claim checks again
		suite.Faults = append(suite.Faults, err.Error())
		return nil
	}
	var updates []golden.Update
	var changedTicks []uint64
	start := time.Now()
	err := c.drawFrames(ctx, prepared, planned.shardTicks, func(frame golden.Frame) error {
		update, err := directory.PrepareUpdate(frame)
		updates = append(updates, update)
		if update.HasImage() {
			changedTicks = append(changedTicks, frame.Tick)
		}
		suite.Frames = append(suite.Frames, report.Frame{Tick: frame.Tick, Seconds: time.Since(start).Seconds()})
		start = time.Now()
		return err
	})
	if err == nil && len(changedTicks) > 0 && !traitsByAdapter[c.Launch.Adapter].isReproducible {
		err = c.drawFrames(ctx, prepared, changedTicks, func(redrawn golden.Frame) error {
			index, _ := slices.BinarySearch(planned.shardTicks, redrawn.Tick)
			return directory.ConfirmUpdate(updates[index], redrawn)
		})
	}
	if err != nil {
		suite.Summary += "; no image was updated"
		return err
	}
	archivePath, err := directory.KeepOldImages(slices.Concat(changedTicks, planned.droppedTicks))
	if err == nil {
		err = c.storeUpdates(planned, updates)
	}
	if archivePath != "" {
		suite.Notes = append(suite.Notes, "the old images are kept in "+archivePath)
	}
	if err != nil {
		suite.Faults = append(suite.Faults, err.Error())
		return nil
	}
	suite.Summary = fmt.Sprintf("%s now up to date, %d written; %s",
		report.FormatCount(len(updates), "golden image"), len(changedTicks), suite.Summary)
	return nil
}

func (c *checker) storeUpdates(planned *job, updates []golden.Update) error {
	if err := hideFromGodot(c.variantDirectory, c.Launch); err != nil {
		return err
	}
	if err := planned.directory.Claim(planned.path, planned.interval); err != nil {
		return err
	}
	for _, update := range updates {
		if err := planned.directory.ApplyUpdate(update); err != nil {
			return err
		}
	}
	return planned.directory.Prune(planned.allTicks)
}

var errGameFailed = errors.New("the game failed while its frames were drawn")

// drawFrames plays prepared from its start, and passes the frame of each of the ascending ticks to handleFrame.
func (c *checker) drawFrames(
	ctx context.Context, prepared source.Replay, ticks []uint64, handleFrame func(golden.Frame) error,
) error {
	player, err := replay.New(prepared.Config)
	if err != nil {
		return err
	}
	if err := c.loadPlayer(ctx, player); err != nil {
		return err
	}
	for _, tick := range ticks {
		err := c.renderer.SkipTo(ctx, tick)
		if gameErr := player.Run().Err(); gameErr != nil {
			if err := c.renderer.Flush(); err != nil {
				return err
			}
			return fmt.Errorf("%w: %w", errGameFailed, gameErr)
		} else if err != nil {
			return err
		}
		frame := golden.Frame{Tick: tick, Scene: c.core.Session.Stream().Snapshot(true).Commands}
		request := protocol.Draw{Tick: protocol.Hex(tick), Buffers: []string{"color"}, Golden: true}
		err = c.renderer.Draw(request, func(drawn runtime.Frame) error {
			if len(drawn.Buffers) != 1 || drawn.Buffers[0].Buffer != 0 {
				return fmt.Errorf("the renderer returned %d buffers, expected the color buffer", len(drawn.Buffers))
			}
			pixels := drawn.Buffers[0]
			frame.Image = &image.RGBA{
				Pix: pixels.Data, Stride: 4 * pixels.Width, Rect: image.Rect(0, 0, pixels.Width, pixels.Height),
			}
			return handleFrame(frame)
		})
		if err != nil {
			return err
		}
	}
	return c.renderer.Flush()
}

func (c *checker) loadPlayer(ctx context.Context, player *replay.Player) (err error) {
	if c.core != nil {
		c.core.Session.Load(player)
		return nil
	}
	c.core, err = runtime.Start(ctx, runtime.AnyPort, session.Config{Replay: player}, log.New(io.Discard, "", 0))
	if err != nil {
		return err
	}
	c.renderer, err = c.core.StartLockstepRenderer(c.Launch)
	return err
}

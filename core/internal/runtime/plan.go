package runtime

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/recordingstore"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

// RunMode selects the default inputs and recording of a session.
type RunMode int

const (
	// ModeCapture plays the source's own inputs, and records only to an explicit file.
	ModeCapture RunMode = iota
	// ModeHeadless plays the source's own inputs in real time, and ends a replay at its last tick.
	ModeHeadless
	// ModeServer has no renderer yet, and records once a player connects.
	ModeServer
	// ModeWindow has a player from the start, and records.
	ModeWindow
)

// Plan is an opened source with its options applied.
type Plan struct {
	session.Config
	// WatchedFile is the scene file to reload, if any.
	WatchedFile string
}

// FindSourceEnd returns the source's last tick, or 0 if it has no end.
func (p *Plan) FindSourceEnd() uint64 {
	if p.Replay != nil {
		return p.Replay.Last()
	}
	return p.Inputs.End()
}

// newPlan opens the source. Its errors name the command-line flag of the option at fault.
func newPlan(options Options, mode RunMode) (*Plan, error) {
	opened, err := options.Catalog.Open(options.Source)
	if err != nil {
		return nil, err
	}
	plan := &Plan{}
	switch {
	case opened.Recording == nil:
		err = plan.configureLive(options, opened, mode)
	case mode == ModeCapture && options.RecordFile != "":
		err = exitcode.UsageErrorf("--record has nothing to record in a capture of the recording %s", options.Source)
	default:
		err = plan.configureReplay(options, opened.Recording)
	}
	if err != nil {
		return nil, err
	}
	plan.Paused, plan.LastTick = options.Paused, options.LastTick
	if mode == ModeHeadless && plan.Replay != nil && plan.LastTick == 0 {
		plan.LastTick = max(plan.FindSourceEnd(), 1)
	}
	switch {
	case options.RecordFile != "" && options.NoRecord:
		err = exitcode.UsageErrorf("--record %s cannot go with --no-record", options.RecordFile)
	case options.RecordFile != "":
		plan.RecordingStore, err = recordingstore.NewNamed(options.RecordFile, options.Overwrite)
	case mode != ModeCapture && !options.NoRecord:
		plan.RecordingStore, err = recordingstore.NewDefault(mode == ModeWindow)
	}
	return plan, err
}

func (p *Plan) configureLive(options Options, opened *source.Source, mode RunMode) (err error) {
	switch {
	case options.Level != "":
		return exitcode.UsageErrorf("--level is only for a recording, and %s is not one", options.Source)
	case options.AsRecorded:
		return exitcode.UsageErrorf("--as-recorded is only for a recording, and %s is not one", options.Source)
	case options.Reload && opened.SceneFile == "":
		return exitcode.UsageErrorf("--reload needs a scene file as the SOURCE, not %s", options.Source)
	case options.Reload:
		p.WatchedFile = opened.SceneFile
	}
	p.Setup = opened.Setup
	if options.Seed != nil {
		p.Setup.Seed = *options.Seed
	}
	if opened.SceneFile != "" {
		p.LevelPath = source.LevelPath(opened.SceneFile, filepath.Dir(options.RecordFile))
	}
	if options.InputsFile != "" {
		p.Inputs, err = source.ReadInputs(options.InputsFile, p.Setup)
	} else if mode == ModeCapture || mode == ModeHeadless {
		p.Inputs = opened.Inputs
	}
	return err
}

func (p *Plan) configureReplay(options Options, recorded *recording.Recording) (err error) {
	const format = "--%s cannot change a recording, and %s is one"
	switch {
	case options.InputsFile != "":
		return exitcode.UsageErrorf(format, "inputs", options.Source)
	case options.Seed != nil:
		return exitcode.UsageErrorf(format, "seed", options.Source)
	case options.Reload:
		return exitcode.UsageErrorf(format, "reload", options.Source)
	case options.AsRecorded && options.Level != "":
		return exitcode.UsageErrorf("--level cannot go with --as-recorded, which simulates nothing")
	}
	if note := source.DescribeCut(recorded); note != "" {
		options.Log.Printf("%s: %s", options.Source, note)
	}
	p.LevelPath = recorded.LevelPath
	p.Replay, err = openPlayer(options, recorded)
	if err != nil {
		return fmt.Errorf("%s: %w", options.Source, err)
	}
	return nil
}

func openPlayer(options Options, recorded *recording.Recording) (*replay.Player, error) {
	if options.AsRecorded {
		return replay.AsRecorded(recorded, options.Catalog.FindArtFiles(recorded.LevelPath, options.Source))
	}
	levelChoice := cmp.Or(options.Level, source.Embedded)
	prepared, err := options.Catalog.PrepareReplay(recorded, options.Source, levelChoice, source.WithArt)
	if err != nil {
		return nil, err
	}
	prepared.Seekable = true
	return replay.New(prepared.Config)
}

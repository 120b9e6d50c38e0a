// Package replay simulates a recording again, and judges whether today's game still gives the same run.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/build"
)

// ErrEnd is returned for a tick after the recording's last.
var ErrEnd = errors.New("the recording has ended")

// Player steps and seeks through a recording.
type Player struct {
	Config
	run              *sim.Sim
	readEntry        func(tick uint64) (sim.Entry, error)
	levels           map[int]*level.Level // by index in Recording.Levels; filled on demand
	missingArt       []string
	snapshots        []recording.Part
	nextSnapshotTick uint64
	clipSpans        []Span // the ticks that the clips hold, or nil if the game is simulated
	divergedTick     *uint64
}

// New returns a player at the recording's first tick.
func New(config Config) (*Player, error) {
	p := &Player{Config: config, levels: map[int]*level.Level{}, nextSnapshotTick: recording.SnapshotInterval(0)}
	p.readEntry = p.readJournalEntry
	if err := p.rewind(); err != nil {
		return nil, err
	}
	if config.Seekable && p.canUseRecordedSnapshots() {
		p.snapshots, p.nextSnapshotTick = config.Recording.Snapshots, config.Recording.Ticks+1
	}
	return p, nil
}

// canUseRecordedSnapshots requires the recorded art too, since a snapshot names meshes by hash.
func (p *Player) canUseRecordedSnapshots() bool {
	if p.Recording.Build != build.ID() || p.HasLevelChanged() || len(p.missingArt) > 0 {
		return false
	}
	mayLackArt := func(part recording.LevelPart) bool { return len(part.Dependencies) > 0 }
	laterLevels := slices.Concat(p.Recording.Levels[1:], p.Recording.LevelFiles)
	return p.Level != nil || !slices.ContainsFunc(laterLevels, mayLackArt)
}

func (p *Player) getLevel(index int) (*level.Level, error) {
	if cached := p.levels[index]; cached != nil {
		return cached, nil
	}
	loaded, err := p.loadLevel(index)
	if err != nil {
		return nil, err
	}
	p.levels[index] = loaded
	p.addMissingArt(loaded)
	return loaded, nil
}

func (p *Player) addMissingArt(played *level.Level) {
	p.missingArt = append(p.missingArt, played.MissingArt()...)
	slices.Sort(p.missingArt)
	p.missingArt = slices.Compact(p.missingArt)
}

// DescribeMissingArt names the missing art of the levels played so far. It returns "" if there is none.
func (p *Player) DescribeMissingArt() string {
	const maxListedCount = 5
	references := slices.Compact(slices.Sorted(slices.Values(p.missingArt)))
	if len(references) == 0 {
		return ""
	}
	text := strings.Join(references[:min(len(references), maxListedCount)], ", ")
	if len(references) > maxListedCount {
		text += fmt.Sprintf(" and %d more", len(references)-maxListedCount)
	}
	return "the recorded art is missing or has changed, so colliders are shown for " + text
}

// getSetup returns the setup whose level is the version of the first level that is current at tick.
func (p *Player) getSetup(tick uint64) (sim.Setup, error) {
	index, _ := recording.FindLatest(p.Recording.Levels, tick)
	played, err := p.getLevel(index)
	return sim.Setup{Game: p.Game, Level: played, Seed: p.Recording.Seed}, err
}

func (p *Player) rewind() error {
	setup, err := p.getSetup(0)
	if err != nil {
		return err
	}
	run, err := p.Recording.StartSim(setup)
	if err != nil {
		return err
	}
	p.run = run
	p.addMissingArt(run.Level())
	p.compareWithRecording(nil)
	return nil
}

func (p *Player) readJournalEntry(tick uint64) (entry sim.Entry, err error) {
	r := p.Recording
	entry.Inputs = r.Inputs.HeldAt(tick)
	if index, isExact := recording.FindLatest(r.Edits, tick); isExact {
		entry.Edits, err = r.Edits[index].Data.Unpack()
		if err == nil {
			err = entry.Edits.Check()
		}
	}
	if index, isExact := recording.FindLatest(r.Levels, tick); isExact && err == nil {
		entry.Level, err = p.getLevel(index)
	}
	if err != nil {
		err = fmt.Errorf("the recording's tick %d: %w", tick, err)
	}
	return entry, err
}

// Run returns the current simulation. A seek may replace it.
func (p *Player) Run() *sim.Sim { return p.run }

// Diverged returns the earliest tick played whose scene or events were not as recorded.
func (p *Player) Diverged() (tick uint64, hasDiverged bool) {
	if p.divergedTick == nil {
		return 0, false
	}
	return *p.divergedTick, true
}

func (p *Player) compareWithRecording(events []sim.Event) {
	r, tick := p.Recording, p.run.Tick()
	checksum, isRecorded := r.ChecksumAt(tick)
	if !isRecorded || p.divergedTick != nil && *p.divergedTick <= tick {
		return
	}
	if r.ComputeChecksum(p.run) != checksum || !slices.Equal(events, r.Events.At(tick)) {
		p.divergedTick = new(tick)
	}
}

// Step plays the next tick.
func (p *Player) Step() (sim.Result, error) {
	nextTick := p.run.Tick() + 1
	if nextTick > p.Last() {
		return sim.Result{}, ErrEnd
	}
	if p.clampTick(nextTick) != nextTick {
		return sim.Result{Replaced: true}, p.Seek(context.Background(), nextTick)
	}
	return p.stepWith(p.run.Step)
}

func (p *Player) stepWith(step func(sim.Entry) (sim.Result, error)) (sim.Result, error) {
	tick := p.run.Tick() + 1
	entry, err := p.readEntry(tick)
	if err != nil {
		return sim.Result{}, err
	}
	result, err := step(entry)
	if err != nil {
		return result, err
	}
	if result.Replaced {
		p.addMissingArt(p.run.Level())
	}
	p.compareWithRecording(result.Events)
	if p.Seekable && tick >= p.nextSnapshotTick {
		snapshot := p.run.Snapshot()
		p.snapshots = append(p.snapshots, recording.Part{Tick: tick, Data: recording.Pack(snapshot)})
		p.nextSnapshotTick = tick + recording.SnapshotInterval(len(snapshot))
	}
	return result, nil
}

// Seek goes to tick, starting from the current tick or the latest snapshot before it.
func (p *Player) Seek(ctx context.Context, tick uint64) error {
	tick = p.clampTick(tick)
	canStepForward := p.run.Tick() <= tick && p.run.Err() == nil
	index, _ := recording.FindLatest(p.snapshots, tick)
	var err error
	if index >= 0 && (!canStepForward || p.snapshots[index].Tick > p.run.Tick()) {
		err = p.restoreSnapshot(p.snapshots[index])
	} else if !canStepForward {
		err = p.rewind()
	}
	for err == nil && p.run.Tick() < tick {
		_, err = p.stepWith(p.run.Step)
		if err == nil {
			err = ctx.Err()
		}
	}
	return err
}

func (p *Player) restoreSnapshot(part recording.Part) error {
	setup, err := p.getSetup(part.Tick)
	if err != nil {
		return err
	}
	snapshot, err := part.Data.Unpack()
	if err != nil {
		return err
	}
	restored, err := sim.Restore(setup, snapshot)
	if err != nil {
		return err
	}
	if restored.Tick() != part.Tick {
		return fmt.Errorf("the snapshot for tick %d is of tick %d", part.Tick, restored.Tick())
	}
	p.run = restored
	return nil
}

// Rerecord plays from the start to lastTick into a new recorder, marks included, and leaves the recorder open.
func (p *Player) Rerecord(
	ctx context.Context, lastTick uint64, startRecorder func(*sim.Sim) *recording.Recorder,
) (*recording.Recorder, error) {
	if err := p.rewind(); err != nil {
		return nil, err
	}
	recorder := startRecorder(p.run)
	recorder.CopyMarks(p.Recording)
	for p.run.Tick() < lastTick {
		_, err := p.stepWith(recorder.Step)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			_ = recorder.Close() // err is the cause
			return nil, err
		}
		recorder.CopyMarks(p.Recording)
	}
	return recorder, nil
}

// ReadEntry returns what feeds a tick.
func (p *Player) ReadEntry(tick uint64) (sim.Entry, error) { return p.readEntry(tick) }

package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/sim"
)

// A self-test takes a snapshot every minSnapshotInterval ticks, or less often to stay within maxSnapshotBytes.
const (
	minSnapshotInterval = 10
	maxSnapshotBytes    = 256 << 20
)

// NondeterminismError is a difference between two runs of one journal.
type NondeterminismError struct {
	Tick    uint64
	Cause   string
	Details []string
}

func (e *NondeterminismError) Error() string {
	return strings.Join(append([]string{fmt.Sprintf("tick %d %s", e.Tick, e.Cause)}, e.Details...), "\n")
}

// SelfTestOptions sets the thoroughness of SelfTest.
type SelfTestOptions struct {
	// WaitsForClock starts the second run in the next wall-clock second, to detect a game that reads the clock
	// coarsely. Once is enough for all the recordings of a game.
	WaitsForClock bool
	// MaxRestoreCount, unless 0, bounds how many of the snapshots are restored.
	MaxRestoreCount int
}

type selfTest struct {
	*Player
	digests     []uint64 // of the first run's whole state and events, from the first tick
	checkpoints []recording.Part
}

// SelfTest runs a journal twice, and again from snapshots, comparing the whole state at every tick. It returns a
// *NondeterminismError for the first difference.
func SelfTest(ctx context.Context, config Config, options SelfTestOptions) error {
	config.Seekable = false
	p, err := New(config)
	if err != nil {
		return err
	}
	test := &selfTest{Player: p}
	if err := test.recordFirstRun(ctx); err != nil {
		return err
	}
	if options.WaitsForClock {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	if err := p.rewind(); err != nil {
		return err
	}
	err = test.compareUntil(ctx, p.Recording.Ticks,
		"differs in a second run: look for a range over a map, the clock, or a package-level variable")
	stride := 1
	if options.MaxRestoreCount > 0 {
		stride += len(test.checkpoints) / options.MaxRestoreCount
	}
	for index := 0; err == nil && index+1 < len(test.checkpoints); index += stride {
		start := test.checkpoints[index]
		if err := p.restoreSnapshot(start); err != nil {
			return err
		}
		err = test.compareUntil(ctx, test.checkpoints[index+1].Tick, fmt.Sprintf("differs after restoring tick %d: "+
			"look for state that snapshots leave out, in a field tagged `sim:\"-\"`, a package-level variable, "+
			"or a pointer into a slice or struct", start.Tick))
	}
	return err
}

func (t *selfTest) computeDigest(events []sim.Event) uint64 {
	if len(events) == 0 {
		return t.run.Checksum()
	}
	return xxh3.HashStringSeed(fmt.Sprint(events), t.run.Checksum())
}

func (t *selfTest) recordFirstRun(ctx context.Context) error {
	t.digests = []uint64{t.computeDigest(nil)}
	nextTick, lastTick := t.run.Tick()+1, t.Recording.Ticks
	tickCount := lastTick - t.run.Tick()
	for t.run.Tick() < lastTick && ctx.Err() == nil {
		result, err := t.Step()
		if err != nil {
			return err
		}
		t.digests = append(t.digests, t.computeDigest(result.Events))
		if tick := t.run.Tick(); tick == nextTick || tick == lastTick {
			snapshot := t.run.Snapshot()
			t.checkpoints = append(t.checkpoints, recording.Part{Tick: tick, Data: recording.Pack(snapshot)})
			nextTick = tick + max(minSnapshotInterval, tickCount*uint64(len(snapshot))/maxSnapshotBytes)
		}
	}
	return ctx.Err()
}

// compareUntil steps to lastTick, and compares each tick with the first run's.
func (t *selfTest) compareUntil(ctx context.Context, lastTick uint64, cause string) error {
	firstTick := t.Recording.FirstTick
	isSame := t.run.Tick() > firstTick || t.computeDigest(nil) == t.digests[0]
	for isSame && t.run.Tick() < lastTick {
		result, err := t.Step()
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return &NondeterminismError{t.run.Tick(), cause, []string{err.Error()}}
		}
		isSame = t.computeDigest(result.Events) == t.digests[t.run.Tick()-firstTick]
	}
	if isSame {
		return nil
	}
	differingTick := t.run.Tick()
	return &NondeterminismError{differingTick, cause, t.compareWithNextCheckpoint(ctx)}
}

// compareWithNextCheckpoint lists how the current run differs from the first, at the next tick whose state is kept.
func (t *selfTest) compareWithNextCheckpoint(ctx context.Context) []string {
	index, isExact := recording.FindLatest(t.checkpoints, t.run.Tick())
	if !isExact {
		index++
	}
	if index == len(t.checkpoints) || t.Seek(ctx, t.checkpoints[index].Tick) != nil {
		return nil
	}
	secondRun := t.run
	if t.restoreSnapshot(t.checkpoints[index]) != nil {
		return nil
	}
	// The game's fields go first: they are the cause, and the scene's differences could fill the list.
	const maxComparedCount = 100_000
	sceneLines := t.run.Diff(secondRun, maxComparedCount)
	var fieldLines []string
	sceneLines = slices.DeleteFunc(sceneLines, func(line string) bool {
		isField := strings.HasPrefix(strings.TrimPrefix(line, "len("), "game.")
		if isField {
			fieldLines = append(fieldLines, line)
		}
		return isField
	})
	lines := limitLines(append(fieldLines, sceneLines...), maxDetailCount)
	if len(lines) == 0 {
		return nil
	}
	return append([]string{fmt.Sprintf("by tick %d:", secondRun.Tick())}, lines...)
}

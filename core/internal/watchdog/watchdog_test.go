package watchdog

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/internal/tickprobe"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
)

// blockingGame blocks in the given tick until Release is closed.
type blockingGame struct {
	BlockingTick uint64
	Release      chan struct{} `sim:"-"`
}

func (*blockingGame) Name() string           { return "blocking" }
func (*blockingGame) Start(*sim.World) error { return nil }

func (g *blockingGame) Step(w *sim.World) {
	if w.Tick() == g.BlockingTick {
		<-g.Release
	}
}

func playUntilBlocked(ctx context.Context, t *testing.T, source string, blockingTick uint64) error {
	game := &blockingGame{blockingTick, make(chan struct{})}
	t.Cleanup(func() { close(game.Release) })
	return Run(ctx, source, func() error {
		run, err := sim.New(sim.Setup{Game: game, Level: level.Empty()})
		for err == nil && run.Tick() < 100 {
			_, err = run.Step(sim.Entry{})
		}
		return err
	})
}

func TestConcurrentRunsEachReportTheirOwnSourceTickAndStack(t *testing.T) {
	t.Setenv(TimeoutVariable, "300ms")
	var group sync.WaitGroup
	for _, tick := range []uint64{1, 50, 70} {
		group.Go(func() {
			source := fmt.Sprint(tick, ".sequa")
			err := playUntilBlocked(t.Context(), t, source, tick)
			timeout, ok := errors.AsType[*TimeoutError](err)
			if !ok || timeout.Source != source || timeout.Tick != tick ||
				!strings.Contains(timeout.Stack, "(*blockingGame).Step") {
				t.Errorf("error = %v, expected a timeout of %s at tick %d in blockingGame.Step", err, source, tick)
			}
		})
	}
	group.Wait()

	// The blocked ticks are still running, and must not be attributed to a later call.
	err := Run(t.Context(), "later", func() error {
		var probe tickprobe.Probe
		for start := time.Now(); time.Since(start) < 5*pollInterval; {
			probe.Run(1, func() { time.Sleep(time.Millisecond) })
		}
		return nil
	})
	if err != nil {
		t.Errorf("error of many short ticks = %v, expected none", err)
	}
}

func TestCancellationShortensTheTimeout(t *testing.T) {
	t.Setenv(TimeoutVariable, "1h")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := playUntilBlocked(ctx, t, "a.sequa", 3)
	timeout, ok := errors.AsType[*TimeoutError](err)
	if !ok || timeout.Timeout != canceledTimeout {
		t.Errorf("error = %v, expected a timeout of %v", err, canceledTimeout)
	}
}

func TestSuspendedTimeIsNotCounted(t *testing.T) {
	calls := []tickprobe.Call{{Sequence: 1}}
	var durations map[tickprobe.Call]time.Duration
	for _, elapsed := range []time.Duration{pollInterval, pollInterval, time.Hour, pollInterval} {
		durations = accumulateDurations(durations, calls, elapsed)
	}
	if durations[calls[0]] != 2*pollInterval {
		t.Errorf("duration = %v, expected %v", durations[calls[0]], 2*pollInterval)
	}
}

func TestAnInvalidTimeoutIsRejected(t *testing.T) {
	t.Setenv(TimeoutVariable, "soon")
	err := Run(t.Context(), "", func() error { return nil })
	if err == nil || !strings.Contains(err.Error(), `"soon"`) {
		t.Errorf("error = %v, expected one that quotes the value", err)
	}
}

func BenchmarkWatchedTickOverhead(b *testing.B) {
	_ = Run(b.Context(), "", func() error {
		var probe tickprobe.Probe
		for b.Loop() {
			probe.Run(1, func() {})
		}
		return nil
	})
}

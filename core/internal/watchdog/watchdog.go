// Package watchdog detects a tick that does not end.
package watchdog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/internal/tickprobe"
)

// TimeoutVariable is the environment variable that overrides DefaultTimeout, with a duration such as 30s.
const TimeoutVariable = "SEQUA_TICK_TIMEOUT"

// DefaultTimeout is how long one tick may run.
const DefaultTimeout = 10 * time.Second

const (
	// startTimeoutFactor extends the timeout of tick 0, which loads the whole level.
	startTimeoutFactor = 6
	// canceledTimeout applies once the context is canceled, so that one signal ends a command promptly.
	canceledTimeout = 2 * time.Second
	pollInterval    = 200 * time.Millisecond
	// maxPollDelay is the longest interval that counts as running time. A longer one means that the process was
	// suspended or stopped in a debugger.
	maxPollDelay = 3 * pollInterval
)

// TimeoutError describes a tick that did not end.
type TimeoutError struct {
	// Source is the recording or scene file being played.
	Source  string
	Tick    uint64
	Timeout time.Duration
	// Stack holds the game's stack frames.
	Stack string
}

// Summary returns the first line of Error, without Source.
func (e *TimeoutError) Summary() string {
	return fmt.Sprintf("tick %d did not end within %v", e.Tick, e.Timeout)
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("%s: %s (%s sets the limit)\n\n%s", e.Source, e.Summary(), TimeoutVariable, e.Stack)
}

// watch is one call of Run.
type watch struct {
	ctx         context.Context
	source      string
	timeout     time.Duration
	goroutineID string
	result      chan error
}

var monitor struct {
	mu        sync.Mutex
	watches   []*watch // oldest first
	isPolling bool
}

// Run calls work on a new goroutine and returns its error, or a *TimeoutError as soon as a tick exceeds the timeout.
// Go cannot stop a goroutine, so after a *TimeoutError the tick keeps running and keeps its locks: the caller must not
// touch what work uses, and should exit soon.
//
// Calls may nest or run concurrently. A tick belongs to the call whose work goroutine executes it, and otherwise to the
// oldest call.
func Run(ctx context.Context, source string, work func() error) error {
	timeout, err := readTimeout()
	if err != nil {
		return err
	}
	w := &watch{ctx: ctx, source: source, timeout: timeout, result: make(chan error, 2)}
	go func() {
		w.goroutineID = readGoroutineID()
		addWatch(w)
		err := errors.New("the game called runtime.Goexit")
		defer func() {
			removeWatch(w)
			w.result <- err
		}()
		err = work()
	}()
	return <-w.result
}

func readTimeout() (time.Duration, error) {
	text := os.Getenv(TimeoutVariable)
	if text == "" {
		return DefaultTimeout, nil
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("%s=%q is not a positive duration such as 30s", TimeoutVariable, text)
	}
	return timeout, nil
}

func addWatch(w *watch) {
	monitor.mu.Lock()
	defer monitor.mu.Unlock()
	monitor.watches = append(monitor.watches, w)
	if !monitor.isPolling {
		monitor.isPolling = true
		tickprobe.SetEnabled(true)
		go pollProbes()
	}
}

func removeWatch(w *watch) {
	monitor.mu.Lock()
	defer monitor.mu.Unlock()
	monitor.watches = slices.DeleteFunc(monitor.watches, func(other *watch) bool { return other == w })
}

// reportedCalls holds the calls that have timed out, so that a later watch is not blamed for them.
var reportedCalls = map[tickprobe.Call]bool{}

// pollProbes runs while there is a watch.
func pollProbes() {
	var durations map[tickprobe.Call]time.Duration
	for {
		start := time.Now()
		time.Sleep(pollInterval)
		durations = accumulateDurations(durations, tickprobe.ListActiveCalls(), time.Since(start))
		if !checkDurations(durations) {
			return
		}
	}
}

// accumulateDurations returns how long each of calls has been seen running.
func accumulateDurations(
	previous map[tickprobe.Call]time.Duration, calls []tickprobe.Call, elapsed time.Duration,
) map[tickprobe.Call]time.Duration {
	durations := make(map[tickprobe.Call]time.Duration, len(calls))
	for _, call := range calls {
		duration, wasActive := previous[call]
		if wasActive && elapsed <= maxPollDelay {
			duration += elapsed
		}
		durations[call] = duration
	}
	return durations
}

// checkDurations ends the watches whose tick has timed out, and reports whether polling should continue.
func checkDurations(durations map[tickprobe.Call]time.Duration) bool {
	monitor.mu.Lock()
	defer monitor.mu.Unlock()
	for call, duration := range durations {
		isExpired := func(w *watch) bool { return duration >= w.computeTimeout(call.Tick) }
		if reportedCalls[call] || !slices.ContainsFunc(monitor.watches, isExpired) {
			continue
		}
		goroutineID, stack := findStack(call.Probe)
		index := max(slices.IndexFunc(monitor.watches, func(w *watch) bool { return w.goroutineID == goroutineID }), 0)
		w := monitor.watches[index]
		if isExpired(w) && slices.Contains(tickprobe.ListActiveCalls(), call) {
			reportedCalls[call] = true
			monitor.watches = slices.Delete(monitor.watches, index, index+1)
			w.result <- &TimeoutError{w.source, call.Tick, w.computeTimeout(call.Tick), stack}
		}
	}
	if len(monitor.watches) == 0 {
		monitor.isPolling = false
		tickprobe.SetEnabled(false)
	}
	return monitor.isPolling
}

func (w *watch) computeTimeout(tick uint64) time.Duration {
	switch {
	case w.ctx.Err() != nil:
		return min(w.timeout, canceledTimeout)
	case tick == 0:
		return startTimeoutFactor * w.timeout
	}
	return w.timeout
}

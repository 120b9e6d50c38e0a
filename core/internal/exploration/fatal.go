package exploration

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"

	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/findings"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/sim"
)

// A game that calls os.Exit or overflows its stack ends the process. The search is deterministic, so it keeps only the
// number of its round on disk, and another process repeats it and records each rollout of that round.
const (
	roundFile = ".explore-round"
	traceFile = ".explore-trace"
)

// RemoveScratchFiles removes what RunTracked and TraceFatalRound keep in directory.
func RemoveScratchFiles(directory string) {
	_ = os.Remove(filepath.Join(directory, roundFile)) // neither need exist
	_ = os.Remove(filepath.Join(directory, traceFile))
}

// RunTracked runs the search so that TraceFatalRound can repeat it if the process ends.
func (e *Exploration) RunTracked(ctx context.Context) (explore.Result, error) {
	file, err := os.Create(filepath.Join(e.Directory, roundFile))
	if err != nil {
		return explore.Result{}, err
	}
	config := e.Config
	config.BeginRound = func(number int) {
		_, _ = file.WriteAt(binary.LittleEndian.AppendUint64(nil, uint64(number)), 0) // only a trace depends on it
	}
	result, err := explore.Run(ctx, config)
	return result, errors.Join(err, file.Close(), os.Remove(file.Name()))
}

// FindFatalRound returns the round in which RunTracked's process ended, if it did.
func FindFatalRound(directory string) (number int, found bool) {
	contents, err := os.ReadFile(filepath.Join(directory, roundFile))
	if err != nil || len(contents) != 8 {
		return 0, false
	}
	return int(binary.LittleEndian.Uint64(contents)), true
}

// TraceFatalRound repeats the search, saves the findings before a round, and records that round's rollouts.
// If the game ends the process again, it does not return.
func (e *Exploration) TraceFatalRound(ctx context.Context, number int) error {
	file, err := os.Create(filepath.Join(e.Directory, traceFile))
	if err != nil {
		return err
	}
	t := &tracer{Exploration: e, file: file}
	config := e.Config
	config.TickBudget, config.ReportProgress = 0, nil
	config.Trace = &explore.Trace{Round: number, BeginRound: t.saveResult, BeginRollout: t.restart, BeginTick: t.step}
	_, err = explore.Run(ctx, config)
	return errors.Join(err, t.err, file.Close(), os.Remove(file.Name()))
}

// tracer runs each tick of a rollout in a recorded simulation first.
type tracer struct {
	*Exploration
	file     *os.File
	buffer   *bufio.Writer
	isLive   bool // writes reach the file immediately
	recorder *recording.Recorder
	err      error
}

func (t *tracer) Write(data []byte) (int, error) {
	count, err := t.buffer.Write(data)
	if t.isLive {
		err = t.buffer.Flush()
	}
	return count, err
}

func (t *tracer) saveResult(result explore.Result) { _, t.err = t.saveAsFound(result) }

func (t *tracer) restart(start search.Playthrough) {
	t.buffer, t.isLive = bufio.NewWriter(t.file), false
	_, seekErr := t.file.Seek(0, 0)
	var startErr error
	t.recorder, startErr = search.StartRecorder(t, t.Config.Setup, search.Annotations{LevelPath: t.levelPath})
	t.err = errors.Join(t.err, seekErr, t.file.Truncate(0), startErr)
	for entry := range start.EntriesAfter(0) {
		t.step(entry)
	}
	t.isLive = true
}

func (t *tracer) step(entry *sim.Entry) {
	if t.err == nil {
		_, _ = t.recorder.Step(*entry) // the search reports a panic
	}
}

// AddFatalFinding adds the run that TraceFatalRound left, if there is one, and reports whether there is.
func (e *Exploration) AddFatalFinding(set *findings.Set, cause string) (bool, error) {
	contents, _ := os.ReadFile(filepath.Join(e.Directory, traceFile)) // a missing file does not parse
	traced, _ := recording.Parse(traceFile, contents)
	if traced == nil || traced.Failure.Kind != recording.FailureUnfinished {
		return false, nil
	}
	entry := &findings.Entry{
		Kind: explore.KindPanic, Name: "the game ended the process", Detail: cause, IsFailure: true,
		Tick: &traced.Ticks, Contents: contents,
	}
	set.Entries = append(set.Entries, entry)
	return true, set.Write(e.Directory)
}

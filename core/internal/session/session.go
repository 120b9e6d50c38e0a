// Package session runs one game, live or replayed: its pacing, pausing, stepping and seeking, the input of each tick,
// and its recording.
package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/recordingstore"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/stream"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// ErrEnded is returned for a tick after the session's last.
var ErrEnded = errors.New("the session has ended")

// Config describes what a session plays.
type Config struct {
	// Setup starts live play, unless Replay is set.
	Setup sim.Setup
	// Inputs sets a player's input at the tick of each of its lines.
	Inputs inputfile.Timeline
	Replay *replay.Player
	Paused bool
	// LastTick, unless 0, ends the session once that tick has run.
	LastTick uint64
	// RecordingStore, unless nil, receives a recording of live play: from the start, a restart or a take-over.
	RecordingStore *recordingstore.Store
	// LevelPath goes into the header of each recording.
	LevelPath string
	// Notify, unless nil, receives each notice that is shown to the player.
	Notify func(notice string)
}

// Session is a game in progress. Its methods are safe for concurrent use.
type Session struct {
	stream         *stream.Stream
	pacingChanged  chan struct{} // wakes Run
	ended          chan struct{}
	interruptCount atomic.Uint64 // a change ends every running Step
	// recording is nil while nothing is recorded. It changes only under mutex, and AbortRecording reads it without.
	recording atomic.Pointer[activeRecording]

	mutex        sync.Mutex
	config       Config
	live         *sim.Sim       // nil during a replay
	player       *replay.Player // nil during live play
	isPaused     bool
	speed        float64
	inputs       [input.MaxPlayers]inputLatch
	hasDevice    [input.MaxPlayers]bool
	isMarkDue    bool // the next tick is to be marked
	pendingEdits scene.Pending
	pendingLevel *level.Level
	endErr       error // ErrEnded, or the failure that ended the session
	recordingErr error // every failure to write a recording
	notificationState
}

// New returns a session at its first tick. Run, Step and SkipTo advance it. Call Close when done.
func New(config Config) (*Session, error) {
	s := &Session{
		config: config, player: config.Replay, isPaused: config.Paused, speed: 1,
		pacingChanged: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	s.stream = stream.New(&s.mutex)
	if s.player != nil {
		s.publishWholeScene()
		return s, nil
	}
	if err := s.startLivePlay(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Session) getSim() *sim.Sim {
	if s.player != nil {
		return s.player.Run()
	}
	return s.live
}

// startLivePlay starts the game at tick 0, with neutral input and in a new recording.
func (s *Session) startLivePlay() error {
	run, err := sim.New(s.config.Setup)
	if err != nil {
		return err
	}
	s.finishRecording()
	s.setLiveSim(run)
	s.recording.Store(s.newRecording(run, nil))
	s.applyScriptedInputs()
	s.publishWholeScene()
	return nil
}

// setLiveSim makes run the live simulation, and discards all that was queued for the previous one.
func (s *Session) setLiveSim(run *sim.Sim) {
	s.live, s.player, s.pendingEdits, s.pendingLevel = run, nil, scene.Pending{}, nil
	s.isMarkDue = false
	s.resetInputs()
}

func (s *Session) publishWholeScene() {
	run := s.getSim()
	s.stream.SetAssets(run.Level().Assets())
	s.stream.Replace(run.Tick(), run.Scene())
	s.reportMissingArt()
	s.reportProgress()
}

// Stream returns the session's scene stream.
func (s *Session) Stream() *stream.Stream { return s.stream }

// runTick runs the next tick. If shouldPublish is false, the caller must publish the whole scene afterwards.
func (s *Session) runTick(shouldPublish bool) error {
	if s.endErr != nil {
		return s.endErr
	}
	step := s.stepLive
	if s.player != nil {
		step = s.stepReplay
	}
	result, err := step()
	switch {
	case err != nil:
		return err
	case !shouldPublish:
	case result.Replaced:
		s.publishWholeScene()
	default:
		s.stream.Publish(s.getSim().Tick(), result.Changes)
		s.reportProgress()
	}
	if s.config.LastTick != 0 && s.getSim().Tick() >= s.config.LastTick {
		s.end(ErrEnded)
	}
	return nil
}

func (s *Session) stepLive() (sim.Result, error) {
	entry := sim.Entry{Edits: s.pendingEdits.Batch, Level: s.pendingLevel}
	s.pendingEdits, s.pendingLevel = scene.Pending{}, nil
	for player := range s.inputs {
		entry.Inputs[player] = s.inputs[player].take()
	}
	result, err := s.stepAndRecord(entry)
	if err != nil {
		s.end(err)
		return result, err
	}
	if s.isMarkDue {
		s.isMarkDue = false
		_ = s.addMark("") // It notifies the player of a failure.
	}
	s.applyScriptedInputs()
	return result, nil
}

func (s *Session) end(cause error) {
	if s.endErr == nil {
		s.endErr = cause
		close(s.ended)
	}
}

// InterruptSteps makes every running Step return after its current tick.
func (s *Session) InterruptSteps() { s.interruptCount.Add(1) }

// Step pauses the session and runs tickCount ticks, or as many as remain. It returns early with ctx's error if ctx is
// canceled, and with nil after InterruptSteps, SetPaused, Restart, TakeOver or Load.
func (s *Session) Step(ctx context.Context, tickCount int) error {
	s.mutex.Lock()
	interruptCount := s.interruptCount.Load()
	s.setPaused(true)
	s.mutex.Unlock()
	for index := range tickCount {
		wasInterrupted, err := s.runTickUnlessInterrupted(interruptCount)
		if wasInterrupted || index > 0 && (errors.Is(err, ErrEnded) || errors.Is(err, replay.ErrEnd)) {
			break
		}
		if err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (s *Session) runTickUnlessInterrupted(interruptCount uint64) (wasInterrupted bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.interruptCount.Load() != interruptCount {
		return true, nil
	}
	return false, s.runTick(true)
}

// SkipTo advances to tick, and publishes only that tick's scene.
func (s *Session) SkipTo(ctx context.Context, tick uint64) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.getSim().Tick()+1 == tick:
		return s.runTick(true)
	case s.player != nil:
		return s.seekToTick(ctx, tick)
	}
	defer s.publishWholeScene()
	for s.live.Tick() < tick {
		if err := s.runTick(false); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// Restart returns to the first tick, and stays paused or running. Live play gets neutral input and a new recording.
func (s *Session) Restart() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.InterruptSteps()
	switch {
	case s.endErr != nil:
		return s.endErr
	case s.player != nil:
		return s.seekToTick(context.Background(), 0)
	}
	return s.startLivePlay()
}

// Reload makes newLevel the first level, and makes the next tick restart the game on the new version of the level
// being played. It returns an error if the game cannot start on either.
func (s *Session) Reload(newLevel *level.Level) error {
	s.mutex.Lock()
	setup, currentPath := s.config.Setup, s.getSim().Level().Path()
	s.mutex.Unlock()
	for _, levelPath := range slices.Compact([]string{currentPath, ""}) {
		var err error
		setup.Level, err = newLevel.Open(levelPath)
		if err == nil {
			_, err = sim.New(setup)
		}
		if err != nil {
			return fmt.Errorf("on the new level, %w", err)
		}
		if s.recording.Load() != nil {
			recording.PrepareLevel(setup.Level)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.config.Setup, s.pendingLevel = setup, newLevel
	return nil
}

// State returns the session's state for Studio.
func (s *Session) State() protocol.SessionState {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	run := s.getSim()
	state := protocol.SessionState{
		State:        s.getStateName(),
		Tick:         protocol.Hex(run.Tick()),
		WorldVersion: protocol.Hex(s.stream.Version()),
		Checksum:     protocol.Hex(run.Checksum()),
		Input:        s.inputs[0].peek(),
		Variables:    maps.Collect(run.Scene().Variables()),
	}
	if s.player != nil {
		state.Input = s.player.Recording.Inputs.HeldAt(run.Tick() + 1)[0]
	}
	return state
}

func (s *Session) getStateName() string {
	if s.isPaused {
		return protocol.StatePaused
	}
	return protocol.StateRunning
}

// Close ends the session and finishes its recording. It returns an error if any recording could not be written.
func (s *Session) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.end(ErrEnded)
	if active := s.recording.Load(); active != nil && active.getPath() == "" && s.live.Tick() > 0 {
		s.notify("this run was not recorded, because nobody played; use --record FILE to record such a run")
	}
	s.finishRecording()
	return s.recordingErr
}

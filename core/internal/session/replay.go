package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/sim"
)

var errNotReplaying = errors.New("this works only while a recording is being played")

// stepReplay pauses where a replay cannot continue, so that the viewer can still seek back.
func (s *Session) stepReplay() (sim.Result, error) {
	result, err := s.player.Step()
	switch {
	case err == nil:
	case s.config.LastTick != 0 && errors.Is(err, replay.ErrEnd):
		s.end(ErrEnded)
	case s.config.LastTick != 0:
		s.end(err)
	default:
		s.setPaused(true)
		s.notify("%v", err)
		if !errors.Is(err, replay.ErrEnd) {
			s.publishWholeScene() // The failed tick may have changed the scene.
		}
	}
	return result, err
}

func (s *Session) seekToTick(ctx context.Context, tick uint64) error {
	defer s.publishWholeScene()
	return s.player.Seek(ctx, max(tick, s.player.Recording.FirstTick))
}

// Seek moves a replay, and leaves it paused or running.
func (s *Session) Seek(ctx context.Context, request protocol.Seek) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.player == nil {
		return errNotReplaying
	}
	currentTick, lastTick := s.player.Run().Tick(), s.player.Last()
	switch {
	case request.By != nil:
		return s.seekToTick(ctx, uint64(max(int(currentTick)+*request.By, 0)))
	case request.Marks != nil:
		return s.seekByMarks(ctx, currentTick, *request.Marks)
	case uint64(*request.Tick) > lastTick:
		return protocol.Errorf(protocol.CodeInvalidPayload, "tick %d is past the recording's last, %d",
			*request.Tick, lastTick)
	}
	return s.seekToTick(ctx, uint64(*request.Tick))
}

// seekByMarks pauses at the mark, because playback would leave it immediately.
func (s *Session) seekByMarks(ctx context.Context, currentTick uint64, markOffset int) error {
	marks := s.player.Recording.Marks
	index, isAtMark := slices.BinarySearch(marks, currentTick)
	if markOffset > 0 && !isAtMark {
		index--
	}
	index += markOffset
	if index < 0 || index >= len(marks) {
		return fmt.Errorf("cannot seek %+d marks from tick %d: the recording has %d marks",
			markOffset, currentTick, len(marks))
	}
	s.setPaused(true)
	if note := s.player.Recording.MarkNotes[marks[index]]; note != "" {
		s.notify("mark %d of %d: %.200q", index+1, len(marks), note)
	} else {
		s.notify("mark %d of %d", index+1, len(marks))
	}
	return s.seekToTick(ctx, marks[index])
}

// TakeOver turns a replay into live play from its current tick. The new recording holds the ticks and marks so far,
// and all the expectations.
func (s *Session) TakeOver() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	player := s.player
	switch {
	case player == nil:
		return errNotReplaying
	case !player.Simulates():
		return errors.New("a scene shown as it was recorded has no game to take over")
	case player.Run().Err() != nil:
		return fmt.Errorf("the game has panicked at tick %d; seek back first", player.Run().Tick())
	}
	s.InterruptSteps()
	tick := player.Run().Tick()
	s.config.Setup = sim.Setup{Game: player.Game, Level: player.Run().Level().First(), Seed: player.Recording.Seed}
	if s.config.RecordingStore != nil {
		var active *activeRecording
		startRecorder := func(run *sim.Sim) *recording.Recorder {
			active = s.newRecording(run, player.Recording.Expectations)
			return active.recorder
		}
		if _, err := player.Rerecord(context.Background(), tick, startRecorder); err != nil {
			s.publishWholeScene()
			return err
		}
		s.recording.Store(active)
	}
	s.setLiveSim(player.Run())
	s.speed = 1
	s.notify("you have taken over at tick %d", tick)
	s.persistRecording()
	s.publishWholeScene()
	s.signalPacingChange()
	return nil
}

// Load replaces what the session plays with another replay.
func (s *Session) Load(player *replay.Player) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.InterruptSteps()
	s.finishRecording()
	s.live, s.player, s.hasReportedDivergence = nil, player, false
	s.publishWholeScene()
}

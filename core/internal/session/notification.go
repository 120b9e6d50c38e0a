package session

import (
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/sim"
)

// notificationState holds the latest notice, and the channel that signals a change of the transport state.
type notificationState struct {
	notice                string
	noticeCount           int
	hasReportedDivergence bool
	missingArtNotice      string        // the last one shown
	transportChanged      chan struct{} // nil while no caller waits

	game           *protocol.Game
	describedRun   *sim.Sim
	describedLevel *level.Level
}

// Notify shows a notice to the player.
func (s *Session) Notify(format string, args ...any) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.notify(format, args...)
}

func (s *Session) notify(format string, args ...any) {
	s.notice = fmt.Sprintf(format, args...)
	s.noticeCount++
	if s.config.Notify != nil {
		s.config.Notify(s.notice)
	}
	s.signalTransportChange()
}

func (s *Session) signalTransportChange() {
	if s.transportChanged != nil {
		close(s.transportChanged)
		s.transportChanged = nil
	}
}

// reportMissingArt must follow every change of level, since a replay finds each level's art when it reaches it.
func (s *Session) reportMissingArt() {
	if s.player == nil {
		return
	}
	if notice := s.player.DescribeMissingArt(); notice != "" && notice != s.missingArtNotice {
		s.missingArtNotice = notice
		s.notify("%s", notice)
	}
}

// reportProgress must follow every published tick and seek.
func (s *Session) reportProgress() {
	if s.player != nil && !s.hasReportedDivergence {
		if tick, hasDiverged := s.player.Diverged(); hasDiverged {
			s.hasReportedDivergence = true
			s.notify("this replay differs from the recording from tick %d on", tick)
		}
	}
	s.signalTransportChange()
}

// describeGame returns an immutable description, which is cached until the run or its level changes.
func (s *Session) describeGame() *protocol.Game {
	if run := s.getSim(); run != s.describedRun || run.Level() != s.describedLevel {
		s.describedRun, s.describedLevel = run, run.Level()
		s.game = &protocol.Game{Name: run.Game().Name(), Input: run.InputScheme()}
		if s.player != nil {
			s.game.Name = s.player.Recording.Game
		}
	}
	return s.game
}

// findRecentNote returns the note of a replay's latest mark, for noteTickCount ticks from that mark.
func (s *Session) findRecentNote() string {
	const noteTickCount = 4 * sim.TicksPerSecond
	marks, tick := s.player.Recording.Marks, s.player.Run().Tick()
	laterIndex, _ := slices.BinarySearch(marks, tick+1)
	if laterIndex == 0 || tick-marks[laterIndex-1] >= noteTickCount {
		return ""
	}
	return s.player.Recording.MarkNotes[marks[laterIndex-1]]
}

// Transport returns the session's transport state, and a channel that is closed when that state changes.
func (s *Session) Transport() (protocol.Transport, <-chan struct{}) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	run, game := s.getSim(), s.describeGame()
	inputs := run.Inputs()
	transport := protocol.Transport{
		State: s.getStateName(), Tick: protocol.Hex(run.Tick()), Speed: s.speed, Game: game,
		Input: inputs[0], OtherInputs: inputs[1:game.Input.PlayerCount()],
		Notice: s.notice, Notices: s.noticeCount,
	}
	var marks []uint64
	if active := s.recording.Load(); active != nil {
		marks, transport.Recording = active.recorder.Marks(), active.getPath()
	}
	if s.player != nil {
		marks = s.player.Recording.Marks
		transport.Replay = &protocol.Replay{LastTick: protocol.Hex(s.player.Last()), Note: s.findRecentNote()}
		if tick, hasDiverged := s.player.Diverged(); hasDiverged {
			transport.Replay.DivergedAt = new(protocol.Hex(tick))
		}
	}
	for _, mark := range marks {
		transport.Marks = append(transport.Marks, protocol.Hex(mark))
	}
	if s.transportChanged == nil {
		s.transportChanged = make(chan struct{})
	}
	return transport, s.transportChanged
}

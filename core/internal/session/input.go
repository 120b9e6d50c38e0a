package session

import (
	"errors"
	"fmt"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
)

// MaxPendingEditBytes is the limit on the edits that are queued for one tick, in the flat encoding.
const MaxPendingEditBytes = 128 << 20

// requireLive returns an error unless the next tick accepts input.
func (s *Session) requireLive() error {
	if s.player != nil {
		return protocol.Errorf(protocol.CodeInvalidState, "a recording is being played; take over first")
	}
	return s.endErr
}

// setHeldInput replaces a player's input, and schedules a mark if that presses the mark button.
func (s *Session) setHeldInput(player int, state input.State) {
	s.isMarkDue = s.isMarkDue || s.inputs[player].pressesMark(state)
	s.inputs[player].set(state)
}

// resetInputs makes every input neutral. Players that have a device stay joined, since it reports only changes.
func (s *Session) resetInputs() {
	for player := range s.inputs {
		s.inputs[player].set(input.State{Joined: s.hasDevice[player]})
	}
}

func (s *Session) applyScriptedInputs() {
	for line := range s.config.Inputs.LinesAt(s.live.Tick() + 1) {
		s.setHeldInput(line.Player, line.Input)
	}
}

// SetInput sets what a player, from 0 to input.MaxPlayers-1, holds from the next tick on. Its look axes apply to every
// such tick. It counts as play, so the run is recorded.
func (s *Session) SetInput(player int, state input.State) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.requireLive(); err != nil {
		return err
	}
	s.persistRecording()
	s.setHeldInput(player, state)
	return nil
}

// ReportDevices is SetInput for a player's devices: a press lasts at least one tick, the look axes are a movement that
// accumulates until a tick takes it, and a mark is made at once, even in a pause. A replay ignores the call.
func (s *Session) ReportDevices(player int, state input.State) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.hasDevice[player] = state.Joined
	if s.requireLive() != nil {
		return
	}
	s.persistRecording()
	if s.inputs[player].pressesMark(state) {
		_ = s.addMark("") // It notifies the player of a failure.
	}
	s.inputs[player].report(state)
}

// ReleaseInput releases what disconnected devices still hold, given their last reports.
// A player whose last report was neutral keeps the input that SetInput or an inputs file has set.
func (s *Session) ReleaseInput(lastReports input.Players) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	clear(s.hasDevice[:])
	for player, lastReport := range lastReports {
		held := s.inputs[player].held
		if lastReport != (input.State{}) {
			held = input.State{}
		}
		s.inputs[player].set(held)
	}
}

// Edit queues validated commands for the next tick: all of them or, with an error, none.
func (s *Session) Edit(batch scene.Batch) error {
	if err := checkEditCommands(batch); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := s.requireLive()
	switch {
	case err != nil:
	case s.pendingLevel != nil:
		err = errors.New("the next tick loads a new level; step the session first")
	case len(s.pendingEdits.Batch)+len(batch) > MaxPendingEditBytes:
		err = fmt.Errorf("%d more bytes would exceed the %d MB of edits that one tick accepts; step the session first",
			len(batch), MaxPendingEditBytes>>20)
	default:
		return s.pendingEdits.Add(s.live.Scene(), batch)
	}
	return protocol.WithCode(protocol.CodeInvalidState, err)
}

func checkEditCommands(batch scene.Batch) error {
	index := 0
	for command := range batch.All() {
		switch {
		case command.Op() == scene.OpCreate && command.ID() >= scene.FirstSpawnedID:
			return fmt.Errorf("commands[%d]: create: id %v is not below %v, where the game's own ids start",
				index, command.ID(), scene.FirstSpawnedID)
		case command.Op() == scene.OpLabel:
			return fmt.Errorf("commands[%d]: only the scene file and the game set labels", index)
		}
		index++
	}
	return nil
}

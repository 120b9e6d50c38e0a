package session

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/recordingstore"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/sim"
)

// MaxNoteBytes is the size limit of a mark's note.
const MaxNoteBytes = 4096

// activeRecording is the recording of the current live play.
type activeRecording struct {
	writer       *recordingstore.Writer
	recorder     *recording.Recorder
	expectations []expectation.Expectation
	initialBytes int // the size before its first tick

	mutex sync.Mutex // AbortRecording does not hold the session's
	path  string     // empty while the recording is only in memory
}

func (a *activeRecording) getPath() string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.path
}

// persist creates the file unless it exists.
func (a *activeRecording) persist() (wasCreated bool, err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.path != "" {
		return false, nil
	}
	a.path, err = a.writer.Persist(a.addExpectations)
	return err == nil, err
}

func (a *activeRecording) addExpectations(inherited []expectation.Expectation) {
	merged := slices.Clone(a.expectations)
	for _, candidate := range inherited {
		isDuplicate := func(other expectation.Expectation) bool { return other.String() == candidate.String() }
		if !slices.ContainsFunc(merged, isDuplicate) {
			merged = append(merged, candidate)
		}
	}
	a.recorder.SetExpectations(merged)
}

// newRecording starts a recording of run in memory. It returns nil if the session records nothing.
func (s *Session) newRecording(run *sim.Sim, expectations []expectation.Expectation) *activeRecording {
	if s.config.RecordingStore == nil {
		return nil
	}
	writer := s.config.RecordingStore.NewWriter()
	recorder := recording.NewRecorder(writer, recording.RecorderConfig{
		Game: s.config.Setup.Game, Seed: s.config.Setup.Seed, LevelPath: s.config.LevelPath,
		Expectations: expectations, IsRealTime: true,
	}, run)
	return &activeRecording{
		writer: writer, recorder: recorder, expectations: expectations, initialBytes: recorder.Size(),
	}
}

func (s *Session) finishRecording() {
	active := s.recording.Swap(nil)
	if active == nil {
		return
	}
	if err := errors.Join(active.recorder.Close(), active.writer.Close()); err != nil {
		s.reportRecordingError(err)
	}
}

func (s *Session) reportRecordingError(err error) {
	s.recordingErr = errors.Join(s.recordingErr, err)
	s.notify("THE RECORDING HAS STOPPED: %v", err)
}

// persistRecording moves the recording from memory to its file. If that fails, recording stops.
func (s *Session) persistRecording() {
	active := s.recording.Load()
	if active == nil {
		return
	}
	wasCreated, err := active.persist()
	if err != nil {
		s.finishRecording()
		s.reportRecordingError(err)
	} else if wasCreated {
		s.notify("recording to %s", active.getPath())
	}
}

// splitOversizedRecording starts a new recording from the current state if the active one has reached its size limit.
func (s *Session) splitOversizedRecording() {
	active, store := s.recording.Load(), s.config.RecordingStore
	if active == nil {
		return
	}
	size, path := active.recorder.Size(), active.getPath()
	if path == "" && size-active.initialBytes < store.MaxBufferBytes || path != "" && size < store.SplitBytes {
		return
	}
	s.finishRecording()
	s.recording.Store(s.newRecording(s.live, nil))
	if path == "" {
		s.notify("ticks up to %d are not recorded: they exceed %d MB, and nobody has played; "+
			"use --record FILE to record such a run", s.live.Tick(), store.MaxBufferBytes>>20)
		return
	}
	s.notify("%s has reached its size limit at tick %d, so the run continues in another file", path, s.live.Tick())
	s.persistRecording()
}

// stepAndRecord runs a live tick, through the recorder if there is one.
func (s *Session) stepAndRecord(entry sim.Entry) (sim.Result, error) {
	if store := s.config.RecordingStore; store != nil && store.RecordsFromStart {
		s.persistRecording()
	}
	s.splitOversizedRecording()
	active := s.recording.Load()
	if active == nil {
		return s.live.Step(entry)
	}
	result, err := active.recorder.Step(entry)
	if err != nil {
		s.persistRecording()
	}
	if active.recorder.Err() != nil {
		s.finishRecording()
	} else if err != nil && active.getPath() != "" {
		s.notify("the game has failed, and %s reproduces it", active.getPath())
	}
	return result, err
}

// AbortRecording ends the recording without waiting for a tick that is running, which gets a mark and a timeout with
// message as its cause. It returns the file's path, or "" if there is no complete file. The session is then unusable.
func (s *Session) AbortRecording(message string) (path string) {
	active := s.recording.Load()
	if active == nil {
		return ""
	}
	_, persistErr := active.persist()
	if errors.Join(persistErr, active.recorder.Abort(message), active.writer.Close()) != nil {
		return ""
	}
	return active.getPath()
}

// Mark flags the last tick in the recording, with a note unless that is empty.
func (s *Session) Mark(note string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.requireLive(); err != nil {
		return err
	}
	if err := checkNote(note); err != nil {
		return err
	}
	return s.addMark(note)
}

func (s *Session) addMark(note string) error {
	s.persistRecording()
	active := s.recording.Load()
	if active == nil {
		err := errors.New("no mark was made, because this run is not being recorded")
		s.notify("%v", err)
		return err
	}
	tick := s.live.Tick()
	active.recorder.Mark()
	if note != "" {
		active.recorder.SetMarkNote(tick, note)
	}
	if err := active.recorder.Err(); err != nil {
		s.finishRecording()
		return err
	}
	s.notify("mark %d made at tick %d, in %s", len(active.recorder.Marks()), tick, filepath.Base(active.getPath()))
	return nil
}

// SetMarkNote replaces the note of the latest mark, which the player may type while the game goes on.
func (s *Session) SetMarkNote(note string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.requireLive(); err != nil {
		return err
	}
	if err := checkNote(note); err != nil {
		return err
	}
	active := s.recording.Load()
	if active == nil || len(active.recorder.Marks()) == 0 {
		return protocol.Errorf(protocol.CodeInvalidState, "there is no mark for the note %.40q; make one first", note)
	}
	marks := active.recorder.Marks()
	active.recorder.SetMarkNote(marks[len(marks)-1], note)
	if err := active.recorder.Err(); err != nil {
		s.finishRecording()
		return err
	}
	s.notify("the note of mark %d is saved", len(marks))
	return nil
}

func checkNote(note string) error {
	if len(note) > MaxNoteBytes {
		return protocol.Errorf(protocol.CodeInvalidPayload, "the note has %d bytes, and may have at most %d",
			len(note), MaxNoteBytes)
	}
	return nil
}

package recording

import (
	"encoding/binary"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/build"
)

// SnapshotInterval returns the number of ticks until the next snapshot after one of snapshotBytes: ten seconds, or
// more for a scene so large that its snapshots would dominate the file.
func SnapshotInterval(snapshotBytes int) uint64 {
	return uint64(max(10*sim.TicksPerSecond, snapshotBytes/1000))
}

// RecorderConfig describes the run that a Recorder records.
type RecorderConfig struct {
	Game         sim.Game
	Seed         uint64
	LevelPath    string // see Header
	Expectations []expectation.Expectation
	// IsRealTime packs large snapshots and clips on another goroutine. Their offsets in the file then vary by run.
	IsRealTime bool
}

// Recorder steps a simulation and records it. It writes each tick's input before the tick runs, so the file
// reproduces any failure that ends the process. Only Abort may be called concurrently with another method.
type Recorder struct {
	run        *sim.Sim
	isRealTime bool
	file       fileWriter
	background sync.WaitGroup // at most one goroutine, so that snapshots and clips stay in order

	mutex                              sync.Mutex // guards the fields below; not held while the game runs
	buffer, body                       []byte
	journalCRC                         uint32
	tick                               uint64 // the last tick that began
	inputs                             input.Players
	blobs                              blobTable
	variables                          variableEncoder
	history                            clipHistory
	track                              trackEncoder
	lastSnapshotTick, nextSnapshotTick uint64
	marks                              []uint64
	isInsideTick, isFinished           bool
}

// NewRecorder writes the start of a recording to out. If run is past tick 0, the recording starts from a snapshot.
// If out is an io.WriterAt, any copy of the file that is taken after a mark is complete.
func NewRecorder(out io.Writer, config RecorderConfig, run *sim.Sim) *Recorder {
	tick := run.Tick()
	r := &Recorder{
		run: run, isRealTime: config.IsRealTime, file: fileWriter{out: out}, tick: tick, blobs: blobTable{},
		variables:        variableEncoder{nameIndexes: map[string]uint64{}},
		history:          clipHistory{baseTick: tick, lastSavedTick: tick},
		lastSnapshotTick: tick, nextSnapshotTick: tick + SnapshotInterval(0),
	}
	header := Header{
		Game: config.Game.Name(), RulesVersion: GetRulesVersion(config.Game), Seed: config.Seed,
		Version: build.Version, Build: build.ID(), Commit: getCommit(), LevelPath: config.LevelPath,
	}
	r.buffer = appendChunk(appendPreamble(nil), kindHeader, mustMarshal(header))
	r.buffer = appendExpectations(r.buffer, config.Expectations)
	if tick > 0 {
		r.buffer = appendPackedChunk(r.buffer, kindOrigin, tick, run.Snapshot())
	}
	r.buffer = r.blobs.appendLevel(r.buffer, kindLevel, 0, "", run.Level().First())
	r.writeResult(nil)
	run.ObserveLevels(func(loaded *level.Level) { r.AddLevelFile(loaded.Path(), loaded) })
	return r
}

var getCommit = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	return formatCommit(info.Settings)
})

func formatCommit(settings []debug.BuildSetting) string {
	values := map[string]string{}
	for _, setting := range settings {
		values[setting.Key] = setting.Value
	}
	if values["vcs.revision"] != "" && values["vcs.modified"] == "true" {
		return values["vcs.revision"] + "-dirty"
	}
	return values["vcs.revision"]
}

func appendPackedChunk(out []byte, kind byte, tick uint64, data []byte) []byte {
	return appendChunk(out, kind, binary.AppendUvarint(nil, tick), Pack(data))
}

// flushBuffer writes the buffer with one call.
func (r *Recorder) flushBuffer() {
	r.file.write(r.buffer)
	r.buffer = r.buffer[:0]
	if cap(r.buffer) > 4*largePartBytes {
		r.buffer = nil
	}
}

// writeDerivedPart writes a snapshot or a clip, and takes ownership of data.
func (r *Recorder) writeDerivedPart(kind byte, tick uint64, data []byte) {
	if len(data) > MaxUnpackedBytes {
		return // No reader would unpack it, and the journal does not depend on it.
	}
	r.background.Wait()
	write := func() {
		r.file.write(appendPackedChunk(nil, kind, tick, data))
		r.file.extendSeal()
	}
	if r.isRealTime && len(data) >= largePartBytes {
		r.background.Go(write)
	} else {
		write()
	}
}

// Size returns the number of bytes written.
func (r *Recorder) Size() int {
	size, _ := r.file.getStatus()
	return size
}

// Err returns the error that stopped the writing, or nil.
func (r *Recorder) Err() error {
	_, err := r.file.getStatus()
	return err
}

// Step writes entry, runs the next tick with it and writes the result. If the game fails, Step marks that tick and
// ends the recording.
func (r *Recorder) Step(entry sim.Entry) (sim.Result, error) {
	r.beginTick(&entry)
	result, err := r.run.Step(entry)
	if err != nil {
		r.finishWithFailure(Failure{FailurePanic, err.Error()})
	} else {
		r.endTick(result)
	}
	return result, err
}

func (r *Recorder) beginTick(entry *sim.Entry) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.isFinished {
		return
	}
	r.tick++
	r.isInsideTick = true
	if entry.Level != nil {
		r.buffer = r.blobs.appendLevel(r.buffer, kindLevel, r.tick, "", entry.Level)
	}
	if len(entry.Edits) > 0 {
		r.buffer = appendPackedChunk(r.buffer, kindEdits, r.tick, entry.Edits)
	}
	r.body = r.body[:0]
	for player := range entry.Inputs {
		state := entry.Inputs[player]
		state.Buttons &^= input.Mark
		if state != r.inputs[player] {
			r.body = appendInputChange(r.body, player, &r.inputs[player], &state)
			r.inputs[player] = state
		}
	}
	r.buffer = appendTickRecord(r.buffer, &r.journalCRC, tagBeginTick, 0, r.body)
	r.flushBuffer()
}

func (r *Recorder) endTick(result sim.Result) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.isFinished {
		return
	}
	r.isInsideTick = false
	r.writeResult(result.Events)
	r.history.addTick(r.run, result)
	if r.tick%trackInterval == 1 {
		r.track.addSample(r.run)
	}
	if r.tick >= r.nextSnapshotTick {
		r.writeSnapshot()
	}
}

func (r *Recorder) writeResult(events []sim.Event) {
	r.body = r.variables.appendChanges(appendEvents(r.body[:0], events), r.run)
	if hasOnlyZeroCounts := len(r.body) == 2; hasOnlyZeroCounts {
		r.body = r.body[:0]
	}
	r.buffer = appendTickRecord(r.buffer, &r.journalCRC, tagEndTick, uint32(r.run.SceneChecksum()), r.body)
	r.flushBuffer()
}

func (r *Recorder) writeSnapshot() {
	r.writeTrack()
	snapshot := r.run.Snapshot()
	r.lastSnapshotTick, r.nextSnapshotTick = r.tick, r.tick+SnapshotInterval(len(snapshot))
	r.writeDerivedPart(kindSnapshot, r.tick, snapshot)
}

// AddLevelFile records a level that the game loads by name. The run calls it before it uses the level.
func (r *Recorder) AddLevelFile(name string, loaded *level.Level) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.isFinished {
		r.buffer = r.blobs.appendLevel(r.buffer, kindLevelFile, r.tick, name, loaded)
		r.flushBuffer()
	}
}

// SetExpectations replaces the recording's expectations with a list that is not empty.
func (r *Recorder) SetExpectations(expectations []expectation.Expectation) {
	r.writeUnlessFinished(appendExpectations(nil, expectations))
}

func (r *Recorder) writeUnlessFinished(chunk []byte) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.isFinished {
		r.file.write(chunk)
		r.file.extendSeal()
	}
}

// Mark flags the last tick, and stores a clip of the ticks before it. It returns false if that tick had a mark.
func (r *Recorder) Mark() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.isFinished || len(r.marks) > 0 && r.marks[len(r.marks)-1] == r.tick {
		return false
	}
	r.writeMark()
	r.file.seal()
	return true
}

func (r *Recorder) writeMark() {
	r.writeTrack()
	r.marks = append(r.marks, r.tick)
	r.file.write(appendChunk(nil, kindMark))
	if firstTick, frames := r.history.takeClip(); len(frames) > 0 {
		r.writeDerivedPart(kindClip, firstTick, frames)
	}
}

// Marks returns the marked ticks, for reading.
func (r *Recorder) Marks() []uint64 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clip(r.marks)
}

// SetMarkNote replaces the note of the mark at tick. It does nothing if that tick has no mark.
func (r *Recorder) SetMarkNote(tick uint64, note string) {
	if _, isMarked := slices.BinarySearch(r.Marks(), tick); !isMarked {
		return
	}
	text := strings.ToValidUTF8(note, "\uFFFD")
	r.writeUnlessFinished(appendChunk(nil, kindMarkNote, binary.AppendUvarint(nil, tick), []byte(text)))
}

// CopyMarks repeats the mark and note that source has at the last tick, if any.
func (r *Recorder) CopyMarks(source *Recording) {
	tick := r.run.Tick()
	if !source.HasMarkAt(tick) {
		return
	}
	r.Mark()
	if note := source.MarkNotes[tick]; note != "" {
		r.SetMarkNote(tick, note)
	}
}

// Abort ends the recording from any goroutine, even while a tick runs. Such a tick is marked, and gets FailureTimeout
// with message. Later calls of other methods write nothing.
func (r *Recorder) Abort(message string) error {
	r.finishWithFailure(Failure{FailureTimeout, message})
	return r.Err()
}

// RecordTimeout ends the recording with a tick that is known not to end, without running it.
func (r *Recorder) RecordTimeout(entry sim.Entry, message string) {
	r.beginTick(&entry)
	r.finishWithFailure(Failure{FailureTimeout, message})
}

func (r *Recorder) finishWithFailure(failure Failure) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.isFinished {
		return
	}
	if r.isInsideTick {
		r.writeMark()
		r.buffer = appendChunk(r.buffer, kindFailure, mustMarshal(failure))
	}
	r.writeEnd()
}

func (r *Recorder) writeEnd() {
	r.isFinished = true
	r.background.Wait()
	r.buffer = appendChunk(r.buffer, kindEnd, littleEndian.AppendUint32(nil, r.journalCRC))
	r.flushBuffer()
	r.file.extendSeal()
}

// Close ends the recording, waits until it is written, and returns Err.
func (r *Recorder) Close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.isFinished {
		if r.tick > r.lastSnapshotTick {
			r.writeSnapshot() // verify needs one to show differences against, however short the run.
		}
		r.writeEnd()
	}
	return r.Err()
}

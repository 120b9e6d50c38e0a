package recording

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
	"github.com/sequa-engine/sequa/internal/varint"
)

const version1Fixture = "../../../tests/testdata/format1/run.sequa"

// testGame emits events and changes variables of every kind.
type testGame struct {
	onStep func(w *sim.World) `sim:"-"`
}

func (*testGame) Name() string      { return "test" }
func (*testGame) RulesVersion() int { return 4 }

func (*testGame) Start(w *sim.World) error {
	w.SetVariable("initial", scene.Number(-3))
	return nil
}

func (g *testGame) Step(w *sim.World) {
	if g.onStep != nil {
		g.onStep(w)
		return
	}
	tick := w.Tick()
	values := []scene.Value{
		{}, scene.Bool(false), scene.Bool(true), scene.Number(float64(tick)), scene.Number(0.1), scene.Number(1e300),
		scene.String(""), scene.String("é"),
	}
	if tick%3 == 0 {
		w.SetVariable(fmt.Sprint("v", tick%5), values[tick%uint64(len(values))])
	}
	if tick%7 == 0 {
		w.Emit("seventh", 0)
	}
}

func startRecorder(out io.Writer, game sim.Game) (*Recorder, *sim.Sim) {
	run := testkit.Must(sim.New(sim.Setup{Game: game, Level: level.Empty(), Seed: 7}))
	return NewRecorder(out, RecorderConfig{Game: game, Seed: 7}, run), run
}

// observedTick is what the simulation itself reported, as the oracle for what a file must hold.
type observedTick struct {
	inputs    input.Players
	checksum  uint32
	events    []sim.Event
	variables map[string]scene.Value
}

func randomizeField(random *rand.Rand, state *input.State) {
	field := reflect.ValueOf(state).Elem().Field(random.IntN(reflect.TypeFor[input.State]().NumField()))
	switch field.Kind() {
	case reflect.Bool:
		field.SetBool(!field.Bool())
	case reflect.Uint32:
		field.SetUint(uint64(random.Uint32()))
	default:
		field.SetInt(int64(int16(random.Uint32())))
	}
}

// recordRandomRun records random input of all players, and marks markTicks.
func recordRandomRun(out io.Writer, tickCount uint64, markTicks ...uint64) (*Recorder, []observedTick) {
	recorder, run := startRecorder(out, &testGame{})
	observe := func(events []sim.Event) observedTick {
		variables := maps.Collect(run.Scene().Variables())
		return observedTick{run.Inputs(), uint32(run.SceneChecksum()), slices.Clone(events), variables}
	}
	random, observed := rand.New(rand.NewPCG(1, 2)), []observedTick{observe(nil)}
	var entry sim.Entry
	for run.Tick() < tickCount {
		for range random.IntN(3) {
			randomizeField(random, &entry.Inputs[random.IntN(input.MaxPlayers)])
		}
		observed = append(observed, observe(testkit.Must(recorder.Step(entry)).Events))
		if slices.Contains(markTicks, run.Tick()) {
			recorder.Mark()
			recorder.SetMarkNote(run.Tick(), fmt.Sprint("note ", run.Tick()))
		}
	}
	return recorder, observed
}

func recordToMemory(tickCount uint64, markTicks ...uint64) ([]byte, []observedTick) {
	var file bytes.Buffer
	recorder, observed := recordRandomRun(&file, tickCount, markTicks...)
	testkit.Check(recorder.Close())
	return file.Bytes(), observed
}

func createTemporaryFile(t *testing.T) *os.File {
	file := testkit.Must(os.Create(filepath.Join(t.TempDir(), "run.sequa")))
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func assertEqual(t *testing.T, name string, actual, expected any) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Fatalf("%s = %v, expected %v", name, actual, expected)
	}
}

// assertTicksMatch compares each tick that parsed has with observed.
func assertTicksMatch(t *testing.T, parsed *Recording, observed []observedTick) {
	t.Helper()
	changes, variables := slices.Collect(parsed.Variables.All()), map[string]scene.Value{}
	for tick := range parsed.Ticks + 1 {
		expected := observed[tick]
		if actual := parsed.Inputs.HeldAt(tick); actual != expected.inputs {
			t.Fatalf("input at tick %d = %v, expected %v", tick, actual, expected.inputs)
		}
		checksum, isRecorded := parsed.ChecksumAt(tick)
		if tick == parsed.Ticks && parsed.Failure.Kind != "" && !isRecorded {
			return
		}
		for ; len(changes) > 0 && changes[0].Tick == tick; changes = changes[1:] {
			variables[changes[0].Name] = changes[0].Value
			if changes[0].Value.Kind == scene.NoValue {
				delete(variables, changes[0].Name)
			}
		}
		actual := observedTick{expected.inputs, checksum, parsed.Events.At(tick), variables}
		if checksum != expected.checksum || !slices.Equal(actual.events, expected.events) ||
			!maps.Equal(variables, expected.variables) {
			t.Fatalf("tick %d = %v, expected %v", tick, actual, expected)
		}
	}
}

func TestParseReturnsWhatWasRecorded(t *testing.T) {
	file, observed := recordToMemory(1500, 700, 900)
	parsed := testkit.Must(Parse("run", file))
	assertEqual(t, "format, game, rules version and seed",
		[]any{parsed.FormatVersion, parsed.Game, parsed.RulesVersion, parsed.Seed}, []any{2, "test", 4, uint64(7)})
	assertEqual(t, "last tick, cut and failure", []any{parsed.Ticks, parsed.Cut, parsed.Failure},
		[]any{uint64(1500), false, Failure{}})
	assertTicksMatch(t, parsed, observed)
	assertEqual(t, "event counts", []int{parsed.Events.Len(), len(slices.Collect(parsed.Events.All()))},
		[]int{214, 214})
	assertEqual(t, "marks", parsed.Marks, []uint64{700, 900})
	assertEqual(t, "notes", parsed.MarkNotes, map[uint64]string{700: "note 700", 900: "note 900"})
	first, second := testkit.Must(parsed.ClipFrames(0)), testkit.Must(parsed.ClipFrames(1))
	assertEqual(t, "clip ticks", []uint64{parsed.Clips[0].Tick, parsed.Clips[1].Tick}, []uint64{100, 701})
	assertEqual(t, "clip frame counts", []int{len(first), len(second)}, []int{601, 200})
	assertEqual(t, "first frame is a keyframe", first[0].IsKeyframe, true)
	again, _ := recordToMemory(1500, 700, 900)
	assertEqual(t, "a second recording has the same bytes", bytes.Equal(file, again), true)
}

func TestFileTruncatedAtAnyByteIsCutAndHasTheTicksBefore(t *testing.T) {
	output := createTemporaryFile(t)
	recorder, observed := recordRandomRun(output, 60, 30)
	testkit.Check(recorder.Close())
	file := testkit.Must(os.ReadFile(output.Name()))
	lastTick, hasOpened := uint64(0), false
	for size := range len(file) {
		parsed, err := Parse("run", file[:size])
		if err != nil && !hasOpened {
			continue
		}
		hasOpened = true
		if err != nil || !parsed.Cut || parsed.Ticks < lastTick || parsed.Ticks > lastTick+1 {
			t.Fatalf("truncated to %d bytes: error %v and %+v, expected a cut file at tick %d or the next",
				size, err, parsed, lastTick)
		}
		assertTicksMatch(t, parsed, observed)
		lastTick = parsed.Ticks
	}
	assertEqual(t, "last tick of the longest prefix", lastTick, uint64(60))
}

func TestAnyChangedByteIsAnError(t *testing.T) {
	file, _ := recordToMemory(100, 50)
	for offset := range file {
		for _, mask := range []byte{1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0xff} {
			file[offset] ^= mask
			if _, err := Parse("run", file); err == nil {
				t.Fatalf("byte %d of %d, XORed with %#x, was accepted; expected an error", offset, len(file), mask)
			}
			file[offset] ^= mask
		}
	}
}

func TestCopyOfALiveFileIsCompleteOnlyAfterAMark(t *testing.T) {
	output := createTemporaryFile(t)
	recorder, _ := recordRandomRun(output, 20)
	readCopy := func() []byte { return testkit.Must(os.ReadFile(output.Name())) }
	assertEqual(t, "cut before the mark", testkit.Must(Parse("run", readCopy())).Cut, true)
	recorder.Mark()
	sizeAtMark := len(readCopy())
	for range 20 {
		testkit.Must(recorder.Step(sim.Entry{}))
	}
	liveCopy := readCopy()
	for size := sizeAtMark - 5; size <= len(liveCopy); size++ {
		for name, file := range map[string][]byte{
			"copy":           liveCopy[:size],
			"rewritten copy": testkit.Must(WithExpectations(liveCopy[:size], newExpectations("seventh"))),
		} {
			assertEqual(t, fmt.Sprint("cut of a ", name, " of ", size, " bytes"),
				testkit.Must(Parse("run", file)).Cut, size < sizeAtMark)
		}
	}
	assertEqual(t, "last tick", testkit.Must(Parse("run", liveCopy)).Ticks, uint64(40))
}

// limitedFile fails like a full disk, where bytes that exist can still be overwritten.
type limitedFile struct {
	*os.File
	isFull bool
}

func (f *limitedFile) Write(data []byte) (int, error) {
	if f.isFull {
		return 0, io.ErrShortWrite
	}
	return f.File.Write(data)
}

func TestWriteErrorAfterAMarkLeavesACutFile(t *testing.T) {
	output := &limitedFile{File: createTemporaryFile(t)}
	recorder, _ := recordRandomRun(output, 20, 10)
	output.isFull = true
	testkit.Must(recorder.Step(sim.Entry{}))
	assertEqual(t, "error", recorder.Close(), io.ErrShortWrite)
	assertEqual(t, "cut", testkit.Must(Parse("run", testkit.Must(os.ReadFile(output.Name())))).Cut, true)
}

type memoryFiles map[string][]byte

func (f memoryFiles) ReadFile(path string, _ int64) ([]byte, error) { return f[path], nil }

func loadTerrainLevel(objectName string) *level.Level {
	text := fmt.Sprintf(`{"sequaScene": 1, "objects": [{"name": %q, "mesh": "t.glb"}]}`, objectName)
	files := memoryFiles{"t.glb": glb.Encode(glb.NewTerrain("t", 40, 1, 2))}
	return testkit.Must(level.Load("level", []byte(text), files))
}

func TestInputEditsAndLevelAreWrittenBeforeTheirTickRuns(t *testing.T) {
	var file bytes.Buffer
	var duringTick *Recording
	recorder, _ := startRecorder(&file, &testGame{onStep: func(*sim.World) {
		duringTick = testkit.Must(Parse("run", bytes.Clone(file.Bytes())))
	}})
	entry := sim.Entry{Inputs: input.Players{3: {LookX: 9}}, Level: loadTerrainLevel("a")}
	entry.Edits.Destroy(1)
	testkit.Must(recorder.Step(entry))
	assertEqual(t, "last tick, cut and failure", []any{duringTick.Ticks, duringTick.Cut, duringTick.Failure.Kind},
		[]any{uint64(1), true, FailureUnfinished})
	assertEqual(t, "input", duringTick.Inputs.HeldAt(1), entry.Inputs)
	assertEqual(t, "edits", testkit.Must(duringTick.Edits[0].Data.Unpack()), []byte(entry.Edits))
	text, dependencies, err := duringTick.Levels[1].Unpack()
	testkit.Check(err)
	restored := testkit.Must(level.Restore("level", text, dependencies, nil))
	assertEqual(t, "the level matches", restored.MatchesSimulation(entry.Level.Text, entry.Level.Dependencies()), true)
}

func TestRepeatedDependenciesAreStoredOnce(t *testing.T) {
	var file bytes.Buffer
	recorder, _ := startRecorder(&file, &testGame{})
	first, second := loadTerrainLevel("a"), loadTerrainLevel("b")
	testkit.Must(recorder.Step(sim.Entry{Level: first}))
	sizeWithFirst := recorder.Size()
	testkit.Must(recorder.Step(sim.Entry{Level: second}))
	recorder.AddLevelFile("next.json", first)
	if growth := recorder.Size() - sizeWithFirst; growth > 300 || sizeWithFirst < 3000 {
		t.Errorf("two more levels added %d bytes to %d, expected at most 300 to at least 3000", growth, sizeWithFirst)
	}
	parsed := testkit.Must(Parse("run", file.Bytes()))
	assertEqual(t, "level file name", parsed.LevelFiles[0].Name, "next.json")
	for expected, part := range map[*level.Level]LevelPart{second: parsed.Levels[2], first: parsed.LevelFiles[0]} {
		text, dependencies, err := part.Unpack()
		assertEqual(t, "level", []any{text, dependencies, err}, []any{expected.Text, expected.Dependencies(), nil})
	}
}

func TestPanicAndTimeoutEndTheRecordingWithAMark(t *testing.T) {
	for _, kind := range []FailureKind{FailurePanic, FailureTimeout} {
		var file bytes.Buffer
		var recorder *Recorder
		recorder, _ = startRecorder(&file, &testGame{onStep: func(w *sim.World) {
			switch {
			case w.Tick() != 3:
			case kind == FailurePanic:
				panic("the cause")
			default:
				aborted := make(chan error)
				go func() { aborted <- recorder.Abort("the cause") }()
				testkit.Check(<-aborted)
			}
		}})
		for range 5 {
			_, _ = recorder.Step(sim.Entry{})
		}
		testkit.Check(recorder.Close())
		parsed := testkit.Must(Parse("run", file.Bytes()))
		_, hasChecksum := parsed.ChecksumAt(3)
		hasCause := strings.Contains(parsed.Failure.Message, "the cause")
		assertEqual(t, "kind, cause, last tick, marks and clip count",
			[]any{parsed.Failure.Kind, hasCause, parsed.Ticks, parsed.Marks, len(parsed.Clips)},
			[]any{kind, true, uint64(3), []uint64{3}, 1})
		assertEqual(t, "cut and checksum", []bool{parsed.Cut, hasChecksum}, []bool{false, false})
	}
}

func TestUnknownChunkIsSkippedOnlyIfItsKindIsLowercase(t *testing.T) {
	file, observed := recordToMemory(10)
	insertChunk := func(kind byte) []byte {
		return slices.Insert(bytes.Clone(file), len(file)-endChunkBytes, appendChunk(nil, kind, []byte("future"))...)
	}
	rewritten := testkit.Must(WithExpectations(insertChunk('q'), newExpectations("seventh")))
	assertTicksMatch(t, testkit.Must(Parse("run", rewritten)), observed)
	assertEqual(t, "the rewritten file keeps the chunk", bytes.Contains(rewritten, []byte("future")), true)
	if _, err := Parse("run", insertChunk('Q')); err == nil || !strings.Contains(err.Error(), "newer SEQUA") {
		t.Errorf("error = %v, expected one that asks for a newer SEQUA", err)
	}
}

func TestVersion1FileOpensCompletelyAndKeepsItsVersionWithNewExpectations(t *testing.T) {
	file := testkit.Must(os.ReadFile(version1Fixture))
	original := testkit.Must(Parse("run", file))
	assertEqual(t, "rules version, last tick, cut and variables",
		[]any{original.RulesVersion, original.Ticks, original.Cut, original.HasVariables()},
		[]any{1, uint64(3000), false, false})
	counts := []int{
		original.Inputs.Len(), original.Events.Len(), len(original.Marks), len(original.Expectations),
		len(original.Snapshots), len(original.Clips), len(original.Levels[0].Data),
	}
	if slices.Contains(counts, 0) {
		t.Errorf("counts of inputs, events, marks, expectations, snapshots, clips, level bytes = %v, expected no 0",
			counts)
	}
	rewritten := testkit.Must(WithExpectations(file, newExpectations("jump")))
	parsed := testkit.Must(Parse("run", rewritten))
	assertEqual(t, "variables and expectations", []any{parsed.HasVariables(), fmt.Sprint(parsed.Expectations)},
		[]any{false, "[jump]"})
	restored := testkit.Must(WithExpectations(rewritten, original.Expectations))
	assertEqual(t, "the old expectations restore every byte", bytes.Equal(restored, file), true)
}

func TestParseExplainsFilesThatAreNotRecordings(t *testing.T) {
	file, _ := recordToMemory(10)
	for expected, data := range map[string][]byte{
		"not a SEQUA recording": []byte("{}"),
		"Git LFS":               []byte("version https://git-lfs"),
		"line ends":             bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")),
		"format version 9":      slices.Concat([]byte(magic), []byte{9}, file[len(magic)+1:]),
		"within its header":     file[:30],
		"byte":                  append(bytes.Clone(file), 0),
	} {
		if _, err := Parse("run", data); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected one with %q", err, expected)
		}
	}
}

func TestParseAllocatesLessThanTheFileForEvents(t *testing.T) {
	var file bytes.Buffer
	recorder, _ := startRecorder(&file, &testGame{onStep: func(w *sim.World) {
		for range 500 {
			w.Emit("e", 0)
		}
	}})
	for range 1000 {
		testkit.Must(recorder.Step(sim.Entry{}))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	parsed := testkit.Must(Parse("run", file.Bytes()))
	runtime.ReadMemStats(&after)
	assertEqual(t, "event count", parsed.Events.Len(), 500_000)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(file.Len()) {
		t.Errorf("Parse allocated %d bytes, expected at most the file's %d", allocated, file.Len())
	}
}

func TestCommitIsTheRevisionWithADirtySuffix(t *testing.T) {
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "abc"}
	for expected, settings := range map[string][]debug.BuildSetting{
		"":          {{Key: "vcs.modified", Value: "true"}},
		"abc":       {revision, {Key: "vcs.modified", Value: "false"}},
		"abc-dirty": {revision, {Key: "vcs.modified", Value: "true"}},
	} {
		assertEqual(t, "commit", formatCommit(settings), expected)
	}
}

func newExpectations(event string) (expectations []expectation.Expectation) {
	testkit.Check(json.Unmarshal(fmt.Appendf(nil, `[{"event": %q}]`, event), &expectations))
	return expectations
}

// reframeRecords builds a file with valid CRCs from a list of kinds and length-prefixed payloads.
func reframeRecords(version1 bool, encoded []byte) []byte {
	file, journalCRC := appendPreamble(nil), uint32(0)
	if version1 {
		file = littleEndian.AppendUint32([]byte(magic), 1)
	}
	for reader := (varint.Reader{Rest: encoded}); len(reader.Rest) > 0; {
		switch kind, payload := byte(reader.Fixed(1)), reader.Bytes(); {
		case kind&tagBeginTick != 0:
			file = appendTickRecord(file, &journalCRC, kind&tagKindMask, 0, payload)
		case kind == kindEnd && !version1:
			file = appendChunk(file, kind, littleEndian.AppendUint32(nil, journalCRC))
		default:
			file = appendChunk(file, kind, payload)
		}
	}
	return file
}

// FuzzRecording repairs the CRCs, so that the fuzzer reaches the layouts behind them.
func FuzzRecording(f *testing.F) {
	version2File, _ := recordToMemory(16, 8)
	for _, file := range [][]byte{version2File, testkit.Must(os.ReadFile(version1Fixture))} {
		var encoded []byte
		scanner := testkit.Must(newScanner(file))
		testkit.Check(scanner.visitRecords(func(next *record) error {
			if len(encoded) < 2500 {
				encoded = varint.AppendBytes(append(encoded, next.kind), next.payload)
			}
			return nil
		}))
		f.Add(scanner.version == 1, encoded)
	}
	f.Add(false, version2File[preambleBytes:])
	f.Fuzz(func(t *testing.T, version1 bool, encoded []byte) {
		for _, file := range [][]byte{reframeRecords(version1, encoded), append(appendPreamble(nil), encoded...)} {
			if parsed, err := Parse("fuzz", file); err == nil {
				checkInvariants(t, file, parsed)
			}
		}
	})
}

func checkInvariants(t *testing.T, file []byte, parsed *Recording) {
	if _, isRecorded := parsed.ChecksumAt(parsed.Ticks); !isRecorded && parsed.Failure.Kind == "" {
		t.Fatalf("tick %d has no checksum, expected one or a failure", parsed.Ticks)
	}
	if len(parsed.Levels) == 0 || parsed.Levels[0].Tick != 0 {
		t.Fatalf("levels = %v, expected one at tick 0", parsed.Levels)
	}
	assertEqual(t, "event count", len(slices.Collect(parsed.Events.All())), parsed.Events.Len())
	_ = slices.Collect(parsed.Variables.All())
	_ = slices.Collect(parsed.Inputs.All())
	for index := range parsed.Clips {
		_, _ = parsed.ClipFrames(index)
	}
	rewritten := testkit.Must(Parse("fuzz", testkit.Must(WithExpectations(file, newExpectations("e")))))
	assertEqual(t, "last tick and cut after a rewrite", []any{rewritten.Ticks, rewritten.Cut},
		[]any{parsed.Ticks, parsed.Cut})
}

func BenchmarkRecorderStep(b *testing.B) {
	recorder, _ := startRecorder(io.Discard, &testGame{onStep: func(*sim.World) {}})
	var entry sim.Entry
	for b.Loop() {
		entry.Inputs[0].LookX++
		testkit.Must(recorder.Step(entry))
	}
}

func BenchmarkParse(b *testing.B) {
	file, _ := recordToMemory(10_000)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		testkit.Must(Parse("run", file))
	}
}

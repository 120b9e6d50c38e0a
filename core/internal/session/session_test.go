package session

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/recordingstore"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// sumGame publishes a sum over the input of all ticks so far, so any lost input changes every later checksum.
type sumGame struct {
	sum    int
	onStep func(w *sim.World) `sim:"-"`
}

func (*sumGame) Name() string           { return "sum" }
func (*sumGame) Start(*sim.World) error { return nil }

func (g *sumGame) Step(w *sim.World) {
	for player := range input.MaxPlayers {
		g.sum += (player + 1) * (int(w.PlayerInput(player).MoveX) + int(w.PlayerInput(player).LookX))
	}
	w.SetVariable("sum", scene.Number(float64(g.sum)))
	if g.onStep != nil {
		g.onStep(w)
	}
}

func assertEqual(t *testing.T, name string, actual, expected any) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Fatalf("%s = %v, expected %v", name, actual, expected)
	}
}

func newLiveConfig(store *recordingstore.Store) Config {
	return Config{Setup: sim.Setup{Game: &sumGame{}, Level: level.Empty()}, RecordingStore: store}
}

func newNamedStore(t *testing.T) (store *recordingstore.Store, path string) {
	path = filepath.Join(t.TempDir(), "run.sequa")
	return testkit.Must(recordingstore.NewNamed(path, false)), path
}

func setStateDirectory(t *testing.T) (directory string) {
	directory = t.TempDir()
	t.Setenv("XDG_STATE_HOME", directory)
	t.Setenv("LOCALAPPDATA", directory)
	return directory
}

// newUnattendedStore returns a default store that records only once someone plays.
func newUnattendedStore(t *testing.T) *recordingstore.Store {
	setStateDirectory(t)
	return testkit.Must(recordingstore.NewDefault(false))
}

func startSession(t *testing.T, config Config) *Session {
	session := testkit.Must(New(config))
	t.Cleanup(func() { testkit.Check(session.Close()) })
	return session
}

func readRecording(path string) *recording.Recording {
	return testkit.Must(recording.Parse(path, testkit.Must(os.ReadFile(path))))
}

func getRecordingPath(session *Session) string {
	transport, _ := session.Transport()
	return transport.Recording
}

func newPlayer(recorded *recording.Recording) *replay.Player {
	return testkit.Must(replay.New(replay.Config{Recording: recorded, Game: &sumGame{}, Seekable: true}))
}

// assertReplays plays every tick of recorded, and returns the final sum.
func assertReplays(t *testing.T, recorded *recording.Recording) scene.Value {
	t.Helper()
	player := newPlayer(recorded)
	for player.Run().Tick() < recorded.Ticks {
		testkit.Must(player.Step())
	}
	if tick, hasDiverged := player.Diverged(); hasDiverged || recorded.Cut {
		t.Fatalf("diverged = %v at tick %d, and cut = %v; expected neither", hasDiverged, tick, recorded.Cut)
	}
	return player.Run().Scene().Variable("sum")
}

func setExpectations(path string, events ...string) error {
	var holder recording.Recording
	encoded := `[{"event": "` + strings.Join(events, `"}, {"event": "`) + `"}]`
	testkit.Check(json.Unmarshal([]byte(encoded), &holder.Expectations))
	return atomicfile.Update(path, func(old []byte) ([]byte, error) {
		return recording.WithExpectations(old, holder.Expectations)
	})
}

func TestEachPlayerHoldsItsOwnInput(t *testing.T) {
	store, path := newNamedStore(t)
	config := newLiveConfig(store)
	config.Inputs.Append(inputfile.Line{Tick: 2, Player: 5, Input: input.State{LookX: 2}})
	session := startSession(t, config)
	testkit.Check(session.SetInput(0, input.State{MoveX: 10}))
	session.ReportDevices(1, input.State{MoveX: 7, LookX: 3})
	session.ReportDevices(1, input.State{MoveX: 7, LookX: 4})
	testkit.Check(session.Step(t.Context(), 2))
	session.ReleaseInput(input.Players{1: {MoveX: 7}})
	testkit.Check(errors.Join(session.Step(t.Context(), 1), session.Close()))
	recorded := readRecording(path)
	for index, expected := range []input.Players{
		{0: {MoveX: 10}, 1: {MoveX: 7, LookX: 7}},
		{0: {MoveX: 10}, 1: {MoveX: 7}, 5: {LookX: 2}},
		{0: {MoveX: 10}, 5: {LookX: 2}},
	} {
		assertEqual(t, fmt.Sprint("input at tick ", index+1), recorded.Inputs.HeldAt(uint64(index+1)), expected)
	}
	assertReplays(t, recorded)
}

func TestFileIsCompleteAfterTheMarkButtonAndLaterPlayIsKept(t *testing.T) {
	store, path := newNamedStore(t)
	session := startSession(t, newLiveConfig(store))
	if err := session.SetMarkNote("too early"); err == nil {
		t.Error("a note with no mark was accepted, expected an error")
	}
	testkit.Check(session.Step(t.Context(), 30))
	session.ReportDevices(2, input.State{Buttons: input.Mark, MoveX: 1})
	testkit.Check(errors.Join(session.Step(t.Context(), 10), session.SetMarkNote("fell through")))
	assertEqual(t, "sum in the live file", assertReplays(t, readRecording(path)), scene.Number(30))
	if err := session.Mark(strings.Repeat("x", MaxNoteBytes+1)); err == nil {
		t.Error("an oversized note was accepted, expected an error")
	}
	testkit.Check(errors.Join(session.Step(t.Context(), 10), session.Mark("again"), session.Close()))
	recorded := readRecording(path)
	assertEqual(t, "sum in the closed file", assertReplays(t, recorded), scene.Number(60))
	assertEqual(t, "notes", recorded.MarkNotes, map[uint64]string{30: "fell through", 50: "again"})
}

func TestFileBeingRecordedRefusesOtherWriters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, path := newNamedStore(t)
		laterStore := testkit.Must(recordingstore.NewNamed(path, true))
		session := startSession(t, newLiveConfig(store))
		testkit.Check(session.Step(t.Context(), 5))
		_, storeErr := recordingstore.NewNamed(path, true)
		laterSession := testkit.Must(New(newLiveConfig(laterStore)))
		testkit.Check(laterSession.Step(t.Context(), 1))
		for name, err := range map[string]error{
			"new store": storeErr, "later session": laterSession.Close(), "update": setExpectations(path, "a"),
		} {
			if !errors.Is(err, atomicfile.ErrInUse) {
				t.Errorf("%s: error = %v, expected ErrInUse", name, err)
			}
		}
		testkit.Check(errors.Join(session.Step(t.Context(), 5), session.Close(), setExpectations(path, "a")))
		assertEqual(t, "last tick", readRecording(path).Ticks, uint64(10))
	})
}

func TestOverwriteAndTakeOverCarryExpectationsOver(t *testing.T) {
	stateDirectory := setStateDirectory(t)
	store, path := newNamedStore(t)
	first := startSession(t, newLiveConfig(store))
	testkit.Check(errors.Join(first.Step(t.Context(), 5), first.Close(), setExpectations(path, "a", "b")))

	second := startSession(t, newLiveConfig(testkit.Must(recordingstore.NewNamed(path, true))))
	testkit.Check(errors.Join(second.Step(t.Context(), 4), second.Mark("note"), second.Step(t.Context(), 5)))
	assertEqual(t, "expectations during --overwrite", fmt.Sprint(readRecording(path).Expectations), "[a b]")
	testkit.Check(second.Close())

	source := readRecording(path)
	testkit.Check(setExpectations(path, "b", "c"))
	third := startSession(t, Config{
		Replay: newPlayer(source), RecordingStore: testkit.Must(recordingstore.NewNamed(path, true)),
	})
	testkit.Check(errors.Join(third.Step(t.Context(), 6), third.TakeOver(), third.Step(t.Context(), 1), third.Close()))
	recorded := readRecording(path)
	assertReplays(t, recorded)
	assertEqual(t, "expectations, notes and last tick after the take-over",
		[]any{fmt.Sprint(recorded.Expectations), recorded.MarkNotes, recorded.Ticks},
		[]any{"[a b c]", map[uint64]string{4: "note"}, uint64(7)})
	oldVersions := testkit.Must(os.ReadDir(filepath.Join(stateDirectory, "sequa", "replaced")))
	assertEqual(t, "count of old versions", len(oldVersions), 2)
}

func TestRunPastTheSizeLimitContinuesInFilesThatEachReplay(t *testing.T) {
	store, path := newNamedStore(t)
	store.SplitBytes = 5000
	config := newLiveConfig(store)
	config.Inputs = inputfile.GenerateRandomInputs(1, 2000)
	session := startSession(t, config)
	testkit.Check(errors.Join(session.Step(t.Context(), 1999), session.Mark(""), session.Step(t.Context(), 1)))
	expectedSum := session.live.Scene().Variable("sum")
	testkit.Check(session.Close())
	paths := testkit.Must(filepath.Glob(filepath.Join(filepath.Dir(path), "run-*")))
	if len(paths) < 2 {
		t.Fatalf("continuation files = %q, expected at least 2", paths)
	}
	var lastTick uint64
	var sum scene.Value
	var part *recording.Recording
	for _, partPath := range slices.Insert(paths, 0, path) {
		part = readRecording(partPath)
		assertEqual(t, "first tick of "+partPath, part.FirstTick, lastTick)
		sum, lastTick = assertReplays(t, part), part.Ticks
	}
	assertEqual(t, "last tick and sum", []any{lastTick, sum}, []any{uint64(2000), expectedSum})

	store, path = newNamedStore(t)
	viewer := startSession(t, Config{Replay: newPlayer(part), RecordingStore: store})
	testkit.Check(errors.Join(viewer.Step(t.Context(), 9), viewer.Restart()))
	assertEqual(t, "tick after a restart", uint64(viewer.State().Tick), part.FirstTick)
	testkit.Check(errors.Join(viewer.Step(t.Context(), 3), viewer.TakeOver(), viewer.Close()))
	assertReplays(t, readRecording(path))
}

func TestUnattendedRunIsRecordedOnceItGetsInputAndOtherwiseSaysSo(t *testing.T) {
	var notices []string
	config := newLiveConfig(newUnattendedStore(t))
	config.Notify = func(notice string) { notices = append(notices, notice) }
	assertNotice := func(expected string) {
		t.Helper()
		if len(notices) == 0 || !strings.Contains(notices[len(notices)-1], expected) {
			t.Errorf("notices = %q, expected the last to contain %q", notices, expected)
		}
	}
	idle := startSession(t, config)
	testkit.Check(idle.Step(t.Context(), 10))
	assertEqual(t, "path of an idle run", getRecordingPath(idle), "")
	testkit.Check(idle.Close())
	assertNotice("this run was not recorded")

	config.RecordingStore.MaxBufferBytes = 1000
	for idleTickCount, isFromStart := range map[int]bool{10: true, 500: false} {
		session := startSession(t, config)
		testkit.Check(session.Step(t.Context(), idleTickCount))
		if !isFromStart {
			assertNotice("are not recorded")
		}
		testkit.Check(session.SetInput(0, input.State{MoveX: 1}))
		assertNotice("recording to")
		path := getRecordingPath(session)
		testkit.Check(errors.Join(session.Step(t.Context(), 400), session.Close()))
		recorded := readRecording(path)
		assertEqual(t, "sum, and whether it starts at tick 0",
			[]any{assertReplays(t, recorded), recorded.FirstTick == 0}, []any{scene.Number(400), isFromStart})
	}
}

type terrainFiles struct{}

func (terrainFiles) ReadFile(string, int64) ([]byte, error) {
	return glb.Encode(glb.NewTerrain("terrain", 4, 1, 1)), nil
}

func TestReplayReportsMissingArtOnce(t *testing.T) {
	store, path := newNamedStore(t)
	config := newLiveConfig(store)
	const text = `{"sequaScene": 1, "objects": [{"mesh": "terrain.glb"}]}`
	config.Setup.Level = testkit.Must(level.Load("level", []byte(text), terrainFiles{}))
	live := startSession(t, config)
	testkit.Check(errors.Join(live.Step(t.Context(), 5), live.Close()))
	var notices []string
	viewer := startSession(t, Config{
		Replay: newPlayer(readRecording(path)), Notify: func(notice string) { notices = append(notices, notice) },
	})
	testkit.Check(errors.Join(viewer.Step(t.Context(), 5), viewer.Restart()))
	if len(notices) != 1 || !strings.Contains(notices[0], "terrain.glb") {
		t.Errorf("notices = %q, expected one that names terrain.glb", notices)
	}
}

func TestLongStepEndsOnPauseAndOnCancellation(t *testing.T) {
	for _, expected := range []error{nil, context.Canceled} {
		session := startSession(t, newLiveConfig(nil))
		ctx, cancel := context.WithCancel(t.Context())
		result := make(chan error)
		go func() { result <- session.Step(ctx, 1<<40) }()
		testkit.WaitUntil(t, "the step has begun", func() bool { return session.State().Tick > 0 })
		if expected == nil {
			session.SetPaused(true)
		} else {
			cancel()
		}
		select {
		case actual := <-result:
			assertEqual(t, "error", actual, expected)
		case <-time.After(testkit.DefaultTimeout):
			t.Errorf("Step is still running, expected it to return %v", expected)
		}
		cancel()
	}
}

func TestAbortRecordingDoesNotWaitForAHungTick(t *testing.T) {
	hung, released := make(chan struct{}), make(chan struct{})
	config := newLiveConfig(newUnattendedStore(t))
	config.Setup.Game = &sumGame{onStep: func(w *sim.World) {
		if w.Tick() == 50 {
			close(hung)
			<-released
		}
	}}
	session := startSession(t, config)
	var stepper sync.WaitGroup
	stepper.Go(func() { testkit.Check(session.Step(t.Context(), 60)) })
	<-hung
	path := session.AbortRecording("tick 50 did not end")
	close(released)
	stepper.Wait()
	recorded := readRecording(path)
	assertEqual(t, "last tick, cut and failure", []any{recorded.Ticks, recorded.Cut, recorded.Failure},
		[]any{uint64(50), false, recording.Failure{Kind: recording.FailureTimeout, Message: "tick 50 did not end"}})
}

func TestRunKeepsItsPaceUnderConcurrentRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, path := newNamedStore(t)
		config := newLiveConfig(store)
		config.LastTick = 121
		session := startSession(t, config)
		var clients sync.WaitGroup
		for player := range 4 {
			clients.Go(func() {
				for range 100 {
					time.Sleep(10 * time.Millisecond)
					session.ReportDevices(player, input.State{LookX: 1})
					testkit.Check(session.Mark(fmt.Sprint(session.State().Tick, getRecordingPath(session))))
				}
			})
		}
		start := time.Now()
		testkit.Check(session.Run(t.Context()))
		assertEqual(t, "duration", time.Since(start).Round(100*time.Millisecond), 2*time.Second)
		clients.Wait()
		testkit.Check(session.Close())
		assertEqual(t, "sum of all look reports", assertReplays(t, readRecording(path)), scene.Number(1000))
	})
}

func recurseForever(depth int) int { return recurseForever(depth+1) + 1 } //nolint:staticcheck // It must overflow.

// fatalFailures end the process without a recoverable panic.
var fatalFailures = map[string]func(){
	"stack overflow": func() {
		debug.SetMaxStack(1 << 20)
		_ = recurseForever(0)
	},
	"out of memory": func() { fmt.Print(len(fmt.Appendf(make([]byte, 0, 1<<47), "%d", os.Getpid()))) },
	"log.Fatal":     func() { log.Fatal("fatal") },
	"os.Exit(0)":    func() { os.Exit(0) },
	"SIGKILL in an endless loop": func() {
		go func() { _ = testkit.Must(os.FindProcess(os.Getpid())).Kill() }()
		for {
			time.Sleep(time.Second)
		}
	},
}

// TestMain runs the test binary as a game that fails at the first tick with the Act button, if the variables say so.
func TestMain(m *testing.M) {
	fail := fatalFailures[os.Getenv("SEQUA_TEST_FAILURE")]
	if fail == nil {
		m.Run()
		return
	}
	config := newLiveConfig(testkit.Must(recordingstore.NewNamed(os.Getenv("SEQUA_TEST_RECORDING"), false)))
	config.Inputs.Append(inputfile.Line{Tick: 50, Input: input.State{Buttons: input.Act}})
	config.Setup.Game = &sumGame{onStep: func(w *sim.World) {
		if w.Input().Held(input.Act) {
			fail()
		}
	}}
	testkit.Check(testkit.Must(New(config)).Step(context.Background(), 100))
}

func TestProcessThatDiesInATickLeavesThatTickAndItsInput(t *testing.T) {
	for name := range fatalFailures {
		path := filepath.Join(t.TempDir(), "run.sequa")
		child := exec.CommandContext(t.Context(), testkit.Must(os.Executable()))
		child.Env = append(os.Environ(), "SEQUA_TEST_FAILURE="+name, "SEQUA_TEST_RECORDING="+path)
		_ = child.Run()
		recorded := readRecording(path)
		assertEqual(t, name+": last tick, cut, failure, buttons and lock",
			[]any{recorded.Ticks, recorded.Cut, recorded.Failure.Kind, recorded.Inputs.HeldAt(50)[0].Buttons,
				atomicfile.IsInUse(path)},
			[]any{uint64(50), true, recording.FailureUnfinished, input.Act, false})
		assertEqual(t, name+": file count", len(testkit.Must(os.ReadDir(filepath.Dir(path)))), 1)
	}
}

package sequatest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sequatest"
	"github.com/sequa-engine/sequa/core/sim"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

const (
	sceneFile     = `{"sequaScene": 1, "objects": [{"name": "puck", "primitive": "box"}]}`
	childVariable = "SEQUATEST_CHILD"
)

var demo = core.WithDemo([]byte(sceneFile), nil)

// slider moves a puck. Its fields enable faults.
type slider struct {
	swerveTick, panicTick, hangTick uint64
	unordered                       map[int]bool
	order                           []int
}

func (*slider) Name() string           { return "slider" }
func (*slider) Start(*sim.World) error { return nil }

func (s *slider) Step(w *sim.World) {
	position := geom.V(float32(w.Tick()), 0, 0)
	switch w.Tick() {
	case s.panicTick:
		panic("cracked ice")
	case s.swerveTick:
		position.Z = 1
	case s.hangTick:
		select {}
	case 10:
		w.Emit("goal", 0)
	}
	w.SetPosition(w.Find("puck"), position)
	for key := range s.unordered {
		s.order = append(s.order, key)
	}
}

// recordSlider returns a directory with a recording of a slider that has no fault.
func recordSlider(t *testing.T, expression string) []string {
	directory := t.TempDir()
	file := Must(os.Create(filepath.Join(directory, "slide.sequa")))
	run := Must(sim.New(sim.Setup{Game: &slider{}, Level: Must(level.Parse("level", []byte(sceneFile)))}))
	expectations := []expectation.Expectation{Must(expectation.Parse(expression))}
	recorder := recording.NewRecorder(file, recording.RecorderConfig{Game: &slider{}, Expectations: expectations}, run)
	for range 30 {
		Must(recorder.Step(sim.Entry{}))
	}
	Check(recorder.Close())
	Check(file.Close())
	return []string{directory}
}

// expectOutcome runs body in another process, where it may fail, and checks what go test prints.
func expectOutcome(t *testing.T, outcome string, body func(), phrases ...string) string {
	t.Helper()
	if os.Getenv(childVariable) != "" {
		body()
		return ""
	}
	// It starts before t.Parallel, so that all the self-tests wait for the same second.
	var output strings.Builder
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), childVariable+"=1"), &output, &output
	Check(command.Start())
	t.Parallel()
	err := command.Wait()
	for _, phrase := range append(phrases, "--- "+outcome+": "+t.Name()+" ") {
		if !strings.Contains(output.String(), phrase) {
			t.Fatalf("exit error = %v and output =\n%s\nexpected %q", err, &output, phrase)
		}
	}
	return output.String()
}

// expectReplayFailure replays a recording of a faultless slider, with expression, on game.
func expectReplayFailure(t *testing.T, game *slider, expression string, phrases ...string) {
	t.Helper()
	expectOutcome(t, "FAIL", func() { sequatest.Replay(t, game, recordSlider(t, expression), demo) }, phrases...)
}

func TestEachRecordingIsASubtest(t *testing.T) {
	expectOutcome(t, "PASS", func() {
		file := filepath.Join(recordSlider(t, "never died")[0], "slide.sequa")
		sequatest.Replay(t, &slider{}, append(recordSlider(t, "goal by 10"), file), demo)
	}, "001/slide.sequa (", "002/slide.sequa (")
}

func TestAChangedGameFails(t *testing.T) {
	expectReplayFailure(t, &slider{swerveTick: 7}, "goal", "tick 7 is the first that differs")
}

func TestAChangedDemoLevelFails(t *testing.T) {
	today := core.WithDemo([]byte(strings.Replace(sceneFile, "box", "sphere", 1)), nil)
	expectOutcome(t, "FAIL", func() { sequatest.Replay(t, &slider{}, recordSlider(t, "goal"), today) },
		"today's demo level", "tick 0 is the first", "puck")
}

func TestABrokenExpectationFails(t *testing.T) {
	expectReplayFailure(t, &slider{}, "goal by 9", `expected "goal by 9", but goal came at tick 10`)
}

func TestAnExpectationThatCouldNeverFailFails(t *testing.T) {
	expectReplayFailure(t, &slider{}, "never goal:pukc", `did you mean "puck"`)
}

func TestACutRecordingFails(t *testing.T) {
	expectOutcome(t, "FAIL", func() {
		path := filepath.Join(recordSlider(t, "goal")[0], "slide.sequa")
		Check(os.Truncate(path, Must(os.Stat(path)).Size()-1))
		sequatest.Replay(t, &slider{}, []string{path}, demo)
	}, "was cut short")
}

// The order never reaches the scene, so only the self-test can detect it.
func TestAGameThatRangesOverAMapFails(t *testing.T) {
	game := &slider{unordered: map[int]bool{}}
	for key := range 50 {
		game.unordered[key] = true
	}
	expectReplayFailure(t, game, "goal", "differs in a second run")
}

func TestAPanicFailsWithItsStack(t *testing.T) {
	expectReplayFailure(t, &slider{panicTick: 3}, "goal", "tick 3: cracked ice", "(*slider).Step")
}

func TestAnEndlessTickFailsWithItsStack(t *testing.T) {
	expectOutcome(t, "FAIL", func() {
		t.Setenv("SEQUA_TICK_TIMEOUT", "300ms")
		sequatest.Replay(t, &slider{hangTick: 4}, recordSlider(t, "goal"), demo)
	}, "slide.sequa", "tick 4 did not end", "(*slider).Step")
}

func TestAnEmptyDirectoryFails(t *testing.T) {
	expectOutcome(t, "FAIL", func() { sequatest.Replay(t, &slider{}, []string{t.TempDir()}) }, "there is no recording")
}

func TestNoPathFails(t *testing.T) {
	expectOutcome(t, "FAIL", func() { sequatest.Replay(t, &slider{}, nil) }, "there is no recording")
}

func TestAMissingFileFails(t *testing.T) {
	expectOutcome(t, "FAIL", func() { sequatest.Replay(t, &slider{}, []string{"gone.sequa"}) },
		"cannot read gone.sequa")
}

// examineModule runs Portable inside testdata, which is a module of its own, as a game is.
func examineModule(t *testing.T, packages ...string) func() {
	return func() {
		t.Chdir("testdata")
		sequatest.Portable(t, packages...)
	}
}

func TestRoundedArithmeticAndUnusedImportedCodeArePortable(t *testing.T) {
	expectOutcome(t, "PASS", examineModule(t, "./rounded"))
}

func TestEachFusedLineIsNamedOnceWithAdviceForItsType(t *testing.T) {
	const message = ": arm64 fuses this multiply and add; write "
	output := expectOutcome(t, "FAIL", examineModule(t, "./rounded", "./fused"),
		"fused.go:4"+message+"float32(x*y) + z", "fused.go:6"+message+"float64(x*y) + z", "fused.go:8:")
	if count := strings.Count(output, "arm64 fuses"); count > 4 {
		t.Errorf("%d lines are named, expected 4:\n%s", count, output)
	}
}

func TestInexactFunctionsAndUsedImportedCodeAreNotPortable(t *testing.T) {
	expectOutcome(t, "FAIL", examineModule(t, "./caller"),
		"caller.go:11: math.Sin rounds differently", "float64(geom.Sin(x))", "caller.go:13: math.Exp",
		"caller.go:15: math.Pow", "fused.go:11: arm64 fuses")
}

func TestAMissingPackageIsNotPortable(t *testing.T) {
	expectOutcome(t, "FAIL", examineModule(t, "./gone"), "go build", "testdata/gone")
}

func TestAPatternThatMatchesNothingIsNotPortable(t *testing.T) {
	expectOutcome(t, "FAIL", examineModule(t, "game/nothing/..."), "no code to examine")
}

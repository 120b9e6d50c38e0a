package replay

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const (
	tickCount, reloadTick, markTick = 2000, 951, 1500
	reloadedScene                   = `{"sequaScene": 1, "objects": [{"primitive": "box"}]}`
)

// ballGame moves a ball by the input. afterStep lets a test change or break it.
type ballGame struct {
	stepCount    int
	afterStep    func(*ballGame, *sim.World) `sim:"-"`
	unsavedCount int                         `sim:"-"`
}

func (*ballGame) Name() string { return "ball" }

func (*ballGame) Start(w *sim.World) error {
	visual := scene.Visual{Primitive: scene.Sphere, Size: geom.V(1, 1, 1), Color: scene.RGB(1, 0, 0)}
	w.Spawn("ball", scene.At(geom.Vec3{}), visual)
	return nil
}

func (g *ballGame) Step(w *sim.World) {
	ball, _ := w.Get(w.Find("ball"))
	w.SetPosition(ball.ID, ball.Position.Add(w.Input().Move().Scale(w.Random())))
	g.stepCount++
	if w.Pressed(sim.Jump) {
		w.Emit("hop", ball.ID)
	}
	if g.afterStep != nil {
		g.afterStep(g, w)
	}
}

func newGameWithAction(tick uint64, action func(*sim.World)) *ballGame {
	return &ballGame{afterStep: func(_ *ballGame, w *sim.World) {
		if w.Tick() == tick {
			action(w)
		}
	}}
}

func recolorBall(w *sim.World) { w.SetColor(w.Find("ball"), scene.RGB(0, 1, 0)) }

// recordGame plays a game with edits, a reload and a mark, and returns the whole state's checksum at each tick too.
func recordGame(game sim.Game, expressions ...string) (*recording.Recording, []uint64) {
	config := recording.RecorderConfig{Game: game, Seed: 5}
	for _, expression := range expressions {
		config.Expectations = append(config.Expectations, testkit.Must(expectation.Parse(expression)))
	}
	run := testkit.Must(sim.New(sim.Setup{Game: game, Level: level.Empty(), Seed: 5}))
	var file bytes.Buffer
	recorder := recording.NewRecorder(&file, config, run)
	inputs, checksums := inputfile.GenerateRandomInputs(1, tickCount), []uint64{run.Checksum()}
	for run.Tick() < tickCount && run.Err() == nil {
		entry := sim.Entry{Inputs: inputs.HeldAt(run.Tick() + 1)}
		switch run.Tick() {
		case 50, 1000:
			entry.Edits.Create(&scene.Object{ID: 9, Transform: scene.At(geom.V(1, 2, 3)), Size: geom.V(1, 1, 1)})
		case reloadTick - 1:
			entry.Level = testkit.Must(level.Parse("next", []byte(reloadedScene)))
		case markTick:
			recorder.Mark()
		}
		_, _ = recorder.Step(entry) // the loop ends on run.Err
		checksums = append(checksums, run.Checksum())
	}
	testkit.Check(recorder.Close())
	return testkit.Must(recording.Parse("run", file.Bytes())), checksums
}

func verifyGame(t *testing.T, r *recording.Recording, game sim.Game) Verdict {
	return testkit.Must(Verify(t.Context(), Config{Recording: r, Game: game}))
}

// expectText requires lines to contain expected, or to be empty if expected is.
func expectText(t *testing.T, lines []string, expected string) {
	t.Helper()
	if actual := strings.Join(lines, "\n"); !strings.Contains(actual, expected) || expected == "" && actual != "" {
		t.Errorf("text = %q, expected %q", actual, expected)
	}
}

func TestSeeksInAnyOrderReachTheStateThatWasPlayed(t *testing.T) {
	r, checksums := recordGame(&ballGame{})
	for _, build := range []string{r.Build, "another"} {
		r.Build = build
		if build == "another" {
			r.Snapshots[0].Data = r.Snapshots[1].Data // so that using them would fail
		}
		player := testkit.Must(New(Config{Recording: r, Game: &ballGame{}, Seekable: true}))
		random := testkit.NewRandom(1)
		for range 100 {
			tick := random.Uint64N(tickCount + 1)
			testkit.Check(player.Seek(t.Context(), tick))
			if actual := player.Run().Checksum(); actual != checksums[tick] {
				t.Fatalf("build %s: checksum of tick %d = %x, expected %x", build, tick, actual, checksums[tick])
			}
		}
	}
}

func TestAGameWithANewFieldStillVerifies(t *testing.T) {
	type refactoredGame struct {
		ballGame
		Statistics map[string]int
	}
	r, _ := recordGame(&ballGame{})
	expectText(t, verifyGame(t, r, &refactoredGame{Statistics: map[string]int{"runs": 1}}).ListFaults(), "")
}

func TestVerifyNamesTheFirstTickAndWhatDiffers(t *testing.T) {
	r, _ := recordGame(&ballGame{})
	setScore := func(w *sim.World) { w.SetVariable("score", scene.Number(7)) }
	for _, test := range []struct {
		tick     uint64
		action   func(*sim.World)
		expected string
	}{
		{100, recolorBall, "tick 100 is the first that differs\nat tick 600, the nearest whose scene is kept:\nball: "},
		{1400, recolorBall, "tick 1400 is the first that differs\nball: color was #ff0000, is #00ff00"},
		{1, func(w *sim.World) { w.Emit("boom", 0) }, "its events were [hop (ball)], and are [hop (ball) boom]"},
		{7, func(*sim.World) { panic("oops") }, "the game panicked at tick 7: oops"},
		{100, setScore, "tick 100 is the first that differs\nvariable score: was not set, is 7"},
		{
			1400, func(w *sim.World) { w.SetHUD("title", scene.TextAt(scene.TopLeft, "Ready")) },
			`HUD title: is new, and shows "Ready"`,
		},
	} {
		expectText(t, verifyGame(t, r, newGameWithAction(test.tick, test.action)).ListFaults(), test.expected)
	}
}

func TestARecordingOfTheFirstFormatIsNotJudgedOnVariables(t *testing.T) {
	r, _ := recordGame(&ballGame{}, "score == 7")
	r.FormatVersion = 1
	game := newGameWithAction(1000, func(w *sim.World) { w.SetVariable("score", scene.Number(7)) })
	expectText(t, verifyGame(t, r, game).ListFaults(), "")
}

type revisedGame struct{ ballGame }

func (*revisedGame) RulesVersion() int { return 2 }

func TestANewerRulesVersionExplainsADifferenceAndIsNoFaultItself(t *testing.T) {
	r, _ := recordGame(&ballGame{})
	expectText(t, verifyGame(t, r, &revisedGame{}).ListFaults(), "")
	expectText(t, verifyGame(t, r, &revisedGame{*newGameWithAction(9, recolorBall)}).Differences,
		"the rules changed: ball had version 1 when this was recorded, and has version 2")
}

func TestTodaysLevelIsPlayedFromTickZeroAndTheReloadIsNamed(t *testing.T) {
	r, _ := recordGame(&ballGame{})
	config := Config{Recording: r, Game: &ballGame{}, Level: testkit.Must(level.Parse("today", []byte(reloadedScene)))}
	verdict := testkit.Must(Verify(t.Context(), config))
	expectText(t, verdict.Differences, "tick 0 is the first that differs\nbox #1: is new")
	expectText(t, verdict.Differences, "a reload of its level at tick 951")
	config.Recording = testkit.Must(recording.Parse("updated", testkit.Must(Rebuild(t.Context(), config, ""))))
	expectText(t, testkit.Must(Verify(t.Context(), config)).ListFaults(), "")
}

func TestACrashIsFixedOnlyIfTheRunStillReachesIt(t *testing.T) {
	crashingGame := newGameWithAction(333, func(*sim.World) { panic("oops") })
	r, _ := recordGame(crashingGame)
	expectText(t, verifyGame(t, r, crashingGame).Violations, "panicked at tick 333")
	if !slices.Equal(r.Marks, []uint64{333}) {
		t.Errorf("marks = %v, expected [333]", r.Marks)
	}
	fixed := verifyGame(t, r, &ballGame{})
	expectText(t, fixed.ListFaults(), "")
	expectText(t, fixed.Notes, "the crash is fixed")

	recolored := verifyGame(t, r, newGameWithAction(5, recolorBall))
	expectText(t, recolored.Violations, "")
	expectText(t, recolored.Notes, "the crash is fixed")

	retuned := newGameWithAction(5, func(w *sim.World) { w.SetPosition(w.Find("ball"), geom.V(9, 0, 0)) })
	expectText(t, verifyGame(t, r, retuned).Violations, "no longer reaches where it crashed")
}

func TestAStoredExpectationThatCouldNeverFailIsAViolation(t *testing.T) {
	for expression, expected := range map[string]string{
		"never died by 2000": "", "never died by 2001": "the run ends at tick 2000",
		"never died:bal": `did you mean "ball"`, "never hops": `did you mean "hop"`,
	} {
		r, _ := recordGame(&ballGame{}, expression)
		expectText(t, verifyGame(t, r, &ballGame{}).Violations, expected)
	}
}

func TestRebuildKeepsTheJournalAndAcceptsTheNewRun(t *testing.T) {
	r, _ := recordGame(&ballGame{}, "never died")
	changedGame := newGameWithAction(1200, func(w *sim.World) { w.Emit("cheered", 0) })
	expectText(t, verifyGame(t, r, changedGame).EventChanges, "gained cheered at tick 1200")
	file := testkit.Must(Rebuild(t.Context(), Config{Recording: r, Game: changedGame}, ""))
	updated := testkit.Must(recording.Parse("updated", file))
	expectText(t, verifyGame(t, updated, changedGame).ListFaults(), "")
	expectText(t, verifyGame(t, updated, &ballGame{}).EventChanges, "lost cheered at tick 1200")
	actual := []int{int(updated.Marks[0]), updated.Inputs.Len(), len(updated.Edits), len(updated.Expectations)}
	if expected := []int{markTick, r.Inputs.Len(), 2, 1}; !slices.Equal(actual, expected) {
		t.Errorf("mark and counts of inputs, edits and expectations = %v, expected %v", actual, expected)
	}
	lethalGame := newGameWithAction(5, func(w *sim.World) { w.Emit("died", 0) })
	expectText(t, verifyGame(t, r, lethalGame).Violations, `expected "never died", but died came at tick 5`)
}

func TestTheSecondsBeforeAMarkPlayWithNoGame(t *testing.T) {
	r, _ := recordGame(&ballGame{})
	player := testkit.Must(AsRecorded(r, nil))
	if first, last := player.Run().Tick(), player.Last(); first != markTick-600 || last != markTick {
		t.Fatalf("ticks = %d to %d, expected %d to %d", first, last, markTick-600, markTick)
	}
	for err := error(nil); !errors.Is(err, ErrEnd); _, err = player.Step() {
		testkit.Check(err)
		expected, _ := r.ChecksumAt(player.Run().Tick())
		if actual := r.ComputeChecksum(player.Run()); actual != expected {
			t.Fatalf("checksum of tick %d = %x, expected %x", player.Run().Tick(), actual, expected)
		}
	}
}

func TestTheSelfTestFindsEachKindOfNondeterminism(t *testing.T) {
	r, _ := recordGame(&ballGame{})
	testkit.Check(SelfTest(t.Context(), Config{Recording: r, Game: &ballGame{}}, SelfTestOptions{}))
	for name, test := range map[string]struct {
		afterStep func(*ballGame, *sim.World)
		expected  string
	}{
		"map order": {func(g *ballGame, _ *sim.World) {
			for key := range map[int]bool{1: true, 2: true, 3: true, 4: true} {
				g.stepCount = g.stepCount*5 + key
			}
		}, "differs in a second run"},
		"the clock": {func(g *ballGame, _ *sim.World) { g.stepCount = int(time.Now().Unix()) }, "game.stepCount"},
		"unsaved state": {func(g *ballGame, _ *sim.World) {
			g.unsavedCount++
			g.stepCount = g.unsavedCount
		}, "differs after restoring tick 1"},
	} {
		config := Config{Recording: r, Game: &ballGame{afterStep: test.afterStep}}
		err := SelfTest(t.Context(), config, SelfTestOptions{WaitsForClock: name == "the clock"})
		if err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%s: error = %v, expected %q", name, err, test.expected)
		}
	}
}

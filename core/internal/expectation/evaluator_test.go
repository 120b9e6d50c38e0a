package expectation

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const (
	tickCount = 100
	sceneFile = `{"sequaScene": 1, "objects": [
		{"name": "player", "primitive": "box"}, {"name": "lava", "primitive": "box"},
		{"name": "coin-1", "primitive": "box"}, {"name": "coin-2", "primitive": "box"},
		{"name": "ever after", "primitive": "box"}, {"name": "star*", "primitive": "box"}]}`
)

// scriptedGame emits pickups at ticks 10 and 20, a jump every 30 ticks and a goal at tick 90.
type scriptedGame struct{}

func (*scriptedGame) Name() string { return "scripted" }

func (*scriptedGame) Start(w *sim.World) error {
	w.SetVariable("score", scene.Number(0))
	return nil
}

func (*scriptedGame) Step(w *sim.World) {
	switch tick := w.Tick(); tick {
	case 10, 20:
		w.Emit("pickup", w.Find(fmt.Sprint("coin-", tick/10)))
		w.SetVariable("score", scene.Number(float64(tick)*25))
	case 40:
		w.Spawn("boss", scene.At(geom.Vec3{}), scene.Visual{Size: geom.V(1, 1, 1)})
		w.SetVariable("phase", scene.String("boss"))
	case 50:
		w.Destroy(w.Find("boss"))
		w.SetVariable("score", scene.Number(400))
	case 30, 60, 90:
		w.Emit("jump", 0)
		if tick == 90 {
			w.Emit("goal", 0)
		}
	}
}

// declaringGame is scriptedGame with every optional declaration.
type declaringGame struct{ scriptedGame }

func (*declaringGame) Events() []string   { return []string{"pickup", "jump", "goal", "died"} }
func (*declaringGame) Counters() []string { return []string{"score"} }

func (*declaringGame) EventSubjects(_ *level.Level, event string) ([]string, bool) {
	return []string{"lava"}, event == "died"
}

func playGame(game sim.Game, evaluator *Evaluator, lastTick uint64) *Names {
	run := testkit.Must(sim.New(sim.Setup{Game: game, Level: testkit.Must(level.Parse("level", []byte(sceneFile)))}))
	names := NewNames(game, run)
	evaluator.Observe(0, nil, run.Scene())
	for run.Tick() < lastTick {
		result := testkit.Must(run.Step(sim.Entry{}))
		names.Observe(run, result)
		evaluator.Observe(run.Tick(), result.Events, run.Scene())
	}
	return names
}

func evaluateExpression(expression string, lastTick uint64) *Evaluator {
	evaluator := NewEvaluator([]Expectation{testkit.Must(Parse(expression))})
	playGame(&scriptedGame{}, evaluator, lastTick)
	return evaluator
}

func expectErrorText(t *testing.T, expression string, err error, expected string) {
	t.Helper()
	if (err == nil) != (expected == "") || err != nil && !strings.Contains(err.Error(), expected) {
		t.Errorf("%s: error = %v, expected %q", expression, err, expected)
	}
}

func TestEachFormIsMetOrSaysWhatHappened(t *testing.T) {
	for expression, expected := range map[string]string{
		"goal":                                  "",
		"goal by 90":                            "",
		"goal by 89":                            "goal came at tick 90",
		"goal after 89":                         "",
		"goal after 90":                         "goal came at tick 90",
		"died":                                  "it never came",
		"never died":                            "",
		"never goal":                            "goal came at tick 90",
		"never goal by 89":                      "",
		"never jump after 30 by 59":             "",
		"pickup:coin-2 by 20":                   "",
		"pickup:lava":                           "it never came",
		"pickup:coin-? exactly 2 times":         "",
		"never jump:*":                          "",
		"never pickup:*-2":                      "pickup (coin-2) came at tick 20",
		"jump at least 3 times":                 "",
		"jump at least 3 times by 89":           "it came 2 times",
		"jump at most 3 times":                  "",
		"jump exactly 2 times":                  "jump came at tick 90, which makes 3 times",
		"pickup:coin-1 then jump then goal":     "",
		"pickup:coin-2 then pickup:coin-1":      "pickup:coin-1 did not follow pickup:coin-2",
		"goal then jump":                        "jump did not follow goal",
		"never jump then pickup":                "",
		"never pickup then pickup":              "pickup (coin-2) came at tick 20",
		"goal after jump":                       "",
		"pickup after jump":                     "pickup (coin-1) came at tick 10",
		"never goal after died":                 "died never came",
		"pickup before goal":                    "",
		"goal before pickup":                    "goal came at tick 90",
		"pickup before died":                    "died never came",
		"never goal before pickup":              "",
		"never goal before died":                "goal came at tick 90",
		"jump 3 times after pickup before goal": "",
		"score == 400":                          "",
		"score >= 500":                          "score ended at 400",
		"score >= 500 by 20":                    "",
		"score >= 500 by 19":                    "score >= 500 first held at tick 20",
		"score > 400 after 49":                  "first held at tick 20",
		"never score > 500":                     "",
		"never score > 250":                     "score was 500 at tick 20",
		`never phase != "boss"`:                 "",
		`phase == "boss" then score < 500`:      "",
		`never pickup after phase == "boss"`:    "",
	} {
		expectErrorText(t, expression, evaluateExpression(expression, tickCount).Check(0), expected)
	}
}

func TestAnOutcomeIsViolatedOnlyOnceNoLaterTickCanMeetIt(t *testing.T) {
	for _, test := range []struct {
		expression string
		lastTick   uint64
		expected   Outcome
	}{
		{"goal by 50", 49, Pending}, {"goal by 50", 50, Violated},
		{"never jump", 29, Met}, {"never jump", 30, Violated},
		{"goal before jump", 29, Pending}, {"goal before jump", 30, Violated},
		{"score >= 500", 20, Met}, {"score >= 500", 50, Pending},
	} {
		if actual := evaluateExpression(test.expression, test.lastTick).GetOutcome(0); actual != test.expected {
			t.Errorf("%s at tick %d: outcome = %d, expected %d", test.expression, test.lastTick, actual, test.expected)
		}
	}
}

func TestACloneAdvancesIndependently(t *testing.T) {
	original := evaluateExpression("jump at least 2 times", 30)
	clone := original.Clone()
	clone.Observe(31, nil, nil)
	if actual, expected := clone.AppendKey(nil), original.AppendKey(nil); !bytes.Equal(actual, expected) {
		t.Errorf("key after an idle tick = %v, expected %v", actual, expected)
	}
	clone.Observe(32, []sim.Event{{Name: "jump"}}, nil)
	if clone.GetOutcome(0) != Met || original.GetOutcome(0) != Pending {
		t.Errorf("outcomes = %d and %d, expected Met and Pending", clone.GetOutcome(0), original.GetOutcome(0))
	}
	if key := clone.AppendKey(nil); bytes.Equal(key, original.AppendKey(nil)) {
		t.Errorf("key after a jump = %v, expected a different one", key)
	}
}

func TestValidateRefusesWhatCouldNeverFailAndSaysWhatCouldBeMeant(t *testing.T) {
	names := playGame(&declaringGame{}, NewEvaluator(nil), tickCount)
	for expression, expected := range map[string]string{
		"never died":                   "",
		"never died:lava":              "",
		"never died:boss":              "",
		"never pickup:player":          "",
		"never died by 100":            "",
		"goal by 900":                  "",
		`never phase == "won"`:         "",
		"score == 0":                   "",
		"never dead":                   `did you mean "died"`,
		"never goal before pikcup":     `did you mean "pickup"`,
		"never score":                  "is a variable",
		"never died:player":            `write "died" with no object, or choose from boss, lava`,
		"never died:coin-*":            "died is never about",
		"never pickup:coin1":           `did you mean "coin-1"`,
		"never pickup:gem-*":           `no object "gem-*"`,
		"never died by 900":            `the run ends at tick 100; expect "never died"`,
		"died at most 2 times by 101":  "the run ends at tick 100",
		"never died after 100":         "the run ends at tick 100",
		"never scroe > 5":              `did you mean "score"`,
		"never phase == 1":             "cannot be compared",
		"score == 0 by 50":             "already holds at tick 0",
		"never died before score == 0": "no tick comes before it",
		"score >= 0":                   "never negative",
		"never score < 0":              "never negative",
	} {
		expectErrorText(t, expression, names.Validate(testkit.Must(Parse(expression)), tickCount), expected)
	}
}

func TestAGameWithNoEventListHasOnlyEvidentMisspellingsRefused(t *testing.T) {
	names := playGame(&scriptedGame{}, NewEvaluator(nil), tickCount)
	for expression, expected := range map[string]string{
		"never lost": "", "never goal2": "", "never gaol": `did you mean "goal"`, "never Jump": `did you mean "jump"`,
	} {
		expectErrorText(t, expression, names.Validate(testkit.Must(Parse(expression)), tickCount), expected)
	}
}

func TestAnEventNameThatTheProgramDoesNotContainIsRefused(t *testing.T) {
	names := playGame(&scriptedGame{}, NewEvaluator(nil), tickCount)
	expression := "never " + strings.Repeat("lsot", 3) // computed, since this program contains its own literals
	err := names.Validate(testkit.Must(Parse(expression)), tickCount)
	expectErrorText(t, expression, err, "neither the program nor the level contains")
}

func TestANameOfTheRunIsTakenLiterally(t *testing.T) {
	names := playGame(&scriptedGame{}, NewEvaluator(nil), tickCount)
	for expression, expected := range map[string]string{
		"never pickup:ever after by 5": `never pickup:"ever after" by 5`,
		"pickup:star*":                 `pickup:"star*"`,
		"pickup:coin-* after 5":        "pickup:coin-* after 5",
	} {
		if actual, err := names.Parse(expression); err != nil || actual.String() != expected {
			t.Errorf("Parse(%q) = %q, %v, expected %q", expression, actual, err, expected)
		}
	}
}

func BenchmarkObserve(b *testing.B) {
	evaluator := NewEvaluator([]Expectation{testkit.Must(Parse("never died")), testkit.Must(Parse("score >= 5"))})
	state, events := scene.NewState(), []sim.Event{{Name: "jump"}}
	for b.Loop() {
		evaluator.Observe(1, events, state)
	}
}

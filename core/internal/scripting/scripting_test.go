package scripting_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// testLevel has a player that meets "key", then "gate", by walking forwards. "door" runs a.star.
const testLevel = `{"sequaScene": 1, "props": {"laps": 3.0}, "objects": [
	{"name": "player", "primitive": "capsule", "position": [0, 1, 0], "player": true},
	{"name": "floor", "primitive": "box", "size": [40, 1, 40], "position": [0, -0.5, 0], "tags": ["ground"]},
	{"name": "key", "primitive": "sphere", "position": [0, 1, -2], "pickup": true, "props": {"worth": 5}},
	{"name": "gate", "primitive": "box", "position": [0, 1, -4], "trigger": true},
	{"name": "door", "primitive": "capsule", "position": [5, 1, 0], "script": "a.star",
	 "props": {"key": "key", "list": [1, 2.5, null, true]}},
	{"mesh": "crate.glb", "visible": false, "collider": "none"}]}`

func createSetup(text, script string) (sim.Setup, error) {
	played, err := level.Load("level.json", []byte(text), project.EmbeddedFiles{FS: fstest.MapFS{
		"a.star":    {Data: []byte(script)},
		"crate.glb": {Data: glb.Encode(glb.NewBox("", [3]float32{1, 1, 1}))},
	}})
	return sim.Setup{Game: &stage.Game{}, Level: played}, err
}

var walkForwards = sim.Entry{Inputs: [8]sim.Input{{MoveY: sim.MaxAxis, Buttons: sim.Act}}}

// playLevel walks forwards for tickCount ticks, and returns the events.
func playLevel(text, script string, tickCount int) (run *sim.Sim, events []string, err error) {
	setup, err := createSetup(text, script)
	if err == nil {
		run, err = sim.New(setup)
	}
	for ; err == nil && tickCount > 0; tickCount-- {
		var result sim.Result
		result, err = run.Step(walkForwards)
		for _, event := range result.Events {
			events = append(events, event.String())
		}
	}
	return run, events, err
}

func expectEvents(t *testing.T, text, script string, expected ...string) *sim.Sim {
	t.Helper()
	run, events, err := playLevel(text, script, 120)
	if err != nil || !slices.Equal(events, expected) {
		t.Fatalf("events = %q with error %v, expected %q", events, err, expected)
	}
	return run
}

// formatStep returns a script whose step is the statements, starting on line 2.
func formatStep(statements ...string) string {
	return "def step(self, world):\n    " + strings.Join(statements, "\n    ") + "\n"
}

func TestDocumentedDoorOpens(t *testing.T) {
	page := testkit.Must(os.ReadFile("../../../docs/scripts.md"))
	script := string(regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(page)[1])
	run := expectEvents(t, testLevel, script, "pickup (key)", "opened (door)", "enter (gate)", "exit (gate)")
	door, count := run.Scene().Object(5), run.Scene().Variable("door_count")
	if door != nil || count != scene.Number(1) {
		t.Errorf("door = %v and door_count = %v, expected no door and 1", door, count)
	}
}

func TestCallbacksRunInOrderAndEachEventArrivesOnce(t *testing.T) {
	text := strings.NewReplacer(`"player": true`, `"player": true, "script": "a.star"`,
		`"trigger": true`, `"trigger": true, "script": "a.star"`, `"objects"`, `"script": "a.star", "objects"`,
	).Replace(testLevel)
	expectEvents(t, text, `
def start(self, world):
    world.emit("start", self)
def on_enter(self, world, other):
    world.emit("entered-" + other.name, self)
def on_exit(self, world, other):
    world.emit("left-" + other.name, self)
def on_event(self, world, name, subject):
    if self.name == "door" and (name, subject) in [("start", "gate"), ("pickup", "key"), ("echo-pickup", "")]:
        world.emit("echo-" + name)
`, "start", "start (player)", "start (gate)", "start (door)", "echo-start",
		"pickup (key)", "echo-pickup", "echo-echo-pickup",
		"enter (gate)", "entered-player (gate)", "entered-gate (player)",
		"exit (gate)", "left-player (gate)", "left-gate (player)")
}

func TestExpressionsHaveTheExpectedValues(t *testing.T) {
	for expression, expected := range map[string]string{
		`self.props, world.level().props, world.player().props`: `({"key": "key", "list": [1, 2.5, None, True]}, ` +
			`{"laps": 3}, {})`,
		`world.tick(), world.seconds() == DT, world.find("nothing"), world.player(1)`: `(1, True, None, None)`,
		`0 <= world.random() and world.random() < 1, world.random_int(1)`:             `(True, 0)`,
		`world.find_by_tag("ground"), world.has_tag(self, "ground")`:                  `(["floor"], False)`,
		`world.held("act"), world.pressed("act", index = 1), world.move_input().z`:    `(True, False, -1.0)`,
		`world.overlap_sphere([5, 0, 0], 1)`:                                          `["floor", "door"]`,
		`world.cast_ray(self.position, vec3(y = -1), 9, ignore = self).distance`:      `1.0`,
		`world.cast_ray(self.position, vec3(y = 1), 9)`:                               `None`,

		`(2 * vec3(1, 2, 3) - vec3(z = 2)) / 2, -vec3(1, 1, 1) + vec3(1, 2, 3)`:    `(vec3(1, 2, 2), vec3(0, 1, 2))`,
		`vec3(3, 4).length(), vec3(2).unit(), vec3(2).dot([3, 0, 0])`:              `(5.0, vec3(1, 0, 0), 6.0)`,
		`vec3(1).cross(vec3(0, 1)), vec3() == vec3()`:                              `(vec3(0, 0, 1), True)`,
		`vec3().lerp(vec3(8), 0.25)`:                                               `vec3(2, 0, 0)`,
		`sin(radians(90)), cos(PI), sqrt(9), clamp(7, 0, 2)`:                       `(1.0, -1.0, 3.0, 2.0)`,
		`(axis_angle([0, 1, 0], PI / 2) * vec3(1) - vec3(z = -1)).length() < 1e-6`: `True`,
		`(look_along([1, 0, 0]) * vec3(z = -1) - vec3(1)).length() < 1e-6`:         `True`,

		`world.set_variable("a", 2), world.variable("a"), world.variable("b")`:          `(None, 2, None)`,
		`world.set_position(self, [1, 2, 3]), self.position`:                            `(None, vec3(1, 2, 3))`,
		`world.set_rotation(self, [0, 2, 0, 0]), self.rotation`:                         `(None, quat(0, 1, 0, 0))`,
		`world.set_scale(self, [2, 2, 2]), self.scale`:                                  `(None, vec3(2, 2, 2))`,
		`world.move_object(self, [6, 1, 0]), self.position`:                             `(None, vec3(6, 1, 0))`,
		`world.move_character(self, [0, -5, 0]), self.position.y > 0.99`:                `("floor", True)`,
		`world.set_color(self, "#ff0000"), self.color`:                                  `(None, (1.0, 0.0, 0.0, 1.0))`,
		`world.set_visible(self, False), self.visible`:                                  `(None, False)`,
		`world.set_tag(self, "a"), world.find_by_tag("a")`:                              `(None, ["door"])`,
		`world.set_velocity(world.player(), [0, 9, 0]), world.velocity(world.player())`: `(None, vec3(0, 9, 0))`,
		`world.spawn("box", [0, 9, 0], name = "new") == world.find("new")`:              `True`,
		`world.spawn("crate.glb", [0, 9, 0]).position`:                                  `vec3(0, 9, 0)`,
		`world.destroy(self), self.exists, bool(world.find("door")), self.name`:         `(None, False, False, "door")`,
	} {
		run, _, err := playLevel(testLevel, formatStep(`world.set_variable("result", str((`+expression+`)))`), 1)
		if err != nil {
			t.Errorf("%s: error = %v, expected none", expression, err)
		} else if actual := run.Scene().Variable("result").Text; actual != expected {
			t.Errorf("%s = %s, expected %s", expression, actual, expected)
		}
	}
}

func TestHUDFunctionsChangeTheScene(t *testing.T) {
	run, _, err := playLevel(testLevel, formatStep(`world.set_text("a", "Open", object = self, size = 20)`,
		`world.set_bar("b", 0.5, "bottom", color = [1, 0, 0])`, `world.set_text("c", "")`, `world.remove_hud("c")`), 1)
	testkit.Check(err)
	text, bar := scene.TextAt(scene.TopLeft, "Open"), scene.BarAt(scene.Bottom, 0.5, 1)
	text.Object, text.Size[1], bar.Color = 5, 20, scene.RGB(1, 0, 0)
	for name, expected := range map[string]scene.HUDElement{"a": text, "b": bar, "c": {}} {
		if actual := run.Scene().HUDElement(name); actual != expected {
			t.Errorf("HUD element %q = %+v, expected %+v", name, actual, expected)
		}
	}
}

func TestErrorNamesTheFileAndLine(t *testing.T) {
	const constantHint = "keep what changes in self.state"
	for _, testCase := range [][3]string{
		{"def step(self, world)\n", "a.star:", "want ':'"},
		{formatStep("wrld.tick()"), "a.star:2:5:", "undefined: wrld (did you mean world?)"},
		{"def on_entr(self, world, other):\n    pass", "a.star:1:1:", `did you mean "on_enter"?`},
		{"def step(self):\n    pass", "a.star:1:1:", "expected step(self, world)"},
		{"def update(self, world):\n    pass", "a.star:1:1:", "none of the callbacks"},
		{`load("b.star", "b")`, "a.star:1:1:", "cannot load other files"},
		{"while True:\n    pass", "a.star:", "limit of 10000000 steps"},
		{formatStep("while True:", "    pass"), "a.star:", "limit of 10000000 steps"},
		{"def on_event(self, world, name, subject):\n    world.emit(name)", "a.star:", "limit of 10000000 steps"},
		{formatStep("max(range(1000000000))"), "a.star:2:", "exceeds the limit of 1000000"},
		{formatStep("step(self, world)"), "a.star:", "called recursively"},
		{formatStep("divide()") + "def divide():\n    return 1 // 0", `a.star:4:14: in step of "door"`,
			"division by zero; called from a.star:2:11"},
		{formatStep("seen.append(1)") + "seen = []", "a.star:2:", constantHint},
		{formatStep("remember()") + "def remember(seen = []):\n    seen.append(1)", "a.star:4:", constantHint},
		{formatStep(`self.props["list"].append(1)`), "a.star:2:", constantHint},
		{formatStep("count += 1") + "count = 0", "a.star:2:", constantHint},
		{formatStep(`while True: world.spawn("box", [0, 9, 0])`), "a.star:2:", "limit of 128 MB"},
		{formatStep("world.set_position(self, [1e30, 0, 0])"), "a.star:2:", "three numbers within ±"},
		{formatStep("self.count = 1"), "a.star:2:", "store data in self.state"},
		{formatStep("world.count = 1"), "a.star:2:", "can't assign to .count"},
		{formatStep("world.emmit()"), "a.star:2:", "did you mean .emit?"},
		{formatStep("world.emit()"), "a.star:2:", "emit(name, subject=None): argument name is missing"},
		{formatStep(`world.destroy("door")`), "a.star:2:", `object is "door", expected an object`},
		{formatStep("world.set_position(self, vec3(1) * 1e99)"), "a.star:2:", "is not finite"},
		{formatStep("world.destroy(self)", "self.position"), "a.star:3:", `"door" has no position`},
		{formatStep(`self.state["f"] = step`), "a.star:1:1:", "holds a function"},
		{formatStep(`self.state["f"] = float("nan")`), "a.star:1:1:", "not a number"},
		{formatStep(`self.state["self"] = self.state`), "a.star:1:1:", "contains itself"},
		{formatStep(`self.state["a"] = [[]] * 10000`), "a.star:1:1:", "limit of 10000 values"},
		{formatStep(`self.state["a"] = "a" * 70000`), "a.star:1:1:", "the limit is 65536"},
	} {
		_, _, err := playLevel(testLevel, testCase[0], 60)
		if err == nil || !strings.Contains(err.Error(), testCase[1]) || !strings.Contains(err.Error(), testCase[2]) {
			t.Errorf("%q: error = %v, expected %s and %s", testCase[0], err, testCase[1], testCase[2])
		}
	}
}

func TestPanicHasTheStackOfTheScript(t *testing.T) {
	for script, expected := range map[string]string{
		formatStep("divide()") + "def divide():\n    return 1 // 0": "divide\n\ta.star:4\nstep\n\ta.star:2",
		formatStep("pass", "world.emit()"):                          "step\n\ta.star:3",
		formatStep(`self.state["f"] = step`):                        "step\n\ta.star:1",
	} {
		_, _, err := playLevel(testLevel, script, 1)
		panicked, isPanic := errors.AsType[*sim.Panic](err)
		if !isPanic || panicked.Stack != expected {
			t.Errorf("%q: error = %q, expected a panic with the stack %q", script, sim.WithStack(err), expected)
		}
	}
}

// statefulScript uses every kind of saved value, aliases a list, and stores a frozen one.
const statefulScript = `
CONSTANT = [1]
def start(self, world):
    self.state.update(count = 0, events = 0)
    world.emit("started")
def on_event(self, world, name, subject):
    self.state["events"] += 1
def step(self, world):
    state = self.state
    state["count"] += 1
    if "first" in state:
        state["first"].append(world.random_int(9))
        state["constant"].append(2)
    choice = world.random_int(8)
    if choice == 0:
        state["first"] = []
        state["second"] = state["first"]
        state["constant"] = CONSTANT
    elif choice == 1:
        state[self] = {(1, "a"): [None, True, 1 << 40, 0.1, self.position, self.rotation]}
        state["spawned"] = world.spawn("box", [9, 9, 9])
    elif choice == 2:
        for key in ["first", "second", "constant", self]:
            state.pop(key, None)
    world.move_character(self, [0.01, -0.1, 0])
    world.set_variable("summary", str(state))
`

func TestRestoredRunMatchesAtEveryTick(t *testing.T) {
	setup := testkit.Must(createSetup(testLevel, statefulScript))
	restoredLevel := testkit.Must(level.Restore("", setup.Level.Text, setup.Level.Dependencies(), nil))
	run, loaded := testkit.Must(sim.New(setup)), testkit.Must(sim.New(setup))
	for range 200 {
		restored := testkit.Must(sim.Restore(sim.Setup{Game: setup.Game, Level: restoredLevel}, run.Snapshot()))
		var saved sim.SavedState
		run.SaveState(&saved)
		loaded.LoadState(&saved)
		testkit.Must(run.Step(walkForwards))
		for _, other := range []*sim.Sim{restored, loaded} {
			testkit.Must(other.Step(walkForwards))
			if other.Checksum() != run.Checksum() {
				t.Fatalf("tick %d: differences = %q, expected none", run.Tick(), run.Diff(other, 5))
			}
		}
	}
}

func createScriptedObjects(count int, script string) *sim.Sim {
	objects := slices.Repeat([]string{`{"primitive": "box", "script": "a.star"}`}, count)
	text := fmt.Sprintf(`{"sequaScene": 1, "objects": [%s]}`, strings.Join(objects, ","))
	return testkit.Must(sim.New(testkit.Must(createSetup(text, script))))
}

func TestQuietTickRunsNoScript(t *testing.T) {
	run := createScriptedObjects(100, "def on_event(self, world, name, subject):\n    fail()")
	baseline := createScriptedObjects(0, "")
	countAllocations := func(run *sim.Sim) float64 {
		return testing.AllocsPerRun(100, func() { testkit.Must(run.Step(sim.Entry{})) })
	}
	if actual, expected := countAllocations(run), countAllocations(baseline); actual != expected {
		t.Errorf("allocations per tick = %v, expected %v as without scripts", actual, expected)
	}
}

func BenchmarkStepHundredScripts(b *testing.B) {
	run := createScriptedObjects(100, formatStep(`self.state["age"] = self.state.get("age", 0) + DT`,
		`world.set_position(self, self.position + vec3(sin(self.state["age"]) * DT))`))
	b.ReportAllocs()
	for b.Loop() {
		testkit.Must(run.Step(sim.Entry{}))
	}
}

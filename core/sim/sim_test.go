package sim_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// stepFuncGame runs a test's function as its step.
type stepFuncGame struct {
	step func(*sim.World) `sim:"-"`
}

func (*stepFuncGame) Name() string           { return "stepFuncGame" }
func (*stepFuncGame) Start(*sim.World) error { return nil }
func (s *stepFuncGame) Step(w *sim.World)    { s.step(w) }

func startGame(game sim.Game) *sim.Sim {
	return testkit.Must(sim.New(sim.Setup{Game: game, Level: level.Empty(), Seed: 7}))
}

type entity struct {
	id       scene.ID
	neighbor *entity
	age      int8
}

// variedStateGame keeps its state in most of the ways that Go allows.
type variedStateGame struct {
	entities []*entity
	byName   map[string]*entity
	totals   [2]float64
	unused   []string
}

func (*variedStateGame) Name() string { return "variedStateGame" }

func (z *variedStateGame) Start(*sim.World) error {
	z.byName = map[string]*entity{}
	return nil
}

func (z *variedStateGame) Step(w *sim.World) {
	if w.Pressed(sim.Jump) || len(z.entities) == 0 {
		name := fmt.Sprint("entity ", w.Tick())
		spawned := &entity{id: w.Spawn(name, scene.At(geom.Vec3{}), scene.Visual{})}
		z.entities = append(z.entities, spawned)
		spawned.neighbor, z.byName[name] = z.entities[w.RandomInt(len(z.entities))], spawned
	}
	selected := z.entities[w.RandomInt(len(z.entities))]
	selected.neighbor.age++
	z.totals[w.Tick()%2] += float64(z.byName[w.Label(selected.id).Name].age)
	w.SetPosition(selected.id, geom.V(w.Random(), float32(z.totals[0]), float32(len(z.unused))))
	w.SetTag(selected.id, "old", selected.age%2 == 0)
}

func TestARunRestoredFromAnySnapshotContinuesIdentically(t *testing.T) {
	setup, random := sim.Setup{Game: &variedStateGame{}, Level: level.Empty(), Seed: 7}, testkit.NewRandom(1)
	original, restored := testkit.Must(sim.New(setup)), testkit.Must(sim.New(setup))
	for range 300 {
		restored = testkit.Must(sim.Restore(setup, restored.Snapshot()))
		entry := sim.Entry{Inputs: input.Players{{Buttons: uint32(random.IntN(2))}}}
		testkit.Must(original.Step(entry))
		testkit.Must(restored.Step(entry))
		if original.Checksum() != restored.Checksum() {
			t.Fatalf("the restored run differs: %q", original.Diff(restored, 5))
		}
	}
	if setup.Game.(*variedStateGame).entities != nil {
		t.Error("Setup.Game has entities, expected the engine to modify only its own copy")
	}
	testkit.Must(restored.Step(sim.Entry{}))
	diff := strings.Join(original.Diff(restored, 99), "\n")
	if original.Checksum() == restored.Checksum() ||
		!strings.Contains(diff, "engine.tick: 300, then 301") || !strings.Contains(diff, ".age: ") {
		t.Errorf("differences = %q, expected engine.tick and an age", diff)
	}
}

func TestTheSeedDecidesTheRandomNumbers(t *testing.T) {
	drawRandom := func(seed uint64) (value float32) {
		game := &stepFuncGame{func(w *sim.World) { value = w.Random() }}
		run := testkit.Must(sim.New(sim.Setup{Game: game, Level: level.Empty(), Seed: seed}))
		testkit.Must(run.Step(sim.Entry{}))
		return value
	}
	if first := drawRandom(1); first != drawRandom(1) || first == drawRandom(2) {
		t.Fatalf("seed 1 gives %v and %v, and seed 2 gives %v; expected only the last to differ",
			first, drawRandom(1), drawRandom(2))
	}
}

type unsavableGame struct {
	stepFuncGame
	inner struct{ callback func() }
}

func TestStateThatCannotBeSavedIsRefusedByName(t *testing.T) {
	game := &unsavableGame{}
	game.inner.callback = func() {}
	_, err := sim.New(sim.Setup{Game: game, Level: level.Empty()})
	if err == nil || !strings.Contains(err.Error(), "inner.callback") {
		t.Fatalf("error = %v, expected one that names inner.callback", err)
	}
}

func TestAValueThatCannotBeDrawnEndsTheRunWhereItIsMade(t *testing.T) {
	run := startGame(&stepFuncGame{func(w *sim.World) {
		w.Spawn("", scene.At(geom.V(float32(math.NaN()), 0, 0)), scene.Visual{})
	}})
	_, err := run.Step(sim.Entry{})
	panicked, ok := errors.AsType[*sim.Panic](err)
	if !ok || panicked.Tick != 1 || !strings.Contains(panicked.Value, "position") ||
		!strings.Contains(panicked.Stack, "sim_test.go") {
		t.Fatalf("error = %v, expected a panic about the position at tick 1, with its stack", err)
	}
}

func TestEditsComeBeforeTheStepAndTheMarkIsHidden(t *testing.T) {
	var edits scene.Batch
	edits.Create(&scene.Object{ID: 9})
	run := startGame(&stepFuncGame{func(w *sim.World) {
		if _, exists := w.Get(9); exists && w.Input().Buttons == sim.Act {
			w.Emit("seen", 0)
		}
	}})
	result := testkit.Must(run.Step(sim.Entry{Edits: edits, Inputs: input.Players{{Buttons: sim.Act | sim.Mark}}}))
	if len(result.Events) != 1 {
		t.Fatalf("events = %v, expected one", result.Events)
	}
}

func TestNearAgreesWithALinearSearch(t *testing.T) {
	random, found := testkit.NewRandom(4), 0
	var live []scene.ID
	run := startGame(&stepFuncGame{func(w *sim.World) {
		visual := random.Visual()
		visual.Size = visual.Size.Scale(float32(math.Pow(4, float64(random.IntN(5)-2))))
		live = append(live, w.Spawn("", random.Transform(), visual))
		w.SetTransform(live[random.IntN(len(live))], random.Transform())
		w.SetVisual(live[random.IntN(len(live))], random.Visual())
		if index := random.IntN(3 * len(live)); index < len(live)-1 {
			w.Destroy(live[index])
			live = slices.Delete(live, index, index+1)
		}
		area := geom.Around(random.Vec(-20, 20), random.Vec(0, float32(1+random.IntN(2)*20)))
		expected := slices.DeleteFunc(slices.Clone(live), func(id scene.ID) bool {
			object, _ := w.Get(id)
			return !object.Bounds().Overlaps(area)
		})
		if actual := w.Near(nil, area); !slices.Equal(actual, expected) {
			t.Errorf("tick %d: IDs = %v, expected %v", w.Tick(), actual, expected)
		}
		found += len(expected)
	}})
	for range 600 {
		testkit.Must(run.Step(sim.Entry{}))
	}
	if found < 1000 {
		t.Fatalf("%d objects were near, expected at least 1000", found)
	}
}

func FuzzRestore(f *testing.F) {
	setup := sim.Setup{Game: &variedStateGame{}, Level: level.Empty()}
	run := testkit.Must(sim.New(setup))
	testkit.Must(run.Step(sim.Entry{}))
	f.Add(run.Snapshot())
	f.Fuzz(func(t *testing.T, snapshot []byte) {
		if restored, err := sim.Restore(setup, snapshot); err == nil {
			again := testkit.Must(sim.Restore(setup, restored.Snapshot()))
			if again.Checksum() != restored.Checksum() {
				t.Fatalf("a second restore differs: %q", restored.Diff(again, 5))
			}
		}
	})
}

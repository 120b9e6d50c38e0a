package sim_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// churnGame changes every kind of state according to its input, and moves names between objects.
type churnGame struct {
	staticCount int
	ids         []scene.ID
	nearCount   int
}

func (*churnGame) Name() string { return "churn" }

func (g *churnGame) Start(w *sim.World) error {
	for index := range g.staticCount {
		w.Spawn("", scene.At(geom.V(float32(index), -9, 0)), scene.Visual{Size: geom.V(1, 1, 1)})
	}
	g.ids = append(g.ids, w.Spawn("name-0", scene.At(geom.Vec3{}), scene.Visual{Size: geom.V(1, 1, 1)}))
	w.Emit("started", 0)
	return nil
}

func (g *churnGame) Step(w *sim.World) {
	name, id := fmt.Sprint("name-", w.Input().MoveX), g.ids[w.RandomInt(len(g.ids))]
	switch w.Input().Buttons {
	case 0:
		w.SetPosition(id, geom.V(w.Random(), 3*w.Random(), 0))
	case 1:
		w.Destroy(w.Find(name))
		g.ids = append(g.ids, w.Spawn(name, scene.At(geom.Vec3{}), scene.Visual{Size: geom.V(1, 1, 1)}))
	case 2:
		w.Destroy(id)
	case 3:
		w.SetTag(id, name, !w.HasTag(id, name))
		w.SetColor(id, scene.RGB(w.Random(), 0, 0))
	case 4:
		bar := scene.BarAt(scene.Top, w.Random(), 1)
		bar.Object = id
		w.SetHUD(name, bar)
		w.SetVariable(name, scene.Number(float64(w.Tick())))
	case 5:
		panic("requested")
	}
	g.nearCount += len(w.Near(nil, geom.Around(geom.V(0, 2, 0), geom.V(1, 1, 1))))
}

func TestLoadingASavedStateEqualsReplayingItsInputs(t *testing.T) {
	type branch struct {
		state   sim.SavedState
		entries []sim.Entry
	}
	random, setup := testkit.NewRandom(1), sim.Setup{Game: &churnGame{staticCount: 3}, Level: level.Empty()}
	runs := []*sim.Sim{testkit.Must(sim.New(setup)), testkit.Must(sim.New(setup))}
	branches := []*branch{{}}
	runs[0].SaveState(&branches[0].state)
	for range 300 {
		run, parent := runs[random.IntN(len(runs))], branches[random.IntN(len(branches))]
		run.LoadState(&parent.state)
		child := &branch{entries: slices.Clone(parent.entries)}
		var actualEvents, expectedEvents []sim.Event
		for range 1 + random.IntN(6) {
			entry := sim.Entry{Inputs: input.Players{{Buttons: uint32(random.IntN(5)), MoveX: int16(random.IntN(3))}}}
			if random.IntN(60) == 0 {
				entry.Level = level.Empty()
			}
			actualEvents, child.entries = testkit.Must(run.Step(entry)).Events, append(child.entries, entry)
		}
		expected := testkit.Must(sim.New(setup))
		for _, entry := range child.entries {
			expectedEvents = testkit.Must(expected.Step(entry)).Events
		}
		if run.Checksum() != expected.Checksum() || !slices.Equal(actualEvents, expectedEvents) {
			t.Fatalf("tick %d differs from a replay: %q; events = %v, expected %v",
				run.Tick(), expected.Diff(run, 5), actualEvents, expectedEvents)
		}
		run.SaveState(&child.state)
		branches = append(branches, child)
		_, _ = run.Step(sim.Entry{Inputs: input.Players{{Buttons: uint32(random.IntN(6))}}}) // may panic
	}
}

func saveTwoStates(staticCount int) (run *sim.Sim, states [2]sim.SavedState) {
	run = testkit.Must(sim.New(sim.Setup{Game: &churnGame{staticCount: staticCount}, Level: level.Empty()}))
	for index := range states {
		testkit.Must(run.Step(sim.Entry{Inputs: input.Players{{Buttons: 4 * uint32(index)}}}))
		testkit.Must(run.Step(sim.Entry{}))
		run.SaveState(&states[index])
	}
	return run, states
}

func TestLoadingAllocatesNothingAndAStateOmitsUnchangedObjects(t *testing.T) {
	run, states := saveTwoStates(1000)
	allocations := testing.AllocsPerRun(20, func() {
		run.LoadState(&states[0])
		run.LoadState(&states[1])
	})
	if size := states[1].SizeBytes(); allocations > 0 || size > 2000 {
		t.Errorf("allocations = %v and size = %d bytes, expected 0 and at most 2000", allocations, size)
	}
}

func BenchmarkLoadState(b *testing.B) {
	for _, staticCount := range []int{30, 30_000} {
		b.Run(fmt.Sprint(staticCount, " objects"), func(b *testing.B) {
			run, states := saveTwoStates(staticCount)
			for index := 0; b.Loop(); index++ {
				run.LoadState(&states[index%2])
			}
		})
	}
}

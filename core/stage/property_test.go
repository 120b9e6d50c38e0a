package stage

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

var levelCount = flag.Uint64("levels", 80, "the number of random levels to play")

// generateLevel returns a walled arena of primitives, meshes and hulls, some of them moving or spinning.
func generateLevel(seed uint64) []byte {
	random := testkit.NewRandom(seed)
	formatVec := func(v geom.Vec3) string { return fmt.Sprintf("[%g, %g, %g]", v.X, v.Y, v.Z) }
	samplePosition := func() string { return formatVec(random.Vec(-1, 1).Mul(geom.V(6, 2, 6)).Add(geom.V(0, 1, 0))) }
	width := random.Between(0.4, 1.2)
	objects := []string{
		fmt.Sprintf(`{"primitive": "capsule", "size": [%g, %g, 1], "position": [0, 4, 0],
			"player": {"runSpeed": %g, "jumpHeight": %g, "stepHeight": %g}}`,
			width, width*random.Between(1, 3), random.Between(4, 12), random.Between(1, 4), random.Between(0, 0.6)),
		[]string{floor, `{"mesh": "kit.glb#Hills"}`}[seed%2],
		`{"mesh": "kit.glb#Box", "scale": [14, 20, 14]}`,
	}
	shapes := []string{
		`"primitive": "box"`, `"primitive": "plane"`, `"primitive": "sphere"`, `"primitive": "capsule"`,
		`"mesh": "kit.glb#Box"`, `"mesh": "kit.glb#Box", "collider": "convex"`,
		`"primitive": "box", "collider": [{"primitive": "box", "rotation": [1, 2, 3, 4]}, {"primitive": "capsule"}]`,
	}
	for i := range 24 {
		scale := random.Vec(0.05, 4).Mul(geom.V(float32(1-2*random.IntN(2)), 1, 1))
		object := fmt.Sprintf(`{%s, "scale": %s, "position": %s`,
			shapes[random.IntN(len(shapes))], formatVec(scale), samplePosition())
		if q := random.Rotation(); random.IntN(3) > 0 {
			object += fmt.Sprintf(`, "rotation": [%g, %g, %g, %g]`, q.X, q.Y, q.Z, q.W)
		}
		motion := random.IntN(12)
		if motion <= 2 {
			object += fmt.Sprintf(`, "name": "mover-%d"`, i)
		}
		switch motion {
		case 0, 1:
			object += fmt.Sprintf(`, "move": {"to": %s, "seconds": %g, "wait": 1}`,
				samplePosition(), random.Between(0.2, 3))
		case 2:
			object += fmt.Sprintf(`, "spin": {"axis": %s, "degPerSecond": %g}`,
				formatVec(random.Vec(-1, 1)), random.Between(-360, 360))
		}
		objects = append(objects, object+"}")
	}
	return formatLevel(strings.Join(objects, ",\n"))
}

func TestPlayerNeverEntersOrCrossesASolid(t *testing.T) {
	const tickCount = 1200
	for seed := range *levelCount {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			run := startGame(t, &checkedGame{}, generateLevel(seed))
			run.playUntil(inputfile.GenerateRandomInputs(seed, tickCount), tickCount)
			if slices.Contains(run.events, EventDied) {
				t.Errorf("events = %q, expected no death but a crush by a mover", run.events)
			}
		})
	}
}

func TestRestoredRunContinuesExactly(t *testing.T) {
	const tickCount = 400
	for seed := range uint64(8) {
		text, inputs := generateLevel(seed), inputfile.GenerateRandomInputs(seed, tickCount)
		run := startGame(t, &Game{}, text)
		var saved sim.SavedState
		for run.Tick() < tickCount {
			setup := sim.Setup{Game: &Game{}, Level: run.Level()}
			restored := &testRun{Sim: testkit.Must(sim.Restore(setup, run.Snapshot())), t: t}
			restored.playUntil(inputs, run.Tick()+7)
			// A detour gives the original run's broad phase a different history.
			run.SaveState(&saved)
			run.holdInput(forward, 20)
			run.LoadState(&saved)
			run.playUntil(inputs, restored.Tick())
			if run.Checksum() != restored.Checksum() {
				t.Fatalf("seed %d, tick %d: differences = %q, expected none",
					seed, run.Tick(), run.Diff(restored.Sim, 5))
			}
		}
	}
}

// The same value must result on every CPU. A deliberate change of it needs a new RulesVersion.
func TestMeshLevelRunHasThePinnedChecksum(t *testing.T) {
	const tickCount, expected = 3600, uint64(0xf1001a2caee09d0d)
	run, _ := startCase(t, "mesh-level")
	inputs, actual := inputfile.GenerateRandomInputs(1, tickCount), uint64(0)
	for run.Tick() < tickCount {
		run.playUntil(inputs, run.Tick()+1)
		actual = 31*actual + run.SceneChecksum()
	}
	if actual != expected || !slices.Contains(run.events, "enter (zone)") {
		t.Errorf("checksum = %#x with events %q, expected %#x and an entry into the zone", actual, run.events, expected)
	}
}

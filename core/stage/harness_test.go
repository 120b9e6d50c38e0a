package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

const floor = `{"primitive": "plane", "size": [200, 0, 200]}`

var (
	idle      = sim.Input{}
	forward   = sim.Input{MoveY: sim.MaxAxis}
	rightward = sim.Input{MoveX: sim.MaxAxis}
	jumping   = sim.Input{Buttons: sim.Jump}
)

var meshFiles = project.EmbeddedFiles{FS: fstest.MapFS{"kit.glb": {Data: glb.Encode(
	glb.NewBox("Box", [3]float32{1, 1, 1}), glb.NewTerrain("Hills", 32, 1, 1.5), glb.NewTerrain("Flat", 40, 0.37, 0),
)}}}

func loadLevel(text []byte) *level.Level { return testkit.Must(level.Load("test", text, meshFiles)) }

// checkedGame panics if player 0 ends a tick inside a solid, or passes through one.
type checkedGame struct {
	Game
	afterStep func(*checkedGame, *sim.World) `sim:"-"`
}

func (g *checkedGame) Step(w *sim.World) {
	const maxDepth = 0.002
	id, deathCount := g.Player(0).ID, g.Deaths
	before, _ := w.CharacterBody(id)
	var solids []scene.Object
	for _, nearID := range w.Near(nil, geom.Around(before.Position, geom.V(6, 6, 6))) {
		object, _ := w.Get(nearID)
		solids = append(solids, object)
	}
	g.Game.Step(w)
	after, _ := w.CharacterBody(id)
	center := after.Position.Add(geom.V(0, after.CenterY, 0))
	capsule := collision.Capsule(after.Radius-maxDepth, after.Stem)
	if ids := w.OverlapShape(nil, capsule, scene.At(center), sim.Filter{Layers: sim.LayerSolid}); len(ids) > 0 {
		panic(fmt.Sprintf("the player at %v is inside the solids %v, expected none", center, ids))
	}
	for _, previous := range solids {
		current, exists := w.Get(previous.ID)
		if !exists || g.Deaths > deathCount || w.Tick() == 1 || current.Position.Sub(previous.Position).Len() > 5 {
			continue
		}
		// The path is relative to the solid, which may have moved too.
		arm := before.Position.Add(geom.V(0, before.CenterY, 0)).Sub(previous.Position)
		start := current.Position.Add(current.Rotation.Rotate(previous.Rotation.Inverse().Rotate(arm)))
		filter := sim.Filter{Layers: sim.LayerSolid, Accept: func(other scene.ID) bool { return other == current.ID }}
		if _, isHit := w.CastShape(collision.Sphere(0.001), scene.At(start), center.Sub(start), filter); isHit {
			panic(fmt.Sprintf("the player passed through solid %v from %v to %v", current.ID, start, center))
		}
	}
	if g.afterStep != nil {
		g.afterStep(g, w)
	}
}

type testRun struct {
	*sim.Sim
	t      testing.TB
	events []string
}

func startGame(t testing.TB, game sim.Game, text []byte) *testRun {
	return &testRun{Sim: testkit.Must(sim.New(sim.Setup{Game: game, Level: loadLevel(text)})), t: t}
}

func formatLevel(objects string) []byte {
	return []byte(`{"sequaScene": 1, "objects": [` + objects + "]}")
}

// startAmong starts a player, 2 m tall and 1 m wide, at a height above the origin.
func startAmong(t testing.TB, height float64, objects string) *testRun {
	player := fmt.Sprintf(`{"primitive": "capsule", "position": [0, %g, 0], "player": true}, `, height)
	return startGame(t, &checkedGame{}, formatLevel(player+objects))
}

// startCase starts a level of testdata, and returns its inputs, if it has any.
func startCase(t testing.TB, name string) (*testRun, inputfile.Timeline) {
	inputs, err := os.ReadFile("testdata/" + name + ".inputs.jsonl")
	if errors.Is(err, fs.ErrNotExist) {
		inputs, err = []byte(`{"tick": 1}`), nil
	}
	testkit.Check(err)
	run := startGame(t, &checkedGame{}, testkit.Must(os.ReadFile("testdata/"+name+".json")))
	return run, testkit.Must(inputfile.Parse(name, inputs, run.InputScheme()))
}

func (r *testRun) stepPlayers(inputs input.Players) {
	r.t.Helper()
	result, err := r.Step(sim.Entry{Inputs: inputs})
	if err != nil {
		r.t.Fatal(sim.WithStack(err))
	}
	for _, event := range result.Events {
		r.events = append(r.events, event.String())
	}
}

func (r *testRun) getPosition() geom.Vec3 { return r.Scene().Object(1).Position }

// holdInput returns the position of object 1 after tickCount ticks.
func (r *testRun) holdInput(held sim.Input, tickCount int) geom.Vec3 {
	r.t.Helper()
	for range tickCount {
		r.stepPlayers(input.Players{held})
	}
	return r.getPosition()
}

func (r *testRun) playUntil(timeline inputfile.Timeline, lastTick uint64) geom.Vec3 {
	r.t.Helper()
	for r.Tick() < lastTick {
		r.stepPlayers(timeline.HeldAt(r.Tick() + 1))
	}
	return r.getPosition()
}

func (r *testRun) expectEvents(expected ...string) {
	r.t.Helper()
	if !slices.Equal(r.events, expected) {
		r.t.Errorf("events = %q, expected %q", r.events, expected)
	}
}

func (r *testRun) isAirborne() bool { return slices.Contains(r.Scene().Label(1).Tags, TagAirborne) }

func expectNear(t *testing.T, description string, actual geom.Vec3, x, y, z, tolerance float32) {
	t.Helper()
	if !(actual.Sub(geom.V(x, y, z)).Len() <= tolerance) {
		t.Errorf("%s = %v, expected {%v %v %v} within %v", description, actual, x, y, z, tolerance)
	}
}

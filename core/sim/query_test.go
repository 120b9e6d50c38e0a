package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// callbackGame calls onStart at tick 0.
type callbackGame struct {
	onStart func(*sim.World) `sim:"-"`
}

func (*callbackGame) Name() string    { return "callback" }
func (*callbackGame) Step(*sim.World) {}

func (g *callbackGame) Start(w *sim.World) error {
	g.onStart(w)
	return nil
}

func runInWorld(objects string, work func(*sim.World)) error {
	parsed := testkit.Must(level.Parse("test", []byte(`{"sequaScene": 1, "objects": [`+objects+"]}")))
	_, err := sim.New(sim.Setup{Game: &callbackGame{work}, Level: parsed})
	return err
}

func ExampleWorld_CastRay() {
	testkit.Check(runInWorld(`{"name": "wall", "primitive": "box", "position": [0, 0, -5]}`, func(w *sim.World) {
		if hit, ok := w.CastRay(geom.V(0, 0, 0), geom.V(0, 0, -1), 100, sim.Filter{}); ok {
			fmt.Println(w.Label(hit.ID).Name, hit.Distance)
		}
	}))
	// Output: wall 4.5
}

func ExampleWorld_MoveCharacter() {
	const objects = `{"name": "guard", "primitive": "capsule", "position": [0, 2, 0]},
		{"name": "floor", "primitive": "plane", "size": [9, 0, 9]}`
	testkit.Check(runInWorld(objects, func(w *sim.World) {
		guard := sim.Character{StepHeight: 0.3} // a field of the game, in a real one
		result := w.MoveCharacter(w.Find("guard"), &guard, geom.V(1, -5, 0), sim.Filter{})
		fmt.Println(result.Position, w.Label(result.Ground).Name)
	}))
	// Output: {1 1 0} floor
}

func TestFiltersSelectByLayer(t *testing.T) {
	const objects = `{"primitive": "box"}, {"primitive": "box", "player": true}, {"primitive": "box", "trigger": true},
		{"primitive": "box", "pickup": true}, {"primitive": "box", "collider": "none"}`
	testkit.Check(runInWorld(objects, func(w *sim.World) {
		spawned := w.Spawn("", scene.At(geom.Vec3{}), scene.Visual{Size: geom.V(1, 1, 1)})
		expectOverlaps := func(filter sim.Filter, expected ...scene.ID) {
			actual := w.OverlapShape(nil, collision.Sphere(1), scene.At(geom.Vec3{}), filter)
			if !slices.Equal(actual, expected) {
				t.Errorf("overlaps with %+v = %v, expected %v", filter, actual, expected)
			}
		}
		expectOverlaps(sim.Filter{}, 1, 2, 4, spawned)
		expectOverlaps(sim.Filter{Ignore: 2, Accept: func(id scene.ID) bool { return id != 4 }}, 1, spawned)
		expectOverlaps(sim.Filter{Layers: sim.LayerTrigger | sim.LayerPlayer}, 2, 3)
		expectOverlaps(sim.Filter{Layers: sim.LayerSolid}, 1)
		w.SetTag(spawned, sim.TagSolid, true)
		expectOverlaps(sim.Filter{Layers: sim.LayerSolid}, 1, spawned)
	}))
}

func TestCollidersFollowChangesOfTheScene(t *testing.T) {
	const objects = `{"primitive": "box"},
		{"primitive": "box", "position": [0, -9, 0], "collider": [{"primitive": "sphere", "position": [0, 1, 0]}]}`
	testkit.Check(runInWorld(objects, func(w *sim.World) {
		expectHit := func(change string, id scene.ID, distance float32) {
			rayHit, _ := w.CastRay(geom.V(0, 10, 0), geom.V(0, -1, 0), 99, sim.Filter{})
			shapeHit, _ := w.CastShape(collision.Sphere(1), scene.At(geom.V(0, 11, 0)), geom.V(0, -99, 0), sim.Filter{})
			for _, hit := range []sim.Hit{rayHit, shapeHit} {
				if hit.ID != id || geom.Abs(hit.Distance-distance) > 1e-4 {
					t.Errorf("hit after %s = %+v, expected object %v at %v", change, hit, id, distance)
				}
			}
		}
		expectHit("the start", 1, 9.5)
		w.SetPosition(1, geom.V(0, 2, 0))
		expectHit("SetPosition", 1, 7.5)
		w.SetVisual(1, scene.Visual{Primitive: scene.Sphere, Size: geom.V(4, 4, 4), Hidden: true})
		expectHit("SetVisual", 1, 6)
		w.Destroy(1)
		w.SetVisual(2, scene.Visual{Size: geom.V(9, 9, 9)})
		expectHit("Destroy, and SetVisual on an object with its own collider", 2, 17.5)
	}))
}

func TestQueryWithNaNPanicsNamingTheParameter(t *testing.T) {
	err := runInWorld("", func(w *sim.World) {
		w.CastRay(geom.Vec3{}, geom.V(float32(math.NaN()), 0, 0), 1, sim.Filter{})
	})
	if err == nil || !strings.Contains(err.Error(), "direction [NaN 0 0]") {
		t.Errorf("error = %v, expected one that names the direction", err)
	}
}

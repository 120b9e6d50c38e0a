package camera_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const (
	player = `{"name": "player", "primitive": "capsule", "position": [0, 1, 0], "player": true}`
	floor  = `{"primitive": "box", "size": [400, 1, 400], "position": [0, -0.5, 0]}`
	// room encloses x and z from -5 to 5, and y from 0 to 3, with walls that have no thickness.
	room = `{"primitive": "plane", "size": [12, 0, 12], "position": [0, 3, 0]},
		{"primitive": "box", "size": [0, 9, 12], "position": [5, 0, 0]},
		{"primitive": "box", "size": [0, 9, 12], "position": [-5, 0, 0]},
		{"primitive": "box", "size": [12, 9, 0], "position": [0, 0, 5]},
		{"primitive": "box", "size": [12, 9, 0], "position": [0, 0, -5]}`
)

func parseLevel(camera string, objects ...string) (*level.Level, error) {
	return level.Parse("level.json",
		fmt.Appendf(nil, `{"sequaScene": 1, "camera": %s, "objects": [%s]}`, camera, strings.Join(objects, ",")))
}

func startRun(camera string, objects ...string) *sim.Sim {
	return testkit.Must(sim.New(sim.Setup{Game: &stage.Game{}, Level: testkit.Must(parseLevel(camera, objects...))}))
}

func holdInput(run *sim.Sim, tickCount int, states ...input.State) (result sim.Result) {
	var entry sim.Entry
	copy(entry.Inputs[:], states)
	for range tickCount {
		result = testkit.Must(run.Step(entry))
	}
	return result
}

func createRandomInput(random *rand.Rand) input.State {
	axis := func(limit int) int16 { return int16(random.IntN(2*limit+1) - limit) }
	return input.State{
		Buttons: uint32(random.IntN(8)), MoveX: axis(input.MaxAxis), MoveY: axis(input.MaxAxis),
		LookX: axis(1500), LookY: axis(1500),
	}
}

func expectNear(t *testing.T, name string, actual, expected geom.Vec3) {
	t.Helper()
	if actual.Sub(expected).Len() > 0.02 {
		t.Errorf("%s = %v, expected %v", name, actual, expected)
	}
}

// quarterTurnRight takes 10 ticks.
var quarterTurnRight = input.State{LookX: 1571}

func TestOrbitTurnsByLookInputAndSteersThePlayer(t *testing.T) {
	run := startRun(`{"mode": "orbit", "position": [0, 2, 6], "lookAt": [0, 2, 0]}`, player, floor)
	if !run.InputScheme().CapturesPointer() {
		t.Errorf("scheme = %+v, expected it to capture the pointer", run.InputScheme())
	}
	holdInput(run, 10, quarterTurnRight)
	expectNear(t, "camera position", run.Scene().Camera().Position, geom.V(-6, 2, 0))
	holdInput(run, 60, input.State{MoveY: input.MaxAxis})
	expectNear(t, "player direction", run.Scene().Object(1).Position.Mul(geom.V(1, 0, 1)).Unit(), geom.V(1, 0, 0))
	if changes := holdInput(run, 120).Changes; len(changes) > 0 {
		t.Errorf("a scene at rest changed by %d bytes, expected 0", len(changes))
	}
}

func TestOrbitKeepsItsNearPlaneInsideARoom(t *testing.T) {
	run := startRun(`{"mode": "orbit", "position": [0, 4, 8], "lookAt": [0, 2.5, 0]}`, player, floor, room)
	random, maxDistance := rand.New(rand.NewPCG(1, 2)), float32(0)
	for range 150 {
		state := createRandomInput(random)
		for range 20 {
			holdInput(run, 1, state)
			view := run.Scene().Camera()
			halfHeight := view.Near * float32(math.Tan(math.Pi/6))
			for corner := range 4 {
				offset := geom.V(float32(corner&1*2-1)*halfHeight*16/9, float32(corner&2-1)*halfHeight, -view.Near)
				p := view.Position.Add(view.Rotation.Rotate(offset))
				if geom.Abs(p.X) >= 5 || geom.Abs(p.Z) >= 5 || p.Y <= 0 || p.Y >= 3 {
					t.Fatalf("tick %d: a corner of the near plane is at %v, expected it in the room", run.Tick(), p)
				}
			}
			maxDistance = max(maxDistance, view.Position.Sub(run.Scene().Object(1).Position).Len())
		}
	}
	if maxDistance < 6 {
		t.Errorf("greatest distance = %v, expected the camera to move out to at least 6", maxDistance)
	}
}

func TestFirstPersonHidesThePlayerAndLimitsItsPitch(t *testing.T) {
	run := startRun(`{"mode": "firstPerson", "eyeHeight": 0.5}`, player, floor)
	getForward := func() geom.Vec3 { return run.Scene().Camera().Rotation.Rotate(geom.V(0, 0, -1)) }
	expectNear(t, "initial direction", getForward(), geom.V(0, 0, -1))
	holdInput(run, 10, quarterTurnRight)
	expectNear(t, "eye", run.Scene().Camera().Position, geom.V(0, 1.5, 0))
	expectNear(t, "player direction", run.Scene().Object(1).Rotation.Rotate(geom.V(0, 0, -1)), geom.V(1, 0, 0))
	for _, look := range []int16{500, -input.MaxAxis, input.MaxAxis} {
		holdInput(run, 61, input.State{LookY: look})
		sign := float32(math.Copysign(1, float64(look)))
		expectNear(t, "direction at the limit", getForward(), geom.V(0.087, sign, 0))
	}
	if !run.Scene().Object(1).Hidden {
		t.Error("the player is visible, expected it to be hidden")
	}
}

func TestGroupKeepsEveryPlayerInView(t *testing.T) {
	const other = `{"primitive": "capsule", "position": [30, 1, -9], "player": true}`
	for _, projection := range []string{"", `, "orthographicHeight": 8`} {
		run := startRun(`{"mode": "group", "margin": 1`+projection+"}", player, other, other, floor)
		random := rand.New(rand.NewPCG(3, 4))
		for range 40 {
			states := []input.State{createRandomInput(random), createRandomInput(random), createRandomInput(random)}
			for range 30 {
				view, maxFraction := run.Scene().Camera(), float32(0)
				for index := range 3 {
					position := run.Scene().Object(run.FindPlayer(index)).Position
					p := view.Rotation.Inverse().Rotate(position.Sub(view.Position))
					halfHeight := -p.Z * float32(math.Tan(math.Pi/6))
					if projection != "" && p.Z < -view.Near {
						halfHeight = view.OrthographicHeight / 2
					}
					maxFraction = max(maxFraction, (geom.Abs(p.X)+1)/halfHeight*3/4, (geom.Abs(p.Y)+1)/halfHeight)
					if halfHeight <= 0 || maxFraction > 1.001 {
						t.Fatalf("tick %d%s: player %d is at %v, expected it in view", run.Tick(), projection, index, p)
					}
				}
				if maxFraction < 0.5 {
					t.Fatalf("tick %d%s: the players span %v of the view, expected over half",
						run.Tick(), projection, maxFraction)
				}
				holdInput(run, 1, states...)
			}
		}
		if count, changes := run.InputScheme().Players, holdInput(run, 300).Changes; count != 3 || len(changes) > 0 {
			t.Errorf("%d players and %d bytes of changes at rest, expected 3 and 0", count, len(changes))
		}
	}
}

func TestInvalidCameraSettingsAreRefused(t *testing.T) {
	for camera, expected := range map[string]string{
		`{"mode": "orbits"}`:              `camera.mode: "orbits" is unknown`,
		`{"mode": "orbit"}`:               "camera.follow: is required",
		`{"eyeHeight": 1}`:                "camera.eyeHeight: applies to",
		`{"mode": "group", "margin": -1}`: "camera.margin: -1 is not between",
	} {
		if _, err := parseLevel(camera, floor); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error = %v, expected %q", camera, err, expected)
		}
	}
}

func BenchmarkOrbit(b *testing.B) {
	run := startRun(`{"mode": "orbit"}`, player, floor, room)
	for b.Loop() {
		holdInput(run, 1, quarterTurnRight)
	}
}

package stage

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestDemoInputsFinishTheDemoWithEveryCoin(t *testing.T) {
	run := startGame(t, &checkedGame{}, DemoScene)
	inputs := testkit.Must(inputfile.Parse("inputs", DemoInputs, run.InputScheme()))
	run.playUntil(inputs, inputs.End())
	run.events = slices.DeleteFunc(run.events, func(event string) bool { return event == EventJump })
	run.expectEvents("pickup (coin-1)", "pickup (coin-2)", "pickup (coin-3)", "pickup (coin-4)", "goal (goal)")
	if actual := run.Scene().FormatText("{pickups} {deaths}"); actual != "4 0" {
		t.Errorf("pickups and deaths = %q, expected 4 and 0", actual)
	}
}

func TestPlayerWalksRunsAndJumpsAsTuned(t *testing.T) {
	run := startAmong(t, 1, floor)
	start := run.holdInput(forward, 30)
	expectNear(t, "one second's walk", run.holdInput(forward, 60).Sub(start), 0, 0, -4, 0.01)
	diagonal := sim.Input{MoveX: sim.MaxAxis, MoveY: sim.MaxAxis, Buttons: sim.Run}
	start = run.holdInput(diagonal, 30)
	expectNear(t, "one second's run", run.holdInput(diagonal, 60).Sub(start), 7/math.Sqrt2, 0, -7/math.Sqrt2, 0.01)
	if tags := run.Scene().Label(1).Tags; !slices.Equal(tags, []string{TagRunning}) {
		t.Errorf("tags = %q, expected only %q", tags, TagRunning)
	}
	maxHeight := float32(0)
	for range 120 {
		maxHeight = max(maxHeight, run.holdInput(jumping, 1).Y)
	}
	if geom.Abs(maxHeight-2.5) > 0.01 {
		t.Errorf("jump apex = %v, expected 2.5", maxHeight)
	}
	run.expectEvents(EventJump)
}

func TestMovementIsRelativeToTheFollowingCamera(t *testing.T) {
	run := startGame(t, &Game{}, []byte(`{"sequaScene": 1, "camera": {"position": [9, 4, 0], "follow": "me"},
		"objects": [{"name": "me", "primitive": "capsule", "position": [0, 1, 0], "player": true}, `+floor+`]}`))
	run.holdInput(forward, 60)
	position := run.holdInput(idle, 200)
	expectNear(t, "position after walking away from a camera on +X", position, -4, 1, 0, 0.1)
	expectNear(t, "camera offset", run.Scene().Camera().Position.Sub(position), 9, 3, 0, 1e-3)
	if result := testkit.Must(run.Step(sim.Entry{})); len(result.Changes) > 0 {
		t.Errorf("a scene at rest has %d bytes of changes, expected 0", len(result.Changes))
	}
}

func TestHazardsAndFallsRespawnThePlayer(t *testing.T) {
	run := startAmong(t, 1, floor+`, {"name": "lava", "primitive": "box", "position": [0, 0.5, -3], "hazard": true}`)
	expectNear(t, "position after a death", run.holdInput(forward, 40), 0, 1, 0, 1)
	run.expectEvents("died (lava)")
	run = startAmong(t, 1, floor+`,
		{"name": "cactus", "primitive": "box", "position": [0, 0.5, -3], "hazard": true, "solid": true}`)
	run.holdInput(forward, 40)
	run.expectEvents("died (cactus)")
	run = startAmong(t, 1, `{"primitive": "plane"}`)
	run.holdInput(forward, 100)
	run.expectEvents("died")
}

func TestTriggersEmitEnterAndExitAtAnySpeed(t *testing.T) {
	run := startAmong(t, 1, floor+`, {"name": "zone", "primitive": "box", "position": [0, 1, -3], "trigger": true}`)
	run.holdInput(forward, 45)
	run.expectEvents("enter (zone)")
	run.holdInput(forward, 45)
	run.expectEvents("enter (zone)", "exit (zone)")
	run = startGame(t, &checkedGame{}, formatLevel(floor+`,
		{"primitive": "sphere", "size": [0.1, 0.1, 0.1], "position": [0, 90, 0], "player": true},
		{"name": "sheet", "mesh": "kit.glb#Flat", "position": [0, 9, 0], "trigger": true}`))
	run.holdInput(idle, 300)
	run.expectEvents("enter (sheet)", "exit (sheet)")
}

func TestPathsFollowKeysAndPoints(t *testing.T) {
	const keys = `"keys": [{"time": 0, "position": [0, 0, 0]}, {"time": 1, "position": [6, 0, 0]}]`
	const points = `"points": [[0, 0, 0], [3, 0, 0], [3, 0, 4]], "speed": 2, "wait": 1`
	for path, expectedByTick := range map[string]map[int]geom.Vec3{
		keys:                          {30: {X: 3}, 70: {X: 1}},
		keys + `, "loop": "pingpong"`: {30: {X: 3}, 70: {X: 5}, 130: {X: 1}},
		keys + `, "loop": "once"`:     {500: {X: 6}},
		points: {
			60: {}, 120: {X: 2}, 200: {X: 3}, 360: {X: 3, Z: 4}, 450: {X: 3, Z: 2}, 700: {},
		},
		points + `, "loop": "repeat"`: {465: {X: 1.5, Z: 2}},
	} {
		for tick, expected := range expectedByTick {
			run := startAmong(t, 1.5, `{"primitive": "box", "size": [2, 1, 2], "path": {`+path+`}}`)
			expectNear(t, fmt.Sprintf("passenger at tick %d of %s", tick, path), run.holdInput(idle, tick),
				expected.X, 1.5, expected.Z, 0.11)
		}
	}
	run := startAmong(t, 1.5, `{"primitive": "box", "size": [9, 1, 9], "position": [-3, 0, 0],
		"path": {"keys": [{"time": 0.5}, {"time": 4.5, "rotation": [0, 0.866025, 0, 0.5]}]}}`)
	expectNear(t, "passenger after a quarter of 120°", run.holdInput(idle, 90), -3+3*0.866025, 1.5, -1.5, 0.002)
}

func TestWrappingHazardPathDoesNotSweepBack(t *testing.T) {
	run := startAmong(t, 1, floor+`, {"primitive": "sphere", "hazard": true, "path": {"keys": [
		{"time": 0, "position": [-9, 1, 0]}, {"time": 0.5, "position": [0, 9, 0]},
		{"time": 1, "position": [9, 1, 0]}]}}`)
	run.holdInput(idle, 200)
	run.expectEvents()
}

func TestCheckpointMovesTheStart(t *testing.T) {
	run := startAmong(t, 1, floor+`, {"name": "flag", "primitive": "box", "position": [0, 0, -3], "checkpoint": true},
		{"name": "lava", "primitive": "box", "position": [0, 0.5, -8], "hazard": true}`)
	run.holdInput(forward, 110)
	expectNear(t, "position after a death", run.holdInput(idle, 30), 0, 1, -3, 0.2)
	run.expectEvents("checkpoint (flag)", "died (lava)")
}

func TestAirJumpsAreLimitedUntilLanding(t *testing.T) {
	run := startGame(t, &checkedGame{},
		formatLevel(`{"primitive": "capsule", "position": [0, 1, 0], "player": {"airJumps": 1}}, `+floor))
	for range 2 {
		run.holdInput(idle, 90)
		for range 2 {
			run.holdInput(jumping, 20)
			run.holdInput(idle, 1)
		}
		expectNear(t, "apex of a double jump", run.holdInput(jumping, 1), 0, 4, 0, 0.02)
	}
	run.expectEvents(EventJump, EventJump, EventJump, EventJump)
}

func TestFallingPlatformDropsAndReturns(t *testing.T) {
	run := startAmong(t, 1.5, `{"primitive": "box", "size": [2, 1, 2], "fall": {"delay": 1, "respawn": 2}},
		{"primitive": "plane", "size": [9, 0, 9], "position": [0, -9, 0]}`)
	expectNear(t, "position during the delay", run.holdInput(idle, 60), 0, 1.5, 0, 0)
	expectNear(t, "position after the fall", run.holdInput(idle, 115), 0, -8, 0, 1e-3)
	run.holdInput(idle, 10)
	expectNear(t, "platform after its return", run.Scene().Object(2).Position, 0, 0, 0, 0)
	run.expectEvents()
}

func TestEachPlayerFollowsItsOwnInput(t *testing.T) {
	run := startAmong(t, 1, floor+`, {"primitive": "capsule", "position": [-3, 1, 0], "player": {"walkSpeed": 2}},
		{"name": "coin", "primitive": "sphere", "position": [-1.5, 1, 0], "pickup": true}`)
	for range 60 {
		run.stepPlayers(input.Players{forward, rightward})
	}
	expectNear(t, "player 0", run.getPosition(), 0, 1, -4, 0.3)
	expectNear(t, "player 1", run.Scene().Object(3).Position, -1, 1, 0, 0.1)
	run.expectEvents("pickup (coin)")
}

func TestEmbeddingGameLaunchesThePlayerAndSpawnsSolids(t *testing.T) {
	game := &checkedGame{afterStep: func(g *checkedGame, w *sim.World) {
		switch w.Tick() {
		case 5:
			g.Player(0).Velocity.Y = 15
		case 40:
			visual, _ := w.Level().MeshVisual("kit.glb#Box")
			w.SetTag(w.Spawn("", scene.At(geom.V(0, 2, 0)), visual), TagSolid, true)
		}
	}}
	run := startGame(t, game, formatLevel(`{"primitive": "capsule", "position": [0, 1, 0], "player": true}, `+floor+
		`, {"mesh": "kit.glb#Box", "position": [9, 0, 9]}`))
	expectNear(t, "position on the spawned mesh", run.holdInput(idle, 120), 0, 3.5, 0, 1e-3)
}

func TestPlatformCarriesAPlayerThatAGameAlsoMoves(t *testing.T) {
	game := &checkedGame{afterStep: func(_ *checkedGame, w *sim.World) {
		player, _ := w.Get(1)
		w.SetPosition(1, player.Position.Add(geom.V(0, 0, 0.01)))
	}}
	run := startGame(t, game, formatLevel(`{"primitive": "capsule", "position": [0, 1.5, 0], "player": true},
		{"primitive": "box", "size": [3, 1, 3], "move": {"to": [6, 2, 0], "seconds": 1, "wait": 0.5}}`))
	expectNear(t, "position", run.holdInput(idle, 100), 6, 3.5, 1, 0.01)
}

func TestBehaviorErrorsNameTheFieldAndTheValue(t *testing.T) {
	const player = `"player": true}, {"primitive": "box", `
	for fields, expected := range map[string]string{
		`"player": {"stepHeight": -1}`:               "player.stepHeight: -1 is not between 0 and 100",
		`"player": true, "hazard": true`:             "player: the player cannot also",
		strings.Repeat(player, 8) + `"player": true`: "objects[8].player: this is player 9; the limit is 8",
		`"path": {}`: `path: needs either "keys" or "points"`,
		`"path": {"keys": [{"time": 1}, {"time": 1}]}`:         "path.keys[1].time: 1 must be greater than",
		`"path": {"keys": [{}]}`:                               "path.keys[0].time: is required",
		`"path": {"keys": [{"time": 1}], "speed": 1}`:          `path.keys: cannot be combined with "speed"`,
		`"path": {"points": [[0, 0, 0]], "loop": "bounce"}`:    `path.loop: "bounce" is not one of`,
		`"path": {"points": [[0, 0, 0]], "speed": 0}`:          "path.speed: 0 is not between",
		`"path": {"points": [[0, 2e7, 0]]}`:                    "path.points[0]: each number must be within",
		`"path": {"points": [[0, 0, 0]]}, "fall": true`:        "fall: cannot be combined",
		`"path": {"points": [[0,0,0]]}, "move":{"to":[0,0,0]}`: `path: cannot be combined with "move"`,
	} {
		err := new(Game).CheckLevel(loadLevel(formatLevel(`{"primitive": "box", ` + fields + "}")))
		if err == nil || !strings.HasPrefix(err.Error(), "test:1:") || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error = %v, expected a location and %q", fields, err, expected)
		}
	}
}

func BenchmarkDemoTick(b *testing.B) {
	run := startGame(b, &Game{}, DemoScene)
	inputs := inputfile.GenerateRandomInputs(1, 1<<16)
	for b.Loop() {
		testkit.Must(run.Step(sim.Entry{Inputs: inputs.HeldAt(run.Tick() % (1 << 16))}))
	}
}

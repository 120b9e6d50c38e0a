package stage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
)

func TestPlayerLandsOnEveryColliderKind(t *testing.T) {
	const tilted, onItsSide = `"rotation": [0.258819, 0, 0, 0.965926]`, `"rotation": [0, 0, 0.7071, 0.7071]`
	for object, height := range map[string]float32{
		`"primitive": "box", "size": [4, 2, 4]`:                                            2,
		`"primitive": "box", "size": [3, 9, 9], ` + onItsSide:                              2.5,
		`"primitive": "plane", "size": [9, 7, 9]`:                                          1,
		`"primitive": "plane", "size": [9, 0, 9], ` + tilted:                               0.5 + 0.5/0.866025,
		`"primitive": "sphere", "size": [4, 4, 4]`:                                         3,
		`"primitive": "sphere", "size": [1, 9, 5], ` + onItsSide:                           1.5,
		`"primitive": "capsule", "size": [2, 6, 2]`:                                        4,
		`"primitive": "capsule", "size": [2, 6, 2], ` + onItsSide:                          2,
		`"primitive": "box", "size": [4, 2, 4], "scale": [1, -3, 0.5]`:                     4,
		`"mesh": "kit.glb#Box", "scale": [4, -6, 4]`:                                       4,
		`"mesh": "kit.glb#Box", "collider": "convex", "visible": false`:                    1.5,
		`"mesh": "kit.glb#Flat", "rotation": [1, 0, 0, 0]`:                                 1,
		`"primitive": "box", "collider": [{"mesh": "kit.glb#Box", "position": [0, 2, 0]}]`: 3.5,
	} {
		run := startAmong(t, 90, "{"+object+"}")
		expectNear(t, "position after a fall onto "+object, run.holdInput(idle, 300), 0, height, 0, 0.01)
		if result, _ := run.Step(sim.Entry{}); len(result.Changes) > 0 || run.isAirborne() {
			t.Errorf("%s: %d bytes of changes and airborne = %v, expected rest",
				object, len(result.Changes), run.isAirborne())
		}
	}
}

func TestWallsAndSteepSlopesStopThePlayer(t *testing.T) {
	running := sim.Input{MoveY: sim.MaxAxis, Buttons: sim.Run}
	const plane = floor + `, {"primitive": "plane", "size": [9, 0, 30], "position": [0, 0, -3], "rotation": `
	expectNear(t, "position at a wall of no thickness",
		startAmong(t, 1, plane+`[0.7071, 0, 0, 0.7071]}`).holdInput(running, 120), 0, 1, -2.5, 0.01)
	expectNear(t, "position at a slope of 60°",
		startAmong(t, 1, plane+`[0.5, 0, 0, 0.866]}`).holdInput(running, 200), 0, 1, -2.711, 0.01)
	run := startAmong(t, 1, plane+`[0.382683, 0, 0, 0.92388]}`)
	start := run.holdInput(running, 40)
	expectNear(t, "one second up a slope of 45°", run.holdInput(running, 60).Sub(start), 0, 7, -7, 0.01)
	running.MoveY = -sim.MaxAxis
	for range 90 {
		if position := run.holdInput(running, 1); run.isAirborne() {
			t.Fatalf("the player is airborne at %v on the way down, expected it on the ground", position)
		}
	}
}

func TestSeamsDoNotSlowOrDeflectThePlayer(t *testing.T) {
	var tiles strings.Builder
	for i := range 12 {
		fmt.Fprintf(&tiles, `{"primitive": "box", "size": [4, 1, 0.7], "position": [0, -0.5, %g]},
			{"mesh": "kit.glb#Box", "scale": [1, 4, 0.7], "position": [1, 2, %[1]g]}, `, -0.7*float64(i))
	}
	meshes := `{"mesh": "kit.glb#Flat"}, {"mesh": "kit.glb#Flat", "position": [0.5, 0, 0], "rotation": [0, 0, 1, 1]}`
	diagonal := sim.Input{MoveX: sim.MaxAxis, MoveY: sim.MaxAxis}
	for _, objects := range []string{strings.TrimSuffix(tiles.String(), ", "), meshes} {
		run, reference := startAmong(t, 1, objects), startAmong(t, 1, floor+
			`, {"primitive": "box", "size": [1, 4, 99], "position": [1, 2, 0]}`)
		for tick := range 140 {
			expected := reference.holdInput(diagonal, 1)
			expectNear(t, fmt.Sprint("position at tick ", tick), run.holdInput(diagonal, 1), 0, 1, expected.Z, 0.002)
		}
	}
}

func TestPlatformsCarryThePlayer(t *testing.T) {
	for _, to := range []geom.Vec3{{X: 6, Z: 2}, {Y: 9}, {X: -3, Y: -9}} {
		run := startAmong(t, 1.5, fmt.Sprintf(
			`{"primitive": "box", "size": [2, 1, 2], "move": {"to": [%v, %v, %v], "seconds": 1, "wait": 0.5}}`,
			to.X, to.Y, to.Z))
		expectNear(t, "position at the far end", run.holdInput(idle, 100), to.X, to.Y+1.5, to.Z, 0.01)
		expectNear(t, "position after the return", run.holdInput(idle, 90), 0, 1.5, 0, 0.01)
	}
	run := startAmong(t, 1.5, `{"primitive": "box", "size": [9, 1, 9], "position": [-3, 0, 0], "spin": {}}`)
	expectNear(t, "position after a quarter turn", run.holdInput(idle, 61), -3, 1.5, -3, 0.02)
}

func TestFastThinWallPushesThePlayer(t *testing.T) {
	run := startAmong(t, 1, floor+`, {"primitive": "plane", "size": [9, 0, 9], "position": [-20, 0, 0],
		"rotation": [0, 0, 1, 1], "move": {"to": [20, 0, 0], "seconds": 0.2, "wait": 0.5}}`)
	expectNear(t, "position ahead of the wall", run.holdInput(idle, 60), 20.5, 1, 0, 0.01)
	run.expectEvents()
}

func TestPlayerRestsInAWedgeAndJumpsOut(t *testing.T) {
	run, _ := startCase(t, "wedge")
	expectNear(t, "position at rest", run.holdInput(idle, 200), 0, 1.5, 0, 0.001)
	expectNear(t, "position after pushing into one side", run.holdInput(rightward, 60), 0, 1.5, 0, 0.001)
	expectNear(t, "apex of the jump", run.holdInput(jumping, 21), 0, 3, 0, 0.1)
	run.expectEvents(EventJump)
}

func TestPressCrushesThePlayerOnce(t *testing.T) {
	run, _ := startCase(t, "press")
	for range 600 {
		if position := run.holdInput(idle, 1); geom.Abs(position.Y-1) > 0.01 {
			t.Fatalf("position = %v at tick %d, expected y = 1", position, run.Tick())
		}
	}
	run.expectEvents("died (press)")
}

func TestElevatorCrushesThePlayerAgainstACeiling(t *testing.T) {
	run := startAmong(t, 1.5, `{"name": "elevator", "primitive": "box", "size": [2, 1, 2], "move": {"to": [0, 4, 0]}},
		{"name": "ceiling", "mesh": "kit.glb#Flat", "position": [0, 5, 0]}`)
	run.holdInput(idle, 80)
	run.expectEvents("died (elevator)")
}

func TestSlopedCeilingStopsThePlayer(t *testing.T) {
	run, inputs := startCase(t, "sloped-ceiling")
	expectNear(t, "position", run.playUntil(inputs, 300), 5.98, 1, 0, 0.005)
}

func TestPlayerClimbsAndDescendsStairsOnTheGround(t *testing.T) {
	for _, speed := range []int16{sim.MaxAxis, sim.MaxAxis / 10} {
		run, _ := startCase(t, "stairs")
		tickCount := 90 * int(sim.MaxAxis/speed)
		for _, direction := range []int16{1, -1} {
			for range tickCount {
				if position := run.holdInput(sim.Input{MoveX: direction * speed}, 1); run.isAirborne() {
					t.Fatalf("speed %d: the player is airborne at %v, expected it on the ground",
						direction*speed, position)
				}
			}
			if direction > 0 {
				expectNear(t, "position at the top", run.getPosition(), 5.9, 2.2, 0, 0.15)
			}
		}
		expectNear(t, "position at the bottom", run.getPosition(), 0, 1, 0, 0.5)
	}
}

func TestStepHeightLimitsTheStepsClimbed(t *testing.T) {
	for _, test := range []struct {
		tuning    string
		height    float32
		isClimbed bool
	}{
		{"true", 0.3, true}, {"true", 0.31, false}, {"true", 0.45, false}, {`{"stepHeight": 0}`, 0.2, false},
		{`{"stepHeight": 0.8}`, 0.8, true}, {`{"stepHeight": 0.8}`, 0.82, false},
	} {
		for _, shape := range []string{`"primitive": "box"`, `"mesh": "kit.glb#Box"`} {
			run := startGame(t, &checkedGame{}, formatLevel(fmt.Sprintf(
				`{"primitive": "capsule", "position": [0, 1, 0], "player": %s}, %s,
				{%s, "scale": [20, %v, 20], "position": [12, 0, 0]}`, test.tuning, floor, shape, 2*test.height)))
			if position := run.holdInput(rightward, 90); (position.X > 2) != test.isClimbed {
				t.Errorf("%+v, %s: position = %v, expected the step climbed = %v",
					test, shape, position, test.isClimbed)
			}
		}
	}
}

func TestJumpOnAMovingPlatformLandsOnIt(t *testing.T) {
	run, inputs := startCase(t, "ferry")
	expectNear(t, "position at the far end", run.playUntil(inputs, 200), 0, 1, -12, 0.4)
	run.expectEvents(EventJump)
}

func TestHazardsAreSwept(t *testing.T) {
	run, _ := startCase(t, "fast-hazard")
	run.holdInput(idle, 60)
	run.expectEvents("died (dart)")
	run = startGame(t, &checkedGame{}, formatLevel(floor+`,
		{"primitive": "sphere", "size": [0.3, 0.3, 0.3], "position": [0, 90, 0], "player": true},
		{"name": "laser", "primitive": "plane", "position": [0, 9.5, 0], "hazard": true}`))
	run.holdInput(idle, 200)
	run.expectEvents("died (laser)")
	run = startAmong(t, 1, floor+`, {"name": "blade", "primitive": "box", "size": [0.05, 0.05, 20],
		"position": [9, 1, 0], "hazard": true, "spin": {"degPerSecond": 3600}}`)
	run.holdInput(idle, 2)
	run.expectEvents("died (blade)")
}

func TestSpeedIsAccurateFarFromTheOrigin(t *testing.T) {
	run, inputs := startCase(t, "far-from-origin")
	expected := startAmong(t, 1, floor).playUntil(inputs, 180).X
	expectNear(t, "walk at 2,200 km", run.playUntil(inputs, 180).Sub(geom.V(2.2e6, 0, 0)), expected, 1, 0, expected/100)
	run = startGame(t, &checkedGame{}, formatLevel(`{"primitive": "capsule", "position": [1e5, 1, 0], "player": true},
		{"mesh": "kit.glb#Box", "scale": [40, 1, 40], "position": [1e5, -0.5, 0]}`))
	expectNear(t, "walk at 100 km", run.playUntil(inputs, 180).Sub(geom.V(1e5, 0, 0)), expected, 1, 0, 0.005)
}

func TestHazardCrossingTheStartKillsOncePerPass(t *testing.T) {
	run := startAmong(t, 1, floor+`,
		{"name": "patrol", "primitive": "box", "position": [-6, 1, 0], "hazard": true, "move": {"to": [6, 1, 0]}}`)
	run.holdInput(idle, 120)
	run.expectEvents("died (patrol)")
	run.holdInput(idle, 120)
	run.expectEvents("died (patrol)", "died (patrol)")
}

func TestPlayerThatStartsInsideASolidIsFreed(t *testing.T) {
	expectNear(t, "start in a floor", startAmong(t, 0, floor).holdInput(idle, 30), 0, 1, 0, 0.01)
	expectNear(t, "start in a mesh", startAmong(t, 0.1, `{"mesh": "kit.glb#Flat"}`).holdInput(idle, 30), 0, 1, 0, 0.01)
	run := startAmong(t, 0, `{"primitive": "box", "size": [1e4, 1e4, 1e4]}`)
	run.holdInput(idle, 10)
	if slices.Contains(run.events, EventDied) {
		t.Errorf("events = %q after a start in a huge box, expected none", run.events)
	}
	run = startGame(t, &Game{}, formatLevel(`{"primitive": "capsule", "player": true},
		{"primitive": "sphere", "size": [1e7, 1e7, 1e7], "scale": [10, 9, 10]}`))
	if position := run.holdInput(forward, 10); position.Y < 4.49e7 {
		t.Errorf("position = %v after a start in the largest ellipsoid, expected it above y = 4.5e7", position)
	}
}

func TestHugeScaledSizeIsRefusedAtLoad(t *testing.T) {
	_, err := level.Parse("test",
		formatLevel(`{"primitive": "box", "size": [1e7, 1e7, 1e7], "scale": [1e7, 1e7, 1e7]}`))
	if err == nil || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("error = %v, expected one that names the limit", err)
	}
}

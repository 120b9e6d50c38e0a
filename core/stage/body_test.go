package stage_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

const pusher = `{"name": "player", "primitive": "capsule", "position": [0, 1, 0], "player": true},`

// bodyRun is a run of the built-in game on a floor at y = 0.
type bodyRun struct {
	*sim.Sim
	setup  sim.Setup
	events []string
}

func loadBodyLevel(objects, joints, script string) (*level.Level, error) {
	script = cmp.Or(script, "def start(self, world): pass")
	text := `{"sequaScene": 1, "script": "rules.star", "joints": [` + joints + `], "objects": [
		{"name": "floor", "primitive": "box", "size": [40, 1, 40], "position": [0, -0.5, 0]},` + objects + `]}`
	files := fstest.MapFS{
		"rules.star": {Data: []byte(script)}, "rock.glb": {Data: glb.Encode(glb.NewBox("rock", [3]float32{1, 1, 1}))},
	}
	return level.Load("bodies.json", []byte(text), project.EmbeddedFiles{FS: files})
}

func startBodyRun(objects, joints, script string) *bodyRun {
	setup := sim.Setup{Game: new(stage.Game), Level: testkit.Must(loadBodyLevel(objects, joints, script))}
	return &bodyRun{Sim: testkit.Must(sim.New(setup)), setup: setup}
}

func (r *bodyRun) runTicks(count int, moveX int16) {
	var entry sim.Entry
	entry.Inputs[0].MoveX = moveX
	for range count {
		for _, event := range testkit.Must(r.Step(entry)).Events {
			r.events = append(r.events, event.Name+":"+event.Subject)
		}
	}
}

func (r *bodyRun) expectPosition(t *testing.T, name string, expected geom.Vec3, tolerance float32) {
	t.Helper()
	if object, _ := r.World().Get(r.World().Find(name)); !(object.Position.Sub(expected).Len() <= tolerance) {
		t.Errorf("position of %s = %v, expected %v ± %v", name, object.Position, expected, tolerance)
	}
}

func (r *bodyRun) expectEvents(t *testing.T, expected ...string) {
	t.Helper()
	if !slices.Equal(r.events, expected) {
		t.Errorf("events = %q, expected %q", r.events, expected)
	}
}

func TestPlayerPushesOnlyWhatItsForceMoves(t *testing.T) {
	for body, distance := range map[string]float32{`{"mass": 1}`: 10.5, `true`: 9, `{"mass": 10000}`: 0} {
		r := startBodyRun(pusher+`{"name": "crate", "primitive": "box", "position": [2, 0.5, 0], "body": `+body+`}`,
			"", "")
		r.runTicks(180, 32767)
		r.expectPosition(t, "crate", geom.V(2+distance, 0.5, 0), 0.02+distance/6)
		r.expectEvents(t)
	}
}

func TestPlayerTipsASeeSawAndStandsOnIt(t *testing.T) {
	r := startBodyRun(`{"name": "player", "primitive": "capsule", "position": [2, 1.8, 0], "player": true},
		{"name": "plank", "primitive": "box", "size": [6, 0.2, 1], "position": [0, 0.6, 0], "body": {"mass": 40}}`,
		`{"type": "hinge", "body": "plank", "axis": [0, 0, 1]}`, "")
	r.runTicks(240, 0)
	r.expectPosition(t, "player", geom.V(2, 1.37, 0), 0.1)
	r.expectEvents(t)
}

func TestBodyNeverCrushesAPlayer(t *testing.T) {
	r := startBodyRun(pusher+`{"name": "crate", "primitive": "box", "position": [0, 20, 0], "body": true}`, "", "")
	r.runTicks(180, 0)
	r.expectPosition(t, "player", geom.V(0, 1, 0), 0.01)
	r.runTicks(120, 32767)
	r.expectPosition(t, "player", geom.V(7.9, 1, 0), 0.5)
	r.expectEvents(t)
}

func TestBodySetsOffTriggersAndIsLostBelowTheWorld(t *testing.T) {
	r := startBodyRun(`{"name": "gate", "primitive": "box", "size": [1, 0.01, 1], "position": [30, -9, 0],
		 "trigger": true},
		{"name": "pad", "primitive": "box", "trigger": true},
		{"name": "rock", "mesh": "rock.glb", "position": [0, 3, 0], "body": true},
		{"name": "ball", "primitive": "sphere", "position": [30, 0, 0], "body": {"velocity": [0, -200, 0]}}`, "", "")
	r.runTicks(120, 0)
	r.expectPosition(t, "rock", geom.V(0, 0.5, 0), 0.005)
	r.World().SetPosition(r.World().Find("pad"), geom.V(9, 0, 0))
	r.runTicks(1, 0)
	r.expectEvents(t, "enter:gate", "exit:gate", "lost:ball", "enter:pad", "exit:pad")
	if id := r.World().Find("ball"); id != 0 {
		t.Errorf("ID of the lost ball = %v, expected 0", id)
	}
}

func TestPlatformCarriesABodyAndAJoint(t *testing.T) {
	r := startBodyRun(`{"name": "lift", "primitive": "box", "size": [4, 1, 4], "position": [0, 3, 0],
		 "move": {"to": [4, 6, 0], "seconds": 4, "wait": 5}},
		{"name": "crate", "primitive": "box", "position": [0, 4, 0], "body": true},
		{"name": "lamp", "primitive": "sphere", "position": [0, 1, 0], "body": true}`,
		`{"type": "fixed", "body": "lamp", "to": "lift"}`, "")
	for lift := r.World().Find("lift"); r.Tick() < 900; r.runTicks(1, 0) {
		if object, _ := r.World().Get(lift); object.Position.X == 4 {
			break
		}
	}
	r.runTicks(60, 0)
	r.expectPosition(t, "crate", geom.V(4, 7, 0), 0.05)
	r.expectPosition(t, "lamp", geom.V(4, 4, 0), 0.01)
	r.World().Destroy(r.World().Find("lift"))
	r.runTicks(180, 0)
	r.expectPosition(t, "lamp", geom.V(4, 0.5, 0), 3)
}

func TestScriptDrivesBodies(t *testing.T) {
	r := startBodyRun(`{"name": "wheel", "primitive": "box", "position": [5, 3, 0], "body": {"mass": 1}}`,
		`{"name": "axle", "type": "hinge", "body": "wheel", "axis": [0, 1, 0]}`, `
def start(self, world):
    ball = world.spawn("sphere", [0, 0.6, 0], name = "ball")
    world.add_body(ball, mass = 2)
    world.apply_impulse(ball, [0, 10, 0])
    world.set_motor("axle", 2, 100)

def step(self, world):
    ball = world.find("ball")
    if world.tick() == 30:
        world.emit("spin%d" % int(world.body(world.find("wheel")).angular_velocity.y + 0.5))
    for contact in world.contacts(ball):
        if contact.began and contact.normal.y > 0.9:
            world.emit("hit%d" % int(contact.speed + 0.5), contact.other)
`)
	r.runTicks(120, 0)
	r.expectEvents(t, "spin2:", "hit5:floor")
}

func TestInvalidBodiesAndJointsAreRefusedByName(t *testing.T) {
	const crate = `{"name": "crate", "primitive": "box", "body": true}`
	for _, test := range [][3]string{
		{`{"name": "crate", "primitive": "plane", "body": true}`, "", `crate.*needs a volume`},
		{`{"name": "crate", "primitive": "box", "scale": [1, 0, 1], "body": true}`, "", `crate.*needs a volume`},
		{`{"name": "crate", "primitive": "box", "collider": "none", "body": true}`, "", `crate.*needs a volume`},
		{`{"name": "crate", "primitive": "box", "body": {"mass": 0}}`, "", `body.mass: .*crate.*0 is not between`},
		{`{"name": "crate", "primitive": "box", "body": true, "player": true}`, "", `crate.*combined with "player"`},
		{crate, `{"type": "fixed", "body": "crate", "to": "nothing"}`, `joints[0].to: no object is named "nothing"`},
		{crate, `{"type": "fixed", "body": "floor"}`, `joints[0].body: object "floor" has no "body"`},
		{crate, `{"type": "hinge", "body": "crate", "axis": [0, 0, 0]}`, `joints[0].axis: [0 0 0] has no direction`},
	} {
		_, err := loadBodyLevel(test[0], test[1], "")
		for part := range strings.SplitSeq(test[2], ".*") {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("error = %v, expected it to contain %q", err, part)
			}
		}
	}
}

func TestBodiesResumeExactlyFromAnyTick(t *testing.T) {
	objects := pusher + `{"primitive": "box", "size": [3, 1, 3], "position": [9, 0, 0], "move": {"to": [6, 1, 2]}},
		{"name": "zone", "primitive": "box", "size": [3, 3, 3], "position": [5, 1, 0], "trigger": true},
		{"name": "plank", "primitive": "box", "size": [4, 0.2, 1], "position": [4, 2, 0], "body": {"mass": 9}},
		{"name": "sleeper", "mesh": "rock.glb", "position": [-9, 0.5, 0], "body": true}`
	for i := range 24 {
		objects += fmt.Sprintf(`, {"primitive": %q, "position": [%v, %v, %v], "body": {"mass": 5, "restitution": 0.2}}`,
			[]string{"box", "sphere", "capsule"}[i%3], 2+float64(i%6)*1.4, 4+i/6*3, float64(i%5)/9)
	}
	r := startBodyRun(objects, `{"type": "hinge", "body": "plank", "to": "floor", "axis": [0, 0, 1]}`, "")
	advance := func(run *bodyRun) {
		switch w := run.World(); w.Tick() {
		case 50:
			w.Destroy(8)
			visual := scene.Visual{Primitive: scene.Box, Size: geom.V(1, 1, 1)}
			testkit.Check(w.AddBody(w.Spawn("", scene.At(geom.V(-9, 3, 0)), visual), physics.DefaultSettings()))
		case 100:
			w.SetTransform(9, scene.Transform{Position: geom.V(0, 9, 0), Scale: geom.V(2, 1, 1)})
		}
		run.runTicks(1, 20000)
	}
	const tickCount, replayedCount = 200, 6
	var checksums []uint64
	var snapshots [][]byte
	states := make([]sim.SavedState, tickCount)
	for tick := range tickCount {
		checksums, snapshots = append(checksums, r.Checksum()), append(snapshots, r.Snapshot())
		r.SaveState(&states[tick])
		advance(r)
	}
	for i := range tickCount - replayedCount {
		tick := i * 37 % (tickCount - replayedCount)
		r.LoadState(&states[tick])
		restored := &bodyRun{Sim: testkit.Must(sim.Restore(r.setup, snapshots[tick]))}
		for name, run := range map[string]*bodyRun{"LoadState": r, "Restore": restored} {
			for range replayedCount {
				advance(run)
			}
			if actual, expected := run.Checksum(), checksums[tick+replayedCount]; actual != expected {
				t.Fatalf("checksum after %s at tick %d = %x, expected %x", name, tick, actual, expected)
			}
		}
	}
}

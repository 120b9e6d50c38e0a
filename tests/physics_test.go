package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

func TestExportedBodiesSettleWhereGodotsDo(t *testing.T) {
	u := newExportUser(t)
	u.exportLevel("bodies.tscn", u.resolvePath("level.json")).expectExit(0, "8 exported, 1 left out", "Slider")
	args := strings.Fields("--headless --fixed-fps 60 --path project -s settle_bodies.gd --")
	u.startProgram(godot, append(args, u.resolvePath("positions.json"))...).expectExit(0)
	var expectedPositions map[string][3]float32
	Check(json.Unmarshal(u.readFile("positions.json"), &expectedPositions))
	if len(expectedPositions) != 7 {
		t.Fatalf("positions = %v, expected 7", expectedPositions)
	}
	played := Must(level.Parse("level.json", u.readFile("level.json")))
	run := Must(sim.New(sim.Setup{Game: new(stage.Game), Level: played}))
	for range 400 {
		Must(run.Step(sim.Entry{}))
	}
	for name, expected := range expectedPositions {
		if object, _ := run.World().Get(run.World().Find(name)); object.Position.Sub(geom.VecOf(expected)).Len() > 0.1 {
			t.Errorf("position of %s = %v, expected %v", name, object.Position, expected)
		}
	}
	crate := run.Level().Object(run.World().Find("Crate")).Body
	if crate.Mass != 7 || crate.Friction != 0.25 || crate.Restitution != 0.5 {
		t.Errorf("body of Crate = %+v, expected mass 7, friction 0.25 and restitution 0.5", crate)
	}
}

// recordBodies records 500 bodies of every kind of shape on a mesh, with joints, a platform and a player.
// It checks the pinned hash of the final scene, and runs the self-test. A replay on another CPU
// then has to reproduce the recorded hashes.
func (u *user) recordBodies(file string) {
	const pinnedChecksum = 0x235e2e8e2926db6
	u.writeFile("bodies/terrain.glb", string(glb.Encode(glb.NewTerrain("terrain", 40, 1, 0))))
	u.writeFile("bodies/rock.glb", string(glb.Encode(glb.NewBox("rock", [3]float32{1, 0.7, 0.5}))))
	shapes := []string{
		`"primitive": "box"`, `"primitive": "sphere"`, `"primitive": "capsule", "size": [0.6, 1.2, 0.6]`,
		`"mesh": "rock.glb"`, `"primitive": "sphere", "size": [1, 0.6, 0.8]`,
		`"primitive": "box", "collider": [{"primitive": "box"}, {"primitive": "sphere", "position": [0, 0.3, 0]}]`,
	}
	objects := `{"mesh": "terrain.glb"}, {"primitive": "capsule", "position": [0, 1, 8], "player": true},
		{"primitive": "box", "size": [9, 1, 1], "spin": {}}`
	for i := range 500 {
		objects += fmt.Sprintf(`, {"name": "body%d", %s, "position": [%de-2, %de-1, %de-2],
			"body": {"restitution": 0.%d}}`,
			i, shapes[i%len(shapes)], 130*(i%10-5)+i%7, 13+14*(i/100), 130*(i/10%10-5)+i%11, i%4)
	}
	u.writeFile("bodies/level.json", `{"sequaScene": 1, "objects": [`+objects+`], "joints": [
		{"type": "fixed", "body": "body0", "to": "body1"}, {"type": "distance", "body": "body2", "to": "body3"},
		{"type": "hinge", "body": "body4", "axis": [1, 0, 1], "limits": [-30, 30]}]}`)
	u.writeFile("bodies/inputs.jsonl", `{"tick": 1, "moveY": -32767}`+"\n"+`{"tick": 120, "moveY": -32767}`)
	u.startCommand("sequa-core capture bodies/level.json --inputs bodies/inputs.jsonl" + recordOnly + file).
		expectExit(0)
	u.startCommand("sequa-core verify --self-test "+file).expectExit(0, "120 ticks")
	played := Must(level.Load("level.json", u.readFile("bodies/level.json"), directoryFiles(u.resolvePath("bodies"))))
	run := Must(sim.New(sim.Setup{Game: new(stage.Game), Level: played}))
	for range 120 {
		Must(run.Step(sim.Entry{Inputs: input.Players{{MoveY: -32767}}}))
	}
	if actual := run.SceneChecksum(); actual != pinnedChecksum {
		u.Errorf("scene checksum = %#x, expected %#x", actual, uint64(pinnedChecksum))
	}
}

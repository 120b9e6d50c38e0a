package level_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// formatSecondObject returns a scene file that has objects[1] on line 3, starting at column 1.
func formatSecondObject(object string) string {
	return "{\"sequaScene\": 1, \"objects\": [\n{\"primitive\": \"box\", \"name\": \"crate\"},\n" + object + "]}"
}

// formatSecondBox returns a scene file whose objects[1] is a box with more fields, starting at line 3, column 22.
func formatSecondBox(fields string) string {
	return formatSecondObject(`{"primitive": "box", ` + fields + "}")
}

func formatTopLevel(fields string) string { return `{"sequaScene": 1, "objects": [], ` + fields + "}" }

func expectError(t *testing.T, subject string, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("%.150s: error = %v, expected %s", subject, err, expected)
	}
}

func TestErrorNamesLineColumnAndField(t *testing.T) {
	for _, testCase := range [][2]string{
		{formatSecondObject(`{"primitive": "cube"}`),
			`f:3:2: objects[1].primitive: "cube" is not one of box, sphere, capsule, plane`},
		{formatSecondObject(`{"name": "é", "size": 2}`),
			`f:3:15: objects[1].size: must be an array of 3 numbers, not a number`},
		{formatSecondObject(`{}`), `f:3:1: objects[1].primitive: is required`},
		{formatSecondBox(`"postion": [0,0,0]`),
			`f:3:22: objects[1].postion: this key is unknown; did you mean "position"?`},
		{formatSecondBox(`"pikup": true`), `f:3:22: objects[1].pikup: this key is unknown; did you mean "pickup"?`},
		{formatSecondBox(`"primitive": "box"`), `f:3:22: objects[1].primitive: this key is given twice`},
		{formatSecondBox(`"goal": true, "goal": true`), `f:3:36: objects[1].goal: this key is given twice`},
		{formatSecondBox(`"size": [1, 2]`), `f:3:22: objects[1].size: must be an array of 3 numbers`},
		{formatSecondBox(`"size": [1, null, 2]`), `f:3:34: objects[1].size[1]: must be a number, not null`},
		{formatSecondBox(`"size": [1, 1e99, 2]`), `f:3:34: objects[1].size[1]: 1e99 is too large`},
		{formatSecondBox(`"color": [255, 0, 0]`), `f:3:22: objects[1].color: each number must be from 0 to 1`},
		{formatSecondBox(`"color": "red"`), `f:3:22: objects[1].color: "red" is not a color`},
		{formatSecondBox(`"semanticClass": 1.5`), `f:3:22: objects[1].semanticClass: 1.5 is not a whole number`},
		{formatSecondBox(`"name": "crate"`), `f:3:22: objects[1].name: "crate" is already the name of objects[0]`},
		{formatSecondBox(`"player": {"walkSped": 1}`),
			`f:3:33: objects[1].player.walkSped: this key is unknown; did you mean "walkSpeed"?`},
		{formatSecondBox(`"scale": [1e7, 1e7, 1e7], "size": [1e7, 1e7, 1e7]`),
			`f:3:22: objects[1].scale: size times scale is 1e+14 m; the limit is 1e+08`},
		{formatSecondBox(`"scale": [1e3, 1, 1], "collider": [{"primitive": "box", "position": [1e7, 0, 0]}]`),
			`f:3:22: objects[1].scale: size times scale is`},
		{formatSecondBox(`"collider": "hull"`), `f:3:22: objects[1].collider: must be "convex", "none" or a list`},
		{formatSecondBox(`"collider": [{"size": [1, 1, 1]}]`), `f:3:35: objects[1].collider[0].primitive: is required`},
		{formatSecondBox(`"collider": [{"primitive": "box", "convx": true}]`),
			`f:3:56: objects[1].collider[0].convx: this key is unknown; did you mean "convex"?`},
		{formatSecondBox(`"solid": true, "trigger": true`), `f:3:22: objects[1].solid: cannot be true for a trigger`},
		{formatSecondObject(`{"mesh": "a.glb"}`), `f:3:2: objects[1].mesh: "a.glb": this level has no directory`},
		{formatSecondObject(`{"primitive": "box" "name": "x"}`), `f:3:21: objects[1]: invalid character`},
		{`{"sequaScene": 1, "objects": [`, `f:1:31: objects: the text ends before`},
		{`{"sequaScene": 2, "novelty": 1}`, `f:1:2: sequaScene: version 2 needs a newer SEQUA`},
		{`{"objects": []}`, `f:1:1: sequaScene: is required`},
		{`{"sequaScene": 1}`, `f:1:1: objects: is required`},
		{formatTopLevel(`"camera": {"near": 0}`), `f:1:45: camera.near: 0 is not between`},
		{formatTopLevel(`"camera": {"follow": "x"}`), `f:1:45: camera.follow: no object is named "x"`},
		{formatTopLevel(`"hud": [{"anchor": "up", "text": ""}]`), `f:1:43: hud[0].anchor: "up" is not one of topLeft`},
		{formatTopLevel(`"hud": [{"object": "x", "text": ""}]`), `f:1:43: hud[0].object: no object is named "x"`},
		{``, `f:1:1: there is no JSON here`},
		{formatSecondObject(`{"props": ` + strings.Repeat("[", 100000)), `limit of 10,000 levels`},
		{formatSecondObject(`{"name": "caf` + "\xe9" + `"}`), `save the file as UTF-8`},
		{formatSecondBox(`"name": "` + strings.Repeat("n", 1001) + `"`), `the limit is 1000`},
	} {
		_, err := level.Parse("f", []byte(testCase[0]))
		expectError(t, testCase[0], err, testCase[1])
	}
}

func startStage(text string) (*sim.Sim, error) {
	parsed, err := level.Parse("f", []byte(text))
	if err != nil {
		return nil, err
	}
	return sim.New(sim.Setup{Game: &stage.Game{}, Level: parsed})
}

func TestComponentErrorNamesLineColumnAndField(t *testing.T) {
	for fields, expected := range map[string]string{
		`"move": {"seconds": 1}`:        `f:3:22: objects[1].move.to: is required`,
		`"move": {"to": [1, "2", 3]}`:   `f:3:41: objects[1].move.to[1]: must be a number, not a string`,
		`"player": "yes"`:               `f:3:22: objects[1].player: must be true or false, not a string`,
		`"player": {"gravity": 201}`:    `f:3:33: objects[1].player.gravity: 201 is not between 0 and 200`,
		`"spin": {"degPerSecond": 1e6}`: `f:3:31: objects[1].spin.degPerSecond: 1e+06 is not between`,
	} {
		_, err := startStage(formatSecondBox(fields))
		expectError(t, fields, err, expected)
	}
}

func TestEncodingsAndCommentsDoNotChangeTheResult(t *testing.T) {
	const plain = `{"sequaScene": 1, "objects": [` +
		`{"name": "café", "primitive": "box", "color": [1, 0, 0.215861, 1], "semanticClass": 2}]}`
	summarizeLevel := func(text string) []any {
		parsed := testkit.Must(level.Parse("f", []byte(text)))
		object := parsed.Object(1)
		return []any{len(parsed.Objects), parsed.Camera, object.Object, object.Label, object.Colliders, object.Solid}
	}
	for _, variant := range []string{
		"\ufeff" + plain,
		testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)),
		"// a level\r\n" + `{"sequaScene": 1.0, /* one */ "objects": [` +
			`{"name": "café", "primitive": "Box", "color": "#FF0080", "semanticClass": 2.0,},],}`,
	} {
		if actual, expected := summarizeLevel(variant), summarizeLevel(plain); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%q: level = %+v, expected %+v", variant, actual, expected)
		}
	}
}

func expectEqual(t *testing.T, subject string, actual, expected any) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s = %+v, expected %+v", subject, actual, expected)
	}
}

func TestDefaultsIDsAndProps(t *testing.T) {
	parsed := testkit.Must(level.Parse("f", []byte(formatSecondObject(`
		{"primitive": "capsule", "position": [5, 1, 0], "player": true},
		{"primitive": "sphere", "pickup": true, "props": {"worth": 3}},
		{"primitive": "box", "trigger": true, "visible": false}`))))
	crate, player, coin, trigger := parsed.Object(1), parsed.Object(2), parsed.Object(3), parsed.Object(4)
	identity := scene.At(geom.Vec3{})
	expectEqual(t, "default transform", crate.Transform, identity)
	expectEqual(t, "default size", crate.Size, geom.V(1, 1, 1))
	expectEqual(t, "solid flags", []bool{crate.Solid, coin.Solid, trigger.Solid}, []bool{true, false, false})
	expectEqual(t, "hidden flags", []bool{crate.Hidden, trigger.Hidden}, []bool{false, true})
	expectEqual(t, "capsule size", player.Size, geom.V(1, 2, 1))
	expectEqual(t, "default collider", player.Colliders,
		[]level.Collider{{Transform: identity, Primitive: scene.Capsule, Size: geom.V(1, 2, 1)}})
	expectEqual(t, "player and followed IDs", []scene.ID{parsed.Player, parsed.Follow}, []scene.ID{2, 2})
	expectEqual(t, "camera position", parsed.Camera.Position, geom.V(5, 4, 8))
	expectEqual(t, "gravity", parsed.Gravity, geom.V(0, -9.81, 0))
	expectEqual(t, "dependencies", parsed.Dependencies(), []byte(nil))
	var props struct {
		Worth int `json:"worth"`
	}
	testkit.Check(coin.Props(&props))
	expectEqual(t, "props.worth", props.Worth, 3)
}

func TestTopLevelFieldsReachTheScene(t *testing.T) {
	run := testkit.Must(startStage(`{"sequaScene": 1, "props": {"laps": 3}, "gravity": [0, -1, 0],
		"camera": {"orthographicHeight": 12},
		"hud": [{"text": "Coins {pickups}", "anchor": "topRight", "size": 40},
			{"bar": "health", "max": 10, "width": 80, "object": "crate", "color": [1, 0, 0]}],
		"objects": [{"name": "crate", "primitive": "box"}]}`))
	var props map[string]int
	testkit.Check(run.Level().Props(&props))
	expectEqual(t, "props", props, map[string]int{"laps": 3})
	expectEqual(t, "gravity", run.Level().Gravity, geom.V(0, -1, 0))
	expectEqual(t, "orthographic height", run.Scene().Camera().OrthographicHeight, float32(12))
	text, bar := scene.TextAt(scene.TopRight, "Coins {pickups}"), scene.BarAt(scene.TopLeft, 0, 10)
	text.Size[1] = 40
	bar.Text, bar.Size[0], bar.Object, bar.Color, bar.Layer = "health", 80, 1, scene.RGB(1, 0, 0), 1
	var elements []scene.HUDElement
	for _, element := range run.Scene().HUD() {
		elements = append(elements, element)
	}
	if expected := []scene.HUDElement{text, bar}; !slices.Equal(elements, expected) {
		t.Errorf("HUD = %+v, expected %+v", elements, expected)
	}
}

func FuzzSceneFile(f *testing.F) {
	f.Add(formatSecondObject(`{"primitive": "capsule", "player": {"gravity": 9}},
		{"primitive": "plane", "move": {"to": [1,2,3]}, "spin": {}, "color": "#123"},
		{"primitive": "box", "trigger": true, "collider": [{"primitive": "sphere", "position": [0, 1, 0]}]}`))
	f.Fuzz(func(t *testing.T, text string) {
		run, err := startStage(text)
		if err != nil {
			if !strings.HasPrefix(strings.TrimPrefix(err.Error(), "stage cannot start: "), "f:") {
				t.Fatalf("error = %v, expected it to start with the file name", err)
			}
			return
		}
		var entry sim.Entry
		entry.Inputs[0] = sim.Input{Buttons: sim.Jump, MoveX: 100}
		for range 5 {
			testkit.Must(run.Step(entry))
		}
	})
}

package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

const godotOnXvfb = "--rendering-method gl_compatibility --audio-driver Dummy"

// copyProject copies a Godot project of this repository to the user's "project" directory, with the built addon.
func (u *user) copyProject(directory string) {
	Check(os.CopyFS(u.resolvePath("project"), os.DirFS(filepath.Join(root, directory))))
	Check(os.RemoveAll(u.resolvePath("project/addons/sequa")))
	Check(os.RemoveAll(u.resolvePath("project/.godot")))
	Check(os.CopyFS(u.resolvePath("project/addons/sequa"), os.DirFS(bin+"/../addons/sequa")))
}

// newExportUser returns a user with the export test project. Its class cache makes it count as imported.
func newExportUser(t *testing.T) *user {
	u := newUser(t)
	u.copyProject("tests/testdata/godot_export")
	u.writeFile("project/.godot/global_script_class_cache.cfg", "list=[]\n")
	return u
}

func (u *user) exportLevel(args ...string) *program {
	godotArgs := strings.Fields("--headless --path project -s addons/sequa/export.gd --")
	return u.startProgram(godot, append(godotArgs, args...)...)
}

type exportedLevel struct {
	Camera  JSON
	Objects []JSON
}

func (u *user) readExportedLevel(file string) (level exportedLevel) {
	Check(json.Unmarshal(u.readFile(file), &level))
	return level
}

func (l exportedLevel) listNames() (names []string) {
	for _, object := range l.Objects {
		names = append(names, object["name"].(string))
	}
	return names
}

// findObject returns nil if no object has the name.
func (l exportedLevel) findObject(name string) JSON {
	index := slices.Index(l.listNames(), name)
	if index < 0 {
		return nil
	}
	return l.Objects[index]
}

// compareWithGodot checks that level.json covers the same pixels as Godot's image of scene, for each of colors.
// Colors are compared separately, so that a large shape cannot hide a fault in a small one.
func (u *user) compareWithGodot(scene string, colors []int) {
	const width, height = 640, 360
	u.Helper()
	u.startDisplay()
	args := strings.Fields(godotOnXvfb + " --path project -s draw.gd -- res://" + scene)
	u.startProgram(godot, append(args, u.resolvePath("godot.png"))...).expectExit(0)
	u.startCommand("sequa-core capture level.json --ticks 1 --width 640 --height 360 -o sequa.png --adapter-options",
		`{"unlit": true, "background": [0, 0, 0]}`).expectExit(0)

	godotImage, sequaImage := u.readImage("godot.png"), u.readImage("sequa.png")
	for _, color := range colors {
		rgb := [3]int{color >> 16, color >> 8 & 255, color & 255}
		var intersection, union float64
		for i := range width * height {
			isInGodot := isWithinTolerance(3, rgbAt(godotImage, i%width, i/width), rgb)
			isInSequa := isWithinTolerance(1, rgbAt(sequaImage, i%width, i/width), rgb)
			if isInGodot && isInSequa {
				intersection++
			}
			if isInGodot || isInSequa {
				union++
			}
		}
		u.Logf("#%06x: %.1f%% of %v pixels", color, 100*intersection/union, union)
		if intersection < 500 || intersection < 0.97*union {
			u.Errorf("#%06x overlaps in %v of %v pixels, expected 97%% and at least 500", color, intersection, union)
		}
	}
}

func TestExportedBlockOutMatchesGodotImage(t *testing.T) {
	u := newExportUser(t)
	u.exportLevel("shapes.tscn", u.resolvePath("level.json"), "--strict").expectExit(0, "14 exported, 0 left out")
	u.compareWithGodot("shapes.tscn", []int{
		0xcc6633, 0x6699cc, 0xe0c040, 0x40c080, 0xa050e0, 0xff80a0, 0x808080, 0x30b0d0, 0xf04040, 0x90e040, 0x5060f0,
		0xf0a070, 0,
	})
	names := u.readExportedLevel("level.json").listNames()
	if !slices.Contains(names, "Arch/Post") || !slices.Contains(names, "Mirror/Arch/Post") {
		t.Errorf("names = %q, expected Arch/Post and Mirror/Arch/Post among them", names)
	}
}

// art.tscn has a transformed texture, mirrors, a shear, baked CSG, a MultiMesh, a skin and culled front faces.
func TestExportedArtMatchesGodotImage(t *testing.T) {
	u := newExportUser(t)
	u.exportLevel("art.tscn", u.resolvePath("level.json"), "--strict").expectExit(0)
	u.compareWithGodot("art.tscn", []int{
		0x0000ff, 0x00ff00, 0xcc6633, 0x6699cc, 0xe0c040, 0x40c080, 0xa050e0, 0xff80a0, 0x30b0d0, 0xff0000, 0xf0a070, 0,
	})
}

// The expected files are the output of the exporter before it had meshes.
func TestBlockOutExportIsUnchanged(t *testing.T) {
	u := newExportUser(t)
	for _, name := range []string{"shapes", "game"} {
		u.exportLevel(name+".tscn", name+".json").expectExit(0)
		actual, expected := u.readFile("project/"+name+".json"), u.readFile("project/"+name+".expected.json")
		if !bytes.Equal(actual, expected) || u.fileSize("project/"+name+".glb") > 0 {
			t.Errorf("%s.json =\n%s\nexpected no .glb and\n%s", name, actual, expected)
		}
	}
}

func TestExportSummaryGroupsOmissionsByCause(t *testing.T) {
	u := newExportUser(t)
	output := u.exportLevel("res://misfits.tscn", "level.json").expectExit(0, "no geometry: Label3D (1)")
	expectedLines := []string{
		`Hero is already the player \(1\): Rival/Behaviour`,
		`its props .* \(1\): Odd/Behaviour`,
		`it has no mesh \(1\): Empty`,
		`it is hidden \(2\): Unseen/Crate, Unseen/Barrel`,
		`.* out of range \(1\): Far`,
		`its ShaderMaterial .* \(1\): Shaded`,
		`its object_name, since "Hero" is taken by Hero \(1\): Twin/Behaviour`,
		`Hero/Camera is the level's one camera \(1\): Spare`,
	}
	for _, line := range expectedLines {
		if !regexp.MustCompile("(?m)^left out: " + line + "$").MatchString(output) {
			t.Errorf("the summary lacks a line, expected one that matches %q", line)
		}
	}
	if t.Failed() || strings.Count(output, "left out: ") != len(expectedLines) || strings.Contains(output, "ERROR") {
		t.Fatalf("output =\n%s\nexpected %d causes and no error", output, len(expectedLines))
	}
	names := u.readExportedLevel("project/level.json").listNames()
	expectedNames := strings.Fields("Hero Rival Pipe Dome Gem Room Stretched Shaded Odd Twin House Lens")
	if !slices.Equal(names, expectedNames) {
		t.Errorf("names = %q, expected %q", names, expectedNames)
	}
	u.startCommand("sequa-core capture project/level.json --ticks 1 -o null" + small).expectExit(0)
}

// formatBodyScene returns a scene of bodies with box colliders, each given as "NAME CLASS X Y".
func formatBodyScene(bodies ...string) string {
	var scene strings.Builder
	scene.WriteString("[gd_scene format=3]\n[sub_resource type=\"BoxShape3D\" id=\"box\"]\n")
	scene.WriteString("[node name=\"Level\" type=\"Node3D\"]\n")
	for _, body := range bodies {
		fields := strings.Fields(body)
		fmt.Fprintf(&scene, "[node name=%q type=%q parent=\".\"]\nposition = Vector3(%s, %s, 0)\n",
			fields[0], fields[1], fields[2], fields[3])
		fmt.Fprintf(&scene, "[node name=\"Shape\" type=\"CollisionShape3D\" parent=%q]\n", fields[0])
		scene.WriteString("shape = SubResource(\"box\")\n")
	}
	return scene.String()
}

func TestExportDetectsPlayerAndWarnsOfMissingPlayerOrGround(t *testing.T) {
	u := newExportUser(t)
	const floor = "Floor StaticBody3D 0 -1"
	for _, test := range []struct {
		bodies          []string
		player, warning string
	}{
		{[]string{floor, "Bob CharacterBody3D 0 1"}, "Bob", ""},
		{[]string{floor, "Ann CharacterBody3D 5 1", "Player CharacterBody3D 0 1"}, "Player", ""},
		{[]string{floor, "Ann CharacterBody3D 5 1", "Bob CharacterBody3D 0 1"}, "", "could be any of Ann, Bob"},
		{[]string{floor, "Enemy CharacterBody3D 0 1"}, "", "no player"},
		{[]string{floor, "Pit Area3D 9 -1", "Roof StaticBody3D 9 4", "Bob CharacterBody3D 9 1"}, "Bob", "no ground"},
	} {
		u.writeFile("project/bodies.tscn", formatBodyScene(test.bodies...))
		output := u.exportLevel("bodies.tscn", "level.json", "--strict").expectExit(0, test.warning)
		player := ""
		for _, object := range u.readExportedLevel("project/level.json").Objects {
			if object["player"] != nil {
				player += object["name"].(string)
			}
		}
		if player != test.player || strings.Contains(output, "warning") != (test.warning != "") {
			t.Errorf("%q: player = %q and output = %q, expected %q and the warning %q",
				test.bodies, player, output, test.player, test.warning)
		}
	}
}

func TestExportReadsPlayerSettingsFromScript(t *testing.T) {
	u := newExportUser(t)
	u.writeFile("project/hero.gd", "extends CharacterBody3D\nconst SPEED = 2.0\n@export var jump_velocity = 1.0\n")
	scene := strings.NewReplacer(
		"format=3]\n", "format=3]\n[ext_resource type=\"Script\" path=\"res://hero.gd\" id=\"hero\"]\n",
		"position", "script = ExtResource(\"hero\")\njump_velocity = 7.0\nposition",
	).Replace(formatBodyScene("Hero CharacterBody3D 0 1"))
	u.writeFile("project/hero.tscn", scene)
	u.exportLevel("hero.tscn", "level.json").expectExit(0, "no ground")
	actual := fmt.Sprint(u.readExportedLevel("project/level.json").findObject("Hero")["player"])
	const expected = "map[gravity:9.8 jumpHeight:2.5 runSpeed:3.5 walkSpeed:2]"
	if actual != expected {
		t.Errorf("player = %s, expected %s", actual, expected)
	}
}

func TestExportRunsOnlyToolScripts(t *testing.T) {
	u := newExportUser(t)
	u.exportLevel("generated.tscn", "level.json", "--strict").expectExit(0)
	var actual []string
	for _, object := range u.readExportedLevel("project/level.json").Objects {
		actual = append(actual, fmt.Sprint(object["name"], object["position"]))
	}
	expected := []string{"Stairs/CSGBox3D-0[0 0 0]", "Stairs/CSGBox3D-1[1 0 0]", "Crate[0 0 0]"}
	if !slices.Equal(actual, expected) {
		t.Errorf("objects = %q, expected %q", actual, expected)
	}
}

func TestBehaviorsApplyToBodiesAreasAndInstances(t *testing.T) {
	u := newExportUser(t)
	u.writeFile("project/levels/level.json", "")
	u.exportLevel("behaviors.tscn", "levels/level.json").expectExit(1, "res://trap.star does not exist")
	u.writeFile("project/trap.star", "def start(self, world):\n    pass\n")
	u.exportLevel("behaviors.tscn", "levels/level.json").expectExit(0, "(1): Hero/Hitbox", "8 exported, 1 left out")
	level := u.readExportedLevel("project/levels/level.json")
	for _, test := range []struct{ name, field, expected string }{
		{"player", "position", "[0 1 0]"},
		{"Ferry/Sensor", "move", "map[seconds:2 to:[0 1 4] wait:0]"},
		{"Ferry/Sensor", "trigger", "true"},
		// The spike orbits the wheel's center.
		{"Wheel/Spike", "spin", "map[axis:[0 1 0] degPerSecond:30]"},
		{"Wheel/Spike", "position", "[5 0 0]"},
		{"Wheel/Spike", "collider", "[map[position:[2 0 0] primitive:box size:[1 1 1]]]"},
		{"Trap", "hazard", "true"},
		{"Trap", "script", "../trap.star"},
		{"Trap", "mesh", "level.glb#crate"},
		{"Gem", "pickup", "true"},
		{"Gem", "collider", "[map[primitive:box scale:[2 2 2] size:[1 1 1]]]"},
		{"Exit", "collider", "<nil>"},
		{"Exit", "goal", "true"},
	} {
		actual := fmt.Sprint(level.findObject(test.name)[test.field])
		if actual != test.expected {
			t.Errorf("%s.%s = %s, expected %s", test.name, test.field, actual, test.expected)
		}
	}
	u.startCommand("sequa-core capture project/levels/level.json --ticks 1 -o null" + small).expectExit(0)
}

func TestExportedBehaviorsPlay(t *testing.T) {
	u := newExportUser(t)
	u.exportLevel("game.tscn", u.resolvePath("level.json"), "--strict").expectExit(0)
	level := u.readExportedLevel("level.json")
	curtain := level.findObject("Curtain")
	actual := fmt.Sprintln(level.Camera["follow"], curtain["color"], curtain["semanticClass"], curtain["tags"],
		curtain["props"], level.findObject("Dock/Fan")["spin"])
	const expected = `player #ff000066 9 [soft a "b"] map[parts:[1 two] weight:0.123456789012] ` +
		"map[axis:[0 -1 0] degPerSecond:20]\n"
	if actual != expected {
		t.Errorf("fields = %s, expected %s", actual, expected)
	}

	// At the default speed the player would not reach the lava in 100 ticks.
	core := u.startCore("--paused --record run.sequa level.json")
	studio := DialStudio(t, core.url)
	studio.Request("session/input", `{"buttons": 0, "moveX": 0, "moveY": 32767}`)
	studio.Request("session/step", `{"ticks": 100}`)
	x, y, z := studio.FetchScene().Position(7)
	if math.Abs(x-10)+math.Abs(y-2)+math.Abs(z-3) > 0.001 {
		t.Errorf("position of the rotated and mirrored ferry = %v, %v, %v, expected 10, 2, 3", x, y, z)
	}
	studio.Request("core/stop")
	core.expectExit(0)
	u.startCommand("sequa-core info run.sequa").expectExit(0, "pickup ×1", "goal ×1", "died ×1")
}

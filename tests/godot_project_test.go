package tests

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

const (
	projectFlags = small + `--render godot --adapter-options {"project":"project"} `
	liftLevel    = `{"sequaScene": 1, "camera": {"position": [0, 0, 8]}, "objects": [
		{"name": "lift", "primitive": "box", "position": [5, 0, 0], "move": {"to": [5, 3, 0], "seconds": 0.7}}]}`
)

// newGodotUser returns a user who has a copy of a test project in the directory project, and level.json.
func newGodotUser(t *testing.T, projectName string) *user {
	u := newUser(t)
	Check(os.CopyFS(u.resolvePath("project"), os.DirFS(filepath.Join(root, "tests", "testdata", projectName))))
	u.writeFile("level.json", liftLevel)
	u.writeFile("runs/.keep", "")
	return u
}

func TestAGodotFrameDoesNotDependOnWhichOthersWereDrawn(t *testing.T) {
	u := newGodotUser(t, "godot_history")
	u.startCommand("sequa-core capture level.json --ticks 90 --record runs/a.sequa -o frames/%06d.png" + projectFlags).
		expectExit(0)
	early, late := rgbAt(u.readImage("frames/000020.png"), 1, 1), rgbAt(u.readImage("frames/000060.png"), 1, 1)
	if early[0] == late[0] || early[1] == late[1] {
		t.Fatalf("the background is %v at tick 20 and %v at tick 60, expected red and green to change", early, late)
	}
	const check = "sequa-core check runs --golden golden --every 20" + projectFlags
	u.startCommand(check + "--update").expectExit(0)
	expectGoldenImagesToMatchCapture(u, 4)
	u.startCommand(check + "--shard 2/2").expectExit(0)
	u.startCommand("sequa-core capture runs/a.sequa --from 70 --ticks 1 -o part/%06d.png" + projectFlags).expectExit(0)
	path := Must(filepath.Glob(u.resolvePath("part/*.png")))[0]
	if string(Must(os.ReadFile(path))) != string(u.readFile("frames/"+filepath.Base(path))) {
		t.Errorf("%s differs from that tick in the full capture, expected the same bytes", path)
	}
}

func TestCheckRefusesRandomGodotNodesUnlessTheyAreInTheExcludedGroup(t *testing.T) {
	u := newGodotUser(t, "godot_random")
	const update = "sequa-core check runs --golden golden --update" + projectFlags
	mainScene := string(u.readFile("project/main.tscn"))
	sceneWithGroup := strings.Replace(mainScene, `parent="."`, `parent="." groups=["sequa_no_golden"]`, 1)
	u.writeFile("project/main.tscn", sceneWithGroup)
	u.startCommand("sequa-core capture level.json --ticks 1 --record runs/a.sequa -o frame.png" + projectFlags).
		expectExit(0)
	if pixel := rgbAt(u.readImage("frame.png"), 80, 45); pixel[0] < 250 {
		t.Errorf("the captured frame's center is %v, expected the node with its red of 255", pixel)
	}
	u.startCommand(update).expectExit(0)
	golden := u.readImage(Must(filepath.Rel(u.dir, Must(filepath.Glob(u.resolvePath("golden/*/a/*.png")))[0])))
	expectGodotColors(t, "the golden image", golden, map[image.Point][3]int{{80, 45}: rgbAt(golden, 1, 1)})

	Check(os.RemoveAll(u.resolvePath("golden")))
	u.writeFile("project/main.tscn", mainScene)
	u.startCommand(update).expectExit(1, "these nodes differ: /root/Main/Sparks (res://sparks.gd). ", "sequa_no_golden")
	if stored := Must(filepath.Glob(u.resolvePath("golden/*/*/*.png"))); len(stored) > 0 {
		t.Errorf("stored images = %v, expected none", stored)
	}
}

func TestAGodotProjectIsImportedWhenATextureIsNewOrChanged(t *testing.T) {
	u := newGodotUser(t, "godot_texture")
	captureColor := func(expected color.NRGBA, expectsImport bool) {
		t.Helper()
		output := u.startCommand("sequa-core capture level.json --ticks 1 -o a.png" + projectFlags).expectExit(0)
		if hasImported := strings.Contains(output, "importing"); hasImported != expectsImport {
			t.Errorf("imported = %t, expected %t:\n%s", hasImported, expectsImport, output)
		}
		expectGodotColors(t, "the poster", u.readImage("a.png"),
			map[image.Point][3]int{{80, 45}: {int(expected.R), int(expected.G), int(expected.B)}})
	}
	red, green := color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}
	path := u.resolvePath(u.writeFile("project/poster.png", string(encodeSolidPNG(red))))
	captureColor(red, true)
	captureColor(red, false)
	modifiedAt := Must(os.Stat(path)).ModTime()
	u.writeFile("project/poster.png", string(encodeSolidPNG(green)))
	Check(os.Chtimes(path, modifiedAt, modifiedAt)) // Godot's own scan would miss this change
	captureColor(green, true)
}

func TestAProjectsStretchModeAppliesInTheGodotWindow(t *testing.T) {
	u := newGodotUser(t, "godot_stretch")
	u.startDisplay()
	u.writeFile("level.json", `{"sequaScene": 1, "camera": {"position": [0, 0, 4]},
		"hud": [{"text": "HUD", "anchor": "topLeft"}], "objects": [{"primitive": "box", "color": [0, 0, 0]}]}`)
	u.startCommand(`sequa-render level.json --adapter godot --width 640 --height 360`,
		"--adapter-options", `{"project": "project"}`)
	u.startCommand("xdotool windowmove --sync " + u.findWindow() + " 0 0").expectExit(0)
	yellow, black := [3]int{255, 255, 0}, [3]int{}
	var screen image.Image
	WaitUntil(t, "the window shows the project's corner and the box", func() bool {
		screen = u.captureScreen()
		return rgbAt(screen, 637, 357) == yellow && isWithinTolerance(3, rgbAt(screen, 320, 180), black)
	})
	// The design is three times the window. The box spans 89 pixels.
	background := rgbAt(screen, 500, 180)
	expectGodotColors(t, "the window", screen, map[image.Point][3]int{
		{542, 312}: yellow, {537, 312}: background, {542, 307}: background,
		{278, 180}: black, {362, 180}: black, {272, 180}: background, {368, 180}: background,
	})
}

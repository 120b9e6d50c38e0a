package tests

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// godotGame is a running Godot project with a SequaView, in a 320×180 window.
type godotGame struct{ *program }

func (u *user) startGodotGame(script, coreURL string) godotGame {
	u.startDisplay()
	u.createWindowManagerAtoms()
	Check(os.CopyFS(u.resolvePath("game"), os.DirFS(root+"/tests/testdata/godot_view")))
	Check(os.CopyFS(u.resolvePath("game/addons"), os.DirFS(bin+"/../addons")))
	u.writeFile("game/.godot/extension_list.cfg", "res://addons/sequa/sequa.gdextension\n")
	return godotGame{u.startProgram(godot, strings.Fields("--path game -s "+script+" --resolution 320x180 "+
		"--position 0,0 --rendering-method gl_compatibility --audio-driver Dummy --max-fps 30 -- "+coreURL)...)}
}

func (g godotGame) waitForOutput(count int, text string) {
	g.u.Helper()
	WaitUntil(g.u, "the game prints "+text, func() bool {
		output := g.readOutput()
		if strings.Contains(output, "ERROR") {
			g.u.Fatalf("the game printed an error, expected %q:\n%s", text, output)
		}
		return strings.Count(output, text) >= count
	})
}

func (g godotGame) waitForPixel(subject string, x, y int, expected [3]int) {
	g.u.Helper()
	WaitUntil(g.u, "the screen shows "+subject, func() bool {
		return isWithinTolerance(2, rgbAt(g.u.captureScreen(), x, y), expected)
	})
}

// closeAndCheckOutput closes the window, checks for errors and leaks, and returns the game's output.
func (g godotGame) closeAndCheckOutput() string {
	g.u.closeWindow()
	output := g.expectExit(0)
	if strings.Contains(output, "ERROR") || strings.Contains(output, "leaked") {
		g.u.Errorf("the game printed an error or a leak, expected neither:\n%s", output)
	}
	return output
}

func TestASequaViewInARunningGamePlaysEmitsSignalsAndReconnects(t *testing.T) {
	u := newUser(t)
	core := u.startCore(u.writeFile("field.json", field))
	game := u.startGodotGame("game.gd", core.url)
	game.waitForOutput(1,
		"connected to "+core.address+` with ["ground", "player"], a capsule of (1.0, 0.0, 0.0, 1.0) at (0.0, 0.`)
	game.waitForOutput(1, "created 1 player")
	game.waitForPixel("the player", 160, 92, [3]int{255, 0, 0})
	u.startCommand("xdotool windowfocus --sync " + u.findWindow()).expectExit(0)
	WaitUntil(t, "W makes the player walk", func() bool { // a press before Godot has seen the focus is lost
		u.startCommand("xdotool keyup w keydown w sleep 0.1").expectExit(0)
		return strings.Contains(game.readOutput(), `tags player ["walking"]`)
	})
	studio := DialStudio(t, core.url)
	studio.Request("scene/apply", `{"commands": [{"op": "destroy", "id": "2"}]}`)
	game.waitForOutput(1, "destroyed 2 ground of (900.0, 1.0, 900.0)")
	studio.Request("session/restart")
	game.waitForOutput(2, "created 2 ground")
	studio.Request("core/stop")
	core.expectExit(0)
	game.waitForOutput(1, "disconnected with 0")
	u.startCommand("sequa-core run field.json --listen " + core.address).waitUntilListening()
	game.waitForOutput(2, "connected to ")
	output := game.closeAndCheckOutput()
	if strings.Contains(output, "destroyed 1 player") {
		t.Errorf("the view reported the player as destroyed, expected it to survive the restart:\n%s", output)
	}
}

func encodeSolidPNG(fill color.NRGBA) []byte {
	pixels := image.NewPaletted(image.Rect(0, 0, 4, 4), color.Palette{fill})
	var file bytes.Buffer
	Check(png.Encode(&file, pixels))
	return file.Bytes()
}

const watchedLevel = `{"sequaScene": 1, "camera": {"position": [0, 0, 4]}, "objects": [
	{"name": "coin", "primitive": "sphere", "position": [3, 0, 0], "semanticClass": 1},
	{"name": "statue", "primitive": "box", "position": [-3, 0, 0], "semanticClass": 1},
	{"name": "poster", "mesh": "poster.glb"}]}`

func TestASequaViewGetsAssetsAndVariablesAndKeepsItsSkinsOverARestart(t *testing.T) {
	u := newUser(t)
	u.writeFile("level/poster.glb", string(glb.Encode(glb.Mesh{
		Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2},
		UVs: [][2]float32{{0, 1}, {1, 1}, {0.5, 0}}, PNG: encodeSolidPNG(color.NRGBA{200, 100, 50, 255}),
	})))
	core := u.startCore(u.writeFile("level/level.json", watchedLevel))
	Check(os.RemoveAll(u.resolvePath("level")))
	game := u.startGodotGame("watcher.gd", core.url)
	game.waitForOutput(2, "instantiated a skin")
	game.waitForPixel("the poster's texture", 160, 90, [3]int{200, 100, 50})

	studio := DialStudio(t, core.url)
	studio.Request("scene/apply", `{"commands": [{"op": "destroy", "id": "1"},
		{"op": "variable", "variable": {"name": "score", "value": 500}},
		{"op": "variable", "variable": {"name": "rank", "value": "gold"}}]}`)
	game.waitForOutput(1, "destroyed coin")
	game.waitForOutput(1, `variable ["score", 500.0, 500.0, 500.0]`)
	game.waitForOutput(1, `variable ["rank", "gold", "gold", "gold"]`)
	studio.Request("session/restart")
	game.waitForOutput(2, "created coin")
	game.waitForOutput(1, `variable ["score", <null>, <null>, <null>]`)

	output := game.closeAndCheckOutput()
	if count := strings.Count(output, "instantiated a skin"); count != 3 || strings.Count(output, "statue") != 1 {
		t.Errorf("skin instance count = %d, expected 3 and one signal about the statue:\n%s", count, output)
	}
}

const fallingPlayerLevel = `{"sequaScene": 1, "objects": [
	{"name": "coin", "primitive": "sphere", "position": [0, 1, 0], "pickup": true, "semanticClass": 1},
	{"name": "ground", "primitive": "box", "size": [9, 1, 9], "semanticClass": 1},
	{"name": "player", "primitive": "capsule", "position": [0, 4, 0], "player": {}, "semanticClass": 1}]}`

func TestASeekRebuildsOnlyTheSkinsOfObjectsThatReturn(t *testing.T) {
	u := newUser(t)
	u.startCommand("sequa-core capture " + u.writeFile("level.json", fallingPlayerLevel) +
		" --ticks 90 --record a.sequa -o null" + small).expectExit(0)
	core := u.startCore("a.sequa")
	studio := DialStudio(t, core.url)
	studio.Request("session/pause")
	studio.Request("session/seek", `{"tick": 90}`)
	game := u.startGodotGame("watcher.gd", core.url)
	game.waitForOutput(1, `variable ["pickups", 1.0, 1.0, 1.0]`)
	studio.Request("session/seek", `{"tick": 1}`)
	game.waitForOutput(1, "created coin")
	game.waitForOutput(1, `variable ["pickups", 0.0, 0.0, 0.0]`)
	output := game.closeAndCheckOutput()
	if count := strings.Count(output, "instantiated a skin"); count != 3 || strings.Contains(output, "destroyed") {
		t.Errorf("skin instance count = %d, expected 3 and no destroyed object:\n%s", count, output)
	}
}

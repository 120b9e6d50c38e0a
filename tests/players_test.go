package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

var buildAimingGameOnce sync.Once

// startAimingGame starts the program aiming_game, recording to run.sequa.
func (u *user) startAimingGame(flags string, extraArgs ...string) tester {
	buildAimingGameOnce.Do(func() {
		runGo(u.T, "build", "-o", filepath.Join(bin, "aiming_game"), "./tests/testdata/aiming_game")
	})
	const command = "aiming_game run --listen 127.0.0.1:0 --record run.sequa "
	core := u.startCommand(command+flags, extraArgs...).waitUntilListening()
	return tester{u, core, DialStudio(u, core.url)}
}

func (u *user) playAimingGame(adapter string) tester {
	u.startDisplay()
	p := u.startAimingGame("--width 640 --height 360 --render " + adapter)
	waitForRenderer(p.studio, 0)
	u.startCommand("xdotool search --sync --onlyvisible --name", "^SEQUA - aiming").expectExit(0)
	p.runXdotool(fmt.Sprintf("windowmove --sync %s 0 0 mousemove 320 180 windowfocus --sync %[1]s", u.findWindow()))
	return p
}

func (p tester) getVariable(name string) any {
	variables, _ := p.studio.Request("session/status")["variables"].(map[string]any)
	return variables[name]
}

func (p tester) getNumber(name string) float64 {
	number, _ := p.getVariable(name).(float64)
	return number
}

func (p tester) waitForVariable(name string, expected any) {
	p.Helper()
	WaitUntil(p, fmt.Sprint(name, " is ", expected), func() bool { return p.getVariable(name) == expected })
}

// tapMoveKey returns once the game has seen the key, and therefore every earlier event.
func (p tester) tapMoveKey() {
	p.Helper()
	p.runXdotool("keydown d")
	p.waitForVariable("moveX0", 32767.0)
	p.runXdotool("keyup d")
	p.waitForVariable("moveX0", 0.0)
}

func (p tester) turnUntilCaptured() {
	p.Helper()
	before := p.getNumber("yaw0")
	WaitUntil(p, "the mouse turns player 0", func() bool {
		p.runXdotool("mousemove_relative 5 0")
		return p.getNumber("yaw0") > before
	})
	p.tapMoveKey()
}

func aimAndMoveTwoPlayers(u *user, adapter string) {
	p := u.playAimingGame(adapter)
	WaitUntil(u, "the window has the focus", func() bool {
		p.runXdotool("key d")
		return p.getNumber("x0") > 0
	})
	p.runXdotool("click 3") // with no window manager, Godot has the focus at first and then loses it
	p.turnUntilCaptured()
	yaw := p.getNumber("yaw0")
	for range 8 { // in total farther than the screen is wide
		p.runXdotool("mousemove_relative 150 0")
		yaw += 150 * 25
		p.waitForVariable("yaw0", yaw)
	}
	p.waitForVariable("joined1", false)
	p.runXdotool("keydown d keydown Left keydown j click 1 key Return")
	WaitUntil(u, "the players move in opposite directions, player 1 turns left, and both fire", func() bool {
		return p.getNumber("moveX0") > 0 && p.getNumber("x1") < 0 && p.getNumber("yaw1") < 0 &&
			p.getNumber("shots0") == 1 && p.getNumber("shots1") == 1 && p.getVariable("joined1") == true
	})
	p.runXdotool("keyup d keyup Left keyup j key Escape")
	p.waitForVariable("moveX0", 0.0)
	p.tapMoveKey()
	p.runXdotool("mousemove 100 100 mousemove 200 100")
	p.tapMoveKey()
	p.waitForVariable("yaw0", yaw)
	p.runXdotool("click 1")
	p.turnUntilCaptured()

	x := p.getNumber("x0")
	p.runXdotool("key F8 type wadd")
	p.runXdotool("key BackSpace space E period Return key Left")
	p.waitForResult("session/transport", "the note is saved", func(state JSON) bool {
		return state["notice"] == "the note of mark 1 is saved"
	})
	if p.getNumber("x0") != x || p.getNumber("shots0") != 1 || p.getNumber("shots1") != 1 {
		u.Errorf("state = %v, expected no move or shot from the note or the capturing click",
			p.studio.Request("session/status"))
	}
	p.stop()
	u.startCommand("sequa-core info run.sequa").expectExit(0, "wad E.")
	u.startCommand("aiming_game verify run.sequa").expectExit(0, "ok ")
}

func TestRealMouseAndKeysAimAndMoveTwoPlayersInTheDebugWindow(t *testing.T) {
	aimAndMoveTwoPlayers(newUser(t), "debug")
}

func TestRealMouseAndKeysAimAndMoveTwoPlayersInTheGodotWindow(t *testing.T) {
	aimAndMoveTwoPlayers(newUser(t), "godot"+lowQuality)
}

func TestRealMouseIsThePointerOfAGameThatDeclaresOne(t *testing.T) {
	for _, adapter := range []string{"debug", "godot" + lowQuality} {
		t.Run(strings.Fields(adapter)[0], func(t *testing.T) {
			u := newUser(t)
			u.env = append(u.env, "POINTER=1")
			p := u.playAimingGame(adapter)
			p.runXdotool("mousemove 500 90")
			p.waitForVariable("pointerX0", 4096.0)
			p.waitForVariable("pointerY0", 2048.0)
			p.runXdotool("mousemove 900 700")
			p.waitForVariable("pointerX0", 0.0)
			p.stop()
			u.startCommand("aiming_game verify run.sequa").expectExit(0, "ok ")
		})
	}
}

func TestVirtualGamepadOfACAdapterJoinsAndLeaves(t *testing.T) {
	u := newUser(t)
	library := u.compileC("gamepad_adapter.c", "libgamepad.so", "-shared", "-fPIC", "-Wno-unused-parameter")
	p := u.startAimingGame("")
	connect := "sequa-render --core " + p.core.url + " --adapter " + library
	renderer := u.startCommand(connect)
	p.waitForVariable("joined1", true)
	p.waitForVariable("joined2", false)
	for connectionCount := 1.0; connectionCount <= 2; connectionCount++ {
		u.writeFile("connected", "")
		p.waitForVariable("shots2", connectionCount)
		p.waitForVariable("moveX2", 32767.0)
		p.waitForVariable("trigger2", 32767.0)
		Check(os.Remove(u.resolvePath("connected")))
		p.waitForVariable("joined2", false)
		p.waitForVariable("moveX2", 0.0)
	}
	if p.getNumber("yaw2") <= 0 || p.getNumber("x0") != 0 || p.getNumber("x1") != 0 {
		t.Errorf("state = %v, expected only player 2 to have moved and turned", p.studio.Request("session/status"))
	}
	p.studio.Request("session/restart")
	p.waitForVariable("joined1", true)
	p.stop()
	renderer.expectExit(0, "title SEQUA - aiming, capture 1")
	u.startCommand("aiming_game verify run.sequa").expectExit(0, "ok ")
}

func TestBindingsAndInputsFilesNameTheActionsOfTheGame(t *testing.T) {
	u := newUser(t)
	library := u.compileC("gamepad_adapter.c", "libgamepad.so", "-shared", "-fPIC", "-Wno-unused-parameter")
	inputs := u.writeFile("fire.jsonl", `{"tick": 2, "player": 1, "buttons": ["fire"]}`)
	p := u.startAimingGame("--inputs " + inputs)
	p.waitForVariable("shots1", 1.0)
	u.startCommand("sequa-render --core "+p.core.url+" --adapter "+library+" --adapter-options",
		`{"bindings": {"frie": ["F"]}}`).expectExit(1, `"frie" is unknown; did you mean "fire"?`)
}

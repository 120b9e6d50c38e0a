package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// field is a level in which the player, object 1, can walk far.
const field = `{"sequaScene": 1, "camera": {"position": [0, 4, 8], "lookAt": [0, 1, 0]}, "objects": [
	{"name": "player", "primitive": "capsule", "size": [0.8, 1.6, 0.8], "position": [0, 0.8, 0],
		"color": "#ff0000", "player": true},
	{"name": "ground", "primitive": "box", "size": [900, 1, 900], "position": [0, -0.5, 0]}]}`

// tester is a user whose game window has the focus.
type tester struct {
	*user
	core   runningCore
	studio *Client
}

func (u *user) playInWindow(adapter, flags string, extraArgs ...string) tester {
	u.startDisplay()
	core := u.startCore("--render "+adapter+" --width 640 --height 360 "+flags, extraArgs...)
	p := tester{u, core, DialStudio(u, core.url)}
	waitForRenderer(p.studio, 0)
	p.runXdotool(fmt.Sprintf("windowmove %s 0 0 windowfocus --sync %[1]s", u.findWindow()))
	return p
}

func (p tester) runXdotool(line string) { p.startCommand("xdotool " + line).expectExit(0) }

func (p tester) waitForResult(request, description string, condition func(JSON) bool) {
	p.Helper()
	WaitUntil(p, description, func() bool { return condition(p.studio.Request(request)) })
}

func (p tester) waitForInput(expected string) {
	p.Helper()
	p.waitForResult("session/status", "the input is "+expected, func(state JSON) bool {
		return fmt.Sprint(state["input"]) == expected
	})
}

func (p tester) waitForTick(expected uint64) {
	p.Helper()
	p.waitForResult("session/status", fmt.Sprint("the session is paused at tick ", expected), func(state JSON) bool {
		return ParseHex(state["tick"]) == expected && state["state"] == "paused"
	})
}

func (p tester) stop(phrases ...string) {
	p.studio.Request("core/stop")
	p.core.expectExit(0, phrases...)
}

func (u *user) listRecordings() []string {
	return Must(filepath.Glob(u.getHome() + "/.local/state/sequa/recordings/*.sequa"))
}

func (u *user) getHome() string {
	index := slices.IndexFunc(u.env, func(entry string) bool { return strings.HasPrefix(entry, "HOME=") })
	return strings.TrimPrefix(u.env[index], "HOME=")
}

var noticeColor = [3]int{255, 220, 90}

// isNoticeVisible reports whether the top of the window has a pixel in the color of notices.
func (p tester) isNoticeVisible() bool {
	screen := p.captureScreen()
	for i := range 640 * 100 {
		if isWithinTolerance(6, rgbAt(screen, i%640, i/640), noticeColor) {
			return true
		}
	}
	return false
}

const neutral = "map[buttons:0 moveX:0 moveY:0]"

func playMarkAndVerify(u *user, adapter string) {
	u.installExecutable("xdg-open", `echo "$1" >`+u.resolvePath("opened"))
	p := u.playInWindow(adapter, u.writeFile("field.json", field))
	p.runXdotool("keydown w")
	WaitUntil(u, "the player walks forwards",
		func() bool { _, _, z := p.studio.FetchScene().Position(1); return z < -1 })
	p.runXdotool("keyup w key --delay 0 space")
	p.waitForInput(neutral)
	WaitUntil(u, "the first notices have expired", func() bool { return !p.isNoticeVisible() })
	// On a busy computer a notice can expire before the screenshot, so each attempt makes a new one.
	WaitUntil(u, "the mark's notice is visible", func() bool {
		p.runXdotool("key F8 Escape")
		return p.isNoticeVisible()
	})
	p.runXdotool("key F9")
	WaitUntil(u, "the directory is opened", func() bool { return u.fileSize("opened") > 0 })

	p.runXdotool("keydown d")
	p.waitForInput("map[buttons:0 moveX:32767 moveY:0]")
	root := strings.Fields(u.startCommand("xdotool search --maxdepth 0 --name .*").expectExit(0))[0]
	p.runXdotool("windowfocus " + root)
	p.waitForInput(neutral)
	p.stop("mark 1 made at tick")

	files := u.listRecordings()
	if len(files) != 1 || string(u.readFile("opened")) != filepath.Dir(files[0])+"\n" {
		u.Fatalf("recordings = %v and opened = %s, expected one recording and its directory", files,
			u.readFile("opened"))
	}
	u.startCommand("sequa-core info", files[0]).expectExit(0, "jump ×1", "mark 1")
	u.startCommand("sequa-core verify", files[0]).expectExit(0, "ok ", "today's level field.json")
}

func TestRealKeysMoveThePlayerAndTheRecordingOfThatVerifies(t *testing.T) {
	playMarkAndVerify(newUser(t), "debug")
}

func TestTheFreeCameraChangesTheImageAndNotTheGame(t *testing.T) {
	u := newUser(t)
	p := u.playInWindow("debug", "--no-record --adapter-options", `{"unlit": true, "bindings": {"freeCamera": ["C"]}}`,
		u.writeFile("field.json", field))
	isPlayerCentered := func() bool {
		return isWithinTolerance(2, rgbAt(u.captureScreen(), 320, 185), [3]int{255, 0, 0})
	}
	WaitUntil(u, "the player is in the middle", isPlayerCentered)
	before := fmt.Sprint(p.studio.FetchScene())
	p.runXdotool("key c sleep 0.2 keydown d")
	WaitUntil(u, "the camera has moved away", func() bool { return !isPlayerCentered() })
	p.runXdotool("keyup d sleep 0.2 key c")
	WaitUntil(u, "the game's camera is back", isPlayerCentered)
	if after := fmt.Sprint(p.studio.FetchScene()); after != before || len(u.listRecordings()) > 0 {
		t.Errorf("scene = %s, expected it to remain %s with no recording", after, before)
	}
}

const markedInputs = `{"tick": 1, "moveY": 32767}
{"tick": 100, "buttons": 8}
{"tick": 101, "moveX": 9000}
{"tick": 500, "buttons": 8}
{"tick": 900}`

// record records inputs on a source, faster than real time.
func (u *user) record(name, source, inputs string) string {
	u.startCommand("sequa-core capture -o last.png"+small+source, "--inputs", u.writeFile("inputs.jsonl", inputs),
		"--record", name).expectExit(0)
	return name
}

func controlReplayAndTakeOver(u *user, adapter string) {
	p := u.playInWindow(adapter, "--paused "+u.record("run.sequa", u.writeFile("field.json", field), markedInputs))
	for _, step := range []struct {
		key  string
		tick uint64
	}{
		{"Next", 100}, {"Next", 500}, {"period", 501}, {"Right", 502}, {"comma", 501}, {"bracketright", 801},
		{"bracketleft", 501}, {"Home", 0}, {"Next", 100},
	} {
		p.runXdotool("key " + step.key)
		p.waitForTick(step.tick)
	}
	p.runXdotool("key equal")
	p.waitForResult("session/transport", "the speed doubles", func(state JSON) bool { return state["speed"] == 2.0 })
	p.runXdotool("key t")
	p.waitForResult("session/transport", "the tester has taken over", func(state JSON) bool {
		return state["replay"] == nil
	})
	p.runXdotool("key p")
	p.waitForResult("session/status", "the session advances past tick 130",
		func(state JSON) bool { return ParseHex(state["tick"]) > 130 })
	p.runXdotool("keydown a")
	WaitUntil(u, "the player walks left", func() bool { x, _, _ := p.studio.FetchScene().Position(1); return x < -1 })
	p.stop("taken over at tick 100")
	u.startCommand("sequa-core verify run.sequa", u.listRecordings()[0]).expectExit(0, "900 ticks")
	u.startCommand("sequa-core info", u.listRecordings()[0]).expectExit(0, "mark 1   tick 100")
}

func TestKeysControlAReplayAndTakeItOverIntoANewRecording(t *testing.T) {
	controlReplayAndTakeOver(newUser(t), "debug")
}

func TestReloadLoadsASavedLevelAndKeepsTheOldOneWhenItIsInvalid(t *testing.T) {
	u := newUser(t)
	core := u.startCore("--reload --record run.sequa", u.writeFile("field.json", field))
	studio := DialStudio(t, core.url)
	u.writeFile("field.json", strings.Replace(field, `"box"`, `"cube"`, 1))
	WaitUntil(t, "the error is reported", func() bool {
		return strings.Contains(core.readOutput(), "keeping the old scene: field.json:4:")
	})
	if len(studio.FetchScene()) != 3 {
		t.Fatalf("scene = %v, expected the old one", studio.FetchScene())
	}
	u.writeFile("field.json", strings.Replace(field, "]}]}", `]}, {"primitive": "sphere", "position": [5, 1, 0]}]}`, 1))
	WaitUntil(t, "the new object is there", func() bool { return len(studio.FetchScene()) == 4 })
	studio.Request("core/stop")
	core.expectExit(0)
	u.startCommand("sequa-core verify run.sequa --level embedded").expectExit(0)
	u.startCommand("sequa-core verify run.sequa").expectExit(1, "reload")
}

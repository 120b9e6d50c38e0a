package tests

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

const small = " --width 160 --height 90 "

func TestAKilledRendererRestartsWithTheExactScene(t *testing.T) {
	u := newUser(t)
	core := u.startCore(`--paused --render debug --headless --adapter-options {"screenshot":"restarted.png"}` + small)
	studio := DialStudio(t, core.url)
	first := waitForRenderer(studio, 0)
	studio.Request("session/step", `{"ticks": 100}`)
	killTime := time.Now()
	Check(syscall.Kill(first, syscall.SIGKILL))
	studio.Request("session/step", `{"ticks": 100}`)
	second := waitForRenderer(studio, 1)
	if second == first || IsAlive(first) || time.Since(killTime) < time.Second {
		t.Errorf("process %d replaced %d after %v, expected a new one after a second", second, first,
			time.Since(killTime))
	}
	studio.Request("session/step", `{"ticks": 50}`)
	studio.Request("core/stop")
	core.expectExit(0)
	u.startCommand("sequa-core capture demo --ticks 250 --render debug --output direct.png" + small).expectExit(0)
	if !bytes.Equal(u.readFile("restarted.png"), u.readFile("direct.png")) {
		t.Error("the restarted renderer's image differs from a capture, expected them to be identical")
	}
}

func TestAFourthCrashInAMinuteLeavesTheRendererStopped(t *testing.T) {
	u := newUser(t)
	studio := DialStudio(t, u.startCore("").url)
	state := studio.Request("render/start", `{"adapter": "debug", "headless": true, "width": 64, "height": 48}`)
	if state["state"] != "running" || state["adapter"] != "debug" {
		t.Fatalf("render/start = %v, expected debug to be running", state)
	}
	for restarts := range 4 {
		Check(syscall.Kill(waitForRenderer(studio, restarts), syscall.SIGKILL))
	}
	WaitUntil(t, "the renderer is stopped",
		func() bool { return studio.Request("render/status")["state"] == "stopped" })
	if state := studio.Request("render/status"); state["restarts"] != 3.0 ||
		!strings.Contains(fmt.Sprint(state["error"]), "crashed") {
		t.Errorf("render/status = %v, expected 3 restarts and a crash", state)
	}
	state = studio.Request("render/start", `{"adapter": "debug"}`)
	if state["state"] != "stopped" || !strings.Contains(fmt.Sprint(state["error"]), "no display") {
		t.Errorf("render/start = %v, expected an error about the display", state)
	}
	response := studio.TryRequest("render/start", `{"adapter": "nothing"}`)
	if response.Payload["code"] != "invalid-payload" {
		t.Errorf("render/start = %v, expected invalid-payload", response)
	}
	pid := int(studio.Request("render/start",
		`{"adapter": "raycast", "headless": true, "width": 8, "height": 8}`)["pid"].(float64))
	state = studio.Request("render/stop")
	if state["state"] != "stopped" || state["error"] != nil || IsAlive(pid) {
		t.Errorf("render/stop = %v, expected no error and process %d to have exited", state, pid)
	}
}

func TestAKilledCoreLeavesNoChild(t *testing.T) {
	u := newUser(t)
	// With a long lease, only the parent-death signal can end the renderer within the timeout.
	wrapper := u.installExecutable("wrapper", `exec sequa-render "$@" --lease-grace-ms 3600000`)
	u.env = append(u.env, "SEQUA_RENDER="+wrapper)
	core := u.startCore(`--render debug --headless --adapter-options {"video":"live.mp4"}` + small)
	WaitUntil(t, "the video has data", func() bool { return u.fileSize("live.mp4") > 3000 })
	descendants := ListDescendants(core.PID())
	core.sendSignal(syscall.SIGKILL)
	WaitUntil(t, "the Core and its descendants have exited", func() bool {
		return !IsAlive(core.PID()) && !slices.ContainsFunc(descendants, IsAlive)
	})
	if frameCount := u.probeVideo("live.mp4").frames; len(descendants) != 2 || frameCount == 0 {
		t.Errorf("descendants = %v and frame count = %d, expected 2 and at least 1", descendants, frameCount)
	}
	u.startCommand("sequa-core ctl session/status").expectExit(1, "no Core is running")
}

func TestAnAdapterThatHangsInAFrameIsRestarted(t *testing.T) {
	u := newUser(t)
	core := u.startCore(`--headless --adapter-options {"hang":1} --render`, u.compileProbeAdapter())
	waitForRenderer(DialStudio(t, core.url), 1)
	if !strings.Contains(core.readOutput(), "silent for 10s") {
		t.Errorf("output = %q, expected a silence timeout", core.readOutput())
	}
}

func TestAFrozenRendererBlocksNoTicksGrowsNoMemoryAndConverges(t *testing.T) {
	u := newUser(t)
	core := u.startCore("swarm:10000 --paused")
	studio := DialStudio(t, core.url)
	renderer := u.startCommand(`sequa-render --headless --adapter-options {"screenshot":"resumed.png"}`+small+"--core",
		core.url)
	waitForRenderer(studio, 0)
	renderer.sendSignal(syscall.SIGSTOP)
	studio.Request("session/step", `{"ticks": 3600}`) // a minute's ticks, whose deltas come to 2 GB
	if peak := ReadPeakMemory(core.PID()); peak > 300<<20 {
		t.Errorf("peak memory = %d MB, expected at most 300", peak>>20)
	}
	renderer.sendSignal(syscall.SIGCONT)
	studio.Request("render/stop")
	renderer.expectExit(0)
	u.startCommand("sequa-core capture swarm:10000 --ticks 3600 --render debug -o direct.png" + small).expectExit(0)
	if !bytes.Equal(u.readFile("resumed.png"), u.readFile("direct.png")) {
		t.Error("the resumed renderer's image differs from a capture, expected them to be identical")
	}
}

func TestAClientWrittenFromTheProtocolPageFollowsARunningCore(t *testing.T) {
	u := newUser(t)
	core := u.startCore("--inputs", u.writeFile("in.jsonl", `{"tick": 1, "moveY": 32767}`))
	studio, renderer := DialStudio(t, core.url), DialReceiver(t, core.url, "sequa-render")
	for ParseHex(renderer.ApplyNextDelta()["tick"]) < 60 {
	}
	paused := studio.Request("session/step")
	for renderer.ApplyNextDelta()["worldVersion"] != paused["worldVersion"] {
	}
	if _, _, z := renderer.Scene.Position(1); z > 0 || paused["state"] != "paused" ||
		!reflect.DeepEqual(renderer.Scene, studio.FetchScene()) {
		t.Errorf("z = %v and status = %v, expected a negative z, a pause and the scene of scene/get", z, paused)
	}
	studio.Request("core/stop")
	renderer.Expect("render/stop")
	Check(renderer.Socket.Close())
	core.expectExit(0)
}

func TestCtlConnectsOnlyToTheSelectedCore(t *testing.T) {
	u := newUser(t)
	first := u.startCore("--paused")
	u.startCommand(`sequa-core ctl session/step {"ticks":26}`).expectExit(0, `"tick":"000000000000001a"`)
	u.startCommand(`sequa-core ctl session/step {"ticks":-1}`).expectExit(1, "invalid-payload")
	u.startCommand("sequa-core run --listen", first.address).expectExit(1, "already in use")
	second := u.startCore("--paused")
	u.startCommand("sequa-core ctl core/stop").expectExit(1, first.address, second.address)
	u.startCommand("sequa-core ctl core/stop --core", second.address).expectExit(0)
	second.expectExit(0)
	u.startCommand("sequa-core ctl session/status").expectExit(0, "1a")
	u.startCommand("sequa-core ctl session/status --core", first.url+"x").expectExit(1, "token")
	if exposed := u.startCommand("sh -c", `find "$HOME/.cache/sequa" -perm /077`).expectExit(0); exposed != "" {
		t.Errorf("other users can access %s, expected no such file", exposed)
	}
}

func TestAHundredThousandObjectsArriveInEitherEncoding(t *testing.T) {
	u := newUser(t)
	u.startCommand("sequa-core capture swarm:100000 --ticks 2 --output null"+small).expectExit(0, "2 frames")
	viewer := DialReceiver(t, u.startCore("swarm:100000 --paused").url, "sequa-viewer")
	if actual := len(viewer.Scene); actual != 100002 {
		t.Errorf("scene size = %d, expected 100002", actual)
	}
}

func TestCtlRejectsUnknownKeysAndShowsDecimalTicksOnATerminal(t *testing.T) {
	u := newUser(t)
	u.startCore("--paused --record run.sequa")
	u.startCommand(`sequa-core ctl session/step {"tick":60}`).expectExit(2, `no key "tick"`, `did you mean "ticks"`)
	u.startCommand(`sequa-core ctl session/pause {"ticks":60}`).expectExit(2, `no key "ticks"`)
	u.startCommand(`sequa-core ctl session/input {"buttons":1,"moveX":0,"moveY":0,"player":0}`).expectExit(0)
	u.startCommand("script -qec", `sequa-core ctl session/step '{"ticks":26}'`, "/dev/null").
		expectExit(0, `"tick":26,`, `"checksum":"`)
	u.startCommand("sequa-core ctl session/status").expectExit(0, `"tick":"000000000000001a"`)
	u.startCommand(`sequa-core ctl session/mark {"note":"stuck"}`).expectExit(0)
	u.startCommand("script -qec", "sequa-core ctl session/transport", "/dev/null").expectExit(0, `"marks":[26]`)
	u.startCommand("sequa-core info run.sequa").expectExit(0, `"stuck"`)
}

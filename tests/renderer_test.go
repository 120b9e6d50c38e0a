package tests

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// startFakeCore starts sequa-render against a Core that offers no optional features,
// and returns the Core's end of the connection after render/ready.
func (u *user) startFakeCore(flags string, extraArgs ...string) (*Client, *program) {
	u.Helper()
	sockets := make(chan *websocket.Conn, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sockets <- Must(new(websocket.Upgrader).Upgrade(w, r, nil))
	}))
	u.Cleanup(server.Close)
	renderer := u.startCommand("sequa-render --headless --width 64 --height 48 --core ws"+
		strings.TrimPrefix(server.URL, "http")+"/?token=x "+flags, extraArgs...)
	c := &Client{T: u}
	select {
	case c.Socket = <-sockets:
	case <-renderer.Done():
		u.Fatalf("the renderer exited, expected it to connect:\n%s", renderer.readOutput())
	}
	u.Cleanup(func() { _ = c.Socket.Close() })
	hello := c.Expect("hello")
	if hello["client"] != "sequa-render" || hello["protocolVersion"] != "0.2.0" {
		u.Fatalf("hello = %v, expected sequa-render with version 0.2.0", hello)
	}
	c.Send("welcome", JSON{
		"protocolVersion": "0.2.0", "coreVersion": "9", "instanceId": "i", "renderId": strings.Repeat("0", 32),
	})
	ready := c.Expect("render/ready")
	if ready["width"] != 64.0 || ready["capabilities"].(JSON)["headless"] != true {
		u.Fatalf("render/ready = %v, expected width 64 and the headless capability", ready)
	}
	return c, renderer
}

func sendDelta(c *Client, version int, full bool, commands ...string) {
	c.SendText(fmt.Sprintf(`{"type": "scene/delta", "payload": {"worldVersion": "%x", "tick": "1",
		"full": %v, "sentAtUs": "1", "commands": [%s]}}`,
		version, full, strings.Join(commands, ",")))
}

// readMessageSkippingReports skips render/frames.
func readMessageSkippingReports(c *Client) Message {
	for {
		if message := c.Next(); message.Type != "render/frames" {
			return message
		}
	}
}

func TestTheHeadlessDemoPlaysItsRunAndExits(t *testing.T) {
	newUser(t).startCommand("sequa-render --adapter debug --headless").expectExit(0, "drew ", "up to tick 600")
}

func TestAFullDeltaReplacesTheSceneInOneBatchAndStopUnloadsTheAdapter(t *testing.T) {
	u := newUser(t)
	c, renderer := u.startFakeCore("--adapter", u.compileProbeAdapter(), "--adapter-options", `{ "any": [1.0] }`)
	sendDelta(c, 1, true, CreateBox("a", 0))
	sendDelta(c, 2, true, CreateBox("A", 0), CreateBox("b", 0))
	c.Send("render/stop", JSON{})
	renderer.expectExit(0, `version 2, options { "any": [1.0] }`,
		"apply 1:a;\napply 2:a 1:a 1:b;\nstop, destroy, unload")
}

func TestAnInvalidDeltaFailsTheRendererAndNoneOfItIsShown(t *testing.T) {
	u := newUser(t)
	library := u.compileProbeAdapter()
	for _, invalid := range []struct {
		version int
		command string
	}{
		{4, CreateBox("c", 0)}, {6, `{"op": "destroy", "id": "c"}`}, {6, CreateBox("a", 0)},
		{6, `{"op": "transform", "id": "a"}`}, {6, `{"op": `},
	} {
		c, renderer := u.startFakeCore("--adapter", library)
		sendDelta(c, 5, true, CreateBox("a", 0))
		sendDelta(c, invalid.version, false, CreateBox("b", 0), invalid.command)
		failed := readMessageSkippingReports(c)
		if failed.Type != "render/failed" ||
			failed.Payload["code"] != "invalid-delta" {
			t.Fatalf("response to %v = %v, expected render/failed with invalid-delta", invalid, failed)
		}
		if output := renderer.expectExit(1, "apply 1:a;"); strings.Contains(output, "1:b") {
			t.Fatalf("after %v the adapter printed %q, expected no object b", invalid, output)
		}
	}
}

func TestAnAdaptersFailureIsReported(t *testing.T) {
	u := newUser(t)
	c, renderer := u.startFakeCore(`--adapter-options {"fail":1} --adapter`, u.compileProbeAdapter())
	failed := readMessageSkippingReports(c)
	if failed.Type != "render/failed" ||
		!strings.Contains(failed.Payload["message"].(string), "render failed") {
		t.Fatalf("message = %v, expected render/failed about the render call", failed)
	}
	renderer.expectExit(1)
}

func TestInputIsSentOnlyWhenItChangesAndTheRateIsKept(t *testing.T) {
	u := newUser(t)
	c, _ := u.startFakeCore(`--fps 20 --adapter-options {"press":1} --adapter`, u.compileProbeAdapter())
	startTime := time.Now()
	sendDelta(c, 0x2a, true)
	input := readMessageSkippingReports(c).Payload
	if input["buttons"] != 1.0 || input["moveX"] != -5.0 ||
		input["moveY"] != 32767.0 || ParseHex(input["capturedAtUs"]) == 0 {
		t.Fatalf("input = %v, expected buttons 1, moveX -5, moveY 32767 and a timestamp", input)
	}
	first, second := c.Expect("render/frames"), c.Expect("render/frames")
	if frames := second["frames"].(float64); frames <= first["frames"].(float64) ||
		frames > 20*time.Since(startTime).Seconds()+1 || ParseHex(second["lastWorldVersion"]) != 0x2a ||
		len(second) != 8 {
		t.Fatalf("reports = %v and %v, expected at most 20 frames a second, version 2a and 8 members", first, second)
	}
}

func TestTheRendererOutlivesItsCoreByTheLease(t *testing.T) {
	c, renderer := newUser(t).startFakeCore("--lease-grace-ms 700")
	disconnectTime := time.Now()
	Check(c.Socket.Close())
	renderer.expectExit(3, "lease")
	if elapsed := time.Since(disconnectTime); elapsed < 700*time.Millisecond {
		t.Errorf("the renderer exited after %v, expected at least 700ms", elapsed)
	}
}

func TestAWindowShowsTheSceneResizesAndClosesWithCodeFour(t *testing.T) {
	t.Parallel()
	for _, adapter := range []string{"debug", "godot"} {
		t.Run(adapter, func(t *testing.T) { showResizeAndClose(newUser(t), adapter) })
	}
}

func showResizeAndClose(u *user, adapter string) {
	t := u.T
	u.startDisplay()
	u.createWindowManagerAtoms()
	core := u.startCore("--paused", u.writeFile("box.json", grayBoxLevel))
	renderer := u.startCommand(`sequa-render --width 200 --height 100 --core`, core.url, "--adapter", adapter,
		"--adapter-options", `{"unlit":true,"screenshot":"last.png","video":"v.mp4"}`)
	u.startCommand("xdotool windowsize --sync", u.findWindow(), "300", "320").expectExit(0)
	u.startCommand("xdotool windowmove --sync", u.findWindow(), "0", "0").expectExit(0)
	WaitUntil(t, "the box is on the screen, above the middle of the larger window", func() bool {
		screen := u.captureScreen()
		return isWithinTolerance(1, rgbAt(screen, 150, 110), gray) &&
			!isWithinTolerance(1, rgbAt(screen, 150, 210), gray)
	})
	u.closeWindow()
	renderer.expectExit(4)
	if size, recorded := u.readImage("last.png").Bounds().Size(), u.probeVideo("v.mp4"); size.X != 300 ||
		size.Y != 320 || recorded.frames == 0 {
		t.Errorf("screenshot size = %v and video = %+v, expected 300x320 and at least one frame", size, recorded)
	}

	windowedCore := u.startCore("--width 64 --height 64 --render", adapter)
	u.closeWindow()
	windowedCore.expectExit(0)
}

func TestAViewerWatchesWithoutPlayingAndEndsWithTheCore(t *testing.T) {
	u := newUser(t)
	u.startDisplay()
	core := u.startCore(u.writeFile("box.json", grayBoxLevel))
	viewer := u.startCommand(`sequa-render --watch --width 300 --height 320 --adapter-options {"unlit":true}`)
	isBoxVisible := func() bool { return isWithinTolerance(1, rgbAt(u.captureScreen(), 150, 110), gray) }
	WaitUntil(t, "the box is on the screen", isBoxVisible)
	u.startCommand("xdotool windowfocus --sync " + u.findWindow() + " key p keydown w").expectExit(0)
	WaitUntil(t, "the viewer's own camera has moved past the box", func() bool { return !isBoxVisible() })
	studio := DialStudio(t, core.url)
	if state := studio.Request("session/status"); fmt.Sprint(state["input"]) != neutral ||
		state["state"] != "running" || studio.Request("render/status")["state"] != "stopped" {
		t.Errorf("status = %v, expected a running session with neutral input and no renderer", state)
	}
	studio.Request("core/stop")
	viewer.expectExit(0)
}

package server_test

import (
	"context"
	"io"
	"log"
	"net/http"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const staticLevel = `{"sequaScene": 1, "objects": [
	{"primitive": "capsule", "position": [0, 1, 0], "player": true}, {"primitive": "plane", "size": [99, 0, 99]}]}`

func startCore(t *testing.T) (*runtime.Core, string) {
	t.Parallel()
	setup := sim.Setup{Game: &stage.Game{}, Level: Must(level.Parse("test", []byte(staticLevel)))}
	config := session.Config{Setup: setup, Paused: true}
	core := Must(runtime.Start(context.Background(), runtime.AnyPort, config, log.New(io.Discard, "", 0)))
	t.Cleanup(func() { Check(core.Close()) })
	return core, core.Server.URL()
}

func getHandshakeStatus(url string, header http.Header) int {
	//nolint:bodyclose // gorilla documents that the body needs no closing
	socket, response, err := new(websocket.Dialer).Dial(url, header)
	if err == nil {
		defer socket.Close()
	}
	return response.StatusCode
}

func TestAConnectionNeedsAValidTokenAndOrigin(t *testing.T) {
	core, url := startCore(t)
	urlWithoutToken := core.Server.Address() + "/"
	actual := [3]int{
		getHandshakeStatus(urlWithoutToken, nil), getHandshakeStatus(url+"0", nil),
		getHandshakeStatus(url, http.Header{"Origin": {"https://example.com"}}),
	}
	if expected := [3]int{401, 401, 403}; actual != expected {
		t.Fatalf("statuses for no token, a wrong token and a foreign origin = %v, expected %v", actual, expected)
	}
}

func TestHandshakeErrorsCloseTheConnection(t *testing.T) {
	core, url := startCore(t)
	viewerURL := DialStudio(t, url).Request("viewer/url")["url"].(string)
	_, reservedURL, err := core.Server.ReserveRenderer(false)
	Check(err)
	formatHello := func(client, version string) string {
		return `{"type": "hello", "payload": {"client": "` + client + `", "protocolVersion": "` + version + `"}}`
	}
	for _, c := range [][3]string{
		{url, `{"type": "session/status", "id": "1"}`, "hello-required"},
		{url, `nonsense`, "hello-required"},
		{url, formatHello("studio", "0.2.0"), "incompatible-version"},
		{url, formatHello("sequa-render", "0.3.0"), "incompatible-version"},
		{url, formatHello("sequa-render", "0.2.7"), "render-exists"},
		{reservedURL, formatHello("studio", "0.3.0"), "forbidden"},
		{reservedURL, formatHello("sequa-viewer", "0.2.0"), "forbidden"},
		{viewerURL, formatHello("studio", "0.3.0"), "forbidden"},
		{viewerURL, formatHello("sequa-render", "0.2.0"), "forbidden"},
	} {
		client := Dial(t, c[0])
		client.SendText(c[1])
		client.ExpectError(c[2])
		client.ExpectClosed()
	}
	renderer := DialWithHandshake(t, reservedURL, "sequa-render", "0.2.0")
	id, _ := renderer.Welcome["renderId"].(string)
	if !regexp.MustCompile(`^[0-9a-f]{32}$`).MatchString(id) || len(renderer.Welcome) != 4 {
		t.Errorf("welcome = %v, expected 4 members and a renderId of 32 hexadecimal digits", renderer.Welcome)
	}
	if getHandshakeStatus(reservedURL, nil) != 401 {
		t.Error("a render token was accepted twice, expected status 401")
	}
	Check(renderer.Socket.Close())
}

func TestSilenceGetsHelloRequired(t *testing.T) {
	_, url := startCore(t)
	client := Dial(t, url)
	client.ExpectError("hello-required")
	client.ExpectClosed()
}

func TestBadRequestsChangeNothingAndKeepTheConnection(t *testing.T) {
	_, url := startCore(t)
	studio := DialStudio(t, url)
	before := studio.Request("session/status")
	for _, text := range []string{`{`, `[]`, `{"payload": {}}`, `{"type": 3}`} {
		studio.SendText(text)
		studio.ExpectError("invalid-message")
	}
	for _, c := range [][4]string{
		{"render/input", `{}`, "unknown-type", "render/input"},
		{"session/step", `{"ticks": 0}`, "invalid-payload", "ticks"},
		{"session/step", `{"ticks": "2"}`, "invalid-payload", "ticks"},
		{"session/pause", `[]`, "invalid-payload", "object"},
		{"session/input", `{"buttons": 1, "moveX": 0}`, "invalid-payload", "moveY"},
		{"session/input", `{"buttons": 4294967296, "moveX": 0, "moveY": 0}`, "invalid-payload", "buttons"},
		{"session/input", `{"buttons": 1, "moveX": -32768, "moveY": 0}`, "invalid-payload", "moveX"},
		{"session/input", `{"buttons": 1, "moveX": 0.5, "moveY": 0}`, "invalid-payload", "moveX"},
		{"render/start", `{"adapter": "../evil.so"}`, "invalid-payload", "path"},
		{"render/start", `{"adapter": "debug", "width": 0}`, "invalid-payload", "width"},
		{"render/start", `{"adapter": "debug", "adapterOptions": 3}`, "invalid-payload", "options"},
		{"scene/apply", `{}`, "invalid-payload", "commands"},
		{"scene/apply", `{"commands": [` + CreateBox("a", 0) + `, {"op": "destroy", "id": "b"}]}`,
			"invalid-payload", "commands[1]"},
		{"scene/apply", `{"commands": [` + CreateBox("a", 0) +
			`, {"op": "transform", "id": "a", "transform": {}}]}`,
			"invalid-payload", "commands[1]: transform.position"},
		{"scene/apply", `{"commands": [` + CreateBox("1", 0) + `]}`, "invalid-payload", "already"},
		{"scene/apply", `{"commands": [` + CreateBox("0", 0) + `]}`, "invalid-payload", "reserved"},
		{"scene/apply", `{"commands": [` + CreateBox("8000000000000000", 0) + `]}`, "invalid-payload", "below"},
		{"scene/apply", `{"commands": [` + CreateBox("a", 1e30) + `]}`, "invalid-payload", "position"},
	} {
		response := studio.TryRequest(c[0], c[1])
		if response.Payload["code"] != c[2] || !strings.Contains(response.Payload["message"].(string), c[3]) {
			t.Errorf("%s %s = %v, expected %s about %q", c[0], c[1], response.Payload, c[2], c[3])
		}
	}
	if after := studio.Request("session/status"); !reflect.DeepEqual(before, after) {
		t.Errorf("status = %v, expected it to remain %v", after, before)
	}
	studio.Request("session/step")
	if len(studio.FetchScene()) != 3 {
		t.Error("the scene changed, expected every rejected edit to be discarded")
	}
}

func TestDeltasFollowChangesAndRestartsKeepTheVersionRising(t *testing.T) {
	_, url := startCore(t)
	studio := DialStudio(t, url)
	renderer, viewer := DialReceiver(t, url, "sequa-render"), DialReceiver(t, url, "sequa-viewer")
	start := studio.Request("session/status")
	unchanged := studio.Request("session/step", `{"ticks": 30}`)
	if unchanged["worldVersion"] != start["worldVersion"] ||
		ParseHex(unchanged["tick"]) != 30 || unchanged["checksum"] == start["checksum"] {
		t.Errorf("status = %v, expected tick 30 and a new checksum at the version of %v", unchanged, start)
	}
	studio.Request("scene/apply", `{"commands": [%s]}`, CreateBox("aB", 4))
	if len(studio.FetchScene()) != 3 {
		t.Error("the scene changed, expected the edit to wait for the next tick")
	}
	studio.Request("session/input", `{"buttons": 0, "moveX": 32767, "moveY": 0, "unknown": true}`)
	moved := studio.Request("session/step", `{"ticks": 5}`)
	for tick := uint64(31); tick <= 35; tick++ {
		delta := renderer.ApplyNextDelta()
		if ParseHex(delta["tick"]) != tick || delta["full"] != false ||
			!reflect.DeepEqual(delta, viewer.ApplyNextDelta()) {
			t.Fatalf("delta = %v, expected an incremental one for tick %d, equal for both clients", delta, tick)
		}
	}
	if x, _, _ := renderer.Scene.Position(0xab); x != 4 || !reflect.DeepEqual(renderer.Scene, studio.FetchScene()) {
		t.Errorf("scene = %v, expected that of scene/get, with the box at x = 4", renderer.Scene)
	}
	restarted := studio.Request("session/restart")
	if restarted["checksum"] != start["checksum"] ||
		ParseHex(restarted["worldVersion"]) <= ParseHex(moved["worldVersion"]) ||
		renderer.ApplyNextDelta()["full"] != true || len(renderer.Scene) != 3 {
		t.Errorf("status = %v and scene = %v, expected the initial state at a higher version", restarted,
			renderer.Scene)
	}
	viewer.ApplyNextDelta()
	viewer.Send("render/input", JSON{"buttons": 1, "moveX": 0, "moveY": 0, "capturedAtUs": "1"})
	viewer.ExpectError("unknown-type")
	Check(renderer.Socket.Close())
}

func TestARenderersInputIsHeldAndReleasedWhenItDisconnects(t *testing.T) {
	_, url := startCore(t)
	studio, renderer := DialStudio(t, url), DialReceiver(t, url, "sequa-render")
	getInput := func() JSON { return studio.Request("session/status")["input"].(JSON) }
	renderer.Send("render/input", JSON{"buttons": 5, "moveX": -7, "moveY": 0, "capturedAtUs": "1"})
	renderer.Send("render/frames", JSON{"frames": 9, "lastWorldVersion": "1", "latencyUsP95": 12.5})
	renderer.Send("render/input", JSON{"buttons": 2, "moveX": 0, "moveY": 0})
	renderer.ExpectError("invalid-payload")
	if actual := getInput(); !reflect.DeepEqual(actual, JSON{"buttons": 5.0, "moveX": -7.0, "moveY": 0.0}) {
		t.Errorf("input = %v, expected buttons 5 and moveX -7", actual)
	}
	state := studio.Request("render/status")
	if state["state"] != "running" || state["frames"] != 9.0 || state["latencyUsP95"] != 12.5 || state["pid"] != nil {
		t.Errorf("render/status = %v, expected running, with the reported figures and no pid", state)
	}
	response := studio.TryRequest("render/start", `{"adapter": "debug"}`)
	if response.Payload["code"] != "invalid-state" {
		t.Errorf("render/start = %v, expected invalid-state", response)
	}
	Check(renderer.Socket.Close())
	WaitUntil(t, "the renderer is stopped", func() bool {
		return studio.Request("render/status")["state"] == "stopped"
	})
	if actual := getInput(); actual["buttons"] != 0.0 || actual["moveX"] != 0.0 {
		t.Errorf("input = %v, expected it to be neutral", actual)
	}
}

// slowGame takes a millisecond for each tick.
type slowGame struct{}

func (*slowGame) Name() string           { return "slow" }
func (*slowGame) Start(*sim.World) error { return nil }
func (*slowGame) Step(*sim.World)        { time.Sleep(time.Millisecond) }

func TestALongStepEndsWhenItsClientDisconnects(t *testing.T) {
	t.Parallel()
	config := session.Config{Setup: sim.Setup{Game: &slowGame{}, Level: level.Empty()}, Paused: true}
	core := Must(runtime.Start(context.Background(), runtime.AnyPort, config, log.New(io.Discard, "", 0)))
	defer func() { Check(core.Close()) }()
	client := DialStudio(t, core.Server.URL())
	client.Request("session/step", `{"ticks": 600}`) // long enough to be pinged, which must not interrupt it
	if tick := core.Session.State().Tick; tick != 600 {
		t.Fatalf("tick = %d, expected 600", tick)
	}
	client.SendText(`{"type": "session/step", "id": "1", "payload": {"ticks": 10000000}}`)
	WaitUntil(t, "the step runs", func() bool { return core.Session.State().Tick > 600 })
	Check(client.Socket.Close())
	// The handler counts as connected until its step, which would take hours, has returned.
	WaitUntil(t, "the step has ended", func() bool { return !core.Server.IsStudioConnected() })
	if state := core.Session.State(); state.State != "paused" {
		t.Errorf("state = %s, expected paused", state.State)
	}
}

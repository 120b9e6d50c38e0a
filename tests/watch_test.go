package tests

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"image"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/presence"
	"github.com/sequa-engine/sequa/core/presence/datagram"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/wire"
	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/mockcore"
)

const targetsLevel = `{"sequaScene": 1, "camera": {"position": [0, 3, 8], "lookAt": [0, 0, 0]}, "objects": [
	{"primitive": "sphere", "size": [0.4, 0.4, 0.4], "position": [-2, 1, 1], "color": "#00ff00"},
	{"primitive": "sphere", "size": [0.4, 0.4, 0.4], "position": [2, 0, -2], "color": "#ff0000"}]}`

var (
	green, red = [3]int{0, 255, 0}, [3]int{255, 0, 0}
	// The cursor colors of the first two participants.
	amber, azure = [3]int{255, 170, 40}, [3]int{70, 200, 255}
)

// findColorBounds returns the bounds of a color's pixels. A primary color matches under any lighting.
func findColorBounds(screen image.Image, color [3]int) (bounds image.Rectangle) {
	isPrimary, channel := color[0]+color[1]+color[2] == 255, slices.Index(color[:], 255)
	for y := range screen.Bounds().Dy() {
		for x := range screen.Bounds().Dx() {
			pixel := rgbAt(screen, x, y)
			if isPrimary && 5*pixel[channel] > 3*(pixel[0]+pixel[1]+pixel[2])+50 || isWithinTolerance(3, pixel, color) {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

// waitForColor waits until a color is on the screen at the same bounds twice in a row.
func (u *user) waitForColor(color [3]int) (bounds image.Rectangle) {
	u.Helper()
	WaitUntil(u, fmt.Sprint(color, " is on the screen"), func() bool {
		before := bounds
		bounds = findColorBounds(u.captureScreen(), color)
		return !bounds.Empty() && bounds == before
	})
	return bounds
}

func (u *user) pointAt(area image.Rectangle) {
	center := area.Min.Add(area.Max).Div(2)
	u.startCommand(fmt.Sprint("xdotool mousemove ", center.X, " ", center.Y)).expectExit(0)
}

func (u *user) waitForCursor(color [3]int, area image.Rectangle) {
	u.Helper()
	WaitUntil(u, fmt.Sprint("the cursor is in ", area), func() bool {
		cursor := findColorBounds(u.captureScreen(), color)
		// The offset allows for the dark outline of the tip.
		return cursor.Empty() && area.Empty() || !cursor.Empty() && cursor.Min.Sub(image.Pt(1, 2)).In(area)
	})
}

// newSecondUser returns another user with a separate display.
func (u *user) newSecondUser() *user {
	other := &user{u.T, u.TempDir(), append([]string{}, u.env[:len(u.env)-1]...)}
	other.startDisplay()
	return other
}

func (c runningCore) parseWatchURL() string {
	return regexp.MustCompile(`wss?://\S+token=\S+`).FindString(c.readOutput())
}

func checkSharedCursors(u *user, adapter, options string) {
	player := u.playInWindow("debug", "--no-record --watch-url", u.writeFile("targets.json", targetsLevel))
	secondUser := u.newSecondUser()
	viewer := secondUser.startCommand("sequa-render --watch --name Zoë --width 800 --height 600 --adapter "+adapter,
		"--adapter-options", options, "--core", player.core.parseWatchURL())
	secondUser.startCommand(fmt.Sprintf("xdotool windowmove %s 0 0 windowfocus --sync %[1]s", secondUser.findWindow())).
		expectExit(0)
	before := secondUser.waitForColor(green)
	WaitUntil(u, "the viewer's camera has moved", func() bool {
		secondUser.startCommand("xdotool keydown s sleep 0.2 keyup s").expectExit(0)
		return secondUser.waitForColor(green) != before
	})
	viewerGreen, viewerRed := secondUser.waitForColor(green), secondUser.waitForColor(red)
	playerGreen, playerRed := u.waitForColor(green), u.waitForColor(red)

	u.pointAt(playerGreen)
	secondUser.waitForCursor(amber, viewerGreen)
	u.pointAt(playerRed)
	secondUser.waitForCursor(amber, viewerRed)
	secondUser.pointAt(viewerGreen)
	u.waitForCursor(azure, playerGreen)
	u.pointAt(image.Rect(600, 0, 610, 10))
	secondUser.waitForCursor(amber, image.Rectangle{})
	viewer.sendSignal(syscall.SIGTERM)
	viewer.expectExit(0)
	u.waitForCursor(azure, image.Rectangle{})
}

func TestTheMouseInOneWindowAppearsOnTheSameObjectInAnother(t *testing.T) {
	checkSharedCursors(newUser(t), "debug", "{}")
}

func TestTheGodotWindowSharesCursorsToo(t *testing.T) {
	checkSharedCursors(newUser(t), "godot", `{"quality": "low"}`)
}

func TestWatchingWorksWhereUDPIsBlocked(t *testing.T) {
	u := newUser(t)
	player := u.playInWindow("debug", "--no-record", u.writeFile("targets.json", targetsLevel))
	proxy := StartTCPProxy(t, player.core.address) // it forwards only TCP
	secondUser := u.newSecondUser()
	secondUser.startCommand(`sequa-render --watch --interpolate --width 800 --height 600`,
		"--adapter-options", `{"unlit":true}`, "--core",
		strings.Replace(player.core.url, player.core.address, proxy.Address, 1))
	secondUser.waitForColor(green)
	player.studio.Request("scene/apply", `{"commands": [{"op": "destroy", "id": "1"}]}`)
	WaitUntil(t, "the change is shown", func() bool {
		return findColorBounds(secondUser.captureScreen(), green).Empty()
	})
}

func TestAFrozenViewerBlocksNoOtherClientAndConverges(t *testing.T) {
	u := newUser(t)
	core := u.startCore("--no-record --watch-url swarm:5000")
	studio, frozen := DialStudio(t, core.url), DialReceiver(t, core.parseWatchURL(), "sequa-viewer")
	studio.Request("session/step", `{"ticks": 400}`) // far more than the socket and the backlog hold
	late := DialReceiver(t, core.parseWatchURL(), "sequa-viewer")
	if fmt.Sprint(late.Scene) != fmt.Sprint(studio.FetchScene()) {
		t.Error("a late viewer's scene differs from scene/get, expected them to be equal")
	}
	for last := studio.Request("session/status")["tick"]; frozen.ApplyNextDelta()["tick"] != last; {
	}
	if fmt.Sprint(frozen.Scene) != fmt.Sprint(studio.FetchScene()) {
		t.Error("the frozen viewer's scene differs from scene/get, expected them to be equal")
	}
}

// The Core here has the test's own certificate, so that it stays on loopback.
func TestAViewerTrustsExactlyTheCertificateInItsURL(t *testing.T) {
	u := newUser(t)
	certificateSource := httptest.NewTLSServer(nil)
	certificateSource.Close()
	certificate := certificateSource.TLS.Certificates[0]
	u.writeFile("cert.pem",
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})))
	u.writeFile("key.pem", string(pem.EncodeToMemory(&pem.Block{
		Type: "PRIVATE KEY", Bytes: Must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)),
	})))
	u.startCommand("sequa-core run --tls-cert cert.pem").expectExit(2, "--tls-key")
	core := u.startCore("--no-record --watch-url --tls-cert cert.pem --tls-key key.pem --render debug --headless" +
		small)
	url := core.parseWatchURL()
	Check(Must(tls.Dial("tcp", core.address, &tls.Config{InsecureSkipVerify: true})).Close())

	const watch = "sequa-render --watch --headless" + small + "--core"
	u.startCommand(watch, url[:len(url)-4]+"0000").expectExit(1, "fingerprint")
	u.startCommand(watch, strings.Split(url, "&")[0]).expectExit(1, "certificate")
	u.startCommand(watch, strings.Replace(url, "wss", "ws", 1)).expectExit(1, "cannot connect")
	u.startCommand("sequa-core ctl core/stop --core", url).expectExit(1, "only watching")
	viewer := u.startCommand(watch, url, "--adapter-options", `{"video": "seen.mp4"}`)
	WaitUntil(t, "the viewer draws", func() bool { return u.fileSize("seen.mp4") > 0 })
	u.startCommand("sequa-core ctl core/stop").expectExit(0)
	core.expectExit(0, "listening on wss://")
	viewer.expectExit(0)
}

// pointAtOrigin joins as the first viewer, and keeps its cursor at the origin.
func pointAtOrigin(t *testing.T, core runningCore) {
	socket, welcome, err := wire.Dial(t.Context(), core.url, protocol.Hello{
		ProtocolVersion: protocol.RenderVersion, Client: protocol.ClientViewer,
		Features: []string{protocol.FeaturePresence},
	})
	Check(err)
	offer := welcome.Presence
	client := Must(datagram.Dial(netip.AddrPortFrom(netip.MustParseAddrPort(core.address).Addr(), offer.Port),
		presence.ID(offer.ID), offer.Key))
	client.Point(geom.Vec3{}, true, time.Now().Add(time.Second))
	t.Cleanup(func() { client.Close(); _ = socket.Close() })
}

func TestAViewerSendsOnlyANameThatItsUserChose(t *testing.T) {
	u := newUser(t)
	u.startDisplay()
	for _, expected := range []string{"", "Robin"} {
		core := mockcore.Start(t)
		u.env = append(u.env, "USER=account", "LOGNAME=account", "SEQUA_NAME="+expected)
		viewer := u.startCommand("sequa-render --watch --width 64 --height 64 --core", core.URL)
		if actual := core.WaitForHello().Name; actual != expected {
			t.Errorf("name = %q, expected %q", actual, expected)
		}
		_ = viewer.Stop(0)
	}
}

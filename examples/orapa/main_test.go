package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
	"github.com/sequa-engine/sequa/internal/process"
	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/browser"
)

func buildProgram(t *testing.T, packagePath string) string {
	program := filepath.Join(t.TempDir(), "program")
	if output, err := exec.Command("go", "build", "-o", program, packagePath).CombinedOutput(); err != nil {
		t.Fatalf("go build %s: %v\n%s", packagePath, err, output)
	}
	return program
}

func startServer(t *testing.T) (address string) {
	t.Parallel()
	command := exec.Command(buildProgram(t, "."), "--listen", "127.0.0.1:0")
	stdout := Must(command.StdoutPipe())
	serverProcess := Must(process.Start(command, process.KillOnParentExit))
	t.Cleanup(func() { _ = serverProcess.Stop(0) })
	Must(fmt.Fscanf(stdout, "play at http://%s", &address))
	return address
}

// saveScreenshot writes an image to the directory $ORAPA_SCREENSHOTS, if that is set.
func saveScreenshot(name string, image []byte) {
	if directory := os.Getenv("ORAPA_SCREENSHOTS"); directory != "" {
		Check(os.WriteFile(filepath.Join(directory, name+".png"), image, 0o666))
	}
}

// page is one player's browser, driven by real mouse and keyboard events.
type page struct {
	*testing.T
	ctx context.Context
}

func (p page) runActions(actions ...chromedp.Action[chromedp.Void]) {
	Check(chromedp.Do(p.ctx, actions...))
}

func (p page) getProperty(selector, property string) string {
	return browser.Evaluate[string](p.ctx, fmt.Sprintf(`String(document.querySelector(%q)?.%s)`, selector, property))
}

func (p page) waitForText(selector, text string) {
	p.Helper()
	WaitUntil(p, selector+" contains "+text, func() bool {
		return p.getProperty(selector, "checkVisibility()") == "true" &&
			strings.Contains(p.getProperty(selector, "textContent"), text)
	})
}

func (p page) getCenter(selector string) (x, y float64) {
	p.Helper()
	p.waitForText(selector+":not([aria-disabled=true])", "")
	p.getProperty(selector, `scrollIntoView({block: "nearest"})`)
	var box struct{ X, Y, Width, Height float64 }
	script := fmt.Sprintf(`JSON.stringify(document.querySelector(%q).getBoundingClientRect())`, selector)
	Check(json.Unmarshal([]byte(browser.Evaluate[string](p.ctx, script)), &box))
	return box.X + box.Width/2, box.Y + box.Height/2
}

func (p page) click(selectors ...string) {
	p.Helper()
	for _, selector := range selectors {
		p.runActions(chromedp.MouseClickXY(p.getCenter(selector)))
	}
}

func (p page) pressKeys(keys ...string) { p.runActions(chromedp.KeyEvent(strings.Join(keys, ""))) }

func (p page) dragElement(selector, targetSelector string) {
	x, y := p.getCenter(selector)
	p.runActions(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft))
	x, y = p.getCenter(targetSelector)
	p.runActions(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x, y, chromedp.ButtonLeft))
}

func (p page) captureScreenshot(name string) {
	saveScreenshot(name, Must(chromedp.Run(p.ctx, chromedp.FullScreenshot(100))))
	if p.getProperty("html", "scrollWidth") != p.getProperty("html", "clientWidth") {
		p.Errorf("%s: width = %s, expected %s", name, p.getProperty("html", "scrollWidth"),
			p.getProperty("html", "clientWidth"))
	}
}

func getCellSelector(name string) string { return `#main-board [data-at="` + name + `"]` }

// placePieces places pieces from the tray by keyboard alone.
func (p page) placePieces(pieces rules.Placement) {
	for _, placed := range pieces {
		p.getProperty("#tray [data-piece="+placed.PieceID+"]", "focus()")
		p.pressKeys(kb.Enter, strings.Repeat("r", placed.Orientation), strings.Repeat(kb.ArrowLeft, 9),
			strings.Repeat(kb.ArrowUp, 7),
			strings.Repeat(kb.ArrowRight, placed.AnchorX), strings.Repeat(kb.ArrowDown, placed.AnchorY))
	}
}

func (p page) listPieces(board string) string {
	return browser.Evaluate[string](p.ctx,
		`[...document.querySelectorAll("`+board+` .piece")].map(e => e.ariaLabel).sort().join()`)
}

var testPlacement = rules.Placement{
	{PieceID: "red", Orientation: 1, AnchorX: 1, AnchorY: 0},
	{PieceID: "yellow", Orientation: 2, AnchorX: 7, AnchorY: 1}, {PieceID: "blue", AnchorX: 0, AnchorY: 5},
	{PieceID: "white1", Orientation: 3, AnchorX: 7, AnchorY: 4}, {PieceID: "white2", AnchorX: 4, AnchorY: 3},
}

const markupName = "<img src=x>Bob"

func TestACompleteDuelBetweenADesktopAndAPhoneWithAReloadAndADroppedConnection(t *testing.T) {
	proxy := StartTCPProxy(t, startServer(t))
	ann := page{t, browser.Open(t, "http://"+proxy.Address, 1200, 900)}
	ann.waitForText("#home", "")
	ann.click("[value=CreateGame]")
	ann.waitForText("#banner", "A name must be")
	ann.click("#banner", "#pseudo")
	ann.pressKeys("Ann")
	ann.captureScreenshot("home")
	ann.click("[value=CreateGame]")
	ann.waitForText("#status", "Waiting for an opponent")
	bob := page{t, browser.Open(t, ann.getProperty("#link", "value"), 360, 740)}
	bob.waitForText("#home", "")
	bob.pressKeys(markupName, kb.Tab, kb.Enter)
	ann.waitForText("#players", markupName)

	ann.dragElement("#tray [data-piece=blue]", getCellSelector("D5"))
	ann.dragElement("#tray [data-piece=red]", getCellSelector("D5"))
	ann.waitForText("#violations", "The red gem overlaps the blue gem")
	ann.click("#flip")
	ann.captureScreenshot("placing")
	before := ann.listPieces("#main-board")
	ann.runActions(chromedp.Reload())
	ann.waitForText("#violations", "red gem")
	if !strings.Contains(before, "orientation 3") || ann.listPieces("#main-board") != before {
		t.Fatalf("pieces after a reload = %s, expected %s with orientation 3", ann.listPieces("#main-board"), before)
	}
	ann.click("#clear")
	ann.placePieces(testPlacement)
	ann.click("#ready")
	bob.waitForText("#tray", "")
	bob.placePieces(testPlacement)
	bob.click("#ready")

	ann.waitForText("#status", "turn.")
	first, second := ann, bob
	if ann.getProperty("#status", "textContent") != "Your turn." {
		first, second = bob, ann
	}
	for i, entry := range []string{"A", "D", "8", "K", "3", "F"} {
		activePlayer := []page{first, second}[i%2]
		activePlayer.waitForText("#status", "Your turn")
		activePlayer.click(getCellSelector(entry), "#act")
		activePlayer.waitForText("#aim-note", entry+" → ")
	}
	first.waitForText("#status", "Your turn")
	first.click(getCellSelector("B2"), "#act")
	first.waitForText("#history", "B2 is red")
	first.click("#check")
	first.waitForText("#verdict", "does not fit the beams from A")
	first.placePieces(testPlacement)
	first.click("#check")
	first.waitForText("#verdict", "fits every beam")

	guess, history := first.listPieces("#main-board"), first.getProperty("#history", "textContent")
	first.runActions(chromedp.Reload())
	first.waitForText("#history", history)
	if first.listPieces("#main-board") != guess || first.listPieces("#own-board") != guess {
		t.Fatalf("boards after a reload = %s and %s, expected %s", first.listPieces("#main-board"),
			first.listPieces("#own-board"), guess)
	}
	proxy.CloseConnections()
	second.waitForText("#offline", "Reconnecting")
	WaitUntil(t, "both players have reconnected", func() bool {
		return first.getProperty("#offline", "hidden") == "true" &&
			second.getProperty("#offline", "hidden") == "true" &&
			!strings.Contains(second.getProperty("#players", "textContent"), "away")
	})
	bob.click("#reactions button")
	ann.waitForText("#reaction", markupName+": 👋")
	second.click(getCellSelector("14"), getCellSelector("14"))
	first.waitForText("#status", "Your turn")
	ann.captureScreenshot("playing")
	bob.captureScreenshot("playing-phone")
	verifyRenderedView(t, strings.Split(first.getProperty("#watch", "value"), `"`)[1])

	first.click("#submit", "[value=yes]")
	second.waitForText("#status", "Last turn")
	second.click(getCellSelector("H10"), "#act")
	first.waitForText("#status", "You win!")
	second.waitForText("#status", " wins.") // GameOver is sent once, so a reload must not overtake it
	second.runActions(chromedp.Reload())
	second.waitForText("#status", " wins.")
	if second.listPieces("#main-board") != guess || second.listPieces("#own-board") != guess {
		t.Errorf("final boards = %s and %s, expected %s", second.listPieces("#main-board"),
			second.listPieces("#own-board"), guess)
	}
	if source := ann.getProperty("main img", "src"); source != "undefined" {
		t.Errorf("the page has the image %q, expected the player's name to stay text", source)
	}
	ann.captureScreenshot("finished")
	ann.click("#rematch")
	bob.click("#rematch")
	ann.waitForText("#status", "Hide your gems")
	if ann.listPieces("#main-board") != "" {
		t.Errorf("pieces after a rematch = %s, expected none", ann.listPieces("#main-board"))
	}
	ann.click("#random", "#ready")
	bob.waitForText("#players", "Ann (ready)")
}

func verifyRenderedView(t *testing.T, url string) {
	directory := t.TempDir()
	command := exec.Command(buildProgram(t, "../../render/cmd/sequa-render"), "--watch", "--headless", "--core", url,
		"--adapter-options", `{"video": "view.mp4", "screenshot": "view.png"}`)
	command.Dir, command.Stderr = directory, os.Stderr
	viewer := Must(process.Start(command, process.KillOnParentExit))
	WaitUntil(t, "the viewer draws", func() bool {
		_, err := os.Stat(filepath.Join(directory, "view.mp4"))
		return err == nil
	})
	Check(command.Process.Signal(os.Interrupt))
	Check(viewer.Stop(time.Minute))
	encoded := Must(os.ReadFile(filepath.Join(directory, "view.png")))
	saveScreenshot("3d", encoded)
	image, bluePixelCounts := Must(png.Decode(bytes.NewReader(encoded))), [2]int{}
	for i := range 1280 * 720 {
		if r, _, b, _ := image.At(i%1280, i/1280).RGBA(); b > 3*r && b > 0x8000 {
			bluePixelCounts[i%1280/640]++
		}
	}
	if bluePixelCounts[0] > 500 || bluePixelCounts[1] < 3000 {
		t.Errorf("blue pixel counts by half = %v, expected at most 500 and at least 3000", bluePixelCounts)
	}
}

func TestASoloGameByKeyboard(t *testing.T) {
	p := page{t, browser.Open(t, "http://"+startServer(t), 1000, 800)}
	p.waitForText("#home", "")
	p.pressKeys("Ann", kb.Tab, kb.Tab, kb.Tab, " ", kb.Tab, " ", strings.Repeat(kb.Tab, 5), kb.Enter)
	p.waitForText("#status", "Find the gems")
	p.getProperty(getCellSelector("A"), "focus()")
	for row := range rules.Height {
		p.pressKeys(kb.Enter, kb.Enter, kb.ArrowDown)
		WaitUntil(t, "the beam is known", func() bool {
			return strings.Contains(p.getProperty(getCellSelector(string(rune('A'+row))), "className"), "fired")
		})
	}
	p.pressKeys(kb.ArrowRight, kb.Enter, kb.Tab, kb.Enter)
	p.waitForText("#history", "H1 is ")
	p.click("#give-up", "[value=yes]")
	p.waitForText("#status", "Not this time")
	if gems := p.listPieces("#main-board"); strings.Count(gems, " at ") != 7 {
		t.Errorf("revealed pieces = %s, expected 7", gems)
	}
	p.captureScreenshot("solo")
	p.click("#rematch")
	p.waitForText("#status", "Find the gems")
}

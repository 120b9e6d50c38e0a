package tests

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

const lowQuality = ` --adapter-options {"quality":"low"} `

var clockProject = fmt.Sprintf(`{"project": %q, "quality": "low"}`, root+"/tests/testdata/godot_clock")

// expectGodotColors takes the expected sRGB color of some pixels.
func expectGodotColors(t testing.TB, subject string, actual image.Image, expected map[image.Point][3]int) {
	t.Helper()
	for point, color := range expected {
		if pixel := rgbAt(actual, point.X, point.Y); !isWithinTolerance(3, pixel, color) {
			t.Errorf("%s: pixel %v = %v, expected %v", subject, point, pixel, color)
		}
	}
}

func TestBothAdaptersDrawTheSameImage(t *testing.T) {
	u := newUser(t)
	var images []image.Image
	for adapter, extraOptions := range map[string]string{"debug": "", "godot": `,"quality":"low"`} {
		options := `{"unlit":true,"background":[0,0,0]` + extraOptions + "}"
		u.startCommand("sequa-core capture demo --from 100 --ticks 1 --width 640 --height 360 -o a.png",
			"--render", adapter, "--adapter-options", options).expectExit(0)
		images = append(images, u.readImage("a.png"))
	}
	// The demo's objects differ in color, so counting by color compares each object's outline.
	pixelCounts, matchCounts := map[[3]int]int{}, map[[3]int]int{}
	const totalCount = 640 * 360
	for index := range totalCount {
		first, second := rgbAt(images[0], index%640, index/640), rgbAt(images[1], index%640, index/640)
		pixelCounts[first]++
		if isWithinTolerance(2, first, second) {
			matchCounts[first]++
		}
	}
	totalMatchCount := 0
	for color, pixelCount := range pixelCounts {
		totalMatchCount += matchCounts[color]
		if pixelCount > 2000 && matchCounts[color]*100 < pixelCount*97 {
			t.Errorf("%d of the %d pixels of color %v match, expected 97%%", matchCounts[color], pixelCount, color)
		}
	}
	if totalMatchCount*100 < totalCount*99 {
		t.Errorf("%d of %d pixels match, expected 99%%", totalMatchCount, totalCount)
	}
}

func TestRealKeysInTheGodotWindowMoveThePlayerAndTheRecordingVerifies(t *testing.T) {
	playMarkAndVerify(newUser(t), "godot"+lowQuality)
}

func TestKeysControlAReplayInTheGodotWindow(t *testing.T) {
	controlReplayAndTakeOver(newUser(t), "godot"+lowQuality)
}

func TestAGodotThatCrashesOrHangsIsRestarted(t *testing.T) {
	u := newUser(t)
	core := u.startCore("--render godot --headless swarm:9" + lowQuality + small)
	studio := DialStudio(t, core.url)
	for restartCount, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		descendants := ListDescendants(waitForRenderer(studio, restartCount))
		godotIndex := slices.IndexFunc(descendants, func(pid int) bool {
			return bytes.Contains(Must(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))), []byte("host.gd"))
		})
		Check(syscall.Kill(descendants[godotIndex], signal))
		waitForRenderer(studio, restartCount+1)
		if slices.ContainsFunc(descendants, IsAlive) {
			t.Fatalf("after %v, one of the old processes %v is alive, expected none", signal, descendants)
		}
	}
}

func TestNoGodotProcessOrFileOutlivesAKilledCoreOrACapture(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "TMPDIR="+u.dir, "XDG_CACHE_HOME="+t.TempDir(), "HOME="+u.dir)
	core := u.startCore("--render godot --headless" + lowQuality + small)
	waitForRenderer(DialStudio(t, core.url), 0)
	descendants := ListDescendants(core.PID())
	if len(descendants) != 3 {
		t.Errorf("descendants = %v, expected the renderer, Godot and Xvfb", descendants)
	}
	core.sendSignal(syscall.SIGKILL)
	WaitUntil(t, "the descendants have exited", func() bool { return !slices.ContainsFunc(descendants, IsAlive) })
	u.startCommand("sequa-core capture --ticks 1 -o null"+small+"--render godot --adapter-options", clockProject).
		expectExit(0)
	for _, pattern := range []string{
		u.dir + "/*", root + "/tests/testdata/godot_clock/.*", bin + "/../addons/sequa/host/project/.*",
	} {
		if remainingPaths := Must(filepath.Glob(pattern)); len(remainingPaths) > 0 {
			t.Errorf("files %v remain, expected none", remainingPaths)
		}
	}
}

func (u *user) writeGodotStub(name, command string) {
	Check(os.Chmod(u.resolvePath(u.writeFile(name, "#!/bin/sh\n"+command)), 0o755))
}

func TestAMissingOrUnsupportedGodotIsExplained(t *testing.T) {
	u := newUser(t)
	const render = "sequa-render --adapter godot --headless"
	u.startCommand("sequa-render --adapter godot").expectExit(1, "no display")
	u.startCommand("sequa-core capture --render godot --ticks 1 --buffer depth -o a.npy"+lowQuality).
		expectExit(1, "no depth buffer")
	u.startCommand(render+` --adapter-options {"project":"nowhere"}`).expectExit(1, "no project.godot in nowhere")
	u.writeGodotStub("old", "echo 3.5.2.stable")
	u.writeGodotStub("new", "echo 4.6.stable")
	u.writeGodotStub("wide", "echo 4.6.1.stable.mono.double.custom_build")
	for environment, expected := range map[string]string{
		"SEQUA_GODOT=./old":             `version as "3.5.2.stable"`,
		"SEQUA_GODOT=./wide":            "./wide is a double-precision build",
		"SEQUA_GODOT=/no/godot":         "names /no/godot",
		"SEQUA_ADDON=.":                 "addon, which is not in",
		"SEQUA_GODOT= PATH=" + bin:      "PATH has no godot",
		"SEQUA_GODOT=./new PATH=" + bin: "install the package xvfb",
	} {
		u.startCommand("env "+environment+" "+render).expectExit(1, expected)
	}
}

func TestAnOldGodotOnPathDoesNotHideASupportedGodot4(t *testing.T) {
	u := newUser(t)
	u.writeGodotStub("path/godot", "echo 3.5.2.stable")
	u.writeGodotStub("path/godot4", fmt.Sprintf(`: > '%s'; exec '%s' "$@"`, u.resolvePath("used"), godot))
	u.env = append(u.env, "SEQUA_GODOT=", "PATH="+u.resolvePath("path")+":"+bin+":"+os.Getenv("PATH"))
	u.startCommand("sequa-core capture --render godot --ticks 1 -o null" + lowQuality + small).expectExit(0)
	if _, err := os.Stat(u.resolvePath("used")); err != nil {
		t.Errorf("marker file: %v, expected godot4 to have created it", err)
	}
}

const skinnedLevel = `{"sequaScene": 1, "camera": {"position": [0, 0, 4]}, "objects": [
	{"primitive": "sphere", "position": [-2, 0, 0], "semanticClass": 1, "tags": ["lit"]},
	{"primitive": "capsule", "size": [1, 2, 1], "semanticClass": 2},
	{"primitive": "box", "size": [2, 0.3, 2], "position": [2, 0, 0], "rotation": [1, 0, 0, 1], "semanticClass": 3},
	{"primitive": "box", "position": [2, 0, 0.5], "semanticClass": 1, "visible": false}]}`

func TestAProjectSuppliesSkinsAndItsTimeAndSeedFollowTheTick(t *testing.T) {
	u := newUser(t)
	runCore := func(arguments string) {
		u.startCommand("sequa-core "+arguments+small+"--render godot --adapter-options", clockProject).expectExit(0)
	}
	u.writeFile("runs/.keep", "")
	runCore("capture " + u.writeFile("level.json", skinnedLevel) +
		" --ticks 90 --record runs/a.sequa -o frames/%06d.png")
	lastFrame := u.readImage("frames/000090.png")
	background := rgbAt(lastFrame, 1, 1)
	expectGodotColors(t, "tick 90", lastFrame, map[image.Point][3]int{
		{33, 37}: {0, 255, 0}, {80, 30}: {255, 0, 255}, {134, 45}: {0, 255, 255}, {119, 45}: background,
		{1, 1}: {90, background[1], 0},
	})
	if rgbAt(u.readImage("frames/000089.png"), 1, 1)[1] == background[1] {
		t.Errorf("the random value is %d at ticks 89 and 90, expected it to change", background[1])
	}
	runCore("check runs --golden golden --update --every 40")
	expectGoldenImagesToMatchCapture(u, 3)
}

// expectGoldenImagesToMatchCapture compares the directories golden and frames.
func expectGoldenImagesToMatchCapture(u *user, minCount int) {
	u.Helper()
	paths := Must(filepath.Glob(u.resolvePath("golden/*/*/*.png")))
	if len(paths) < minCount {
		u.Errorf("golden images = %v, expected at least %d", paths, minCount)
	}
	for _, path := range paths {
		if !bytes.Equal(Must(os.ReadFile(path)), u.readFile("frames/"+filepath.Base(path))) {
			u.Errorf("%s differs from the captured frame of that tick, expected the same bytes", path)
		}
	}
}

func TestAProjectWithAnErrorFailsACapture(t *testing.T) {
	u := newUser(t)
	Check(os.CopyFS(u.dir, os.DirFS(root+"/tests/testdata/godot_clock")))
	for body, expected := range map[string]string{
		"not a script": "cannot be loaded",
		"func _process(_d):\n\tget_node_or_null('x').hide()": "res://main.gd:3:",
		"func _ready():\n\tload('res://' + 'absent.tres')":   "failed: Failed loading resource: res://absent.tres",
	} {
		u.writeFile("main.gd", "extends Node3D\n"+body)
		u.startCommand(`sequa-core capture --ticks 2 -o null --render godot --adapter-options {"project":"."}`+small).
			expectExit(1, expected)
	}
}

func TestGodotsMemoryIsFlatWhileObjectsAreCreatedAndDestroyed(t *testing.T) {
	u := newUser(t)
	runGo(t, "build", "-o", u.resolvePath("churn"), "./bench/churn")
	capture := u.startCommand("./churn capture --ticks 1500 --width 32 --height 24 -o null --render godot",
		"--adapter-options", clockProject)
	earlyBytes, lateBytes := SampleMemory(capture.PID(), capture.Done())
	if output := capture.expectExit(0); lateBytes > earlyBytes+12<<20 || strings.Contains(output, "godot:") {
		t.Errorf("memory went from %d to %d MB, expected at most 12 MB more and no output of Godot:\n%s",
			earlyBytes>>20, lateBytes>>20, output)
	}
}

package tests

import (
	"os"
	"os/exec"
	"regexp"
	"sort"
	"strings"
	"syscall"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// recordDemo records the demo's run on a copy of its level, and returns that level's text.
func (u *user) recordDemo() (levelText string) {
	levelText = string(Must(os.ReadFile(root + "/core/stage/demo.json")))
	u.writeFile("go.mod", "")
	u.writeFile("runs/.keep", "")
	u.startCommand("sequa-core capture"+recordOnly+"runs/demo.sequa",
		u.writeFile("levels/demo.json", levelText), "--inputs", root+"/core/stage/demo.inputs.jsonl").expectExit(0)
	return levelText
}

func TestARecordingOutlivesItsLevelAndVerifyUsesTheCurrentFile(t *testing.T) {
	u := newUser(t)
	u.recordDemo()
	u.startCommand("sequa-core verify runs").expectExit(0, "today's level levels/demo.json")
	u.replaceInFile("levels/demo.json", `"position": [0, 1, 0]`, `"position": [2, 1, 0]`)
	u.startCommand("sequa-core verify runs").expectExit(1, "tick 0 is the first that differs", "coin-1")
	u.startCommand("sequa-core capture runs/demo.sequa --level today --ticks 1 -o a.png"+small).
		expectExit(0, "differs from the recording from tick 0")
	u.startCommand("sequa-core verify runs --level embedded").expectExit(0, "the embedded level")
	u.startCommand("sequa-core verify runs --update").expectExit(0, "updated")
	u.startCommand("sequa-core verify runs").expectExit(0)
	Check(os.Rename(u.resolvePath("levels"), u.resolvePath("maps")))
	u.startCommand("sequa-core verify runs").expectExit(1, "levels/demo.json", "--level embedded")
	u.startCommand("sequa-render runs/demo.sequa --headless --ticks 20"+small).expectExit(0, "up to tick 20")
	u.startCommand("sequa-core capture demo --ticks 1 -o null --record other.sequa" + small).expectExit(0)
	u.startCommand("sequa-core verify runs other.sequa --update --level maps/demo.json").
		expectExit(1, "different levels")
	u.startCommand("sequa-core verify runs --update --level maps/demo.json").expectExit(0)
	u.startCommand("sequa-core verify runs").expectExit(0, "today's level maps/demo.json")
}

func TestAGameThatEndsItsProcessFailsThatRecordingAndTheRestAreVerified(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startRinkRecording("", "runs/z-short.sequa", 20).expectExit(0)
	u.startCommand(checkRink + "--update").expectExit(0)
	for fault, cause := range map[string]string{
		"exit": "exit status 0", "fatal": "out of ice", "overflow": "fatal error: stack overflow",
		"hang": "tick 50 did not end within 1s",
	} {
		environment := "env RINK_FAULT=" + fault + " "
		if fault == "hang" {
			environment += "SEQUA_TICK_TIMEOUT=1s "
		}
		for _, command := range []string{"rink verify runs ", checkRink} {
			output := u.startCommand(environment+command+"--report report").
				expectExit(1, "FAIL    runs/win.sequa", cause, "ok      runs/z-short.sequa", "1 of 2 failed")
			u.expectSubstring("the report", string(u.readFile("report/junit.xml")), cause)
			if fault == "hang" {
				u.expectSubstring("the output", output, "injectFault")
			}
		}
	}
}

func TestARecordingOfAFatalCrashReproducesItUntilItIsFixed(t *testing.T) {
	u := newUser(t)
	u.writeRinkProject()
	u.startRinkRecording("RINK_FAULT=overflow", rinkRecording, 150).expectExit(2, "stack overflow")
	u.startCommand("env RINK_FAULT=overflow rink verify runs").expectExit(1, "FAIL    runs/win.sequa", "stack overflow")
	u.startCommand("env RINK_FAULT=overflow rink expect runs", "never died").expectExit(0)
	u.startCommand("rink verify runs").expectExit(1, "cut short after tick 50")
	u.startCommand("rink verify runs --update").expectExit(0, "tick 50, which now completes")
	u.startCommand("rink verify runs").expectExit(0, "50 ticks")
}

func TestOneSignalEndsAHungVerifyAndLeavesAFailedReport(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand("rink verify runs --report report").expectExit(0)
	u.expectJUnitCounts("report", 1, 0)
	hung := u.startCommand("env RINK_FAULT=hang SEQUA_TICK_TIMEOUT=1h rink verify runs --report report")
	WaitUntil(t, "the game hangs", func() bool { return strings.Contains(hung.readOutput(), "hanging") })
	u.expectSubstring("the report meanwhile", u.expectJUnitCounts("report", 1, 1), "did not finish")
	hung.sendSignal(syscall.SIGTERM)
	hung.expectExit(1, "interrupted")
	u.expectJUnitCounts("report", 1, 1)
}

func TestAnEarlyFailureLeavesNoPassingReport(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.writeFile("empty/.keep", "")
	for command, exitCode := range map[string]int{
		"rink verify empty": 1, "rink check empty --golden golden": 1, "rink check runs": 2, "rink verify": 2,
	} {
		u.startCommand("rink verify runs --report report").expectExit(0)
		u.startCommand(command + " --report report").expectExit(exitCode)
		u.expectJUnitCounts("report", 1, 1)
		u.expectSubstring("the page", string(u.readFile("report/index.html")), "<title>Failed")
	}
}

func TestACutRecordingFailsUntilAnUpdateAcceptsItsLength(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand(checkRink + "--update").expectExit(0)
	images, whole := u.readTree("golden"), string(u.readFile(rinkRecording))
	shortestSize := sort.Search(len(whole), func(size int) bool { // of a file that opens, which has no tick
		prefixPath := u.resolvePath(u.writeFile("prefix.sequa", whole[:size]))
		return exec.Command(bin+"/rink", "info", prefixPath).Run() == nil
	})
	for _, size := range []int{shortestSize, (shortestSize + len(whole)) / 2} {
		u.writeFile(rinkRecording, whole[:size])
		for _, command := range []string{"rink verify runs", checkRink, checkRink + "--update"} {
			output := u.startCommand(command).expectExit(1, "was cut short", "verify --update")
			if size == shortestSize {
				u.expectSubstring("the output", output, "after tick 0")
			}
		}
		u.expectUnchangedTree("golden", images)
	}
	u.startCommand("rink capture -o cut.png --ticks 1"+small, rinkRecording).expectExit(0, "cut short")
	u.startCommand("rink verify runs --update").expectExit(0, "that length is now accepted")
	u.startCommand("rink verify runs").expectExit(0)
	u.startCommand(checkRink).expectExit(1, "outside the recording")
	u.startCommand(checkRink + "--update").expectExit(0)
	u.startCommand(checkRink).expectExit(0)
}

func TestLinkedDirectoriesAreFollowedAndMetadataFilesIgnored(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.writeFile("runs/._win.sequa", "\x00\x05\x16\x07")
	u.writeFile("more/linked.sequa", string(u.readFile(rinkRecording)))
	Check(os.Symlink("../more", u.resolvePath("runs/more")))
	Check(os.Symlink("../runs", u.resolvePath("more/cycle")))
	output := u.startCommand("rink verify runs").expectExit(0, "runs/more/linked.sequa", "runs/win.sequa")
	if count := strings.Count(output, "ok "); count != 2 {
		t.Errorf("%d recordings were verified, expected 2:\n%s", count, output)
	}
	Check(os.RemoveAll(u.resolvePath("more")))
	u.startCommand("rink verify runs").expectExit(1, "runs/more", "is broken")
}

func TestUpdateKeepsTheOldFileAndListsTheEventsGainedAndLost(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	original := string(u.readFile(rinkRecording))
	u.replaceInFile("level.json", `"coin-2"`, `"gem"`)
	output := u.startCommand("env RINK_RULE=acceleration=1.2 rink verify runs --update").
		expectExit(0, "lost pickup (coin-2) at tick", "gained pickup (gem) at tick", "moved goal from tick")
	keptPath := regexp.MustCompile(`the old file is kept as (.+)`).FindStringSubmatch(output)[1]
	if kept := string(Must(os.ReadFile(keptPath))); kept != original {
		t.Errorf("%s has %d other bytes, expected the original %d", keptPath, len(kept), len(original))
	}
}

func TestUpdateRefusesANondeterministicGameAndNamesTheField(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	original := u.readTree("runs")
	u.startCommand("env RINK_FAULT=clock RINK_RULE=gust=2 rink verify runs --update").
		expectExit(1, "nondeterministic", "game.startTime", "not updated")
	u.expectUnchangedTree("runs", original)
}

func TestARetuneThatMissesACrashIsNoFix(t *testing.T) {
	u := newUser(t)
	u.writeRinkProject()
	u.startRinkRecording("RINK_FAULT=crack", rinkRecording, 150).expectExit(1, "the ice cracked")
	original := u.readTree("runs")
	u.startCommand("env RINK_FAULT=crack rink verify runs --expectations-only").expectExit(1, "the ice cracked")
	u.startCommand("env RINK_FAULT=crack RINK_RULE=acceleration=0.8 rink verify runs --update").
		expectExit(1, "no longer reaches where it crashed", "not updated")
	u.expectUnchangedTree("runs", original)
	u.startCommand("rink verify runs").expectExit(0, "the crash is fixed")
	u.replaceInFile("level.json", "#ff7a45", "#0000ff")
	u.startCommand("rink verify runs --update").expectExit(0, "the crash is fixed", "; updated")
}

func TestExpectationsOnlyIgnoresARecolorAndNotAnExpectation(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand("rink expect runs", "goal by 120").expectExit(0)
	u.replaceInFile("level.json", "#ff7a45", "#0000ff")
	u.startCommand("rink verify runs").expectExit(1, "puck: color was #ff7a45, is #0000ff")
	u.startCommand("rink verify runs --expectations-only").expectExit(0, "1 expectation")
	u.startCommand("env RINK_RULE=acceleration=0.5 rink verify runs --expectations-only").
		expectExit(1, `expected "goal by 120"`)
	u.startCommand("rink verify runs --expectations-only --update").expectExit(2, "cannot go with")
}

func TestVerifyReportsVariablesAndTheHUDAsText(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand("env RINK_RULE=coinScore=2 rink verify runs").
		expectExit(1, "variable score: was 250, is 500", `"Score 500"`, `"Score 1000"`)
}

func TestAMeshLevelGivesTheSameChecksumsOnEveryCPU(t *testing.T) {
	u := newUser(t)
	u.writeFile("terrain.glb", string(glb.Encode(glb.NewTerrain("Terrain", 24, 2, 0.8))))
	u.writeFile("rock.glb", string(glb.Encode(glb.NewBox("Rock", [3]float32{2, 1.5, 3}))))
	u.writeFile("level.json", `{"sequaScene": 1, "objects": [
		{"name": "player", "primitive": "capsule", "size": [0.8, 1.6, 0.8], "position": [0, 3, 0], "player": true},
		{"mesh": "terrain.glb", "rotation": [0, 0.2588, 0, 0.9659], "scale": [1.1, 1, 0.9]},
		{"mesh": "rock.glb", "position": [1, 0.5, -5], "rotation": [0.1452, 0, 0, 0.9894], "collider": "convex"},
		{"mesh": "rock.glb", "position": [-4, 0.5, -2], "spin": {"degPerSecond": 40}},
		{"name": "gate", "mesh": "rock.glb", "position": [0, 1, -2], "collider": "convex", "trigger": true}]}`)
	u.writeFile("inputs.jsonl", `{"tick": 40, "moveY": 32767}
		{"tick": 130, "moveX": -32767, "moveY": -9000, "buttons": 1}
		{"tick": 220, "moveX": 20000, "moveY": -20000}
		{"tick": 400}`)
	u.startCommand("sequa-core capture level.json --inputs inputs.jsonl" + recordOnly + "a.sequa").expectExit(0)
	u.startCommand("sequa-core expect a.sequa", "never died", "enter:gate", "jump").expectExit(0)
	kit := glb.Encode(glb.NewBox("Box", [3]float32{1, 1, 1}), glb.NewTerrain("Hills", 32, 1, 1.5))
	u.writeFile("kit.glb", string(kit))
	u.writeFile("course.json", string(Must(os.ReadFile(root+"/core/stage/testdata/mesh-level.json"))))
	u.startCommand("sequa-core capture course.json --inputs", root+"/core/stage/demo.inputs.jsonl",
		"--output", "course.png", "--record", "b.sequa").expectExit(0)
	Check(os.Remove(u.resolvePath("terrain.glb")))
	Check(os.Remove(u.resolvePath("rock.glb")))
	u.startCommand("sequa-core verify a.sequa --level embedded").expectExit(0, "400 ticks")
	u.recordBodies("c.sequa")
	targets := map[string]string{"qemu-x86_64 -cpu max": "GOAMD64=v3", "qemu-aarch64": "GOARCH=arm64"}
	for emulator, target := range targets {
		build := exec.Command("go", "build", "-buildmode=default", "-o", u.dir, "./core/internal/cmd/verifier")
		build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOARCH=amd64", target)
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%s %s: %v\n%s", target, build, err, output)
		}
		u.startCommand(emulator+" ./verifier a.sequa b.sequa c.sequa").
			expectExit(0, "400 ticks", "600 ticks", "120 ticks")
	}
}

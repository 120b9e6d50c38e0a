package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

type finding struct {
	Kind, Name, Recording string
	Tick                  int
}

func (u *user) requireFinding(directory, kind, namePrefix string) finding {
	u.Helper()
	var findings []finding
	Check(json.Unmarshal(u.readFile(directory+"/findings.json"), &findings))
	index := slices.IndexFunc(findings, func(f finding) bool {
		return f.Kind == kind && strings.HasPrefix(f.Name, namePrefix)
	})
	if index < 0 {
		u.Fatalf("findings = %v, expected %s %q", findings, kind, namePrefix)
	}
	findings[index].Recording = directory + "/" + findings[index].Recording
	return findings[index]
}

// formatIslands returns a level with a coin on the first island, and a goal on a second, gap meters away.
func formatIslands(player string, gap float64) string {
	return fmt.Sprintf(`{"sequaScene": 1, "objects": [
	{"name": "player", "primitive": "capsule", "position": [0, 1, 0], "player": %s},
	{"primitive": "box", "size": [4, 1, 8], "position": [0, -0.5, -2]},
	{"primitive": "box", "size": [4, 1, 4], "position": [0, -0.5, %v]},
	{"name": "coin", "primitive": "sphere", "position": [0, 1, -3], "pickup": true},
	{"name": "flag", "primitive": "box", "position": [0, 1, %[2]v], "goal": true}]}`, player, -8-gap)
}

const islandInputs = `{"tick": 1, "moveY": 32767, "buttons": 4}
{"tick": 56, "moveY": 32767, "buttons": 5}
{"tick": 108}
{"tick": 130}`

func TestExploreWritesRecordingsThatVerifyAndAReportAndFailsOnALoss(t *testing.T) {
	u := newUser(t)
	u.writeFile("level.json", formatIslands("true", 3))
	const explore = "sequa-core explore level.json --ticks 10000 "
	u.startCommand(explore+"-o first --expect goal --report report").expectExit(0, "event pickup:coin")
	u.requireFinding("first", "out-of-bounds", "fall")
	u.startCommand("sequa-core verify first").expectExit(0, "event-goal-flag.sequa")
	if page := u.readFile("report/index.html"); !bytes.Contains(page, []byte(`<img alt="The scene`)) {
		t.Errorf("page = %.3000s, expected an image of a finding", page)
	}
	u.startCommand("sequa-core explore level.json --ticks 1 --seed 5 -o same --baseline first").expectExit(0)

	u.writeFile("level.json", formatIslands("true", 30))
	u.startCommand(explore+"-o same --baseline first --report report --render missing").
		expectExit(1, "unreached goal:flag", "the baseline reached it", "images are missing")
	if !bytes.Contains(u.readFile("report/junit.xml"), []byte(`<failure message="unreached goal:flag"`)) {
		t.Errorf("junit.xml = %s, expected a failure", u.readFile("report/junit.xml"))
	}
	if size := u.fileSize("same/event-goal-flag.sequa"); size != 0 {
		t.Errorf("the earlier search's recording has %d bytes, expected it to be removed", size)
	}
}

func TestExploreFindsAViolatedNeverExpectationAndMergesShards(t *testing.T) {
	u := newUser(t)
	u.writeFile("level.json", formatIslands("true", 3))
	const explore = "sequa-core explore level.json "
	u.startCommand(explore+"--ticks 5000 -o a --shard 1/2 --expect", "never pickup:coin by 300").expectExit(1)
	u.startCommand(explore + "--ticks 5000 -o b --shard 2/2").expectExit(0)
	u.startCommand(explore+"-o all --merge b").expectExit(1, "shard 1/2 is missing")
	u.startCommand(explore+"-o all --merge a --merge b").expectExit(1, "1 failure")
	u.startCommand("sequa-core verify", u.requireFinding("all", "violation", "never").Recording).
		expectExit(1, "pickup (coin) came at tick")
	u.startCommand(explore+"-o c --expect pickup:cion").expectExit(2, `"coin"`)
	u.startCommand(explore+"-o a --baseline a").expectExit(2, "would replace the baseline")
}

func TestExploreContinuesIntoALevelThatTheGameLoads(t *testing.T) {
	u := newUser(t)
	const nextGoal = `"goal": {"next": "two.json"}`
	u.writeFile("one.json", strings.Replace(formatIslands("true", 3), `"goal": true`, nextGoal, 1))
	u.writeFile("two.json", strings.Replace(formatIslands("true", 2), `"coin"`, `"gem"`, 1))
	u.startCommand("sequa-core explore one.json --ticks 20000 -o found").expectExit(0, "of two.json")
	u.requireFinding("found", "event", "pickup:gem")
	u.startCommand("sequa-core verify found").expectExit(0)
	u.startCommand("sequa-core verify found --level embedded").expectExit(0)
}

func TestAnInterruptedExploreKeepsItsFindings(t *testing.T) {
	u := newUser(t)
	search := u.startCommand("sequa-core explore demo --seconds 600 -o found")
	search.waitForOutput("findings")
	search.sendSignal(syscall.SIGINT)
	search.expectExit(1, "interrupted")
	u.startCommand("sequa-core verify", u.requireFinding("found", "event", "jump").Recording).expectExit(0)
}

func TestExploreRecordsEachWayInWhichAGameFails(t *testing.T) {
	for failure, expected := range map[string]struct{ kind, message string }{
		"panic": {"panic", "the door has no key"}, "hang": {"timeout", "tick 50 did not end"},
		"exit": {"panic", "the process ended"},
	} {
		t.Run(failure, func(t *testing.T) {
			u := newFailingGameUser(t, failure)
			u.env = append(u.env, "SEQUA_TICK_TIMEOUT=1s", "GOMAXPROCS=1")
			u.startCommand("failing_game explore demo --ticks 5000 -o found").expectExit(1, expected.message)
			found := u.requireFinding("found", expected.kind, "")
			u.startCommand("failing_game verify", found.Recording).expectExit(1, expected.message)
			if failure == "panic" {
				u.startCommand("failing_game shrink -o short.sequa", found.Recording).expectExit(0, "50 ticks")
				u.startCommand("failing_game verify short.sequa").expectExit(1, expected.message)
			}
		})
	}
}

func TestShrinkKeepsABrokenExpectationAndInspectAndDiffShowIt(t *testing.T) {
	u := newUser(t)
	const idleStart = `{"tick": 1}
{"tick": 400, "moveX": 3000}
{"tick": 420, "moveX": -3000}
{"tick": 440, "moveY": 30000}
{"tick": 520}
{"tick": 900}`
	u.record("long.sequa", u.writeFile("level.json", formatIslands("true", 3)), idleStart)
	u.startCommand("sequa-core shrink long.sequa -o short.sequa").expectExit(1, "--until")
	u.startCommand("sequa-core shrink long.sequa -o short.sequa --until goal").expectExit(1, `no run that meets "goal"`)
	u.startCommand("sequa-core expect long.sequa", "never pickup:coin").expectExit(0)
	u.startCommand("sequa-core shrink long.sequa -o level.json").expectExit(1, "replaces only a recording")
	u.startCommand("sequa-core shrink long.sequa -o short.sequa").expectExit(0, "and 1 input change,")
	u.startCommand("sequa-core verify short.sequa").expectExit(1, `expected "never pickup:coin"`)

	var state struct {
		Tick      int
		Variables map[string]int
	}
	Check(json.Unmarshal([]byte(u.startCommand("sequa-core inspect short.sequa --json").expectExit(0)), &state))
	if state.Tick > 30 || state.Variables["pickups"] != 1 {
		t.Errorf("last state = %+v, expected 1 pickup within 30 ticks", state)
	}
	u.startCommand("sequa-core inspect short.sequa --watch objects.coin.visible").
		expectExit(0, "tick 0: objects.coin.visible = true",
			fmt.Sprintf("tick %d: objects.coin.visible no", state.Tick))
	u.startCommand("sequa-core inspect short.sequa --tick 0 --path player.position").expectExit(0, "= [0, 1, 0]")
	u.startCommand("sequa-core inspect short.sequa --path game.Pickup").expectExit(2, "game.Pickups")
	u.startCommand("sequa-core inspect short.sequa --tick 999").expectExit(2, "outside the recording")
	u.startCommand("sequa-core diff long.sequa long.sequa").expectExit(0, "the same run")
	u.startCommand("sequa-core diff long.sequa short.sequa").
		expectExit(1, "ticks: 900 →", "from tick 1", "tick 1 is the first", "moved pickup (coin)")
}

func TestRepairRewritesOnlyARecordingThatFailsAndCanBeFollowed(t *testing.T) {
	u := newUser(t)
	u.record("win.sequa", u.writeFile("level.json", formatIslands("true", 4)), islandInputs)
	u.startCommand("sequa-core expect win.sequa goal", "never died").expectExit(0)
	original := u.readFile("win.sequa")
	u.startCommand("sequa-core repair win.sequa").expectExit(0, "unchanged")
	u.writeFile("level.json", formatIslands("true", 30))
	u.startCommand("sequa-core repair win.sequa").expectExit(1, "not repaired", "goal (flag)")
	if !bytes.Equal(u.readFile("win.sequa"), original) {
		t.Fatal("the recording changed, expected it to be unchanged")
	}

	u.writeFile("level.json", formatIslands(`{"runSpeed": 6}`, 4))
	u.startCommand("sequa-core verify win.sequa").expectExit(1, "use repair", `expected "goal"`)
	output := u.startCommand("sequa-core repair win.sequa").expectExit(0, "; repaired", "have new input", "moved goal")
	_, oldPath, _ := strings.Cut(strings.TrimSpace(output), "the old file is kept as ")
	if !bytes.Equal(Must(os.ReadFile(oldPath)), original) {
		t.Errorf("%s differs from the original, expected a copy", oldPath)
	}
	u.startCommand("sequa-core verify win.sequa").expectExit(0)
	u.startCommand("sequa-core expect win.sequa").expectExit(0, "2 expectations")
}

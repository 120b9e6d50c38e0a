package tests

import (
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// recordingInfo is the part of `info --json` that the tests use.
type recordingInfo struct {
	FormatVersion int      `json:"formatVersion"`
	Ticks         uint64   `json:"ticks"`
	Cut           bool     `json:"cut"`
	Expectations  []string `json:"expectations"`
	Marks         []JSON   `json:"marks"`
	Inputs        []JSON   `json:"inputs"`
	Events        []JSON   `json:"events"`
	Checksums     []string `json:"checksums"`
}

func (u *user) readRecordingInfo(name string) (info recordingInfo) {
	u.Helper()
	Check(json.Unmarshal([]byte(u.startCommand("sequa-core info --json", name).expectExit(0)), &info))
	return info
}

func TestRecordingNeverReplacesAnotherFile(t *testing.T) {
	u := newUser(t)
	contents := map[string]string{"level.json": "not a recording", "run.sequa": "SEQUA, but damaged"}
	for name, text := range contents {
		u.writeFile(name, text)
	}
	u.startCommand("sequa-core run --overwrite --record level.json").expectExit(1, "is not a recording")
	u.startCommand("sequa-core capture --record a.mp4 -o a.mp4").expectExit(2, "end its name in .sequa")
	u.startCommand("sequa-core run --record run.sequa").expectExit(1, "already exists", "--overwrite")
	for name, expected := range contents {
		if actual := string(u.readFile(name)); actual != expected {
			t.Errorf("%s holds %q, expected %q", name, actual, expected)
		}
	}
}

func TestKilledRecorderLeavesEveryTickInACutFile(t *testing.T) {
	u := newUser(t)
	core := u.startCore("--overwrite --record " + u.writeFile("run.sequa", "SEQUA, but damaged"))
	studio := DialStudio(t, core.url)
	studio.Request("scene/apply", `{"commands": [%s]}`, CreateBox("1000", 2))
	reachedTick := ParseHex(studio.Request("session/step", `{"ticks": 137}`)["tick"])
	core.sendSignal(syscall.SIGKILL)
	core.expectExit(-1)
	if info := u.readRecordingInfo("run.sequa"); info.Ticks != reachedTick || !info.Cut {
		t.Errorf("last tick = %d and cut = %v, expected %d and true", info.Ticks, info.Cut, reachedTick)
	}
	u.startCommand("sequa-core verify run.sequa").expectExit(1, "cut short")
	u.startCommand("sequa-core verify --update run.sequa").expectExit(0)
	u.startCommand("sequa-core verify run.sequa").expectExit(0, fmt.Sprint(reachedTick, " ticks"))
}

func TestMarkedFileIsCompleteDuringPlayAndRefusesOtherWriters(t *testing.T) {
	u := newUser(t)
	core := u.startCore("--record run.sequa")
	studio := DialStudio(t, core.url)
	waitForTick := func(tick uint64) {
		WaitUntil(t, fmt.Sprint("tick ", tick, " has run"), func() bool {
			return ParseHex(studio.Request("session/status")["tick"]) >= tick
		})
	}
	waitForTick(5)
	waitForTick(ParseHex(studio.Request("session/mark")["tick"]) + 5)
	u.writeFile("sent.sequa", string(u.readFile("run.sequa")))
	u.startCommand("sequa-core verify sent.sequa").expectExit(0)
	for _, writer := range []*program{
		u.startCommand("sequa-core expect run.sequa goal"),
		u.startCommand("sequa-core verify --update run.sequa"),
		u.startCommand("sequa-core run --listen 127.0.0.1:0 --ticks 5 --overwrite --record run.sequa"),
	} {
		writer.expectExit(1, "run.sequa", "in use")
	}
	lastTick := ParseHex(studio.Request("session/pause")["tick"])
	studio.Request("core/stop")
	core.expectExit(0)
	if info := u.readRecordingInfo("run.sequa"); info.Ticks != lastTick || info.Cut || len(info.Marks) != 1 {
		t.Errorf("last tick = %d, cut = %v, marks = %v; expected %d, false and one", info.Ticks, info.Cut, info.Marks,
			lastTick)
	}
}

func TestHeadlessRunIsRecordedIfStudioGivesItInputAndOtherwisePrintsANotice(t *testing.T) {
	u := newUser(t)
	u.startCommand("sequa-core run --listen 127.0.0.1:0 --ticks 3").expectExit(0, "was not recorded")
	core := u.startCore("--paused")
	studio := DialStudio(t, core.url)
	studio.Request("session/input", `{"player": 2, "buttons": 0, "moveX": 5, "moveY": 0, "lookX": -7}`)
	studio.Request("session/step", `{"ticks": 20}`)
	path, _ := studio.Request("session/transport")["recording"].(string)
	studio.Request("core/stop")
	core.expectExit(0, "recording to")
	expected := []JSON{{"tick": 1.0, "player": 2.0, "buttons": 0.0, "moveX": 5.0, "moveY": 0.0, "lookX": -7.0}}
	if info := u.readRecordingInfo(path); info.Ticks != 20 || !reflect.DeepEqual(info.Inputs, expected) {
		t.Errorf("last tick = %d and inputs = %v, expected 20 and %v", info.Ticks, info.Inputs, expected)
	}
}

func TestInfoGivesJSONAndTextThatGitDiffUses(t *testing.T) {
	u := newUser(t)
	u.writeFile("run.sequa", string(Must(os.ReadFile(root+"/tests/testdata/format1/run.sequa"))))
	u.writeFile(".gitattributes", "*.sequa binary diff=sequa\n")
	u.startCommand("git init").expectExit(0)
	u.startCommand("git config diff.sequa.textconv", "sequa-core info --text").expectExit(0)
	u.startCommand("git add run.sequa").expectExit(0)
	before := u.readRecordingInfo("run.sequa")
	if before.FormatVersion != 1 || before.Ticks != 3000 || len(before.Checksums) != 3001 ||
		before.Marks[0]["tick"] != 700.0 || len(before.Inputs) == 0 || len(before.Events) == 0 {
		t.Errorf("info = %.40v, expected format 1, 3000 ticks, their checksums, a mark at 700, inputs and events",
			before)
	}
	u.startCommand("sequa-core expect run.sequa jump").expectExit(0)
	expected := before
	expected.Expectations = append(slices.Clone(before.Expectations), "jump")
	if actual := u.readRecordingInfo("run.sequa"); !reflect.DeepEqual(actual, expected) {
		t.Errorf("info after expect has format %d and expectations %q, expected only \"jump\" to be new",
			actual.FormatVersion, actual.Expectations)
	}
	diff := u.startCommand("git diff --unified=0").expectExit(0)
	if !strings.HasSuffix(diff, "\n+expects jump\n") || strings.Count(diff, "\n@@") != 1 {
		t.Errorf("git diff printed:\n%s\nexpected the one added line \"expects jump\"", diff)
	}
}

func TestRecordingOfEventsNeedsMemoryWithinASmallMultipleOfTheFile(t *testing.T) {
	u := newUser(t)
	runGo(t, "build", "-o", filepath.Join(bin, "events"), "./bench/events")
	u.startCommand("events capture --ticks 3000 --record run.sequa -o last.png" + small).expectExit(0)
	u.env = append(u.env, "SEQUA_IN_PROCESS=1") // otherwise verify simulates in a child, which is not measured
	const baselineMegabytes = 40
	maxMegabytes := baselineMegabytes + 4*int(u.fileSize("run.sequa")>>20)
	for _, command := range []string{"info", "verify", "verify --update", "expect"} {
		running := u.startCommand("events " + command + " run.sequa")
		peakMegabytes := 0
		WaitUntil(t, command+" has exited", func() bool {
			peakMegabytes = max(peakMegabytes, readPeakMegabytesIfAlive(running.PID()))
			return !IsAlive(running.PID())
		})
		running.expectExit(0)
		if peakMegabytes > maxMegabytes {
			t.Errorf("%s needed %d MB, expected at most %d", command, peakMegabytes, maxMegabytes)
		}
	}
}

// readPeakMegabytesIfAlive returns 0 for a process that has exited. The resource usage that wait reports is no
// alternative, because it starts at the test process's own peak.
func readPeakMegabytesIfAlive(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kilobytes := 0
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes >> 10
}

// writerScenario runs the commands that write one recording and its golden images.
type writerScenario struct {
	*user
	random       *rand.Rand
	durations    map[string]time.Duration // of an undisturbed run, by command
	expectations []string                 // those that an expect command has confirmed
	startCount   int
}

const (
	scenarioInputs = "{\"tick\": 3, \"buttons\": 1}\n{\"tick\": 6, \"buttons\": 8, \"moveX\": 9000}\n{\"tick\": 12}"
	scenarioRecord = " field.json --inputs inputs.jsonl --record run.sequa --overwrite"
	scenarioCheck  = "check run.sequa --golden golden" + small
)

var scenarioCommands = map[string]string{
	"run":     "run --listen 127.0.0.1:0 --ticks 12" + scenarioRecord,
	"capture": "capture -o null" + small + scenarioRecord,
	"expect":  "expect run.sequa",
	"verify":  "verify --update run.sequa",
	"check":   scenarioCheck + "--update",
}

// startWriter starts a command, and returns a function that waits for it and records what it has confirmed.
func (s *writerScenario) startWriter(name string) (running *program, waitForExit func()) {
	s.startCount++
	var arguments []string
	if name == "expect" {
		arguments = []string{fmt.Sprint("jump by ", 100+s.startCount)}
	}
	running = s.startCommand("sequa-core "+scenarioCommands[name], arguments...)
	return running, func() {
		_ = running.Stop(3 * DefaultTimeout)
		if running.cmd.ProcessState.Success() {
			s.expectations = append(s.expectations, arguments...)
		}
	}
}

func (s *writerScenario) runWriter(name string) {
	s.Helper()
	start := time.Now()
	running, waitForExit := s.startWriter(name)
	waitForExit()
	running.expectExit(0)
	s.durations[name] = time.Since(start)
}

// changeLevel gives verify --update and check --update something to write.
func (s *writerScenario) changeLevel() {
	s.writeFile("field.json", strings.Replace(field, "#ff0000", fmt.Sprintf("#%06x", s.random.IntN(1<<24)), 1))
}

// runRound runs commands concurrently, kills the first at a random moment if shouldKill, and checks the files.
func (s *writerScenario) runRound(original recordingInfo, shouldKill bool, names ...string) {
	s.Helper()
	s.changeLevel()
	if slices.Contains(names, "check") && !slices.Contains(names, "verify") {
		s.runWriter("verify")
	}
	var programs []*program
	var waits []func()
	for _, name := range names {
		running, waitForExit := s.startWriter(name)
		programs, waits = append(programs, running), append(waits, waitForExit)
	}
	if shouldKill {
		time.Sleep(time.Duration(s.random.Float64() * float64(s.durations[names[0]])))
		_ = programs[0].cmd.Process.Kill()
	}
	for _, waitForExit := range waits {
		waitForExit()
	}
	info := s.readRecordingInfo("run.sequa")
	for _, expected := range s.expectations {
		if !slices.Contains(info.Expectations, expected) {
			s.Fatalf("after %q: expectations = %q, expected %q among them", names, info.Expectations, expected)
		}
	}
	expected := original
	wasRecorderKilled := shouldKill && (names[0] == "run" || names[0] == "capture") && info.Ticks <= original.Ticks
	if wasRecorderKilled { // The file then holds the new run as far as it got.
		isLater := func(entry JSON) bool { return entry["tick"].(float64) > float64(info.Ticks) }
		expected.Ticks, expected.Cut, expected.Marks = info.Ticks, info.Cut, info.Marks
		expected.Inputs = slices.DeleteFunc(slices.Clone(original.Inputs), isLater)
	}
	actualJournal := fmt.Sprint(info.Ticks, info.Cut, info.Marks, info.Inputs)
	expectedJournal := fmt.Sprint(expected.Ticks, expected.Cut, expected.Marks, expected.Inputs)
	if actualJournal != expectedJournal {
		s.Fatalf("after %q: last tick, cut, marks and inputs = %s, expected %s", names, actualJournal, expectedJournal)
	}
	if wasRecorderKilled {
		s.runWriter("run")
	}
}

func (s *writerScenario) listFiles(suffix string) (names []string) {
	Check(fs.WalkDir(os.DirFS(s.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestKillsAndConcurrentWritersLoseNothing(t *testing.T) {
	s := &writerScenario{user: newUser(t), random: rand.New(rand.NewPCG(12, 0)), durations: map[string]time.Duration{}}
	s.writeFile("inputs.jsonl", scenarioInputs)
	s.changeLevel()
	names := []string{"run", "capture", "expect", "verify", "check"}
	for _, name := range names {
		s.runWriter(name)
	}
	original, imageNames := s.readRecordingInfo("run.sequa"), s.listFiles(".png")
	runRound := func(shouldKill bool, roundNames ...string) {
		s.runRound(original, shouldKill, roundNames...)
		for _, name := range imageNames {
			s.readImage(name) // It panics for a missing or partial image.
		}
	}
	for index, first := range names {
		for range 4 {
			runRound(true, first)
		}
		for _, second := range names[index:] {
			runRound(s.random.IntN(2) == 0, first, second)
		}
	}
	for range 10 {
		runRound(false, "expect", "expect", "verify", "expect")
	}
	s.changeLevel()
	s.runWriter("verify")
	s.runWriter("check")
	s.startCommand("sequa-core " + scenarioCheck).expectExit(0)
	if actual := slices.Concat(s.listFiles(".tmp"), s.listFiles(".lock")); len(actual) > 0 || len(imageNames) == 0 {
		t.Errorf("temporary files = %q and images = %q, expected none and some", actual, imageNames)
	}
}

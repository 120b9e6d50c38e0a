package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

var buildFailingGameOnce sync.Once

// newFailingGameUser returns a user who has the program failing_game, set to fail in the given way.
func newFailingGameUser(t *testing.T, failure string) *user {
	u := newUser(t)
	buildFailingGameOnce.Do(func() {
		runGo(t, "build", "-o", filepath.Join(bin, "failing_game"), "./tests/testdata/failing_game")
	})
	u.env = append(u.env, "FAILURE="+failure)
	return u
}

func (p *program) waitForOutput(phrase string) {
	p.u.Helper()
	WaitUntil(p.u, fmt.Sprintf("%q prints %q", p.cmd.Args, phrase), func() bool {
		return strings.Contains(p.readOutput(), phrase)
	})
}

// installExecutable puts a shell script first on the user's PATH, and returns its path.
func (u *user) installExecutable(name, script string) string {
	path := u.resolvePath(u.writeFile("bin/"+name, "#!/bin/sh\n"+script))
	Check(os.Chmod(path, 0o755))
	u.env[0] = strings.Replace(u.env[0], "=", "="+filepath.Dir(path)+":", 1)
	return path
}

func TestTheWatchdogEndsAHungTickAndTheRecordingReproducesIt(t *testing.T) {
	u := newFailingGameUser(t, "hang")
	u.env = append(u.env, "SEQUA_TICK_TIMEOUT=1s")
	expected := []string{"tick 50 did not end within 1s", "spinForever", "failing_game/main.go:"}
	u.startCommand("failing_game run --listen 127.0.0.1:0 --render debug --headless --record hang.sequa"+small).
		expectExit(1, append(expected, "hang.sequa reproduces it")...)
	u.startCommand("sequa-core info hang.sequa").expectExit(0, "timeout", "tick 50")
	u.startCommand("failing_game capture hang.sequa -o null"+small).
		expectExit(1, append(expected, "hang.sequa: tick 50")...)
}

func TestOneSIGTERMEndsAHungTickAndABlockedRead(t *testing.T) {
	u := newFailingGameUser(t, "hang")
	u.env = append(u.env, "SEQUA_TICK_TIMEOUT=1h")
	Check(syscall.Mkfifo(u.resolvePath("pipe.json"), 0o600))
	hung := u.startCommand("failing_game run --listen 127.0.0.1:0 --no-record")
	blocked := u.startCommand("sequa-core capture pipe.json --ticks 1 -o null")
	writer := Must(os.OpenFile(u.resolvePath("pipe.json"), os.O_WRONLY, 0)) // returns once the command has opened it
	defer writer.Close()
	blocked.sendSignal(syscall.SIGTERM)
	hung.waitForOutput("spinning")
	hung.sendSignal(syscall.SIGTERM)
	hung.expectExit(1, "tick 50 did not end", "spinForever")
	blocked.expectExit(1, "interrupted")
}

// findFailureMessage returns the content of the failure window that is open on the user's display.
func (u *user) findFailureMessage() (message struct{ Cause, RecordingPath string }, pid int) {
	const prefix = "SEQUA_FAILURE_MESSAGE="
	for _, path := range Must(filepath.Glob("/proc/[0-9]*/cwd")) {
		if directory, _ := os.Readlink(path); directory != u.dir {
			continue
		}
		environment, _ := os.ReadFile(filepath.Dir(path) + "/environ")
		for entry := range bytes.SplitSeq(environment, []byte{0}) {
			if encoded, found := bytes.CutPrefix(entry, []byte(prefix)); found {
				Check(json.Unmarshal(encoded, &message))
				pid = Must(strconv.Atoi(filepath.Base(filepath.Dir(path))))
			}
		}
	}
	return message, pid
}

func TestWithNoTerminalEveryFailureIsShownOnScreen(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		failure, command, expectedCause string
		isRecorded                      bool
	}{
		{"panic", "failing_game play" + small, "the door has no key", true},
		{"exit", "failing_game play" + small, "ended unexpectedly (exit status 0)", true},
		{"fatal", "failing_game play" + small, "the save file is corrupt", true},
		{"hang", "env SEQUA_TICK_TIMEOUT=1s failing_game play" + small, "tick 50 did not end", true},
		{"renderer", "env SEQUA_RENDER=missing-renderer failing_game", "missing-renderer", false},
		{"recording", "sequa-render other.sequa", "other.sequa", false},
	} {
		t.Run(c.failure, func(t *testing.T) {
			u := newFailingGameUser(t, c.failure)
			u.installExecutable("xdg-open", `echo "$1" >opened`)
			if c.failure == "recording" {
				u.startCommand("failing_game capture --ticks 1 -o null --record other.sequa" + small).expectExit(0)
			}
			u.startDisplay()
			u.startCommand(c.command).expectExit(1)
			WaitUntil(t, "the highlighted text is on the screen", func() bool {
				return findColorBounds(u.captureScreen(), noticeColor).Dx() > 200
			})
			message, pid := u.findFailureMessage()
			if !strings.Contains(message.Cause, c.expectedCause) {
				t.Errorf("cause = %q, expected it to contain %q", message.Cause, c.expectedCause)
			}
			if c.isRecorded && !slices.Equal(u.listRecordings(), []string{message.RecordingPath}) {
				t.Errorf("recording = %q, expected the only one of %q", message.RecordingPath, u.listRecordings())
			}
			// The game's window can outlive the Core for a moment, so the failure's window is the one that remains.
			var window string
			WaitUntil(t, "only the failure's window is open", func() bool {
				window = u.findWindow()
				return len(strings.Fields(window)) == 1
			})
			u.startCommand("xdotool windowfocus --sync " + window + " key F9").expectExit(0)
			WaitUntil(t, "the directory is opened", func() bool { return u.fileSize("opened") > 0 })
			if opened := string(u.readFile("opened")); !strings.HasSuffix(opened, "/sequa/recordings\n") {
				t.Errorf("opened %q, expected the recordings directory", opened)
			}
			u.startCommand("xdotool key Escape").expectExit(0)
			WaitUntil(t, "the window's process has exited", func() bool { return !IsAlive(pid) })
		})
	}
}

func TestATerminalGetsTheErrorAndNoWindow(t *testing.T) {
	u := newUser(t)
	u.startDisplay()
	u.startCommand("script -qec", "sequa-render missing.json", "/dev/null").expectExit(1, "missing.json")
	if message, pid := u.findFailureMessage(); pid != 0 {
		t.Errorf("a window shows %+v, expected none", message)
	}
}

func TestTheGameSurvivesACrashOfTheStandaloneRenderer(t *testing.T) {
	u := newUser(t)
	u.startDisplay()
	u.createWindowManagerAtoms()
	startGame := func() (*program, *Client) {
		game := u.startCommand("sequa-render"+small, u.writeFile("field.json", field))
		var url []byte
		WaitUntil(t, "the Core is announced", func() bool {
			for _, path := range Must(filepath.Glob(u.getHome() + "/.cache/sequa/cores/*.url")) {
				url, _ = os.ReadFile(path)
			}
			return len(url) > 0
		})
		return game, DialStudio(t, string(url))
	}
	game, studio := startGame()
	Check(syscall.Kill(waitForRenderer(studio, 0), syscall.SIGKILL))
	waitForRenderer(studio, 1)
	tick := ParseHex(studio.Request("session/status")["tick"])
	WaitUntil(t, "the game continues", func() bool { return ParseHex(studio.Request("session/status")["tick"]) > tick })
	u.closeWindow()
	game.expectExit(4, "crashed")
	if recordings := u.listRecordings(); len(recordings) != 1 {
		t.Fatalf("recordings = %q, expected one for the whole run", recordings)
	}
	u.startCommand("sequa-core verify", u.listRecordings()[0]).expectExit(0)

	game, studio = startGame()
	waitForRenderer(studio, 0)
	game.sendSignal(syscall.SIGTERM)
	game.expectExit(0, "drew ")
	if message, pid := u.findFailureMessage(); pid != 0 {
		t.Errorf("a window shows %+v, expected none after an orderly exit", message)
	}
}

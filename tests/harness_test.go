// Package tests runs the real programs, with real GL and ffmpeg.
package tests

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/internal/process"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

const token = "test token&"

var (
	root  = Must(filepath.Abs(".."))
	bin   = filepath.Join(root, "build", "test", "bin")
	godot = cmp.Or(os.Getenv("SEQUA_GODOT"), root+"/build/godot/godot")
)

// TestMain builds into a directory that outlives the run, so that go build skips the links that are up to date.
func TestMain(m *testing.M) {
	output, err := exec.Command(filepath.Join(root, "scripts", "build"), filepath.Dir(bin)).CombinedOutput()
	if err != nil {
		fmt.Printf("scripts/build: %v\n%s", err, output)
		os.Exit(1)
	}
	m.Run()
}

// user is a test environment with its own working and home directories, and no display.
type user struct {
	*testing.T
	dir string
	env []string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	home := t.TempDir()
	return &user{t, t.TempDir(), []string{
		"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + home, "SEQUA_TOKEN=" + token, "SEQUA_GODOT=" + godot,
		"MESA_SHADER_CACHE_DIR=" + filepath.Join(bin, "shaders"),
	}}
}

func (u *user) resolvePath(name string) string { return filepath.Join(u.dir, name) }

func (u *user) readFile(name string) []byte { return Must(os.ReadFile(u.resolvePath(name))) }

func (u *user) writeFile(name, contents string) string {
	Check(os.MkdirAll(filepath.Dir(u.resolvePath(name)), 0o777))
	Check(os.WriteFile(u.resolvePath(name), []byte(contents), 0o666))
	return name
}

func (u *user) fileSize(name string) int64 {
	if info, err := os.Stat(u.resolvePath(name)); err == nil {
		return info.Size()
	}
	return 0
}

func (u *user) readImage(name string) image.Image {
	return Must(png.Decode(bytes.NewReader(u.readFile(name))))
}

// program is a running process.
type program struct {
	*process.Process
	u      *user
	cmd    *exec.Cmd
	output *os.File
}

func (u *user) startProgram(name string, args ...string) *program {
	if _, err := os.Stat(filepath.Join(bin, name)); err == nil {
		name = filepath.Join(bin, name)
	}
	p := &program{u: u, cmd: exec.Command(name, args...), output: Must(os.CreateTemp("", "sequa-test-output"))}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = u.dir, u.env, p.output, p.output
	p.Process = Must(process.Start(p.cmd, process.KillOnParentExit))
	u.Cleanup(func() {
		descendants := ListDescendants(p.PID())
		_ = p.Stop(0)
		_ = p.output.Close()
		_ = os.Remove(p.output.Name())
		WaitUntil(u, "no process is left", func() bool { return !slices.ContainsFunc(descendants, IsAlive) })
	})
	return p
}

func (p *program) readOutput() string { return string(Must(os.ReadFile(p.output.Name()))) }

func (p *program) sendSignal(signal os.Signal) { Check(p.cmd.Process.Signal(signal)) }

// expectExit waits for the exit code, and returns stdout and stderr, which must contain each of phrases.
func (p *program) expectExit(code int, phrases ...string) string {
	p.u.Helper()
	_ = p.Stop(3 * DefaultTimeout)
	output := p.readOutput()
	if actual := p.cmd.ProcessState.ExitCode(); actual != code {
		p.u.Fatalf("%q exited with %d, expected %d:\n%.3000s", p.cmd.Args, actual, code, output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			p.u.Fatalf("%q printed the following, expected it to contain %q:\n%s", p.cmd.Args, phrase, output)
		}
	}
	if strings.Contains(output, "test+token") || strings.Contains(output, token) {
		p.u.Fatalf("%q printed the token:\n%s", p.cmd.Args, output)
	}
	return output
}

// startCommand starts a command line, split at spaces, followed by extraArgs.
func (u *user) startCommand(line string, extraArgs ...string) *program {
	words := strings.Fields(line)
	return u.startProgram(words[0], append(words[1:], extraArgs...)...)
}

// runningCore is `sequa-core run` on a port of its own.
type runningCore struct {
	*program
	address, url string
}

func (u *user) startCore(flags string, extraArgs ...string) runningCore {
	u.Helper()
	return u.startCommand("sequa-core run --listen 127.0.0.1:0 "+flags, extraArgs...).waitUntilListening()
}

func (p *program) waitUntilListening() runningCore {
	p.u.Helper()
	var match []string
	WaitUntil(p.u, "the Core listens", func() bool {
		match = regexp.MustCompile(`listening on wss?://(\S+)`).FindStringSubmatch(p.readOutput())
		return match != nil
	})
	return runningCore{p, match[1], "ws://" + match[1] + "/?token=test+token%26"}
}

func waitForRenderer(studio *Client, restarts int) (pid int) {
	studio.T.Helper()
	WaitUntil(studio.T, fmt.Sprintf("the renderer runs after %d restarts", restarts), func() bool {
		state := studio.Request("render/status")
		id, _ := state["pid"].(float64)
		pid = int(id)
		return state["state"] == "running" && state["restarts"] == float64(restarts)
	})
	return pid
}

type video struct {
	frames, width, height int
	seconds               float64
	codec, pixels         string
}

// probeVideo decodes a whole video.
func (u *user) probeVideo(name string) video {
	u.Helper()
	var report struct {
		Streams []JSON
		Format  JSON
	}
	probe := u.startCommand("ffprobe -v fatal -count_frames -show_streams -show_format -of json", "file:"+name)
	Check(json.Unmarshal([]byte(probe.expectExit(0)), &report))
	stream := report.Streams[0]
	frames, _ := strconv.Atoi(fmt.Sprint(stream["nb_read_frames"]))
	seconds, _ := strconv.ParseFloat(fmt.Sprint(report.Format["duration"]), 64)
	return video{
		frames, int(stream["width"].(float64)), int(stream["height"].(float64)), seconds, stream["codec_name"].(string),
		stream["pix_fmt"].(string),
	}
}

// startDisplay starts an X server for this user.
func (u *user) startDisplay() {
	name, stop := StartDisplay("1024x768")
	u.Cleanup(stop)
	u.env = append(u.env, "DISPLAY="+name)
}

func (u *user) findWindow() string {
	return strings.TrimSpace(u.startCommand("xdotool search --sync --onlyvisible --name ^SEQUA").expectExit(0))
}

// compileC builds C source from testdata into the user's directory.
func (u *user) compileC(source, output string, flags ...string) string {
	u.Helper()
	args := append([]string{"-I", root + "/include", root + "/tests/testdata/" + source, "-o", output}, flags...)
	u.startCommand("cc -std=c99 -Wall -Wextra -Werror -pedantic", args...).expectExit(0)
	return u.resolvePath(output)
}

// createWindowManagerAtoms creates the X atoms that a window manager would have made, which Godot looks for as it
// starts.
func (u *user) createWindowManagerAtoms() {
	u.startProgram(u.compileC("close_window.c", "close_window", "-lX11")).expectExit(0)
}

// closeWindow does what a click on a window's close button does.
func (u *user) closeWindow() {
	u.startProgram(u.resolvePath("close_window"), u.findWindow()).expectExit(0)
}

func rgbAt(source image.Image, x, y int) [3]int {
	r, g, b, _ := source.At(x, y).RGBA()
	return [3]int{int(r >> 8), int(g >> 8), int(b >> 8)}
}

func isWithinTolerance(tolerance int, a, b [3]int) bool {
	return max(a[0]-b[0], b[0]-a[0], a[1]-b[1], b[1]-a[1], a[2]-b[2], b[2]-a[2]) <= tolerance
}

// captureScreen returns what the user's display shows.
func (u *user) captureScreen() image.Image {
	display := u.env[slices.IndexFunc(u.env, func(entry string) bool { return strings.HasPrefix(entry, "DISPLAY=") })]
	u.startCommand("ffmpeg -v error -y -f x11grab -draw_mouse 0 -i", strings.TrimPrefix(display, "DISPLAY="),
		"-frames:v", "1", "screen.png").expectExit(0)
	return u.readImage("screen.png")
}

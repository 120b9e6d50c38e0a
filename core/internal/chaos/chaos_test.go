//go:build chaos

package chaos

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/supervisor"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

var (
	binaryDirectory = flag.String("bin", "", "the directory of the built programs")
	godotPath       = flag.String("godot", "", "the Godot executable")
	faultCount      = flag.Int("faults", 16, "the number of faults to inject")
	faultSeed       = flag.Uint64("seed", 1, "the seed that selects the faults")
)

// injector injects faults into a Core in this process. Every process that the Core launches is real.
type injector struct {
	*testing.T
	Random
	core     *runtime.Core
	studio   *Client
	adapter  string
	seenPIDs map[int]bool
}

// waitForRenderer returns the PIDs of a running renderer's process tree by name, starting adapter if necessary.
func (i *injector) waitForRenderer(adapter string) map[string]int {
	if adapter != i.adapter {
		i.adapter = adapter
		i.studio.Request("render/stop")
	}
	options := JSON{"screenshot": "last.png", "video": "video.mp4"}
	if adapter == "godot" {
		options = JSON{"quality": "low"}
	}
	tree := map[string]int{}
	WaitUntil(i, "the renderer runs", func() bool {
		state := i.studio.Request("render/status")
		if state["state"] == "stopped" {
			i.studio.Request("render/start",
				`{"adapter": %q, "headless": true, "width": 160, "height": 90, "adapterOptions": %s}`,
				adapter, Must(json.Marshal(options)))
		}
		clear(tree)
		number, _ := state["pid"].(float64)
		rendererPID := int(number)
		if state["state"] != "running" || !IsAlive(rendererPID) {
			return false
		}
		for _, pid := range append(ListDescendants(rendererPID), rendererPID) {
			name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
			tree[strings.TrimSpace(string(name))], i.seenPIDs[pid] = pid, true
		}
		return tree["ffmpeg"]+tree["godot"] != 0
	})
	return tree
}

// newSignalFault returns a fault that signals one process of a renderer. If resumes is set, SIGCONT follows after a
// random delay; otherwise the Core must replace the renderer.
func (i *injector) newSignalFault(adapter, name string, signal syscall.Signal, resumes bool) func() {
	return func() {
		tree := i.waitForRenderer(adapter)
		if tree[name] == 0 {
			i.Fatalf("process tree = %v, expected it to contain %s", tree, name)
		}
		target := Must(os.FindProcess(tree[name])) // holds a pidfd, so that the PID cannot be reused
		defer func() { _ = target.Release() }()
		_ = target.Signal(signal)
		if resumes {
			time.Sleep(time.Duration(i.IntN(300)) * time.Millisecond)
			_ = target.Signal(syscall.SIGCONT)
			return
		}
		WaitUntil(i, "the renderer is replaced after a signal to "+name,
			func() bool { return !IsAlive(tree["sequa-render"]) })
	}
}

func (i *injector) killStartingRenderer() {
	i.newSignalFault("godot", "sequa-render", syscall.SIGKILL, false)()
	time.Sleep(time.Duration(i.IntN(600)) * time.Millisecond)
	if pid, ok := i.studio.Request("render/status")["pid"].(float64); ok {
		for _, descendant := range ListDescendants(int(pid)) {
			i.seenPIDs[descendant] = true
		}
		_ = syscall.Kill(int(pid), syscall.SIGKILL)
		WaitUntil(i, "the renderer has exited", func() bool { return !IsAlive(int(pid)) })
	}
}

func (i *injector) disconnectRenderer() {
	pid := i.waitForRenderer(i.adapter)["sequa-render"]
	i.core.Server.Renderer().Drop()
	WaitUntil(i, "the renderer has exited", func() bool { return !IsAlive(pid) })
}

func (i *injector) disconnectViewerMidFrame() {
	viewer := DialReceiver(i, i.core.Server.WatchURL(), "sequa-viewer")
	Must(viewer.Socket.NetConn().Write([]byte{0x81, 0xfe, 0x10})) // the start of a frame header
	Check(viewer.Socket.Close())
}

func (i *injector) floodWithRequests() {
	client := DialStudio(i, i.core.Server.URL())
	defer client.Socket.Close()
	Check(client.Socket.SetWriteDeadline(time.Now().Add(time.Second)))
	for range 2000 {
		id := fmt.Sprintf("%x", 0x1000+i.IntN(9))
		request := []string{
			`"session/status"`, `"scene/get"`, `"render/status"`, `"nonsense"`, `{{{`,
			fmt.Sprintf(`"session/input", "payload": {"buttons": %d, "moveX": %d, "moveY": %d}`,
				i.IntN(8), i.IntN(60001)-30000, i.IntN(60001)-30000),
			`"scene/apply", "payload": {"commands": [` + CreateBox(id, float64(i.Between(-9, 9))) + `]}`,
			`"scene/apply", "payload": {"commands": [{"op": "destroy", "id": "` + id + `"}]}`,
		}[i.IntN(8)]
		if client.Socket.WriteMessage(websocket.TextMessage, []byte(`{"id": "1", "type": `+request+"}")) != nil {
			return // the client reads no responses, so the Core has stopped reading its requests
		}
	}
}

// injectFaults injects each kind of fault once and then random ones, and returns the count of each.
func (i *injector) injectFaults() map[string]int {
	faults := map[string]func(){
		"kill the renderer":        i.newSignalFault("debug", "sequa-render", syscall.SIGKILL, false),
		"stall the renderer":       i.newSignalFault("debug", "sequa-render", syscall.SIGSTOP, true),
		"freeze the renderer":      i.newSignalFault("debug", "sequa-render", syscall.SIGSTOP, false),
		"kill ffmpeg":              i.newSignalFault("debug", "ffmpeg", syscall.SIGKILL, false),
		"stall ffmpeg":             i.newSignalFault("debug", "ffmpeg", syscall.SIGSTOP, true),
		"freeze ffmpeg":            i.newSignalFault("debug", "ffmpeg", syscall.SIGSTOP, false),
		"kill Godot":               i.newSignalFault("godot", "godot", syscall.SIGKILL, false),
		"stall Godot":              i.newSignalFault("godot", "godot", syscall.SIGSTOP, true),
		"freeze Godot":             i.newSignalFault("godot", "godot", syscall.SIGSTOP, false),
		"kill a starting renderer": i.killStartingRenderer,
		"disconnect the renderer":  i.disconnectRenderer,
		"disconnect a viewer":      i.disconnectViewerMidFrame,
		"flood":                    i.floodWithRequests,
	}
	names, counts := slices.Sorted(maps.Keys(faults)), map[string]int{}
	for index := range *faultCount {
		name := names[index%len(names)]
		// A freeze takes seconds, so it is redrawn up to twice.
		for draw := 0; index >= len(names) && (draw == 0 || draw < 3 && strings.HasPrefix(name, "freeze")); draw++ {
			name = names[i.IntN(len(names))]
		}
		tickBefore := i.core.Session.State().Tick
		faults[name]()
		counts[name]++
		WaitUntil(i, "the Core ticks after the fault: "+name,
			func() bool { return i.core.Session.State().Tick > tickBefore })
	}
	return counts
}

func countFileDescriptors() int { return len(Must(os.ReadDir("/proc/self/fd"))) }

func runCore(t *testing.T, arguments string) string {
	output, err := exec.Command(filepath.Join(*binaryDirectory, "sequa-core"), strings.Fields(arguments)...).
		CombinedOutput()
	if err != nil {
		t.Fatalf("sequa-core %s: %v, expected success\n%s", arguments, err, output)
	}
	return string(output)
}

func TestChaosLosesNothingAndLeaksNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	temporaryDirectory := t.TempDir()
	t.Setenv("TMPDIR", temporaryDirectory)
	t.Setenv("SEQUA_RENDER", filepath.Join(*binaryDirectory, "sequa-render"))
	t.Setenv("SEQUA_GODOT", *godotPath)
	initialGoroutines, initialDescriptorCount := goleak.IgnoreCurrent(), countFileDescriptors()

	options := runtime.Options{
		Source: source.Demo, RecordFile: "run.sequa", Catalog: source.Stock(),
		Listen: runtime.AnyPort, Log: log.New(io.Discard, "", 0), Policy: supervisor.DefaultPolicy(),
	}
	options.Policy.RestartDelay, options.Policy.SilenceTimeout = 20*time.Millisecond, 3*time.Second // shortens the run
	started, result := make(chan *runtime.Core), make(chan error, 1)
	go func() {
		defer close(started)
		result <- runtime.Run(t.Context(), options, runtime.ModeServer,
			func(c *runtime.Core, plan *runtime.Plan) error {
				started <- c
				return c.Play(plan)
			})
	}()
	core := <-started
	if core == nil {
		t.Fatalf("the Core did not start: %v", <-result)
	}
	i := &injector{t, NewRandom(*faultSeed), core, DialStudio(t, core.Server.URL()), "debug", map[int]bool{}}
	counts := i.injectFaults()

	i.waitForRenderer("debug")
	lastTick := ParseHex(i.studio.Request("session/step")["tick"])
	if state := i.studio.Request("render/stop"); state["error"] != nil {
		t.Errorf("render/stop = %v, expected no error", state)
	}
	Check(i.studio.Socket.Close())
	core.Stop()
	Check(<-result)
	t.Logf("seed %d, %d ticks, %d processes: %v", *faultSeed, lastTick, len(i.seenPIDs), counts)

	WaitUntil(t, "no process is left", func() bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(i.seenPIDs)), IsAlive)
	})
	goleak.VerifyNone(t, initialGoroutines)
	temporaryFiles, hiddenFiles := Must(os.ReadDir(temporaryDirectory)), Must(filepath.Glob(".*"))
	leakedDescriptorCount, children := countFileDescriptors()-initialDescriptorCount, ListDescendants(os.Getpid())
	if len(temporaryFiles)+len(hiddenFiles)+len(children) > 0 || leakedDescriptorCount > 0 {
		t.Errorf("leaked files %v %v, %d descriptors and processes %v, expected none",
			temporaryFiles, hiddenFiles, leakedDescriptorCount, children)
	}
	if report := runCore(t, "verify run.sequa"); !strings.Contains(report, fmt.Sprint(lastTick, " ticks")) {
		t.Errorf("verify printed %q, expected %d ticks", report, lastTick)
	}
	runCore(t, fmt.Sprint("capture run.sequa --render debug -o direct.png --width 160 --height 90 --from ", lastTick))
	if !bytes.Equal(Must(os.ReadFile("last.png")), Must(os.ReadFile("direct.png"))) {
		t.Error("the renderer's last image differs from a capture of the last tick, expected them to be identical")
	}
}

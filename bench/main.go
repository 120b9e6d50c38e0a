// Command bench measures the built programs, each figure beside its peer or target. scripts/bench runs it.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/internal/testkit"
)

var sections = []struct {
	name string
	run  func()
}{
	{"software", benchSoftware},
	{"swarm", benchSwarm},
	{"scenes", benchScenes},
	{"buffers", benchBuffers},
	{"films", benchVideos},
	{"start", benchStart},
	{"delta", benchDelta},
	{"latency", benchLatency},
	{"tick", benchTick},
	{"calls", benchCalls},
	{"idle", benchIdle},
	{"replay", benchReplay},
	{"meshload", benchMeshLoad},
	{"meshdraw", benchMeshDrawing},
	{"hud", benchHUD},
	{"scripts", benchScripts},
	{"recording", benchRecording},
	{"collision", benchCollision},
	{"physics", benchPhysics},
	{"explore", benchExplore},
	{"godot", benchGodot},
	{"viewers", benchViewers},
	{"soak", benchSoak},
}

// scratchDirectory holds the files that a section creates.
var scratchDirectory string

func writeScratchFile(name string, contents []byte) (path string) {
	path = filepath.Join(scratchDirectory, name)
	testkit.Check(os.WriteFile(path, contents, 0o600))
	return path
}

func main() {
	messageBytes := flag.Int("serve", 0, "be the latency peer's server, with messages of this size")
	flag.Parse()
	if *messageBytes > 0 {
		serveBareWebSocket(*messageBytes)
		return
	}
	for _, section := range sections {
		switch {
		case flag.NArg() == 1 && flag.Arg(0) == section.name:
			runSection(section.name, section.run)
		case flag.NArg() == 0 && section.name != "soak" || slices.Contains(flag.Args(), section.name):
			// Each has a process of its own, since a child's peak memory starts at its parent's.
			cmd := exec.Command(testkit.Must(os.Executable()), section.name)
			cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
			testkit.Check(cmd.Run())
		}
	}
}

func runSection(name string, run func()) {
	scratchDirectory = testkit.Must(os.MkdirTemp("", "sequa-bench"))
	defer os.RemoveAll(scratchDirectory)
	testkit.Check(os.Setenv("SEQUA_RENDER", filepath.Join("build", "bin", "sequa-render")))
	fmt.Printf("## %s\n\n", name)
	run()
	fmt.Println()
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHeading(cells ...string) {
	printRow(cells...)
	fmt.Println("|" + strings.Repeat("---|", len(cells)))
}

// formatWithTarget returns a figure with its target, and flags a missed target.
func formatWithTarget(figure, target string, isMet bool) string {
	if !isMet {
		return fmt.Sprintf("%s (MISSED: %s)", figure, target)
	}
	return fmt.Sprintf("%s (%s)", figure, target)
}

func formatRatio(factor, target float64) string {
	return formatWithTarget(fmt.Sprintf("%.1fx", factor), fmt.Sprint(target, "x"), factor >= target)
}

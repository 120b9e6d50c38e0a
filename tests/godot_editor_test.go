package tests

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// openEditor returns once the driver has started, or the editor has exited. When Godot 4.6 first opens a project, two
// threads can race to join a third, which aborts the process. Only that abort is retried.
func (u *user) openEditor() (editor *program) {
	args := strings.Fields(godotOnXvfb + " --editor --single-window --path project res://bare.tscn")
	for range 2 {
		editor = u.startProgram(godot, args...)
		for _, phrase := range []string{"OpenGL API", "saw: "} {
			WaitUntil(u, "the editor prints "+phrase, func() bool {
				return strings.Contains(editor.readOutput(), phrase) || !IsAlive(editor.PID())
			})
		}
		output := editor.readOutput()
		if strings.Contains(output, "saw: ") || !strings.Contains(output, "std::system_error") {
			break
		}
		u.Log("Godot aborted at startup")
	}
	return editor
}

// The steps are in testdata/godot_editor/addons/driver/driver.gd.
func TestEditorShowsCoreScrubsRecordingAndSavesNoConnectionState(t *testing.T) {
	const ballScene = `{"sequaScene": 1, "objects": [
		{"name": "ball", "primitive": "sphere", "size": [2, 2, 2], "color": "#ff0000"}]}`
	u := newUser(t)
	u.startDisplay()
	u.copyProject("tests/testdata/godot_editor")
	blueField := u.writeFile("field.json", strings.Replace(field, "#ff0000", "#0000ff", 1))
	u.record("project/run.sequa", blueField, markedInputs)
	core := u.startCore("--no-record --watch-url", u.writeFile("ball.json", ballScene))
	swarmCore := u.startCore("--no-record --paused swarm:100000")
	u.env = append(u.env, "TEST_CORE_URL="+core.url, "TEST_WATCH_URL="+core.parseWatchURL(),
		"TEST_HUGE_URL="+swarmCore.url)
	pointAtOrigin(t, core)

	editor := u.openEditor()
	failurePattern := regexp.MustCompile("FAILED|SCRIPT ERROR")
	var childPIDs []int
	for _, step := range []string{"the editor opens", "a running Core", "a replay", "an export", "the exported level"} {
		WaitUntil(t, "the driver reports "+step, func() bool {
			output := editor.readOutput()
			isReported := strings.Contains(output, "saw: "+step)
			return isReported || failurePattern.MatchString(output) || !IsAlive(editor.PID())
		})
		childPIDs = append(childPIDs, ListDescendants(editor.PID())...)
	}
	output := editor.expectExit(0, "the driver is done")
	t.Log(output)
	diagnostics := regexp.MustCompile(`(FAILED|ERROR|WARNING).*\n.*`).FindAllString(output, -1)
	diagnostics = slices.DeleteFunc(diagnostics, regexp.MustCompile(`V-Sync|drivers/vulkan`).MatchString)
	if len(diagnostics) > 0 {
		t.Fatalf("editor diagnostics = %q, expected none besides those about Xvfb", diagnostics)
	}
	if len(childPIDs) == 0 {
		t.Error("the editor had no child process, expected a Core")
	}
	WaitUntil(t, "the editor's Cores exit", func() bool { return !slices.ContainsFunc(childPIDs, IsAlive) })
	if !IsAlive(core.PID()) {
		t.Error("the Core that the editor only attached to has exited, expected it to keep running")
	}

	for name, nodeCount := range map[string]int{"project/bare.tscn": 4, "project/viewed.tscn": 2} {
		scene := string(u.readFile(name))
		isSaved := strings.Contains(scene, `uid="uid://`)
		if !isSaved || strings.Count(scene, "[node ") != nodeCount || strings.Contains(scene, "127.0.0.1") {
			t.Errorf("%s =\n%s\nexpected a saved scene with %d nodes and no address", name, scene, nodeCount)
		}
	}
	Check(fs.WalkDir(os.DirFS(u.dir), "project", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == "addons" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && bytes.Contains(u.readFile(name), []byte("token=")) {
			t.Errorf("%s contains a token, expected none", name)
		}
		return err
	}))
	const expectedSetting = `source="res://bare.json"`
	metadata := string(u.readFile("project/.godot/editor/project_metadata.cfg"))
	if !strings.Contains(metadata, expectedSetting) {
		t.Errorf("project metadata =\n%s\nexpected it to contain %s", metadata, expectedSetting)
	}
	u.exportLevel("bare.tscn", u.resolvePath("bare.json")).expectExit(0)
	for _, file := range []string{"bare.json", "bare.glb"} {
		if !bytes.Equal(u.readFile(file), u.readFile("project/"+file)) {
			t.Errorf("%s differs between the dock and the command line, expected the same bytes", file)
		}
	}
	imported := Must(filepath.Glob(u.resolvePath("project/.godot/imported/bare.glb*.scn")))
	if u.fileSize("project/bare.glb") == 0 || len(imported) > 0 {
		t.Errorf("bare.glb has %d bytes and the imports %q, expected a file that the editor does not import",
			u.fileSize("project/bare.glb"), imported)
	}
}

func TestGodotExampleCapturesDemoWithItsSkinsDeterministically(t *testing.T) {
	u := newUser(t)
	u.copyProject("examples/godot")
	command := "sequa-core capture demo --render godot --from 46 --ticks 6" + small + "--adapter-options"
	for _, file := range []string{"first.png", "second.png"} {
		output := u.startCommand(command, `{"project": "project"}`, "-o", file).expectExit(0)
		if strings.Contains(output, "ERROR") {
			t.Fatalf("capture output =\n%s\nexpected no error", output)
		}
	}
	if !bytes.Equal(u.readFile("first.png"), u.readFile("second.png")) {
		t.Error("first.png and second.png differ, expected the same bytes")
	}
	frame := u.readImage("first.png")
	sea, grass := rgbAt(frame, 4, 70), rgbAt(frame, 100, 70)
	if sea[2] < sea[0]+80 || grass[1] < grass[2]+60 {
		t.Errorf("sea = %v and grass = %v, expected blue and green", sea, grass)
	}
	// Without its skin the player is orange.
	head := rgbAt(frame, 80, 51)
	if min(head[0], head[1], head[2]) < 150 {
		t.Errorf("robot's head = %v, expected white", head)
	}
}

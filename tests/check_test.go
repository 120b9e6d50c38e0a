package tests

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

const checkDemo = "sequa-core check runs --golden golden --render debug --width 640 --height 360 "

func TestCheckToleratesAnotherDriverAndDetectsOneSmallObject(t *testing.T) {
	u := newUser(t)
	levelText := u.recordDemo()
	u.startCommand(checkDemo).expectExit(1, "no golden image", "--update")
	u.startCommand(checkDemo+"--update").expectExit(0, "7 golden images now", "today's level levels/demo.json")
	u.startCommand("env GALLIUM_DRIVER=softpipe "+checkDemo+"--shard 1/3").expectExit(0, "2 frames matched")
	u.startCommand(checkDemo+"--adapter-options", `{"unlit": true}`).
		expectExit(1, "no golden image", "there are some for debug-640x360")

	const coin = `"color": "#ffd23f", "position": [0, 3.7, -12.9]`
	for changedCoin, expected := range map[string]string{
		`"color": "#ffd23f", "position": [0.15, 3.7, -12.9]`: "coin-3: position was",
		`"color": "#ffa03f", "position": [0, 3.7, -12.9]`:    "color was #ffd23f, is #ffa03f",
		`"color": "#ffd23f00", "position": [0, 3.7, -12.9]`:  "color was #ffd23f, is #ffd23f00",
	} {
		u.writeFile("levels/demo.json", strings.Replace(levelText, coin, changedCoin, 1))
		u.startCommand(checkDemo+"--report report").expectExit(1, "pixels differ", "coin-3")
		_, failedFrames, _ := strings.Cut(string(u.readFile("report/junit.xml")), "pixels differ")
		u.expectSubstring("the report's frames", failedFrames, expected)
	}
	u.writeFile("levels/demo.json", levelText)
	u.replaceInFile("levels/demo.json", `"coin-3", "primitive": "sphere"`, `"<script>", "primitive": "box"`)
	u.startCommand(checkDemo+"--report report").expectExit(1, "<script>")
	u.expectSubstring("the page", string(u.readFile("report/index.html")), "&lt;script&gt;")
	u.writeFile("levels/demo.json", "{")
	u.startCommand(checkDemo).expectExit(1, "levels/demo.json:1:")
}

// The scene files are removed, so that the pixels alone decide, as they do for a change of art.
func TestManyTinyObjectsAndAThinWireAreDetectedByPixelsAlone(t *testing.T) {
	u := newUser(t)
	var spheres []string
	for index := range 943 {
		const format = `, {"primitive": "sphere", "size": [0.02, 0.02, 0.02], "color": "#ffffff",
			"position": [%g, %g, 0]}`
		spheres = append(spheres, fmt.Sprintf(format, float64(index%41-20)*0.3, float64(index/41-11)*0.3))
	}
	const wire = `, {"primitive": "box", "size": [12.4, 0.004, 0.004], "rotation": [0, 0, 0.2, 0.98],
		"color": "#ffffff"}`
	writeLevel := func(objects string) {
		u.writeFile("level.json", `{"sequaScene": 1, "camera": {"position": [0, 0, 8], "lookAt": [0, 0, 0]},
			"objects": [
			{"primitive": "box", "size": [40, 30, 1], "color": "#203040", "position": [0, 0, -2]}`+objects+`]}`)
	}
	for name, objects := range map[string]string{"spheres": strings.Join(spheres, ""), "wire": wire} {
		record := "sequa-core capture level.json --ticks 1 --overwrite" + recordOnly + "run.sequa"
		check := "sequa-core check run.sequa --render debug --golden " + name
		writeLevel(objects)
		u.startCommand(record).expectExit(0)
		u.startCommand(check + " --update").expectExit(0)
		Check(os.Remove(u.resolvePath(name + "/debug-1280x720/run/000001.scene")))
		writeLevel("")
		u.startCommand(record).expectExit(0)
		u.startCommand(check).expectExit(1, "pixels differ")
	}
}

// installNewerMesa copies the programs into the user's directory, linked to the Mesa that comes with the test Godot.
// It returns the start of a command line that uses them.
func (u *user) installNewerMesa() string {
	systemRoot := filepath.Join(filepath.Dir(godot), "root")
	libraries := filepath.Dir(Must(filepath.Glob(systemRoot + "/usr/lib/*/libEGL_mesa.so.0"))[0])
	loader := Must(filepath.Glob(libraries + "/ld-linux-*"))[0]
	u.startCommand("cp", bin+"/rink", bin+"/sequa-render", ".").expectExit(0)
	u.startProgram(loader, "--library-path", libraries, systemRoot+"/usr/bin/patchelf", "--set-interpreter", loader,
		"--force-rpath", "--set-rpath", libraries, "sequa-render").expectExit(0)
	return fmt.Sprintf("env LIBGL_DRIVERS_PATH=%s/dri __EGL_VENDOR_LIBRARY_DIRS=%s/usr/share/glvnd/egl_vendor.d "+
		"MESA_SHADER_CACHE_DIR=%s/newer-shaders ./", libraries, systemRoot, bin)
}

func TestImagesOfTheSystemsMesaMatchOnANewerOne(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	const check = "rink check runs --golden golden --render debug --width 640 --height 360"
	u.startCommand(check + " --update").expectExit(0)
	images, newerMesa := u.readTree("golden"), u.installNewerMesa()
	u.startCommand(newerMesa+check).expectExit(0, "frames matched")
	u.startCommand(newerMesa+check+" --update").expectExit(0, ", 0 written")
	u.expectUnchangedTree("golden", images)
}

func TestShardsTogetherDrawEachFrameOnce(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startRinkRecording("", "runs/long.sequa", 600).expectExit(0)
	const check = "rink check runs --update --width 32 --height 18 --golden "
	u.startCommand(check + "whole").expectExit(0)
	listImages := func(directory string) []string {
		names := slices.Collect(maps.Keys(u.readTree(directory)))
		return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".png") })
	}
	var actual []string
	for index := 1; index <= 3; index++ {
		directory := fmt.Sprint("shard", index)
		u.startCommand(check+directory, "--shard", fmt.Sprint(index, "/3")).expectExit(0)
		actual = append(actual, listImages(directory)...)
	}
	slices.Sort(actual)
	expected := slices.Sorted(slices.Values(listImages("whole")))
	if !slices.Equal(actual, expected) || len(actual) != 11 {
		t.Errorf("the shards' images = %v, expected these 11: %v", actual, expected)
	}
	u.startCommand(checkRink + "--shard 0/4").expectExit(2)
	u.startCommand(checkRink+"--shard 1/99 --report report").expectExit(0, "this shard has no frames")
	u.expectSubstring("the empty shard's report", u.expectJUnitCounts("report", 1, 0), `classname="check" time="0.000"`)
}

func TestCheckFailsOnADivergenceOffScreen(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand(checkRink + "--update").expectExit(0)
	u.replaceInFile("level.json", "[0, 0, 90]", "[0, 0, 91]")
	u.startCommand(checkRink+"--report report").expectExit(1, "4 frames matched", "hidden: position was")
	u.expectJUnitCounts("report", 5, 1)
	u.startCommand("rink verify runs --update").expectExit(0)
	u.startCommand(checkRink + "--report report").expectExit(0)
	u.expectJUnitCounts("report", 4, 0)
}

func TestUpdateLeavesMatchingImagesAndRemovesStaleTemporaryFiles(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand(checkRink + "--update").expectExit(0)
	images := u.readTree("golden")
	stalePath := u.resolvePath(u.writeFile("golden/software-160x90/win/.sequa-ABCDEFGHIJ.tmp", "partial"))
	imagePath := u.resolvePath("golden/software-160x90/win/000001.png")
	oldTime := time.Now().Add(-48 * time.Hour).Truncate(time.Second)
	Check(os.Chtimes(stalePath, oldTime, oldTime))
	Check(os.Chtimes(imagePath, oldTime, oldTime))
	u.startCommand(checkRink+"--update").expectExit(0, ", 0 written")
	u.expectUnchangedTree("golden", images)
	if actual := Must(os.Stat(imagePath)).ModTime(); !actual.Equal(oldTime) {
		t.Errorf("the image's modification time = %v, expected %v", actual, oldTime)
	}
}

func TestImagesBelongToOneRecording(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.writeFile("other/.keep", "")
	u.startRinkRecording("", "other/win.sequa", 20).expectExit(0)
	u.startCommand(checkRink + "--update").expectExit(0)
	images := u.readTree("golden")
	u.startCommand("rink check other --golden golden --update"+small).
		expectExit(1, "another recording", "runs/win.sequa")
	u.startCommand(checkRink+"other").expectExit(1, "would share their golden images")
	u.expectUnchangedTree("golden", images)

	Check(os.Rename(u.resolvePath("other/win.sequa"), u.resolvePath("runs/short.sequa")))
	u.startCommand(checkRink + "--update").expectExit(0)
	Check(os.Remove(u.resolvePath("runs/short.sequa")))
	u.startCommand("rink check --golden golden"+small, rinkRecording).expectExit(0)
	u.startCommand(checkRink).expectExit(1, "runs/short.sequa no longer exists")
	u.startCommand(checkRink+"--update").expectExit(0, "these images were removed")
	u.expectUnchangedTree("golden", images)
}

// The released sequa-core made testdata/golden1, which must never be regenerated.
func TestGoldenImagesOfTheFirstFormatStayInUse(t *testing.T) {
	u := newUser(t)
	Check(os.CopyFS(u.dir, os.DirFS(root+"/tests/testdata/golden1")))
	const check = "sequa-core check run.sequa --golden golden" + small
	released := u.readTree("golden")
	u.startCommand(check).expectExit(0, "3 frames matched", "check --update adds tick 1")
	u.startCommand(check+"--update").expectExit(0, "7 golden images now up to date, 4 written")
	updated := u.readTree("golden")
	for name, contents := range released {
		if updated[name] != contents {
			t.Errorf("%s has changed, expected it to stay", name)
		}
	}
	u.startCommand(check).expectExit(0, "7 frames matched")
	Check(os.Remove(u.resolvePath("golden/debug-160x90/run/000001.png")))
	u.replaceInFile("level.json", "#e5484d", "#0000ff")
	u.startCommand(check+"--report report").expectExit(1, "no golden image")
	_, releasedFrame, _ := strings.Cut(string(u.readFile("report/junit.xml")), `name="tick 240"`)
	releasedFrame, _, _ = strings.Cut(releasedFrame, "</testcase>")
	u.expectSubstring("the report of tick 240", releasedFrame, "post: color was #e5484d, is #0000ff")
}

func TestEverySpellingOfAGodotProjectHasOneGoldenDirectory(t *testing.T) {
	u := newUser(t)
	Check(os.CopyFS(u.dir, os.DirFS(root+"/tests/testdata/golden1")))
	Check(os.RemoveAll(u.resolvePath("golden")))
	u.writeFile("project.godot", "config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n")
	u.writeFile("main.tscn", "[gd_scene format=3]\n[node name=\"Main\" type=\"Node3D\"]\n"+
		"[node name=\"View\" type=\"SequaView\" parent=\".\"]\n")
	u.startCommand("sequa-core capture level.json --ticks 1 -o null --record one.sequa" + small).expectExit(0)
	const check = "sequa-core check one.sequa --golden golden --render godot --width 64 --height 36 --adapter-options"
	u.startCommand(check, `{"project": "."}`, "--update").expectExit(0, "1 written")
	u.startCommand(check, fmt.Sprintf(`{"project": %q}`, u.dir)).expectExit(0, "1 frame matched")
	if _, err := os.Stat(u.resolvePath("golden/.gdignore")); err != nil {
		t.Errorf("error = %v, expected a .gdignore", err)
	}
}

func TestOnlyCheckNeedsTheArtAndAReplayWithoutItShowsColliders(t *testing.T) {
	u := newUser(t)
	u.writeRinkProject()
	u.replaceInFile("inputs.jsonl", `{"tick": 10, `, `{"tick": 10, "buttons": 8, `) // a mark
	u.startRinkRecording("", rinkRecording, 20).expectExit(0)
	u.startCommand(checkRink + "--update").expectExit(0)
	// countStatuePixels returns how many pixels have the statue's texture, and how many its collider's gray.
	countStatuePixels := func(flags string, phrases ...string) (greenCount, grayCount int) {
		u.startCommand("rink capture --from 5 --ticks 1 -o statue.png "+flags+small, rinkRecording).
			expectExit(0, phrases...)
		drawn := u.readImage("statue.png")
		for index := range 70 * 45 {
			r, g, b, _ := drawn.At(index%70, 25+index/70).RGBA()
			if g > r+0x3000 && g > b+0x3000 {
				greenCount++
			} else if max(r, g, b)-min(r, g, b) < 0x0800 {
				grayCount++
			}
		}
		return greenCount, grayCount
	}
	grayCountsWithArt := map[string]int{}
	for _, flags := range []string{"", "--as-recorded"} {
		greenCount, grayCount := countStatuePixels(flags)
		grayCountsWithArt[flags] = grayCount
		if greenCount < 200 {
			t.Errorf("%q with art: %d green pixels, expected at least 200", flags, greenCount)
		}
	}

	Check(os.Remove(u.resolvePath("statue.glb")))
	u.startCommand("rink verify runs").expectExit(0, "today's level")
	u.startCommand("rink verify runs --level embedded").expectExit(0)
	u.startCommand(checkRink).expectExit(1, "statue.glb")
	u.startCommand(checkRink+"--level embedded").expectExit(1, "art is missing", "statue.glb")
	for flags, grayCountWithArt := range grayCountsWithArt {
		// The collider is a sphere of about 80 pixels, and the mesh's bounding box would cover 500.
		greenCount, grayCount := countStatuePixels(flags, "colliders are shown for statue.glb")
		if addedCount := grayCount - grayCountWithArt; greenCount > 0 || addedCount < 20 || addedCount > 200 {
			t.Errorf("%q without art: %d green and %d more gray pixels, expected 0 and 20 to 200",
				flags, greenCount, addedCount)
		}
	}
	u.writeFile("statue.glb", string(glb.Encode(newStatue())))
	u.startCommand(checkRink + "--level embedded").expectExit(0)
}

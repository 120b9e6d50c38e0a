package tests

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// These helpers set up a project of the game in testdata/rink.

const (
	// recordOnly is the flags of a capture that is made for its recording, whose path follows.
	recordOnly    = " -o null --width 16 --height 16 --record "
	rinkRecording = "runs/win.sequa"
	checkRink     = "rink check runs --golden golden --width 160 --height 90 "
	rinkLevel     = `{"sequaScene": 1, "objects": [
		{"name": "puck", "primitive": "sphere", "position": [0, 0.5, 0], "color": "#ff7a45"},
		{"name": "floor", "primitive": "box", "size": [9, 0.2, 14], "position": [0, -0.1, -4], "color": "#cfe8ff"},
		{"name": "coin-1", "primitive": "sphere", "position": [0, 0.5, -2], "color": "#ffd23f", "tags": ["coin"]},
		{"name": "coin-2", "primitive": "sphere", "position": [0, 0.5, -5], "color": "#ffd23f", "tags": ["coin"]},
		{"name": "patrol", "primitive": "box", "position": [0, 0.5, -9], "color": "#e5484d"},
		{"name": "statue", "mesh": "statue.glb", "position": [-2.5, 1, -1], "collider": [{"primitive": "sphere"}]},
		{"name": "hidden", "primitive": "box", "position": [0, 0, 90], "color": "#808080"}]}`
	rinkInputs = `{"tick": 1, "moveY": 32767}
		{"tick": 8, "moveY": 32767, "buttons": 1}
		{"tick": 10, "moveY": 32767}
		{"tick": 130}`
)

var buildRink = sync.OnceFunc(func() {
	build := exec.Command("go", "build", "-o", bin, "./tests/testdata/rink")
	build.Dir = root
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%s: %v\n%s", build, err, output))
	}
})

func encodeStatueTexture(fill color.RGBA) []byte {
	texture := image.NewRGBA(image.Rect(0, 0, 4, 4))
	draw.Draw(texture, texture.Rect, image.NewUniform(fill), image.Point{}, draw.Src)
	var file bytes.Buffer
	Check(png.Encode(&file, texture))
	return file.Bytes()
}

// newStatue returns a box with a green texture.
func newStatue() glb.Mesh {
	statue := glb.NewBox("Statue", [3]float32{2, 2, 2})
	statue.UVs = make([][2]float32, len(statue.Positions))
	statue.PNG = encodeStatueTexture(color.RGBA{40, 200, 60, 255})
	return statue
}

func (u *user) writeRinkProject() {
	buildRink()
	u.writeFile("go.mod", "")
	u.writeFile("runs/.keep", "")
	u.writeFile("level.json", rinkLevel)
	u.writeFile("inputs.jsonl", rinkInputs)
	u.writeFile("statue.glb", string(glb.Encode(newStatue())))
}

// startRinkRecording plays tickCount ticks into path. environment holds NAME=VALUE words, or is empty.
func (u *user) startRinkRecording(environment, path string, tickCount int) *program {
	const format = "env %s rink capture level.json --inputs inputs.jsonl --ticks %d" + recordOnly
	return u.startCommand(fmt.Sprintf(format, environment, tickCount), path)
}

var rinkRecordingCache struct {
	once     sync.Once
	contents string
}

// createRinkProject writes the project and rinkRecording, which has 150 ticks, two pickups and a goal.
func (u *user) createRinkProject() {
	u.writeRinkProject()
	rinkRecordingCache.once.Do(func() {
		u.startRinkRecording("", rinkRecording, 150).expectExit(0)
		rinkRecordingCache.contents = string(u.readFile(rinkRecording))
	})
	u.writeFile(rinkRecording, rinkRecordingCache.contents)
}

func (u *user) replaceInFile(name, oldText, newText string) {
	u.Helper()
	contents := string(u.readFile(name))
	if !strings.Contains(contents, oldText) {
		u.Fatalf("%s = %s, expected it to contain %q", name, contents, oldText)
	}
	u.writeFile(name, strings.Replace(contents, oldText, newText, 1))
}

// readTree returns the contents of every file under a directory, by slash-separated path.
func (u *user) readTree(directory string) map[string]string {
	tree := map[string]string{}
	files := os.DirFS(u.resolvePath(directory))
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error { // a missing directory is empty
		if err == nil && !entry.IsDir() {
			tree[path] = string(Must(fs.ReadFile(files, path)))
		}
		return err
	})
	return tree
}

func (u *user) expectUnchangedTree(directory string, expected map[string]string) {
	u.Helper()
	if actual := u.readTree(directory); !maps.Equal(actual, expected) {
		u.Errorf("%s has changed and has %d files, expected the same %d", directory, len(actual), len(expected))
	}
}

// expectJUnitCounts checks the report in a directory, and returns its XML.
func (u *user) expectJUnitCounts(directory string, expectedTestCount, expectedFailureCount int) string {
	u.Helper()
	var document struct {
		TestCount    int `xml:"tests,attr"`
		FailureCount int `xml:"failures,attr"`
	}
	contents := u.readFile(filepath.Join(directory, "junit.xml"))
	Check(xml.Unmarshal(contents, &document))
	if document.TestCount != expectedTestCount || document.FailureCount != expectedFailureCount {
		u.Errorf("counts = %+v, expected %d and %d:\n%s", document, expectedTestCount, expectedFailureCount, contents)
	}
	return string(contents)
}

func (u *user) expectSubstring(description, actual, expected string) {
	u.Helper()
	if !strings.Contains(actual, expected) {
		u.Errorf("%s = %.2000q, expected it to contain %q", description, actual, expected)
	}
}

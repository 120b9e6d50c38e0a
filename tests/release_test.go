package tests

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/protocol"
	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// releaseFiles holds the header of version 0.1, and games and recordings that were made with it.
var releaseFiles = filepath.Join(root, "tests", "testdata", "release")

func TestAReleasedGameBuildsInItsOwnModuleAndItsRecordingsVerify(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"sumo", "embedding"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.addGoEnvironment()
			u.startShell(`cp -r "$1/." . && go mod init game &&
				go mod edit -replace github.com/sequa-engine/sequa="$2" &&
				go mod tidy && go build -o game . && ./game verify recordings`,
				filepath.Join(releaseFiles, name), root).
				expectExit(0, "win.sequa")
		})
	}
}

// writeMeshLevel writes a level with an off-center textured triangle, a hidden box, a HUD and a parallel projection.
func (u *user) writeMeshLevel() string {
	var texture bytes.Buffer
	Check(png.Encode(&texture, &image.NRGBA{Pix: []byte{10, 20, 30, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}))
	u.writeFile("sail.glb", string(glb.Encode(glb.Mesh{
		Positions: [][3]float32{{1, 0, 0}, {3, 0, 0}, {1, 2, 1}}, Indices: []uint32{0, 1, 2},
		UVs: [][2]float32{{0, 0}, {1, 0}, {0, 1}}, PNG: texture.Bytes(),
	})))
	return u.writeFile("level.json", `{"sequaScene": 1,
		"camera": {"position": [0, 1, 8], "lookAt": [0, 1, 0], "orthographicHeight": 9},
		"hud": [{"text": "Coins {pickups}", "anchor": "topRight"}],
		"objects": [{"mesh": "sail.glb"}, {"primitive": "box", "position": [-2, 1, 0], "visible": false}]}`)
}

func TestACAdapterThatNegotiatesReceivesAssetsAndTheFullScene(t *testing.T) {
	u := newUser(t)
	library := u.compileC("asset_adapter.c", "libassets.so", "-shared", "-fPIC")
	const capture = "sequa-core capture --ticks 1 --width 1 --height 1 -o frame.png --render"
	u.startCommand(capture, library, u.writeMeshLevel()).
		expectExit(0, "texture 1x1 of 10 20 30;", "mesh of 3 indices, corner 3 0 0, textured 1;", "bound 1 at 2;",
			"hidden;", "pickups = 0;", "hud at 2: Coins {pickups};", "orthographic 9;")
}

func TestAnAdapterOfTheReleasedHeaderDrawsAMeshAsItsBoundingBox(t *testing.T) {
	u := newUser(t)
	u.startCommand("cc -O1 -shared -fPIC -o libreleased.so -I", releaseFiles+"/include",
		releaseFiles+"/raycast_adapter.c", "-lm").expectExit(0)
	u.writeFile("box.json", `{"sequaScene": 1, "camera": {"position": [0, 1, 8], "lookAt": [0, 1, 0]},
		"objects": [{"primitive": "box", "position": [2, 1, 0.5], "size": [2, 2, 1], "color": "#ffffff"}]}`)
	const capture = "sequa-core capture --ticks 1 --width 64 --height 36 --render ./libreleased.so"
	u.startCommand(capture+" -o mesh.png", u.writeMeshLevel()).expectExit(0)
	u.startCommand(capture + " -o box.png box.json").expectExit(0)
	if !bytes.Equal(u.readFile("mesh.png"), u.readFile("box.png")) ||
		rgbAt(u.readImage("box.png"), 40, 18) == [3]int{} {
		t.Error("mesh.png differs from box.png or is blank, expected the same visible box in both")
	}
}

func TestAPeerWithoutFeaturesGetsOnlyReleasedCommands(t *testing.T) {
	u := newUser(t)
	core := u.startCore("", u.writeMeshLevel())
	viewer := DialWithHandshake(t, core.url, protocol.ClientViewer, "0.2.0")
	viewer.SendReady()
	delta := viewer.Expect(protocol.TypeDelta)
	var actual []string
	for _, command := range delta["commands"].([]any) {
		fields := command.(JSON)
		actual = append(actual, fields["op"].(string))
		if visual, hasVisual := fields["visual"].(JSON); hasVisual {
			actual = append(actual, visual["primitive"].(string))
		}
	}
	if expected := "camera create box"; strings.Join(actual, " ") != expected {
		t.Errorf("commands = %q, expected %q", actual, expected)
	}
}

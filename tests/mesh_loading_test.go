package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

func formatMeshLevel(reference string) string {
	return fmt.Sprintf(`{"sequaScene": 1, "objects": [{"name": "crate", "mesh": %q}]}`, reference)
}

// createCrateDocument returns a cube whose texture is the file at imageURI.
func createCrateDocument(side float32, imageURI string) *glb.Document {
	crate, document := glb.NewBox("Crate", [3]float32{side, side, side}), glb.NewDocument()
	crate.PNG = []byte{0}
	document.AddElement("nodes", glb.Object{"mesh": document.AddMesh(crate)})
	document.Root["images"] = []glb.Object{{"uri": imageURI}}
	return document
}

func encodeBlackPNG(side int) string {
	var file bytes.Buffer
	Check(png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))))
	return file.String()
}

func TestAssetOutsideTheProjectIsRefused(t *testing.T) {
	u := newUser(t)
	u.writeFile("outside.png", encodeBlackPNG(1))
	u.writeFile("outside.glb", string(glb.Encode(glb.NewBox("Crate", [3]float32{1, 1, 1}))))
	u.writeFile("game/project.godot", "")
	u.writeFile("game/models/inside.png", encodeBlackPNG(1))
	u.writeFile("game/models/inside.glb", string(createCrateDocument(1, "inside.png").Encode()))
	u.writeFile("game/models/uri.glb", string(createCrateDocument(1, "../../outside.png").Encode()))
	Check(os.Symlink("../../outside.glb", u.resolvePath("game/models/link.glb")))
	const command = "sequa-core run --listen 127.0.0.1:0 --ticks 1 game/levels/level.json"
	for _, reference := range []string{
		"../../outside.glb", u.resolvePath("outside.glb"), "../models/link.glb", "../models/uri.glb",
	} {
		u.writeFile("game/levels/level.json", formatMeshLevel(reference))
		u.startCommand(command).expectExit(1, "level.json:1:49: objects[0].mesh", "outside the project")
	}
	u.writeFile("game/levels/level.json", formatMeshLevel("../models/inside.glb"))
	u.startCommand(command).expectExit(0)
}

func TestReloadDetectsAChangedBufferOrTexture(t *testing.T) {
	u := newUser(t)
	document := createCrateDocument(1, "crate.png")
	u.writeFile("crate.gltf", string(document.EncodeJSON("crate.bin")))
	u.writeFile("crate.bin", string(document.Buffer))
	u.writeFile("crate.png", encodeBlackPNG(1))
	core := u.startCore("--reload", u.writeFile("level.json", formatMeshLevel("crate.gltf")))
	studio := DialStudio(t, core.url)
	waitForOutput := func(phrase string, count int) {
		WaitUntil(t, fmt.Sprintf("the Core prints %q %d times", phrase, count), func() bool {
			return strings.Count(core.readOutput(), phrase) == count
		})
	}

	u.writeFile("crate.bin", string(createCrateDocument(7, "crate.png").Buffer))
	WaitUntil(t, "the scene has the new size", func() bool {
		return strings.Contains(fmt.Sprint(studio.FetchScene()), "[7 7 7]")
	})
	u.writeFile("crate.png", encodeBlackPNG(2))
	waitForOutput("reloaded level.json", 2)
	Check(os.Remove(u.resolvePath("crate.png")))
	waitForOutput(`images[0]: cannot read "crate.png"`, 1)
	u.writeFile("crate.png", encodeBlackPNG(3))
	waitForOutput("reloaded level.json", 3)
	studio.Request("core/stop")
	core.expectExit(0)
}

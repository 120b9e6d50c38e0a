package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image/png"
	"os"
	"path/filepath"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// levelDirectory implements level.Files.
type levelDirectory string

func (d levelDirectory) ReadFile(path string, _ int64) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(d), path))
}

// meshDump writes surfaces and textures into a directory, for peers/mujoco_draw.py.
type meshDump struct {
	directory string
	assets    *asset.Library
	numbers   map[*asset.Surface]int
}

// dumpMeshScene writes the objects and meshes of a level file, with the camera once it has settled.
func (w workload) dumpMeshScene() (path string) {
	const tick = 120
	levelPath, directory := w.source[0], testkit.Must(os.MkdirTemp(scratchDirectory, "meshes"))
	text := testkit.Must(os.ReadFile(levelPath))
	loaded := testkit.Must(level.Load(levelPath, text, levelDirectory(filepath.Dir(levelPath))))
	core := w.startCore("--paused")
	defer func() { _ = core.Stop() }()
	// The Studio protocol shows a mesh as its bounding box, so only the camera comes from the Core.
	var batch scene.Batch
	batch.SetCamera(new(fetchSceneAfter(dialStudio(core.URL), tick).Camera()))
	for index := range loaded.Objects {
		batch.Create(&loaded.Objects[index].Object)
	}
	state := scene.NewState()
	testkit.Check(state.Apply(batch))
	var file bytes.Buffer
	rows := buildDumpRows(state, &meshDump{directory, loaded.Assets(), map[*asset.Surface]int{}})
	testkit.Check(binary.Write(&file, binary.LittleEndian, rows))
	return writeScratchFile(filepath.Join(filepath.Base(directory), "dump"), file.Bytes())
}

// appendRows appends a row for each surface of a mesh object, with the surface's number as its size.
func (d *meshDump) appendRows(rows []dumpRow, object *scene.Object) []dumpRow {
	x, y, z := object.Rotation.Unit().Axes()
	matrix := transposeAxes(x.Scale(object.Scale.X), y.Scale(object.Scale.Y), z.Scale(object.Scale.Z))
	surfaces := d.assets.Mesh(object.Mesh).Surfaces()
	for index := range surfaces {
		surface := &surfaces[index]
		if _, isWritten := d.numbers[surface]; !isWritten {
			d.numbers[surface] = len(d.numbers)
			d.writeSurface(surface)
		}
		color := scene.ColorOf(surface.Material.Color)
		color.A = object.Color.A
		rows = append(rows,
			dumpRow{float32(scene.Mesh), geom.V(float32(d.numbers[surface]), 0, 0), object.Position, matrix, color})
	}
	return rows
}

func (d *meshDump) writeSurface(surface *asset.Surface) {
	writeFile := func(extension string, write func(*bytes.Buffer) error) {
		var file bytes.Buffer
		testkit.Check(write(&file))
		path := filepath.Join(d.directory, fmt.Sprint(d.numbers[surface], extension))
		testkit.Check(os.WriteFile(path, file.Bytes(), 0o600))
	}
	for extension, values := range map[string]any{
		".positions": surface.Positions, ".normals": surface.Normals, ".uvs": surface.UVs, ".indices": surface.Indices,
	} {
		writeFile(extension, func(file *bytes.Buffer) error { return binary.Write(file, binary.LittleEndian, values) })
	}
	if texture := d.assets.Texture(surface.Material.Texture); texture != nil {
		pixels := testkit.Must(texture.DecodeImage())
		writeFile(".png", func(file *bytes.Buffer) error { return png.Encode(file, pixels) })
	}
}

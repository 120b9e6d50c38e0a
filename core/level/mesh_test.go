package level_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// memoryFiles implements level.Files, and records each read.
type memoryFiles struct {
	contentsByPath map[string][]byte
	readPaths      []string
}

func (f *memoryFiles) ReadFile(path string, _ int64) ([]byte, error) {
	f.readPaths = append(f.readPaths, path)
	if f.contentsByPath[path] == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return f.contentsByPath[path], nil
}

var kitLevel = []byte(`{"sequaScene": 1, "objects": [
	{"mesh": "models/kit.glb#Crate", "position": [1, 2, 3]},
	{"mesh": "./models/../models/kit.glb#Crate", "collider": "convex", "color": [1, 0, 0]},
	{"mesh": "tree.glb", "collider": "none"},
	{"mesh": "tree.glb", "collider": [
		{"primitive": "capsule", "size": [1, 4, 1], "position": [0, 2, 0]},
		{"mesh": "models/kit.glb#Ground", "scale": [2, 1, 1], "convex": true}]}]}`)

// createKitFiles returns the files of kitLevel, after modify, unless nil, has changed their meshes.
func createKitFiles(modify func(crate, tree *glb.Mesh)) *memoryFiles {
	crate, tree := glb.NewBox("Crate", [3]float32{1, 2, 3}), glb.NewBox("Tree", [3]float32{5, 9, 5})
	var texture bytes.Buffer
	testkit.Check(png.Encode(&texture, image.NewGray(image.Rect(0, 0, 2, 2))))
	crate.PNG = texture.Bytes()
	if modify != nil {
		modify(&crate, &tree)
	}
	return &memoryFiles{contentsByPath: map[string][]byte{
		"models/kit.glb": glb.Encode(crate, glb.NewTerrain("Ground", 4, 1, 0)),
		"tree.glb":       glb.Encode(tree),
	}}
}

func loadKit(modify func(crate, tree *glb.Mesh)) *level.Level {
	return testkit.Must(level.Load("f", kitLevel, createKitFiles(modify)))
}

func recolorCrate(crate, _ *glb.Mesh) { crate.BaseColor, crate.Normals = [4]float32{0, 1, 0, 1}, nil }

func resizeCrate(crate, _ *glb.Mesh) { *crate = glb.NewBox("Crate", [3]float32{1, 2, 4}) }

func TestMeshesAreLoadedOnceAndShared(t *testing.T) {
	files := createKitFiles(nil)
	loaded := testkit.Must(level.Load("f", kitLevel, files))
	crate, convexCrate, tree, solidTree := loaded.Object(1), loaded.Object(2), loaded.Object(3), loaded.Object(4)
	expectEqual(t, "read paths", files.readPaths, []string{"models/kit.glb", "tree.glb"})
	expectEqual(t, "asset count", len(loaded.Assets().All()), 3)
	art := loaded.Assets().Mesh(crate.Mesh)
	expectEqual(t, "crate visual", crate.Visual,
		scene.MeshVisual(art.Hash(), geom.Around(geom.Vec3{}, geom.V(0.5, 1, 1.5))))
	expectEqual(t, "has texture", loaded.Assets().Texture(art.Surfaces()[0].Material.Texture) != nil, true)
	expectEqual(t, "tinted color", convexCrate.Color, scene.RGB(1, 0, 0))
	visual, isFound := loaded.MeshVisual("./tree.glb")
	expectEqual(t, "MeshVisual", []any{visual, isFound}, []any{tree.Visual, true})

	geometry := crate.Colliders[0].Geometry
	expectEqual(t, "welded counts", []int{len(geometry.Vertices), len(geometry.Indices)}, []int{8, 36})
	expectEqual(t, "is geometry shared", convexCrate.Colliders[0].Geometry == geometry, true)
	expectEqual(t, "convex flags",
		[]bool{crate.Colliders[0].Convex, convexCrate.Colliders[0].Convex}, []bool{false, true})
	expectEqual(t, "collider count of none", len(tree.Colliders), 0)
	expectEqual(t, "listed primitive", solidTree.Colliders[0],
		level.Collider{Transform: scene.At(geom.V(0, 2, 0)), Primitive: scene.Capsule, Size: geom.V(1, 4, 1)})
	ground := solidTree.Colliders[1]
	expectEqual(t, "listed mesh", []any{ground.Scale, ground.Convex, len(ground.Geometry.Indices)},
		[]any{geom.V(2, 1, 1), true, 96})
}

func TestMeshErrorNamesTheFieldAndCause(t *testing.T) {
	files := createKitFiles(nil)
	document := glb.NewDocument()
	document.AddElement("nodes", glb.Object{"mesh": document.AddMesh(glb.NewBox("", [3]float32{1, 1, 1}))})
	files.contentsByPath["absolute.gltf"] = document.EncodeJSON("/data/buffer.bin")
	files.contentsByPath["scheme.gltf"] = document.EncodeJSON("file:///data/buffer.bin")
	files.contentsByPath["models/missing.gltf"] = document.EncodeJSON("../my%20buffer.bin")
	files.contentsByPath["point.glb"] = glb.Encode(glb.NewBox("", [3]float32{}))
	for reference, expected := range map[string]string{
		"absent.glb":          `f:3:2: objects[1].mesh: "absent.glb": absent.glb: file does not exist`,
		"models/kit.glb#Crat": `no node is named "Crat"; did you mean "Crate"?`,
		"/tree.glb":           `"/tree.glb" is not a relative path`,
		"C:/tree.glb":         `"C:/tree.glb" is not a relative path`,
		"tree.obj":            `"tree.obj" is not a .glb or .gltf file`,
		"absolute.gltf":       `"/data/buffer.bin" is not a relative path`,
		"scheme.gltf":         `"file:///data/buffer.bin" is not a relative path`,
		"models/missing.gltf": `buffers[0]: my buffer.bin: file does not exist`,
		"point.glb":           `all 12 triangles are degenerate`,
	} {
		_, err := level.Load("f", []byte(formatSecondObject(fmt.Sprintf(`{"mesh": %q}`, reference))), files)
		expectError(t, reference, err, expected)
	}
}

func TestRestoreRebuildsTheSameLevel(t *testing.T) {
	original := loadKit(nil)
	restored := testkit.Must(level.Restore("f", original.Text, original.Dependencies(), createKitFiles(nil)))
	expectEqual(t, "missing art", restored.MissingArt(), []string(nil))
	expectEqual(t, "objects", restored.Objects, original.Objects)
	expectEqual(t, "assets", restored.Assets().All(), original.Assets().All())
	expectEqual(t, "Equal", restored.Equal(original), true)
}

func TestMissingArtIsReplacedByColliders(t *testing.T) {
	original := loadKit(nil)
	changed := testkit.Must(level.Restore("f", original.Text, original.Dependencies(), createKitFiles(resizeCrate)))
	expectEqual(t, "changed art", changed.MissingArt(), []string{"models/kit.glb#Crate"})

	restored := testkit.Must(level.Restore("f", original.Text, original.Dependencies(), nil))
	expectEqual(t, "missing art", restored.MissingArt(), []string{"models/kit.glb#Crate", "tree.glb"})
	expectEqual(t, "dependencies", restored.Dependencies(), original.Dependencies())
	for _, object := range original.Objects { // Placeholders have computed these lazy hulls in restored.
		for _, collider := range object.Colliders {
			if collider.Convex {
				collider.Geometry.Mesh.Hull()
			}
		}
	}
	for index, expectedBounds := range []geom.Bounds{
		geom.Around(geom.Vec3{}, geom.V(0.5, 1, 1.5)),
		geom.Around(geom.Vec3{}, geom.V(0.5, 1, 1.5)),
		geom.Around(geom.Vec3{}, geom.V(2.525, 4.525, 2.525)), // an outline, since it has no collider
		{Min: geom.V(-4, 0, -2), Max: geom.V(4, 4, 2)},
	} {
		object, expected := restored.Objects[index], original.Objects[index]
		expectEqual(t, "colliders", object.Colliders, expected.Colliders)
		expectEqual(t, "bounds that a game reads", object.Bounds(), expected.Bounds())
		expectEqual(t, "placeholder bounds", restored.Assets().Mesh(object.Mesh).Bounds(), expectedBounds)
	}
}

func TestOnlyTextAndCollisionGeometryMatterToTheSimulation(t *testing.T) {
	original := loadKit(nil)
	for name, testCase := range map[string]struct {
		modify        func(crate, tree *glb.Mesh)
		expectedMatch bool
	}{
		"recolored":        {recolorCrate, true},
		"art only resized": {func(_, tree *glb.Mesh) { tree.Positions[0][1] = 50 }, true},
		"collider resized": {resizeCrate, false},
	} {
		changed := loadKit(testCase.modify)
		isMatch := changed.MatchesSimulation(original.Text, original.Dependencies())
		expectEqual(t, name+": MatchesSimulation", isMatch, testCase.expectedMatch)
		expectEqual(t, name+": Equal", changed.Equal(original), false)
	}
	otherText := append(slices.Clone(kitLevel), ' ')
	expectEqual(t, "other text: MatchesSimulation",
		original.MatchesSimulation(otherText, original.Dependencies()), false)
}

func TestLoadWithoutArtReadsOnlyCollisionGeometry(t *testing.T) {
	original := loadKit(nil)
	files := createKitFiles(func(crate, _ *glb.Mesh) { crate.PNG = []byte("not an image") })
	loaded := testkit.Must(level.LoadWithoutArt("f", kitLevel, files, original.Dependencies()))
	expectEqual(t, "read paths", files.readPaths, []string{"models/kit.glb"})
	expectEqual(t, "objects", loaded.Objects, original.Objects)

	resized := testkit.Must(level.LoadWithoutArt("f", kitLevel, createKitFiles(resizeCrate), original.Dependencies()))
	expectEqual(t, "collider bounds", resized.Object(1).Colliders[0].Geometry.Bounds.Size(), geom.V(1, 2, 4))
}

func FuzzDependencies(f *testing.F) {
	f.Add(loadKit(nil).Dependencies())
	f.Fuzz(func(t *testing.T, dependencies []byte) {
		restored, err := level.Restore("f", kitLevel, dependencies, nil)
		if err != nil {
			return
		}
		for _, object := range restored.Objects {
			if err := object.Visual.Check(); err != nil || restored.Assets().Mesh(object.Mesh) == nil {
				t.Fatalf("visual %+v has error %v or no asset, expected a valid placeholder", object.Visual, err)
			}
		}
	})
}

func BenchmarkLoadMillionTriangles(b *testing.B) {
	files := &memoryFiles{contentsByPath: map[string][]byte{"a.glb": glb.Encode(glb.NewTerrain("", 708, 1, 2))}}
	b.ReportAllocs()
	for b.Loop() {
		testkit.Must(level.Load("f", []byte(`{"sequaScene": 1, "objects": [{"mesh": "a.glb"}]}`), files)).Dependencies()
	}
}

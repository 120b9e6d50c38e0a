package tests

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	godotadapter "github.com/sequa-engine/sequa/godot_ext/adapter"
	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/text"
)

const godotImageWidth, godotImageHeight = 320, 180

var godotImageCenter = image.Pt(godotImageWidth/2, godotImageHeight/2)

// godotFixture is the Godot adapter in this process, so that one Godot serves many scenes.
type godotFixture struct {
	adapter adapter.AssetLoader
	state   *scene.State
}

func startGodotFixture(t *testing.T, options string) *godotFixture {
	t.Parallel()
	directory := t.TempDir()
	Check(os.Mkdir(filepath.Join(directory, "godot"), 0o777))
	Check(os.Symlink(godot, filepath.Join(directory, "godot", "godot")))
	Check(os.Symlink(filepath.Join(bin, "..", "addons"), filepath.Join(directory, "addons")))
	created := Must(godotadapter.Factory(filepath.Join(directory, "bin"))(options)).(adapter.AssetLoader)
	t.Cleanup(func() { Check(created.Close()) })
	Check(created.Start(adapter.Config{Width: godotImageWidth, Height: godotImageHeight, Headless: true}))
	return &godotFixture{created, scene.NewState()}
}

// drawScene replaces the scene. An object without an ID gets its position in the list, from 1.
func (f *godotFixture) drawScene(camera scene.Camera, objects ...scene.Object) *image.RGBA {
	var batch scene.Batch
	f.state.AppendClear(&batch)
	batch.SetCamera(&camera)
	for index, object := range objects {
		if object.ID == 0 {
			object.ID = scene.ID(index + 1)
		}
		batch.Create(&object)
	}
	return f.drawBatch(batch)
}

func (f *godotFixture) drawBatch(batch scene.Batch) *image.RGBA {
	Check(f.state.Apply(batch))
	Check(f.adapter.Apply(batch))
	Check(f.adapter.Render(adapter.Frame{Buffers: adapter.SetOf(adapter.Color)}))
	frame := Must(f.adapter.Read(adapter.Color))
	frame.Data = slices.Clone(frame.Data)
	return frame.RGBA()
}

func (f *godotFixture) loadMeshObject(surface asset.Surface) scene.Object {
	mesh := Must(asset.NewMesh([]asset.Surface{surface}))
	Check(f.adapter.LoadAsset(mesh))
	return scene.Object{Transform: scene.At(geom.Vec3{}), Visual: scene.MeshVisual(mesh.Hash(), mesh.Bounds())}
}

func newGodotObject(primitive scene.Primitive, position, size geom.Vec3, fill scene.Color) scene.Object {
	return scene.Object{Transform: scene.At(position), Primitive: primitive, Size: size, Color: fill}
}

// newGodotTriangle returns a triangle about the origin that faces +Z.
func newGodotTriangle(fill [4]float32) asset.Surface {
	return asset.Surface{
		Material:  asset.Material{Color: fill},
		Positions: []geom.Vec3{{X: -2, Y: -1}, {X: 2, Y: -1}, {Y: 2}}, Indices: []uint32{0, 1, 2},
	}
}

// newGodotGradient returns a unit square of cellCount² cells that faces +Z, with its coordinates as vertex colors.
func newGodotGradient(cellCount int) asset.Surface {
	surface, rowLength := asset.Surface{Material: asset.DefaultMaterial()}, uint32(cellCount+1)
	for index := range rowLength * rowLength {
		column, row := index%rowLength, index/rowLength
		x, y := float32(column)/float32(cellCount), float32(row)/float32(cellCount)
		surface.Positions = append(surface.Positions, geom.V(x-0.5, y-0.5, 0))
		surface.Colors = append(surface.Colors, [4]float32{x, y, 0.5, 1})
		if column > 0 && row > 0 {
			below := index - rowLength
			surface.Indices = append(surface.Indices, below-1, below, index, below-1, index, index-1)
		}
	}
	return surface
}

func TestGodotDrawsUnlitScenes(t *testing.T) {
	fixture := startGodotFixture(t, `{"unlit": true, "background": [0, 0, 0]}`)
	front, cube := scene.LookAt(geom.V(0, 0, 8), geom.Vec3{}), geom.V(2, 2, 2)
	red, blue := scene.RGB(1, 0, 0), scene.RGB(0, 0, 1)

	t.Run("a ball above a sheet of water is drawn over it", func(t *testing.T) {
		frame := fixture.drawScene(scene.LookAt(geom.V(0, 7, 6), geom.V(0, 1.5, -4)),
			newGodotObject(scene.Plane, geom.Vec3{}, geom.V(40, 0, 40), scene.Color{B: 1, A: 0.8}),
			newGodotObject(scene.Sphere, geom.V(0, 1.5, -4), cube, scene.Color{R: 1, A: 0.8}))
		expectGodotColors(t, "the ball", frame, map[image.Point][3]int{godotImageCenter: {204, 0, 41}})
	})
	t.Run("a sign 1 cm before a wall shows from 200 m", func(t *testing.T) {
		camera := scene.LookAt(geom.V(60, 40, 186), geom.Vec3{})
		sign := newGodotObject(scene.Box, geom.V(0, 0, 0.005), geom.V(60, 60, 0.01), red)
		countRed := func(frame *image.RGBA) int { return bytes.Count(frame.Pix, []byte{255, 0, 0, 255}) }
		expected := countRed(fixture.drawScene(camera, sign))
		wall := newGodotObject(scene.Box, geom.V(0, 0, -0.5), geom.V(100, 100, 1), scene.RGB(0, 0.5, 1))
		if actual := countRed(fixture.drawScene(camera, sign, wall)); actual != expected || expected < 1000 {
			t.Errorf("the sign has %d pixels, expected the %d that it has without the wall", actual, expected)
		}
	})
	t.Run("the Compatibility renderer blends in sRGB, as documented", func(t *testing.T) {
		halfWhite := scene.Color{R: 1, G: 1, B: 1, A: 0.5}
		frame := fixture.drawScene(front, newGodotObject(scene.Box, geom.Vec3{}, cube, halfWhite))
		expectGodotColors(t, "half white on black", frame, map[image.Point][3]int{godotImageCenter: {128, 128, 128}})
	})
	t.Run("coplanar faces do not depend on the order of creation", func(t *testing.T) {
		first := newGodotObject(scene.Box, geom.Vec3{}, cube, red)
		second := newGodotObject(scene.Box, geom.Vec3{}, cube, blue)
		first.ID, second.ID = 1, 2
		forward, backward := fixture.drawScene(front, first, second), fixture.drawScene(front, second, first)
		if !bytes.Equal(forward.Pix, backward.Pix) {
			t.Error("the two orders of boxes give different images, expected the same")
		}
		// An unused vertex makes the meshes of the second run new to Godot, with the same appearance.
		var centers [2][3]int
		for run := range centers {
			objects := make([]scene.Object, 2)
			for _, index := range [][]int{{0, 1}, {1, 0}}[run] {
				surface := newGodotTriangle([][4]float32{red.Array(), blue.Array()}[index])
				surface.Positions = append(surface.Positions, geom.V(float32(run), 0, 0))
				objects[index] = fixture.loadMeshObject(surface)
				fixture.drawScene(front, objects[index])
			}
			centers[run] = rgbAt(fixture.drawScene(front, objects...), godotImageCenter.X, godotImageCenter.Y)
		}
		if centers[0] != centers[1] {
			t.Errorf("the two orders of meshes give the colors %v, expected the same", centers)
		}
	})
	t.Run("a mesh that is culled in parts looks like a coarse one", func(t *testing.T) {
		var frames []*image.RGBA
		for _, cellCount := range []int{1, 190} {
			object := fixture.loadMeshObject(newGodotGradient(cellCount))
			object.Transform = scene.Transform{
				Position: geom.V(30, 5, -5), Rotation: geom.AxisAngle(geom.V(0.2, 0, 1), 2), Scale: geom.V(-50, 80, 1),
			}
			frames = append(frames, fixture.drawScene(scene.LookAt(geom.V(0, 0, 30), geom.V(9, 0, 0)), object))
		}
		coveredCount := countDifferingGodotPixels(frames[0], image.NewRGBA(frames[0].Rect), 9)
		if count := countDifferingGodotPixels(frames[0], frames[1], 2); count > 30 || coveredCount < 20_000 {
			t.Errorf("%d of %d covered pixels differ, expected at most 30 of at least 20,000", count, coveredCount)
		}
	})
	t.Run("an orthographic camera ignores distance", func(t *testing.T) {
		camera := front
		camera.OrthographicHeight = 18 // 10 pixels a meter
		frame := fixture.drawScene(camera, newGodotObject(scene.Box, geom.V(5, 0, -300), cube, red))
		expectGodotColors(t, "the box", frame, map[image.Point][3]int{
			{199, 90}: {}, {200, 80}: {255, 0, 0}, {219, 99}: {255, 0, 0}, {220, 90}: {}, {210, 100}: {},
		})
	})
	t.Run("the HUD is composited as in the other adapters", func(t *testing.T) {
		expected := fixture.drawScene(front, newGodotObject(scene.Box, geom.Vec3{}, cube, red))
		label, score := scene.TextAt(scene.Center, "Box"), scene.TextAt(scene.TopLeft, "Score {score}")
		label.Object, score.Size[1] = 1, 90
		var batch scene.Batch
		batch.SetHUD("label", label)
		batch.SetHUD("score", score)
		batch.SetHUD("health", scene.BarAt(scene.Center, 1, 2))
		previous := fixture.drawBatch(batch)
		batch = nil
		batch.SetVariable("score", scene.Number(120))
		actual := fixture.drawBatch(batch)
		text.Composite(expected, new(text.HUD).Layout(fixture.state, new(drawlist.NewView(front, 320, 180))))
		if count := countDifferingGodotPixels(actual, expected, 2); count > 0 || bytes.Equal(previous.Pix, actual.Pix) {
			t.Errorf("%d pixels differ from the composited HUD, expected none, and a new score", count)
		}
		black := image.NewRGBA(actual.Rect)
		draw.Draw(black, black.Rect, image.NewUniform(color.Black), image.Point{}, draw.Src)
		if count := countDifferingGodotPixels(fixture.drawScene(front), black, 0); count > 0 {
			t.Errorf("%d pixels remain of a removed HUD, expected none", count)
		}
	})
}

func countDifferingGodotPixels(actual, expected *image.RGBA, tolerance int) (count int) {
	for y := range actual.Rect.Dy() {
		for x := range actual.Rect.Dx() {
			if !isWithinTolerance(tolerance, rgbAt(actual, x, y), rgbAt(expected, x, y)) {
				count++
			}
		}
	}
	return count
}

// The oracle is a box primitive with a face in the triangle's plane.
func TestGodotLightsAMeshLikeAPrimitive(t *testing.T) {
	fixture := startGodotFixture(t, `{"quality": "low"}`)
	camera, fill := scene.LookAt(geom.V(0, 0, 8), geom.Vec3{}), scene.RGB(0.8, 0.4, 0.2)
	rotation := geom.AxisAngle(geom.V(-1, 1, 0), 0.7)
	box := newGodotObject(scene.Box, geom.Vec3{}, geom.V(2, 2, 0.01), fill)
	facing := rgbAt(fixture.drawScene(camera, box), godotImageCenter.X, godotImageCenter.Y)
	box.Rotation = rotation
	expected := rgbAt(fixture.drawScene(camera, box), godotImageCenter.X, godotImageCenter.Y)
	if isWithinTolerance(10, facing, expected) {
		t.Fatalf("the box is %v before its rotation and %v after, expected the lighting to change", facing, expected)
	}
	for name, testCase := range map[string]struct {
		hasNormals, isDoubleSided bool
		scale                     geom.Vec3
	}{
		"flat":                   {false, false, geom.V(1, 1, 1)},
		"with normals":           {true, false, geom.V(1, 2, 3)},
		"with no thickness":      {true, false, geom.V(1, 1, 0)},
		"mirrored":               {true, false, geom.V(-1, 1, 1)},
		"from behind":            {true, true, geom.V(-1, 1, -1)},
		"mirrored, from behind":  {true, true, geom.V(1, 1, -1)},
		"flat, seen from behind": {false, true, geom.V(1, 1, -1)},
	} {
		surface := newGodotTriangle(fill.Array())
		surface.Material.DoubleSided = testCase.isDoubleSided
		if testCase.hasNormals {
			surface.Normals = slices.Repeat([]geom.Vec3{{Z: 1}}, 3)
		}
		object := fixture.loadMeshObject(surface)
		object.Rotation, object.Scale = rotation, testCase.scale
		frame := fixture.drawScene(camera, object)
		expectGodotColors(t, name, frame, map[image.Point][3]int{godotImageCenter: expected})
	}
}

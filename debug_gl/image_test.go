package debuggl

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

func getColorAt(pixels *image.RGBA, camera scene.Camera, point geom.Vec3) color.RGBA {
	view := drawlist.NewView(camera, pixels.Rect.Dx(), pixels.Rect.Dy())
	x, y, _ := view.Project(point)
	return pixels.RGBAAt(int(x), int(y))
}

func TestTransparentBallAboveWaterIsOnTop(t *testing.T) {
	f, ball := startAdapter(t, unlitOnBlack, 320, 180), geom.V(0, 1.5, -4)
	plane := newObject(scene.Plane, geom.Vec3{}, geom.V(40, 0, 40), scene.Color{})
	for _, water := range []scene.Object{plane, f.loadMesh(newTerrain(2, 40, 0))} {
		water.Color = scene.Color{B: 1, A: 0.8}
		f.replaceScene(scene.LookAt(geom.V(0, 7, 6), ball),
			water, newObject(scene.Sphere, ball, geom.V(2, 2, 2), scene.Color{R: 1, A: 0.8}))
		// In linear light, that is 0.8 of red and 0.16 of blue.
		if actual := f.readColor().RGBAAt(160, 90); actual.R < 229 || actual.B < 109 || actual.B > 113 {
			t.Errorf("color of the ball over a %v = %v, expected {231 0 111 255}", water.Primitive, actual)
		}
	}
}

func TestDistantSignCoversTheWallOneCentimeterBehindIt(t *testing.T) {
	camera := scene.LookAt(geom.V(60, 40, 186), geom.Vec3{})
	wall := newObject(scene.Box, geom.V(0, 0, -0.5), geom.V(100, 100, 1), scene.RGB(0, 0, 1))
	sign := newObject(scene.Box, geom.V(0, 0, 0.005), geom.V(60, 60, 0.01), scene.RGB(1, 0, 0))
	for _, height := range []int{90, 720} {
		f := startAdapter(t, unlitOnBlack, height*16/9, height)
		f.replaceScene(camera, sign)
		alone := f.readColor()
		for _, objects := range [][]scene.Object{{wall, sign}, {sign, wall}} {
			f.replaceScene(camera, objects...)
			actual, signCount, wallCount := f.readColor(), 0, 0
			for index := range len(actual.Pix) / 4 {
				// The outline is excluded: there the sign's side touches the wall.
				x, y := index%actual.Rect.Dx(), index/actual.Rect.Dx()
				if alone.RGBAAt(x, y).R&alone.RGBAAt(x+1, y).R&alone.RGBAAt(x, y-1).R == 255 {
					signCount++
					wallCount += int(actual.RGBAAt(x, y).B / 255)
				}
			}
			if wallCount > 0 || signCount < height*height/20 {
				t.Errorf("height %d: the wall shows in %d of the sign's %d pixels, expected 0",
					height, wallCount, signCount)
			}
		}
		testkit.Check(f.Close())
	}
}

func TestImageDoesNotDependOnTheOrderOfCreation(t *testing.T) {
	f, random := startAdapter(t, "", 200, 120), testkit.NewRandom(1)
	mesh := f.loadMesh(newTerrain(1, 2, 0))
	var objects []scene.Object
	for index := range 90 { // in threes that coincide
		object := newObject(scene.Primitive(index%4), random.Vec(-4, 4), random.Vec(0.1, 3), scene.Color{})
		if index%5 == 0 {
			object.Visual = mesh.Visual
		}
		for range 3 {
			object.ID = scene.ID(len(objects) + 1)
			object.Color = scene.Color{R: random.Float32(), G: random.Float32(), A: 0.5 * float32(1+index%7)}
			objects = append(objects, object)
		}
	}
	f.replaceScene(scene.DefaultCamera(), objects...)
	expected := slices.Concat(f.readBuffer(adapter.Color), f.readBuffer(adapter.Instance))
	random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	f.replaceScene(scene.DefaultCamera(), objects...)
	if !bytes.Equal(slices.Concat(f.readBuffer(adapter.Color), f.readBuffer(adapter.Instance)), expected) {
		t.Error("the buffers differ after shuffling the objects, expected the same")
	}
}

// GL lets a driver discard a point whose center is not strictly inside the viewport. Mesa does not, so this
// checks the points and not the pixels.
func TestTilePointsAreStrictlyInsideTheViewportAndCoverItOnce(t *testing.T) {
	var tiles drawlist.TileGrid
	for side := 1; side <= 2200; side++ {
		for _, size := range []image.Point{{side, 40}, {side, 721}, {2561, side}} {
			tiles.Reset(new(drawlist.NewView(scene.DefaultCamera(), size.X, size.Y)), 255)
			first := newTileInstance(&shapeInstance{}, &tiles, 0)
			last := newTileInstance(&shapeInstance{}, &tiles, int32(tiles.ColumnCount*tiles.RowCount-1))
			isInside := min(first.x, first.y) > 0 && last.x < float32(size.X) && last.y < float32(size.Y)
			isCovered := max(first.x, first.y)-first.side/2 < 0.5 &&
				min(last.x-float32(size.X), last.y-float32(size.Y))+last.side/2 > -0.5
			if !isInside || !isCovered {
				t.Fatalf("size %v: tile centers go from (%v, %v) to (%v, %v), expected them inside and covering it",
					size, first.x, first.y, last.x, last.y)
			}
		}
	}
}

// Small surfaces are neither sorted nor culled in parts, so they are the oracle.
func TestLargeMeshMatchesItsTrianglesInSmallSurfaces(t *testing.T) {
	f, terrain := startAdapter(t, "", 240, 135), newTerrain(60, 90, 1.5)
	var parts []asset.Surface
	for indices := range slices.Chunk(terrain.Indices, 3*480) {
		parts = append(parts, asset.Surface{Material: terrain.Material, Positions: terrain.Positions, Indices: indices})
	}
	whole, split, random := f.loadMesh(terrain), f.loadMesh(parts...), testkit.NewRandom(2)
	for trial := range 6 {
		camera := scene.LookAt(random.Vec(-20, 20).Mul(geom.V(1, 0.1, 1)).Add(geom.V(0, 8, 0)), random.Vec(-2, 2))
		f.replaceScene(camera, split)
		expected := f.readBuffer(adapter.Instance)
		f.replaceScene(camera, whole)
		if !bytes.Equal(f.readBuffer(adapter.Instance), expected) || bytes.Count(expected, []byte{1}) < 240*135/3 {
			t.Errorf("trial %d: the instance buffers differ or are nearly empty, expected the same terrain", trial)
		}
	}
}

func TestMeshIsLitLikeAPrimitiveWithTheSameNormal(t *testing.T) {
	f, random := startAdapter(t, "", 64, 64), testkit.NewRandom(3)
	slope := asset.Surface{ // its normal is (0, 1, 1)
		Material:  asset.DefaultMaterial(),
		Positions: []geom.Vec3{{X: -1, Y: -1, Z: 1}, {X: 1, Y: -1, Z: 1}, {Y: 1, Z: -1}}, Indices: []uint32{0, 1, 2},
	}
	slope.Material.DoubleSided = true
	flat := f.loadMesh(slope)
	slope.Normals = slices.Repeat([]geom.Vec3{geom.V(0, 1, 1).Unit()}, 3)
	smooth := f.loadMesh(slope)
	for trial := range 16 {
		rotation, scale := random.Rotation(), random.Vec(0.5, 3)
		scale.Y *= float32(1 - 2*(trial%2))
		normal := rotation.Rotate(geom.V(0, 1/scale.Y, 1/scale.Z)).Unit()
		camera, gray := scene.LookAt(normal.Scale(float32(4-8*(trial/2%2))), geom.Vec3{}), scene.RGB(0.6, 0.6, 0.6)
		box := newObject(scene.Box, geom.Vec3{}, geom.V(1.5, 1.5, 0), gray)
		box.Rotation = geom.LookAlong(normal)
		f.replaceScene(camera, box)
		expected := int(f.readColor().RGBAAt(32, 32).R)
		for _, object := range []scene.Object{flat, smooth} {
			object.Rotation, object.Scale, object.Color = rotation, scale, gray
			f.replaceScene(camera, object)
			if actual := int(f.readColor().RGBAAt(32, 32).R); actual < expected-1 || actual > expected+1 {
				t.Errorf("trial %d: level of the mesh = %d, expected %d", trial, actual, expected)
			}
		}
	}
}

func TestPlayerCastsAUniformShadowOnAMesh(t *testing.T) {
	f := startAdapter(t, "", 320, 180)
	player := newObject(scene.Capsule, geom.V(0, 2.5, 0), geom.V(1.4, 2, 1.4), scene.RGB(1, 0, 0))
	for _, cellCount := range []int{1, 200} {
		ground := f.loadMesh(newTerrain(cellCount, 60, 0))
		for _, orthographicHeight := range []float32{0, 7} {
			camera := scene.LookAt(geom.V(1, 4, 6), geom.V(0, 1, 0))
			camera.OrthographicHeight = orthographicHeight
			f.replaceScene(camera, ground, player)
			pixels := f.readColor()
			litLevel := float32(getColorAt(pixels, camera, geom.V(1.2, 0, 0)).G)
			for sample := range 100 {
				point := geom.V(0.07*float32(sample%10-5), 0, 0.07*float32(sample/10-5))
				if ratio := float32(getColorAt(pixels, camera, point).G) / litLevel; ratio < 0.7 || ratio > 0.75 {
					t.Fatalf("%d cells, orthographic height %v: brightness at %v = %v, expected 0.72",
						cellCount, orthographicHeight, point, ratio)
				}
			}
		}
	}
}

func TestCaptureAdapterForwardsAssets(t *testing.T) {
	f := startAdapter(t, `{"screenshot": "`+t.TempDir()+`/last.png"}`, 64, 64)
	terrain := newTerrain(1, 8, 0)
	terrain.Material.Color = [4]float32{0, 1, 0, 1}
	f.replaceScene(scene.DefaultCamera(), f.loadMesh(terrain))
	if actual := f.readColor().RGBAAt(32, 32); actual.R != 0 || actual.G < 200 {
		t.Errorf("center pixel = %v, expected the material's green", actual)
	}
}

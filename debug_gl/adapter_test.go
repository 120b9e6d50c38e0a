package debuggl

import (
	"encoding/binary"
	"image"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/srgb"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

const unlitOnBlack = `{"unlit": true, "background": [0, 0, 0]}`

// fixture is a started headless adapter, and a copy of its scene.
type fixture struct {
	adapter.AssetLoader
	state *scene.State
}

func startAdapter(t testing.TB, options string, width, height int) *fixture {
	runtime.LockOSThread()
	f := &fixture{testkit.Must(New(options)).(adapter.AssetLoader), scene.NewState()}
	testkit.Check(f.Start(adapter.Config{Width: width, Height: height, Headless: true}))
	t.Cleanup(func() { testkit.Check(f.Close()) })
	return f
}

func (f *fixture) applyBatch(batch scene.Batch) {
	testkit.Check(f.state.Apply(batch))
	testkit.Check(f.Apply(batch))
}

// replaceScene gives IDs from 1 to the objects that have none.
func (f *fixture) replaceScene(camera scene.Camera, objects ...scene.Object) {
	var batch scene.Batch
	f.state.AppendClear(&batch)
	batch.SetCamera(&camera)
	for index, object := range objects {
		if object.ID == 0 {
			object.ID = scene.ID(index + 1)
		}
		batch.Create(&object)
	}
	f.applyBatch(batch)
}

func (f *fixture) readBuffer(buffer adapter.Buffer) []byte {
	return slices.Clone(testkit.Must(f.Read(buffer)).Data)
}

func (f *fixture) readColor() *image.RGBA {
	result := testkit.Must(f.Read(adapter.Color))
	result.Data = slices.Clone(result.Data)
	return result.RGBA()
}

// loadMesh returns an object at the origin that shows a new mesh.
func (f *fixture) loadMesh(surfaces ...asset.Surface) scene.Object {
	mesh := testkit.Must(asset.NewMesh(surfaces))
	testkit.Check(f.LoadAsset(mesh))
	return scene.Object{Transform: scene.At(geom.Vec3{}), Visual: scene.MeshVisual(mesh.Hash(), mesh.Bounds())}
}

func newObject(primitive scene.Primitive, position, size geom.Vec3, color scene.Color) scene.Object {
	return scene.Object{Transform: scene.At(position), Primitive: primitive, Size: size, Color: color}
}

// newTerrain returns a square surface of 2*cellCount² triangles that faces up, centered on the origin.
func newTerrain(cellCount int, side, amplitude float32) asset.Surface {
	surface := asset.Surface{Material: asset.DefaultMaterial()}
	for row := range cellCount + 1 {
		for column := range cellCount + 1 {
			x, z := side*(float32(column)/float32(cellCount)-0.5), side*(float32(row)/float32(cellCount)-0.5)
			height := amplitude * float32(math.Sin(float64(x))*math.Cos(float64(z)))
			surface.Positions = append(surface.Positions, geom.V(x, height, z))
			if row < cellCount && column < cellCount {
				near, far := uint32((row+1)*(cellCount+1)+column), uint32(row*(cellCount+1)+column)
				surface.Indices = append(surface.Indices, far, near, far+1, far+1, near, near+1)
			}
		}
	}
	return surface
}

func TestFrameFromWireToPixelsAllocatesNothing(t *testing.T) {
	f, random := startAdapter(t, "", 320, 180), testkit.NewRandom(1)
	objects := []scene.Object{f.loadMesh(newTerrain(40, 60, 0.3)), f.loadMesh(newTerrain(2, 2, 0.3))}
	objects[1].Color.A = 0.5
	for range 40 {
		objects = append(objects, scene.Object{Transform: scene.At(random.Vec(-6, 6)), Visual: random.Visual()})
		objects[len(objects)-1].Color.A *= 3
	}
	f.replaceScene(scene.DefaultCamera(), objects...)
	var delta protocol.Delta
	delta.Commands.SetVariable("score", scene.Number(7))
	delta.Commands.SetHUD("score", scene.TextAt(scene.TopLeft, "Score {score}"))
	delta.Commands.SetHUD("health", scene.BarAt(scene.Bottom, 1, 2))
	f.applyBatch(delta.Commands)
	var message []byte
	transform := scene.At(geom.V(0, 2, 0))
	drawFrame := func() {
		delta.Commands = delta.Commands[:0]
		transform.Position.X += 0.001
		delta.Commands.SetTransform(5, &transform)
		message = delta.AppendFlat(message[:0])
		testkit.Check(f.Apply(testkit.Must(protocol.ParseFlat(message)).Commands))
		testkit.Must(f.Read(adapter.Color))
	}
	drawFrame()
	if allocations := testing.AllocsPerRun(50, drawFrame); allocations > 0 {
		t.Errorf("allocations per frame = %v, expected 0", allocations)
	}
}

// Each object drawn alone is the oracle, since nothing can occlude it and it needs no pass of its own.
func TestOverlappingObjectsMatchThemDrawnSeparately(t *testing.T) {
	const width, height, objectCount = 200, 120, 150
	f, random := startAdapter(t, unlitOnBlack, width, height), testkit.NewRandom(1)
	objects := make([]scene.Object, objectCount)
	for index := range objects {
		color := scene.Color{R: random.Float32(), G: random.Float32(), B: random.Float32(), A: 0.5}
		size := random.Vec(0.2, random.Between(0.5, 6))
		objects[index] = newObject(scene.Primitive(index%4), random.Vec(-4, 4), size, color)
		objects[index].ID, objects[index].Rotation = scene.ID(index+1), random.Rotation()
	}
	infinity := math.Float32bits(float32(math.Inf(1)))
	for _, orthographicHeight := range []float32{0, 9} {
		camera := scene.LookAt(geom.V(0, 0, 7), geom.Vec3{})
		camera.OrthographicHeight = orthographicHeight
		var list drawlist.List
		list.Build(objects, nil, new(drawlist.NewView(camera, width, height)), drawlist.Options{Blending: true}, nil)
		expectedDepths, expectedReds := slices.Repeat([]uint32{infinity}, width*height), make([]float32, width*height)
		for _, item := range list.Transparent {
			f.replaceScene(camera, *item.Object)
			depths := f.readBuffer(adapter.Depth)
			for pixel := range expectedDepths {
				if depth := binary.LittleEndian.Uint32(depths[4*pixel:]); depth != infinity {
					expectedDepths[pixel] = min(expectedDepths[pixel], depth)
					expectedReds[pixel] = (expectedReds[pixel] + item.Object.Color.R) / 2
				}
			}
		}
		f.replaceScene(camera, objects...)
		depths, colors := f.readBuffer(adapter.Depth), f.readBuffer(adapter.Color)
		wrongDepthCount, wrongColorCount := 0, 0
		for pixel := range expectedDepths {
			// An orthographic depth is rounded within the scene's own range, so it can also be slightly less.
			difference := int32(binary.LittleEndian.Uint32(depths[4*pixel:]) - expectedDepths[pixel])
			if difference > 1000 || difference < 0 && (orthographicHeight == 0 || difference < -1000) {
				wrongDepthCount++
			}
			if geom.Abs(float32(colors[4*pixel])-255*srgb.Encode(expectedReds[pixel])) > 4 {
				wrongColorCount++
			}
		}
		// A transparent box is ray-cast and one in the depth buffer is not, so a few pixels on outlines differ.
		if limit := width * height / 200; wrongDepthCount > 0 || wrongColorCount > limit {
			t.Errorf("orthographic height %v: %d wrong depths and %d wrong colors, expected 0 and at most %d",
				orthographicHeight, wrongDepthCount, wrongColorCount, limit)
		}
	}
}

func TestThinObjectIsNotDarkenedByItsOwnShadow(t *testing.T) {
	camera := scene.LookAt(geom.V(0, 3, 6), geom.Vec3{})
	for _, width := range []int{160, 640} {
		f := startAdapter(t, "", width, width*9/16)
		plane := newObject(scene.Plane, geom.Vec3{}, geom.V(40, 0, 40), scene.RGB(0, 1, 0))
		for _, floor := range []scene.Object{plane, f.loadMesh(newTerrain(1, 40, 0))} {
			for _, thickness := range []float32{0.001, 0.01, 0.05} {
				thinBox := newObject(scene.Box, geom.V(0, thickness/2, 0), geom.V(3, thickness, 3), scene.RGB(1, 0, 0))
				f.replaceScene(camera, thinBox)
				expected := f.readColor().RGBAAt(width/2+3, width*9/32+3)
				f.replaceScene(camera, thinBox, floor)
				if actual := f.readColor().RGBAAt(width/2+3, width*9/32+3); actual != expected || actual.R < 200 {
					t.Errorf("color of a %v m box on a %v, %d pixels wide = %v, expected %v",
						thickness, floor.Primitive, width, actual, expected)
				}
			}
		}
		testkit.Check(f.Close())
	}
}

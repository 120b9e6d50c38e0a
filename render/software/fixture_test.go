package software

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
)

const unlitOnBlack = `{"unlit": true, "background": [0, 0, 0]}`

// fixture is a started adapter, and a copy of its scene.
type fixture struct {
	adapter.AssetLoader
	state         *scene.State
	width, height int
}

func startAdapter(t testing.TB, options string, width, height int) *fixture {
	return startWithKernels(t, selectKernels(), options, width, height)
}

func startWithKernels(t testing.TB, kernels kernelSet, options string, width, height int) *fixture {
	f := &fixture{adapter.AsAssetLoader(testkit.Must(newAdapter(options, kernels))), scene.NewState(), width, height}
	testkit.Check(adapter.Start(f, adapter.Config{Width: width, Height: height, Headless: true}))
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
	return adapter.Image{Width: f.width, Height: f.height, Data: f.readBuffer(adapter.Color)}.RGBA()
}

// loadMesh returns an object at the origin that shows the surfaces.
func (f *fixture) loadMesh(surfaces ...asset.Surface) scene.Object {
	mesh := testkit.Must(asset.NewMesh(surfaces))
	testkit.Check(f.LoadAsset(mesh))
	return scene.Object{Transform: scene.At(geom.Vec3{}), Visual: scene.MeshVisual(mesh.Hash(), mesh.Bounds())}
}

// encodeNoisePNG returns random blocks of 4 by 4 texels.
func encodeNoisePNG(width, height int, isOpaque bool) []byte {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	for index := range pixels.Pix {
		x, y, channel := index/4%width, index/4/width, index%4
		pixels.Pix[index] = byte(uint32(x/4*7919+y/4*104729+channel*31337) * 2654435761 >> 13)
		if channel == 3 && isOpaque {
			pixels.Pix[index] = 255
		}
	}
	var file bytes.Buffer
	testkit.Check(png.Encode(&file, pixels))
	return file.Bytes()
}

func (f *fixture) loadNoiseTexture(width, height int, isOpaque bool) asset.Hash {
	texture := testkit.Must(asset.NewTexture(encodeNoisePNG(width, height, isOpaque)))
	testkit.Check(f.LoadAsset(texture))
	return texture.Hash()
}

func newObject(primitive scene.Primitive, position, size geom.Vec3, color scene.Color) scene.Object {
	return scene.Object{Transform: scene.At(position), Primitive: primitive, Size: size, Color: color}
}

// newTerrain returns a square of 2*cellCount² upward triangles with normals, and a texture repeat every 4 m.
func newTerrain(cellCount int, side, amplitude float32) asset.Surface {
	surface, rowLength := asset.Surface{Material: asset.DefaultMaterial()}, uint32(cellCount+1)
	for index := range rowLength * rowLength {
		column, row := index%rowLength, index/rowLength
		x := geom.Mul(float32(float32(column)/float32(cellCount))-0.5, side)
		z := geom.Mul(float32(float32(row)/float32(cellCount))-0.5, side)
		sinX, cosX := geom.SinCos(float64(x))
		sinZ, cosZ := geom.SinCos(float64(z))
		surface.Positions = append(surface.Positions, geom.V(x, amplitude*sinX*sinZ, z))
		surface.Normals = append(surface.Normals, geom.V(-amplitude*cosX*sinZ, 1, -amplitude*sinX*cosZ).Unit())
		surface.UVs = append(surface.UVs, [2]float32{x / 4, z / 4})
		if below := index + rowLength; column < rowLength-1 && row < rowLength-1 {
			surface.Indices = append(surface.Indices, index, below, index+1, index+1, below, below+1)
		}
	}
	return surface
}

// generatePrimitives returns opaque boxes, spheres, capsules and planes whose centers are within extent.
func generatePrimitives(random testkit.Random, count int, extent geom.Vec3, minSize, maxSize float32) []scene.Object {
	objects := make([]scene.Object, count)
	for index := range objects {
		position, size, rgb := random.Vec(-1, 1).Mul(extent), random.Vec(minSize, maxSize), random.Vec(0, 1)
		objects[index] = newObject(scene.Primitive(index%4), position, size, scene.RGB(rgb.X, rgb.Y, rgb.Z))
		objects[index].Rotation, objects[index].SemanticClass = random.Rotation(), int32(index%9-2)
	}
	return objects
}

// generateMixedScene returns objects that use every feature of the adapter.
func (f *fixture) generateMixedScene(random testkit.Random) []scene.Object {
	opaqueTexture, alphaTexture := f.loadNoiseTexture(64, 64, true), f.loadNoiseTexture(37, 22, false)
	terrain := newTerrain(40, 30, 0.4)
	terrain.Material.Texture = opaqueTexture
	objects := []scene.Object{
		f.loadMesh(terrain),
		newObject(scene.Plane, geom.V(0, -0.1, 0), geom.V(3000, 0, 3000), scene.RGB(0.4, 0.5, 0.4)),
	}
	for index := range 36 {
		surface := newTerrain(1+index%5, 3, 0.5)
		material := &surface.Material
		material.AlphaMode, material.DoubleSided = asset.AlphaMode(index%3), index%2 == 0
		material.WrapU, material.WrapV, material.Nearest = asset.Wrap(index/3%3), asset.Wrap(index/9%3), index%7 == 0
		if index%4 != 0 {
			material.Texture = alphaTexture
		}
		if index%5 < 2 {
			for range surface.Positions {
				color := [4]float32{random.Float32(), random.Float32(), 1, random.Float32()}
				surface.Colors = append(surface.Colors, color)
			}
		}
		if index%8 < 3 {
			surface.Normals = nil
		}
		object := f.loadMesh(surface)
		object.Position = random.Vec(-7, 7).Mul(geom.V(1, 0.2, 1)).Add(geom.V(0, 2, 0))
		object.Rotation = random.Rotation()
		object.Scale, object.Color.G = random.Vec(-1.5, 1.5), random.Float32()
		objects = append(objects, object)
	}
	for index, object := range slices.Concat(
		generatePrimitives(random, 30, geom.V(8, 2, 8), 0.5, 3),
		generatePrimitives(random, 300, geom.V(9, 2, 9), 0.02, 0.4),
	) {
		object.Position.Y += 2
		if index%5 == 0 {
			object.Color.A = random.Between(0.1, 0.9)
		}
		objects = append(objects, object)
	}
	return objects
}

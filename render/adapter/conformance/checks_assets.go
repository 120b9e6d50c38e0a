package conformance

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
)

// assetLoaderChecks apply to an adapter that receives the whole scene.
var assetLoaderChecks = []check{
	{"meshes, rotated, scaled and mirrored, show the right sides within half a pixel", checkMeshGeometry},
	{"textures wrap, and multiply with vertex, material and object colors", checkTextures},
	{"an alpha mask cuts holes in every buffer", checkAlphaMask},
	{"a distant texture is averaged", checkMipmaps},
	{"transparent meshes blend far to near", checkMeshBlending},
	{"an orthographic camera projects in parallel", checkOrthographicCamera},
	{"the HUD is in the color buffer and in no other", checkHUD},
}

// mustSucceed is for the suite's own constant assets, which are valid.
func mustSucceed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTexture(side int, colorAt func(x, y int) color.NRGBA) *asset.Texture {
	pixels := image.NewNRGBA(image.Rect(0, 0, side, side))
	for index := range side * side {
		pixels.SetNRGBA(index%side, index/side, colorAt(index%side, index/side))
	}
	var file bytes.Buffer
	mustSucceed(0, png.Encode(&file, pixels))
	return mustSucceed(asset.NewTexture(file.Bytes()))
}

// newQuadrantTexture has another color in each quadrant. The bottom right one is nearly transparent.
func newQuadrantTexture() *asset.Texture {
	colors := [2][2]color.NRGBA{{{230, 60, 40, 255}, {50, 200, 70, 255}}, {{70, 90, 240, 180}, {250, 240, 120, 30}}}
	return newTexture(32, func(x, y int) color.NRGBA { return colors[y/16][x/16] })
}

// newQuad returns a square that faces +Z. Its texture coordinates go from minUV at the top left to maxUV.
func newQuad(side, minUV, maxUV float32) asset.Surface {
	half := side / 2
	return asset.Surface{
		Material:  asset.DefaultMaterial(),
		Positions: []geom.Vec3{{X: -half, Y: half}, {X: -half, Y: -half}, {X: half, Y: -half}, {X: half, Y: half}},
		UVs:       [][2]float32{{minUV, minUV}, {minUV, maxUV}, {maxUV, maxUV}, {maxUV, minUV}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}
}

// newTripod returns an asymmetric mesh away from its origin: three triangles at a corner, one of them double-sided.
func newTripod() *asset.Mesh {
	corner, legs := geom.V(-0.3, -0.6, 0.2), []geom.Vec3{{X: 3}, {Y: 2.2}, {Z: 1.6}}
	var surfaces []asset.Surface
	for index, leg := range legs {
		surface := asset.Surface{
			Material:  asset.DefaultMaterial(),
			Positions: []geom.Vec3{corner, corner.Add(leg), corner.Add(legs[(index+1)%3])}, Indices: []uint32{0, 1, 2},
		}
		surface.Material.Color[index], surface.Material.DoubleSided = 0.3, index == 0
		surfaces = append(surfaces, surface)
	}
	return mustSucceed(asset.NewMesh(surfaces))
}

func newMeshObject(mesh *asset.Mesh, position geom.Vec3) scene.Object {
	object := scene.Object{Transform: scene.At(position), Visual: scene.MeshVisual(mesh.Hash(), mesh.Bounds())}
	object.SemanticClass = 9
	return object
}

// loadSurfaces loads texture, and a mesh of each surface. It returns their objects, in a row along X.
func (f *fixture) loadSurfaces(texture *asset.Texture, surfaces ...asset.Surface) ([]scene.Object, error) {
	assets, objects := []asset.Asset{texture}, make([]scene.Object, len(surfaces))
	for index, surface := range surfaces {
		mesh := mustSucceed(asset.NewMesh([]asset.Surface{surface}))
		assets = append(assets, mesh)
		objects[index] = newMeshObject(mesh, geom.V(4.5*(float32(index)-float32(len(surfaces)-1)/2), 0, 0))
	}
	return objects, f.loadAssets(assets...)
}

// checkTripods replaces most primitives of the scenes with tripods.
func (r randomScenes) checkTripods(f *fixture) error {
	mesh := newTripod()
	if err := f.loadAssets(mesh); err != nil {
		return err
	}
	return r.checkModified(f, func(index int, object *scene.Object) {
		if index < 8 {
			visual := scene.MeshVisual(mesh.Hash(), mesh.Bounds())
			visual.Color, visual.SemanticClass = object.Color, object.SemanticClass
			object.Visual = visual
			mirrorScale(&object.Scale, index)
		}
	})
}

func checkMeshGeometry(f *fixture) error { return randomScenes{10, 2, 1000, 0}.checkTripods(f) }

func checkOrthographicCamera(f *fixture) error { return randomScenes{16, 3, 2000, 9}.checkTripods(f) }

func checkTextures(f *fixture) error {
	texture := newQuadrantTexture()
	var surfaces []asset.Surface
	for wrap := range asset.MirroredRepeat + 1 {
		surface := newQuad(4.2, -0.75, 1.5)
		surface.Material.Texture, surface.Material.WrapU, surface.Material.WrapV = texture.Hash(), wrap, (wrap+1)%3
		surfaces = append(surfaces, surface)
	}
	surfaces[1].Material.Color = [4]float32{0.9, 0.5, 0.7, 0.2} // an opaque material ignores alpha
	surfaces[2].Colors = [][4]float32{{1, 0.3, 0.3, 1}, {0.3, 1, 0.3, 1}, {0.3, 0.3, 1, 1}, {1, 1, 1, 1}}
	objects, err := f.loadSurfaces(texture, surfaces...)
	if err != nil {
		return err
	}
	objects[1].Color, objects[2].Color = scene.RGB(0.4, 1, 0.8), scene.RGB(1, 0.8, 0.9)
	return f.checkScene(5000, frontCamera, objects...)
}

func checkAlphaMask(f *fixture) error {
	texture := newQuadrantTexture()
	surfaces := []asset.Surface{newQuad(4.2, 0, 1), newQuad(4.2, 0, 1), newQuad(4.2, 0, 1)}
	for index := range surfaces {
		surfaces[index].Material.AlphaMode, surfaces[index].Material.Texture = asset.Mask, texture.Hash()
	}
	surfaces[1].Material.Color[3], surfaces[1].Material.AlphaCutoff = 0.5, 0.4
	surfaces[2].Colors = [][4]float32{{1, 1, 1, 0}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 0.8}}
	objects, err := f.loadSurfaces(texture, surfaces...)
	if err != nil {
		return err
	}
	backdrop := newObject(scene.Box, geom.V(0, -2, -2), geom.V(20, 2, 1), blue)
	return f.checkScene(5000, frontCamera, append(objects, backdrop)...)
}

func checkMipmaps(f *fixture) error {
	checkerboard := newTexture(64, func(x, y int) color.NRGBA {
		level := uint8(255 * ((x/2 + y/2) % 2))
		return color.NRGBA{level, level, level, 255}
	})
	surface := newQuad(4, 0, 13)
	surface.Material.Texture = checkerboard.Hash()
	objects, err := f.loadSurfaces(checkerboard, surface)
	if err != nil {
		return err
	}
	colors, err := f.renderColor(frontCamera, objects...)
	if err != nil {
		return err
	}
	for x := width/2 - 25; x < width/2+25; x++ {
		// Averaging in sRGB gives 128, and in linear light 188.
		if level := getPixel(colors, x, height/2+3)[0]; level < 120 || level > 195 {
			return fmt.Errorf("a fine checkerboard has the level %d at x = %d, expected 120 to 195", level, x)
		}
	}
	return nil
}

// checkMeshBlending takes one alpha from a texture, and the other from an object's color.
func checkMeshBlending(f *fixture) error {
	texture := newTexture(4, func(int, int) color.NRGBA { return color.NRGBA{R: 255, A: 128} })
	blended := newQuad(3, 0, 1)
	blended.Material.AlphaMode, blended.Material.Texture = asset.Blend, texture.Hash()
	objects, err := f.loadSurfaces(texture, blended, newQuad(5, 0, 1))
	if err != nil {
		return err
	}
	objects[0].Position, objects[1].Position = geom.V(0.5, 0, 2), geom.V(-0.5, 0, -2)
	objects[1].Color = scene.Color{G: 1, A: 0.5}
	return checkRedOverGreen(f, objects[0], objects[1])
}

func checkHUD(f *fixture) error {
	if err := f.renderScene(frontCamera, newObject(scene.Box, geom.Vec3{}, cubeSize(2), blue)); err != nil {
		return err
	}
	buffersBefore, err := f.readAllBuffers()
	if err != nil {
		return err
	}
	var batch scene.Batch
	bar := scene.BarAt(scene.Center, 0, 4)
	bar.Size, bar.Color, bar.Text = [2]float32{720, 120}, red, "health"
	batch.SetHUD("bar", bar)
	batch.SetVariable("health", scene.Number(3))
	if err := f.renderBatch(batch); err != nil {
		return err
	}
	buffersAfter, err := f.readAllBuffers()
	if err != nil {
		return err
	}
	for buffer := adapter.Depth; buffer <= adapter.Instance; buffer++ {
		if !bytes.Equal(buffersAfter[buffer], buffersBefore[buffer]) {
			return fmt.Errorf("a bar changed the %v buffer, expected no change", buffer)
		}
	}
	// The bar is as wide as the image is high, and is filled up to 40 pixels right of the center.
	for offset, expected := range map[int]vector{-70: {1, 0, 0}, 0: {1, 0, 0}, 35: {1, 0, 0}, 45: {}} {
		err := expectColor(buffersAfter[adapter.Color], width/2+offset, height/2, expected, primitiveTolerance)
		if err != nil {
			return err
		}
	}
	return nil
}

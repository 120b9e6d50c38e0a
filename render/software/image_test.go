package software

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// newClosedMesh returns a convex polyhedron about the origin, whose triangles face inwards.
func newClosedMesh(random testkit.Random, radius float32) asset.Surface {
	view := drawlist.NewView(scene.DefaultCamera(), 100, 100)
	selector := drawlist.NewLODSelector(1)
	isRound, size := random.IntN(4) > 0, random.Between(1, 30)
	item := drawlist.Item{Shape: scene.Shape{Round: isRound, Half: geom.V(size, size, size)}}
	model, _ := selector.SelectForItem(&item, &view)
	mesh, surface := model.BuildMesh(), asset.Surface{Material: asset.DefaultMaterial()}
	for _, position := range mesh.Positions {
		// Rounding gives the two copies of a sphere's equator the same bits.
		round := func(value float32) float32 { return float32(math.Round(float64(value)*4096)) / 4096 * radius }
		surface.Positions = append(surface.Positions, geom.V(round(position.X), round(position.Y), round(position.Z)))
	}
	for _, index := range mesh.Indices {
		surface.Indices = append(surface.Indices, uint32(index))
	}
	return surface
}

// A half-transparent surface shows a crack as black, and a sample that is drawn twice as brighter.
func TestTrianglesCoverEachPixelExactlyOnce(t *testing.T) {
	random := testkit.NewRandom(5)
	for trial := range 120 {
		f := startAdapter(t, unlitOnBlack, 1+random.IntN(270), 1+random.IntN(140))
		var object scene.Object
		camera := scene.LookAt(random.Vec(-0.3, 0.3), random.Vec(-9, 9))
		switch trial % 3 {
		case 0: // from inside, triangles cross the near plane and the guard band on every side
			object = f.loadMesh(newClosedMesh(random, 1))
			object.Rotation, object.Scale = random.Rotation(), random.Vec(1, 40)
			camera.Near, camera.VerticalFovDeg = 1e-3, random.Between(1, 120)
		case 1: // vertices and edges are exactly on pixel centers
			object = f.loadMesh(newTerrain(64, 64*float32(5+random.IntN(6)), 0))
			object.Position = geom.V(float32(1-f.width%2)/2, 0, float32(1-f.height%2)/2)
			camera.Position, camera.Rotation = geom.V(0, 5, 0), geom.Quat{X: -1, W: 1}
			camera.OrthographicHeight = float32(f.height)
		case 2: // a floor that reaches behind the camera
			object = f.loadMesh(newTerrain(1+random.IntN(90), 200, 0))
			object.Rotation = geom.AxisAngle(geom.V(0, 1, 0), float64(random.Between(0, 7)))
			camera = scene.LookAt(geom.V(0, 1, 1), geom.V(0, 0, random.Between(-0.5, 0.5)))
			camera.VerticalFovDeg = 40
			camera.Near = 0.5
		}
		object.Color.A = 0.5
		f.replaceScene(camera, object)
		pixels := f.readColor()
		for index := range f.width * f.height {
			if level := pixels.Pix[4*index]; level < 187 || level > 188 {
				t.Fatalf("trial %d: pixel (%d, %d) of %dx%d has the level %d, expected 188 for one layer",
					trial, index%f.width, index/f.width, f.width, f.height, level)
			}
		}
	}
}

// Package collision shares no code with the adapter. Unlike the conformance suite, this counts outlines too.
func TestImageAgreesWithAnIndependentRayCaster(t *testing.T) {
	const width, height = 243, 151
	f, terrain := startAdapter(t, "", width, height), newTerrain(30, 24, 0.7)
	terrain.Material.DoubleSided = true
	ground, groundMesh := f.loadMesh(terrain), testkit.Must(collision.NewMesh(terrain.Positions, terrain.Indices))
	for seed := range uint64(4) {
		random := testkit.NewRandom(seed)
		objects := slices.Concat([]scene.Object{ground},
			generatePrimitives(random, 16, geom.V(5, 2, 5), 0.5, 4),
			generatePrimitives(random, 40, geom.V(5, 3, 5), 0.1, 0.6))
		camera := scene.LookAt(random.Vec(-3, 3).Add(geom.V(0, 6, 11)), geom.Vec3{})
		camera.OrthographicHeight = float32(seed % 2 * 9)
		f.replaceScene(camera, objects...)
		colliders := []collision.Collider{groundMesh.Shape().Place(collision.Transform(ground.Transform))}
		for _, object := range objects[1:] {
			source := object.Shape()
			shape := collision.Box(source.Half)
			if source.Round {
				shape = collision.EllipsoidCapsule(source.Half, source.Stem)
			}
			colliders = append(colliders, shape.Place(collision.Transform(object.Transform)))
		}
		ids, depths := f.readBuffer(adapter.Instance), f.readBuffer(adapter.Depth)
		view := drawlist.NewView(camera, width, height)
		wrongCount, coveredCount := 0, 0
		for index := range width * height {
			origin, direction := view.Unproject(float32(index%width)+0.5, float32(index/width)+0.5)
			expectedID, expectedDepth := uint64(0), float64(camera.Far)
			for objectIndex := range colliders {
				hit, isHit := colliders[objectIndex].CastRay(
					collision.VectorOf(origin), collision.VectorOf(direction), expectedDepth)
				if isHit {
					expectedID, expectedDepth = uint64(objectIndex+1), hit.Parameter
				}
			}
			depth := float64(math.Float32frombits(binary.LittleEndian.Uint32(depths[4*index:])))
			id := binary.LittleEndian.Uint64(ids[8*index:])
			if id != expectedID || expectedID != 0 && math.Abs(depth/expectedDepth-1) > 1e-3 {
				wrongCount++
			}
			coveredCount += int(min(expectedID, 1))
		}
		t.Logf("seed %d: %d of %d pixels differ", seed, wrongCount, width*height)
		if wrongCount > width*height/1000 || coveredCount < width*height/2 {
			t.Errorf("seed %d: %d of %d pixels differ and %d are covered, expected at most 0.1%% and at least half",
				seed, wrongCount, width*height, coveredCount)
		}
	}
}

func TestTransparentBallAboveWaterIsOnTop(t *testing.T) {
	f, ball := startAdapter(t, unlitOnBlack, 320, 180), geom.V(0, 1.5, -4)
	plane := newObject(scene.Plane, geom.Vec3{}, geom.V(40, 0, 40), scene.Color{})
	for _, water := range []scene.Object{plane, f.loadMesh(newTerrain(2, 40, 0))} {
		water.Color = scene.Color{B: 1, A: 0.8}
		f.replaceScene(scene.LookAt(geom.V(0, 7, 6), ball),
			water, newObject(scene.Sphere, ball, geom.V(2, 2, 2), scene.Color{R: 1, A: 0.8}))
		// In linear light, that is 0.8 of red and 0.16 of blue.
		if actual := f.readColor().RGBAAt(160, 90); actual.R != 231 || actual.G != 0 || actual.B != 111 {
			t.Errorf("color of the ball over a %v = %v, expected {231 0 111 255}", water.Primitive, actual)
		}
	}
}

func TestDistantSignCoversTheWallOneCentimeterBehindIt(t *testing.T) {
	f, camera := startAdapter(t, unlitOnBlack, 640, 360), scene.LookAt(geom.V(60, 40, 186), geom.Vec3{})
	wall := newObject(scene.Box, geom.V(0, 0, -0.5), geom.V(100, 100, 1), scene.RGB(0, 0, 1))
	sign := newObject(scene.Box, geom.V(0, 0, 0.005), geom.V(60, 60, 0.01), scene.RGB(1, 0, 0))
	f.replaceScene(camera, sign, wall)
	pixels, view := f.readColor(), drawlist.NewView(camera, f.width, f.height)
	for index := range 57 * 57 {
		x, y, _ := view.Project(geom.V(float32(index%57-28), float32(index/57-28), 0))
		if actual := pixels.RGBAAt(int(x), int(y)); actual.R != 255 {
			t.Fatalf("pixel (%v, %v) = %v, expected the sign's red", x, y, actual)
		}
	}
}

func TestUnlitColorHasExactlyTheLevelsThatItWasWrittenWith(t *testing.T) {
	f := startAdapter(t, unlitOnBlack, 1, 1)
	for level := range uint32(256) {
		box := newObject(scene.Box, geom.Vec3{}, geom.V(2, 2, 2), scene.SRGB(level<<16))
		glass := newObject(scene.Sphere, geom.V(0, 1.5, 4), geom.V(1, 1, 1), scene.Color{A: 1e-6})
		f.replaceScene(scene.DefaultCamera(), box, glass) // the glass makes the level pass through linear light again
		if actual := f.readColor().Pix[0]; uint32(actual) != level {
			t.Errorf("level = %d, expected %d", actual, level)
		}
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	f := startAdapter(t, `{"threads": 3, "antialias": true}`, 160, 90)
	f.replaceScene(scene.DefaultCamera(), f.generateMixedScene(testkit.NewRandom(6))...)
	var batches [4]scene.Batch
	for index := range batches {
		batches[index].SetCamera(new(scene.LookAt(geom.V(float32(3*index), 4, 9), geom.Vec3{})))
	}
	var hud scene.Batch
	hud.SetHUD("title", scene.TextAt(scene.Center, "Coins"))
	f.applyBatch(hud)
	allBuffers := f.Capabilities().Buffers
	allocationCount := testing.AllocsPerRun(3, func() {
		for _, batch := range batches {
			testkit.Check(f.Apply(batch))
			testkit.Check(f.Render(adapter.Frame{Buffers: allBuffers}))
			testkit.Must(f.Read(adapter.Color))
		}
	})
	if allocationCount != 0 {
		t.Errorf("allocations in four frames = %v, expected 0", allocationCount)
	}
}

func TestInvalidUseIsRefusedWithAReason(t *testing.T) {
	expectError := func(err error, expected string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected one with %q", err, expected)
		}
	}
	_, err := New(`{"threads": 0}`)
	expectError(err, "threads: must be from 1 to 256, not 0")
	unstarted := testkit.Must(New(""))
	expectError(adapter.Start(unstarted, adapter.Config{Width: 8, Height: 8}), "cannot open a window")
	expectError(unstarted.Start(adapter.Config{Width: 8193, Height: 8}), "8193x8")
	expectError(unstarted.Render(adapter.Frame{}), "has not been started")

	f, terrain := startAdapter(t, "", 8, 8), newTerrain(1, 8, 0)
	truncated := testkit.Must(asset.NewTexture(encodeNoisePNG(32, 32, true)[:100]))
	testkit.Check(f.LoadAsset(truncated))
	terrain.Material.Texture = truncated.Hash()
	f.replaceScene(scene.DefaultCamera(), f.loadMesh(terrain))
	for range 2 {
		_, err = f.Read(adapter.Color)
		expectError(err, "cannot decode texture")
	}
}

package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
)

type check struct {
	name string
	run  func(*fixture) error
}

// commonChecks apply to every adapter. The first two need the initial scene.
var commonChecks = []check{
	{"an empty scene is background, +Inf and zeros", func(f *fixture) error { return f.checkBatch(0, nil) }},
	{"the default camera stands at (0, 3, 8)", checkDefaultCamera},
	{"linear 0.5 is 188 in sRGB", checkSRGBEncoding},
	{"a quarter turn about Y takes +X to -Z", checkRotationDirection},
	{"every primitive, rotated and scaled, is within half a pixel", randomScenes{12, 3, 2000, 0}.checkPrimitives},
	{"so are shapes a few pixels across", randomScenes{150, 0.35, 300, 0}.checkPrimitives},
	{"so are shapes that reach past the camera", randomScenes{5, 14, 5000, 0}.checkPrimitives},
	{"a plane shows from both sides", checkPlaneSides},
	{"the near and far planes clip", checkClipping},
	{"every command takes effect, in order", checkCommands},
	{"transparent objects blend far to near, whatever their order of creation", checkBlending},
	{"an object 1,000 m from the origin is drawn", checkFarFromOrigin},
	{"odd scales, odd quaternions and a camera inside a shape give a sensible image", checkDegenerateValues},
	{"a mesh that the adapter has not loaded is its bounding box", checkBoundingBoxes},
	{"a hidden object is in no buffer", checkHiddenObjects},
	{"a buffer that is not declared is refused", checkUndeclaredBuffers},
	{"input is neutral with no window", checkHeadlessInput},
}

var (
	frontCamera      = scene.LookAt(geom.V(0, 0, 8), geom.Vec3{})
	red, green, blue = scene.RGB(1, 0, 0), scene.RGB(0, 1, 0), scene.RGB(0.1, 0.4, 0.9)
)

func newObject(primitive scene.Primitive, position, size geom.Vec3, color scene.Color) scene.Object {
	return scene.Object{Transform: scene.At(position), Primitive: primitive, Size: size, Color: color, SemanticClass: 7}
}

func cubeSize(side float32) geom.Vec3 { return geom.V(side, side, side) }

func checkDefaultCamera(f *fixture) error {
	var batch scene.Batch
	box := newObject(scene.Box, geom.V(2, 1, 0), cubeSize(2), red)
	box.ID = 1
	batch.Create(&box)
	return f.checkBatch(500, batch)
}

func checkSRGBEncoding(f *fixture) error {
	colors, err := f.renderColor(frontCamera, newObject(scene.Box, geom.Vec3{}, cubeSize(2), scene.RGB(0.5, 0.5, 0.5)))
	if err != nil {
		return err
	}
	if level := getPixel(colors, width/2, height/2)[0]; level < 187 || level > 189 {
		return fmt.Errorf("the level is %d, expected 187 to 189", level)
	}
	return f.compareWithOracle(500)
}

// checkRotationDirection looks down, with -Z at the top of the image. A box is its own mirror image, so only half
// of the rotation shows the direction.
func checkRotationDirection(f *fixture) error {
	camera := scene.LookAt(geom.V(0, 8, 0), geom.Vec3{})
	beam := newObject(scene.Box, geom.Vec3{}, geom.V(8, 0.2, 0.6), red)
	for _, step := range []struct {
		rotation geom.Quat
		x, y     int
		expected vector
	}{
		{geom.Quat{Y: 0.3827, W: 0.9239}, 35, -35, vector{1, 0, 0}},
		{geom.Quat{Y: 0.3827, W: 0.9239}, 35, 35, vector{}},
		{geom.Quat{Y: 0.7071, W: 0.7071}, 0, -55, vector{1, 0, 0}},
	} {
		beam.Rotation = step.rotation
		colors, err := f.renderColor(camera, beam)
		if err != nil {
			return err
		}
		if err := expectColor(colors, width/2+step.x, height/2+step.y, step.expected, primitiveTolerance); err != nil {
			return err
		}
	}
	return f.compareWithOracle(500)
}

// randomScenes describes seeded scenes of randomly placed objects.
type randomScenes struct {
	objectCount        int
	maxSize            float32
	minCoveredPixels   int
	orthographicHeight float32
}

func (r randomScenes) checkPrimitives(f *fixture) error {
	return r.checkModified(f, func(int, *scene.Object) {})
}

// checkModified passes each primitive to modify before it is drawn.
func (r randomScenes) checkModified(f *fixture, modify func(index int, object *scene.Object)) error {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, uint64(r.objectCount)))
		nextNumber := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
		nextVector := func(low, high float32) geom.Vec3 {
			return geom.V(nextNumber(low, high), nextNumber(low, high), nextNumber(low, high))
		}
		objects := make([]scene.Object, r.objectCount)
		for index := range objects {
			rgb, position, size := nextVector(0.05, 1), nextVector(-4, 4), nextVector(r.maxSize/3, r.maxSize)
			object := newObject(scene.Primitive(index%4), position, size, scene.RGB(rgb.X, rgb.Y, rgb.Z))
			object.ID, object.SemanticClass = scene.ID(random.Uint64()|1), int32(random.Uint32())
			object.Rotation = geom.AxisAngle(nextVector(-1, 1), float64(nextNumber(0, 2*math.Pi)))
			object.Scale = nextVector(0.6, 1.5)
			modify(index, &object)
			objects[index] = object
		}
		camera := scene.LookAt(nextVector(-1, 1).Unit().Scale(7), nextVector(-1, 1))
		camera.Rotation = camera.Rotation.Mul(geom.AxisAngle(geom.V(0, 0, 1), float64(nextNumber(-1, 1))))
		camera.VerticalFovDeg, camera.OrthographicHeight = nextNumber(40, 90), r.orthographicHeight
		if err := f.checkScene(r.minCoveredPixels, camera, objects...); err != nil {
			return fmt.Errorf("scene %d: %w", seed, err)
		}
	}
	return nil
}

func checkPlaneSides(f *fixture) error {
	return f.checkScene(2000, frontCamera,
		newObject(scene.Plane, geom.V(0, -2, 0), geom.V(6, 5, 40), green),
		newObject(scene.Plane, geom.V(0, 2, 0), geom.V(4, 0, 4), blue))
}

func checkClipping(f *fixture) error {
	camera := frontCamera
	camera.Near, camera.Far = 5, 12
	return f.checkScene(2000, camera,
		newObject(scene.Plane, geom.V(0, -1.5, 0), cubeSize(100), green),
		newObject(scene.Box, geom.V(0, 0, 5), cubeSize(1), red),
		newObject(scene.Sphere, geom.V(-2, 1, 3), cubeSize(2), blue),
		newObject(scene.Sphere, geom.V(3, 2, -5), cubeSize(4), red))
}

func checkCommands(f *fixture) error {
	box := newObject(scene.Box, geom.V(-3, 0, 0), cubeSize(2), red)
	sphere := newObject(scene.Sphere, geom.Vec3{}, cubeSize(2), green)
	capsule := newObject(scene.Capsule, geom.V(3, 0, 0), geom.V(1, 3, 1), blue)
	if err := f.renderScene(frontCamera, box, sphere, capsule); err != nil {
		return err
	}
	var batch scene.Batch
	moved, camera := scene.At(geom.V(3, 2, 1)), scene.LookAt(geom.V(2, 2, 9), geom.V(0, 1, 0))
	replacement := newObject(scene.Sphere, geom.V(-3, 2, 0), cubeSize(1.5), blue)
	replacement.ID = 1
	batch.SetTransform(1, &moved)
	batch.Destroy(1)
	batch.Create(&replacement)
	batch.SetLabel(1, scene.Label{Name: "replacement", Tags: []string{"new", "round"}})
	batch.SetVisual(2, &box.Visual)
	batch.SetTransform(3, &moved)
	batch.SetCamera(&camera)
	if err := f.checkBatch(1000, batch); err != nil {
		return err
	}
	batch = batch[:0]
	batch.Destroy(2)
	return f.checkBatch(500, batch)
}

func checkBlending(f *fixture) error {
	return checkRedOverGreen(f,
		newObject(scene.Box, geom.V(0.5, 0, 2), cubeSize(2), scene.Color{R: 1, A: 0.5}),
		newObject(scene.Sphere, geom.V(-0.5, 0, -2), cubeSize(4), scene.Color{G: 1, A: 0.5}))
}

// checkRedOverGreen takes two half-transparent objects that cover the center of frontCamera's image.
func checkRedOverGreen(f *fixture, nearRed, farGreen scene.Object) error {
	invisible := newObject(scene.Box, geom.V(0, 0, 5), cubeSize(1), scene.Color{B: 1})
	first, err := f.renderColor(frontCamera, nearRed, farGreen, invisible)
	if err != nil {
		return err
	}
	second, err := f.renderColor(frontCamera, invisible, farGreen, nearRed)
	if err != nil {
		return err
	}
	if !bytes.Equal(first, second) {
		return errors.New("two orders of creation give different images, expected the same")
	}
	// Blending in linear light and in sRGB both pass; the wrong order does not.
	pixel := getPixel(first, width/2, height/2)
	if r, g, b := int(pixel[0]), int(pixel[1]), pixel[2]; r < 125 || r > 190 || g < 60 || g+40 > r || b > 1 {
		return fmt.Errorf("half red over half green over black is %v, expected [128 64 0] to [188 137 0]", pixel[:3])
	}
	return nil
}

func checkFarFromOrigin(f *fixture) error {
	position := geom.V(1000, 0, -1000)
	return f.checkScene(2000, scene.LookAt(position.Add(geom.V(1, 1, 3)), position),
		newObject(scene.Box, position, cubeSize(1), red),
		newObject(scene.Sphere, position.Add(geom.V(1.2, 0, 0)), cubeSize(1), green))
}

func checkDegenerateValues(f *fixture) error {
	var objects []scene.Object
	for column, transform := range []scene.Transform{
		{Rotation: geom.Quat{X: 0.3, Y: 0.2, W: 1}.Unit(), Scale: geom.V(-1, 1, 1)},
		{Rotation: geom.Quat{X: 3, Y: 2, Z: 1, W: 4}, Scale: geom.V(-1, -0.5, -1)},
		{Rotation: geom.Quat{}, Scale: cubeSize(1)},
		{Rotation: geom.Quat{X: 0.005, W: 0.01}, Scale: geom.V(1, 1, 0)},
		{Rotation: geom.NoRotation(), Scale: geom.Vec3{}},
	} {
		for row, primitive := range []scene.Primitive{scene.Box, scene.Sphere, scene.Capsule} {
			position := geom.V(2.5*float32(column)-5, 2.5*float32(row)-2.5, 0)
			object := newObject(primitive, position, geom.V(1, 2, 1.5), blue)
			object.Rotation, object.Scale = transform.Rotation, transform.Scale
			objects = append(objects, object)
		}
	}
	objects = append(objects,
		newObject(scene.Sphere, frontCamera.Position, cubeSize(3), red),
		newObject(scene.Box, frontCamera.Position, cubeSize(5), green))
	return f.checkScene(2000, frontCamera, objects...)
}

func checkBoundingBoxes(f *fixture) error {
	return randomScenes{6, 3, 1000, 0}.checkModified(f, func(index int, object *scene.Object) {
		object.Primitive, object.Mesh[0], object.MeshCenter = scene.Mesh, byte(index+1), geom.V(1, 0.5, -0.25)
		mirrorScale(&object.Scale, index)
	})
}

// mirrorScale negates each axis whose bit is set in axisMask.
func mirrorScale(scale *geom.Vec3, axisMask int) {
	for axis, factor := range []*float32{&scale.X, &scale.Y, &scale.Z} {
		if axisMask&(1<<axis) != 0 {
			*factor = -*factor
		}
	}
}

func checkHiddenObjects(f *fixture) error {
	hidden := newObject(scene.Box, geom.V(0, 0, 2), cubeSize(3), red)
	visible := newObject(scene.Sphere, geom.V(1.5, 0, 0), cubeSize(3), green)
	hidden.Hidden = true
	if err := f.checkScene(1000, frontCamera, hidden, visible); err != nil {
		return err
	}
	var batch scene.Batch
	hidden.Hidden, visible.Hidden = false, true
	batch.SetVisual(1, &hidden.Visual)
	batch.SetVisual(2, &visible.Visual)
	return f.checkBatch(1000, batch)
}

func checkUndeclaredBuffers(f *fixture) error {
	for buffer := adapter.Color; buffer <= adapter.Instance+1; buffer++ {
		if f.adapter.Capabilities().Buffers.Has(buffer) {
			continue
		}
		if _, err := f.adapter.Read(buffer); err == nil {
			return fmt.Errorf("reading %v succeeded, expected an error", buffer)
		}
	}
	return nil
}

func checkHeadlessInput(f *fixture) error {
	if !f.adapter.Capabilities().PlayerInput {
		return nil
	}
	if polled := f.adapter.Poll(); polled != (adapter.Input{}) {
		return fmt.Errorf("the input is %+v, expected all zeros", polled)
	}
	return nil
}

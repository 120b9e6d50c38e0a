package extension

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/render/adapter"
)

func getCameraTransform(camera scene.Camera) gd.Transform {
	var data instanceData
	data.setTransform(&camera.Transform, geom.V(1, 1, 1), geom.Vec3{})
	return data.toTransform()
}

// cameraNode is a Camera3D that follows the game's camera.
type cameraNode struct {
	node    gd.Value
	current scene.Camera
}

func (c *cameraNode) followCamera(parent gd.Value, camera scene.Camera) {
	if c.node.IsNil() {
		c.node, c.current = addInternalChild(parent, "Camera3D").Retain(), scene.Camera{}
		c.node.Do("make_current")
	}
	if camera == c.current {
		return
	}
	c.current = camera
	c.node.Do("set_transform", getCameraTransform(camera))
	if camera.OrthographicHeight > 0 {
		c.node.Do("set_orthogonal", camera.OrthographicHeight, camera.Near, camera.Far)
	} else {
		c.node.Do("set_perspective", camera.VerticalFovDeg, camera.Near, camera.Far)
	}
}

// getViewportCamera returns a viewport's current camera in a node's local space.
func getViewportCamera(viewport, node gd.Value) (camera scene.Camera, found bool) {
	const projectionOrthogonal = 1
	source := viewport.Call("get_camera_3d")
	if source.IsNil() {
		return scene.Camera{}, false
	}
	toLocal := func(point geom.Vec3) geom.Vec3 { return node.Call("to_local", source.Call("to_global", point)).Vec3() }
	camera = scene.LookAt(toLocal(geom.Vec3{}), toLocal(geom.V(0, 0, -1)))
	up := camera.Rotation.Inverse().Rotate(toLocal(geom.V(0, 1, 0)).Sub(camera.Position))
	roll := math.Atan2(float64(-up.X), float64(up.Y))
	camera.Rotation = camera.Rotation.Mul(geom.AxisAngle(geom.V(0, 0, 1), roll))
	camera.VerticalFovDeg, camera.Near = source.Get("fov").Float(), source.Get("near").Float()
	camera.Far = math.MaxFloat32
	if source.Get("projection").Int() == projectionOrthogonal {
		camera.OrthographicHeight = source.Get("size").Float() * up.Len()
	}
	return camera, true
}

// getPointer returns the mouse position in a viewport, in pixels.
func getPointer(viewport gd.Value) adapter.Pointer {
	position, scale := viewport.Call("get_mouse_position").Vector2(), getStretchScale(viewport)
	width, height := getPixelSize(viewport)
	return adapter.Pointer{
		X: position.X * scale.X, Y: position.Y * scale.Y, Width: float32(width), Height: float32(height),
	}
}

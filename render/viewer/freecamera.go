package viewer

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
)

// The free camera's speeds, in meters a second.
const (
	freeCameraSpeed     = 6
	fastFreeCameraSpeed = 24
)

// freeCamera is a camera that the user moves. It is never sent to the Core.
type freeCamera struct {
	scene.Camera
	yaw, pitch float64
}

func newFreeCamera(from scene.Camera) *freeCamera {
	forward := from.Rotation.Unit().Rotate(geom.V(0, 0, -1))
	yaw := math.Atan2(float64(-forward.X), float64(-forward.Z))
	return &freeCamera{from, yaw, math.Asin(float64(geom.Clamp(forward.Y, -1, 1)))}
}

// applyInput reports whether the camera moved.
func (c *freeCamera) applyInput(polled adapter.Input, seconds float32) bool {
	before := c.Camera
	lookSum := float64(polled.LookX + polled.LookY)
	if (polled.LookX != 0 || polled.LookY != 0) && !math.IsNaN(lookSum) && !math.IsInf(lookSum, 0) {
		c.yaw = math.Mod(c.yaw-float64(polled.LookX), 2*math.Pi)
		c.pitch = min(max(c.pitch+float64(polled.LookY), -math.Pi/2), math.Pi/2)
		c.Rotation = geom.AxisAngle(geom.V(0, 1, 0), c.yaw).Mul(geom.AxisAngle(geom.V(1, 0, 0), c.pitch))
	}
	move, speed := c.Rotation.Unit().Rotate(polled.Move()), float32(freeCameraSpeed)
	if polled.Held(input.Jump) {
		move.Y++
	}
	if polled.Held(input.Act) {
		move.Y--
	}
	if polled.Held(input.Run) {
		speed = fastFreeCameraSpeed
	}
	c.Position = c.Position.Add(move.Scale(speed * seconds))
	return c.Camera != before
}

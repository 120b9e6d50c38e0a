package scripting

import (
	"fmt"

	"go.starlark.net/starlark"

	"github.com/sequa-engine/sequa/core/camera"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// lookFunctionNames are the functions that need look input.
var lookFunctionNames = []string{"look_input", "orbit_camera", "first_person_camera"}

var cameraDefinitions = []definition{
	{"look_input", "index=0", "The radians that the player turned right and up in this tick, as a pair",
		func(c call) starlark.Value {
			right, up := c.world.PlayerInput(c.getPlayerIndex(0)).Look()
			return starlark.Tuple{starlark.Float(right), starlark.Float(up)}
		}},
	{"camera_position", "", "The camera's position", func(c call) starlark.Value {
		return vector(c.world.Camera().Position)
	}},
	{"camera_rotation", "", "Its rotation. It faces -Z", func(c call) starlark.Value {
		return rotation(c.world.Camera().Rotation)
	}},
	defineAction("set_camera", "position, look_at, orthographic_height=None",
		"Fixes the camera, with a parallel projection if a height is given", func(c call) {
			view := c.world.Camera()
			view.Position, view.Rotation = c.getVector(0), geom.LookAlong(c.getVector(1).Sub(c.getVector(0)))
			view.OrthographicHeight = getOptional(c, 2, call.getLength, 0)
			c.world.SetCamera(view)
			c.replaceRig(camera.Rig{}, 0)
		}),
	defineAction("follow_camera", "object", "From now on, it keeps its current offset from the object", func(c call) {
		c.replaceRig(camera.NewFollow(c.world, c.getID(0)), 0)
	}),
	defineAction("orbit_camera", "object, distance=8, index=0",
		"That player's look input moves it around the object", func(c call) {
			c.replaceRig(camera.NewOrbit(c.getID(0), getOptional(c, 1, call.getLength, 8)), c.getPlayerIndex(2))
		}),
	defineAction("first_person_camera", "object, index=0", "It looks from the object, which is hidden", func(c call) {
		c.replaceRig(camera.NewFirstPerson(c.world, c.getID(0)), c.getPlayerIndex(1))
	}),
	defineAction("group_camera", "objects, min_distance=8", "It keeps a list of objects in view", func(c call) {
		c.replaceRig(camera.NewGroup(getOptional(c, 1, call.getLength, 8), c.getIDs(0)...), 0)
	}),
}

func (c call) replaceRig(rig camera.Rig, player int) {
	rig.Player = player
	c.game.GetCameraRig().Replace(c.world, rig)
}

func (c call) getLength(index int) float32 {
	const maxLength = 1e6
	length := c.getFloat32(index)
	if length < 0 || length > maxLength {
		panic(c.newArgumentError(index, fmt.Sprintf("from 0 to %g", maxLength)))
	}
	return length
}

func (c call) getIDs(index int) (ids []scene.ID) {
	sequence, isIndexable := c.arguments[index].(starlark.Indexable)
	if !isIndexable {
		panic(c.newArgumentError(index, "a list of objects"))
	}
	for elementIndex := range sequence.Len() {
		element, isObject := sequence.Index(elementIndex).(*object)
		if !isObject {
			panic(c.newArgumentError(index, "a list of objects"))
		}
		ids = append(ids, element.id)
	}
	return ids
}

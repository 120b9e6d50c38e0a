package debuggl

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// shapeInstance is the vertex attributes of shape.vert.
type shapeInstance struct {
	center   geom.Vec3
	stem     float32
	rotation geom.Quat
	half     geom.Vec3
	round    float32
	payload  [4]uint32
}

// tileInstance is a shapeInstance within one tile, or all of it if side is 0.
type tileInstance struct {
	shapeInstance
	x, y, side, _ float32
}

// shapeKind selects a ray-cast function.
type shapeKind int

const (
	boxKind shapeKind = iota
	sphereKind
	capsuleKind
	kindCount
)

var kindMacros = [kindCount]string{"BOX", "SPHERE", "CAPSULE"}

func getShapeKind(item *drawlist.Item) shapeKind {
	switch {
	case item.Shape.Stem > 0:
		return capsuleKind
	case item.Shape.Round:
		return sphereKind
	}
	return boxKind
}

// setFromItem fills the instance in place, which saves a copy in the loop over all objects.
func (i *shapeInstance) setFromItem(item *drawlist.Item, buffer adapter.Buffer) {
	i.center, i.stem, i.rotation, i.half, i.round = item.Center, item.Shape.Stem, item.Rotation, item.Shape.Half, 0
	if item.Shape.Round {
		i.round = 1
	}
	setPayload(&i.payload, item.Object, buffer)
}

// appendInstance appends the instance of item.
func appendInstance(instances []shapeInstance, item *drawlist.Item, buffer adapter.Buffer) []shapeInstance {
	instances = append(instances, shapeInstance{})
	instances[len(instances)-1].setFromItem(item, buffer)
	return instances
}

// setPayload stores what a shader writes to buffer for object.
func setPayload(payload *[4]uint32, object *scene.Object, buffer adapter.Buffer) {
	switch buffer {
	case adapter.Color:
		setColorPayload(payload, &object.Color) // shape.vert clamps it
	case adapter.Semantic:
		payload[0] = uint32(object.SemanticClass)
	case adapter.Instance:
		payload[0], payload[1] = uint32(object.ID), uint32(object.ID>>32)
	}
}

func setColorPayload(payload *[4]uint32, color *scene.Color) {
	payload[0], payload[1] = math.Float32bits(color.R), math.Float32bits(color.G)
	payload[2], payload[3] = math.Float32bits(color.B), math.Float32bits(color.A)
}

// newTileInstance moves the point a quarter of a pixel up and left, where it covers the same pixels. The last tile's
// center can be exactly on the clip edge, at a side such as 721, and a GPU may discard such a point.
func newTileInstance(instance *shapeInstance, tiles *drawlist.TileGrid, tile int32) tileInstance {
	center := tiles.TileCenter(tile)
	return tileInstance{
		shapeInstance: *instance, x: float32(center.X) - 0.25, y: float32(center.Y) - 0.25, side: float32(tiles.Side),
	}
}

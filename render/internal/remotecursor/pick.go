package remotecursor

import (
	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// picker casts rays at what is drawn. The zero value is ready for use.
type picker struct {
	surfaceShapes map[asset.Hash][]collision.Shape
}

// pickPoint returns the nearest point of any visible object at pixel coordinates from the top left of the image.
func (p *picker) pickPoint(
	objects []scene.Object, assets *asset.Library, view *drawlist.View, x, y float32,
) (point geom.Vec3, found bool) {
	origin, direction := view.Unproject(x, y)
	origin = origin.Add(direction.Scale(view.Near))
	unitDirection, nearest := direction.Unit(), float64(view.Far-view.Near)
	castRay := func(shape collision.Shape, transform scene.Transform) {
		collider := shape.Place(collision.Transform(transform))
		if hit, ok := collider.CastRay(collision.VectorOf(origin), collision.VectorOf(direction), nearest); ok {
			nearest, found = hit.Parameter, true
		}
	}
	for index := range objects {
		object, primitive := &objects[index], objects[index].AsPrimitive()
		shape := primitive.Shape()
		radius, distanceFromRay := drawlist.BoundingRadius(shape), primitive.Position.Sub(origin).Cross(unitDirection)
		if distanceFromRay.Dot(distanceFromRay) > radius*radius || drawlist.IsInvisible(object, radius) {
			continue
		}
		primitive.Scale = geom.V(1, 1, 1) // shape includes it
		switch mesh := assets.Mesh(object.Mesh); {
		case mesh != nil:
			for _, surfaceShape := range p.getSurfaceShapes(mesh) {
				castRay(surfaceShape, object.Transform)
			}
		case shape.Round:
			castRay(collision.EllipsoidCapsule(shape.Half, shape.Stem), primitive.Transform)
		default:
			castRay(collision.Box(shape.Half), primitive.Transform)
		}
	}
	return origin.Add(direction.Scale(float32(nearest))), found
}

func (p *picker) getSurfaceShapes(mesh *asset.Mesh) []collision.Shape {
	shapes, isCached := p.surfaceShapes[mesh.Hash()]
	if isCached {
		return shapes
	}
	for _, surface := range mesh.Surfaces() {
		// The asset is already validated, so only a surface with nothing to hit is refused.
		if triangles, err := collision.NewMesh(surface.Positions, surface.Indices); err == nil {
			shapes = append(shapes, triangles.Shape())
		}
	}
	if p.surfaceShapes == nil {
		p.surfaceShapes = map[asset.Hash][]collision.Shape{}
	}
	p.surfaceShapes[mesh.Hash()] = shapes
	return shapes
}

// Package collision provides shapes, distance and cast queries, a broad phase and a character mover.
//
// Every result has the same bits on every CPU, and depends only on the objects that a [Space] holds, never on the
// order in which they were added or moved. Games reach it through the queries of sim.World.
package collision

import "github.com/sequa-engine/sequa/core/geom"

// Kind is the form of a Shape or a Collider.
type Kind uint8

// The kinds. A plane is a box of height 0, and a sphere is a capsule with no stem.
const (
	KindBox Kind = iota
	KindCapsule
	KindEllipsoid // with a stem, it is a non-uniformly scaled capsule
	KindHull
	KindMesh
	KindTriangle
)

// Shape is immutable geometry about the origin. Copies share their hull or mesh. The zero Shape is a point.
type Shape struct {
	kind Kind
	half geom.Vec3
	stem float32
	hull *Hull
	mesh *Mesh
}

// Box returns a box with the given half extents.
func Box(halfExtents geom.Vec3) Shape { return Shape{kind: KindBox, half: halfExtents.Abs()} }

// Plane returns a two-sided rectangle in the XZ plane.
func Plane(halfWidth, halfDepth float32) Shape { return Box(geom.V(halfWidth, 0, halfDepth)) }

// Sphere returns a sphere.
func Sphere(radius float32) Shape { return Capsule(radius, 0) }

// Capsule returns a capsule along Y whose hemispheres are centered at ±stem.
func Capsule(radius, stem float32) Shape {
	return EllipsoidCapsule(geom.V(radius, radius, radius), stem)
}

// Ellipsoid returns an ellipsoid.
func Ellipsoid(radii geom.Vec3) Shape { return EllipsoidCapsule(radii, 0) }

// EllipsoidCapsule returns an ellipsoid swept from -stem to +stem along Y.
func EllipsoidCapsule(radii geom.Vec3, stem float32) Shape {
	return Shape{kind: KindEllipsoid, half: radii.Abs(), stem: geom.Abs(stem)}
}

// Shape returns the hull as a solid shape.
func (h *Hull) Shape() Shape { return Shape{kind: KindHull, hull: h} }

// Shape returns the mesh as a shape. Its triangles collide from both sides, and its interior is empty.
func (m *Mesh) Shape() Shape { return Shape{kind: KindMesh, mesh: m} }

// Transform scales, rotates, then translates. It converts to and from scene.Transform.
// A negative scale mirrors, and the rotation may have any length.
type Transform struct {
	Position geom.Vec3
	Rotation geom.Quat
	Scale    geom.Vec3
}

// At returns the transform that only translates to position.
func At(position geom.Vec3) Transform {
	return Transform{Position: position, Rotation: geom.NoRotation(), Scale: geom.V(1, 1, 1)}
}

// Part is one shape of an object, with its transform relative to that object.
type Part struct {
	Shape Shape
	Local Transform
}

// NewPart returns a part at its object's origin.
func NewPart(shape Shape) Part { return Part{shape, At(geom.Vec3{})} }

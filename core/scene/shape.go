package scene

import "github.com/sequa-engine/sequa/core/geom"

// Shape is the volume that a primitive fills, about its position and before its
// rotation. Drawing and collision both start from it, so they agree.
//
// A shape that is not Round is a box; a plane is a box with no height. A Round
// one is an ellipsoid whose halves are each displaced by Stem along Y.
type Shape struct {
	Round bool
	Half  geom.Vec3 // half extents of the box, or radii of the ellipsoid
	Stem  float32
}

// Shape combines the object's primitive, size and scale. Every primitive is
// its own mirror image, so negative factors count as positive. For a mesh, call AsPrimitive first.
func (o *Object) Shape() Shape {
	half := o.Size.Abs().Scale(0.5)
	scale := o.Scale.Abs()
	var stem float32
	switch o.Primitive {
	case Plane:
		half.Y = 0
	case Capsule:
		half.Z = half.X
		if half.Y > half.X {
			stem, half.Y = half.Y-half.X, half.X
		}
	}
	return Shape{
		Round: o.Primitive == Sphere || o.Primitive == Capsule,
		Half:  half.Mul(scale),
		Stem:  geom.Mul(stem, scale.Y),
	}
}

// Reach returns how far the shape extends along a direction in its own space,
// times that direction's length.
func (s Shape) Reach(direction geom.Vec3) float32 {
	if s.Round {
		return direction.Mul(s.Half).Len() + geom.Mul(s.Stem, geom.Abs(direction.Y))
	}
	return direction.Abs().Dot(s.Half)
}

// Bounds returns the smallest world-aligned box that holds the object, or a mesh's bounding box.
func (o *Object) Bounds() geom.Bounds {
	if o.Primitive == Mesh {
		box := o.AsPrimitive()
		return box.Bounds()
	}
	shape := o.Shape()
	x, y, z := o.Rotation.Unit().Inverse().Axes()
	return geom.Around(o.Position, geom.V(shape.Reach(x), shape.Reach(y), shape.Reach(z)))
}

// AsPrimitive returns the object itself, or for a mesh its bounding box.
func (o *Object) AsPrimitive() Object {
	box := *o
	if o.Primitive == Mesh {
		center := o.Position.Add(o.Rotation.Unit().Rotate(o.MeshCenter.Mul(o.Scale)))
		limit := func(value float32) float32 { return geom.Clamp(value, -MaxMagnitude, MaxMagnitude) }
		box.Position = geom.V(limit(center.X), limit(center.Y), limit(center.Z))
		box.Visual = Visual{
			Primitive: Box, Size: o.Size, Color: o.Color, SemanticClass: o.SemanticClass, Hidden: o.Hidden,
		}
	}
	return box
}

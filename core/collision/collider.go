package collision

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// minScale keeps the basis of a collider invertible.
const minScale = 1e-9

// Collider is a shape placed in world space. A convex collider is a core, expanded by Radius.
type Collider struct {
	origin Vector
	// basis is orthonormal for a primitive that is not sheared, whose scale is then in half and stem.
	// For a triangle, x and y are the edges from origin.
	basis     matrix
	half      Vector
	stem      float64
	radius    float64
	hull      *Hull
	mesh      *Mesh
	kind      Kind
	isSheared bool
}

// pose is a Transform in double precision.
type pose struct {
	position Vector
	rotation geom.Quat
	scale    geom.Vec3
}

func (t *Transform) toPose() pose { return pose{VectorOf(t.Position), t.Rotation, t.Scale} }

func (p *pose) computeBasis() matrix {
	clampScale := func(factor float32) float64 {
		if geom.Abs(factor) < minScale {
			return minScale
		}
		return float64(factor)
	}
	basis := newRotationMatrix(p.rotation)
	basis.scaleColumns(Vector{clampScale(p.scale.X), clampScale(p.scale.Y), clampScale(p.scale.Z)})
	return basis
}

// Place returns the shape under a transform.
func (s Shape) Place(transform Transform) Collider {
	part := NewPart(s)
	return part.Place(transform)
}

// Place returns the part under its object's transform.
func (p *Part) Place(transform Transform) Collider {
	var collider Collider
	collider.place(p, transform.toPose())
	return collider
}

func (c *Collider) place(part *Part, parent pose) {
	shape := &part.Shape
	*c = Collider{
		origin: parent.position, half: VectorOf(shape.half), stem: float64(shape.stem),
		hull: shape.hull, mesh: shape.mesh, kind: shape.kind,
	}
	isPrimitive := shape.hull == nil && shape.mesh == nil
	if isPrimitive && part.Local == At(geom.Vec3{}) {
		c.basis = newRotationMatrix(parent.rotation)
		c.scalePrimitive(VectorOf(parent.scale.Abs()))
		return
	}
	localPose := part.Local.toPose()
	outer, inner := parent.computeBasis(), localPose.computeBasis()
	c.origin = c.origin.Add(outer.apply(localPose.position))
	c.basis = matrix{outer.apply(inner.x), outer.apply(inner.y), outer.apply(inner.z)}
	lengths, normalized := c.basis.columnLengths(), c.basis
	normalized.scaleColumns(Vector{1 / lengths.X, 1 / lengths.Y, 1 / lengths.Z})
	cosines := Vector{normalized.x.Dot(normalized.y), normalized.y.Dot(normalized.z), normalized.z.Dot(normalized.x)}
	c.isSheared = cosines.Abs().maxComponent() > 1e-9
	if isPrimitive && !c.isSheared {
		c.basis = normalized
		c.scalePrimitive(lengths)
	}
}

func (c *Collider) scalePrimitive(factors Vector) {
	c.half, c.stem = c.half.Mul(factors), float64(c.stem*factors.Y)
	if c.kind == KindEllipsoid && c.half.Sub(splat(c.half.X)).Abs().maxComponent() <= 1e-6*c.half.X {
		c.kind, c.radius = KindCapsule, c.half.X
	}
}

func newUprightCapsule(center Vector, radius, stem float64) Collider {
	return Collider{
		kind: KindCapsule, origin: center, basis: identityMatrix, half: splat(radius), radius: radius, stem: stem,
	}
}

// Kind returns the collider's form. A uniformly scaled sphere or capsule is KindCapsule.
func (c *Collider) Kind() Kind { return c.kind }

// Radius returns the radius of a KindCapsule, and otherwise 0.
func (c *Collider) Radius() float64 { return c.radius }

// HalfExtents returns the half extents of a box, or the radii of a capsule or ellipsoid, for TransformPoint.
func (c *Collider) HalfExtents() Vector { return c.half }

// Hull returns the hull of a KindHull, whose vertices are arguments for TransformPoint.
func (c *Collider) Hull() *Hull { return c.hull }

// Segment returns the ends of the core of a KindCapsule.
func (c *Collider) Segment() (start, end Vector) {
	return c.origin.AddScaled(c.basis.y, -c.stem), c.origin.AddScaled(c.basis.y, c.stem)
}

// Triangle returns the vertices of a KindTriangle.
func (c *Collider) Triangle() [3]Vector {
	return [3]Vector{c.origin, c.origin.Add(c.basis.x), c.origin.Add(c.basis.y)}
}

// TransformPoint maps a point from the collider's local space to world space.
func (c *Collider) TransformPoint(local Vector) Vector { return c.origin.Add(c.basis.apply(local)) }

// Translate moves the collider.
func (c *Collider) Translate(offset Vector) { c.origin = c.origin.Add(offset) }

// FindSupport returns a point of a convex collider's core that is farthest along direction.
func (c *Collider) FindSupport(direction Vector) Vector {
	switch c.kind {
	case KindCapsule:
		return c.origin.AddScaled(c.basis.y, math.Copysign(c.stem, c.basis.y.Dot(direction)))
	case KindTriangle:
		first, second := c.basis.x.Dot(direction), c.basis.y.Dot(direction)
		switch {
		case first <= 0 && second <= 0:
			return c.origin
		case first >= second:
			return c.origin.Add(c.basis.x)
		}
		return c.origin.Add(c.basis.y)
	}
	local := c.basis.applyTransposed(direction)
	switch c.kind {
	case KindBox:
		return c.TransformPoint(Vector{
			math.Copysign(c.half.X, local.X), math.Copysign(c.half.Y, local.Y), math.Copysign(c.half.Z, local.Z),
		})
	case KindEllipsoid:
		point := local.Mul(c.half).Unit().Mul(c.half)
		point.Y += math.Copysign(c.stem, local.Y)
		return c.TransformPoint(point)
	}
	return c.TransformPoint(c.hull.vertices[findFarthestIndex(c.hull.vertices, local)])
}

// Bounds returns world-aligned bounds that contain the collider.
func (c *Collider) Bounds() geom.Bounds { return c.computeAABB().roundOutward() }

func (c *Collider) computeAABB() aabb {
	var local aabb
	switch c.kind {
	case KindBox:
		return newAABB(c.origin, c.basis.transformExtents(c.half))
	case KindCapsule:
		return newAABB(c.origin, splat(c.radius).AddScaled(c.basis.y.Abs(), c.stem))
	case KindEllipsoid:
		x, y, z := c.basis.x.Scale(c.half.X), c.basis.y.Scale(c.half.Y), c.basis.z.Scale(c.half.Z)
		squares := x.Mul(x).Add(y.Mul(y)).Add(z.Mul(z))
		half := Vector{math.Sqrt(squares.X), math.Sqrt(squares.Y), math.Sqrt(squares.Z)}
		return newAABB(c.origin, half.AddScaled(c.basis.y.Abs(), c.stem))
	case KindTriangle:
		return aabb{c.origin, c.origin}.sweep(c.basis.x).union(aabb{c.origin, c.origin}.sweep(c.basis.y))
	case KindHull:
		local = c.hull.bounds
	case KindMesh:
		local = convertBounds(c.mesh.bounds)
	}
	return newAABB(c.TransformPoint(local.center()), c.basis.transformExtents(local.halfExtents()))
}

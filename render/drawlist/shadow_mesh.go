package drawlist

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

const (
	// maxShadowTriangles bounds the triangles that one frame's shadows examine. Later casters get no decal on meshes.
	maxShadowTriangles = 1 << 18
	// minTriangleNormalY is lower than minReceiverNormalY so that a shadow continues over bevels and rough ground.
	minTriangleNormalY = 0.25
)

// meshReceiver is a mesh instance with its bounding sphere in world space.
type meshReceiver struct {
	center   geom.Vec3
	radius   float32
	instance *MeshInstance
}

// meshReceiverSet makes shadow decals from the triangles under a caster. It works in caster space, which has the
// caster's center as its origin, the world's Y, and the footprint's axes as X and Z.
type meshReceiverSet struct {
	receivers     []meshReceiver
	examinedCount int
	ranges        []IndexRange
	triangles     [][3]geom.Vec3 // under the current caster
}

func (m *meshReceiverSet) reset() { m.receivers, m.examinedCount = m.receivers[:0], 0 }

func (m *meshReceiverSet) add(instance *MeshInstance) {
	center := toWorldSpace(instance.Object, instance.Mesh.bounds.center)
	m.receivers = append(m.receivers, meshReceiver{center, instance.Radius, instance})
}

func (c *shadowCaster) rotateToCasterSpace(direction geom.Vec3) geom.Vec3 {
	return geom.V(direction.Dot(c.axes[0]), direction.Y, direction.Dot(c.axes[1]))
}

// computeVolume returns the box in caster space that the shadow fills between two heights in world space.
func (c *shadowCaster) computeVolume(minHeight, maxHeight float32) convexVolume {
	padding := geom.Mul(c.softnessAt(minHeight), 0.5)
	x, z := c.half[0]+padding, c.half[1]+padding
	return convexVolume{
		{geom.V(1, 0, 0), x}, {geom.V(-1, 0, 0), x}, {geom.V(0, 0, 1), z}, {geom.V(0, 0, -1), z},
		{geom.V(0, 1, 0), c.center.Y - minHeight}, {geom.V(0, -1, 0), maxHeight - c.center.Y},
	}
}

// collectTriangles finds the upward triangles between minHeight and the caster's center. It returns minHeight,
// raised if they receive the whole shadow.
func (m *meshReceiverSet) collectTriangles(caster *shadowCaster, minHeight float32) float32 {
	m.triangles = m.triangles[:0]
	if len(m.receivers) == 0 || m.examinedCount > maxShadowTriangles {
		return minHeight
	}
	volume := caster.computeVolume(minHeight, caster.center.Y)
	footprintRadius := geom.V(volume[0].offset, 0, volume[2].offset).Len()
	for index := range m.receivers {
		receiver := &m.receivers[index]
		offset, limit := receiver.center.Sub(caster.center), receiver.radius+footprintRadius
		if geom.Abs(offset.X) <= limit && geom.Abs(offset.Z) <= limit && receiver.instance.Object.ID != caster.id {
			m.collectFromInstance(receiver.instance, caster, &volume)
		}
	}
	lowest := float32(0)
	for _, sample := range [...][2]float32{{0, 0}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
		lowest = min(lowest, m.findHighestAt(sample[0]*caster.half[0], sample[1]*caster.half[1]))
	}
	// The tolerance keeps the shadow on a slope beyond the samples, and in a hollow between them.
	tolerance := 0.25 + geom.Mul(0.25, max(caster.half[0], caster.half[1])) - geom.Mul(0.05, lowest)
	return max(minHeight, caster.center.Y+lowest-tolerance)
}

func (m *meshReceiverSet) collectFromInstance(instance *MeshInstance, caster *shadowCaster, volume *convexVolume) {
	object := instance.Object
	matrix := newMatrix(object.Rotation.Unit(), object.Scale, object.Position.Sub(caster.center))
	for _, column := range [...]*geom.Vec3{&matrix.X, &matrix.Y, &matrix.Z, &matrix.Origin} {
		*column = caster.rotateToCasterSpace(*column)
	}
	localVolume := volume.toLocalSpace(&matrix)
	for index := range instance.Mesh.Surfaces {
		surface := &instance.Mesh.Surfaces[index]
		if surface.IsBlended() {
			continue
		}
		m.ranges = surface.appendRangesIn(m.ranges[:0], &localVolume, 1)
		for _, indexRange := range m.ranges {
			m.examinedCount += (indexRange.End - indexRange.Start) / 3
			for start := indexRange.Start; start < indexRange.End; start += 3 {
				var triangle [3]geom.Vec3
				for corner, vertex := range surface.sortedIndices[start : start+3] {
					triangle[corner] = matrix.TransformPoint(surface.Positions[vertex])
				}
				normal := triangle[1].Sub(triangle[0]).Cross(triangle[2].Sub(triangle[0]))
				if instance.Mirrored {
					normal.Y = -normal.Y
				}
				if surface.Material.DoubleSided {
					normal.Y = geom.Abs(normal.Y)
				}
				if normal.Y > minTriangleNormalY*normal.Len() && !volume.excludesTriangle(&triangle) {
					m.triangles = append(m.triangles, triangle)
				}
			}
		}
	}
}

func (v *convexVolume) excludesTriangle(triangle *[3]geom.Vec3) bool {
	for index := range v {
		side := &v[index]
		if side.signedDistance(triangle[0]) < 0 && side.signedDistance(triangle[1]) < 0 &&
			side.signedDistance(triangle[2]) < 0 {
			return true
		}
	}
	return false
}

// findHighestAt returns the greatest Y below the caster's center of any triangle at x and z, or -Inf.
func (m *meshReceiverSet) findHighestAt(x, z float32) float32 {
	highest := float32(math.Inf(-1))
	for index := range m.triangles {
		a, b, c := m.triangles[index][0], m.triangles[index][1], m.triangles[index][2]
		signedArea := func(p, q geom.Vec3) float32 { return geom.Mul(p.X-x, q.Z-z) - geom.Mul(p.Z-z, q.X-x) }
		weights := geom.V(signedArea(b, c), signedArea(c, a), signedArea(a, b))
		weights = weights.Scale(1 / (weights.X + weights.Y + weights.Z))
		if y := weights.Dot(geom.V(a.Y, b.Y, c.Y)); min(weights.X, weights.Y, weights.Z) >= -1e-4 && y <= 0 {
			highest = max(highest, y)
		}
	}
	return highest
}

// clippedTriangle has room for the vertex that each half-space of a convexVolume can add, and for rounding errors.
type clippedTriangle struct {
	points [16]geom.Vec3
	count  int
}

// clip removes the part that is outside side. It interpolates from the inside point, so that two triangles
// get the same point on an edge that they share.
func (t *clippedTriangle) clip(side *halfSpace) {
	input := *t
	t.count = 0
	for index := 0; index < input.count && t.count+2 <= len(t.points); index++ {
		a, b := input.points[index], input.points[(index+1)%input.count]
		distanceA, distanceB := side.signedDistance(a), side.signedDistance(b)
		if distanceA >= 0 {
			t.points[t.count] = a
			t.count++
		}
		if distanceA >= 0 == (distanceB >= 0) {
			continue
		}
		if distanceA < 0 {
			a, b, distanceA, distanceB = b, a, distanceB, distanceA
		}
		t.points[t.count] = a.Lerp(b, distanceA/(distanceA-distanceB))
		t.count++
	}
}

// appendDecal appends the parts of the collected triangles that are in shadow between two heights in world space.
func (m *meshReceiverSet) appendDecal(
	vertices []ShadowVertex, caster *shadowCaster, minHeight, maxHeight float32, view *View,
) []ShadowVertex {
	if len(m.triangles) == 0 {
		return vertices
	}
	volume := caster.computeVolume(minHeight, min(maxHeight, caster.center.Y))
	toView := Matrix{
		view.RotateToView(caster.axes[0]), view.RotateToView(geom.V(0, 1, 0)), view.RotateToView(caster.axes[1]),
		view.ToViewSpace(caster.center),
	}
	newVertex := func(point geom.Vec3) ShadowVertex {
		return caster.newVertex(toView.TransformPoint(point), [2]float32{point.X, point.Z}, caster.center.Y+point.Y)
	}
	for index := range m.triangles {
		polygon := clippedTriangle{count: 3}
		copy(polygon.points[:], m.triangles[index][:])
		for side := range volume {
			polygon.clip(&volume[side])
		}
		for corner := 2; corner < polygon.count; corner++ {
			vertices = append(vertices,
				newVertex(polygon.points[0]), newVertex(polygon.points[corner-1]), newVertex(polygon.points[corner]))
		}
	}
	return vertices
}

package software

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// clipVertex is a point of a triangle in view space, with the barycentric weights of vertices 1 and 2 there. It has
// float64 coordinates since a triangle can be 10^10 times as large as the distance to the near plane.
type clipVertex struct {
	position [3]float64
	weights  [2]float64
}

// clipper clips a triangle to the near plane and the guard band.
type clipper struct {
	// There is room for the vertex that each plane can add, and for rounding errors.
	polygons [2][16]clipVertex
}

// clipTriangle returns the vertices of a convex polygon. Those that were inside are unchanged.
func (c *clipper) clipTriangle(frame *raster.Frame, points *[3]geom.Vec3) []clipVertex {
	polygon, spare := c.polygons[0][:3], c.polygons[1][:0]
	// The margin keeps every vertex that the kernels found to be inside.
	limit := 1.001 * raster.GuardBand / float64(frame.Projection.Focal)
	slope, extent := limit, 0.0
	if frame.View.Orthographic {
		slope, extent = 0, limit
	}
	for corner, point := range points {
		polygon[corner] = clipVertex{position: [3]float64{float64(point.X), float64(point.Y), float64(point.Z)}}
	}
	polygon[1].weights[0], polygon[2].weights[1] = 1, 1
	for _, plane := range [...]clipPlane{
		{0, 0, 1, -float64(frame.View.Near)},
		{0, 1, slope, extent}, {0, -1, slope, extent}, {1, 1, slope, extent}, {1, -1, slope, extent},
	} {
		if plane.isAnyOutside(polygon) {
			polygon, spare = plane.appendClipped(spare[:0], polygon), polygon
		}
	}
	return polygon
}

// clipPlane keeps the points for which sign*position[axis] + slope*depth + offset is not negative.
type clipPlane struct {
	axis                int
	sign, slope, offset float64
}

func (p *clipPlane) computeDistance(vertex *clipVertex) float64 {
	return float64(p.sign*vertex.position[p.axis]) - float64(p.slope*vertex.position[2]) + p.offset
}

func (p *clipPlane) isAnyOutside(polygon []clipVertex) bool {
	for index := range polygon {
		if !(p.computeDistance(&polygon[index]) >= 0) {
			return true
		}
	}
	return false
}

// appendClipped interpolates from the inside vertex, so that two triangles get the same point on a shared edge.
func (p *clipPlane) appendClipped(clipped, polygon []clipVertex) []clipVertex {
	for index := 0; index < len(polygon) && len(clipped)+2 <= cap(clipped); index++ {
		inside, outside := &polygon[index], &polygon[(index+1)%len(polygon)]
		insideDistance, outsideDistance := p.computeDistance(inside), p.computeDistance(outside)
		if insideDistance >= 0 {
			clipped = append(clipped, *inside)
		} else {
			inside, outside, insideDistance, outsideDistance = outside, inside, outsideDistance, insideDistance
		}
		if insideDistance >= 0 && outsideDistance < 0 {
			crossing, fraction := *inside, insideDistance/(insideDistance-outsideDistance)
			for axis := range crossing.position {
				crossing.position[axis] += float64((outside.position[axis] - inside.position[axis]) * fraction)
			}
			for corner := range crossing.weights {
				crossing.weights[corner] += float64((outside.weights[corner] - inside.weights[corner]) * fraction)
			}
			clipped = append(clipped, crossing)
		}
	}
	return clipped
}

// addViewSpaceTriangle clips, projects and adds a triangle, whichever side it shows.
func (a *assembler) addViewSpaceTriangle(first, second, third geom.Vec3, style *triangleStyle) {
	polygon := a.clipper.clipTriangle(a.frame, &[3]geom.Vec3{first, second, third})
	part := triangleStyle{material: style.material, value: style.value, attributeCount: style.attributeCount}
	var triangle raster.Triangle
	for index := range polygon {
		// The polygon is a fan: vertex 0 stays, and each later one takes the place of the one before the last.
		vertex, corner := &polygon[index], 0
		if index > 0 {
			corner = 1 + index%2
		}
		position := geom.V(float32(vertex.position[0]), float32(vertex.position[1]), float32(vertex.position[2]))
		position.Z = -raster.Greater(-position.Z, a.frame.View.Near)
		a.frame.ProjectPoint(&triangle, corner, position)
		for attribute, values := range style.attributes[:style.attributeCount] {
			base := float64(values[0])
			part.attributes[attribute][corner] = float32(base + float64((float64(values[1])-base)*vertex.weights[0]) +
				float64((float64(values[2])-base)*vertex.weights[1]))
		}
		bounds := a.clipToFrame(triangle.ComputeBounds())
		if index >= 2 && !bounds.IsEmpty() && triangle.ComputeArea() != 0 {
			a.addTriangle(&triangle, bounds, &part)
		}
	}
}

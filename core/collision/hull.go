package collision

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
)

// MaxHullVertices bounds the cost of a query. A larger hull is simplified: the farthest points are kept first.
const MaxHullVertices = 1024

// Hull is an immutable convex polyhedron.
type Hull struct {
	vertices []Vector
	faces    []Face
	bounds   aabb
	isFlat   bool
}

// Face is a convex polygon of a Hull, in the plane Normal·x = Offset.
type Face struct {
	Normal Vector
	Offset float64
	// Indices refer to Hull.Vertices, counterclockwise from outside.
	Indices []int32
}

// NewHull returns the convex hull of points. Points that span no volume give a thin hull, for which IsFlat is true.
func NewHull(points []geom.Vec3) (*Hull, error) {
	if len(points) == 0 {
		return nil, errors.New("a convex hull needs at least 1 point, and has 0")
	}
	if err := checkVertices(points); err != nil {
		return nil, err
	}
	return buildHull(points), nil
}

// Vertices returns the hull's vertices, which must not be modified.
func (h *Hull) Vertices() []Vector { return h.vertices }

// Faces returns the hull's faces, with coplanar triangles merged. They must not be modified.
func (h *Hull) Faces() []Face { return h.faces }

// IsFlat reports whether the input points spanned no volume.
func (h *Hull) IsFlat() bool { return h.isFlat }

func findFarthestIndex(points []Vector, direction Vector) int {
	bestIndex, bestExtent := 0, -infinity
	for i, point := range points {
		if extent := point.Dot(direction); extent > bestExtent {
			bestIndex, bestExtent = i, extent
		}
	}
	return bestIndex
}

// buildHull is Quickhull.
func buildHull(input []geom.Vec3) *Hull {
	hull := &Hull{bounds: newAABB(VectorOf(input[0]), Vector{})}
	points := make([]Vector, len(input))
	for i, point := range input {
		points[i] = VectorOf(point)
		hull.bounds = hull.bounds.union(aabb{points[i], points[i]})
	}
	// The tolerance exceeds the rounding error of the single-precision input.
	tolerance := float64(2e-7 * max(hull.bounds.min.Abs().maxComponent(), hull.bounds.max.Abs().maxComponent(), 1e-3))
	findSupport := func(direction Vector) Vector { return points[findFarthestIndex(points, direction)] }
	var surface polytope
	for {
		flatDirection, hasVolume := surface.initialize(findSupport, func(Vector) {})
		if hasVolume {
			break
		}
		hull.isFlat = true
		for i := range len(points) {
			points = append(points, points[i].AddScaled(flatDirection, -4*tolerance))
		}
	}
	assignOutsidePoints(surface.faces, points, tolerance)
	for len(surface.vertices) < MaxHullVertices {
		farthest, height := Vector{}, 0.0
		for i := range surface.faces {
			if face := &surface.faces[i]; len(face.outside) > 0 && face.computeHeight(face.outside[0]) > height {
				farthest, height = face.outside[0], face.computeHeight(face.outside[0])
			}
		}
		if height == 0 {
			break
		}
		var firstNewFace int
		firstNewFace, points = surface.addVertex(farthest, points[:0])
		assignOutsidePoints(surface.faces[firstNewFace:], points, tolerance)
	}
	hull.bounds = hull.bounds.expand(float64(12 * tolerance))
	hull.mergeFaces(&surface, tolerance)
	return hull
}

func assignOutsidePoints(faces []polytopeFace, points []Vector, tolerance float64) {
	for _, point := range points {
		var best *polytopeFace
		bestHeight := tolerance
		for i := range faces {
			if height := faces[i].computeHeight(point); height > bestHeight {
				best, bestHeight = &faces[i], height
			}
		}
		if best == nil {
			continue
		}
		best.outside = append(best.outside, point)
		if bestHeight > best.computeHeight(best.outside[0]) {
			best.outside[len(best.outside)-1], best.outside[0] = best.outside[0], point
		}
	}
}

// mergeFaces groups the triangles by plane, largest first because its normal is the most accurate.
func (h *Hull) mergeFaces(surface *polytope, tolerance float64) {
	computeArea := func(face polytopeFace) float64 {
		vertices := surface.vertices
		a, b, c := vertices[face.indices[0]], vertices[face.indices[1]], vertices[face.indices[2]]
		return b.Sub(a).Cross(c.Sub(a)).Len()
	}
	triangles := surface.faces
	slices.SortStableFunc(triangles, func(a, b polytopeFace) int { return cmp.Compare(computeArea(b), computeArea(a)) })
	isMerged, hullIndices := make([]bool, len(triangles)), map[int32]int32{}
	for i := range triangles {
		if isMerged[i] {
			continue
		}
		seed := &triangles[i]
		isOffPlane := func(index int32) bool {
			return math.Abs(seed.computeHeight(surface.vertices[index])) > tolerance
		}
		var indices []int32
		for j := i; j < len(triangles); j++ {
			other := &triangles[j]
			if !isMerged[j] && other.normal.Dot(seed.normal) > 0.999 &&
				!slices.ContainsFunc(other.indices[:], isOffPlane) {
				isMerged[j] = true
				indices = append(indices, other.indices[:]...)
			}
		}
		indices = computeOutline(surface.vertices, indices, seed.normal)
		for corner, index := range indices {
			if _, isKnown := hullIndices[index]; !isKnown {
				hullIndices[index] = int32(len(h.vertices))
				h.vertices = append(h.vertices, surface.vertices[index])
			}
			indices[corner] = hullIndices[index]
		}
		if len(indices) >= 3 {
			h.faces = append(h.faces, Face{seed.normal, seed.offset, indices})
		}
	}
}

// computeOutline returns the convex polygon of coplanar vertices, counterclockwise about normal (monotone chain).
func computeOutline(vertices []Vector, indices []int32, normal Vector) []int32 {
	if len(indices) <= 3 {
		return indices
	}
	// An oblique sort axis keeps the collinear vertices of an axis-aligned edge in order despite rounding.
	side := normal.Perpendicular()
	axis := side.AddScaled(normal.Cross(side), 0.3719)
	slices.SortFunc(indices, func(a, b int32) int {
		return cmp.Or(cmp.Compare(vertices[a].Dot(axis), vertices[b].Dot(axis)), cmp.Compare(a, b))
	})
	indices = slices.Compact(indices)
	var outline []int32
	for range 2 {
		start := len(outline)
		for _, index := range indices {
			for len(outline) >= start+2 {
				a, b := vertices[outline[len(outline)-2]], vertices[outline[len(outline)-1]]
				if b.Sub(a).Cross(vertices[index].Sub(a)).Dot(normal) > 0 {
					break
				}
				outline = outline[:len(outline)-1]
			}
			outline = append(outline, index)
		}
		outline = outline[:len(outline)-1]
		slices.Reverse(indices)
	}
	return outline
}

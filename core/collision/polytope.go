package collision

import "slices"

// polytope is a convex triangulated surface that grows one vertex at a time. Hull construction and EPA share it.
type polytope struct {
	vertices []Vector
	faces    []polytopeFace
	horizon  [][2]int32
	epsilon  float64
}

type polytopeFace struct {
	indices [3]int32 // counterclockwise from outside
	normal  Vector
	offset  float64
	// outside lists the input points above the face, with the farthest first. EPA leaves it empty.
	outside []Vector
}

func (f *polytopeFace) computeHeight(point Vector) float64 { return f.normal.Dot(point) - f.offset }

// initialize builds a tetrahedron from support points, which it requests for its vertices 0 to 3 in turn through
// selectVertex. If the set has no volume, it returns false and a direction in which the set has no extent.
func (p *polytope) initialize(findSupport func(Vector) Vector, selectVertex func(Vector)) (Vector, bool) {
	p.vertices, p.faces = p.vertices[:0], p.faces[:0]
	base := findSupport(up)
	selectVertex(up)
	p.vertices = append(p.vertices, base)
	directions := []Vector{{X: 1}, {Y: 1}, {Z: 1}}
	for len(p.vertices) < 4 {
		var best, bestDirection Vector
		bestExtent := 0.0
		for _, axis := range directions {
			for _, direction := range [2]Vector{axis, axis.Negate()} {
				point := findSupport(direction)
				if extent := point.Sub(base).Dot(direction); extent > bestExtent {
					best, bestDirection, bestExtent = point, direction, extent
				}
			}
		}
		if len(p.vertices) == 1 {
			p.epsilon = float64(1e-13 * (bestExtent + base.Abs().maxComponent()))
		}
		if bestExtent <= 1e3*p.epsilon {
			return directions[len(directions)/2], false
		}
		selectVertex(bestDirection)
		p.vertices = append(p.vertices, best)
		edge := p.vertices[1].Sub(base)
		if len(p.vertices) == 2 {
			side := edge.Perpendicular()
			directions = append(directions[:0], side, edge.Cross(side).Unit())
		} else {
			directions = append(directions[:0], edge.Cross(p.vertices[2].Sub(base)).Unit())
		}
	}
	second, third := int32(1), int32(2)
	if directions[0].Dot(p.vertices[3].Sub(base)) > 0 {
		second, third = third, second
	}
	p.addFace(0, second, third)
	p.addFace(second, 0, 3)
	p.addFace(third, second, 3)
	p.addFace(0, third, 3)
	return Vector{}, true
}

func (p *polytope) addFace(a, b, c int32) {
	normal := p.vertices[b].Sub(p.vertices[a]).Cross(p.vertices[c].Sub(p.vertices[a])).Unit()
	offset := normal.Dot(p.vertices[a])
	p.faces = append(p.faces, polytopeFace{indices: [3]int32{a, b, c}, normal: normal, offset: offset})
}

// addVertex replaces the faces that point is above. It appends their outside points to orphans, and returns the
// index of the first new face.
func (p *polytope) addVertex(point Vector, orphans []Vector) (int, []Vector) {
	p.horizon = p.horizon[:0]
	for i := len(p.faces) - 1; i >= 0; i-- {
		face := &p.faces[i]
		if face.computeHeight(point) <= p.epsilon {
			continue
		}
		for corner, from := range face.indices {
			to := face.indices[(corner+1)%3]
			if twin := slices.Index(p.horizon, [2]int32{to, from}); twin >= 0 {
				p.horizon = slices.Delete(p.horizon, twin, twin+1)
			} else {
				p.horizon = append(p.horizon, [2]int32{from, to})
			}
		}
		orphans = append(orphans, face.outside...)
		*face = p.faces[len(p.faces)-1]
		p.faces = p.faces[:len(p.faces)-1]
	}
	firstNewFace := len(p.faces)
	p.vertices = append(p.vertices, point)
	for _, edge := range p.horizon {
		p.addFace(edge[0], edge[1], int32(len(p.vertices)-1))
	}
	return firstNewFace, orphans
}

package collision

import (
	"fmt"
	"math"
	"sync"

	"github.com/sequa-engine/sequa/core/geom"
)

// maxCoordinate keeps the products of coordinates and scales finite.
const maxCoordinate = 1e9

// Mesh is an immutable triangle mesh. Any number of objects and goroutines may share one.
type Mesh struct {
	vertices []geom.Vec3
	indices  []uint32
	bounds   geom.Bounds

	bvhOnce sync.Once
	nodes   []meshNode
	order   []uint32 // triangle indices, grouped by leaf

	closedOnce sync.Once
	isClosed   bool

	hullOnce sync.Once
	hull     *Hull
}

// meshNode is a leaf of the triangles order[first:first+count]. With a count of 0, its children are the nodes at
// first and first+1.
type meshNode struct {
	bounds       geom.Bounds
	first, count uint32
}

// NewMesh returns the mesh with three indices per triangle. It keeps both slices, which must not change afterward.
// The first query builds the bounding volume hierarchy.
func NewMesh(vertices []geom.Vec3, indices []uint32) (*Mesh, error) {
	if len(indices) == 0 || len(indices)%3 != 0 || len(indices) > math.MaxInt32 {
		return nil, fmt.Errorf("index count %d is not a positive multiple of 3 below 2^31", len(indices))
	}
	if err := checkVertices(vertices); err != nil {
		return nil, err
	}
	mesh := &Mesh{vertices: vertices, indices: indices, bounds: emptyBounds}
	for i, index := range indices {
		if uint64(index) >= uint64(len(vertices)) {
			return nil, fmt.Errorf("indices[%d] is %d, but the vertex count is %d", i, index, len(vertices))
		}
		includePoint(&mesh.bounds, vertices[index])
	}
	return mesh, nil
}

var emptyBounds = geom.Bounds{Min: splat(infinity).Vec3(), Max: splat(-infinity).Vec3()}

func checkVertices(vertices []geom.Vec3) error {
	for i, vertex := range vertices {
		if v := vertex.Abs(); !(v.X <= maxCoordinate && v.Y <= maxCoordinate && v.Z <= maxCoordinate) {
			return fmt.Errorf("vertex %d, %v, is not finite or is beyond ±%g", i, vertex.Array(), maxCoordinate)
		}
	}
	return nil
}

// Vertices returns the slice given to NewMesh.
func (m *Mesh) Vertices() []geom.Vec3 { return m.vertices }

// Indices returns the slice given to NewMesh.
func (m *Mesh) Indices() []uint32 { return m.indices }

// Bounds returns the bounds of the triangles.
func (m *Mesh) Bounds() geom.Bounds { return m.bounds }

// Hull returns the convex hull of the triangles. The first call builds it.
func (m *Mesh) Hull() *Hull {
	m.hullOnce.Do(func() {
		isUsed := make([]bool, len(m.vertices))
		var points []geom.Vec3
		for _, index := range m.indices {
			if !isUsed[index] {
				isUsed[index] = true
				points = append(points, m.vertices[index])
			}
		}
		m.hull = buildHull(points)
	})
	return m.hull
}

// IsClosed reports whether the triangles enclose a volume and face outward: every edge between two vertex indices
// occurs equally often in each direction, and the signed volume is positive.
func (m *Mesh) IsClosed() bool {
	m.closedOnce.Do(func() {
		// The hashes of opposite edges cancel, so this needs no edge table.
		var edgeBalance uint64
		volume, center := 0.0, VectorOf(m.bounds.Center())
		for triangle := range uint32(len(m.indices) / 3) {
			corners := m.indices[3*int(triangle):][:3]
			for i, from := range corners {
				edgeBalance += hashEdge(from, corners[(i+1)%3]) - hashEdge(corners[(i+1)%3], from)
			}
			a, b, c := m.getTriangle(triangle)
			volume += a.Sub(center).Dot(b.Sub(a).Cross(c.Sub(a)))
		}
		size := VectorOf(m.bounds.Size()).maxComponent()
		m.isClosed = edgeBalance == 0 && volume > 1e-9*size*size*size
	})
	return m.isClosed
}

func hashEdge(from, to uint32) uint64 {
	hash := uint64(from)<<32 | uint64(to)
	for range 3 {
		hash = (hash ^ hash>>29) * 0x9e3779b97f4a7c15
	}
	return hash ^ hash>>32
}

func (m *Mesh) getTriangle(index uint32) (a, b, c Vector) {
	corners := m.indices[3*int(index):][:3]
	return VectorOf(m.vertices[corners[0]]), VectorOf(m.vertices[corners[1]]), VectorOf(m.vertices[corners[2]])
}

func (m *Mesh) computeTriangleBounds(index uint32) geom.Bounds {
	corners := m.indices[3*int(index):][:3]
	a, b, c := &m.vertices[corners[0]], &m.vertices[corners[1]], &m.vertices[corners[2]]
	return geom.Bounds{
		Min: geom.Vec3{X: min(a.X, b.X, c.X), Y: min(a.Y, b.Y, c.Y), Z: min(a.Z, b.Z, c.Z)},
		Max: geom.Vec3{X: max(a.X, b.X, c.X), Y: max(a.Y, b.Y, c.Y), Z: max(a.Z, b.Z, c.Z)},
	}
}

func (m *Mesh) getNodes() []meshNode {
	m.bvhOnce.Do(m.buildBVH)
	return m.nodes
}

const (
	maxLeafTriangles = 2
	// Below maxSpatialDepth, nodes split by count, so that no tree is deeper than maxMeshDepth.
	maxSpatialDepth = 32
	maxMeshDepth    = 64
)

type buildItem struct {
	centroid [3]float32
	triangle uint32
}

// buildBVH splits at the middle of the longest axis, which builds several times faster than a surface area heuristic.
func (m *Mesh) buildBVH() {
	items := make([]buildItem, len(m.indices)/3)
	for i := range items {
		items[i] = buildItem{m.computeTriangleBounds(uint32(i)).Center().Array(), uint32(i)}
	}
	m.order = make([]uint32, 0, len(items))
	m.nodes = make([]meshNode, 1, 1+len(items)*5/4)
	m.buildNode(0, items, 0)
}

func (m *Mesh) buildNode(nodeIndex int, items []buildItem, depth int) {
	if len(items) <= maxLeafTriangles {
		leaf := meshNode{emptyBounds, uint32(len(m.order)), uint32(len(items))}
		for _, item := range items {
			m.order = append(m.order, item.triangle)
			for _, index := range m.indices[3*int(item.triangle):][:3] {
				includePoint(&leaf.bounds, m.vertices[index])
			}
		}
		m.nodes[nodeIndex] = leaf
		return
	}
	split := 0
	if depth < maxSpatialDepth {
		split = partitionItems(items)
	}
	if split == 0 || split == len(items) {
		split = len(items) / 2
	}
	first := len(m.nodes)
	m.nodes = append(m.nodes, meshNode{}, meshNode{})
	m.buildNode(first, items[:split], depth+1)
	m.buildNode(first+1, items[split:], depth+1)
	bounds := mergeBounds(&m.nodes[first].bounds, &m.nodes[first+1].bounds)
	m.nodes[nodeIndex] = meshNode{bounds: bounds, first: uint32(first)}
}

// partitionItems moves the items below the middle of the longest axis to the front, and returns their count.
func partitionItems(items []buildItem) int {
	low, high := geom.VecOf(items[0].centroid), geom.VecOf(items[0].centroid)
	for i := range items {
		c := &items[i].centroid
		low = geom.Vec3{X: selectMin(low.X, c[0]), Y: selectMin(low.Y, c[1]), Z: selectMin(low.Z, c[2])}
		high = geom.Vec3{X: selectMax(high.X, c[0]), Y: selectMax(high.Y, c[1]), Z: selectMax(high.Z, c[2])}
	}
	axis, extents := 0, high.Sub(low).Array()
	for other, extent := range extents {
		if extent > extents[axis] {
			axis = other
		}
	}
	middle, count := low.Lerp(high, 0.5).Array()[axis], 0
	for i := range items {
		if items[i].centroid[axis] < middle {
			items[i], items[count] = items[count], items[i]
			count++
		}
	}
	return count
}

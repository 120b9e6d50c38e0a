package level

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/gltf"
)

// Geometry is a mesh's triangles for collision. Vertices at equal positions are merged and are ordered by first use,
// so a change of normals, texture coordinates or materials does not change it.
type Geometry struct {
	Vertices []geom.Vec3
	// Indices has three distinct values per triangle, counterclockwise seen from the front. It is never empty.
	Indices []uint32
	Bounds  geom.Bounds
	// Mesh is the collision shape of the same data. All runs of a level share its lazily built BVH and hull.
	Mesh *collision.Mesh `sim:"-"`
}

// weldMesh sets the geometry to the triangles of mesh that have three distinct corners.
func (g *Geometry) weldMesh(mesh *gltf.Mesh) error {
	surfaces := mesh.Surfaces()
	indicesByPosition := make(map[[3]uint32]uint32, mesh.TriangleCount()/2)
	weldedIndices := make([][]uint32, len(surfaces)) // per source vertex: its welded index plus 1, or 0
	for index := range surfaces {
		weldedIndices[index] = make([]uint32, len(surfaces[index].Positions))
	}
	g.Indices = make([]uint32, 0, 3*mesh.TriangleCount())
	for _, span := range mesh.Spans {
		positions, welded := surfaces[span.Surface].Positions, weldedIndices[span.Surface]
		indices := surfaces[span.Surface].Indices[span.FirstIndex:][:span.IndexCount]
		for ; len(indices) > 0; indices = indices[3:] {
			a, b, c := positions[indices[0]], positions[indices[1]], positions[indices[2]]
			if a == b || b == c || c == a {
				continue
			}
			for _, index := range indices[:3] {
				if welded[index] == 0 {
					welded[index] = 1 + g.internVertex(positions[index], indicesByPosition)
				}
				g.Indices = append(g.Indices, welded[index]-1)
			}
		}
	}
	if len(g.Indices) == 0 {
		return fmt.Errorf(`all %d triangles are degenerate; set "collider" to "none"`, mesh.TriangleCount())
	}
	return g.createCollisionMesh()
}

func (g *Geometry) internVertex(position geom.Vec3, indicesByPosition map[[3]uint32]uint32) uint32 {
	var key [3]uint32
	for axis, value := range position.Array() {
		if value != 0 { // -0 gets the key of 0
			key[axis] = math.Float32bits(value)
		}
	}
	index, exists := indicesByPosition[key]
	if !exists {
		index = uint32(len(g.Vertices))
		indicesByPosition[key] = index
		g.Vertices = append(g.Vertices,
			geom.V(math.Float32frombits(key[0]), math.Float32frombits(key[1]), math.Float32frombits(key[2])))
	}
	return index
}

func (g *Geometry) createCollisionMesh() (err error) {
	g.Mesh, err = collision.NewMesh(g.Vertices, g.Indices)
	if err != nil {
		return err
	}
	g.Bounds = g.Mesh.Bounds()
	return nil
}

const vec3Bytes = 12

func appendVec3(out []byte, v geom.Vec3) []byte {
	for _, value := range v.Array() {
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(value))
	}
	return out
}

func decodeVec3(data []byte) (geom.Vec3, error) {
	var values [3]float32
	for axis := range values {
		values[axis] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*axis:]))
		if !(geom.Abs(values[axis]) <= asset.MaxMagnitude) {
			return geom.Vec3{}, fmt.Errorf("coordinate %v is not finite or is beyond ±%g",
				values[axis], asset.MaxMagnitude)
		}
	}
	return geom.VecOf(values), nil
}

// encode returns the two counts, the vertices, then each index as a varint difference from the same corner of the
// previous triangle. Those differences are small and repetitive, so they compress well.
func (g *Geometry) encode() []byte {
	out := make([]byte, 0, 8+vec3Bytes*len(g.Vertices)+2*len(g.Indices))
	out = binary.LittleEndian.AppendUint32(out, uint32(len(g.Vertices)))
	out = binary.LittleEndian.AppendUint32(out, uint32(len(g.Indices)/3))
	for _, vertex := range g.Vertices {
		out = appendVec3(out, vertex)
	}
	var previous [3]int64
	for position, index := range g.Indices {
		out = binary.AppendVarint(out, int64(index)-previous[position%3])
		previous[position%3] = int64(index)
	}
	return out
}

func (g *Geometry) decode(data []byte, maxTriangleCount int) (err error) {
	if len(data) < 8 {
		return errors.New("it has no header")
	}
	vertexCount, triangleCount := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
	data = data[8:]
	if triangleCount < 1 || triangleCount > maxTriangleCount || vec3Bytes*vertexCount+3*triangleCount > len(data) {
		return fmt.Errorf("%d vertices and %d triangles are invalid for %d bytes",
			vertexCount, triangleCount, len(data))
	}
	g.Vertices, g.Indices = make([]geom.Vec3, vertexCount), make([]uint32, 0, 3*triangleCount)
	for index := range g.Vertices {
		g.Vertices[index], err = decodeVec3(data[vec3Bytes*index:])
		if err != nil {
			return err
		}
	}
	data = data[vec3Bytes*vertexCount:]
	var corners [3]int64
	for triangle := range triangleCount {
		for corner := range corners {
			difference, byteCount := binary.Varint(data)
			corners[corner] += difference
			if byteCount <= 0 || corners[corner] < 0 || corners[corner] >= int64(vertexCount) {
				return fmt.Errorf("triangle %d has an invalid index for %d vertices", triangle, vertexCount)
			}
			data = data[byteCount:]
			g.Indices = append(g.Indices, uint32(corners[corner]))
		}
		if corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0] {
			return fmt.Errorf("triangle %d repeats an index: %v", triangle, corners)
		}
	}
	return g.createCollisionMesh()
}

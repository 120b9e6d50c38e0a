package extension

import (
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// trianglesPerPart is the size of the parts of a large surface. Each is a batch, which Godot can cull.
const trianglesPerPart = 1 << 14

// surfacePart is a range of triangles that are close in space, with their bounds in the mesh's space.
type surfacePart struct {
	indices []uint32
	bounds  geom.Bounds
}

// shouldSplit reports whether a surface is large enough for culling to save more than the extra draws cost.
func shouldSplit(surface *drawlist.Surface) bool { return len(surface.Indices)/3 > 2*trianglesPerPart }

func splitSurface(surface *drawlist.Surface) (parts []surfacePart) {
	for indices := range slices.Chunk(surface.SortedIndices(), 3*trianglesPerPart) {
		first := surface.Positions[indices[0]]
		bounds := geom.Bounds{Min: first, Max: first}
		for _, index := range indices {
			bounds = bounds.Including(surface.Positions[index])
		}
		parts = append(parts, surfacePart{indices, bounds})
	}
	return parts
}

// extractSurface returns the part's triangles with only the vertices that they use.
func (p *surfacePart) extractSurface(source *asset.Surface) *asset.Surface {
	var vertices []uint32
	indices, newIndices := make([]uint32, len(p.indices)), make(map[uint32]uint32, trianglesPerPart)
	for position, index := range p.indices {
		newIndex, found := newIndices[index]
		if !found {
			newIndex = uint32(len(vertices))
			newIndices[index], vertices = newIndex, append(vertices, index)
		}
		indices[position] = newIndex
	}
	return &asset.Surface{
		Positions: gatherValues(source.Positions, vertices), Normals: gatherValues(source.Normals, vertices),
		UVs: gatherValues(source.UVs, vertices), Colors: gatherValues(source.Colors, vertices), Indices: indices,
	}
}

// gatherValues returns nil for an absent attribute.
func gatherValues[T any](attribute []T, indices []uint32) []T {
	if len(attribute) == 0 {
		return nil
	}
	values := make([]T, len(indices))
	for position, index := range indices {
		values[position] = attribute[index]
	}
	return values
}

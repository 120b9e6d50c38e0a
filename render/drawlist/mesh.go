package drawlist

import (
	"math/bits"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
)

const (
	trianglesPerLeaf = 32
	// leavesPerPart is the granularity of frustum culling. A smaller part costs more as a draw than it saves.
	leavesPerPart = 16
)

// Mesh is a mesh asset with the data that culling needs. A List has one for each asset, so its address is a cache key.
type Mesh struct {
	Asset *asset.Mesh
	// Surfaces omits those with no triangles.
	Surfaces []Surface

	bounds      box
	objectCount int          // in the scene, in view or not
	groups      [2]MeshGroup // not mirrored, and mirrored
}

// Surface is a surface of a Mesh.
type Surface struct {
	*asset.Surface
	// Index is the position in Asset.Surfaces().
	Index int

	bounds        box
	sortedIndices []uint32
	// nodes is a complete binary tree of bounding boxes in heap order, from index 1. A leaf bounds consecutive
	// triangles of sortedIndices. It is built on first use.
	nodes []box
}

// IndexRange is a range of Surface.SortedIndices.
type IndexRange struct{ Start, End int }

func newMesh(source *asset.Mesh) *Mesh {
	mesh := &Mesh{Asset: source, bounds: newBox(source.Bounds())}
	surfaces := source.Surfaces()
	for index := range surfaces {
		surface := Surface{Surface: &surfaces[index], Index: index, bounds: mesh.bounds}
		if len(surface.Indices) == 0 {
			continue
		}
		if len(surfaces) > 1 {
			surface.bounds = newBox(computeBounds(surface.Positions, surface.Indices))
		}
		mesh.Surfaces = append(mesh.Surfaces, surface)
	}
	return mesh
}

// computeBounds compares directly, since min and max cost more for their handling of NaN.
func computeBounds(positions []geom.Vec3, indices []uint32) geom.Bounds {
	low := positions[indices[0]].Array()
	high := low
	for _, index := range indices {
		for axis, value := range positions[index].Array() {
			if value < low[axis] {
				low[axis] = value
			} else if value > high[axis] {
				high[axis] = value
			}
		}
	}
	return geom.Bounds{Min: geom.VecOf(low), Max: geom.VecOf(high)}
}

// IsBlended reports whether the surface's material is transparent.
func (s *Surface) IsBlended() bool { return s.Material.AlphaMode == asset.Blend }

// IsCulledInParts reports whether AppendVisibleRanges can return less than all of a surface that is in view.
func (s *Surface) IsCulledInParts() bool { return len(s.Indices) > 3*trianglesPerLeaf*leavesPerPart }

// SortedIndices returns the surface's triangles, ordered so that those that are close in space are consecutive.
func (s *Surface) SortedIndices() []uint32 {
	if s.nodes == nil {
		s.buildTree()
	}
	return s.sortedIndices
}

// AppendVisibleRanges appends the ranges of SortedIndices that may be in view when the surface is drawn for instance.
func (s *Surface) AppendVisibleRanges(ranges []IndexRange, instance *MeshInstance, view *View) []IndexRange {
	frustum := view.computeFrustum()
	return s.appendRangesIn(ranges, new(frustum.toLocalSpace(&instance.Matrix)), leavesPerPart)
}

// appendRangesIn appends the ranges that may intersect volume, without descending below minLeafCount leaves.
func (s *Surface) appendRangesIn(ranges []IndexRange, volume *convexVolume, minLeafCount int) []IndexRange {
	indexCount, firstRange := len(s.SortedIndices()), len(ranges)
	for node := 1; node > 0; {
		level := bits.Len(uint(node)) - 1
		leafCount := len(s.nodes) / 2 >> level
		start := (node - 1<<level) * leafCount * 3 * trianglesPerLeaf
		end := min(start+leafCount*3*trianglesPerLeaf, indexCount)
		if start >= indexCount {
			break
		}
		switch intersects, isInside := volume.classifyBox(&s.nodes[node]); {
		case !intersects:
		case !isInside && leafCount > minLeafCount:
			node *= 2
			continue
		case len(ranges) > firstRange && ranges[len(ranges)-1].End == start:
			ranges[len(ranges)-1].End = end
		default:
			ranges = append(ranges, IndexRange{start, end})
		}
		// Ascend while the node is a right child, then move to the right sibling. The root's parent is 0.
		node >>= bits.TrailingZeros(^uint(node))
		if node > 0 {
			node++
		}
	}
	return ranges
}

func (s *Surface) buildTree() {
	s.sortedIndices = s.Indices
	if s.IsCulledInParts() && !s.IsBlended() { // the order of blended triangles is visible, so it is kept
		s.sortedIndices = s.sortByMortonCode()
	}
	const indicesPerLeaf = 3 * trianglesPerLeaf
	leafCount := 1 << bits.Len(uint((len(s.Indices)-1)/indicesPerLeaf))
	bounds := make([]geom.Bounds, 2*leafCount)
	for leaf := range leafCount {
		node, start := leafCount+leaf, leaf*indicesPerLeaf
		if start < len(s.Indices) {
			bounds[node] = computeBounds(s.Positions, s.sortedIndices[start:min(start+indicesPerLeaf, len(s.Indices))])
		} else {
			bounds[node] = bounds[node-1]
		}
	}
	s.nodes = make([]box, len(bounds))
	for node := len(bounds) - 1; node > 0; node-- {
		if node < leafCount {
			bounds[node] = bounds[2*node].Including(bounds[2*node+1].Min).Including(bounds[2*node+1].Max)
		}
		s.nodes[node] = newBox(bounds[node])
	}
}

// sortByMortonCode returns the triangles along a Z-order curve through their centroids, by radix sort.
func (s *Surface) sortByMortonCode() []uint32 {
	const bitsPerAxis, cellCount = 10, 1 << 10
	var interleaved [cellCount]uint64
	for cell := 1; cell < cellCount; cell++ {
		interleaved[cell] = interleaved[cell>>1]<<3 | uint64(cell&1)
	}
	// The cells are cubes, so that the parts of a flat terrain are compact.
	half := s.bounds.half
	corner, scale := s.bounds.center.Sub(half), cellCount/(2*max(half.X, half.Y, half.Z, 1e-20))
	quantize := func(value float32) uint64 { return interleaved[int(geom.Clamp(value, 0, cellCount-1))] }
	keys := make([]uint64, len(s.Indices)/3) // the Morton code, then the triangle's number
	for triangle := range keys {
		indices := s.Indices[3*triangle:]
		sum := s.Positions[indices[0]].Add(s.Positions[indices[1]]).Add(s.Positions[indices[2]])
		cell := sum.Scale(1.0 / 3).Sub(corner).Scale(scale)
		keys[triangle] = (quantize(cell.X)<<2|quantize(cell.Y)<<1|quantize(cell.Z))<<32 | uint64(triangle)
	}
	scratch := make([]uint64, len(keys))
	for shift := 32; shift < 32+3*bitsPerAxis; shift += bitsPerAxis {
		var offsets [cellCount + 1]uint32
		for _, key := range keys {
			offsets[key>>shift%cellCount+1]++
		}
		for digit := range cellCount {
			offsets[digit+1] += offsets[digit]
		}
		for _, key := range keys {
			digit := key >> shift % cellCount
			scratch[offsets[digit]] = key
			offsets[digit]++
		}
		keys, scratch = scratch, keys
	}
	sorted := make([]uint32, 0, len(s.Indices))
	for _, key := range keys {
		indices := s.Indices[3*int(uint32(key)):]
		sorted = append(sorted, indices[0], indices[1], indices[2])
	}
	return sorted
}

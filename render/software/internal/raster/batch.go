package raster

import (
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
)

// Triangle is a clipped and projected triangle with a nonzero area, in either winding.
type Triangle struct {
	// X and Y are in subsamples from the center of the top left sample.
	X, Y     [3]int32
	Nearness [3]float32
	// Material is an index into Batch.Materials, or NoMaterial.
	Material int32
	// Value is written to the samples of a triangle with NoMaterial. For any other, it is the index in
	// Batch.Attributes of the triangle's first attribute.
	Value Value
}

// NoMaterial marks an opaque triangle whose samples all have one value.
const NoMaterial = -1

// ComputeArea returns twice the signed area in square subsamples. It is positive if the triangle looks clockwise.
func (t *Triangle) ComputeArea() int64 {
	return int64(t.X[1]-t.X[0])*int64(t.Y[2]-t.Y[0]) - int64(t.X[2]-t.X[0])*int64(t.Y[1]-t.Y[0])
}

// ComputeBounds returns the samples whose centers are in the triangle's bounding box.
func (t *Triangle) ComputeBounds() Rectangle {
	const roundUp = 1<<SubsampleBits - 1
	return Rectangle{
		(min(t.X[0], t.X[1], t.X[2]) + roundUp) >> SubsampleBits,
		(min(t.Y[0], t.Y[1], t.Y[2]) + roundUp) >> SubsampleBits,
		max(t.X[0], t.X[1], t.X[2])>>SubsampleBits + 1, max(t.Y[0], t.Y[1], t.Y[2])>>SubsampleBits + 1,
	}
}

// MaterialKind selects a shader, and with it the attributes that a triangle has.
type MaterialKind uint8

// The kinds of material.
const (
	// MeshMaterial has the brightness; then U and V if there is a Texture; then RGBA if HasVertexColors.
	MeshMaterial MaterialKind = iota
	// GridMaterial has the position on a box's face in meters, along its two axes.
	GridMaterial
	// ShadowMaterial has the Offset, Sharpness and Darkness of a drawlist.ShadowVertex.
	ShadowMaterial
)

// MaxAttributeCount is the most attributes that a material has.
const MaxAttributeCount = 7

// Material is how a triangle's samples are shaded.
type Material struct {
	Kind            MaterialKind
	HasVertexColors bool
	// IsBlended draws over the opaque surfaces and writes no depth. HasAlpha multiplies Color.A by the alpha of the
	// texture and the vertices.
	IsBlended, HasAlpha bool
	// AlphaThreshold, if positive, discards the samples where the alpha of the texture and the vertices is less.
	AlphaThreshold float32
	Label          Value
	// Color is linear. Levels is its encoded form, which for a grid includes the brightness.
	Color   scene.Color
	Levels  Levels
	Sampler Sampler
	// ShadowHalfSize excludes the rounded corners.
	ShadowHalfSize     [2]float32
	ShadowCornerRadius float32
}

// Reference identifies a triangle of a batch, or if negative the shape of the frame at index ^Reference.
type Reference = int32

// Batch is a consecutive part of a frame's geometry, sorted into tiles. One thread fills it.
type Batch struct {
	Triangles []Triangle
	Materials []Material
	// Attributes has the values of one attribute at a triangle's three vertices.
	Attributes [][3]float32

	entries []binEntry
	// The references of tile i are references[offsets[i]:offsets[i+1]].
	offsets    []int32
	references []Reference
	_          [64]byte // keeps the slices that two threads append to in separate cache lines
}

type binEntry struct {
	tileIndex int32
	reference Reference
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() {
	b.Triangles, b.Materials, b.Attributes = b.Triangles[:0], b.Materials[:0], b.Attributes[:0]
	b.entries = b.entries[:0]
}

// AddToTiles adds reference to each tile that overlaps bounds, which must be within the frame and not empty.
func (b *Batch) AddToTiles(frame *Frame, bounds Rectangle, reference Reference) {
	firstColumn, lastColumn := uint32(bounds.Left)/TileWidth, uint32(bounds.Right-1)/TileWidth
	for row := uint32(bounds.Top) / TileHeight; row <= uint32(bounds.Bottom-1)/TileHeight; row++ {
		for column := firstColumn; column <= lastColumn; column++ {
			b.entries = append(b.entries, binEntry{int32(row*uint32(frame.ColumnCount) + column), reference})
		}
	}
}

// SortByTile is a counting sort, so each tile's references keep the order in which they were added.
func (b *Batch) SortByTile(tileCount int) {
	offsets := slices.Grow(b.offsets[:0], tileCount+2)[:tileCount+2]
	clear(offsets)
	for _, entry := range b.entries {
		offsets[entry.tileIndex+2]++
	}
	for index := 2; index < len(offsets); index++ {
		offsets[index] += offsets[index-1]
	}
	references := slices.Grow(b.references[:0], len(b.entries))[:len(b.entries)]
	for _, entry := range b.entries {
		references[offsets[entry.tileIndex+1]] = entry.reference
		offsets[entry.tileIndex+1]++
	}
	b.offsets, b.references = offsets, references
}

// GetReferences returns what a tile shows of the batch, after SortByTile.
func (b *Batch) GetReferences(tileIndex int) []Reference {
	return b.references[b.offsets[tileIndex]:b.offsets[tileIndex+1]]
}

// Package raster defines the data that the geometry stage of the software adapter passes to its kernels.
//
// Depth is stored as nearness, which is linear in screen space and greater for a nearer point: 1/depth in a
// perspective view, and -depth in an orthographic one.
package raster

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// The size of a tile in samples. Its depth and value planes take half of a 32 KB cache.
const (
	TileWidth  = 64
	TileHeight = 32
)

// MaxLaneCount is the width of the widest vector. Every narrower width divides it.
const MaxLaneCount = 8

// Kernels is one thread's instance of the vector code, with its scratch memory.
type Kernels interface {
	// ProjectVertices transforms, projects and lights the vertices of a cluster.
	ProjectVertices(frame *Frame, transform *Transform, input *Vertices, output *ProjectedVertices)
	// DrawTile draws one tile into frame.Images. Tiles are numbered row by row.
	DrawTile(frame *Frame, tileIndex int)
}

// Frame is one pass over a scene: for the color buffer, or for any of the other three.
type Frame struct {
	View drawlist.View
	// Width and Height are in samples. If IsSupersampled, a pixel is the mean of 2 by 2 samples.
	Width, Height           int32
	ColumnCount, RowCount   int
	IsColor, IsSupersampled bool
	Projection              Projection
	Light                   Light
	// Background is the value of a sample that shows no object.
	Background Value
	Shapes     []Shape
	// Batches are drawn in order, so the image does not depend on where the geometry was divided.
	Batches []Batch
	// Labels is indexed by Value when IsColor is false.
	Labels []Label
	// Images has the pixels of each buffer to write, and nil for the others.
	Images [adapter.Instance + 1][]byte
}

// Value is what a sample shows. In a color pass it is an RGBA pixel, which is negative since its alpha is 255, or
// the index of a triangle that has not been shaded yet. Otherwise it is an index into Frame.Labels.
type Value = int32

// Label is what the semantic and instance buffers show of an object.
type Label struct {
	ID    scene.ID
	Class int32
}

// ToNearness converts a depth in meters.
func (f *Frame) ToNearness(depth float32) float32 {
	if f.View.Orthographic {
		return -depth
	}
	return 1 / depth
}

// Rectangle is the samples from Left and Top up to, and not including, Right and Bottom.
type Rectangle struct{ Left, Top, Right, Bottom int32 }

// IsEmpty reports whether the rectangle has no sample.
func (r Rectangle) IsEmpty() bool { return r.Left >= r.Right || r.Top >= r.Bottom }

// Area returns the number of samples in a rectangle that is not empty.
func (r Rectangle) Area() int32 { return (r.Right - r.Left) * (r.Bottom - r.Top) }

// Shape is a primitive in view space, which the kernels ray-cast.
type Shape struct {
	scene.Shape
	Center   geom.Vec3
	Rotation geom.Quat
	// Color is linear. In a color pass, an alpha below 1 blends.
	Color scene.Color
	Label Value
	// Bounds contains every sample that the shape covers, and none of them has a nearness above MaxNearness.
	Bounds      Rectangle
	MaxNearness float32
}

package raster

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/drawlist"
)

const (
	// SubsampleBits is the precision to which vertices are snapped.
	SubsampleBits = 8
	// GuardBand is how far from the image's center, in subsamples, a vertex can be without clipping. An edge
	// function then changes by less than 2^31 across a tile.
	GuardBand = 1 << (14 + SubsampleBits)
	// NeedsClipping is the X of a projected vertex that is before the near plane or outside the guard band.
	NeedsClipping = math.MinInt32
	// MaxClusterVertexCount is the most vertices that ProjectVertices takes.
	MaxClusterVertexCount = 768
)

// Projection converts from view space to subsamples.
type Projection struct {
	// Focal is View.Focal in subsamples.
	Focal            float32
	CenterX, CenterY int32
}

// NewProjection returns the projection of view.
func NewProjection(view *drawlist.View) Projection {
	const scale = 1 << SubsampleBits
	return Projection{view.Focal * scale, int32(view.HalfWidth*scale) - scale/2, int32(view.HalfHeight*scale) - scale/2}
}

// ProjectPoint sets one vertex of triangle from a point in view space that needs no clipping. It rounds exactly as
// Kernels.ProjectVertices does, so that a clipped triangle meets its unclipped neighbors.
func (f *Frame) ProjectPoint(triangle *Triangle, corner int, point geom.Vec3) {
	nearness, scale := f.ToNearness(-point.Z), f.Projection.Focal
	if !f.View.Orthographic {
		scale = geom.Mul(scale, nearness)
	}
	snap := func(value float32) int32 {
		return int32(math.Floor(float64(geom.Clamp(geom.Mul(value, scale), -1.01*GuardBand, 1.01*GuardBand) + 0.5)))
	}
	triangle.X[corner], triangle.Y[corner] = f.Projection.CenterX+snap(point.X), f.Projection.CenterY-snap(point.Y)
	triangle.Nearness[corner] = nearness
}

// Transform converts a mesh's positions and normals to view space.
type Transform struct {
	Position drawlist.Matrix
	// Normal is used if HasNormals, and has no Origin.
	Normal     drawlist.Matrix
	HasNormals bool
}

// VertexBlock has the X, Y and Z of consecutive vertices.
type VertexBlock [3][MaxLaneCount]float32

// Vertices is the vertices of a cluster. Normals is empty or as long as Positions.
type Vertices struct{ Positions, Normals []VertexBlock }

// ProjectedVertices is the result of Kernels.ProjectVertices.
type ProjectedVertices struct {
	X, Y     [MaxClusterVertexCount]int32
	Nearness [MaxClusterVertexCount]float32
	// ViewSpace has the X, Y and Z of the positions.
	ViewSpace [3][MaxClusterVertexCount]float32
	// Brightness has that of the front side, then that of the back side.
	Brightness [2][MaxClusterVertexCount]float32
}

// GetPosition returns a vertex in view space.
func (p *ProjectedVertices) GetPosition(index uint16) geom.Vec3 {
	return geom.V(p.ViewSpace[0][index], p.ViewSpace[1][index], p.ViewSpace[2][index])
}

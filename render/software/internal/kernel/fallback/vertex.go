// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback

import (
	"unsafe"

	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

const (
	vectorsPerBlock   = raster.MaxLaneCount / laneCount
	vectorsPerCluster = raster.MaxClusterVertexCount / laneCount
)

// vertexBlock and projectedVertices have the layouts of their namesakes in package raster.
type (
	vertexBlock       [3][vectorsPerBlock]floats
	projectedVertices struct {
		x, y       [vectorsPerCluster]ints
		nearness   [vectorsPerCluster]floats
		viewSpace  [3][vectorsPerCluster]floats
		brightness [2][vectorsPerCluster]floats
	}
)

// matrixVectors has the columns of a matrix with each element in every lane. In local variables they would not fit
// the registers, and the compiler spills a scalar that awaits its broadcast with a slow SSE instruction.
type matrixVectors [4][3]floats

func (m *matrixVectors) load(matrix *drawlist.Matrix) {
	columns := (*[4][3]float32)(unsafe.Pointer(matrix))
	for index := range columns {
		column := &columns[index]
		m[index][0], m[index][1], m[index][2] = splat(column[0]), splat(column[1]), splat(column[2])
	}
}

func loadVertices(blocks []raster.VertexBlock, index uint) (x, y, z floats) {
	block := (*vertexBlock)(unsafe.Pointer(&blocks[index/vectorsPerBlock]))
	return block[0][index%vectorsPerBlock], block[1][index%vectorsPerBlock], block[2][index%vectorsPerBlock]
}

// ProjectVertices implements raster.Kernels.
func (w *worker) ProjectVertices(
	frame *raster.Frame, transform *raster.Transform, input *raster.Vertices, output *raster.ProjectedVertices,
) {
	projected := (*projectedVertices)(unsafe.Pointer(output))
	w.projectPositions(frame, transform, input.Positions, projected)
	if transform.HasNormals {
		w.lightVertices(&frame.Light, transform, input.Normals, projected)
	}
}

func (w *worker) projectPositions(
	frame *raster.Frame, transform *raster.Transform, positions []raster.VertexBlock, output *projectedVertices,
) {
	m := &w.matrix
	m.load(&transform.Position)
	focal, near, guardBand := splat(frame.Projection.Focal), splat(frame.View.Near), splat(raster.GuardBand)
	centerX, centerY := splatInt(frame.Projection.CenterX), splatInt(frame.Projection.CenterY)
	needsClipping, isOrthographic := splatInt(raster.NeedsClipping), frame.View.Orthographic
	for index := range uint(len(positions)) * vectorsPerBlock {
		localX, localY, localZ := loadVertices(positions, index)
		x := computeDot(localX, localY, localZ, m[0][0], m[1][0], m[2][0]).Add(m[3][0])
		y := computeDot(localX, localY, localZ, m[0][1], m[1][1], m[2][1]).Add(m[3][1])
		z := computeDot(localX, localY, localZ, m[0][2], m[1][2], m[2][2]).Add(m[3][2])
		output.viewSpace[0][index], output.viewSpace[1][index], output.viewSpace[2][index] = x, y, z
		depth, nearness, scale := w.zero.Sub(z), z, focal
		if !isOrthographic {
			nearness = w.one.Div(depth)
			scale = focal.Mul(nearness)
		}
		x, y = x.Mul(scale), y.Mul(scale)
		isInside := depth.GreaterEqual(near).And(guardBand.GreaterEqual(w.abs(x))).And(guardBand.GreaterEqual(w.abs(y)))
		output.x[index] = centerX.Add(x.Add(w.half).Floor().ConvertToInt32()).IfElse(isInside, needsClipping)
		output.y[index], output.nearness[index] = centerY.Sub(y.Add(w.half).Floor().ConvertToInt32()), nearness
	}
	endVectorCode()
}

func (w *worker) lightVertices(
	light *raster.Light, transform *raster.Transform, normals []raster.VertexBlock, output *projectedVertices,
) {
	m := &w.matrix
	m.load(&transform.Normal)
	skyX, skyY, skyZ := splat(light.Sky.X), splat(light.Sky.Y), splat(light.Sky.Z)
	sunX, sunY, sunZ := splat(light.Sun.X), splat(light.Sun.Y), splat(light.Sun.Z)
	ambient, minLengthSquared := splat(light.Ambient), splat(1e-30)
	for index := range uint(len(normals)) * vectorsPerBlock {
		localX, localY, localZ := loadVertices(normals, index)
		x := computeDot(localX, localY, localZ, m[0][0], m[1][0], m[2][0])
		y := computeDot(localX, localY, localZ, m[0][1], m[1][1], m[2][1])
		z := computeDot(localX, localY, localZ, m[0][2], m[1][2], m[2][2])
		inverseLength := w.one.Div(computeDot(x, y, z, x, y, z).Max(minLengthSquared).Sqrt())
		sky := computeDot(x, y, z, skyX, skyY, skyZ).Mul(inverseLength)
		sun := computeDot(x, y, z, sunX, sunY, sunZ).Mul(inverseLength)
		output.brightness[0][index] = ambient.Add(sky).Add(sun.Max(w.zero))
		output.brightness[1][index] = ambient.Sub(sky).Sub(sun.Min(w.zero))
	}
	endVectorCode()
}

// Package kernel has the vector code of the software adapter. It is written once, on the types of lanes_*.go, and
// builds as AVX2, NEON or scalar code. All three give the same bits, by these rules:
//
//   - A lane's result depends on its sample's coordinates alone. isAnySet may only skip work that has no effect.
//   - Only correctly rounded operations are used: no fused multiply-add and no approximate reciprocal.
//   - Min, Max and ConvertToInt32 get finite values that are in range, in the lanes that count.
//
// A function has either scalar floating-point code or vector code. One with vector code ends with endVectorCode.
package kernel

//go:generate go test -run TestFallbackPackageIsCurrent -update

import (
	"unsafe"

	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

const (
	tileSampleCount = raster.TileWidth * raster.TileHeight
	columnCount     = raster.TileWidth / laneCount // vectors in a row
	vectorCount     = tileSampleCount / laneCount
	// minAreaForTileTest is the area in samples from which a primitive is first tested against the tile as a whole.
	minAreaForTileTest = 768
	// maxDeferredCount is the number of unshaded triangles at which a tile shades them.
	maxDeferredCount = 1024
)

// A plane has one value for each sample of a tile, row by row.
type (
	floatPlane [vectorCount]floats
	intPlane   [vectorCount]ints
)

// fragmentSet is a set of a tile's samples.
type fragmentSet struct {
	masks   [vectorCount]mask
	indices [vectorCount]uint16 // of the vectors that have a sample in the set
	count   uint
	_       [56]byte // keeps the next field aligned
}

func (s *fragmentSet) listIndices() []uint16 { return s.indices[:s.count] }

// add takes a vector that is not in the set. It has no branch, since one on lanes would often be mispredicted.
func (s *fragmentSet) add(index uint, lanes mask) {
	s.masks[index%vectorCount], s.indices[s.count%vectorCount] = lanes, uint16(index)
	s.count += toCount(isAnySet(lanes))
}

func toCount(condition bool) uint {
	if condition {
		return 1
	}
	return 0
}

// include adds samples to a set whose masks are clear for every vector that is not in it. lanes must have one set.
func (s *fragmentSet) include(index uint16, lanes mask) {
	previous := s.masks[index%vectorCount]
	if !isAnySet(previous) {
		s.indices[s.count%vectorCount] = index
		s.count++
	}
	s.masks[index%vectorCount] = previous.Or(lanes)
}

func (s *fragmentSet) merge(other *fragmentSet) {
	for _, index := range other.listIndices() {
		s.include(index, other.masks[index%vectorCount])
	}
	endVectorCode()
}

// clearMasks empties the set, and prepares it for include.
func (s *fragmentSet) clearMasks() {
	var none mask
	for _, index := range s.listIndices() {
		s.masks[index%vectorCount] = none
	}
	s.count = 0
	endVectorCode()
}

// deferredTriangle is a triangle that passed the depth test in the tile, and is shaded once all opaque ones have.
type deferredTriangle struct {
	triangle *raster.Triangle
	batch    *raster.Batch
	bounds   raster.Rectangle
}

// worker implements raster.Kernels. Its vectors come first, where they are aligned.
type worker struct {
	// nearness and values are the depth buffer and the visibility buffer.
	nearness floatPlane
	values   intPlane
	// selection is the visible samples of the current primitive, and fragmentNearness their nearness.
	selection        fragmentSet
	fragmentNearness floatPlane
	// pending is the samples of the current material that await shading. The planes after it are shader inputs.
	pending               fragmentSet
	brightness            floatPlane
	colors                [4]floatPlane
	u, v, mipmapLevels    floatPlane
	redBlues, greenAlphas intPlane
	// blended is the samples under a transparent surface. Their color is transmittance times the opaque color,
	// plus layers, in linear light.
	blended       fragmentSet
	layers        [3]floatPlane
	transmittance floatPlane
	gather        gatherBuffer
	matrix        matrixVectors
	gridColumns   [columnCount]gridColumn
	constants

	frame *raster.Frame
	// left and top locate the tile in the frame. width and height are those of its part that is in the frame.
	left, top, width, height int32
	// minNearness is a lower bound of the depth buffer. drawnArea counts samples tested since it was computed.
	minNearness float32
	drawnArea   int32
	triangle    triangleSetup
	ray         raySetup
	deferred    []deferredTriangle
}

// constants are vectors that kernels load, since the compiler would build them again in each iteration.
type constants struct {
	zero, half, one, maxLevel floats
	byteMask, evenBytes       ints
	absoluteMask, opaqueAlpha ints
	laneIndices, minusOne     ints
	columnX                   [columnCount]floats
	rowY                      [raster.TileHeight]floats
}

// New returns the kernels of one thread. The CPU must have InstructionSet.
func New() raster.Kernels {
	w := &worker{deferred: make([]deferredTriangle, 0, maxDeferredCount)}
	for lane := range int32(laneCount) {
		toInt32s(&w.laneIndices, 1)[lane] = lane
	}
	w.zero, w.half, w.one, w.maxLevel = splat(0), splat(0.5), splat(1), splat(255)
	w.minusOne = splatInt(-1)
	w.byteMask, w.evenBytes = splatInt(0xff), splatInt(0x00ff00ff)
	w.absoluteMask, w.opaqueAlpha = splatInt(1<<31-1), splatInt(raster.OpaqueAlpha)
	for column := range w.columnX {
		w.columnX[column] = w.laneIndices.Add(splatInt(int32(column * laneCount))).ConvertToFloat32()
	}
	for row := range w.rowY {
		w.rowY[row] = splatInt(int32(row)).ConvertToFloat32()
	}
	for index := range w.transmittance {
		w.transmittance[index] = w.one
	}
	endVectorCode()
	return w
}

// toInt32s returns the lanes of count consecutive vectors.
func toInt32s(first *ints, count int) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(first)), count*laneCount)
}

func (c *constants) abs(value floats) floats { return fromBits(toBits(value).And(c.absoluteMask)) }

func (c *constants) saturate(value floats) floats { return value.Max(c.zero).Min(c.one) }

// getCoordinates returns the coordinates within the tile of the samples of a vector.
func (c *constants) getCoordinates(index uint16) (x, y floats) {
	return c.columnX[index%columnCount], c.rowY[index/columnCount%raster.TileHeight]
}

// DrawTile implements raster.Kernels.
func (w *worker) DrawTile(frame *raster.Frame, tileIndex int) {
	w.frame = frame
	w.left = int32(tileIndex % frame.ColumnCount * raster.TileWidth)
	w.top = int32(tileIndex / frame.ColumnCount * raster.TileHeight)
	w.width, w.height = min(frame.Width-w.left, raster.TileWidth), min(frame.Height-w.top, raster.TileHeight)
	w.minNearness, w.drawnArea = frame.ToNearness(frame.View.Far), 0
	w.clearTile()
	for index := range frame.Batches {
		batch := &frame.Batches[index]
		for _, reference := range batch.GetReferences(tileIndex) {
			if w.drawnArea >= tileSampleCount {
				w.updateMinNearness()
			}
			if reference < 0 {
				w.drawShape(&frame.Shapes[^reference])
			} else {
				w.drawTriangle(&batch.Triangles[reference], batch)
			}
		}
	}
	w.shadeDeferredTriangles()
	if w.blended.count > 0 {
		w.compositeLayers()
	}
	w.writeImages()
}

func (w *worker) clearTile() {
	nearness, background := splat(w.minNearness), splatInt(w.frame.Background)
	for index := 0; index < vectorCount; index += 2 {
		w.nearness[index], w.nearness[index+1] = nearness, nearness
		w.values[index], w.values[index+1] = background, background
	}
	endVectorCode()
}

// updateMinNearness is the coarse level of the depth buffer: a primitive behind it is rejected for the whole tile.
func (w *worker) updateMinNearness() {
	even, odd := w.nearness[0], w.nearness[1]
	for index := range uint(w.height) * columnCount / 2 {
		even, odd = even.Min(w.nearness[2*index%vectorCount]), odd.Min(w.nearness[(2*index+1)%vectorCount])
	}
	w.fragmentNearness[0] = even.Min(odd)
	endVectorCode()
	lanes := (*[laneCount]float32)(unsafe.Pointer(&w.fragmentNearness[0]))
	w.minNearness, w.drawnArea = lanes[0], 0
	for _, nearness := range lanes {
		if nearness < w.minNearness {
			w.minNearness = nearness
		}
	}
}

// toTileBounds returns the part of bounds that is in the tile, relative to the tile. It is widened to whole vectors
// of the widest kind, so that every build tests the same samples.
func (w *worker) toTileBounds(bounds raster.Rectangle) raster.Rectangle {
	const alignment = raster.MaxLaneCount - 1
	return raster.Rectangle{
		Left: max(bounds.Left-w.left, 0) &^ alignment, Top: max(bounds.Top-w.top, 0),
		Right:  (min(bounds.Right-w.left, w.width) + alignment) &^ alignment,
		Bottom: min(bounds.Bottom-w.top, w.height),
	}
}

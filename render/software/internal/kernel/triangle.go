package kernel

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// edgeFunction is origin + x*stepX + y*stepY, with x and y from the corner of the triangle's bounds. It is exact,
// and negative for a sample that is outside the edge.
type edgeFunction struct{ origin, stepX, stepY int32 }

// linearFunction is origin + x*stepX + y*stepY, with x and y from the corner of the tile.
type linearFunction struct{ origin, stepX, stepY float32 }

func (f *linearFunction) computeTileMaximum() float32 {
	return f.origin + raster.Greater(geom.Mul(f.stepX, raster.TileWidth), 0) +
		raster.Greater(geom.Mul(f.stepY, raster.TileHeight), 0)
}

// triangleSetup is the current triangle within the current tile.
type triangleSetup struct {
	bounds raster.Rectangle
	edges  [3]edgeFunction
	// hasEdges is false if the triangle covers all of bounds.
	hasEdges bool
	nearness linearFunction
	// weights are the barycentric weights of vertices 1 and 2 in screen space, in the order of linearFunction.
	weights [2][3]float64
}

// setUpEdges reports whether the triangle may cover a sample of the bounds.
func (w *worker) setUpEdges(triangle *raster.Triangle) bool {
	setup := &w.triangle
	left, top := (w.left+setup.bounds.Left)<<raster.SubsampleBits, (w.top+setup.bounds.Top)<<raster.SubsampleBits
	lastX, lastY := int64(setup.bounds.Right-setup.bounds.Left-1), int64(setup.bounds.Bottom-setup.bounds.Top-1)
	sign := triangle.ComputeArea()>>63 | 1
	startX, startY := triangle.X[2], triangle.Y[2]
	setup.hasEdges = false
	for corner := range 3 {
		endX, endY := triangle.X[corner], triangle.Y[corner]
		stepX, stepY := sign*int64(startY-endY), sign*int64(endX-startX)
		// A sample exactly on an edge belongs to the triangle on its right, or under it if the edge is horizontal.
		tieBreaker := (stepX<<32 + stepY) >> 63
		origin := (stepX*int64(left-startX) + stepY*int64(top-startY) + tieBreaker) >> raster.SubsampleBits
		if origin+max(stepX*lastX, 0)+max(stepY*lastY, 0) < 0 {
			return false
		}
		setup.edges[corner] = edgeFunction{} // for an edge with all of bounds inside it, whose origin could overflow
		if origin+min(stepX*lastX, 0)+min(stepY*lastY, 0) < 0 {
			setup.edges[corner], setup.hasEdges = edgeFunction{int32(origin), int32(stepX), int32(stepY)}, true
		}
		startX, startY = endX, endY
	}
	return true
}

// setUpWeights works in float64, since the tile can be thousands of samples from a vertex on the near plane.
func (w *worker) setUpWeights(triangle *raster.Triangle) {
	x1, y1 := int64(triangle.X[1]-triangle.X[0]), int64(triangle.Y[1]-triangle.Y[0])
	x2, y2 := int64(triangle.X[2]-triangle.X[0]), int64(triangle.Y[2]-triangle.Y[0])
	x, y := int64(w.left<<raster.SubsampleBits-triangle.X[0]), int64(w.top<<raster.SubsampleBits-triangle.Y[0])
	inverseArea, setup := 1/float64(x1*y2-x2*y1), &w.triangle
	perSample := inverseArea * (1 << raster.SubsampleBits)
	first, second := &setup.weights[0], &setup.weights[1]
	first[0], first[1], first[2] = float64(x*y2-y*x2)*inverseArea, float64(y2)*perSample, float64(-x2)*perSample
	second[0], second[1], second[2] = float64(y*x1-x*y1)*inverseArea, float64(-y1)*perSample, float64(x1)*perSample
	base := float64(triangle.Nearness[0])
	setup.nearness = setup.combineWeights(base, float64(triangle.Nearness[1])-base, float64(triangle.Nearness[2])-base)
}

// combineWeights returns the function that is base at vertex 0, and more by these differences at vertices 1 and 2.
func (s *triangleSetup) combineWeights(base, difference1, difference2 float64) linearFunction {
	first, second := &s.weights[0], &s.weights[1]
	return linearFunction{
		float32(float64(first[0]*difference1) + float64(second[0]*difference2) + base),
		float32(float64(first[1]*difference1) + float64(second[1]*difference2)),
		float32(float64(first[2]*difference1) + float64(second[2]*difference2)),
	}
}

func (w *worker) drawTriangle(triangle *raster.Triangle, batch *raster.Batch) {
	var material *raster.Material
	if triangle.Material != raster.NoMaterial {
		material = &batch.Materials[triangle.Material]
	}
	isShadow := material != nil && material.Kind == raster.ShadowMaterial
	if limit := w.minNearness; !isShadow &&
		triangle.Nearness[0] < limit && triangle.Nearness[1] < limit && triangle.Nearness[2] < limit {
		return
	}
	if isShadow || material != nil && material.IsBlended || len(w.deferred) == maxDeferredCount {
		w.shadeDeferredTriangles()
	}
	setup := &w.triangle
	setup.bounds = w.toTileBounds(triangle.ComputeBounds())
	if !w.setUpEdges(triangle) {
		return
	}
	w.setUpWeights(triangle)
	switch {
	case !isShadow && setup.bounds.Area() >= minAreaForTileTest && setup.nearness.computeTileMaximum() < w.minNearness:
	case material == nil:
		w.rasterizeTriangle(triangle.Value, true)
	case isShadow:
		w.addShadowBias()
		if w.rasterizeTriangle(0, false) {
			w.drawShadow(triangle, batch.Attributes[triangle.Value:], material)
		}
	case material.IsBlended || material.AlphaThreshold > 0:
		if w.rasterizeTriangle(0, false) {
			w.interpolateMeshAttributes(triangle, batch.Attributes[triangle.Value:], material)
			w.shadeMesh(&w.selection, material)
		}
	default:
		if w.rasterizeTriangle(int32(len(w.deferred)), true) {
			w.deferred = append(w.deferred, deferredTriangle{triangle, batch, setup.bounds})
		}
	}
}

// addShadowBias moves a decal in front of its receiver by more than the snapping and rounding of either.
func (w *worker) addShadowBias() {
	nearness := &w.triangle.nearness
	slope := max(math.Abs(float64(nearness.stepX)), math.Abs(float64(nearness.stepY)))
	roundingBias := float64(math.Abs(float64(nearness.origin)) * 4e-6)
	nearness.origin += float32(float64(slope*drawlist.ShadowDepthBias) + roundingBias)
}

// rasterizeTriangle reports whether any sample is covered and passes the depth test. If isOpaque it writes their
// nearness and value; otherwise it makes them the selection.
func (w *worker) rasterizeTriangle(value raster.Value, isOpaque bool) bool {
	setup := &w.triangle
	a, b, c, hasEdges := &setup.edges[0], &setup.edges[1], &setup.edges[2], setup.hasEdges
	downA, downB, downC := splatInt(a.stepY), splatInt(b.stepY), splatInt(c.stepY)
	stepY, values := splat(setup.nearness.stepY), splatInt(value)
	firstColumn, top := uint(setup.bounds.Left)/laneCount, uint(setup.bounds.Top)
	var visibleLanes mask
	w.selection.count = 0
	// Columns are the outer loop since a tile has fewer of them, and a small triangle only one or two.
	for column := firstColumn; column < uint(setup.bounds.Right)/laneCount; column++ {
		offsets := w.laneIndices.Add(splatInt(int32(column-firstColumn) * laneCount))
		edgeA := splatInt(a.origin).Add(splatInt(a.stepX).Mul(offsets))
		edgeB := splatInt(b.origin).Add(splatInt(b.stepX).Mul(offsets))
		edgeC := splatInt(c.origin).Add(splatInt(c.stepX).Mul(offsets))
		x := w.columnX[column%columnCount]
		columnNearness := splat(setup.nearness.origin).Add(x.Mul(splat(setup.nearness.stepX)))
		y, end := w.rowY[top%raster.TileHeight], min(uint(setup.bounds.Bottom)*columnCount, vectorCount)
		for index := top*columnCount + column; index < end; index += columnCount {
			nearness, stored := columnNearness.Add(y.Mul(stepY)), w.nearness[index]
			lanes := nearness.GreaterEqual(stored)
			if hasEdges {
				lanes = lanes.And(edgeA.Or(edgeB).Or(edgeC).Greater(w.minusOne))
				edgeA, edgeB, edgeC = edgeA.Add(downA), edgeB.Add(downB), edgeC.Add(downC)
			}
			y, visibleLanes = y.Add(w.one), visibleLanes.Or(lanes)
			if isOpaque {
				w.nearness[index] = nearness.IfElse(lanes, stored)
				w.values[index] = values.IfElse(lanes, w.values[index])
			} else {
				w.fragmentNearness[index] = nearness
				w.selection.add(index, lanes)
			}
		}
	}
	isVisible := isAnySet(visibleLanes)
	endVectorCode()
	if isOpaque && isVisible {
		w.drawnArea += setup.bounds.Area()
	}
	return isVisible
}

// selectByValue makes the samples within bounds that have a value the selection, and reports whether there are any.
func (w *worker) selectByValue(value raster.Value, bounds raster.Rectangle) bool {
	values, count := splatInt(value), uint(0)
	// The shaders follow this order. By columns, their many planes would compete for the same few cache sets.
	firstColumn, endColumn := uint(bounds.Left)/laneCount, uint(bounds.Right)/laneCount
	for row := uint(bounds.Top); row < uint(bounds.Bottom); row++ {
		end := min(row*columnCount+endColumn, vectorCount)
		for index := row*columnCount + firstColumn; index < end; index++ {
			lanes := w.values[index].Equal(values)
			w.selection.masks[index], w.selection.indices[count%vectorCount] = lanes, uint16(index)
			count += toCount(isAnySet(lanes))
		}
	}
	w.selection.count = count
	endVectorCode()
	return count > 0
}

// shadeDeferredTriangles shades each sample of the visibility buffer that refers to a triangle. The samples of
// consecutive triangles of one material are shaded together, so that small triangles fill whole vectors.
func (w *worker) shadeDeferredTriangles() {
	var pendingMaterial *raster.Material
	for index := range w.deferred {
		entry := &w.deferred[index]
		material := &entry.batch.Materials[entry.triangle.Material]
		attributes := entry.batch.Attributes[entry.triangle.Value:]
		if material.Kind == raster.GridMaterial {
			w.drawGrid(entry, int32(index), attributes, material)
			continue
		}
		if !w.selectByValue(int32(index), entry.bounds) {
			continue
		}
		w.setUpWeights(entry.triangle)
		if material != pendingMaterial {
			w.shadePending(pendingMaterial)
			pendingMaterial = material
		}
		w.interpolateMeshAttributes(entry.triangle, attributes, material)
		w.pending.merge(&w.selection)
	}
	w.shadePending(pendingMaterial)
	w.deferred = w.deferred[:0]
}

func (w *worker) shadePending(material *raster.Material) {
	if w.pending.count > 0 {
		w.shadeMesh(&w.pending, material)
		w.pending.clearMasks()
	}
}

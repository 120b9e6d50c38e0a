package debuggl

import (
	"image"
	"slices"

	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// mixedPass is the last pass. It takes shapes of any kind, which bounds the number of draws.
const mixedPass = 32 * int32(kindCount)

// transparentQueue groups transparent primitives into passes of one kind each. A tile needs its own shapes in
// order, but tiles need no order among themselves.
type transparentQueue struct {
	// passes are drawn in order. The one at index i has shapes of the kind i % kindCount.
	passes [mixedPass + 1][]tileInstance

	lastPasses []int32 // by tile: the last pass that draws in it
	coverages  []drawlist.TileCoverage
}

// build fills the passes from primitives in drawing order. One that is at most spriteLimit pixels in radius is
// drawn as one point.
func (q *transparentQueue) build(
	items []drawlist.TransparentItem, tiles *drawlist.TileGrid, view *drawlist.View, spriteLimit float32,
) {
	for index := range q.passes {
		q.passes[index] = q.passes[index][:0]
	}
	tileCount := tiles.ColumnCount * tiles.RowCount
	q.lastPasses = slices.Grow(q.lastPasses[:0], tileCount)[:tileCount]
	clear(q.lastPasses)
	var instance shapeInstance
	for index := range items {
		item := &items[index].Item
		instance.setFromItem(item, adapter.Color)
		if item.PixelRadius <= spriteLimit {
			pass := q.reservePass(tiles.FindTiles(item, view), tiles.ColumnCount, getShapeKind(item))
			q.passes[pass] = append(q.passes[pass], tileInstance{shapeInstance: instance})
			continue
		}
		q.coverages = tiles.AppendCoverage(q.coverages[:0], item, view, false)
		for _, coverage := range q.coverages {
			pass := findPass(q.lastPasses[coverage.Tile], getShapeKind(item))
			q.lastPasses[coverage.Tile] = pass
			q.passes[pass] = append(q.passes[pass], newTileInstance(&instance, tiles, coverage.Tile))
		}
	}
}

// reservePass returns the first pass of that kind that is not before the last pass of any tile in area.
func (q *transparentQueue) reservePass(area image.Rectangle, columnCount int, kind shapeKind) int32 {
	pass := int32(0)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		pass = max(pass, slices.Max(q.lastPasses[row*columnCount:][area.Min.X:area.Max.X]))
	}
	pass = findPass(pass, kind)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			q.lastPasses[row*columnCount+column] = pass
		}
	}
	return pass
}

// findPass returns the first pass of that kind at or after earliest.
func findPass(earliest int32, kind shapeKind) int32 {
	const count = int32(kindCount)
	return min(earliest+(int32(kind)-earliest%count+count)%count, mixedPass)
}

package debuggl

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// The radii on screen up to which a shape is drawn as one point.
const (
	maxBoxSpriteRadius   = 14   // in pixels
	maxRoundSpriteRadius = 1.25 // in tiles
)

// opaqueQueue groups opaque primitives by how they are drawn. On a software driver, the setup of one GL primitive
// costs as much as dozens of pixels. So a small shape is one point, ray-cast in the fragment shader; a large round
// one is such a point for each tile in which it is visible; and a large box is its three visible faces. All three
// give the exact outline.
type opaqueQueue struct {
	sprites               [kindCount][]shapeInstance
	tileInstances         [kindCount][]tileInstance
	plainBoxes, gridBoxes []shapeInstance
	tiles                 drawlist.TileGrid
	// roundSpriteLimit and boxSpriteLimit are radii in pixels.
	roundSpriteLimit, boxSpriteLimit float32

	buffer     adapter.Buffer
	hasGrid    bool
	largeItems []drawlist.Item
	largeOrder []largeItemEntry
	coverages  []drawlist.TileCoverage
}

type largeItemEntry struct {
	depth       float32
	index       int32
	coverageEnd int
}

// reset empties the queue. maxPointSize is the side in pixels of the largest point that GL draws.
func (q *opaqueQueue) reset(view *drawlist.View, buffer adapter.Buffer, hasGrid bool, maxPointSize float32) {
	for kind := range kindCount {
		q.sprites[kind], q.tileInstances[kind] = q.sprites[kind][:0], q.tileInstances[kind][:0]
	}
	q.plainBoxes, q.gridBoxes, q.largeItems = q.plainBoxes[:0], q.gridBoxes[:0], q.largeItems[:0]
	q.buffer, q.hasGrid = buffer, hasGrid
	q.tiles.Reset(view, maxPointSize)
	// Perspective enlarges a shape at the image's edge beyond its PixelRadius, by up to the view's margin.
	maxRadius := (min(maxPointSize/2, view.HalfWidth, view.HalfHeight) - 1) / max(view.MarginX, view.MarginY) / 1.5
	q.boxSpriteLimit = min(maxBoxSpriteRadius, maxRadius)
	q.roundSpriteLimit = min(maxRoundSpriteRadius*float32(q.tiles.Side), maxRadius)
}

func (q *opaqueQueue) add(item *drawlist.Item) {
	switch {
	case item.PixelRadius > q.roundSpriteLimit:
		q.largeItems = append(q.largeItems, *item)
	case item.Shape.Round || item.PixelRadius <= q.boxSpriteLimit:
		kind := getShapeKind(item)
		q.sprites[kind] = appendInstance(q.sprites[kind], item, q.buffer)
	default:
		q.addBox(item)
	}
}

func (q *opaqueQueue) addBox(item *drawlist.Item) {
	if q.hasGrid && drawlist.HasGrid(item.Shape.Half) {
		q.gridBoxes = appendInstance(q.gridBoxes, item, q.buffer)
	} else {
		q.plainBoxes = appendInstance(q.plainBoxes, item, q.buffer)
	}
}

// cullLargeItems queues the large items that are not occluded. It visits them from near to far, so that most
// occluders are known before what they hide.
func (q *opaqueQueue) cullLargeItems(view *drawlist.View) {
	q.largeOrder, q.coverages = q.largeOrder[:0], q.coverages[:0]
	for index := range q.largeItems {
		q.largeOrder = append(q.largeOrder, largeItemEntry{depth: -q.largeItems[index].Center.Z, index: int32(index)})
	}
	slices.SortFunc(q.largeOrder, func(a, b largeItemEntry) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(a.index, b.index))
	})
	for position, entry := range q.largeOrder {
		q.coverages = q.tiles.AppendCoverage(q.coverages, &q.largeItems[entry.index], view, true)
		q.largeOrder[position].coverageEnd = len(q.coverages)
	}
	start := 0
	for _, entry := range q.largeOrder {
		q.addLargeItem(&q.largeItems[entry.index], q.coverages[start:entry.coverageEnd])
		start = entry.coverageEnd
	}
}

func (q *opaqueQueue) addLargeItem(item *drawlist.Item, coverages []drawlist.TileCoverage) {
	var instance shapeInstance
	instance.setFromItem(item, q.buffer)
	kind := getShapeKind(item)
	for _, coverage := range coverages {
		if q.tiles.IsOccluded(coverage) {
			continue
		}
		if kind == boxKind {
			q.addBox(item)
			return
		}
		q.tileInstances[kind] = append(q.tileInstances[kind], newTileInstance(&instance, &q.tiles, coverage.Tile))
	}
}

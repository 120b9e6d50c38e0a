package drawlist

import (
	"image"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
)

const (
	// depthMargin is how much farther an item must be to count as occluded, so that rounding never occludes one.
	depthMargin = 1.002
	// maxTileCount balances the cost of a tile against the pixels that it saves.
	maxTileCount = 2000
)

// TileGrid is occlusion culling for primitives: it divides the image into squares and finds those in which an item
// may be visible. That matters to a ray caster, whose pixels cost the same whether they hit, miss or are occluded.
type TileGrid struct {
	Side, ColumnCount, RowCount int

	origin         image.Point // the grid is centered on the image
	occluderDepths []float64   // by tile: the depth past which opaque items occlude everything
	cornerDepths   []float64
}

// TileCoverage is a tile in which an item may be visible.
type TileCoverage struct {
	Tile     int32
	minDepth float64
}

// Reset removes all occluders, and selects a tile side from 16 to 64 pixels that is at most maxSide.
func (g *TileGrid) Reset(view *View, maxSide float32) {
	width, height := int(2*view.HalfWidth), int(2*view.HalfHeight)
	g.Side = 16
	for g.Side < 64 && width*height > maxTileCount*g.Side*g.Side && float32(2*g.Side) <= maxSide {
		g.Side *= 2
	}
	g.ColumnCount, g.RowCount = (width+g.Side-1)/g.Side, (height+g.Side-1)/g.Side
	g.origin = image.Pt((width-g.ColumnCount*g.Side)/2, (height-g.RowCount*g.Side)/2)
	tileCount := g.ColumnCount * g.RowCount
	g.occluderDepths = slices.Grow(g.occluderDepths[:0], tileCount)[:tileCount]
	for index := range g.occluderDepths {
		g.occluderDepths[index] = infinity
	}
}

// TileCenter returns a tile's center in pixels, from the top left of the image. It can be on the image's edge.
func (g *TileGrid) TileCenter(tile int32) image.Point {
	column, row := int(tile)%g.ColumnCount, int(tile)/g.ColumnCount
	return g.origin.Add(image.Pt(column*g.Side+g.Side/2, row*g.Side+g.Side/2))
}

// IsOccluded reports whether the occluders added so far hide an item in that tile.
func (g *TileGrid) IsOccluded(coverage TileCoverage) bool {
	return coverage.minDepth > g.occluderDepths[coverage.Tile]*depthMargin
}

// FindTiles returns the columns and rows of the tiles that contain an item's bounding rectangle.
func (g *TileGrid) FindTiles(item *Item, view *View) image.Rectangle {
	bounds, _ := view.computeScreenBounds(item)
	return g.toTileRectangle(bounds)
}

func (g *TileGrid) toTileRectangle(bounds screenBounds) image.Rectangle {
	toTile := func(pixel float32, origin int) int {
		return int(geom.Clamp((pixel-float32(origin))/float32(g.Side), 0, 1e4))
	}
	tiles := image.Rect(toTile(bounds.left, g.origin.X), toTile(bounds.top, g.origin.Y),
		toTile(bounds.right, g.origin.X)+1, toTile(bounds.bottom, g.origin.Y)+1)
	return tiles.Intersect(image.Rect(0, 0, g.ColumnCount, g.RowCount))
}

// AppendCoverage appends the tiles in which a primitive may be visible. An opaque one then becomes an occluder.
func (g *TileGrid) AppendCoverage(coverages []TileCoverage, item *Item, view *View, isOpaque bool) []TileCoverage {
	bounds, halfDepth := view.computeScreenBounds(item)
	tiles, caster := g.toTileRectangle(bounds), NewRayCaster(item, view)
	side, halfSide, stride := float64(g.Side), float64(g.Side/2), tiles.Dx()+1
	minDepth := float64(-item.Center.Z - halfDepth)
	maxDepth := float64(min((halfDepth-item.Center.Z)*depthMargin, view.Far))
	g.cornerDepths = resize(g.cornerDepths, stride*(tiles.Dy()+1)) // 0 until computed
	for row := tiles.Min.Y; row < tiles.Max.Y; row++ {
		for column := tiles.Min.X; column < tiles.Max.X; column++ {
			coverage := TileCoverage{int32(row*g.ColumnCount + column), minDepth}
			if g.IsOccluded(coverage) {
				continue
			}
			x, y := float64(g.origin.X+column*g.Side), float64(g.origin.Y+row*g.Side)
			coverage.minDepth = max(caster.ComputeMinDepth(x+halfSide, y+halfSide, halfSide), minDepth)
			if coverage.minDepth > maxDepth || g.IsOccluded(coverage) {
				continue
			}
			coverages = append(coverages, coverage)
			if !isOpaque || coverage.minDepth < float64(view.Near) {
				continue
			}
			// A convex shape that covers a tile's corners covers all of it, and is farthest at one of them.
			farthest, occluderDepth := 0.0, &g.occluderDepths[coverage.Tile]
			for corner := 0; corner < 4 && farthest < *occluderDepth; corner++ {
				depth := &g.cornerDepths[(row-tiles.Min.Y+corner>>1)*stride+column-tiles.Min.X+corner&1]
				if *depth == 0 {
					*depth = caster.computeDepth(x+mul(side, float64(corner&1)), y+mul(side, float64(corner>>1)))
				}
				farthest = max(farthest, *depth)
				if *depth <= 0 {
					farthest = infinity
				}
			}
			if farthest < *occluderDepth && farthest < float64(view.Far) {
				*occluderDepth = farthest
			}
		}
	}
	return coverages
}

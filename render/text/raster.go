package text

import (
	"image"
	"image/draw"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// maxRasterSide is the size up to which package vector uses integers. Above it, pixels would depend on the CPU.
const maxRasterSide = 512

// rasterizeSegments returns the coverage of a TrueType outline within bounds.
func rasterizeSegments(segments sfnt.Segments, bounds image.Rectangle) *image.Alpha {
	mask := image.NewAlpha(bounds)
	var rasterizer vector.Rasterizer
	for top := bounds.Min.Y; top < bounds.Max.Y; top += maxRasterSide {
		for left := bounds.Min.X; left < bounds.Max.X; left += maxRasterSide {
			tile := image.NewAlpha(image.Rect(left, top, left+maxRasterSide, top+maxRasterSide).Intersect(bounds))
			rasterizer.Reset(tile.Rect.Dx(), tile.Rect.Dy())
			addSegments(&rasterizer, segments, fixed.P(left, top), 4+bounds.Dy()/16)
			rasterizer.Draw(tile, tile.Rect, image.Opaque, image.Point{})
			draw.Draw(mask, tile.Rect, tile, tile.Rect.Min, draw.Src)
		}
	}
	return mask
}

// addSegments divides each segment into stepCount lines with integer arithmetic, since the rasterizer's own
// curves use multiplications that some CPUs fuse.
func addSegments(rasterizer *vector.Rasterizer, segments sfnt.Segments, origin fixed.Point26_6, stepCount int) {
	var start fixed.Point26_6
	for _, segment := range segments {
		control, end := segment.Args[0].Sub(origin), segment.Args[0].Sub(origin)
		if segment.Op == sfnt.SegmentOpQuadTo {
			end = segment.Args[1].Sub(origin)
		}
		if segment.Op == sfnt.SegmentOpMoveTo {
			rasterizer.MoveTo(float32(end.X)/64, float32(end.Y)/64)
			start = end
			continue
		}
		for step := 1; step <= stepCount; step++ {
			t, u := int64(step), int64(stepCount-step)
			evaluate := func(a, b, c fixed.Int26_6) float32 {
				return float32(u*u*int64(a)+2*u*t*int64(b)+t*t*int64(c)) / float32(64*stepCount*stepCount)
			}
			rasterizer.LineTo(evaluate(start.X, control.X, end.X), evaluate(start.Y, control.Y, end.Y))
		}
		start = end
	}
}

// dilateMask returns the maximum of mask over a disc of that radius.
func dilateMask(mask *image.Alpha, radius int) *image.Alpha {
	dilated := image.NewAlpha(mask.Rect.Inset(-radius))
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			// The interior of the disc adds nothing, since a stroke is wider than the radius.
			if squared := dx*dx + dy*dy; squared > radius*radius+radius || squared < radius*radius-radius {
				continue
			}
			for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
				row := dilated.Pix[dilated.PixOffset(mask.Rect.Min.X+dx, y+dy):]
				for x, coverage := range mask.Pix[mask.PixOffset(mask.Rect.Min.X, y):][:mask.Rect.Dx()] {
					row[x] = max(row[x], coverage)
				}
			}
		}
	}
	return dilated
}

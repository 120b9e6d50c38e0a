package findings

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/pngfile"
)

const (
	mapPixelCount = 250_000
	maxMapSide    = 2000
	// maxMapMargin is how much of the level is shown around the cells and findings, in meters.
	maxMapMargin = 12
	// mapHeadroom is how far above the highest of them the view starts, so that a roof does not hide the level.
	mapHeadroom = 2
)

// levelMap is a view of a level from above, in meters. Y is the world's Z.
type levelMap struct {
	X, Y, Width, Height float32
	png                 []byte
}

func (s *Set) computeMapBounds(run *sim.Sim) geom.Bounds {
	var points []geom.Vec3
	for _, cell := range s.Coverage {
		points = append(points, geom.V(float32(cell[0]), float32(cell[1]), float32(cell[2])))
	}
	for _, entry := range s.Entries {
		if entry.Position != nil && entry.LevelPath == "" {
			points = append(points, convertPosition(entry.Position))
		}
	}
	if len(points) == 0 {
		points = append(points, geom.Vec3{})
	}
	bounds := geom.Bounds{Min: points[0], Max: points[0]}
	for _, point := range points {
		bounds = bounds.Including(point)
	}
	margin, padding := geom.V(maxMapMargin, 0, maxMapMargin), geom.V(2, mapHeadroom, 2)
	limit := geom.Bounds{Min: bounds.Min.Sub(margin), Max: bounds.Max.Add(margin)}
	for _, object := range run.Scene().Objects() {
		if extent, exists := run.World().Bounds(object.ID); exists {
			bounds = bounds.Including(clampPoint(extent.Min, limit)).Including(clampPoint(extent.Max, limit))
		}
	}
	return geom.Bounds{Min: bounds.Min.Sub(padding), Max: bounds.Max.Add(padding)}
}

func clampPoint(point geom.Vec3, limit geom.Bounds) geom.Vec3 {
	low, high := limit.Min, limit.Max
	return geom.V(min(max(point.X, low.X), high.X), min(max(point.Y, low.Y), high.Y), min(max(point.Z, low.Z), high.Z))
}

// drawMap casts a ray down for each pixel, so it shows what collides and needs no renderer. Higher is brighter.
func drawMap(run *sim.Sim, bounds geom.Bounds) (levelMap, error) {
	const maxDepth = 50 // below the lowest cell
	size := bounds.Max.Sub(bounds.Min)
	pixelSize := max(geom.Sqrt(size.X*size.Z/mapPixelCount), max(size.X, size.Z)/maxMapSide)
	pixels := image.NewRGBA(image.Rect(0, 0, int(size.X/pixelSize)+1, int(size.Z/pixelSize)+1))
	filter, corner := sim.Filter{Ignore: run.FindPlayer(0)}, geom.V(bounds.Min.X, bounds.Max.Y, bounds.Min.Z)
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			origin := corner.Add(geom.V(float32(x)+0.5, 0, float32(y)+0.5).Scale(pixelSize))
			pixel := color.RGBA{16, 19, 24, 255}
			if hit, isHit := run.World().CastRay(origin, geom.V(0, -1, 0), size.Y+maxDepth, filter); isHit {
				light := max(1-0.75*hit.Distance/size.Y, 0.15) * (0.6 + 0.4*geom.Abs(hit.Normal.Y))
				encode := func(linear float32) uint8 {
					return uint8(255 * math.Pow(float64((0.1+0.6*min(max(linear, 0), 1))*light), 1/2.2))
				}
				surface := run.Scene().Object(hit.ID).Color
				pixel = color.RGBA{encode(surface.R), encode(surface.G), encode(surface.B), 255}
			}
			pixels.SetRGBA(x, y, pixel)
		}
	}
	var file bytes.Buffer
	err := pngfile.Encode(&file, pixels)
	width, height := float32(pixels.Rect.Dx())*pixelSize, float32(pixels.Rect.Dy())*pixelSize
	return levelMap{bounds.Min.X, bounds.Min.Z, width, height, file.Bytes()}, err
}

// formatCellPath returns an SVG path that covers the cells as seen from above, with one rectangle for each row of them.
func formatCellPath(cells [][3]int32) string {
	cells = slices.Clone(cells)
	for index := range cells {
		cells[index][1] = 0
	}
	cells = explore.SortCells(cells)
	var path strings.Builder
	for start, end := 0, 1; start < len(cells); start, end = end, end+1 {
		for end < len(cells) && cells[end] == [3]int32{cells[start][0], 0, cells[end-1][2] + 1} {
			end++
		}
		fmt.Fprintf(&path, "M%.1f %.1fh1v%dh-1z", float64(cells[start][0])-0.5, float64(cells[start][2])-0.5, end-start)
	}
	return path.String()
}

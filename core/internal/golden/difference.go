package golden

import (
	"image"
	"image/color"
	"image/draw"
)

var (
	differenceColor = color.RGBA{230, 0, 40, 255}
	outlineColor    = color.RGBA{0, 70, 220, 255}
)

// drawDifference colors and outlines the differing pixels, over a light grayscale copy of background.
func drawDifference(background *image.RGBA, states []pixelState) *image.RGBA {
	width, height := background.Rect.Dx(), background.Rect.Dy()
	result := image.NewRGBA(image.Rect(0, 0, width, height))
	// Outlines follow a coarse grid, so that neighboring ones merge. The grid scales with the image, so that they
	// stay visible in a thumbnail.
	cellSize := max(max(width, height)/80, 4)
	differingCells := map[image.Point]bool{}
	for y := range height {
		row := getRow(background, y)
		for x := range width {
			pixel := getPixel(row, x)
			gray := uint8(190 + (int(pixel[0])+2*int(pixel[1])+int(pixel[2]))/16)
			pixelColor := color.RGBA{gray, gray, gray, 255}
			if states[y*width+x] == pixelDiffers {
				pixelColor = differenceColor
				differingCells[image.Pt(x/cellSize, y/cellSize)] = true
			}
			result.SetRGBA(x, y, pixelColor)
		}
	}
	drawOutline(result, differingCells, cellSize)
	return result
}

// drawOutline draws a border one cell away from the given cells of a grid.
func drawOutline(target *image.RGBA, cells map[image.Point]bool, cellSize int) {
	enclosedCells := map[image.Point]bool{}
	for cell := range cells {
		for index := range 9 {
			enclosedCells[cell.Add(image.Pt(index%3-1, index/3-1))] = true
		}
	}
	fill, thickness := image.NewUniform(outlineColor), cellSize/4
	for cell := range enclosedCells {
		bounds := image.Rect(0, 0, cellSize, cellSize).Add(cell.Mul(cellSize))
		for index := range 9 {
			if offset := image.Pt(index%3-1, index/3-1); !enclosedCells[cell.Add(offset)] {
				neighborBounds := bounds.Add(offset.Mul(cellSize))
				draw.Draw(target, bounds.Inset(-thickness).Intersect(neighborBounds), fill, image.Point{}, draw.Src)
			}
		}
	}
}

package golden

import (
	"bytes"
	"image"
)

const (
	// channelTolerance is how many of a channel's 255 levels two drivers may differ by.
	channelTolerance = 8
	// minClusterSize is how many connected outliers fail a frame. An object 6 pixels across that moves by 3 leaves
	// more. It is no fraction of the image, which would hide small objects in large images.
	minClusterSize = 6
	// minOutlierCount is how many outliers fail a frame wherever they are, as many tiny objects or a thin wire leave.
	minOutlierCount = 24
)

type pixelState uint8

const (
	pixelMatches pixelState = iota
	pixelDiffers
	pixelIsOutlier // only within removeDriverNoise: not yet assigned to a cluster
)

type rgb = [3]byte

// getRow returns the pixels of row y, counted from the image's top.
func getRow(source *image.RGBA, y int) []byte {
	return source.Pix[y*source.Stride:][:4*source.Rect.Dx()]
}

func getPixel(row []byte, x int) *rgb { return (*rgb)(row[4*x:]) }

// isWithinTolerance compares each channel, so that a change of hue alone is detected.
func isWithinTolerance(a, b *rgb, tolerance int) bool {
	limit := uint(2 * tolerance)
	return uint(int(a[0])-int(b[0])+tolerance) <= limit &&
		uint(int(a[1])-int(b[1])+tolerance) <= limit &&
		uint(int(a[2])-int(b[2])+tolerance) <= limit
}

// findChangedPixels compares two images of one size pixel by pixel. states is row-major, and nil if count is 0.
func findChangedPixels(a, b *image.RGBA, tolerance int) (states []pixelState, count int) {
	width, height := a.Rect.Dx(), a.Rect.Dy()
	for y := range height {
		rowA, rowB := getRow(a, y), getRow(b, y)
		if bytes.Equal(rowA, rowB) {
			continue
		}
		for x := range width {
			if isWithinTolerance(getPixel(rowA, x), getPixel(rowB, x), tolerance) {
				continue
			}
			if states == nil {
				states = make([]pixelState, width*height)
			}
			states[y*width+x] = pixelDiffers
			count++
		}
	}
	return states, count
}

// removeDriverNoise clears the changed pixels that an edge shifted by one pixel or a few stray pixels explain, and
// returns how many remain.
func removeDriverNoise(states []pixelState, a, b *image.RGBA) (differingCount int) {
	width, outlierCount := a.Rect.Dx(), 0
	for index, state := range states {
		if state == pixelMatches {
			continue
		}
		// Testing both directions finds a thin object that is in only one image.
		x, y := index%width, index/width
		if hasColorNear(b, x, y, getPixel(getRow(a, y), x)) && hasColorNear(a, x, y, getPixel(getRow(b, y), x)) {
			states[index] = pixelMatches
		} else {
			states[index] = pixelIsOutlier
			outlierCount++
		}
	}
	if outlierCount >= minOutlierCount {
		return keepClusters(states, width, 1)
	}
	return keepClusters(states, width, minClusterSize)
}

// hasColorNear reports whether source has color at most one pixel from x, y.
func hasColorNear(source *image.RGBA, x, y int, color *rgb) bool {
	for nearY := max(y-1, 0); nearY < min(y+2, source.Rect.Dy()); nearY++ {
		row := getRow(source, nearY)
		for nearX := max(x-1, 0); nearX < min(x+2, source.Rect.Dx()); nearX++ {
			if isWithinTolerance(color, getPixel(row, nearX), channelTolerance) {
				return true
			}
		}
	}
	return false
}

// keepClusters marks each 8-connected cluster of at least minSize outliers as differing, and the others as matching.
func keepClusters(states []pixelState, width, minSize int) (differingCount int) {
	height := len(states) / width
	var cluster []int32
	for start := range states {
		if states[start] != pixelIsOutlier {
			continue
		}
		states[start] = pixelDiffers
		cluster = append(cluster[:0], int32(start))
		for next := 0; next < len(cluster); next++ {
			x, y := int(cluster[next])%width, int(cluster[next])/width
			for nearY := max(y-1, 0); nearY < min(y+2, height); nearY++ {
				for nearX := max(x-1, 0); nearX < min(x+2, width); nearX++ {
					if index := nearY*width + nearX; states[index] == pixelIsOutlier {
						states[index] = pixelDiffers
						cluster = append(cluster, int32(index))
					}
				}
			}
		}
		if len(cluster) >= minSize {
			differingCount += len(cluster)
			continue
		}
		for _, index := range cluster {
			states[index] = pixelMatches
		}
	}
	return differingCount
}

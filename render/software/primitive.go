package software

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// addShape computes the bounds of a shape that is to be ray-cast, and adds it to those tiles.
func (a *assembler) addShape(index int) {
	const (
		sampleMargin = 0.01  // for rounding, in samples
		depthMargin  = 0.999 // likewise, as a factor
	)
	frame, shape := a.frame, &a.frame.Shapes[index]
	view, center := &frame.View, shape.Center
	x, y, z := shape.Rotation.Axes()
	right, up, back := geom.V(x.X, y.X, z.X), geom.V(x.Y, y.Y, z.Y), geom.V(x.Z, y.Z, z.Z)
	minDepth := -center.Z - shape.Reach(back)
	shape.MaxNearness = frame.ToNearness(raster.Greater(minDepth, view.Near) * depthMargin)
	shape.Bounds = raster.Rectangle{Right: frame.Width, Bottom: frame.Height}
	if view.Orthographic || minDepth > view.Near {
		scale, maxScale := view.Focal, view.Focal
		if !view.Orthographic { // measure across the ray through the center
			inverseDepth := -1 / center.Z
			right, up = right.Add(back.Scale(center.X*inverseDepth)), up.Add(back.Scale(center.Y*inverseDepth))
			scale, maxScale = view.Focal*inverseDepth, view.Focal/minDepth
		}
		shape.Bounds.Left, shape.Bounds.Right = findCoveredSamples(
			view.HalfWidth+geom.Mul(center.X, scale), geom.Mul(shape.Reach(right), maxScale)+sampleMargin, frame.Width)
		shape.Bounds.Top, shape.Bounds.Bottom = findCoveredSamples(
			view.HalfHeight-geom.Mul(center.Y, scale), geom.Mul(shape.Reach(up), maxScale)+sampleMargin, frame.Height)
	}
	if !shape.Bounds.IsEmpty() {
		a.batch.AddToTiles(frame, shape.Bounds, ^int32(index))
	}
}

// findCoveredSamples returns the range of the samples below count whose centers are within spread of center.
func findCoveredSamples(center, spread float32, count int32) (start, end int32) {
	toIndex := func(coordinate float32) int32 {
		if coordinate < float32(count) { // false for NaN, which then gives an empty range
			return int32(raster.Greater(coordinate, 0) + 0.5)
		}
		return count
	}
	return toIndex(center - spread), toIndex(center + spread)
}

// addBoxFaces adds the faces of an opaque box that the camera is in front of.
func (a *assembler) addBoxFaces(box *raster.Shape) {
	var axes [3]geom.Vec3
	axes[0], axes[1], axes[2] = box.Rotation.Axes()
	half, frame := box.Half.Array(), a.frame
	// Adjacent faces share these, so that their common edge is the same. Bit i of the index selects a side of axis i.
	var corners [8]geom.Vec3
	for index := range corners {
		local := geom.V(float32(index&1*2-1), float32(index&2-1), float32(index&4/2-1)).Mul(box.Half)
		corners[index] = box.Center.Add(axes[0].Scale(local.X).Add(axes[1].Scale(local.Y)).Add(axes[2].Scale(local.Z)))
	}
	levels := raster.EncodeColor(box.Color)
	for axis, normal := range axes {
		eye, minDistance := -box.Center.Dot(normal), half[axis]
		if frame.View.Orthographic {
			eye, minDistance = normal.Z, 1e-6
		}
		if geom.Abs(eye) <= minDistance {
			continue
		}
		u, v, first := (axis+1)%3, (axis+2)%3, 0
		if eye > 0 {
			first = 1 << axis
		}
		style := triangleStyle{material: raster.NoMaterial, value: box.Label}
		brightness := frame.Light.ComputeBrightness(normal.Scale(raster.GetSign(eye)))
		switch {
		case !frame.IsColor:
		case a.isLit && half[u] >= drawlist.GridMinHalfSide && half[v] >= drawlist.GridMinHalfSide:
			grid := raster.Material{Kind: raster.GridMaterial, Levels: levels.Scale(brightness)}
			style.material, style.attributeCount = a.addMaterial(&grid), 2
		default:
			style.value = levels.ToPixel(brightness)
		}
		opposite := corners[first|1<<u|1<<v]
		style.attributes[0] = [3]float32{-half[u], half[u], half[u]}
		style.attributes[1] = [3]float32{-half[v], -half[v], half[v]}
		a.addViewSpaceTriangle(corners[first], corners[first|1<<u], opposite, &style)
		style.attributes[0][1], style.attributes[1][1] = -half[u], half[v]
		a.addViewSpaceTriangle(corners[first], corners[first|1<<v], opposite, &style)
	}
}

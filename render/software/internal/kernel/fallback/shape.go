// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// maxUnitDistance is the distance, relative to a shape's size, past which casting a ray at it could overflow.
const maxUnitDistance = 1e12

// raySetup is the current shape within the current tile, in the space where the shape has a radius or half extent
// of 1. There corner + x*right + y*down is the direction of a sample's ray and constant is its origin. In an
// orthographic view the two are exchanged. A ray's parameter times depthUnit is the depth.
type raySetup struct {
	bounds                        raster.Rectangle
	maxNearness                   float32
	constant, corner, right, down geom.Vec3
	stem, minParameter            float32
	hasStem                       bool
	// nearnessScale is divided by the parameter, or in an orthographic view multiplied by it, to give the nearness.
	nearnessScale float32
	// normalScale converts a normal from unit space, and light is along the shape's axes.
	normalScale geom.Vec3
	light       raster.Light
	// faceBrightness is that of a box's visible face on each axis.
	faceBrightness geom.Vec3
}

func (w *worker) drawShape(shape *raster.Shape) {
	if shape.MaxNearness < w.minNearness {
		return
	}
	ray, isOpaque := &w.ray, !w.frame.IsColor || shape.Color.A >= 1
	ray.bounds, ray.maxNearness = w.toTileBounds(shape.Bounds), shape.MaxNearness
	if ray.bounds.Area() >= minAreaForTileTest && !w.narrowBounds(shape) || !w.setUpRays(shape) {
		return
	}
	if !isOpaque {
		w.shadeDeferredTriangles()
	}
	w.selection.count = 0
	if shape.Round {
		w.castRound(isOpaque)
	} else {
		w.castBox(isOpaque)
	}
	if w.selection.count == 0 {
		return
	}
	if isOpaque {
		w.drawnArea += ray.bounds.Area()
	}
	if !w.frame.IsColor {
		w.writeValue(&w.selection, shape.Label)
		return
	}
	if shape.Round {
		w.lightNormals()
	}
	if isOpaque {
		levels := raster.EncodeColor(shape.Color)
		w.writeColors(&w.selection, &levels, false, false)
	} else {
		w.blendLayer(&w.selection, &shape.Color, false)
	}
}

// narrowBounds drops each square of the tile in which the shape is absent or occluded, and tightens maxNearness.
// It reports whether any remains.
func (w *worker) narrowBounds(shape *raster.Shape) bool {
	const side, depthMargin = raster.TileHeight, 0.998
	item := drawlist.Item{Shape: shape.Shape, Center: shape.Center, Rotation: shape.Rotation}
	ray, view := &w.ray, &w.frame.View
	caster, left, right := drawlist.NewRayCaster(&item, view), ray.bounds.Right, ray.bounds.Left
	maxDepth, maxNearness := (drawlist.BoundingRadius(shape.Shape)-shape.Center.Z)/depthMargin, w.minNearness
	for start := ray.bounds.Left &^ (side - 1); start < ray.bounds.Right; start += side {
		minDepth := caster.ComputeMinDepth(float64(w.left+start+side/2), float64(w.top+side/2), side/2)
		nearness := w.frame.ToNearness(float32(max(minDepth*depthMargin, float64(view.Near))))
		if minDepth <= float64(maxDepth) && nearness >= w.minNearness {
			left, right, maxNearness = min(left, start), start+side, max(maxNearness, nearness)
		}
	}
	ray.bounds.Left, ray.bounds.Right = max(ray.bounds.Left, left), min(ray.bounds.Right, right)
	ray.maxNearness = min(ray.maxNearness, maxNearness)
	return ray.bounds.Left < ray.bounds.Right
}

// setUpRays reports whether the shape is large enough for its distance to be cast.
func (w *worker) setUpRays(shape *raster.Shape) bool {
	ray, view, half := &w.ray, &w.frame.View, shape.Half
	least := drawlist.MinRelativeThickness * raster.Greater(raster.Greater(half.X, half.Z), half.Y+shape.Stem)
	size := geom.V(raster.Greater(half.X, least), raster.Greater(half.Y, least), raster.Greater(half.Z, least))
	inverseSize := geom.V(1/size.X, 1/size.Y, 1/size.Z)
	depthUnit := 1 / raster.Greater(raster.Greater(inverseSize.X, inverseSize.Y), inverseSize.Z)
	if !(geom.Abs(shape.Center.X)+geom.Abs(shape.Center.Y)+geom.Abs(shape.Center.Z) < depthUnit*maxUnitDistance) {
		return false
	}
	x, y, z := shape.Rotation.Axes()
	ray.normalScale, ray.stem = inverseSize.Scale(depthUnit), shape.Stem*inverseSize.Y
	ray.minParameter, ray.hasStem = view.Near/depthUnit, shape.Stem > 0
	eye := geom.V(-x.Dot(shape.Center), -y.Dot(shape.Center), -z.Dot(shape.Center)).Mul(inverseSize)
	forward := geom.V(-x.Z, -y.Z, -z.Z).Mul(ray.normalScale)
	step, towardsEye := ray.normalScale.Scale(1/view.Focal), eye
	ray.constant, ray.corner, ray.nearnessScale = eye, forward, 1/depthUnit
	if view.Orthographic {
		step, towardsEye = inverseSize.Scale(1/view.Focal), forward.Scale(-1)
		ray.constant, ray.corner, ray.nearnessScale = forward, eye, -depthUnit
	}
	ray.right, ray.down = geom.V(x.X, y.X, z.X).Mul(step), geom.V(-x.Y, -y.Y, -z.Y).Mul(step)
	ray.corner = ray.corner.Add(ray.right.Scale(float32(w.left) + 0.5 - view.HalfWidth)).
		Add(ray.down.Scale(float32(w.top) + 0.5 - view.HalfHeight))
	switch light := &w.frame.Light; {
	case !w.frame.IsColor:
	case shape.Round:
		ray.light.Ambient = light.Ambient
		ray.light.Sky = geom.V(x.Dot(light.Sky), y.Dot(light.Sky), z.Dot(light.Sky))
		ray.light.Sun = geom.V(x.Dot(light.Sun), y.Dot(light.Sun), z.Dot(light.Sun))
	default:
		ray.faceBrightness.X = light.ComputeBrightness(x.Scale(raster.GetSign(towardsEye.X)))
		ray.faceBrightness.Y = light.ComputeBrightness(y.Scale(raster.GetSign(towardsEye.Y)))
		ray.faceBrightness.Z = light.ComputeBrightness(z.Scale(raster.GetSign(towardsEye.Z)))
	}
	return true
}

func computeDot(ax, ay, az, bx, by, bz floats) floats {
	return ax.Mul(bx).Add(ay.Mul(by)).Add(az.Mul(bz))
}

// castRound selects the samples in which an ellipsoid or a capsule is visible, and writes its normals in unit
// space to the color planes. Starting from each ray's closest approach avoids the cancellation in the quadratic.
func (w *worker) castRound(isOpaque bool) {
	ray, isOrthographic, hasStem := &w.ray, w.frame.View.Orthographic, w.ray.hasStem
	constantX, constantY, constantZ := splat(ray.constant.X), splat(ray.constant.Y), splat(ray.constant.Z)
	rightX, rightY, rightZ := splat(ray.right.X), splat(ray.right.Y), splat(ray.right.Z)
	maxNearness := splat(ray.maxNearness)
	minParameter, nearnessScale := splat(ray.minParameter), splat(ray.nearnessScale)
	stem, minLengthSquared, minDiscriminant := splat(ray.stem), splat(1e-20), splat(1e-6)
	firstColumn, endColumn := uint(ray.bounds.Left)/laneCount, uint(ray.bounds.Right)/laneCount
	for row := uint(ray.bounds.Top); row < uint(ray.bounds.Bottom); row++ {
		y := w.rowY[row%raster.TileHeight]
		rowX := splat(ray.corner.X).Add(y.Mul(splat(ray.down.X)))
		rowY := splat(ray.corner.Y).Add(y.Mul(splat(ray.down.Y)))
		rowZ := splat(ray.corner.Z).Add(y.Mul(splat(ray.down.Z)))
		for column := firstColumn; column < endColumn; column++ {
			index := (row*columnCount + column) % vectorCount
			lanes := maxNearness.GreaterEqual(w.nearness[index])
			if !isAnySet(lanes) {
				continue
			}
			x := w.columnX[column%columnCount]
			ox, oy, oz := constantX, constantY, constantZ
			dx, dy, dz := rowX.Add(x.Mul(rightX)), rowY.Add(x.Mul(rightY)), rowZ.Add(x.Mul(rightZ))
			if isOrthographic {
				ox, oy, oz, dx, dy, dz = dx, dy, dz, ox, oy, oz
			}
			// Along the ray, the horizontal distance from the axis is least at -horizontalDot/horizontalSquared.
			horizontalSquared, horizontalDot := dx.Mul(dx).Add(dz.Mul(dz)), ox.Mul(dx).Add(oz.Mul(dz))
			inverse := w.one.Div(horizontalSquared.Add(dy.Mul(dy)))
			// The ray enters a capsule where it enters the sphere at the height at which it enters the cylinder.
			if hasStem {
				inverse := w.one.Div(horizontalSquared.Max(minLengthSquared))
				back := horizontalDot.Mul(inverse)
				px, pz := ox.Sub(back.Mul(dx)), oz.Sub(back.Mul(dz))
				back = back.Add(w.one.Sub(px.Mul(px).Add(pz.Mul(pz))).Max(minDiscriminant).Mul(inverse).Sqrt())
				oy = oy.Sub(oy.Sub(back.Mul(dy)).Min(stem).Max(w.zero.Sub(stem)))
			}
			back := horizontalDot.Add(oy.Mul(dy)).Mul(inverse)
			px, py, pz := ox.Sub(back.Mul(dx)), oy.Sub(back.Mul(dy)), oz.Sub(back.Mul(dz))
			discriminant := w.one.Sub(computeDot(px, py, pz, px, py, pz))
			lanes = lanes.And(discriminant.GreaterEqual(w.zero))
			if !isAnySet(lanes) {
				continue
			}
			halfChord := discriminant.Max(w.zero).Mul(inverse).Sqrt()
			parameter := w.zero.Sub(back).Sub(halfChord)
			nearness, stored := nearnessScale.Div(parameter), w.nearness[index]
			if isOrthographic {
				nearness = nearnessScale.Mul(parameter)
			}
			lanes = lanes.And(parameter.GreaterEqual(minParameter)).And(nearness.GreaterEqual(stored))
			if isOpaque {
				w.nearness[index] = nearness.IfElse(lanes, stored)
			}
			w.colors[0][index], w.colors[1][index] = px.Sub(halfChord.Mul(dx)), py.Sub(halfChord.Mul(dy))
			w.colors[2][index] = pz.Sub(halfChord.Mul(dz))
			w.selection.add(index, lanes)
		}
	}
	endVectorCode()
}

// lightNormals computes the selection's brightness from the normals that castRound wrote.
func (w *worker) lightNormals() {
	scale, light := &w.ray.normalScale, &w.ray.light
	scaleX, scaleY, scaleZ, ambient := splat(scale.X), splat(scale.Y), splat(scale.Z), splat(light.Ambient)
	skyX, skyY, skyZ := splat(light.Sky.X), splat(light.Sky.Y), splat(light.Sky.Z)
	sunX, sunY, sunZ := splat(light.Sun.X), splat(light.Sun.Y), splat(light.Sun.Z)
	minLengthSquared := splat(1e-30)
	for _, index := range w.selection.listIndices() {
		index %= vectorCount
		x, y, z := w.colors[0][index].Mul(scaleX), w.colors[1][index].Mul(scaleY), w.colors[2][index].Mul(scaleZ)
		direct := computeDot(x, y, z, skyX, skyY, skyZ).Add(computeDot(x, y, z, sunX, sunY, sunZ).Max(w.zero))
		w.brightness[index] = ambient.Add(direct.Div(computeDot(x, y, z, x, y, z).Max(minLengthSquared).Sqrt()))
	}
	endVectorCode()
}

// castBox selects the samples in which a box is visible, and writes their brightness.
func (w *worker) castBox(isOpaque bool) {
	ray, isOrthographic := &w.ray, w.frame.View.Orthographic
	constantX, constantY, constantZ := splat(ray.constant.X), splat(ray.constant.Y), splat(ray.constant.Z)
	rightX, rightY, rightZ := splat(ray.right.X), splat(ray.right.Y), splat(ray.right.Z)
	faceX, faceY, faceZ := splat(ray.faceBrightness.X), splat(ray.faceBrightness.Y), splat(ray.faceBrightness.Z)
	minParameter, nearnessScale := splat(ray.minParameter), splat(ray.nearnessScale)
	minusOne, epsilon := splat(-1), splat(1e-20)
	firstColumn, endColumn := uint(ray.bounds.Left)/laneCount, uint(ray.bounds.Right)/laneCount
	for row := uint(ray.bounds.Top); row < uint(ray.bounds.Bottom); row++ {
		y := w.rowY[row%raster.TileHeight]
		rowX := splat(ray.corner.X).Add(y.Mul(splat(ray.down.X)))
		rowY := splat(ray.corner.Y).Add(y.Mul(splat(ray.down.Y)))
		rowZ := splat(ray.corner.Z).Add(y.Mul(splat(ray.down.Z)))
		for column := firstColumn; column < endColumn; column++ {
			index, x := (row*columnCount+column)%vectorCount, w.columnX[column%columnCount]
			ox, oy, oz := constantX, constantY, constantZ
			dx, dy, dz := rowX.Add(x.Mul(rightX)), rowY.Add(x.Mul(rightY)), rowZ.Add(x.Mul(rightZ))
			if isOrthographic {
				ox, oy, oz, dx, dy, dz = dx, dy, dz, ox, oy, oz
			}
			// The ray is within each slab from middle - span to middle + span.
			dx, dy, dz = minusOne.Div(dx.Add(epsilon)), minusOne.Div(dy.Add(epsilon)), minusOne.Div(dz.Add(epsilon))
			middleX, middleY, middleZ := ox.Mul(dx), oy.Mul(dy), oz.Mul(dz)
			spanX, spanY, spanZ := w.abs(dx), w.abs(dy), w.abs(dz)
			entryX, entryY := middleX.Sub(spanX), middleY.Sub(spanY)
			parameter := entryX.Max(entryY).Max(middleZ.Sub(spanZ))
			exit := middleX.Add(spanX).Min(middleY.Add(spanY)).Min(middleZ.Add(spanZ))
			nearness, stored := nearnessScale.Div(parameter), w.nearness[index]
			if isOrthographic {
				nearness = nearnessScale.Mul(parameter)
			}
			lanes := exit.GreaterEqual(parameter).And(parameter.GreaterEqual(minParameter))
			lanes = lanes.And(nearness.GreaterEqual(stored))
			if isOpaque {
				w.nearness[index] = nearness.IfElse(lanes, stored)
			}
			w.brightness[index] = faceX.IfElse(entryX.Equal(parameter), faceY.IfElse(entryY.Equal(parameter), faceZ))
			w.selection.add(index, lanes)
		}
	}
	endVectorCode()
}

package kernel

import (
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// gridColumn has the terms of the grid that depend on x alone. Each coordinate on the face is n/d with n and d
// linear, so its derivative along y is a function of x over d squared, and along x a function of y over d squared.
type gridColumn struct{ u, v, denominator, uSlope, vSlope floats }

// drawGrid shades the samples that have a deferred triangle's value as a box's face with grid lines.
func (w *worker) drawGrid(
	entry *deferredTriangle, value raster.Value, attributes [][3]float32, material *raster.Material,
) {
	var u, v attributeFunction
	w.setUpWeights(entry.triangle)
	w.setUpAttribute(&u, entry.triangle, &attributes[0])
	w.setUpAttribute(&v, entry.triangle, &attributes[1])
	u.base, v.base = u.base+0.5, v.base+0.5 // a line is then where the fraction is one half
	plainPixel := material.Levels.ToPixel(1)
	w.fillGridColumns(&u.numerator, &v.numerator, &u.denominator)
	w.shadeGrid(&entry.bounds, value, plainPixel, &u, &v, &material.Levels)
}

func (w *worker) fillGridColumns(u, v, d *linearFunction) {
	for index := range w.gridColumns {
		column, x := &w.gridColumns[index], w.columnX[index]
		column.u, column.v, column.denominator = x.Mul(splat(u.stepX)), x.Mul(splat(v.stepX)), x.Mul(splat(d.stepX))
		denominator, stepY := column.denominator.Add(splat(d.origin)), splat(d.stepY)
		column.uSlope = w.abs(splat(u.stepY).Mul(denominator).Sub(column.u.Add(splat(u.origin)).Mul(stepY)))
		column.vSlope = w.abs(splat(v.stepY).Mul(denominator).Sub(column.v.Add(splat(v.origin)).Mul(stepY)))
	}
	endVectorCode()
}

func (w *worker) shadeGrid(
	bounds *raster.Rectangle, value, plainPixel raster.Value, u, v *attributeFunction, levels *raster.Levels,
) {
	values, plainPixels, uBase, vBase := splatInt(value), splatInt(plainPixel), splat(u.base), splat(v.base)
	// Lines have faded where a sample spans this many meters.
	fadeEnd := splat(drawlist.GridFadeStart / drawlist.GridFadeRate)
	for row := uint(bounds.Top); row < uint(bounds.Bottom); row++ {
		y, denominatorStep := w.rowY[row%raster.TileHeight], splat(u.denominator.stepX)
		rowU := splat(u.numerator.origin).Add(y.Mul(splat(u.numerator.stepY)))
		rowV := splat(v.numerator.origin).Add(y.Mul(splat(v.numerator.stepY)))
		rowDenominator := splat(u.denominator.origin).Add(y.Mul(splat(u.denominator.stepY)))
		uSlope := w.abs(splat(u.numerator.stepX).Mul(rowDenominator).Sub(rowU.Mul(denominatorStep)))
		vSlope := w.abs(splat(v.numerator.stepX).Mul(rowDenominator).Sub(rowV.Mul(denominatorStep)))
		samples := (*[columnCount]ints)(w.values[row%raster.TileHeight*columnCount:])
		end := min(uint(bounds.Right)/laneCount, columnCount)
		for index := uint(bounds.Left) / laneCount; index < end; index++ {
			stored := samples[index]
			lanes := stored.Equal(values)
			if !isAnySet(lanes) {
				continue
			}
			column := &w.gridColumns[index]
			inverse := w.one.Div(rowDenominator.Add(column.denominator))
			uMeters, vMeters := rowU.Add(column.u).Mul(inverse).Add(uBase), rowV.Add(column.v).Mul(inverse).Add(vBase)
			inverse = inverse.Mul(inverse)
			uPerSample, vPerSample := uSlope.Add(column.uSlope).Mul(inverse), vSlope.Add(column.vSlope).Mul(inverse)
			uDistance := w.abs(uMeters.Sub(uMeters.Floor()).Sub(w.half))
			vDistance := w.abs(vMeters.Sub(vMeters.Floor()).Sub(w.half))
			isOnU := uPerSample.Greater(uDistance).And(fadeEnd.Greater(uPerSample))
			isOnV := vPerSample.Greater(vDistance).And(fadeEnd.Greater(vPerSample))
			if !isAnySet(isOnU.Or(isOnV)) {
				samples[index] = plainPixels.IfElse(lanes, stored)
				continue
			}
			fadeRate := splat(drawlist.GridFadeRate)
			uLine := w.one.Sub(uDistance.Div(uPerSample)).Mul(fadeEnd.Sub(uPerSample).Mul(fadeRate).Min(w.one))
			vLine := w.one.Sub(vDistance.Div(vPerSample)).Mul(fadeEnd.Sub(vPerSample).Mul(fadeRate).Min(w.one))
			line := uLine.IfElse(isOnU, w.zero).Max(vLine.IfElse(isOnV, w.zero))
			factor := w.one.Sub(splat(drawlist.GridDarkness).Mul(line))
			red, green := w.roundLevel(splat(levels[0]).Mul(factor)), w.roundLevel(splat(levels[1]).Mul(factor))
			samples[index] = w.packPixels(red, green, w.roundLevel(splat(levels[2]).Mul(factor))).IfElse(lanes, stored)
		}
	}
	endVectorCode()
}

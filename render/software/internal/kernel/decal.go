package kernel

import (
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// drawGrid shades the selection as a box's face with grid lines.
func (w *worker) drawGrid(triangle *raster.Triangle, attributes [][3]float32, material *raster.Material) {
	var first, second attributeFunction
	w.setUpAttribute(&first, triangle, &attributes[0])
	w.setUpAttribute(&second, triangle, &attributes[1])
	w.shadeGrid(&first, &second, &material.Levels)
}

func (w *worker) shadeGrid(u, v *attributeFunction, levels *raster.Levels) {
	uOrigin, uStepX, uStepY := splat(u.numerator.origin), splat(u.numerator.stepX), splat(u.numerator.stepY)
	vOrigin, vStepX, vStepY := splat(v.numerator.origin), splat(v.numerator.stepX), splat(v.numerator.stepY)
	dOrigin, dStepX, dStepY := splat(u.denominator.origin), splat(u.denominator.stepX), splat(u.denominator.stepY)
	uBase, vBase, epsilon := splat(u.base), splat(v.base), splat(1e-6)
	fadeStart, fadeRate := splat(drawlist.GridFadeStart), splat(drawlist.GridFadeRate)
	darkness, red, green, blue := splat(drawlist.GridDarkness), splat(levels[0]), splat(levels[1]), splat(levels[2])
	for _, index := range w.selection.listIndices() {
		index %= vectorCount
		x, y := w.getCoordinates(index)
		inverse := w.one.Div(evaluateLinear(dOrigin, dStepX, dStepY, x, y))
		uOffset := evaluateLinear(uOrigin, uStepX, uStepY, x, y).Mul(inverse)
		vOffset := evaluateLinear(vOrigin, vStepX, vStepY, x, y).Mul(inverse)
		uPerSample := w.abs(uStepX.Sub(uOffset.Mul(dStepX))).Add(w.abs(uStepY.Sub(uOffset.Mul(dStepY)))).Mul(inverse)
		vPerSample := w.abs(vStepX.Sub(vOffset.Mul(dStepX))).Add(w.abs(vStepY.Sub(vOffset.Mul(dStepY)))).Mul(inverse)
		uMeters, vMeters := uBase.Add(uOffset), vBase.Add(vOffset)
		uLine := w.one.Sub(w.abs(uMeters.Sub(uMeters.Add(w.half).Floor())).Div(uPerSample.Add(epsilon)))
		vLine := w.one.Sub(w.abs(vMeters.Sub(vMeters.Add(w.half).Floor())).Div(vPerSample.Add(epsilon)))
		uLine = uLine.Mul(w.saturate(fadeStart.Sub(fadeRate.Mul(uPerSample))))
		vLine = vLine.Mul(w.saturate(fadeStart.Sub(fadeRate.Mul(vPerSample))))
		factor := w.one.Sub(darkness.Mul(uLine.Max(vLine).Max(w.zero)))
		pixels := w.packPixels(w.roundLevel(red.Mul(factor)), w.roundLevel(green.Mul(factor)), w.roundLevel(blue.Mul(factor)))
		w.values[index] = pixels.IfElse(w.selection.masks[index], w.values[index])
	}
	endVectorCode()
}

// drawShadow darkens the selection, as drawlist.ShadowVertex describes.
func (w *worker) drawShadow(triangle *raster.Triangle, attributes [][3]float32, material *raster.Material) {
	w.interpolateAttributes(triangle, attributes, w.colors[:])
	w.shadeShadow(material)
}

func (w *worker) shadeShadow(material *raster.Material) {
	halfX, halfY := splat(material.ShadowHalfSize[0]), splat(material.ShadowHalfSize[1])
	radius := splat(material.ShadowCornerRadius)
	for _, index := range w.selection.listIndices() {
		index %= vectorCount
		excessX, excessY := w.abs(w.colors[0][index]).Sub(halfX), w.abs(w.colors[1][index]).Sub(halfY)
		outsideX, outsideY := excessX.Max(w.zero), excessY.Max(w.zero)
		distance := outsideX.Mul(outsideX).Add(outsideY.Mul(outsideY)).Sqrt().Add(excessX.Max(excessY).Min(w.zero))
		coverage := w.saturate(w.half.Sub(distance.Sub(radius).Mul(w.colors[2][index])))
		factor, stored := w.one.Sub(w.colors[3][index].Mul(coverage)), w.values[index]
		red := w.roundLevel(w.unpackLevel(stored).Mul(factor))
		green := w.roundLevel(w.unpackLevel(stored.ShiftAllRight(8)).Mul(factor))
		blue := w.roundLevel(w.unpackLevel(stored.ShiftAllRight(16)).Mul(factor))
		w.values[index] = w.packPixels(red, green, blue).IfElse(w.selection.masks[index], stored)
	}
	endVectorCode()
}

// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback

import "github.com/sequa-engine/sequa/render/software/internal/raster"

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

// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback

import (
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

// shadeMesh shades fragments whose attributes have been interpolated.
func (w *worker) shadeMesh(fragments *fragmentSet, material *raster.Material) {
	isTextured := material.Sampler.Texture != nil
	if isTextured {
		w.sampleTexture(fragments, &material.Sampler)
	}
	if material.IsBlended || material.AlphaThreshold > 0 {
		w.testAlpha(fragments, material)
	}
	switch {
	case !w.frame.IsColor:
		w.writeValue(fragments, material.Label)
	case material.IsBlended:
		if !material.HasVertexColors {
			for channel := range 3 {
				w.fillPlane(fragments, &w.colors[channel], 1)
			}
		}
		if isTextured {
			w.multiplyByDecoded(fragments, &w.colors[0], &w.colors[0], &w.redBlues, 0)
			w.multiplyByDecoded(fragments, &w.colors[1], &w.colors[1], &w.greenAlphas, 0)
			w.multiplyByDecoded(fragments, &w.colors[2], &w.colors[2], &w.redBlues, 16)
		}
		w.blendLayer(fragments, &material.Color, true)
	default:
		if material.HasVertexColors {
			w.encodePlane(fragments, &w.colors[0], &material.Color.R)
			w.encodePlane(fragments, &w.colors[1], &material.Color.G)
			w.encodePlane(fragments, &w.colors[2], &material.Color.B)
		}
		w.writeColors(fragments, &material.Levels, material.HasVertexColors, isTextured)
	}
}

// testAlpha removes the fragments that are below the material's threshold. For an opaque material it writes the
// nearness of the others, and for a blended one their alpha to the last of the color planes.
func (w *worker) testAlpha(fragments *fragmentSet, material *raster.Material) {
	threshold := splat(material.AlphaThreshold)
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		alpha := w.one
		if material.HasVertexColors {
			alpha = w.saturate(w.colors[3][index])
		}
		if material.Sampler.Texture != nil {
			alpha = alpha.Mul(w.greenAlphas[index].ShiftAllRight(16).ConvertToFloat32().Div(w.maxLevel))
		}
		lanes := fragments.masks[index].And(alpha.GreaterEqual(threshold))
		fragments.masks[index] = lanes
		switch {
		case !material.IsBlended:
			w.nearness[index] = w.fragmentNearness[index].IfElse(lanes, w.nearness[index])
		case material.HasAlpha:
			w.colors[3][index] = alpha
		default:
			w.colors[3][index] = w.one
		}
	}
	endVectorCode()
}

func (w *worker) writeValue(fragments *fragmentSet, value raster.Value) {
	values := splatInt(value)
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		w.values[index] = values.IfElse(fragments.masks[index], w.values[index])
	}
	endVectorCode()
}

// writeColors writes the product of the brightness, the texture if any, and either levels or the color planes.
func (w *worker) writeColors(fragments *fragmentSet, levels *raster.Levels, usesPlanes, isTextured bool) {
	// Above its linear segment, an sRGB level plus this offset is a power function, so products need no decoding.
	const levelOffset = 0.055 * 255
	offset, scale := splat(levelOffset), splat(1/(255+levelOffset))
	baseRed, baseGreen, baseBlue := splat(levels[0]), splat(levels[1]), splat(levels[2])
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		red, green, blue, brightness := baseRed, baseGreen, baseBlue, w.brightness[index]
		if usesPlanes {
			red, green, blue = w.colors[0][index], w.colors[1][index], w.colors[2][index]
		}
		if isTextured {
			redBlue := w.redBlues[index]
			red = red.Add(offset).Mul(scale).Mul(w.unpackLevel(redBlue).Add(offset)).Sub(offset)
			green = green.Add(offset).Mul(scale).Mul(w.unpackLevel(w.greenAlphas[index]).Add(offset)).Sub(offset)
			blue = blue.Add(offset).Mul(scale).Mul(redBlue.ShiftAllRight(16).ConvertToFloat32().Add(offset)).Sub(offset)
			red, green, blue = red.Max(w.zero), green.Max(w.zero), blue.Max(w.zero)
		}
		brightness = brightness.Max(w.zero)
		pixels := w.packPixels(
			w.roundLevel(red.Mul(brightness)), w.roundLevel(green.Mul(brightness)), w.roundLevel(blue.Mul(brightness)))
		w.values[index] = pixels.IfElse(fragments.masks[index], w.values[index])
	}
	endVectorCode()
}

// blendLayer adds a transparent surface in front of the earlier ones. If usesPlanes, the color planes multiply color.
func (w *worker) blendLayer(fragments *fragmentSet, color *scene.Color, usesPlanes bool) {
	baseRed, baseGreen := w.saturate(splat(color.R)), w.saturate(splat(color.G))
	baseBlue, baseAlpha := w.saturate(splat(color.B)), splat(color.A)
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		lanes, intensity := fragments.masks[index], w.brightness[index].Mul(w.brightness[index])
		if !isAnySet(lanes) {
			continue
		}
		red, green, blue, alpha := baseRed.Mul(intensity), baseGreen.Mul(intensity), baseBlue.Mul(intensity), baseAlpha
		if usesPlanes {
			red, green = red.Mul(w.colors[0][index]), green.Mul(w.colors[1][index])
			blue, alpha = blue.Mul(w.colors[2][index]), alpha.Mul(w.colors[3][index])
		}
		remainder := w.one.Sub(alpha)
		oldRed, oldGreen, oldBlue := w.layers[0][index], w.layers[1][index], w.layers[2][index]
		w.layers[0][index] = oldRed.Mul(remainder).Add(red.Min(w.one).Mul(alpha)).IfElse(lanes, oldRed)
		w.layers[1][index] = oldGreen.Mul(remainder).Add(green.Min(w.one).Mul(alpha)).IfElse(lanes, oldGreen)
		w.layers[2][index] = oldBlue.Mul(remainder).Add(blue.Min(w.one).Mul(alpha)).IfElse(lanes, oldBlue)
		w.transmittance[index] = w.transmittance[index].Mul(remainder.IfElse(lanes, w.one))
		w.blended.include(index, lanes)
	}
	endVectorCode()
}

// compositeLayers draws the transparent layers over the opaque colors. Decoding and encoding are thus done once for
// each sample, however many layers it has.
func (w *worker) compositeLayers() {
	fragments, one := &w.blended, float32(1)
	for channel := range w.layers {
		w.multiplyByDecoded(fragments, &w.colors[channel], &w.transmittance, &w.values, 8*channel)
	}
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		w.colors[0][index], w.layers[0][index] = w.colors[0][index].Add(w.layers[0][index]), w.zero
		w.colors[1][index], w.layers[1][index] = w.colors[1][index].Add(w.layers[1][index]), w.zero
		w.colors[2][index], w.layers[2][index] = w.colors[2][index].Add(w.layers[2][index]), w.zero
		w.transmittance[index], w.brightness[index] = w.one, w.one
	}
	endVectorCode()
	for channel := range w.layers {
		w.encodePlane(fragments, &w.colors[channel], &one)
	}
	w.writeColors(fragments, &raster.Levels{}, true, false)
	fragments.clearMasks()
}

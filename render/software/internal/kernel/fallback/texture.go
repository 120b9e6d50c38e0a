// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback

import (
	"unsafe"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

const (
	// Texels are fetched for gatherSampleCount samples at a time. A vector load that closely followed the scalar
	// stores of its lanes would stall.
	gatherSampleCount = 128
	gatherVectorCount = gatherSampleCount / laneCount
)

// gatherBuffer has the inputs and outputs of fetchTexels. Weights are from 0 to 256.
type gatherBuffer struct {
	levels, topOffsets, bottomOffsets [gatherVectorCount]ints
	weightsX, weightsY                [gatherVectorCount]ints
	// texelPairs has the top row, then the bottom row. Each sample's left texel is followed by its right one.
	texelPairs [2][gatherVectorCount][2]ints
	// coarseIndices are the vectors that have a sample between two mipmap levels.
	coarseIndices [vectorCount]uint16
}

// sampleTexture filters trilinearly. It writes two 8-bit channels to each lane of redBlues and greenAlphas.
func (w *worker) sampleTexture(fragments *fragmentSet, sampler *raster.Sampler) {
	w.wrapCoordinates(fragments, &w.u, sampler.WrapU)
	w.wrapCoordinates(fragments, &w.v, sampler.WrapV)
	coarseCount := w.clampMipmapLevels(fragments, sampler.Texture)
	w.sampleLevel(fragments.listIndices(), sampler, false)
	w.sampleLevel(w.gather.coarseIndices[:coarseCount], sampler, true)
}

// wrapCoordinates brings texture coordinates into the range from 0 to 1.
func (w *worker) wrapCoordinates(fragments *fragmentSet, plane *floatPlane, wrap asset.Wrap) {
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		value := plane[index]
		switch wrap {
		case asset.Repeat:
			value = value.Sub(value.Floor())
		case asset.MirroredRepeat:
			period := value.Mul(w.half).Add(w.half).Floor()
			value = w.abs(value.Sub(period.Add(period)))
		case asset.ClampToEdge:
		}
		plane[index] = w.saturate(value)
	}
	endVectorCode()
}

// clampMipmapLevels fills gather.coarseIndices, and returns their count.
func (w *worker) clampMipmapLevels(fragments *fragmentSet, texture *raster.Texture) (count uint) {
	lastLevel := splat(texture.LastLevel)
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		level := w.mipmapLevels[index].Max(w.zero).Min(lastLevel)
		w.mipmapLevels[index], w.gather.coarseIndices[count%vectorCount] = level, index
		count += toCount(isAnySet(level.Greater(level.Floor()).And(fragments.masks[index])))
	}
	endVectorCode()
	return count
}

// sampleLevel samples the finer of each sample's two levels, or if isCoarse mixes in the other.
func (w *worker) sampleLevel(indices []uint16, sampler *raster.Sampler, isCoarse bool) {
	for len(indices) > 0 {
		count := min(len(indices), gatherVectorCount)
		w.locateTexels(indices[:count], sampler, isCoarse)
		w.gather.fetchTexels(count*laneCount, sampler.Texture)
		w.filterTexels(indices[:count], isCoarse)
		indices = indices[count:]
	}
}

func (w *worker) locateTexels(indices []uint16, sampler *raster.Sampler, isCoarse bool) {
	texture, gather := sampler.Texture, &w.gather
	fullWidth, fullHeight := splat(texture.Width), splat(texture.Height)
	levelOffset, lastLevel := splatInt(int32(toCount(isCoarse))), splat(texture.LastLevel).ConvertToInt32()
	// A texel's center is half a texel from its edge, and the border adds one. The rest is for rounding.
	weightScale, bias, zero, two := splat(256), splat(128.5), splatInt(0), splatInt(2)
	bitsOfOne, halfWeight, isNearest := toBits(w.one), splatInt(128), sampler.IsNearest
	for position, index := range indices {
		index, position := index%vectorCount, uint(position)%gatherVectorCount
		exactLevel := w.mipmapLevels[index]
		level := exactLevel.ConvertToInt32().Add(levelOffset).Min(lastLevel)
		scale := fromBits(bitsOfOne.Sub(level.ShiftAllLeft(23)))
		width, height := fullWidth.Mul(scale).Floor().Max(w.one), fullHeight.Mul(scale).Floor().Max(w.one)
		x := w.u[index].Mul(width).Mul(weightScale).Add(bias).ConvertToInt32()
		y := w.v[index].Mul(height).Mul(weightScale).Add(bias).ConvertToInt32()
		weightX, weightY := x.And(w.byteMask), y.And(w.byteMask)
		if isNearest {
			isMagnified := exactLevel.Equal(w.zero)
			weightX = weightX.And(halfWeight).ShiftAllLeft(1).IfElse(isMagnified, weightX)
			weightY = weightY.And(halfWeight).ShiftAllLeft(1).IfElse(isMagnified, weightY)
		}
		// A coordinate that is not a number converts to 0 or to a negative integer.
		row, column := y.ShiftAllRight(8).Max(zero), x.ShiftAllRight(8).Max(zero)
		stride := width.ConvertToInt32().Add(two)
		offset := row.Mul(stride).Add(column)
		gather.levels[position], gather.topOffsets[position] = level, offset
		gather.bottomOffsets[position] = offset.Add(stride)
		gather.weightsX[position], gather.weightsY[position] = weightX, weightY
	}
	endVectorCode()
}

// fetchTexels is scalar, since package archsimd has no gather. It checks no bounds, which would double its cost:
// locateTexels clamps each level and coordinate, so every pair is within a level and its border.
func (g *gatherBuffer) fetchTexels(sampleCount int, texture *raster.Texture) {
	type samples = [gatherSampleCount]uint32
	levels := (*samples)(unsafe.Pointer(&g.levels))
	tops, bottoms := (*samples)(unsafe.Pointer(&g.topOffsets)), (*samples)(unsafe.Pointer(&g.bottomOffsets))
	pairs := (*[2][gatherSampleCount][8]byte)(unsafe.Pointer(&g.texelPairs))
	for sample := range min(sampleCount, gatherSampleCount) {
		texels := unsafe.Pointer(texture.Levels[levels[sample]%raster.MaxLevelCount])
		pairs[0][sample] = *(*[8]byte)(unsafe.Add(texels, 4*uintptr(tops[sample])))
		pairs[1][sample] = *(*[8]byte)(unsafe.Add(texels, 4*uintptr(bottoms[sample])))
	}
}

// mixChannels interpolates the two channels in the even bytes of each lane.
func (c *constants) mixChannels(first, second, weight, rounding ints) ints {
	return first.ShiftAllLeft(8).Add(rounding).Add(second.Sub(first).Mul(weight)).ShiftAllRight(8).And(c.evenBytes)
}

func (w *worker) filterTexels(indices []uint16, isCoarse bool) {
	gather, even, rounding, weightScale := &w.gather, w.evenBytes, splatInt(0x00800080), splat(256)
	for position, index := range indices {
		index, position := index%vectorCount, uint(position)%gatherVectorCount
		weightX, weightY := gather.weightsX[position], gather.weightsY[position]
		a, b := deinterleave(&gather.texelPairs[0][position])
		c, d := deinterleave(&gather.texelPairs[1][position])
		redBlue := w.mixChannels(w.mixChannels(a.And(even), b.And(even), weightX, rounding),
			w.mixChannels(c.And(even), d.And(even), weightX, rounding), weightY, rounding)
		a, b, c, d = a.ShiftAllRight(8), b.ShiftAllRight(8), c.ShiftAllRight(8), d.ShiftAllRight(8)
		greenAlpha := w.mixChannels(w.mixChannels(a.And(even), b.And(even), weightX, rounding),
			w.mixChannels(c.And(even), d.And(even), weightX, rounding), weightY, rounding)
		if isCoarse {
			weight := w.mipmapLevels[index].Mul(weightScale).ConvertToInt32().And(w.byteMask)
			redBlue = w.mixChannels(w.redBlues[index], redBlue, weight, rounding)
			greenAlpha = w.mixChannels(w.greenAlphas[index], greenAlpha, weight, rounding)
		}
		w.redBlues[index], w.greenAlphas[index] = redBlue, greenAlpha
	}
	endVectorCode()
}

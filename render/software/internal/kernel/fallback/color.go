// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback

import "github.com/sequa-engine/sequa/render/software/internal/raster"

// roundLevel takes a level that is not negative.
func (c *constants) roundLevel(level floats) ints {
	return level.Min(c.maxLevel).Add(c.half).ConvertToInt32()
}

func (c *constants) packPixels(red, green, blue ints) ints {
	return red.Or(green.ShiftAllLeft(8)).Or(blue.ShiftAllLeft(16).Or(c.opaqueAlpha))
}

// unpackLevel returns the low byte of each lane.
func (c *constants) unpackLevel(packed ints) floats { return packed.And(c.byteMask).ConvertToFloat32() }

// encodePlane replaces each linear value by the sRGB level of its product with factor.
func (w *worker) encodePlane(fragments *fragmentSet, plane *floatPlane, factor *float32) {
	p := &raster.EncodePolynomial
	p0, p1, p2, p3, p4, p5 := splat(p[0]), splat(p[1]), splat(p[2]), splat(p[3]), splat(p[4]), splat(p[5])
	factors, segmentEnd, slope := splat(*factor), splat(raster.LinearSegmentEnd), splat(raster.LinearSegmentSlope)
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		linear := w.saturate(plane[index].Mul(factors))
		squareRoot := linear.Sqrt()
		root := squareRoot.Sqrt()
		// Pairing the terms shortens the dependency chain.
		curve := p0.Mul(root).Add(p1).Mul(linear).Add(p2.Mul(root).Add(p3).Mul(squareRoot)).Add(p4.Mul(root).Add(p5))
		plane[index] = curve.IfElse(linear.Greater(segmentEnd), linear.Mul(slope))
	}
	endVectorCode()
}

// multiplyByDecoded writes to product each of factors times the linear value of the byte at that shift in packed.
func (w *worker) multiplyByDecoded(fragments *fragmentSet, product, factors *floatPlane, packed *intPlane, shift int) {
	p := &raster.DecodePolynomial
	p0, p1, p2, p3, p4, p5 := splat(p[0]), splat(p[1]), splat(p[2]), splat(p[3]), splat(p[4]), splat(p[5])
	// A shift by a variable would need an SSE instruction, so the byte is masked and scaled.
	byteMask, scale := splatInt(0xff<<shift), fromBits(toBits(splat(1.0/255)).Sub(splatInt(int32(shift)<<23)))
	inverseSlope := splat(255 / raster.LinearSegmentSlope)
	segmentEnd := splat(raster.LinearSegmentEnd * raster.LinearSegmentSlope / 255)
	for _, index := range fragments.listIndices() {
		index %= vectorCount
		encoded := packed[index].And(byteMask).ConvertToFloat32().Mul(scale)
		square := encoded.Mul(encoded)
		curve := p0.Mul(encoded).Add(p1).Mul(square).Add(p2.Mul(encoded).Add(p3))
		curve = curve.Mul(square).Add(p4.Mul(encoded).Add(p5))
		product[index] = factors[index].Mul(curve.IfElse(encoded.Greater(segmentEnd), encoded.Mul(inverseSlope)))
	}
	endVectorCode()
}

func (w *worker) fillPlane(fragments *fragmentSet, plane *floatPlane, value float32) {
	values := splat(value)
	for _, index := range fragments.listIndices() {
		plane[index%vectorCount] = values
	}
	endVectorCode()
}

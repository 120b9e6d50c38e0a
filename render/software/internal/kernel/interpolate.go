package kernel

import "github.com/sequa-engine/sequa/render/software/internal/raster"

// attributeFunction is base + numerator/denominator, which is correct under perspective. An attribute that is equal
// at all three vertices is reproduced exactly.
type attributeFunction struct {
	base                   float32
	numerator, denominator linearFunction
}

// setUpAttribute needs setUpWeights.
func (w *worker) setUpAttribute(function *attributeFunction, triangle *raster.Triangle, values *[3]float32) {
	difference1, difference2 := float64(values[1]-values[0]), float64(values[2]-values[0])
	function.base, function.denominator = values[0], linearFunction{origin: 1}
	if !w.frame.View.Orthographic {
		function.denominator = w.triangle.nearness
		difference1, difference2 = difference1*float64(triangle.Nearness[1]), difference2*float64(triangle.Nearness[2])
	}
	function.numerator = w.triangle.combineWeights(0, difference1, difference2)
}

func evaluateLinear(origin, stepX, stepY, x, y floats) floats {
	return origin.Add(y.Mul(stepY)).Add(x.Mul(stepX))
}

// interpolateAttributes writes each attribute to its plane, for the selection.
func (w *worker) interpolateAttributes(triangle *raster.Triangle, attributes [][3]float32, planes []floatPlane) {
	var function attributeFunction
	for index := range planes {
		w.setUpAttribute(&function, triangle, &attributes[index])
		w.evaluateAttribute(&function, &planes[index])
	}
}

func (w *worker) evaluateAttribute(function *attributeFunction, plane *floatPlane) {
	base, n, d := splat(function.base), &function.numerator, &function.denominator
	nOrigin, nStepX, nStepY := splat(n.origin), splat(n.stepX), splat(n.stepY)
	dOrigin, dStepX, dStepY := splat(d.origin), splat(d.stepX), splat(d.stepY)
	for _, index := range w.selection.listIndices() {
		index %= vectorCount
		x, y := w.getCoordinates(index)
		denominator := evaluateLinear(dOrigin, dStepX, dStepY, x, y)
		value := base.Add(evaluateLinear(nOrigin, nStepX, nStepY, x, y).Div(denominator))
		plane[index] = value.IfElse(w.selection.masks[index], plane[index])
	}
	endVectorCode()
}

func (w *worker) writeFlatBrightness(brightness *float32) {
	values := splat(*brightness)
	for _, index := range w.selection.listIndices() {
		index %= vectorCount
		w.brightness[index] = values.IfElse(w.selection.masks[index], w.brightness[index])
	}
	endVectorCode()
}

// interpolateMeshAttributes fills the shader inputs of a raster.MeshMaterial, for the selection.
func (w *worker) interpolateMeshAttributes(
	triangle *raster.Triangle, attributes [][3]float32, material *raster.Material,
) {
	var first, second attributeFunction
	if brightness := &attributes[0]; brightness[0] == brightness[1] && brightness[0] == brightness[2] {
		w.writeFlatBrightness(&brightness[0])
	} else {
		w.setUpAttribute(&first, triangle, brightness)
		w.evaluateAttribute(&first, &w.brightness)
	}
	attributes = attributes[1:]
	if texture := material.Sampler.Texture; texture != nil {
		w.setUpAttribute(&first, triangle, &attributes[0])
		w.setUpAttribute(&second, triangle, &attributes[1])
		w.evaluateTextureCoordinates(&first, &second, texture)
		attributes = attributes[2:]
	}
	if material.HasVertexColors {
		w.interpolateAttributes(triangle, attributes, w.colors[:])
	}
}

// evaluateTextureCoordinates also selects the mipmap level, from the exact derivatives of the coordinates.
func (w *worker) evaluateTextureCoordinates(u, v *attributeFunction, texture *raster.Texture) {
	uOrigin, uStepX, uStepY := splat(u.numerator.origin), splat(u.numerator.stepX), splat(u.numerator.stepY)
	vOrigin, vStepX, vStepY := splat(v.numerator.origin), splat(v.numerator.stepX), splat(v.numerator.stepY)
	dOrigin, dStepX, dStepY := splat(u.denominator.origin), splat(u.denominator.stepX), splat(u.denominator.stepY)
	uBase, vBase, width, height := splat(u.base), splat(v.base), splat(texture.Width), splat(texture.Height)
	// The bits of a float are a piecewise linear logarithm. Halving it takes the square root.
	bitsOfOne, levelsPerBit := toBits(w.one), splat(0.5/(1<<23))
	for _, index := range w.selection.listIndices() {
		index %= vectorCount
		x, y := w.getCoordinates(index)
		inverse := w.one.Div(evaluateLinear(dOrigin, dStepX, dStepY, x, y))
		uOffset := evaluateLinear(uOrigin, uStepX, uStepY, x, y).Mul(inverse)
		vOffset := evaluateLinear(vOrigin, vStepX, vStepY, x, y).Mul(inverse)
		uScale, vScale := inverse.Mul(width), inverse.Mul(height)
		uPerX, uPerY := uStepX.Sub(uOffset.Mul(dStepX)).Mul(uScale), uStepY.Sub(uOffset.Mul(dStepY)).Mul(uScale)
		vPerX, vPerY := vStepX.Sub(vOffset.Mul(dStepX)).Mul(vScale), vStepY.Sub(vOffset.Mul(dStepY)).Mul(vScale)
		footprintSquared := uPerX.Mul(uPerX).Add(vPerX.Mul(vPerX)).Max(uPerY.Mul(uPerY).Add(vPerY.Mul(vPerY)))
		level := toBits(footprintSquared).Sub(bitsOfOne).ConvertToFloat32().Mul(levelsPerBit)
		lanes := w.selection.masks[index]
		w.u[index] = uBase.Add(uOffset).IfElse(lanes, w.u[index])
		w.v[index] = vBase.Add(vOffset).IfElse(lanes, w.v[index])
		w.mipmapLevels[index] = level.IfElse(lanes, w.mipmapLevels[index])
	}
	endVectorCode()
}

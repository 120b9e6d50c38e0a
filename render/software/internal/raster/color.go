package raster

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// The sRGB transfer functions are polynomials here, since math.Pow differs between CPUs and has no vector form.
// Both are within 0.05 of an 8-bit level. Coefficients start with the highest power.
var (
	// EncodePolynomial takes the fourth root of a linear value above LinearSegmentEnd, and gives a level.
	EncodePolynomial = [6]float32{-16.003543, 69.551822, -142.17669, 317.27457, 42.06837, -15.715575}
	// DecodePolynomial takes level/255, above the linear segment, and gives a linear value.
	DecodePolynomial = [6]float32{0.078688282, -0.28556066, 0.64794604, 0.52634034, 0.031784448, 0.00095477309}
)

// The linear segment of sRGB: up to LinearSegmentEnd, a level is LinearSegmentSlope times the linear value.
const (
	LinearSegmentEnd   = 0.0031308
	LinearSegmentSlope = 12.92 * 255
)

// OpaqueAlpha is the alpha bits of a Value.
const OpaqueAlpha = -1 << 24

// Levels is an sRGB-encoded color from 0 to 255, before rounding.
type Levels [3]float32

// EncodeColor clamps and encodes a linear color.
func EncodeColor(color scene.Color) Levels {
	return Levels{encodeChannel(color.R), encodeChannel(color.G), encodeChannel(color.B)}
}

func encodeChannel(linear float32) float32 {
	linear = geom.Clamp(linear, 0, 1)
	if linear <= LinearSegmentEnd {
		return linear * LinearSegmentSlope
	}
	root, level := geom.Sqrt(geom.Sqrt(linear)), EncodePolynomial[0]
	for _, coefficient := range EncodePolynomial[1:] {
		level = geom.Mul(level, root) + coefficient
	}
	return level
}

// Scale returns the levels times brightness.
func (l *Levels) Scale(brightness float32) Levels {
	return Levels{geom.Mul(l[0], brightness), geom.Mul(l[1], brightness), geom.Mul(l[2], brightness)}
}

// ToPixel returns the opaque pixel of the levels times brightness, which must not be negative.
func (l *Levels) ToPixel(brightness float32) Value {
	round := func(level float32) int32 { return min(int32(geom.Mul(level, brightness)+0.5), 255) }
	return round(l[0]) | round(l[1])<<8 | round(l[2])<<16 | OpaqueAlpha
}

// Light is the lighting model of package drawlist in view space. Sky and Sun include their intensities.
type Light struct {
	Ambient  float32
	Sky, Sun geom.Vec3
}

// ComputeBrightness takes a unit normal.
func (l *Light) ComputeBrightness(normal geom.Vec3) float32 {
	brightness, sun := l.Ambient+normal.Dot(l.Sky), normal.Dot(l.Sun)
	if sun > 0 {
		brightness += sun
	}
	return brightness
}

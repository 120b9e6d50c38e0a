package geom

import "math"

// Radians converts an angle from degrees.
func Radians(degrees float64) float64 { return float64(degrees * (math.Pi / 180)) }

// SinCos returns the sine and cosine of an angle in radians. The angle is a
// float64 so that one made from the tick stays accurate after hours of play.
func SinCos(radians float64) (sin, cos float32) {
	quarterTurns := math.Floor(float64(radians*(2/math.Pi)) + 0.5)
	x := radians - float64(quarterTurns*(math.Pi/2))
	xx := float64(x * x)
	// Within an eighth of a turn these Taylor series are exact to float32.
	s := float64(xx*(1.0/362880)) - 1.0/5040
	s = float64(xx*s) + 1.0/120
	s = float64(xx*s) - 1.0/6
	s = float64(x * (float64(xx*s) + 1))
	c := 1.0/40320 - float64(xx*(1.0/3628800))
	c = float64(xx*c) - 1.0/720
	c = float64(xx*c) + 1.0/24
	c = float64(xx*c) - 0.5
	c = float64(xx*c) + 1
	switch quarterTurns - float64(4*math.Floor(quarterTurns/4)) {
	case 0:
		return float32(s), float32(c)
	case 1:
		return float32(c), float32(-s)
	case 2:
		return float32(-s), float32(-c)
	}
	return float32(-c), float32(s)
}

// Sin returns the sine of an angle in radians.
func Sin(radians float64) float32 {
	sin, _ := SinCos(radians)
	return sin
}

// Cos returns the cosine of an angle in radians.
func Cos(radians float64) float32 {
	_, cos := SinCos(radians)
	return cos
}

// Package rounded follows the advice of Portable, and uses only exact functions of other packages.
package rounded

import (
	"math"

	"game/fused"
)

func Add(x, y, z float32) float32 { return float32(x*y) + fused.Double(z) }

func Length(x, y float64) float64 { return math.Floor(math.Sqrt(float64(x*x) + float64(y*y))) }

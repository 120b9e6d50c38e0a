// Package caller has no fused arithmetic of its own, and uses functions that have, on lines that a test names.
package caller

import (
	"math"

	"game/fused"
)

// Wave inlines math.Sin.
func Wave(x float64) float64 { return math.Sin(x) }

func Grow(x float64) float64 { return math.Exp(x) }

func GetPower() func(x, y float64) float64 { return math.Pow }

func Blend(x, y float32) float32 { return fused.Lerp(x, y, 0.3) }

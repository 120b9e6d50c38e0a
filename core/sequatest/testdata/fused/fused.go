// Package fused has arithmetic that arm64 fuses, on lines that a test names.
package fused

func Add(x, y, z float32) float32 { return x*y + z }

func Subtract(x, y, z float64) float64 { return z - x*y }

func Twice(x, y, z float32) float32 { return (x*y+z)*y + z }

//go:noinline
func Lerp(x, y, t float32) float32 { return (y-x)*t + x }

//go:noinline
func Double(x float32) float32 { return x + x }

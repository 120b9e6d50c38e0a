package raster

// Greater returns the greater of two numbers. The built-in max costs more, for its handling of NaN.
func Greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

// GetSign returns -1 for a negative value, and otherwise 1.
func GetSign(value float32) float32 {
	if value < 0 {
		return -1
	}
	return 1
}

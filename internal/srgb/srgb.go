// Package srgb converts between linear light and the sRGB of images and color pickers.
package srgb

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
)

// Encode returns the sRGB value, from 0 to 1, of a linear one.
func Encode(linear float32) float32 {
	if linear <= 0.0031308 {
		return 12.92 * max(linear, 0)
	}
	return float32(float64(1.055*math.Pow(float64(min(linear, 1)), 1/2.4)) - 0.055)
}

// Decode returns the linear value of an 8-bit sRGB one. It affects scene
// checksums, so it is rounded to 6 decimals, far coarser than math.Pow differs between CPUs.
func Decode(encoded uint8) float32 {
	value := float64(encoded) / 255
	linear := value / 12.92
	if value > 0.04045 {
		linear = math.Pow((value+0.055)/1.055, 2.4)
	}
	return float32(math.Round(linear*1e6) / 1e6)
}

// ParseHex returns the linear color and the alpha of #rgb, #rrggbb or #rrggbbaa.
func ParseHex(text string) ([4]float32, error) {
	digits, hasPrefix := strings.CutPrefix(text, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if len(digits) == 6 {
		digits += "ff"
	}
	channels, err := hex.DecodeString(digits)
	if !hasPrefix || err != nil || len(channels) != 4 {
		return [4]float32{}, fmt.Errorf(`%.40q is not a color such as "#ff8800"`, text)
	}
	return [4]float32{Decode(channels[0]), Decode(channels[1]), Decode(channels[2]), float32(channels[3]) / 255}, nil
}

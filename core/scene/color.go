package scene

import (
	"fmt"
	"math"
	"strings"

	"github.com/sequa-engine/sequa/internal/srgb"
)

// Color is in linear light, from 0 to 1. An alpha below 1 blends.
type Color struct{ R, G, B, A float32 }

// RGB returns an opaque color.
func RGB(r, g, b float32) Color { return Color{r, g, b, 1} }

// SRGB returns the opaque color that a picker or a web page writes as 0xrrggbb.
func SRGB(rgb uint32) Color {
	return RGB(srgb.Decode(uint8(rgb>>16)), srgb.Decode(uint8(rgb>>8)), srgb.Decode(uint8(rgb)))
}

// Array returns the components in the order R, G, B, A.
func (c Color) Array() [4]float32 { return [4]float32{c.R, c.G, c.B, c.A} }

// ColorOf is the inverse of Color.Array.
func ColorOf(components [4]float32) Color {
	return Color{components[0], components[1], components[2], components[3]}
}

// String returns "#rrggbb" or "#rrggbbaa" if that denotes exactly this color, and otherwise the linear components.
func (c Color) String() string {
	quantize := func(value float32) uint8 { return uint8(math.Round(float64(value) * 255)) }
	text := fmt.Sprintf("#%02x%02x%02x%02x",
		quantize(srgb.Encode(c.R)), quantize(srgb.Encode(c.G)), quantize(srgb.Encode(c.B)), quantize(c.A))
	if parsed, _ := srgb.ParseHex(text); parsed != c.Array() {
		return fmt.Sprint(c.Array())
	}
	return strings.TrimSuffix(text, "ff")
}

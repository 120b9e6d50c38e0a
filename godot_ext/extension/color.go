package extension

import (
	"math"
	"sync"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/srgb"
)

const albedoSteps = 1024

// getCompatibilityAlbedos returns a table that is indexed by the square root of a linear value.
//
// The Compatibility renderer takes an albedo in sRGB, decodes it by a cubic, and encodes its output by
// a power. Dark colors would be several levels off, so the table inverts both approximations.
var getCompatibilityAlbedos = sync.OnceValue(func() *[albedoSteps + 1]float32 {
	const cubic, quadratic, linear = 0.305306011, 0.682171111, 0.012522878
	var albedos [albedoSteps + 1]float32
	for index := range albedos {
		root := float32(index) / albedoSteps
		target, x := math.Pow((float64(srgb.Encode(root*root))+0.055)/1.055, 2.4), 1.0
		for range 20 {
			x -= (x*(x*(x*cubic+quadratic)+linear) - target) / (x*(x*3*cubic+2*quadratic) + linear)
		}
		albedos[index] = float32(x)
	}
	return &albedos
})

// albedoEncoder converts linear colors to the albedo that the running renderer expects. The zero value only clamps.
type albedoEncoder struct{ table *[albedoSteps + 1]float32 }

func newAlbedoEncoder(renderingMethod string) albedoEncoder {
	if renderingMethod == "gl_compatibility" {
		return albedoEncoder{getCompatibilityAlbedos()}
	}
	return albedoEncoder{}
}

func (e albedoEncoder) encodeColor(color scene.Color) [4]float32 {
	channels := color.Array()
	for index, value := range channels {
		value = geom.Clamp(value, 0, 1)
		if e.table != nil && index < 3 {
			value = e.table[int(geom.Sqrt(value)*albedoSteps+0.5)]
		}
		channels[index] = value
	}
	return channels
}

// encodeSRGB returns a color in the space of Godot's Color.
func encodeSRGB(color scene.Color) scene.Color {
	return scene.Color{R: srgb.Encode(color.R), G: srgb.Encode(color.G), B: srgb.Encode(color.B), A: color.A}
}

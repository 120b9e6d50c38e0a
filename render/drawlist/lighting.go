package drawlist

import (
	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// The lighting model. Brightness multiplies the sRGB-encoded color, which saves a conversion for each pixel. A
// transparent object is blended in linear light, where the square of the brightness multiplies it.
// On a mesh with normals it is computed at the vertices and interpolated.
const (
	AmbientLight = 0.66
	SkyLight     = 0.12 // times the cosine of the normal with the world's +Y
	SunLight     = 0.28 // times the cosine of the normal with SunDirection, where that is positive
)

// The grid: lines one meter apart, from the center of each large face of an opaque box. With metersPerPixel
// measured across a line, the line's coverage is clamp(1 - distance/metersPerPixel) times
// clamp(GridFadeStart - GridFadeRate*metersPerPixel), so that lines fade before they alias.
const (
	GridMinHalfSide = 1.0 // in meters: a face has a grid if both its half sides are at least this
	GridDarkness    = 0.14
	GridFadeStart   = 1.6
	GridFadeRate    = 12.0
)

// SunDirection returns the unit vector towards the sun, in world space.
func SunDirection() geom.Vec3 { return geom.V(0.5, 0.78, 0.38).Unit() }

// HasGrid reports whether any face of a box with those half extents has a grid.
func HasGrid(half geom.Vec3) bool {
	x, y, z := half.X >= GridMinHalfSide, half.Y >= GridMinHalfSide, half.Z >= GridMinHalfSide
	return x && y || y && z || z && x
}

// minBlendedAlpha is the alpha below which a blended fragment is absent from the depth and ID buffers.
const minBlendedAlpha = 1.0 / 512

// AlphaThreshold returns the value that a fragment's texture alpha times its vertex alpha must reach for the
// fragment to be drawn.
func (s *Surface) AlphaThreshold() float32 {
	cutoff := s.Material.AlphaCutoff
	if s.IsBlended() {
		cutoff = minBlendedAlpha
	}
	if s.Material.AlphaMode == asset.Opaque || cutoff <= 0 {
		return 0
	}
	return cutoff / geom.Clamp(s.Material.Color[3], 1e-20, 1)
}

// MultiplyColor returns an object's color times the material's, from 0 to 1. A material's alpha counts only if
// it is blended.
func (s *Surface) MultiplyColor(color scene.Color) scene.Color {
	factors, product := s.Material.Color, color.Array()
	if !s.IsBlended() {
		factors[3] = 1
	}
	for channel, factor := range factors {
		product[channel] = geom.Clamp(product[channel]*factor, 0, 1)
	}
	return scene.ColorOf(product)
}

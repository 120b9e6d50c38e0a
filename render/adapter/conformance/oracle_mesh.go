package conformance

import (
	"image"
	"image/color"
	"math"

	"github.com/sequa-engine/sequa/core/asset"
)

// intersectMesh adds the ray's hits with every triangle. The ray is in the mesh's own space, where mirroring has
// no effect on which side is the front.
func (o *oracle) intersectMesh(hits *hitCollector, view *localView, origin, direction vector) {
	origin = origin.addScaled(toVector(view.object.MeshCenter.Array()), 1)
	surfaces := view.mesh.Surfaces()
	for index := range surfaces {
		surface := &surfaces[index]
		for start := 0; start < len(surface.Indices); start += 3 {
			indices := surface.Indices[start : start+3]
			var corners [3]vector
			for corner, vertex := range indices {
				corners[corner] = toVector(surface.Positions[vertex].Array()).addScaled(origin, -1)
			}
			// The signed volumes between the ray and the edges are the barycentric weights, up to a common factor.
			weights := vector{
				direction.dot(corners[1].cross(corners[2])), direction.dot(corners[2].cross(corners[0])),
				direction.dot(corners[0].cross(corners[1])),
			}
			sum := weights[0] + weights[1] + weights[2]
			weights = vector{}.addScaled(weights, 1/sum)
			isCulled := sum > 0 && !surface.Material.DoubleSided
			if isCulled || !(min(weights[0], weights[1], weights[2]) >= 0) {
				continue
			}
			hit, isDiscarded := o.shadeTriangle(surface, indices, weights)
			for corner, weight := range weights {
				hit.depth += weight * corners[corner].dot(direction) / direction.dot(direction)
			}
			hit.object, hit.color = view.object, hit.color.multiply(toRGB(view.object.Color.Array()))
			if !isDiscarded || hit.isAmbiguous {
				hits.add(hit)
			}
		}
	}
}

// shadeTriangle returns the hit's surface and color, and whether the alpha mask discards it.
func (o *oracle) shadeTriangle(
	surface *asset.Surface, indices []uint32, weights vector,
) (hit rayHit, isDiscarded bool) {
	material := &surface.Material
	hit = rayHit{surface: surface, color: toRGB(material.Color)}
	var uv [2]float64
	var vertexColor vector
	alpha, vertexAlpha := float64(material.Color[3]), 0.0
	for corner, vertex := range indices {
		if len(surface.UVs) > 0 {
			uv[0] += weights[corner] * float64(surface.UVs[vertex][0])
			uv[1] += weights[corner] * float64(surface.UVs[vertex][1])
		}
		if len(surface.Colors) > 0 {
			vertexColor = vertexColor.addScaled(toRGB(surface.Colors[vertex]), weights[corner])
			vertexAlpha += weights[corner] * float64(surface.Colors[vertex][3])
		}
	}
	if len(surface.Colors) > 0 {
		hit.color, alpha = hit.color.multiply(vertexColor), alpha*vertexAlpha
	}
	if !material.Texture.IsZero() {
		var texel color.NRGBA
		texel, hit.isAmbiguous = o.textures.sampleTexel(material, uv)
		hit.color = hit.color.multiply(vector{decodeSRGB(texel.R), decodeSRGB(texel.G), decodeSRGB(texel.B)})
		alpha *= float64(texel.A) / 255
	}
	if material.AlphaMode != asset.Mask {
		return hit, false
	}
	hit.isAmbiguous = hit.isAmbiguous || math.Abs(alpha-float64(material.AlphaCutoff)) < 0.02
	return hit, alpha < float64(material.AlphaCutoff)
}

type textureSampler struct {
	assets *asset.Library
	images map[asset.Hash]*image.NRGBA
}

// sampleTexel returns the nearest texel, and whether a filter could mix in another color.
func (s *textureSampler) sampleTexel(material *asset.Material, uv [2]float64) (texel color.NRGBA, isAmbiguous bool) {
	const filterRadius = 2 // in texels
	if s.images == nil {
		s.images = map[asset.Hash]*image.NRGBA{}
	}
	if s.images[material.Texture] == nil {
		s.images[material.Texture], _ = s.assets.Texture(material.Texture).DecodeImage() // the suite encoded it
	}
	pixels := s.images[material.Texture]
	size := pixels.Rect.Size()
	x, y := int(math.Floor(uv[0]*float64(size.X))), int(math.Floor(uv[1]*float64(size.Y)))
	fetch := func(dx, dy int) color.NRGBA {
		return pixels.NRGBAAt(wrapIndex(x+dx, size.X, material.WrapU), wrapIndex(y+dy, size.Y, material.WrapV))
	}
	texel = fetch(0, 0)
	for _, corner := range [...][2]int{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
		isAmbiguous = isAmbiguous || fetch(filterRadius*corner[0], filterRadius*corner[1]) != texel
	}
	return texel, isAmbiguous
}

func wrapIndex(index, size int, wrap asset.Wrap) int {
	indexInPeriod := (index%(2*size) + 2*size) % (2 * size)
	switch wrap {
	case asset.ClampToEdge:
		return min(max(index, 0), size-1)
	case asset.MirroredRepeat:
		return min(indexInPeriod, 2*size-1-indexInPeriod)
	default:
		return indexInPeriod % size
	}
}

package gltf

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
)

const filterNearest = 9728

var (
	alphaModes = map[string]asset.AlphaMode{
		"": asset.Opaque, "OPAQUE": asset.Opaque, "MASK": asset.Mask, "BLEND": asset.Blend,
	}
	wrapModes = map[uint32]asset.Wrap{
		0: asset.Repeat, 10497: asset.Repeat, 33071: asset.ClampToEdge, 33648: asset.MirroredRepeat,
	}
)

// uvTransform is an affine transform of texture coordinates, as rows.
type uvTransform [2][3]float32

func newUVTransform(source *textureTransformJSON) *uvTransform {
	scale := getOrDefault(source.Scale, [2]float32{1, 1})
	sin, cos := geom.SinCos(float64(source.Rotation))
	return &uvTransform{
		{geom.Mul(cos, scale[0]), geom.Mul(sin, scale[1]), source.Offset[0]},
		{geom.Mul(-sin, scale[0]), geom.Mul(cos, scale[1]), source.Offset[1]},
	}
}

func (t *uvTransform) transformPoint(uv [2]float32) (result [2]float32) {
	for row := range t {
		result[row] = geom.Mul(t[row][0], uv[0]) + geom.Mul(t[row][1], uv[1]) + t[row][2]
	}
	return result
}

// loadAppearance sets a primitive's material, and the attributes that only drawing needs.
func (m *Model) loadAppearance(source *primitiveJSON, target *primitive) (err error) {
	vertexCount := target.positions.count
	target.normals, err = m.loadAttribute(source.Attributes, "NORMAL", vertexCount, "VEC3")
	if err != nil {
		return err
	}
	target.colors, err = m.loadAttribute(source.Attributes, "COLOR_0", vertexCount, "VEC3", "VEC4")
	if err != nil || source.Material == nil {
		return err
	}
	material, err := getElement(m.Materials, "materials", *source.Material)
	if err != nil {
		return err
	}
	alphaMode, isKnown := alphaModes[material.AlphaMode]
	if !isKnown {
		return fmt.Errorf("materials[%d].alphaMode %.20q is unknown", *source.Material, material.AlphaMode)
	}
	factor, textureInfo := material.MetallicRoughness.Factor, material.MetallicRoughness.Texture
	if diffuse := material.Extensions.SpecularGlossiness; diffuse != nil {
		factor, textureInfo = diffuse.Factor, diffuse.Texture
	}
	target.material.Color = getOrDefault(factor, target.material.Color)
	target.material.AlphaMode = alphaMode
	target.material.AlphaCutoff = getOrDefault(material.AlphaCutoff, target.material.AlphaCutoff)
	target.material.DoubleSided = material.DoubleSided
	if textureInfo == nil {
		return nil
	}
	return m.bindTexture(textureInfo, source.Attributes, target)
}

func (m *Model) bindTexture(info *textureInfoJSON, attributes attributeMap, target *primitive) error {
	texture, err := getElement(m.Textures, "textures", info.Index)
	if err != nil || texture.Source == nil {
		return err
	}
	uvSet := info.TexCoord
	if transform := info.Extensions.Transform; transform != nil {
		uvSet, target.uvTransform = getOrDefault(transform.TexCoord, uvSet), newUVTransform(transform)
	}
	target.uvs, err = m.loadAttribute(attributes, "TEXCOORD_"+strconv.Itoa(int(uvSet)), target.positions.count, "VEC2")
	if err != nil || target.uvs == nil {
		return err
	}
	target.texture, err = m.loadImage(*texture.Source)
	if err != nil {
		return fmt.Errorf("images[%d]: %w", *texture.Source, err)
	}
	target.material.Texture = target.texture.Hash()
	if texture.Sampler == nil {
		return nil
	}
	sampler, err := getElement(m.Samplers, "samplers", *texture.Sampler)
	if err != nil {
		return err
	}
	wrapU, isKnownU := wrapModes[sampler.WrapS]
	wrapV, isKnownV := wrapModes[sampler.WrapT]
	if !isKnownU || !isKnownV {
		return fmt.Errorf("samplers[%d]: wrapS %d or wrapT %d is unknown",
			*texture.Sampler, sampler.WrapS, sampler.WrapT)
	}
	target.material.WrapU, target.material.WrapV = wrapU, wrapV
	target.material.Nearest = sampler.MagFilter == filterNearest
	return nil
}

func (m *Model) loadImage(index uint32) (*asset.Texture, error) {
	if cached := m.textureCache[index]; cached != nil {
		return cached, nil
	}
	image, err := getElement(m.Images, "images", index)
	if err != nil {
		return nil, err
	}
	var file []byte
	if image.BufferView != nil {
		file, _, err = m.loadBufferView(*image.BufferView)
		file = bytes.Clone(file) // a subslice would keep the whole buffer in memory
	} else {
		file, err = m.readURI(image.URI)
	}
	if err != nil {
		return nil, err
	}
	texture, err := m.usage.internTexture(file)
	if err != nil {
		return nil, prefixFileName(image.URI, err)
	}
	m.textureCache[index] = texture
	return texture, nil
}

package extension

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/render/drawlist"
)

//go:embed object.gdshader
var objectShaderSource string

// materialKey selects a material. A primitive has no surface.
type materialKey struct {
	surface                        *drawlist.Surface
	isMirrored, isUnlit, isBlended bool
}

// materialCache creates each shader variant and each material when it is first needed.
type materialCache struct {
	assets    *assetCache
	shaders   map[string]gd.Value // by preprocessor definitions
	materials map[materialKey]cachedResource
}

type cachedResource struct {
	resource gd.Value
	rid      gd.RID
}

func retainResource(resource gd.Value) cachedResource {
	return cachedResource{resource.Retain(), resource.RID()}
}

func newMaterialCache(assets *assetCache) *materialCache {
	return &materialCache{assets: assets, shaders: map[string]gd.Value{}, materials: map[materialKey]cachedResource{}}
}

func (c *materialCache) getMaterial(key materialKey) gd.RID {
	if _, found := c.materials[key]; !found {
		gd.Scope(func() { c.materials[key] = retainResource(c.createMaterial(key)) })
	}
	return c.materials[key].rid
}

func (c *materialCache) createMaterial(key materialKey) gd.Value {
	var definitions strings.Builder
	defineIf := func(condition bool, name string) {
		if condition {
			fmt.Fprintf(&definitions, "#define %s\n", name)
		}
	}
	defineIf(key.isUnlit, "UNLIT")
	defineIf(key.isBlended, "BLENDED")
	parameters := map[string]any{}
	if surface := key.surface; surface != nil {
		source, texture := surface.Material, c.assets.textures[surface.Material.Texture]
		defineIf(true, "MESH")
		defineIf(source.DoubleSided, "DOUBLE_SIDED")
		defineIf(source.AlphaMode == asset.Mask, "ALPHA_MASK")
		defineIf(source.AlphaMode == asset.Blend, "ALPHA_BLEND")
		defineIf(len(surface.Normals) == 0 && !key.isUnlit, "FLAT_SHADED")
		defineIf(len(surface.Colors) > 0, "VERTEX_COLORS")
		parameters["base_color"] = geom.V(source.Color[0], source.Color[1], source.Color[2])
		parameters["base_alpha"], parameters["alpha_cutoff"] = source.Color[3], source.AlphaCutoff
		if !texture.IsNil() {
			defineIf(true, "TEXTURED")
			defineIf(source.Nearest, "NEAREST")
			defineIf(source.WrapU == asset.Repeat || source.WrapV == asset.Repeat, "REPEAT")
			defineIf(source.WrapU != source.WrapV || source.WrapU == asset.MirroredRepeat, "EMULATED_WRAP")
			parameters["base_texture"] = texture
			parameters["wrap_u"], parameters["wrap_v"] = int(source.WrapU), int(source.WrapV)
		}
	}
	material := gd.New("ShaderMaterial")
	material.Set("shader", c.getShader(definitions.String()))
	for name, value := range parameters {
		material.Do("set_shader_parameter", name, value)
	}
	if key.surface != nil && !key.isBlended {
		material.Set("render_priority", computeRenderPriority(key))
	}
	return material
}

// computeRenderPriority orders opaque surfaces by their content. Godot would order them by RID, which
// depends on earlier frames, and the order decides which of two coplanar faces shows. Primitives have 0.
func computeRenderPriority(key materialKey) int {
	const maxPriority = 127
	surface := key.surface
	content := fmt.Sprint(surface.Material, surface.Index, len(surface.Indices), surface.Positions[0], key.isMirrored)
	priority := int(xxh3.HashString(content)%(2*maxPriority)) - maxPriority
	if priority >= 0 {
		priority++
	}
	return priority
}

func (c *materialCache) getShader(definitions string) gd.Value {
	if c.shaders[definitions].IsNil() {
		shader := gd.New("Shader")
		shader.Set("code", "shader_type spatial;\n"+definitions+objectShaderSource)
		c.shaders[definitions] = shader.Retain()
	}
	return c.shaders[definitions]
}

// clearMaterials keeps the shaders, which are slow to compile.
func (c *materialCache) clearMaterials() {
	for _, material := range c.materials {
		material.resource.Release()
	}
	clear(c.materials)
}

func (c *materialCache) free() {
	c.clearMaterials()
	for _, shader := range c.shaders {
		shader.Release()
	}
}

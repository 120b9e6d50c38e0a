package debuggl

import (
	"image"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sequa-engine/sequa/core/asset"
)

var wrapModes = [...]int32{
	asset.Repeat: gl.REPEAT, asset.ClampToEdge: gl.CLAMP_TO_EDGE, asset.MirroredRepeat: gl.MIRRORED_REPEAT,
}

type samplerKey struct {
	wrapU, wrapV asset.Wrap
	isNearest    bool
}

// loadedTexture is a GL texture, or the error of decoding its asset.
type loadedTexture struct {
	name uint32
	err  error
}

type textureCache struct {
	textures map[asset.Hash]loadedTexture
	samplers map[samplerKey]uint32
}

func newTextureCache() textureCache {
	return textureCache{map[asset.Hash]loadedTexture{}, map[samplerKey]uint32{}}
}

// bindTexture binds a material's texture, which assets must have, and its sampler to unit 0.
func (c *textureCache) bindTexture(material *asset.Material, assets *asset.Library) error {
	if _, isLoaded := c.textures[material.Texture]; !isLoaded {
		c.loadNewTextures(assets)
	}
	texture, key := c.textures[material.Texture], samplerKey{material.WrapU, material.WrapV, material.Nearest}
	if c.samplers[key] == 0 {
		c.samplers[key] = createSampler(key)
	}
	gl.BindTexture(gl.TEXTURE_2D, texture.name)
	gl.BindSampler(0, c.samplers[key])
	return texture.err
}

// loadNewTextures loads all that are not yet loaded, so that play does not stall when one comes into view. It
// decodes one on each CPU at a time, which bounds the memory.
func (c *textureCache) loadNewTextures(assets *asset.Library) {
	var pending []*asset.Texture
	for _, candidate := range assets.All() {
		texture, isTexture := candidate.(*asset.Texture)
		if _, isLoaded := c.textures[candidate.Hash()]; isTexture && !isLoaded {
			pending = append(pending, texture)
		}
	}
	for batch := range slices.Chunk(pending, min(runtime.GOMAXPROCS(0), 4)) {
		mipmaps, errs := make([][]*image.NRGBA, len(batch)), make([]error, len(batch))
		var decoders sync.WaitGroup
		for index, texture := range batch {
			decoders.Go(func() { mipmaps[index], errs[index] = texture.DecodeMipmaps() })
		}
		decoders.Wait()
		for index, texture := range batch {
			c.textures[texture.Hash()] = loadedTexture{createTexture(mipmaps[index]), errs[index]}
		}
	}
}

// createTexture omits the levels that exceed the driver's maximum size.
func createTexture(mipmaps []*image.NRGBA) (name uint32) {
	var maxSide int32
	gl.GetIntegerv(gl.MAX_TEXTURE_SIZE, &maxSide)
	gl.GenTextures(1, &name)
	gl.BindTexture(gl.TEXTURE_2D, name)
	level := int32(0)
	for _, mipmap := range mipmaps {
		if size := mipmap.Rect.Size(); max(size.X, size.Y) <= int(maxSide) {
			uploadPixels(level, size, mipmap.Pix)
			level++
		}
	}
	return name
}

// uploadPixels sets one level of the bound texture from packed RGBA rows.
func uploadPixels(level int32, size image.Point, pixels []byte) {
	gl.TexImage2D(gl.TEXTURE_2D, level, gl.RGBA8, int32(size.X), int32(size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE,
		unsafe.Pointer(&pixels[0]))
}

func createSampler(key samplerKey) (sampler uint32) {
	gl.GenSamplers(1, &sampler)
	gl.SamplerParameteri(sampler, gl.TEXTURE_WRAP_S, wrapModes[key.wrapU])
	gl.SamplerParameteri(sampler, gl.TEXTURE_WRAP_T, wrapModes[key.wrapV])
	gl.SamplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	if key.isNearest {
		gl.SamplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	}
	return sampler
}

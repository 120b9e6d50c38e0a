package export

// #include "table.h"
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"unsafe"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
)

//export sequaGoNegotiate
func sequaGoNegotiate(handle C.uintptr_t, offered C.uint32_t) C.uint32_t {
	i := lookUpInstance(handle)
	i.features = offered & C.SEQUA_FEATURE_EVENTS
	if _, ok := i.adapter.(adapter.AssetLoader); ok {
		i.features |= offered & C.SEQUA_FEATURE_ASSETS
	}
	return i.features
}

//export sequaGoLoadTexture
func sequaGoLoadTexture(handle C.uintptr_t, texture *C.sequa_texture) C.sequa_status {
	return lookUpInstance(handle).loadAsset(texture.hash, func() (asset.Asset, error) {
		width, height, size := int(texture.image.width), int(texture.image.height), int(texture.image.size)
		if max(width, height) > asset.MaxTextureSide || size != 4*width*height {
			return nil, fmt.Errorf("a texture of %dx%d pixels cannot take %d bytes", width, height, size)
		}
		pixels := unsafe.Slice((*byte)(texture.image.data), size)
		var file bytes.Buffer
		encoder := png.Encoder{CompressionLevel: png.NoCompression}
		err := encoder.Encode(&file, &image.NRGBA{
			Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height),
		})
		if err != nil {
			return nil, err
		}
		return asset.NewTexture(file.Bytes())
	})
}

//export sequaGoLoadMesh
func sequaGoLoadMesh(handle C.uintptr_t, mesh *C.sequa_mesh) C.sequa_status {
	i := lookUpInstance(handle)
	return i.loadAsset(mesh.hash, func() (asset.Asset, error) {
		var surfaces []asset.Surface
		for _, surface := range unsafe.Slice(mesh.surfaces, mesh.surface_count) {
			surfaces = append(surfaces, i.convertSurface(surface))
		}
		return asset.NewMesh(surfaces)
	})
}

func (i *instance) loadAsset(hostHash C.sequa_hash, convert func() (asset.Asset, error)) C.sequa_status {
	return i.call(func(a adapter.Adapter) error {
		if i.features&C.SEQUA_FEATURE_ASSETS == 0 {
			return errors.New("an asset was loaded, but SEQUA_FEATURE_ASSETS was not negotiated")
		}
		converted, err := convert()
		if err != nil {
			return fmt.Errorf("asset %v: %w", convertHash(hostHash), err)
		}
		i.assetHashes[convertHash(hostHash)] = converted.Hash()
		return a.(adapter.AssetLoader).LoadAsset(converted)
	})
}

func (i *instance) convertSurface(surface *C.sequa_surface) asset.Surface {
	return asset.Surface{
		Material: asset.Material{
			Color:       *(*[4]float32)(unsafe.Pointer(&surface.color)),
			Texture:     i.assetHashes[convertHash(surface.texture)],
			WrapU:       asset.Wrap(surface.wrap_u),
			WrapV:       asset.Wrap(surface.wrap_v),
			AlphaMode:   asset.AlphaMode(surface.alpha_mode),
			AlphaCutoff: float32(surface.alpha_cutoff),
			DoubleSided: surface.double_sided != 0,
			Nearest:     surface.nearest != 0,
		},
		Positions: copyArray[geom.Vec3](unsafe.Pointer(surface.positions), surface.vertex_count),
		Normals:   copyArray[geom.Vec3](unsafe.Pointer(surface.normals), surface.vertex_count),
		UVs:       copyArray[[2]float32](unsafe.Pointer(surface.uvs), surface.vertex_count),
		Colors:    copyArray[[4]float32](unsafe.Pointer(surface.colors), surface.vertex_count),
		Indices:   copyArray[uint32](unsafe.Pointer(surface.indices), surface.index_count),
	}
}

// normalizeBatch replaces the host's asset hashes with content hashes. Without
// SEQUA_FEATURE_ASSETS it clears the fields that such a host treats as padding.
func (i *instance) normalizeBatch() {
	const fieldBytes = 4
	hasAssets := i.features&C.SEQUA_FEATURE_ASSETS != 0
	for command := range i.batch.All() {
		switch op := command.Op(); {
		case op == scene.OpMesh:
			hostHash, _ := command.Mesh()
			contentHash := i.assetHashes[hostHash]
			copy(command[C.sizeof_sequa_command:], contentHash[:])
		case hasAssets:
		case op == scene.OpCreate:
			clear(command[C.sizeof_sequa_create_command-fieldBytes:])
		case op == scene.OpVisual:
			clear(command[C.sizeof_sequa_visual_command-fieldBytes:])
		case op == scene.OpCamera:
			clear(command[C.sizeof_sequa_camera_command-fieldBytes:])
		}
	}
}

func convertHash(hash C.sequa_hash) asset.Hash { return *(*asset.Hash)(unsafe.Pointer(&hash)) }

func copyArray[T any](data unsafe.Pointer, count C.uint32_t) []T {
	if data == nil {
		return nil
	}
	return slices.Clone(unsafe.Slice((*T)(data), count))
}

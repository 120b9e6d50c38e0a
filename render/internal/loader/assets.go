package loader

// #include "calls.h"
import "C"

import (
	"runtime"
	"unsafe"

	"github.com/sequa-engine/sequa/core/asset"
)

// assetAdapter is a library that accepted SEQUA_FEATURE_ASSETS.
type assetAdapter struct{ *libraryAdapter }

func (a assetAdapter) LoadAsset(loaded asset.Asset) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	if texture, ok := loaded.(*asset.Texture); ok {
		return a.loadTexture(texture, &pinner)
	}
	return a.loadMesh(loaded.(*asset.Mesh), &pinner)
}

func (a assetAdapter) loadTexture(texture *asset.Texture, pinner *runtime.Pinner) error {
	image, err := texture.DecodeImage()
	if err != nil {
		return err
	}
	return a.convertStatus("load_texture", C.call_load_texture(a.table, &C.sequa_texture{
		struct_size: C.sizeof_sequa_texture,
		hash:        convertHash(texture.Hash()),
		image: C.sequa_image{
			width: C.uint32_t(image.Rect.Dx()), height: C.uint32_t(image.Rect.Dy()),
			data: pinSlice(pinner, image.Pix), size: C.size_t(len(image.Pix)),
		},
	}))
}

func (a assetAdapter) loadMesh(mesh *asset.Mesh, pinner *runtime.Pinner) error {
	var surfaces []*C.sequa_surface
	for _, surface := range mesh.Surfaces() {
		material := &surface.Material
		converted := &C.sequa_surface{
			struct_size:  C.sizeof_sequa_surface,
			color:        *(*[4]C.float)(unsafe.Pointer(&material.Color)),
			texture:      convertHash(material.Texture),
			wrap_u:       C.uint32_t(material.WrapU),
			wrap_v:       C.uint32_t(material.WrapV),
			alpha_mode:   C.uint32_t(material.AlphaMode),
			alpha_cutoff: C.float(material.AlphaCutoff),
			double_sided: convertBool(material.DoubleSided),
			nearest:      convertBool(material.Nearest),
			vertex_count: C.uint32_t(len(surface.Positions)),
			index_count:  C.uint32_t(len(surface.Indices)),
			positions:    (*C.float)(pinSlice(pinner, surface.Positions)),
			normals:      (*C.float)(pinSlice(pinner, surface.Normals)),
			uvs:          (*C.float)(pinSlice(pinner, surface.UVs)),
			colors:       (*C.float)(pinSlice(pinner, surface.Colors)),
			indices:      (*C.uint32_t)(pinSlice(pinner, surface.Indices)),
		}
		pinner.Pin(converted)
		surfaces = append(surfaces, converted)
	}
	return a.convertStatus("load_mesh", C.call_load_mesh(a.table, &C.sequa_mesh{
		struct_size:   C.sizeof_sequa_mesh,
		hash:          convertHash(mesh.Hash()),
		surface_count: C.size_t(len(surfaces)),
		surfaces:      (**C.sequa_surface)(pinSlice(pinner, surfaces)),
	}))
}

func convertHash(hash asset.Hash) C.sequa_hash { return *(*C.sequa_hash)(unsafe.Pointer(&hash)) }

// pinSlice returns the address of the first element, or nil for an empty slice.
func pinSlice[T any](pinner *runtime.Pinner, values []T) unsafe.Pointer {
	if len(values) == 0 {
		return nil
	}
	pinner.Pin(&values[0])
	return unsafe.Pointer(&values[0])
}

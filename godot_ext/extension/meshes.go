package extension

import (
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// meshEvictionAge is the number of updates after which an unused mesh is freed. It exceeds batchEvictionAge.
const meshEvictionAge = 1200

// meshKey selects a Godot mesh: a surface of an asset, or else a skin's mesh, or else a primitive's model.
type meshKey struct {
	surface    *drawlist.Surface
	part       *surfacePart // nil for the whole surface
	isMirrored bool

	skin          *skin
	primitive     scene.Primitive // for a skin that has only a material
	capsuleHeight int32           // in capsuleHeightSteps

	model drawlist.Model
}

type cachedMesh struct {
	cachedResource
	idleUpdateCount int
}

// meshCache creates each Godot mesh when it is first needed.
type meshCache map[meshKey]*cachedMesh

func (c meshCache) getMesh(key meshKey) gd.RID {
	mesh := c[key]
	if mesh == nil {
		gd.Scope(func() { mesh = &cachedMesh{cachedResource: retainResource(createMesh(key))} })
		c[key] = mesh
	}
	mesh.idleUpdateCount = 0
	return mesh.rid
}

func createMesh(key meshKey) gd.Value {
	switch {
	case key.part != nil:
		return createSurfaceMesh(key.part.extractSurface(key.surface.Surface), key.isMirrored)
	case key.surface != nil:
		return createSurfaceMesh(key.surface.Surface, key.isMirrored)
	case key.skin != nil:
		return key.skin.createMesh(key)
	}
	model, arrays := key.model.BuildMesh(), make([]any, arrayCount)
	arrays[arrayVertex], arrays[arrayNormal], arrays[arrayIndex] = model.Positions, model.Normals, model.Indices
	return createArrayMesh(arrays, 0)
}

// evictMeshes counts one update, and frees the meshes that were unused for more than maxAge of them.
func (c meshCache) evictMeshes(maxAge int) {
	for key, mesh := range c {
		mesh.idleUpdateCount++
		if mesh.idleUpdateCount > maxAge {
			mesh.resource.Release()
			delete(c, key)
		}
	}
}

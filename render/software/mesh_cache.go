package software

import (
	"errors"
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

const (
	indicesPerCluster = raster.MaxClusterVertexCount
	// maxParallelDecodeCount bounds the memory of decoding, which can be 600 MB for a texture.
	maxParallelDecodeCount = 4
)

// cluster is consecutive triangles of a surface's sorted indices, with their own vertices laid out for the kernels.
type cluster struct {
	vertices raster.Vertices
	// triangles has indices into vertices. sourceIndices maps those to the surface's own.
	triangles     [][3]uint16
	sourceIndices []uint32
}

type preparedSurface struct {
	*drawlist.Surface
	clusters []cluster
	texture  *cachedTexture // nil until a pass needs it
}

// textureKey includes what decides a texture's border.
type textureKey struct {
	source             *asset.Texture
	repeatsU, repeatsV bool
}

type cachedTexture struct {
	textureKey
	decoded *raster.Texture
	err     error
}

// meshCache converts surfaces and textures when they first come into view.
type meshCache struct {
	pool      *threadPool
	surfaces  map[*drawlist.Surface]*preparedSurface
	textures  map[textureKey]*cachedTexture
	undecoded []*cachedTexture
	// localIndices maps a surface's vertex to its index in the cluster being built. An entry is valid only if that
	// cluster's sourceIndices maps it back.
	localIndices []uint16
}

func newMeshCache(pool *threadPool) *meshCache {
	return &meshCache{
		pool: pool, surfaces: map[*drawlist.Surface]*preparedSurface{}, textures: map[textureKey]*cachedTexture{},
	}
}

// prepareSurface returns a surface whose texture is ready after decodeTextures.
func (c *meshCache) prepareSurface(surface *drawlist.Surface, assets *asset.Library, isColor bool) *preparedSurface {
	prepared, material := c.surfaces[surface], &surface.Material
	if prepared == nil {
		prepared = &preparedSurface{Surface: surface}
		c.localIndices = slices.Grow(c.localIndices[:0], len(surface.Positions))[:len(surface.Positions)]
		for indices := range slices.Chunk(surface.SortedIndices(), indicesPerCluster) {
			prepared.clusters = append(prepared.clusters, c.buildCluster(surface.Surface, indices))
		}
		c.surfaces[surface] = prepared
	}
	if prepared.texture != nil || material.Texture.IsZero() || !isColor && material.AlphaMode == asset.Opaque {
		return prepared
	}
	if source := assets.Texture(material.Texture); source != nil {
		key := textureKey{source, material.WrapU == asset.Repeat, material.WrapV == asset.Repeat}
		if c.textures[key] == nil {
			c.textures[key] = &cachedTexture{textureKey: key}
			c.undecoded = append(c.undecoded, c.textures[key])
		}
		prepared.texture = c.textures[key]
	}
	return prepared
}

func (c *meshCache) buildCluster(surface *asset.Surface, indices []uint32) cluster {
	var storage [indicesPerCluster]uint32
	sourceIndices, triangles := storage[:0], make([][3]uint16, len(indices)/3)
	for position, index := range indices {
		local := c.localIndices[index]
		if int(local) >= len(sourceIndices) || sourceIndices[local] != index {
			local, sourceIndices = uint16(len(sourceIndices)), append(sourceIndices, index)
			c.localIndices[index] = local
		}
		triangles[position/3][position%3] = local
	}
	vertices := raster.Vertices{
		Positions: gatherBlocks(surface.Positions, sourceIndices),
		Normals:   gatherBlocks(surface.Normals, sourceIndices),
	}
	return cluster{vertices, triangles, slices.Clone(sourceIndices)}
}

func gatherBlocks(vectors []geom.Vec3, indices []uint32) []raster.VertexBlock {
	if len(vectors) == 0 {
		return nil
	}
	blocks := make([]raster.VertexBlock, (len(indices)+raster.MaxLaneCount-1)/raster.MaxLaneCount)
	for position, index := range indices {
		block, lane, vector := &blocks[position/raster.MaxLaneCount], position%raster.MaxLaneCount, vectors[index]
		block[0][lane], block[1][lane], block[2][lane] = vector.X, vector.Y, vector.Z
	}
	return blocks
}

// decodeTextures decodes the textures that prepareSurface has found. One that fails is tried again by the next call.
func (c *meshCache) decodeTextures() error {
	var errs []error
	for start := 0; start < len(c.undecoded); start += maxParallelDecodeCount {
		textures := c.undecoded[start:min(start+maxParallelDecodeCount, len(c.undecoded))]
		c.pool.runTasks(len(textures), func(_, index int) {
			texture := textures[index]
			mipmaps, err := texture.source.DecodeMipmaps()
			texture.err = err
			if err == nil {
				texture.decoded = raster.NewTexture(mipmaps, texture.repeatsU, texture.repeatsV)
			}
		})
		for _, texture := range textures {
			errs = append(errs, texture.err)
		}
	}
	c.undecoded = slices.DeleteFunc(c.undecoded, func(texture *cachedTexture) bool { return texture.err == nil })
	return errors.Join(errs...)
}

package extension

import (
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
)

// Indices and flags of Godot's mesh arrays.
const (
	arrayVertex, arrayNormal, arrayUV, arrayCustom0, arrayIndex, arrayCount = 0, 1, 4, 6, 12, 13

	primitiveTriangles = 3
	custom0IsRGBAFloat = 7 << 13
)

// decodedAsset is an asset with the part of its loading that needs no Godot, and so no main thread.
type decodedAsset struct {
	asset.Asset
	mipmaps []byte // all levels of a texture
}

func decodeAsset(source asset.Asset) (decodedAsset, error) {
	decoded := decodedAsset{Asset: source}
	texture, isTexture := source.(*asset.Texture)
	if !isTexture {
		return decoded, nil
	}
	levels, err := texture.DecodeMipmaps()
	for _, level := range levels {
		decoded.mipmaps = append(decoded.mipmaps, level.Pix...)
	}
	return decoded, err
}

// assetCache holds a connection's meshes, and its textures as Godot resources.
type assetCache struct {
	meshes   asset.Library
	textures map[asset.Hash]gd.Value
}

func newAssetCache() *assetCache {
	return &assetCache{textures: map[asset.Hash]gd.Value{}}
}

func (c *assetCache) addAsset(decoded decodedAsset) {
	switch source := decoded.Asset.(type) {
	case *asset.Mesh:
		c.meshes.Add(source)
	case *asset.Texture:
		if c.textures[source.Hash()].IsNil() {
			width, height := source.Size()
			gd.Scope(func() {
				c.textures[source.Hash()] = createTexture(width, height, true, decoded.mipmaps).Retain()
			})
		}
	}
}

func (c *assetCache) clear() {
	for _, texture := range c.textures {
		texture.Release()
	}
	clear(c.textures)
	c.meshes = asset.Library{}
}

func createTexture(width, height int, hasMipmaps bool, pixels []byte) gd.Value {
	image := gd.CallStatic("Image", "create_from_data", width, height, hasMipmaps, imageFormatRGBA8, pixels)
	return gd.CallStatic("ImageTexture", "create_from_image", image)
}

func createArrayMesh(arrays []any, flags int) gd.Value {
	mesh := gd.New("ArrayMesh")
	mesh.Do("add_surface_from_arrays", primitiveTriangles, arrays, []any{}, map[string]any{}, flags)
	return mesh
}

// createSurfaceMesh converts a surface. Godot's front faces are clockwise, and it does not
// detect a mirrored instance of a MultiMesh, so those need a mesh with the opposite winding.
func createSurfaceMesh(surface *asset.Surface, isMirrored bool) gd.Value {
	indices := make([]int32, len(surface.Indices))
	for position, index := range surface.Indices {
		indices[position] = int32(index)
	}
	if !isMirrored {
		for triangle := range slices.Chunk(indices, 3) {
			triangle[1], triangle[2] = triangle[2], triangle[1]
		}
	}
	arrays, flags := make([]any, arrayCount), 0
	arrays[arrayVertex], arrays[arrayNormal], arrays[arrayIndex] = surface.Positions, surface.Normals, indices
	if len(surface.Normals) == 0 {
		arrays[arrayNormal] = computeVertexNormals(surface)
	}
	if len(surface.UVs) > 0 {
		uvs := make([]gd.Vector2, len(surface.UVs))
		for index, uv := range surface.UVs {
			uvs[index] = gd.Vector2{X: uv[0], Y: uv[1]}
		}
		arrays[arrayUV] = uvs
	}
	if len(surface.Colors) > 0 { // Godot's own color attribute has 8 bits, too few for linear values
		channels := make([]float32, 0, 4*len(surface.Colors))
		for _, color := range surface.Colors {
			channels = append(channels, color[:]...)
		}
		arrays[arrayCustom0], flags = channels, custom0IsRGBAFloat
	}
	return createArrayMesh(arrays, flags)
}

// computeVertexNormals returns normals for the shadow bias of a surface that has none. Its shading stays flat.
func computeVertexNormals(surface *asset.Surface) []geom.Vec3 {
	normals := make([]geom.Vec3, len(surface.Positions))
	for triangle := range slices.Chunk(surface.Indices, 3) {
		corner := surface.Positions[triangle[0]]
		normal := surface.Positions[triangle[1]].Sub(corner).Cross(surface.Positions[triangle[2]].Sub(corner))
		for _, index := range triangle {
			normals[index] = normals[index].Add(normal)
		}
	}
	for index, normal := range normals {
		normals[index] = normal.Unit()
		if normals[index] == (geom.Vec3{}) {
			normals[index].Y = 1
		}
	}
	return normals
}

package gltf

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/asset"
)

// Limits of one model file.
const (
	MaxFileBytes   = 512 << 20
	MaxJSONObjects = 2_000_000
)

// Limits of all the meshes that share a Usage, with instances expanded.
const (
	MaxTriangles    = 10_000_000
	MaxVertices     = 15_000_000
	MaxInstances    = 2_000_000 // nodes, joints, primitives and morph targets
	MaxTextureBytes = 1 << 30
)

// Usage counts the size of meshes before they are built, so that a small file cannot demand unbounded work.
type Usage struct {
	triangleCount, vertexCount, instanceCount, textureBytes int
	// texturesByData lets models that share an image file hash and count it once.
	texturesByData map[sliceIdentity]*asset.Texture
}

type sliceIdentity struct {
	first  *byte
	length int
}

func (u *Usage) addTriangles(count int) error {
	return addWithinLimit(&u.triangleCount, count, MaxTriangles, "triangles")
}

func (u *Usage) addVertices(count int) error {
	return addWithinLimit(&u.vertexCount, count, MaxVertices, "vertices")
}

func (u *Usage) addInstances(count int) error {
	return addWithinLimit(&u.instanceCount, count, MaxInstances, "node and primitive instances")
}

func (u *Usage) internTexture(file []byte) (*asset.Texture, error) {
	identity := sliceIdentity{length: len(file)}
	if len(file) > 0 {
		identity.first = &file[0]
	}
	if texture := u.texturesByData[identity]; texture != nil {
		return texture, nil
	}
	if err := addWithinLimit(&u.textureBytes, len(file), MaxTextureBytes, "bytes of textures"); err != nil {
		return nil, err
	}
	texture, err := asset.NewTexture(file)
	if err != nil {
		return nil, err
	}
	if err := checkImageIntegrity(file); err != nil {
		return nil, err
	}
	if u.texturesByData == nil {
		u.texturesByData = map[sliceIdentity]*asset.Texture{}
	}
	u.texturesByData[identity] = texture
	return texture, nil
}

func addWithinLimit(total *int, count, limit int, unit string) error {
	*total += count
	if *total > limit {
		return fmt.Errorf("the level's meshes have at least %d %s; the limit is %d", *total, unit, limit)
	}
	return nil
}

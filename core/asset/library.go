package asset

// Library is a set of assets in insertion order. The zero value and a nil pointer are empty libraries.
type Library struct {
	assets []Asset
	byHash map[Hash]Asset
}

// Add inserts an asset unless the library has it. Add a mesh's textures before the mesh.
func (l *Library) Add(added Asset) {
	if l.byHash[added.Hash()] != nil {
		return
	}
	if l.byHash == nil {
		l.byHash = map[Hash]Asset{}
	}
	l.byHash[added.Hash()] = added
	l.assets = append(l.assets, added)
}

// All returns the assets in insertion order. The slice must not be modified.
func (l *Library) All() []Asset {
	if l == nil {
		return nil
	}
	return l.assets
}

// Get returns the asset with that hash, or nil.
func (l *Library) Get(hash Hash) Asset {
	if l == nil {
		return nil
	}
	return l.byHash[hash]
}

// Mesh returns the mesh with that hash, or nil.
func (l *Library) Mesh(hash Hash) *Mesh {
	mesh, _ := l.Get(hash).(*Mesh)
	return mesh
}

// Texture returns the texture with that hash, or nil.
func (l *Library) Texture(hash Hash) *Texture {
	texture, _ := l.Get(hash).(*Texture)
	return texture
}

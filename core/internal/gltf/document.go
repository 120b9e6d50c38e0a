package gltf

// The types in this file mirror the parts of glTF's JSON that are read. A nil pointer is an absent property.

type document struct {
	Asset struct {
		Version    string `json:"version"`
		MinVersion string `json:"minVersion"`
	} `json:"asset"`
	ExtensionsRequired []string         `json:"extensionsRequired"`
	Scene              uint32           `json:"scene"`
	Scenes             []sceneJSON      `json:"scenes"`
	Nodes              []nodeJSON       `json:"nodes"`
	Meshes             []meshJSON       `json:"meshes"`
	Skins              []skinJSON       `json:"skins"`
	Accessors          []accessorJSON   `json:"accessors"`
	BufferViews        []bufferViewJSON `json:"bufferViews"`
	Buffers            []bufferJSON     `json:"buffers"`
	Materials          []materialJSON   `json:"materials"`
	Textures           []textureJSON    `json:"textures"`
	Images             []imageJSON      `json:"images"`
	Samplers           []samplerJSON    `json:"samplers"`
}

type sceneJSON struct {
	Nodes []uint32 `json:"nodes"`
}

type nodeJSON struct {
	Name        string       `json:"name"`
	Children    []uint32     `json:"children"`
	Mesh        *uint32      `json:"mesh"`
	Skin        *uint32      `json:"skin"`
	Matrix      *[16]float64 `json:"matrix"`
	Translation [3]float64   `json:"translation"`
	Rotation    [4]float64   `json:"rotation"`
	Scale       *[3]float64  `json:"scale"`
	Weights     []float32    `json:"weights"`
	Extensions  struct {
		Instancing struct {
			Attributes attributeMap `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing"`
		Visibility struct {
			Visible *bool `json:"visible"`
		} `json:"KHR_node_visibility"`
	} `json:"extensions"`
}

// attributeMap maps an attribute's name to an accessor index.
type attributeMap map[string]uint32

type meshJSON struct {
	Primitives []primitiveJSON `json:"primitives"`
	Weights    []float32       `json:"weights"`
}

type primitiveJSON struct {
	Attributes attributeMap   `json:"attributes"`
	Indices    *uint32        `json:"indices"`
	Material   *uint32        `json:"material"`
	Mode       *uint32        `json:"mode"`
	Targets    []attributeMap `json:"targets"`
}

type skinJSON struct {
	Joints              []uint32 `json:"joints"`
	InverseBindMatrices *uint32  `json:"inverseBindMatrices"`
}

type accessorJSON struct {
	BufferView    *uint32     `json:"bufferView"`
	ByteOffset    uint32      `json:"byteOffset"`
	ComponentType uint32      `json:"componentType"`
	Normalized    bool        `json:"normalized"`
	Count         uint32      `json:"count"`
	Type          string      `json:"type"`
	Sparse        *sparseJSON `json:"sparse"`
}

type sparseJSON struct {
	Count   uint32          `json:"count"`
	Indices sparseArrayJSON `json:"indices"`
	Values  sparseArrayJSON `json:"values"`
}

type sparseArrayJSON struct {
	BufferView    uint32 `json:"bufferView"`
	ByteOffset    uint32 `json:"byteOffset"`
	ComponentType uint32 `json:"componentType"`
}

type bufferViewJSON struct {
	Buffer     uint32 `json:"buffer"`
	ByteOffset uint32 `json:"byteOffset"`
	ByteLength uint32 `json:"byteLength"`
	ByteStride uint32 `json:"byteStride"`
}

type bufferJSON struct {
	URI string `json:"uri"`
}

type materialJSON struct {
	MetallicRoughness struct {
		Factor  *[4]float32      `json:"baseColorFactor"`
		Texture *textureInfoJSON `json:"baseColorTexture"`
	} `json:"pbrMetallicRoughness"`
	AlphaMode   string   `json:"alphaMode"`
	AlphaCutoff *float32 `json:"alphaCutoff"`
	DoubleSided bool     `json:"doubleSided"`
	Extensions  struct {
		SpecularGlossiness *struct {
			Factor  *[4]float32      `json:"diffuseFactor"`
			Texture *textureInfoJSON `json:"diffuseTexture"`
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	} `json:"extensions"`
}

type textureInfoJSON struct {
	Index      uint32 `json:"index"`
	TexCoord   uint32 `json:"texCoord"`
	Extensions struct {
		Transform *textureTransformJSON `json:"KHR_texture_transform"`
	} `json:"extensions"`
}

type textureTransformJSON struct {
	Offset   [2]float32  `json:"offset"`
	Rotation float32     `json:"rotation"`
	Scale    *[2]float32 `json:"scale"`
	TexCoord *uint32     `json:"texCoord"`
}

type textureJSON struct {
	Source  *uint32 `json:"source"`
	Sampler *uint32 `json:"sampler"`
}

type imageJSON struct {
	URI        string  `json:"uri"`
	BufferView *uint32 `json:"bufferView"`
}

type samplerJSON struct {
	MagFilter uint32 `json:"magFilter"`
	WrapS     uint32 `json:"wrapS"`
	WrapT     uint32 `json:"wrapT"`
}

func getOrDefault[T any](value *T, defaultValue T) T {
	if value == nil {
		return defaultValue
	}
	return *value
}

// Package gltf reads static triangle meshes from glTF 2.0 files, with the same result on every CPU.
package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// implementedExtensions change the geometry or the base color.
var implementedExtensions = []string{
	"EXT_mesh_gpu_instancing", "KHR_materials_pbrSpecularGlossiness", "KHR_mesh_quantization",
	"KHR_node_visibility", "KHR_texture_transform",
}

// ignoredExtensions affect only lighting or animation, neither of which is taken from a model.
var ignoredExtensions = []string{
	"KHR_animation_pointer", "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
	"KHR_materials_diffuse_transmission", "KHR_materials_dispersion", "KHR_materials_emissive_strength",
	"KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_sheen", "KHR_materials_specular",
	"KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants", "KHR_materials_volume",
}

// ReadFileFunc returns the file at a slash-separated path relative to the model's directory.
type ReadFileFunc func(path string) ([]byte, error)

// Model is a parsed glTF file. Its buffers and images are read when a mesh first needs them.
type Model struct {
	document
	binaryChunk []byte
	readFile    ReadFileFunc
	usage       *Usage

	worldMatrices []matrix
	rootNodes     []uint32
	nodesByName   map[string][]uint32
	bufferCache   map[uint32][]byte
	accessorCache map[uint32]*accessor
	textureCache  map[uint32]*asset.Texture
}

// Parse reads the contents of a .glb or .gltf file. The meshes built from it are added to usage.
func Parse(contents []byte, readFile ReadFileFunc, usage *Usage) (*Model, error) {
	text, binaryChunk, err := splitContainer(contents)
	if err != nil {
		return nil, err
	}
	// Three bytes of JSON can decode to a struct of hundreds, so the count is bounded before decoding.
	if objectCount := bytes.Count(text, []byte("{")); objectCount > MaxJSONObjects {
		return nil, fmt.Errorf("JSON object count %d exceeds the limit of %d", objectCount, MaxJSONObjects)
	}
	model := &Model{
		binaryChunk:   binaryChunk,
		readFile:      readFile,
		usage:         usage,
		bufferCache:   map[uint32][]byte{},
		accessorCache: map[uint32]*accessor{},
		textureCache:  map[uint32]*asset.Texture{},
	}
	if err := jsonfile.Value("", text).DecodeKnown(&model.document); err != nil {
		return nil, fmt.Errorf("invalid glTF: %w", err)
	}
	if err := model.checkCompatibility(); err != nil {
		return nil, err
	}
	if err := model.indexNodes(); err != nil {
		return nil, err
	}
	return model, nil
}

// splitContainer returns the JSON of either file format, and the binary chunk of a GLB.
func splitContainer(contents []byte) (text, binaryChunk []byte, err error) {
	const headerBytes, chunkHeaderBytes = 12, 8
	switch {
	case isLFSPointer(contents):
		return nil, nil, errors.New("the file is a Git LFS pointer, not a model; run git lfs pull")
	case !bytes.HasPrefix(contents, []byte("glTF")):
		return bytes.TrimPrefix(contents, []byte("\ufeff")), nil, nil
	case len(contents) < headerBytes:
		return nil, nil, fmt.Errorf("the GLB header is truncated at %d bytes", len(contents))
	}
	version, length := binary.LittleEndian.Uint32(contents[4:]), int(binary.LittleEndian.Uint32(contents[8:]))
	if version != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported; export glTF 2.0", version)
	}
	if length > len(contents) {
		return nil, nil, fmt.Errorf("the GLB file is truncated: it has %d of %d bytes", len(contents), length)
	}
	for offset := headerBytes; offset+chunkHeaderBytes <= length; {
		chunkLength := int(binary.LittleEndian.Uint32(contents[offset:]))
		chunkType := string(contents[offset+4 : offset+chunkHeaderBytes])
		offset += chunkHeaderBytes
		if chunkLength > length-offset {
			return nil, nil, fmt.Errorf("GLB chunk %q needs %d bytes, and %d remain",
				chunkType, chunkLength, length-offset)
		}
		chunk := contents[offset : offset+chunkLength]
		offset += chunkLength
		if chunkType == "JSON" && text == nil {
			text = chunk
		} else if chunkType == "BIN\x00" && binaryChunk == nil {
			binaryChunk = chunk
		}
	}
	if text == nil {
		return nil, nil, errors.New("the GLB file has no JSON chunk")
	}
	return bytes.TrimRight(text, "\x00"), binaryChunk, nil
}

func (m *Model) checkCompatibility() error {
	if !strings.HasPrefix(m.Asset.Version, "2.") {
		return fmt.Errorf("asset.version %.40q is not supported; export glTF 2.0", m.Asset.Version)
	}
	if m.Asset.MinVersion != "" && m.Asset.MinVersion != "2.0" {
		return fmt.Errorf("asset.minVersion %.40q is not supported; export glTF 2.0", m.Asset.MinVersion)
	}
	for _, name := range m.ExtensionsRequired {
		if !slices.Contains(implementedExtensions, name) && !slices.Contains(ignoredExtensions, name) {
			return fmt.Errorf("required extension %.80q is not supported; export the model without it", name)
		}
	}
	return nil
}

// getElement returns list[index], or an error that names the glTF array.
func getElement[T any](list []T, listName string, index uint32) (*T, error) {
	if int(index) >= len(list) {
		return nil, fmt.Errorf("%s[%d] does not exist: the array has %d elements", listName, index, len(list))
	}
	return &list[index], nil
}

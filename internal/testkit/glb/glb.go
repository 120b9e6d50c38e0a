// Package glb writes binary glTF files for tests and benchmarks.
package glb

import (
	"encoding/binary"
	"encoding/json/v2"
)

// Mesh is one triangle list with one material. Only Positions and Indices are required.
type Mesh struct {
	Name      string
	Positions [][3]float32
	Indices   []uint32
	Normals   [][3]float32
	UVs       [][2]float32
	Colors    [][4]float32
	BaseColor [4]float32 // the zero value is white
	PNG       []byte     // the base color texture, which needs UVs
}

// Object is a JSON object.
type Object = map[string]any

// Document is a glTF file under construction, for a test that needs more than Mesh has.
type Document struct {
	Root   Object
	Buffer []byte
}

// NewDocument returns a document with no nodes.
func NewDocument() *Document { return &Document{Root: Object{"asset": Object{"version": "2.0"}}} }

// Encode returns a .glb file whose default scene has one root node per mesh, with the mesh's name.
func Encode(meshes ...Mesh) []byte {
	document := NewDocument()
	var nodes []int
	for _, mesh := range meshes {
		nodes = append(nodes, document.AddElement("nodes", Object{"name": mesh.Name, "mesh": document.AddMesh(mesh)}))
	}
	document.Root["scene"] = document.AddElement("scenes", Object{"nodes": nodes})
	return document.Encode()
}

// AddElement appends to one of the top-level arrays, and returns the element's index.
func (d *Document) AddElement(arrayName string, element Object) int {
	array, _ := d.Root[arrayName].([]Object)
	d.Root[arrayName] = append(array, element)
	return len(array)
}

// GetElement returns an element of one of the top-level arrays.
func (d *Document) GetElement(arrayName string, index int) Object {
	return d.Root[arrayName].([]Object)[index]
}

// AddBufferView stores a slice of fixed-size values, and returns the buffer view's index.
func (d *Document) AddBufferView(values any) int {
	offset := len(d.Buffer)
	buffer, err := binary.Append(d.Buffer, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	d.Buffer = padToWord(buffer, 0)
	return d.AddElement("bufferViews", Object{"buffer": 0, "byteOffset": offset, "byteLength": len(buffer) - offset})
}

// The values of an accessor's componentType.
const (
	Int8    = 5120
	Uint8   = 5121
	Int16   = 5122
	Uint16  = 5123
	Uint32  = 5125
	Float32 = 5126
)

// AddAccessor stores count elements, and returns the accessor's index.
func (d *Document) AddAccessor(values any, count, componentType int, elementType string) int {
	return d.AddElement("accessors", Object{
		"bufferView": d.AddBufferView(values), "count": count, "componentType": componentType, "type": elementType,
	})
}

// AddMesh stores a mesh and its material, and returns the mesh's index.
func (d *Document) AddMesh(mesh Mesh) int {
	vertexCount := len(mesh.Positions)
	positions := d.AddAccessor(mesh.Positions, vertexCount, Float32, "VEC3")
	minimum, maximum := mesh.Positions[0], mesh.Positions[0]
	for _, position := range mesh.Positions {
		for axis, value := range position {
			minimum[axis], maximum[axis] = min(minimum[axis], value), max(maximum[axis], value)
		}
	}
	accessor := d.GetElement("accessors", positions)
	accessor["min"], accessor["max"] = minimum, maximum
	attributes, baseColor := Object{"POSITION": positions}, Object{}
	if mesh.Normals != nil {
		attributes["NORMAL"] = d.AddAccessor(mesh.Normals, vertexCount, Float32, "VEC3")
	}
	if mesh.UVs != nil {
		attributes["TEXCOORD_0"] = d.AddAccessor(mesh.UVs, vertexCount, Float32, "VEC2")
	}
	if mesh.Colors != nil {
		attributes["COLOR_0"] = d.AddAccessor(mesh.Colors, vertexCount, Float32, "VEC4")
	}
	if mesh.BaseColor != [4]float32{} {
		baseColor["baseColorFactor"] = mesh.BaseColor
	}
	if mesh.PNG != nil {
		image := d.AddElement("images", Object{"bufferView": d.AddBufferView(mesh.PNG), "mimeType": "image/png"})
		baseColor["baseColorTexture"] = Object{"index": d.AddElement("textures", Object{"source": image})}
	}
	return d.AddElement("meshes", Object{"primitives": []Object{{
		"attributes": attributes,
		"indices":    d.AddAccessor(mesh.Indices, len(mesh.Indices), Uint32, "SCALAR"),
		"material":   d.AddElement("materials", Object{"pbrMetallicRoughness": baseColor}),
	}}})
}

// EncodeJSON returns a .gltf file that expects Buffer at bufferURI.
func (d *Document) EncodeJSON(bufferURI string) []byte {
	buffer := Object{"byteLength": len(d.Buffer)}
	if bufferURI != "" {
		buffer["uri"] = bufferURI
	}
	d.Root["buffers"] = []Object{buffer}
	text, err := json.Marshal(d.Root, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return text
}

// Encode returns a .glb file.
func (d *Document) Encode() []byte {
	const headerBytes = 12 + 8 + 8
	text := padToWord(d.EncodeJSON(""), ' ')
	file := binary.LittleEndian.AppendUint32([]byte("glTF"), 2)
	file = binary.LittleEndian.AppendUint32(file, uint32(headerBytes+len(text)+len(d.Buffer)))
	return appendChunk(appendChunk(file, "JSON", text), "BIN\x00", d.Buffer)
}

func appendChunk(file []byte, chunkType string, data []byte) []byte {
	file = binary.LittleEndian.AppendUint32(file, uint32(len(data)))
	return append(append(file, chunkType...), data...)
}

func padToWord(data []byte, padding byte) []byte {
	for len(data)%4 != 0 {
		data = append(data, padding)
	}
	return data
}

package gltf_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/gltf"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

type object = glb.Object

var (
	trianglePositions = []geom.Vec3{{}, {X: 1}, {Y: 1}}
	quarterTurnZ      = []float64{0, 0, math.Sqrt2 / 2, math.Sqrt2 / 2}
)

// fixture is a document with one node, whose mesh is one triangle without indices.
type fixture struct {
	*glb.Document
	node, primitive, attributes object
}

func newFixture() *fixture {
	f := &fixture{Document: glb.NewDocument(), node: object{"name": "Triangle", "mesh": 0}}
	f.attributes = object{"POSITION": f.AddAccessor(trianglePositions, 3, glb.Float32, "VEC3")}
	f.primitive = object{"attributes": f.attributes}
	f.AddElement("meshes", object{"primitives": []object{f.primitive}})
	f.AddElement("nodes", f.node)
	return f
}

// addTexturedMaterial gives the triangle two UV sets and a material, and returns its baseColorTexture.
func (f *fixture) addTexturedMaterial() (material, textureInfo object) {
	var file bytes.Buffer
	testkit.Check(png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 2))))
	f.AddElement("images", object{"uri": "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())})
	f.attributes["TEXCOORD_0"] = f.AddAccessor(make([]float32, 6), 3, glb.Float32, "VEC2")
	f.attributes["TEXCOORD_1"] = f.addNormalized([]uint8{0, 0, 255, 0, 0, 255}, glb.Uint8, "VEC2")
	textureInfo = object{"index": f.AddElement("textures", object{"source": 0})}
	material = object{"pbrMetallicRoughness": object{"baseColorTexture": textureInfo}}
	f.primitive["material"] = f.AddElement("materials", material)
	return material, textureInfo
}

func (f *fixture) addNormalized(values any, componentType int, elementType string) int {
	index := f.AddAccessor(values, 3, componentType, elementType)
	f.GetElement("accessors", index)["normalized"] = true
	return index
}

func (f *fixture) addSparsePositions(indices []uint8, values []geom.Vec3) {
	f.GetElement("accessors", 0)["sparse"] = object{
		"count":   len(indices),
		"indices": object{"bufferView": f.AddBufferView(indices), "componentType": glb.Uint8},
		"values":  object{"bufferView": f.AddBufferView(values)},
	}
}

// addSkin binds the third vertex half to a joint that rests 2 m above its bind pose.
func (f *fixture) addSkin() {
	inverseBindMatrices := []float32{
		1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
		1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1,
	}
	f.node["skin"], f.node["translation"] = 0, []int{100, 0, 0}
	f.AddElement("nodes", object{"name": "Rig", "children": []int{0, 2}, "translation": []int{0, 0, 5}})
	f.AddElement("nodes", object{"translation": []int{0, 3, 0}})
	f.AddElement("skins", object{
		"joints": []int{1, 2}, "inverseBindMatrices": f.AddAccessor(inverseBindMatrices, 2, glb.Float32, "MAT4"),
	})
	f.attributes["JOINTS_0"] = f.AddAccessor([][4]uint8{{0}, {0}, {0, 1}}, 3, glb.Uint8, "VEC4")
	f.attributes["WEIGHTS_0"] = f.AddAccessor([][4]float32{{1}, {1}, {0.5, 0.5}}, 3, glb.Float32, "VEC4")
}

func buildMesh(contents []byte, nodeName string, files map[string][]byte) (*gltf.Mesh, error) {
	readFile := func(path string) ([]byte, error) {
		if files[path] == nil {
			return nil, fs.ErrNotExist
		}
		return files[path], nil
	}
	model, err := gltf.Parse(contents, readFile, new(gltf.Usage))
	if err != nil {
		return nil, err
	}
	return model.BuildMesh(nodeName, true)
}

// listCorners returns each triangle's positions, rounded to 0.1 mm.
func listCorners(mesh *gltf.Mesh) (corners [][3]float32) {
	for _, surface := range mesh.Surfaces() {
		for _, index := range surface.Indices {
			corners = append(corners, roundVector(surface.Positions[index]))
		}
	}
	return corners
}

func roundVector(v geom.Vec3) (rounded [3]float32) {
	for axis, value := range v.Array() {
		rounded[axis] = float32(math.Round(float64(value)*1e4) / 1e4)
	}
	return rounded
}

func expectEqual(t *testing.T, subject string, actual, expected any) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s = %v, expected %v", subject, actual, expected)
	}
}

type geometryCase struct {
	name     string
	nodeName string
	modify   func(f *fixture)
	expected [][3]float32
}

func setQuad(f *fixture, mode int) {
	f.attributes["POSITION"] = f.AddAccessor([][3]float32{{0}, {1}, {2, 1}, {3}}, 4, glb.Float32, "VEC3")
	f.primitive["mode"] = mode
}

func addParent(f *fixture) {
	f.node["translation"] = []int{1, 0, 0}
	f.AddElement("nodes", object{
		"name": "Parent", "children": []int{0}, "rotation": quarterTurnZ, "scale": []int{2, 1, 1},
		"translation": []int{0, 0, 7},
	})
}

var geometryCases = []geometryCase{
	{"nested transforms", "", addParent, [][3]float32{{0, 2, 7}, {0, 4, 7}, {-1, 2, 7}}},
	{"a node's own space", "Triangle", addParent, [][3]float32{{}, {1}, {0, 1}}},
	{"a node's children", "Parent", addParent, [][3]float32{{1}, {2}, {1, 1}}},
	{"a reflection keeps the front face", "", func(f *fixture) {
		f.node["matrix"] = []int{-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1}
	}, [][3]float32{{0, 0, 3}, {0, 1, 3}, {-1, 0, 3}}},
	{"the default scene", "", func(f *fixture) {
		f.AddElement("nodes", object{"mesh": 0, "translation": []int{0, 0, 1}})
		f.Root["scenes"], f.Root["scene"] = []object{{"nodes": []int{0}}, {"nodes": []int{1}}}, 1
	}, [][3]float32{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}},
	{"a strip", "", func(f *fixture) { setQuad(f, 5) }, [][3]float32{{0}, {1}, {2, 1}, {1}, {3}, {2, 1}}},
	{"a fan", "", func(f *fixture) { setQuad(f, 6) }, [][3]float32{{1}, {2, 1}, {0}, {2, 1}, {3}, {0}}},
	{"part of a vertex array", "", func(f *fixture) {
		setQuad(f, 4)
		f.primitive["indices"] = f.AddAccessor([]uint16{3, 2, 0}, 3, glb.Uint16, "SCALAR")
	}, [][3]float32{{3}, {2, 1}, {0}}},
	{"sparse values", "", func(f *fixture) {
		f.addSparsePositions([]uint8{2}, []geom.Vec3{{Z: 4}})
	}, [][3]float32{{}, {1}, {0, 0, 4}}},
	{"sparse values over zeros", "", func(f *fixture) {
		delete(f.GetElement("accessors", 0), "bufferView")
		f.addSparsePositions([]uint8{0, 2}, []geom.Vec3{{Y: 3}, {Z: 4}})
	}, [][3]float32{{0, 3}, {}, {0, 0, 4}}},
	{"quantized positions with a stride", "", func(f *fixture) {
		f.Root["extensionsRequired"] = []string{"KHR_mesh_quantization"}
		f.attributes["POSITION"] = f.addNormalized([][4]int16{{-32768}, {32767}, {0, -32767}}, glb.Int16, "VEC3")
		f.GetElement("bufferViews", 1)["byteStride"] = 8
	}, [][3]float32{{-1}, {1}, {0, -1}}},
	{"integer positions", "", func(f *fixture) {
		f.attributes["POSITION"] = f.AddAccessor([][3]int8{{-5}, {7}, {0, 9}}, 3, glb.Int8, "VEC3")
	}, [][3]float32{{-5}, {7}, {0, 9}}},
	{"default morph weights", "", func(f *fixture) {
		f.primitive["targets"], f.node["weights"] = []object{{"POSITION": 0}}, []float32{0.5}
	}, [][3]float32{{}, {1.5}, {0, 1.5}}},
	{"a skin's rest pose", "", (*fixture).addSkin, [][3]float32{{0, 0, 5}, {1, 0, 5}, {0, 2, 5}}},
	{"a skin in a node's space", "Rig", (*fixture).addSkin, [][3]float32{{}, {1}, {0, 2}}},
	{"GPU instances", "", func(f *fixture) {
		offsets := f.AddAccessor([]geom.Vec3{{Z: 1}, {Z: 2}}, 2, glb.Float32, "VEC3")
		f.node["extensions"] = object{"EXT_mesh_gpu_instancing": object{"attributes": object{"TRANSLATION": offsets}}}
	}, [][3]float32{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {0, 0, 2}, {1, 0, 2}, {0, 1, 2}}},
	{"an invisible node", "", func(f *fixture) {
		f.AddElement("nodes", object{"mesh": 0, "extensions": object{"KHR_node_visibility": object{"visible": false}}})
	}, [][3]float32{{}, {1}, {0, 1}}},
}

func TestTrianglesFollowTheSpecification(t *testing.T) {
	for _, testCase := range geometryCases {
		f := newFixture()
		testCase.modify(f)
		mesh, err := buildMesh(f.Encode(), testCase.nodeName, nil)
		if err != nil {
			t.Errorf("%s: error = %v, expected none", testCase.name, err)
			continue
		}
		expectEqual(t, testCase.name, listCorners(mesh), testCase.expected)
	}
}

func TestEachContainerGivesTheSameMesh(t *testing.T) {
	f := newFixture()
	expected := testkit.Must(buildMesh(f.Encode(), "", nil)).Hash()
	dataURI := "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(f.Buffer)
	files := map[string][]byte{"a b.bin": f.Buffer, "100%.bin": f.Buffer}
	for _, uri := range []string{dataURI, "a%20b.bin", "100%.bin"} {
		contents := append([]byte("\ufeff"), f.EncodeJSON(uri)...)
		expectEqual(t, "hash with "+uri, testkit.Must(buildMesh(contents, "", files)).Hash(), expected)
	}
}

func TestAppearanceFollowsTheSpecification(t *testing.T) {
	f := newFixture()
	material, textureInfo := f.addTexturedMaterial()
	material["alphaMode"], material["alphaCutoff"], material["doubleSided"] = "MASK", 0.25, true
	material["pbrMetallicRoughness"].(object)["baseColorFactor"] = []float32{0.5, 1, 0, 0.75}
	textureInfo["extensions"] = object{"KHR_texture_transform": object{
		"texCoord": 1, "offset": []int{10, 20}, "scale": []int{2, 3}, "rotation": math.Pi / 2,
	}}
	sampler := object{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}
	f.GetElement("textures", 0)["sampler"] = f.AddElement("samplers", sampler)
	f.attributes["COLOR_0"] = f.addNormalized([][3]uint16{{65535}, {}, {}}, glb.Uint16, "VEC3")
	f.attributes["NORMAL"] = f.AddAccessor(slices.Repeat([]geom.Vec3{{X: 0.6, Y: 0.8}}, 3), 3, glb.Float32, "VEC3")
	f.node["scale"] = []float64{-0.6, 0.8, 1}

	mesh := testkit.Must(buildMesh(f.Encode(), "", nil))
	surface := mesh.Surfaces()[0]
	expectEqual(t, "material", surface.Material, asset.Material{
		Color: [4]float32{0.5, 1, 0, 0.75}, Texture: mesh.Textures[0].Hash(), AlphaMode: asset.Mask, AlphaCutoff: 0.25,
		WrapU: asset.ClampToEdge, WrapV: asset.MirroredRepeat, DoubleSided: true, Nearest: true,
	})
	expectEqual(t, "UVs", surface.UVs, [][2]float32{{10, 20}, {10, 18}, {13, 20}})
	expectEqual(t, "first color", surface.Colors[0], [4]float32{1, 0, 0, 1})
	expectEqual(t, "first normal", roundVector(surface.Normals[0]), [3]float32{-0.7071, 0.7071, 0})
}

func TestInvalidModelIsRefusedByName(t *testing.T) {
	for expected, modify := range map[string]func(f *fixture){
		`required extension "KHR_draco_mesh_compression" is not supported`: func(f *fixture) {
			f.Root["extensionsRequired"] = []string{"KHR_materials_unlit", "KHR_draco_mesh_compression"}
		},
		`asset.version "1.0"`:               func(f *fixture) { f.Root["asset"] = object{"version": "1.0"} },
		"nodes[0].mesh: -1 is not between":  func(f *fixture) { f.node["mesh"] = -1 },
		"meshes[4] does not exist":          func(f *fixture) { f.node["mesh"] = 4 },
		"the node hierarchy has a cycle":    func(f *fixture) { f.node["children"] = []int{0} },
		"nodes[0] has more than one parent": func(f *fixture) { f.node["children"] = []int{0, 0} },
		"points and lines":                  func(f *fixture) { f.primitive["mode"] = 1 },
		"index count 4 is not a multiple":   func(f *fixture) { setQuad(f, 4) },
		"end at byte 72 of a buffer view":   func(f *fixture) { f.GetElement("accessors", 0)["count"] = 6 },
		"ends at byte 999 of a buffer":      func(f *fixture) { f.GetElement("bufferViews", 0)["byteLength"] = 999 },
		"index 7 is not increasing":         func(f *fixture) { f.addSparsePositions([]uint8{7}, []geom.Vec3{{}}) },
		"position value +Inf is not finite": func(f *fixture) { f.node["translation"] = []float64{1e300, 0, 0} },
		"index 3 is out of range for 3 vertices": func(f *fixture) {
			f.primitive["indices"] = f.AddAccessor([]uint8{0, 1, 3}, 3, glb.Uint8, "SCALAR")
		},
		"NORMAL has 1 elements, expected 3": func(f *fixture) {
			f.attributes["NORMAL"] = f.AddAccessor([]geom.Vec3{{}}, 1, glb.Float32, "VEC3")
		},
		"images[0]: the texture is not a valid PNG or JPEG": func(f *fixture) {
			f.addTexturedMaterial()
			f.GetElement("images", 0)["uri"] = "data:image/png;base64,AAAA"
		},
		"triangles; the limit is 10000000": func(f *fixture) { // 10^10 triangles in a file of 100 KB
			accessor := f.GetElement("accessors", 0)
			delete(accessor, "bufferView")
			accessor["count"], f.primitive["mode"] = 1_000_002, 5
			f.Root["nodes"] = slices.Repeat([]object{{"mesh": 0}}, 10_000)
		},
		"instances; the limit is 2000000": func(f *fixture) {
			f.GetElement("meshes", 0)["primitives"] = make([]object, 2000)
			f.Root["nodes"] = slices.Repeat([]object{{"mesh": 0}}, 2000)
		},
	} {
		f := newFixture()
		modify(f)
		if _, err := buildMesh(f.Encode(), "", nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected %s", err, expected)
		}
	}
}

func TestDamagedFileIsRefused(t *testing.T) {
	contents := newFixture().Encode()
	for length := range contents {
		if _, err := buildMesh(contents[:length], "", nil); err == nil {
			t.Fatalf("the first %d of %d bytes gave no error, expected one", length, len(contents))
		}
	}
	_, err := buildMesh([]byte("version https://git-lfs.github.com/spec/v1\n"), "", nil)
	if err == nil || !strings.Contains(err.Error(), "Git LFS pointer") {
		t.Errorf("error = %v, expected it to name Git LFS", err)
	}
}

// FuzzModel mutates the JSON and the buffer separately, so that most inputs pass the container's length checks.
func FuzzModel(f *testing.F) {
	for _, testCase := range geometryCases {
		seed := newFixture()
		testCase.modify(seed)
		f.Add(seed.EncodeJSON("buffer"), seed.Buffer, testCase.nodeName)
	}
	seed := newFixture()
	seed.addTexturedMaterial()
	f.Add(seed.EncodeJSON("buffer"), seed.Buffer, "")
	f.Add(seed.Encode(), []byte{}, "")
	f.Fuzz(func(t *testing.T, contents, buffer []byte, nodeName string) {
		mesh, err := buildMesh(contents, nodeName, map[string][]byte{"buffer": buffer})
		if err != nil {
			return
		}
		decoded, err := asset.Decode(mesh.AppendEncoding(nil))
		if err != nil || decoded.Hash() != mesh.Hash() || mesh.TriangleCount() == 0 {
			t.Fatalf("mesh of %d triangles decodes with error %v, expected a valid asset", mesh.TriangleCount(), err)
		}
	})
}

package asset

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/geom"
)

// MaxMagnitude is the limit on the absolute value of each number in a mesh.
const MaxMagnitude = 1e9

// AlphaMode says how a material's alpha is used.
type AlphaMode uint32

// The alpha modes, as in glTF.
const (
	Opaque AlphaMode = iota // alpha is ignored
	Mask                    // a fragment is discarded if its alpha is below AlphaCutoff
	Blend
)

// Wrap says how a texture coordinate outside 0 to 1 is sampled.
type Wrap uint32

// The wrap modes, as in glTF.
const (
	Repeat Wrap = iota
	ClampToEdge
	MirroredRepeat
)

// Material is the appearance of a surface: Color times the texture times the vertex color.
type Material struct {
	Color        [4]float32 // linear RGBA
	Texture      Hash       // zero for none
	WrapU, WrapV Wrap
	AlphaMode    AlphaMode
	AlphaCutoff  float32
	DoubleSided  bool
	// Nearest magnifies the texture without interpolation.
	Nearest bool
}

// DefaultMaterial returns opaque, single-sided white.
func DefaultMaterial() Material { return Material{Color: [4]float32{1, 1, 1, 1}, AlphaCutoff: 0.5} }

// Surface is a triangle list with one material. Each optional attribute is empty or has one value per position.
type Surface struct {
	Material  Material
	Positions []geom.Vec3
	Normals   []geom.Vec3  // optional; without them the shading is flat
	UVs       [][2]float32 // optional; (0, 0) is the texture's top left
	Colors    [][4]float32 // optional; linear RGBA
	Indices   []uint32     // three per triangle, counterclockwise seen from the front
}

// Mesh is a static model in its own coordinate space.
type Mesh struct {
	hash          Hash
	surfaces      []Surface
	bounds        geom.Bounds
	triangleCount int
}

// NewMesh validates surfaces and takes ownership of them.
func NewMesh(surfaces []Surface) (*Mesh, error) {
	mesh := &Mesh{surfaces: surfaces}
	for index := range surfaces {
		surface := &surfaces[index]
		if err := surface.validate(); err != nil {
			return nil, fmt.Errorf("surface %d: %w", index, err)
		}
		mesh.addTriangles(surface)
	}
	hasher, byteCount := xxh3.New(), 0
	mesh.encode(func(part []byte) {
		byteCount += len(part)
		_, _ = hasher.Write(part) // a hasher never fails
	})
	if byteCount > MaxEncodedBytes {
		return nil, fmt.Errorf("a mesh of %d MB exceeds the limit of %d MB", byteCount>>20, MaxEncodedBytes>>20)
	}
	mesh.hash = hasher.Sum128().Bytes()
	return mesh, nil
}

// addTriangles extends the bounds over indexed vertices only, since surfaces may share a larger vertex array.
func (m *Mesh) addTriangles(surface *Surface) {
	if m.triangleCount == 0 && len(surface.Indices) > 0 {
		first := surface.Positions[surface.Indices[0]]
		m.bounds = geom.Bounds{Min: first, Max: first}
	}
	m.triangleCount += len(surface.Indices) / 3
	for _, index := range surface.Indices {
		m.bounds = m.bounds.Including(surface.Positions[index])
	}
}

// Hash implements Asset.
func (m *Mesh) Hash() Hash { return m.hash }

// Surfaces returns the mesh's surfaces, which must not be modified.
func (m *Mesh) Surfaces() []Surface { return m.surfaces }

// Bounds returns the bounding box of the mesh's triangles.
func (m *Mesh) Bounds() geom.Bounds { return m.bounds }

// TriangleCount returns the number of triangles in all surfaces.
func (m *Mesh) TriangleCount() int { return m.triangleCount }

func (s *Surface) validate() error {
	vertexCount, material := len(s.Positions), &s.Material
	for _, count := range []int{len(s.Normals), len(s.UVs), len(s.Colors)} {
		if count != 0 && count != vertexCount {
			return fmt.Errorf("an attribute has %d values for %d positions", count, vertexCount)
		}
	}
	switch {
	case len(s.Indices)%3 != 0:
		return fmt.Errorf("index count %d is not a multiple of 3", len(s.Indices))
	case len(s.Indices) > 0 && int(slices.Max(s.Indices)) >= vertexCount:
		return fmt.Errorf("index %d is out of range for %d vertices", slices.Max(s.Indices), vertexCount)
	case material.AlphaMode > Blend:
		return fmt.Errorf("alpha mode %d is unknown", material.AlphaMode)
	case max(material.WrapU, material.WrapV) > MirroredRepeat:
		return fmt.Errorf("wrap mode %d is unknown", max(material.WrapU, material.WrapV))
	}
	return errors.Join(
		checkRange("material color", material.Color[:]),
		checkRange("alpha cutoff", []float32{material.AlphaCutoff}),
		checkRange("position", reinterpret[float32](s.Positions)),
		checkRange("normal", reinterpret[float32](s.Normals)),
		checkRange("texture coordinate", reinterpret[float32](s.UVs)),
		checkRange("vertex color", reinterpret[float32](s.Colors)),
	)
}

func checkRange(attribute string, values []float32) error {
	for _, value := range values {
		if !(geom.Abs(value) <= MaxMagnitude) {
			return fmt.Errorf("%s value %v is not finite or is beyond ±%g", attribute, value, MaxMagnitude)
		}
	}
	return nil
}

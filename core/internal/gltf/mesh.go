package gltf

import (
	"errors"
	"fmt"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
)

// Mesh is a scene or a node, flattened into one coordinate space.
type Mesh struct {
	*asset.Mesh
	Textures []*asset.Texture // may repeat
	// Spans partition the triangles in an order that does not depend on materials.
	Spans []Span
}

// Span is the range of a surface's indices that one glTF primitive produced.
type Span struct{ Surface, FirstIndex, IndexCount int }

// surfaceKey is equal for primitives that can share a surface.
type surfaceKey struct {
	material              asset.Material
	hasNormals, hasColors bool
}

// meshBuilder validates and counts every primitive before it allocates any vertex.
type meshBuilder struct {
	model          *Model
	withAppearance bool
	worldToMesh    matrix
	primitives     []plannedPrimitive
	surfaceIndices map[surfaceKey]int
	surfaces       []plannedSurface
}

type plannedPrimitive struct {
	*primitive
	meshIndex, primitiveIndex, surfaceIndex int
}

type plannedSurface struct {
	surfaceKey
	vertexCount, indexCount int
}

// BuildMesh flattens the default scene, or if nodeName is not empty that node and its descendants in the node's own
// space. Without withAppearance it has positions and indices only, and no image is read.
func (m *Model) BuildMesh(nodeName string, withAppearance bool) (*Mesh, error) {
	roots, worldToMesh, err := m.selectRoots(nodeName)
	if err != nil {
		return nil, err
	}
	meshNodes, err := m.collectMeshNodes(roots)
	if err != nil {
		return nil, err
	}
	builder := meshBuilder{
		model: m, withAppearance: withAppearance, worldToMesh: worldToMesh, surfaceIndices: map[surfaceKey]int{},
	}
	for _, instance := range meshNodes {
		if err := builder.planNode(instance); err != nil {
			return nil, fmt.Errorf("nodes[%d]: %w", instance.index, err)
		}
	}
	if len(builder.primitives) == 0 {
		return nil, errors.New("the mesh has no triangles; points and lines are not supported")
	}
	return builder.buildSurfaces()
}

func (b *meshBuilder) planNode(instance nodeInstance) error {
	model, node := b.model, &b.model.Nodes[instance.index]
	mesh, err := getElement(model.Meshes, "meshes", *node.Mesh)
	if err != nil {
		return err
	}
	transforms, err := model.expandInstances(instance)
	if err != nil || len(transforms) == 0 {
		return err
	}
	var jointMatrices []matrix
	if node.Skin != nil {
		jointMatrices, err = model.computeJointMatrices(*node.Skin, b.worldToMesh)
		if err != nil {
			return err
		}
	}
	morphWeights := node.Weights
	if morphWeights == nil {
		morphWeights = mesh.Weights
	}
	for index := range mesh.Primitives {
		source := &mesh.Primitives[index]
		if err := model.usage.addInstances(1 + len(source.Targets)); err != nil {
			return err
		}
		loaded, err := model.loadPrimitive(source, morphWeights, node.Skin != nil)
		if err == nil && loaded != nil && b.withAppearance {
			err = model.loadAppearance(source, loaded)
		}
		if err != nil {
			return fmt.Errorf("meshes[%d].primitives[%d]: %w", *node.Mesh, index, err)
		}
		if loaded == nil {
			continue
		}
		loaded.transforms, loaded.jointMatrices = transforms, jointMatrices
		err = b.planPrimitive(plannedPrimitive{primitive: loaded, meshIndex: int(*node.Mesh), primitiveIndex: index})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *meshBuilder) planPrimitive(planned plannedPrimitive) error {
	triangleCount := planned.countTriangles() * len(planned.transforms)
	vertexCount := planned.countVertices() * len(planned.transforms)
	if err := b.model.usage.addTriangles(triangleCount); err != nil {
		return err
	}
	// Each morph target and further set of joints is one more pass over the vertices.
	passCount := max(len(planned.influenceSets), 1) + len(planned.morphTargets)
	if err := b.model.usage.addVertices(vertexCount * passCount); err != nil {
		return err
	}
	key := surfaceKey{planned.material, planned.normals != nil, planned.colors != nil}
	surfaceIndex, exists := b.surfaceIndices[key]
	if !exists {
		surfaceIndex = len(b.surfaces)
		b.surfaceIndices[key] = surfaceIndex
		b.surfaces = append(b.surfaces, plannedSurface{surfaceKey: key})
	}
	b.surfaces[surfaceIndex].vertexCount += vertexCount
	b.surfaces[surfaceIndex].indexCount += 3 * triangleCount
	planned.surfaceIndex = surfaceIndex
	b.primitives = append(b.primitives, planned)
	return nil
}

func (b *meshBuilder) buildSurfaces() (result *Mesh, err error) {
	surfaces := make([]asset.Surface, len(b.surfaces))
	for index := range surfaces {
		surfaces[index] = b.surfaces[index].allocateSurface()
	}
	result = new(Mesh)
	for _, planned := range b.primitives {
		surface := &surfaces[planned.surfaceIndex]
		firstIndex := len(surface.Indices)
		if err := planned.appendInstances(surface); err != nil {
			return nil, fmt.Errorf("meshes[%d].primitives[%d]: %w", planned.meshIndex, planned.primitiveIndex, err)
		}
		result.Spans = append(result.Spans, Span{planned.surfaceIndex, firstIndex, len(surface.Indices) - firstIndex})
		if planned.texture != nil {
			result.Textures = append(result.Textures, planned.texture)
		}
	}
	result.Mesh, err = asset.NewMesh(surfaces)
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (s *plannedSurface) allocateSurface() asset.Surface {
	surface := asset.Surface{
		Material:  s.material,
		Positions: make([]geom.Vec3, 0, s.vertexCount),
		Indices:   make([]uint32, 0, s.indexCount),
	}
	if s.hasNormals {
		surface.Normals = make([]geom.Vec3, 0, s.vertexCount)
	}
	if !s.material.Texture.IsZero() {
		surface.UVs = make([][2]float32, 0, s.vertexCount)
	}
	if s.hasColors {
		surface.Colors = make([][4]float32, 0, s.vertexCount)
	}
	return surface
}

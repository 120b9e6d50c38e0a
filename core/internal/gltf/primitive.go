package gltf

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/asset"
)

// The values of a primitive's mode. Lower ones are points and lines.
const (
	modeTriangles     = 4
	modeTriangleStrip = 5
	modeTriangleFan   = 6
)

// primitive is a validated glTF primitive on one node. An absent attribute's accessor is nil.
type primitive struct {
	mode                                     uint32
	indices, positions, normals, uvs, colors *accessor
	uvTransform                              *uvTransform
	material                                 asset.Material
	texture                                  *asset.Texture
	morphTargets                             []morphTarget
	influenceSets                            []influenceSet
	jointMatrices                            []matrix
	transforms                               []matrix // one per instance
}

// loadPrimitive returns nil for a primitive that has no triangles.
func (m *Model) loadPrimitive(source *primitiveJSON, morphWeights []float32, isSkinned bool) (*primitive, error) {
	result := &primitive{mode: getOrDefault(source.Mode, modeTriangles), material: asset.DefaultMaterial()}
	if result.mode > modeTriangleFan {
		return nil, fmt.Errorf("mode %d is unknown", result.mode)
	}
	positionIndex, hasPositions := source.Attributes["POSITION"]
	if result.mode < modeTriangles || !hasPositions {
		return nil, nil
	}
	var err error
	result.positions, err = m.loadAccessor(positionIndex, "VEC3")
	if err != nil {
		return nil, fmt.Errorf("POSITION: %w", err)
	}
	if source.Indices != nil {
		result.indices, err = m.loadAccessor(*source.Indices, "SCALAR")
		if err == nil {
			err = result.indices.checkUnsigned()
		}
		if err != nil {
			return nil, fmt.Errorf("indices: %w", err)
		}
	}
	if result.mode == modeTriangles && result.countIndices()%3 != 0 {
		return nil, fmt.Errorf("index count %d is not a multiple of 3", result.countIndices())
	}
	if result.countTriangles() == 0 {
		return nil, nil
	}
	result.morphTargets, err = m.loadMorphTargets(source, morphWeights, result.positions.count)
	if err == nil && isSkinned {
		result.influenceSets, err = m.loadInfluenceSets(source, result.positions.count)
	}
	return result, err
}

func (p *primitive) countIndices() int {
	if p.indices != nil {
		return p.indices.count
	}
	return p.positions.count
}

func (p *primitive) countTriangles() int {
	if p.mode == modeTriangles {
		return p.countIndices() / 3
	}
	return max(p.countIndices()-2, 0)
}

// countVertices returns an upper bound on the vertices that one instance adds to a surface.
func (p *primitive) countVertices() int { return min(p.positions.count, p.countIndices()) }

// readTopology returns a triangle list, and the accessor index of each vertex that it refers to.
// A primitive that uses a small part of a shared vertex array gets only that part.
func (p *primitive) readTopology() (triangles, vertices []uint32, err error) {
	indices := make([]uint32, p.countIndices())
	for position := range indices {
		index := uint32(position)
		if p.indices != nil {
			index = p.indices.readUnsigned(index, 0)
		}
		if int(index) >= p.positions.count {
			return nil, nil, fmt.Errorf("index %d is out of range for %d vertices", index, p.positions.count)
		}
		indices[position] = index
	}
	if p.positions.count <= len(indices) {
		vertices = make([]uint32, p.positions.count)
		for index := range vertices {
			vertices[index] = uint32(index)
		}
		return triangulateIndices(indices, p.mode), vertices, nil
	}
	compactIndices := map[uint32]uint32{}
	for position, index := range indices {
		compactIndex, exists := compactIndices[index]
		if !exists {
			compactIndex = uint32(len(vertices))
			compactIndices[index] = compactIndex
			vertices = append(vertices, index)
		}
		indices[position] = compactIndex
	}
	return triangulateIndices(indices, p.mode), vertices, nil
}

func triangulateIndices(indices []uint32, mode uint32) []uint32 {
	if mode == modeTriangles {
		return indices
	}
	triangles := make([]uint32, 0, 3*(len(indices)-2))
	for first := range len(indices) - 2 {
		if mode == modeTriangleFan {
			triangles = append(triangles, indices[first+1], indices[first+2], indices[0])
		} else {
			triangles = append(triangles, indices[first], indices[first+1+first%2], indices[first+2-first%2])
		}
	}
	return triangles
}

// appendInstances adds each instance's vertices and triangles to surface.
func (p *primitive) appendInstances(surface *asset.Surface) error {
	triangles, vertices, err := p.readTopology()
	if err != nil {
		return err
	}
	for _, transform := range p.transforms {
		baseIndex := uint32(len(surface.Positions))
		normalMatrix := transform.computeNormalMatrix()
		for _, vertex := range vertices {
			if p.influenceSets != nil { // joints replace the node's transform
				transform, err = p.blendJoints(vertex)
				if err != nil {
					return err
				}
				normalMatrix = transform.computeNormalMatrix()
			}
			p.appendVertex(surface, vertex, &transform, &normalMatrix)
		}
		second, third := 1, 2
		if transform.computeDeterminant() < 0 { // a reflection reverses the winding
			second, third = 2, 1
		}
		for first := 0; first < len(triangles); first += 3 {
			surface.Indices = append(surface.Indices,
				baseIndex+triangles[first], baseIndex+triangles[first+second], baseIndex+triangles[first+third])
		}
	}
	return nil
}

func (p *primitive) appendVertex(surface *asset.Surface, vertex uint32, transform, normalMatrix *matrix) {
	position := p.positions.readVec3(vertex)
	for _, target := range p.morphTargets {
		if target.positions != nil {
			position = position.Add(target.positions.readVec3(vertex).Scale(target.weight))
		}
	}
	surface.Positions = append(surface.Positions, transform.transformPoint(widenVector(position)).narrow())
	if p.normals != nil {
		normal := p.normals.readVec3(vertex)
		for _, target := range p.morphTargets {
			if target.normals != nil {
				normal = normal.Add(target.normals.readVec3(vertex).Scale(target.weight))
			}
		}
		transformed := normalMatrix.transformDirection(widenVector(normal))
		surface.Normals = append(surface.Normals, transformed.normalize().narrow())
	}
	if p.uvs != nil {
		var uv [2]float32
		p.uvs.readFloats(vertex, uv[:])
		if p.uvTransform != nil {
			uv = p.uvTransform.transformPoint(uv)
		}
		surface.UVs = append(surface.UVs, uv)
	}
	if p.colors != nil {
		color := [4]float32{3: 1}
		p.colors.readFloats(vertex, color[:])
		surface.Colors = append(surface.Colors, color)
	}
}

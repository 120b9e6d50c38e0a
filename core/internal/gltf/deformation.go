package gltf

import (
	"fmt"
	"strconv"
)

// morphTarget is a displacement whose default weight is not zero. Either accessor may be nil.
type morphTarget struct {
	weight             float32
	positions, normals *accessor
}

// influenceSet binds each vertex to four joints.
type influenceSet struct{ joints, weights *accessor }

func (m *Model) loadMorphTargets(source *primitiveJSON, weights []float32, vertexCount int) ([]morphTarget, error) {
	var targets []morphTarget
	for index, weight := range weights[:min(len(weights), len(source.Targets))] {
		if weight == 0 {
			continue
		}
		positions, err := m.loadAttribute(source.Targets[index], "POSITION", vertexCount, "VEC3")
		if err != nil {
			return nil, fmt.Errorf("targets[%d]: %w", index, err)
		}
		normals, err := m.loadAttribute(source.Targets[index], "NORMAL", vertexCount, "VEC3")
		if err != nil {
			return nil, fmt.Errorf("targets[%d]: %w", index, err)
		}
		targets = append(targets, morphTarget{weight, positions, normals})
	}
	return targets, nil
}

func (m *Model) loadInfluenceSets(source *primitiveJSON, vertexCount int) ([]influenceSet, error) {
	var sets []influenceSet
	for {
		suffix := strconv.Itoa(len(sets))
		joints, err := m.loadAttribute(source.Attributes, "JOINTS_"+suffix, vertexCount, "VEC4")
		if err != nil {
			return nil, err
		}
		weights, err := m.loadAttribute(source.Attributes, "WEIGHTS_"+suffix, vertexCount, "VEC4")
		if err != nil || joints == nil || weights == nil {
			return sets, err
		}
		if err := joints.checkUnsigned(); err != nil {
			return nil, fmt.Errorf("JOINTS_%s: %w", suffix, err)
		}
		sets = append(sets, influenceSet{joints, weights})
	}
}

// computeJointMatrices returns a skin's rest pose: each joint where its node places it.
func (m *Model) computeJointMatrices(skinIndex uint32, worldToMesh matrix) ([]matrix, error) {
	skin, err := getElement(m.Skins, "skins", skinIndex)
	if err != nil {
		return nil, err
	}
	if err := m.usage.addInstances(len(skin.Joints)); err != nil {
		return nil, err
	}
	var inverseBindMatrices *accessor
	if skin.InverseBindMatrices != nil {
		inverseBindMatrices, err = m.loadAccessor(*skin.InverseBindMatrices, "MAT4")
		if err != nil {
			return nil, err
		}
		if inverseBindMatrices.count < len(skin.Joints) {
			return nil, fmt.Errorf("skins[%d] has %d joints and %d inverse bind matrices",
				skinIndex, len(skin.Joints), inverseBindMatrices.count)
		}
	}
	matrices := make([]matrix, len(skin.Joints))
	for index, nodeIndex := range skin.Joints {
		jointToWorld, err := getElement(m.worldMatrices, "nodes", nodeIndex)
		if err != nil {
			return nil, fmt.Errorf("skins[%d].joints: %w", skinIndex, err)
		}
		matrices[index] = worldToMesh.multiply(*jointToWorld)
		if inverseBindMatrices != nil {
			var values [16]float32
			inverseBindMatrices.readFloats(uint32(index), values[:])
			matrices[index] = matrices[index].multiply(convertColumnMajor(&values))
		}
	}
	return matrices, nil
}

// blendJoints returns the weighted average of the joint matrices that influence a vertex.
func (p *primitive) blendJoints(vertex uint32) (blended matrix, err error) {
	totalWeight := 0.0
	for _, set := range p.influenceSets {
		var weights [4]float32
		set.weights.readFloats(vertex, weights[:])
		for component, weight := range weights {
			if weight == 0 {
				continue
			}
			joint, err := getElement(p.jointMatrices, "joints", set.joints.readUnsigned(vertex, component))
			if err != nil {
				return matrix{}, fmt.Errorf("vertex %d: %w", vertex, err)
			}
			for column := range blended {
				blended[column] = blended[column].add(joint[column].scale(float64(weight)))
			}
			totalWeight += float64(weight)
		}
	}
	if totalWeight == 0 {
		return identityMatrix, nil
	}
	for column := range blended {
		blended[column] = blended[column].scale(1 / totalWeight)
	}
	return blended, nil
}

package gltf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// nodeInstance is a node with its transform into the space of the mesh being built.
type nodeInstance struct {
	index     uint32
	transform matrix
}

func (n *nodeJSON) computeLocalMatrix() matrix {
	if n.Matrix != nil {
		return convertColumnMajor(n.Matrix)
	}
	return composeMatrix(n.Translation, n.Rotation, getOrDefault(n.Scale, [3]float64{1, 1, 1}))
}

// indexNodes verifies that the nodes form disjoint trees, and computes their world matrices.
func (m *Model) indexNodes() error {
	hasParent := make([]bool, len(m.Nodes))
	m.nodesByName = map[string][]uint32{}
	for index := range m.Nodes {
		node := &m.Nodes[index]
		if node.Name != "" {
			m.nodesByName[node.Name] = append(m.nodesByName[node.Name], uint32(index))
		}
		for _, child := range node.Children {
			if _, err := getElement(m.Nodes, "nodes", child); err != nil {
				return fmt.Errorf("nodes[%d].children: %w", index, err)
			}
			if hasParent[child] {
				return fmt.Errorf("nodes[%d] has more than one parent", child)
			}
			hasParent[child] = true
		}
	}
	m.worldMatrices = make([]matrix, len(m.Nodes))
	for index := range m.Nodes {
		if !hasParent[index] {
			m.rootNodes = append(m.rootNodes, uint32(index))
			m.worldMatrices[index] = m.Nodes[index].computeLocalMatrix()
		}
	}
	queue := slices.Clone(m.rootNodes)
	for position := 0; position < len(queue); position++ {
		parent := queue[position]
		for _, child := range m.Nodes[parent].Children {
			m.worldMatrices[child] = m.worldMatrices[parent].multiply(m.Nodes[child].computeLocalMatrix())
			queue = append(queue, child)
		}
	}
	if len(queue) < len(m.Nodes) {
		return fmt.Errorf("the node hierarchy has a cycle: %d nodes have no root", len(m.Nodes)-len(queue))
	}
	return nil
}

// selectRoots returns the default scene's nodes or the named node, and the transform from world space to theirs.
func (m *Model) selectRoots(nodeName string) (roots []nodeInstance, worldToMesh matrix, err error) {
	if nodeName != "" {
		switch matches := m.nodesByName[nodeName]; len(matches) {
		case 0:
			suggestion := jsonfile.Suggest(nodeName, slices.Sorted(maps.Keys(m.nodesByName)))
			return nil, matrix{}, fmt.Errorf("no node is named %.80q; %s", nodeName, suggestion)
		case 1:
			return []nodeInstance{{matches[0], identityMatrix}}, m.worldMatrices[matches[0]].computeInverse(), nil
		default:
			return nil, matrix{}, fmt.Errorf("%d nodes are named %.80q; rename all but one", len(matches), nodeName)
		}
	}
	indices := m.rootNodes
	if len(m.Scenes) > 0 {
		scene, err := getElement(m.Scenes, "scenes", m.Scene)
		if err != nil {
			return nil, matrix{}, err
		}
		indices = scene.Nodes
	}
	if err := m.usage.addInstances(len(indices)); err != nil {
		return nil, matrix{}, err
	}
	for _, index := range indices {
		transform, err := getElement(m.worldMatrices, "nodes", index)
		if err != nil {
			return nil, matrix{}, err
		}
		roots = append(roots, nodeInstance{index, *transform})
	}
	return roots, identityMatrix, nil
}

// collectMeshNodes returns the visible nodes that have a mesh, among queue and its descendants.
func (m *Model) collectMeshNodes(queue []nodeInstance) (meshNodes []nodeInstance, err error) {
	for ; len(queue) > 0; queue = queue[1:] {
		instance := queue[0]
		node := &m.Nodes[instance.index]
		if !getOrDefault(node.Extensions.Visibility.Visible, true) {
			continue
		}
		if node.Mesh != nil {
			meshNodes = append(meshNodes, instance)
		}
		if err := m.usage.addInstances(len(node.Children)); err != nil {
			return nil, err
		}
		for _, child := range node.Children {
			queue = append(queue, nodeInstance{child, instance.transform.multiply(m.Nodes[child].computeLocalMatrix())})
		}
	}
	return meshNodes, nil
}

// expandInstances returns one transform per copy of a node's mesh, as EXT_mesh_gpu_instancing defines them.
func (m *Model) expandInstances(instance nodeInstance) ([]matrix, error) {
	attributes := m.Nodes[instance.index].Extensions.Instancing.Attributes
	if len(attributes) == 0 {
		return []matrix{instance.transform}, nil
	}
	first, err := getElement(m.Accessors, "accessors", slices.Min(slices.Collect(maps.Values(attributes))))
	if err != nil {
		return nil, err
	}
	count := int(first.Count)
	if err := m.usage.addInstances(count + len(attributes)); err != nil {
		return nil, err
	}
	var sources [3]*accessor
	for index, attribute := range [3][2]string{{"TRANSLATION", "VEC3"}, {"ROTATION", "VEC4"}, {"SCALE", "VEC3"}} {
		sources[index], err = m.loadAttribute(attributes, attribute[0], count, attribute[1])
		if err != nil {
			return nil, err
		}
	}
	transforms := make([]matrix, count)
	for copyIndex := range transforms {
		values := [3][4]float32{2: {1, 1, 1}}
		var widened [3][4]float64
		for index, source := range sources {
			if source != nil {
				source.readFloats(uint32(copyIndex), values[index][:])
			}
			for component, value := range values[index] {
				widened[index][component] = float64(value)
			}
		}
		local := composeMatrix(vector(widened[0][:3]), widened[1], vector(widened[2][:3]))
		transforms[copyIndex] = instance.transform.multiply(local)
	}
	return transforms, nil
}

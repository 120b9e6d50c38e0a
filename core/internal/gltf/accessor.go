package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/geom"
)

// The values of componentType.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

var (
	componentSizes = map[uint32]int{
		typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4,
	}
	componentCounts = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// zeroElement is the value of each element of an accessor that has no buffer view.
var zeroElement [64]byte

// accessor gives random access to a typed array whose extent has been validated.
type accessor struct {
	data           []byte
	byteStride     int
	count          int
	componentType  uint32
	componentSize  int
	componentCount int
	isNormalized   bool
	sparseIndices  []uint32
	sparseValues   *accessor
}

// loadAccessor returns an accessor whose type is one of allowedTypes.
func (m *Model) loadAccessor(index uint32, allowedTypes ...string) (*accessor, error) {
	source, err := getElement(m.Accessors, "accessors", index)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(allowedTypes, source.Type) {
		return nil, fmt.Errorf("accessors[%d].type is %.20q, expected %s",
			index, source.Type, strings.Join(allowedTypes, " or "))
	}
	if cached := m.accessorCache[index]; cached != nil {
		return cached, nil
	}
	loaded, err := m.newAccessor(source)
	if err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", index, err)
	}
	m.accessorCache[index] = loaded
	return loaded, nil
}

// loadAttribute returns the named accessor, which must have count elements, or nil if it is absent.
func (m *Model) loadAttribute(attributes attributeMap, name string, count int, types ...string) (*accessor, error) {
	index, exists := attributes[name]
	if !exists {
		return nil, nil
	}
	attribute, err := m.loadAccessor(index, types...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if attribute.count != count {
		return nil, fmt.Errorf("%s has %d elements, expected %d", name, attribute.count, count)
	}
	return attribute, nil
}

func (m *Model) newAccessor(source *accessorJSON) (*accessor, error) {
	result := &accessor{
		data:           zeroElement[:],
		count:          int(source.Count),
		componentType:  source.ComponentType,
		componentSize:  componentSizes[source.ComponentType],
		componentCount: componentCounts[source.Type],
		isNormalized:   source.Normalized,
	}
	if result.componentSize == 0 {
		return nil, fmt.Errorf("componentType %d is unknown", source.ComponentType)
	}
	if source.BufferView != nil {
		data, byteStride, err := m.loadBufferView(*source.BufferView)
		if err != nil {
			return nil, err
		}
		elementSize := result.componentSize * result.componentCount
		if byteStride == 0 {
			byteStride = elementSize
		}
		end := int(source.ByteOffset) + max(result.count-1, 0)*byteStride + elementSize
		if end > len(data) {
			return nil, fmt.Errorf("%d elements end at byte %d of a buffer view of %d", result.count, end, len(data))
		}
		result.data, result.byteStride = data[source.ByteOffset:], byteStride
	}
	if source.Sparse != nil {
		if err := m.loadSparseElements(source, result); err != nil {
			return nil, fmt.Errorf("sparse: %w", err)
		}
	}
	return result, nil
}

func (m *Model) loadSparseElements(source *accessorJSON, target *accessor) error {
	sparse := source.Sparse
	indices, err := m.newAccessor(&accessorJSON{
		BufferView: &sparse.Indices.BufferView, ByteOffset: sparse.Indices.ByteOffset,
		ComponentType: sparse.Indices.ComponentType, Count: sparse.Count, Type: "SCALAR",
	})
	if err != nil {
		return err
	}
	if err := indices.checkUnsigned(); err != nil {
		return err
	}
	target.sparseValues, err = m.newAccessor(&accessorJSON{
		BufferView: &sparse.Values.BufferView, ByteOffset: sparse.Values.ByteOffset,
		ComponentType: source.ComponentType, Count: sparse.Count, Type: source.Type,
	})
	if err != nil {
		return err
	}
	if err := m.usage.addVertices(indices.count); err != nil {
		return err
	}
	target.sparseIndices = make([]uint32, indices.count)
	for position := range target.sparseIndices {
		index := indices.readUnsigned(uint32(position), 0)
		if index >= source.Count || position > 0 && index <= target.sparseIndices[position-1] {
			return fmt.Errorf("index %d is not increasing, or is out of range for %d elements", index, source.Count)
		}
		target.sparseIndices[position] = index
	}
	return nil
}

func (a *accessor) checkUnsigned() error {
	if a.componentType != typeUint8 && a.componentType != typeUint16 && a.componentType != typeUint32 {
		return fmt.Errorf("componentType %d is not an unsigned integer type", a.componentType)
	}
	return nil
}

// getElementBytes returns the bytes from the start of an element.
func (a *accessor) getElementBytes(index uint32) []byte {
	if a.sparseIndices != nil {
		if position, isReplaced := slices.BinarySearch(a.sparseIndices, index); isReplaced {
			return a.sparseValues.data[position*a.sparseValues.byteStride:]
		}
	}
	return a.data[int(index)*a.byteStride:]
}

func (a *accessor) readUnsigned(index uint32, component int) uint32 {
	data := a.getElementBytes(index)
	switch a.componentSize {
	case 1:
		return uint32(data[component])
	case 2:
		return uint32(binary.LittleEndian.Uint16(data[2*component:]))
	default:
		return binary.LittleEndian.Uint32(data[4*component:])
	}
}

// readFloats stores an element's components at the start of out.
func (a *accessor) readFloats(index uint32, out []float32) {
	data := a.getElementBytes(index)
	for component := range a.componentCount {
		out[component] = a.decodeComponent(data[component*a.componentSize:])
	}
}

func (a *accessor) readVec3(index uint32) geom.Vec3 {
	var components [3]float32
	a.readFloats(index, components[:])
	return geom.VecOf(components)
}

func (a *accessor) decodeComponent(data []byte) float32 {
	var value, maximum float32
	switch a.componentType {
	case typeFloat32:
		return math.Float32frombits(binary.LittleEndian.Uint32(data))
	case typeInt8:
		value, maximum = float32(int8(data[0])), math.MaxInt8
	case typeUint8:
		value, maximum = float32(data[0]), math.MaxUint8
	case typeInt16:
		value, maximum = float32(int16(binary.LittleEndian.Uint16(data))), math.MaxInt16
	case typeUint16:
		value, maximum = float32(binary.LittleEndian.Uint16(data)), math.MaxUint16
	default:
		value, maximum = float32(binary.LittleEndian.Uint32(data)), math.MaxUint32
	}
	if a.isNormalized {
		return max(value/maximum, -1)
	}
	return value
}

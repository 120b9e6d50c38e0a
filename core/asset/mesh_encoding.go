package asset

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/sequa-engine/sequa/core/geom"
)

const meshTag = "MESH"

// surfaceHeader precedes a surface's arrays, which follow in the order of their counts.
type surfaceHeader struct {
	Material                                                    Material
	_                                                           [2]byte
	PositionCount, NormalCount, UVCount, ColorCount, IndexCount uint32
}

// reinterpret views an array of 32-bit fields as another element type. Every supported CPU is little-endian.
func reinterpret[To, From any](values []From) []To {
	var from From
	var to To
	count := len(values) * int(unsafe.Sizeof(from)) / int(unsafe.Sizeof(to))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), count)
}

// encode passes the encoding to write in parts, so that hashing copies nothing.
func (m *Mesh) encode(write func(part []byte)) {
	write([]byte(meshTag))
	for index := range m.surfaces {
		s := &m.surfaces[index]
		header, _ := binary.Append(nil, binary.LittleEndian, surfaceHeader{ // the type has a fixed size
			Material:      s.Material,
			PositionCount: uint32(len(s.Positions)),
			NormalCount:   uint32(len(s.Normals)),
			UVCount:       uint32(len(s.UVs)),
			ColorCount:    uint32(len(s.Colors)),
			IndexCount:    uint32(len(s.Indices)),
		})
		write(header)
		write(reinterpret[byte](s.Positions))
		write(reinterpret[byte](s.Normals))
		write(reinterpret[byte](s.UVs))
		write(reinterpret[byte](s.Colors))
		write(reinterpret[byte](s.Indices))
	}
}

// AppendEncoding implements Asset.
func (m *Mesh) AppendEncoding(out []byte) []byte {
	m.encode(func(part []byte) { out = append(out, part...) })
	return out
}

// arrayReader reads arrays until the first error.
type arrayReader struct {
	remaining []byte
	err       error
}

func readArray[T any](reader *arrayReader, count uint32) []T {
	var element T
	byteCount := uint64(count) * uint64(unsafe.Sizeof(element))
	if reader.err == nil && byteCount > uint64(len(reader.remaining)) {
		reader.err = fmt.Errorf("an array needs %d bytes, and %d remain", byteCount, len(reader.remaining))
	}
	if reader.err != nil || count == 0 {
		return nil
	}
	values := make([]T, count)
	copy(reinterpret[byte](values), reader.remaining)
	reader.remaining = reader.remaining[byteCount:]
	return values
}

func decodeMesh(encoding []byte) (Asset, error) {
	var surfaces []Surface
	for reader := (&arrayReader{remaining: encoding}); len(reader.remaining) > 0; {
		var header surfaceHeader
		byteCount, err := binary.Decode(reader.remaining, binary.LittleEndian, &header)
		if err != nil {
			return nil, fmt.Errorf("header of surface %d: %w", len(surfaces), err)
		}
		reader.remaining = reader.remaining[byteCount:]
		surface := Surface{
			Material:  header.Material,
			Positions: readArray[geom.Vec3](reader, header.PositionCount),
			Normals:   readArray[geom.Vec3](reader, header.NormalCount),
			UVs:       readArray[[2]float32](reader, header.UVCount),
			Colors:    readArray[[4]float32](reader, header.ColorCount),
			Indices:   readArray[uint32](reader, header.IndexCount),
		}
		if reader.err != nil {
			return nil, fmt.Errorf("surface %d: %w", len(surfaces), reader.err)
		}
		surfaces = append(surfaces, surface)
	}
	mesh, err := NewMesh(surfaces)
	if err != nil {
		return nil, err
	}
	return mesh, nil
}

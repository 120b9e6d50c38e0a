package scene

import (
	"math"

	"github.com/zeebo/xxh3"
)

// Checksum covers the camera, the variables, the HUD, and every object's label, transform and visual.
// IDs and order are left out, since they shift when a level is edited. So is a mesh's art, with its bounds.
//
// Recordings store it, so its definition cannot change: state adds nothing to it while that state is absent.
func (s *State) Checksum() uint64 {
	sum := hashCamera(&s.camera) + s.hashVariables() + s.hashHUD()
	for slot := range s.objects {
		sum += s.hashObject(slot)
	}
	return sum
}

func (s *State) hashObject(slot int) uint64 {
	const sizeOffset, classOffset, flagsOffset = transformBytes + 4, transformBytes + 32, transformBytes + 36
	object := &s.objects[slot]
	var storage [transformBytes + visualBytes]byte
	putTransform(storage[:], &object.Transform)
	putVisual(storage[transformBytes:], &object.Visual)
	normalizeZeros(storage[:classOffset])
	if object.Primitive == Mesh {
		clear(storage[sizeOffset:][:12])
	}
	encoded := storage[:flagsOffset]
	if object.Hidden {
		encoded = storage[:]
	}
	hash := xxh3.Hash(encoded)
	if label, found := s.labels[object.ID]; found {
		hash = xxh3.HashStringSeed(label.Name, hash)
		for _, tag := range label.Tags {
			hash = xxh3.HashStringSeed(tag, hash)
		}
	}
	return hash
}

func hashCamera(camera *Camera) uint64 {
	var encoded [transformBytes + projectionBytes]byte
	putCamera(encoded[:], camera)
	normalizeZeros(encoded[:])
	if camera.OrthographicHeight == 0 {
		return xxh3.Hash(encoded[:len(encoded)-4])
	}
	return xxh3.Hash(encoded[:])
}

func (s *State) hashVariables() (sum uint64) {
	for _, variable := range s.variables {
		var encoded [9]byte
		littleEndian.PutUint64(encoded[:], math.Float64bits(variable.value.Number))
		encoded[8] = byte(variable.value.Kind)
		sum += xxh3.HashStringSeed(variable.value.Text, xxh3.HashStringSeed(variable.name, xxh3.Hash(encoded[:])))
	}
	return sum
}

func (s *State) hashHUD() (sum uint64) {
	for index := range s.hud {
		name, element := s.hud[index].name, &s.hud[index].value
		var encoded [hudBytes]byte
		putHUD(encoded[:], element)
		normalizeZeros(encoded[12:])
		hash := xxh3.HashStringSeed(element.Text, xxh3.HashStringSeed(name, xxh3.Hash(encoded[:])))
		if element.Object != 0 {
			hash = xxh3.HashStringSeed(s.labels[element.Object].Name, hash)
		}
		sum += hash
	}
	return sum
}

// normalizeZeros makes -0 hash like 0, which it equals.
func normalizeZeros(floats []byte) {
	for ; len(floats) >= 4; floats = floats[4:] {
		if littleEndian.Uint32(floats) == 1<<31 {
			floats[3] = 0
		}
	}
}

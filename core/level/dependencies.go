package level

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
)

// The encoding of dependencies is a digest of the records that affect the simulation, then the records.
// A record is a kind byte, then a name and a payload, each with a uvarint length. Recordings store it,
// so it changes only by new kinds.
const (
	digestBytes = 16

	recordArt      = 'A' // a mesh's hash and bounds; not in the digest
	recordGeometry = 'G' // a mesh's collision geometry
	recordScript   = 'S' // a script's source
)

type recordedDependencies struct {
	meshesByReference map[meshReference]*meshRecord
	scriptsByPath     map[string][]byte
}

// meshRecord is what a recording holds of one mesh.
type meshRecord struct {
	hasArt    bool
	artHash   asset.Hash
	artBounds geom.Bounds
	geometry  []byte
}

// Dependencies returns an opaque encoding of all that the simulation reads besides Text, and the hashes of the art.
// It is nil for a level that names no file. The caller must not modify it.
func (l *Level) Dependencies() []byte {
	l.encodeOnce.Do(func() { l.dependencies = l.encodeDependencies() })
	return l.dependencies
}

// MatchesSimulation reports whether a recorded level has the same text, scripts and collision geometry.
func (l *Level) MatchesSimulation(text, dependencies []byte) bool {
	return bytes.Equal(l.Text, text) && bytes.Equal(getDigest(l.Dependencies()), getDigest(dependencies))
}

// Equal reports whether two levels have the same text, scripts, collision geometry and art.
func (l *Level) Equal(other *Level) bool {
	return bytes.Equal(l.Text, other.Text) && bytes.Equal(l.Dependencies(), other.Dependencies())
}

func getDigest(dependencies []byte) []byte { return dependencies[:min(len(dependencies), digestBytes)] }

func (l *Level) encodeDependencies() []byte {
	if len(l.meshes.entries) == 0 && len(l.scripts) == 0 {
		return nil
	}
	out := make([]byte, digestBytes)
	for _, entry := range l.meshes.entries {
		if entry.geometry != nil {
			out = appendRecord(out, recordGeometry, entry.reference.String(), entry.geometry.encode())
		}
	}
	for _, script := range l.scripts {
		out = appendRecord(out, recordScript, script.Path, script.Source)
	}
	digest := xxh3.Hash128(out[digestBytes:]).Bytes()
	copy(out, digest[:])
	for _, entry := range l.meshes.entries {
		if entry.isDrawn {
			payload := appendVec3(appendVec3(bytes.Clone(entry.artHash[:]), entry.artBounds.Min), entry.artBounds.Max)
			out = appendRecord(out, recordArt, entry.reference.String(), payload)
		}
	}
	return out
}

func appendRecord(out []byte, kind byte, name string, payload []byte) []byte {
	out = append(binary.AppendUvarint(append(out, kind), uint64(len(name))), name...)
	return append(binary.AppendUvarint(out, uint64(len(payload))), payload...)
}

// cutField splits a length-prefixed field from data.
func cutField(data []byte) (field, remaining []byte, isComplete bool) {
	length, byteCount := binary.Uvarint(data)
	if byteCount <= 0 || length > uint64(len(data)-byteCount) {
		return nil, nil, false
	}
	data = data[byteCount:]
	return data[:length], data[length:], true
}

func decodeDependencies(dependencies []byte) (*recordedDependencies, error) {
	recorded := &recordedDependencies{map[meshReference]*meshRecord{}, map[string][]byte{}}
	for data := dependencies[len(getDigest(dependencies)):]; len(data) > 0; {
		name, remaining, hasName := cutField(data[1:])
		payload, remaining, hasPayload := cutField(remaining)
		if !hasName || !hasPayload {
			return nil, fmt.Errorf("the recorded dependency at byte %d is truncated", len(dependencies)-len(data))
		}
		if err := recorded.addRecord(data[0], string(name), payload); err != nil {
			return nil, fmt.Errorf("recorded dependency %.200q: %w", name, err)
		}
		data = remaining
	}
	return recorded, nil
}

func (r *recordedDependencies) addRecord(kind byte, name string, payload []byte) error {
	switch {
	case kind == recordScript && len(payload) > MaxScriptBytes:
		return fmt.Errorf("its size is %d bytes; the limit is %d", len(payload), MaxScriptBytes)
	case kind == recordScript:
		r.scriptsByPath[name] = bytes.Clone(payload)
		return nil
	case kind != recordArt && kind != recordGeometry:
		return fmt.Errorf("its kind %q needs a newer SEQUA", kind)
	}
	reference, err := parseMeshReference(name)
	if err != nil {
		return err
	}
	mesh := r.meshesByReference[reference]
	if mesh == nil {
		mesh = new(meshRecord)
		r.meshesByReference[reference] = mesh
	}
	if kind == recordArt {
		return mesh.decodeArt(payload)
	}
	mesh.geometry = payload
	return nil
}

func (r *meshRecord) decodeArt(payload []byte) error {
	const hashBytes = len(asset.Hash{})
	if expected := hashBytes + 2*vec3Bytes; len(payload) != expected {
		return fmt.Errorf("its size is %d bytes, expected %d", len(payload), expected)
	}
	minimum, minimumErr := decodeVec3(payload[hashBytes:])
	maximum, maximumErr := decodeVec3(payload[hashBytes+vec3Bytes:])
	r.hasArt, r.artHash, r.artBounds = true, asset.Hash(payload), geom.Bounds{Min: minimum, Max: maximum}
	return errors.Join(minimumErr, maximumErr)
}

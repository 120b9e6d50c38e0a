package level

import (
	"fmt"
	"path"
	"strings"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/gltf"
	"github.com/sequa-engine/sequa/core/scene"
)

// meshReference is a normalized "mesh" field.
type meshReference struct{ filePath, nodeName string }

// parseMeshReference splits at the first "#" that follows a model's extension, since both parts may contain "#".
func parseMeshReference(text string) (meshReference, error) {
	for end := 0; end <= len(text); end++ {
		if end < len(text) && text[end] != '#' {
			continue
		}
		extension := path.Ext(text[max(end-len(".gltf"), 0):end])
		if !strings.EqualFold(extension, ".glb") && !strings.EqualFold(extension, ".gltf") {
			continue
		}
		if text[end:] == "#" {
			return meshReference{}, fmt.Errorf(`%.200q has no node name after "#"`, text)
		}
		filePath, err := joinRelativePath(".", text[:end])
		return meshReference{filePath, strings.TrimPrefix(text[end:], "#")}, err
	}
	return meshReference{}, fmt.Errorf("%.200q is not a .glb or .gltf file, with an optional #node", text)
}

func (r meshReference) String() string {
	if r.nodeName == "" {
		return r.filePath
	}
	return r.filePath + "#" + r.nodeName
}

// joinRelativePath accepts either separator, so that a path has one meaning on every operating system.
func joinRelativePath(directory, relativePath string) (string, error) {
	slashPath := strings.ReplaceAll(relativePath, `\`, "/")
	if firstSegment, _, _ := strings.Cut(slashPath, "/"); firstSegment == "" || strings.Contains(firstSegment, ":") {
		return "", fmt.Errorf("%.200q is not a relative path; an asset outside the project is refused", relativePath)
	}
	return path.Join(directory, slashPath), nil
}

// meshEntry is one distinct mesh of a level.
type meshEntry struct {
	reference     meshReference
	firstLocation meshLocation
	objects       []*Object // those that show it
	geometry      *Geometry // nil unless it collides

	isDrawn      bool
	isArtMissing bool
	artHash      asset.Hash
	artBounds    geom.Bounds
	art          *gltf.Mesh // nil if it was not loaded
	visual       scene.Visual
}

// requireGeometry returns the geometry that is filled in when the entry is resolved.
func (e *meshEntry) requireGeometry() *Geometry {
	if e.geometry == nil {
		e.geometry = new(Geometry)
	}
	return e.geometry
}

// meshTable holds a level's meshes in order of first use.
type meshTable struct {
	entries            []*meshEntry
	entriesByReference map[meshReference]*meshEntry
}

func (t *meshTable) internEntry(reference meshReference, location meshLocation) *meshEntry {
	entry := t.entriesByReference[reference]
	if entry == nil {
		if t.entriesByReference == nil {
			t.entriesByReference = map[meshReference]*meshEntry{}
		}
		entry = &meshEntry{reference: reference, firstLocation: location}
		t.entriesByReference[reference] = entry
		t.entries = append(t.entries, entry)
	}
	return entry
}

// resolveMeshes fills in each entry with resolveMesh, and binds the objects that show it.
func (l *Level) resolveMeshes(resolveMesh func(*meshEntry) error) *fieldError {
	for _, entry := range l.meshes.entries {
		if err := resolveMesh(entry); err != nil {
			return newFieldError(entry.firstLocation.formatPointer(), "%.200q: %w", entry.reference, err)
		}
		if entry.art != nil {
			for _, texture := range entry.art.Textures {
				l.assets.Add(texture)
			}
			l.assets.Add(entry.art.Mesh)
		}
		entry.visual = scene.MeshVisual(entry.artHash, entry.artBounds)
		if err := entry.visual.Check(); err != nil {
			return newFieldError(entry.firstLocation.formatPointer(), "%.200q: %w", entry.reference, err)
		}
		for _, object := range entry.objects {
			object.Mesh, object.Size, object.MeshCenter = entry.visual.Mesh, entry.visual.Size, entry.visual.MeshCenter
		}
	}
	return nil
}

package level

import (
	"errors"
	"fmt"
	"path"

	"github.com/sequa-engine/sequa/core/internal/gltf"
)

// maxTotalFileBytes is the limit on all the files that one level names.
const maxTotalFileBytes = 2 << 30

var errNoFiles = errors.New("this level has no directory to read files from; embed them with core.WithFiles")

// fileLoader reads and parses each file of one level at most once.
type fileLoader struct {
	files          Files
	usage          gltf.Usage
	totalFileBytes int64
	contentsByPath map[string]cachedResult[[]byte]
	modelsByPath   map[string]cachedResult[*gltf.Model]
	// restoredTriangleCount covers geometry that comes from a recording and not through usage.
	restoredTriangleCount int
}

type cachedResult[T any] struct {
	value T
	err   error
}

func loadCached[T any](cache map[string]cachedResult[T], key string, load func() (T, error)) (T, error) {
	result, isCached := cache[key]
	if !isCached {
		result.value, result.err = load()
		cache[key] = result
	}
	return result.value, result.err
}

func newFileLoader(files Files) *fileLoader {
	return &fileLoader{
		files:          files,
		contentsByPath: map[string]cachedResult[[]byte]{},
		modelsByPath:   map[string]cachedResult[*gltf.Model]{},
	}
}

func (l *fileLoader) readFile(filePath string, maxBytes int64) ([]byte, error) {
	if l.files == nil {
		return nil, errNoFiles
	}
	return loadCached(l.contentsByPath, filePath, func() ([]byte, error) {
		if l.totalFileBytes > maxTotalFileBytes {
			return nil, fmt.Errorf("the level's files take over %d MB; the limit is %d MB",
				l.totalFileBytes>>20, maxTotalFileBytes>>20)
		}
		contents, err := l.files.ReadFile(filePath, maxBytes)
		l.totalFileBytes += int64(len(contents))
		return contents, err
	})
}

func (l *fileLoader) buildMesh(reference meshReference, withAppearance bool) (*gltf.Mesh, error) {
	readSibling := func(relativePath string) ([]byte, error) {
		filePath, err := joinRelativePath(path.Dir(reference.filePath), relativePath)
		if err != nil {
			return nil, err
		}
		return l.readFile(filePath, gltf.MaxFileBytes)
	}
	model, err := loadCached(l.modelsByPath, reference.filePath, func() (*gltf.Model, error) {
		contents, err := l.readFile(reference.filePath, gltf.MaxFileBytes)
		if err != nil {
			return nil, err
		}
		return gltf.Parse(contents, readSibling, &l.usage)
	})
	if err != nil {
		return nil, err
	}
	return model.BuildMesh(reference.nodeName, withAppearance)
}

// loadEntry reads an entry's art and collision geometry from its file.
func (l *fileLoader) loadEntry(entry *meshEntry) error { return l.readEntry(entry, entry.isDrawn) }

func (l *fileLoader) readEntry(entry *meshEntry, withArt bool) error {
	mesh, err := l.buildMesh(entry.reference, withArt)
	if err != nil {
		return err
	}
	entry.artHash, entry.artBounds = mesh.Hash(), mesh.Bounds()
	if withArt {
		entry.art = mesh
	}
	if entry.geometry == nil {
		return nil
	}
	return entry.geometry.weldMesh(mesh)
}

// loadEntryWithoutArt opens the entry's file only for collision geometry, or for bounds that were not recorded.
func (l *fileLoader) loadEntryWithoutArt(entry *meshEntry, recorded *meshRecord) error {
	hasRecordedArt := recorded != nil && recorded.hasArt
	if entry.geometry != nil || !hasRecordedArt {
		if err := l.readEntry(entry, false); err != nil {
			return err
		}
	} else {
		entry.artBounds = recorded.artBounds
	}
	if hasRecordedArt {
		entry.artHash = recorded.artHash
	}
	return nil
}

// restoreEntry takes everything that the simulation reads from the recording, and only art from the file.
func (l *fileLoader) restoreEntry(entry *meshEntry, recorded *meshRecord) error {
	if recorded == nil || entry.isDrawn && !recorded.hasArt {
		return errors.New("the recorded dependencies lack this mesh")
	}
	if entry.geometry != nil {
		if err := entry.geometry.decode(recorded.geometry, gltf.MaxTriangles-l.restoredTriangleCount); err != nil {
			return fmt.Errorf("the recorded collision geometry is corrupt: %w", err)
		}
		l.restoredTriangleCount += len(entry.geometry.Indices) / 3
	}
	if !entry.isDrawn {
		return nil
	}
	entry.artHash, entry.artBounds = recorded.artHash, recorded.artBounds
	mesh, err := l.buildMesh(entry.reference, true)
	entry.isArtMissing = err != nil || mesh.Hash() != recorded.artHash
	if !entry.isArtMissing {
		entry.art = mesh
	}
	return nil
}

package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// DiskFiles implements level.Files for a scene file on disk.
type DiskFiles struct {
	rootDirectory  string
	sceneDirectory string // slash-separated, relative to rootDirectory
	// BeforeRead, unless nil, is called with the absolute path of each file, whether or not it exists.
	BeforeRead func(path string)
}

// NewDiskFiles returns the files of the innermost project that contains sceneFile, or else those of its directory.
func NewDiskFiles(sceneFile string) *DiskFiles {
	directory := ResolveDirectory(filepath.Dir(sceneFile))
	if roots := FindRoots(directory); len(roots) > 0 {
		if relative, err := filepath.Rel(roots[0], directory); err == nil {
			return &DiskFiles{rootDirectory: roots[0], sceneDirectory: filepath.ToSlash(relative)}
		}
	}
	return &DiskFiles{rootDirectory: directory, sceneDirectory: "."}
}

// ReadFile implements level.Files.
func (f *DiskFiles) ReadFile(relativePath string, maxBytes int64) ([]byte, error) {
	pathInRoot := path.Join(f.sceneDirectory, relativePath)
	if path.IsAbs(relativePath) || !fs.ValidPath(pathInRoot) {
		return nil, f.newOutsideError(relativePath)
	}
	if f.BeforeRead != nil {
		f.BeforeRead(filepath.Join(f.rootDirectory, filepath.FromSlash(pathInRoot)))
	}
	root, err := os.OpenRoot(f.rootDirectory)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	contents, err := readRegularFile(root.FS(), pathInRoot, maxBytes)
	if err == nil {
		return contents, nil
	}
	if _, escapeErr := root.Stat(".."); errors.Is(err, errors.Unwrap(escapeErr)) { // os does not export this error
		return nil, fmt.Errorf("through a symbolic link, %w", f.newOutsideError(relativePath))
	}
	return nil, newReadError(relativePath, err)
}

func (f *DiskFiles) newOutsideError(relativePath string) error {
	return fmt.Errorf("%.200q is outside the project, whose root is %s", relativePath, f.rootDirectory)
}

// EmbeddedFiles implements level.Files for a scene file in the root of a file system.
type EmbeddedFiles struct{ FS fs.FS }

// ReadFile implements level.Files.
func (f EmbeddedFiles) ReadFile(relativePath string, maxBytes int64) ([]byte, error) {
	if !fs.ValidPath(relativePath) {
		return nil, fmt.Errorf("%.200q is outside the project's embedded files", relativePath)
	}
	contents, err := readRegularFile(f.FS, relativePath, maxBytes)
	if err != nil {
		return nil, newReadError(relativePath, err)
	}
	return contents, nil
}

func newReadError(relativePath string, err error) error {
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %.200q: %w", relativePath, err)
}

// readRegularFile checks the file's type before opening it, since opening a named pipe blocks.
func readRegularFile(fileSystem fs.FS, name string, maxBytes int64) ([]byte, error) {
	info, err := fs.Stat(fileSystem, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("it is not a regular file: its mode is %v", info.Mode())
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("its size is %d bytes; the limit is %d MB", info.Size(), maxBytes>>20)
	}
	file, err := fileSystem.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	contents := make([]byte, info.Size())
	_, err = io.ReadFull(file, contents)
	return contents, err
}

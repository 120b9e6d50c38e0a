// Package project finds the root directory of a user's project, and reads files without leaving it.
package project

import (
	"os"
	"path/filepath"
	"slices"
)

const repositoryMarker = ".git"

var rootMarkers = []string{repositoryMarker, "go.mod", "project.godot"}

// FindRoots returns the project roots that contain an absolute directory, innermost first.
// A Go module or a Godot project can be nested in another project; a repository is always outermost.
func FindRoots(directory string) (roots []string) {
	for ; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		hasEntry := func(name string) bool {
			_, err := os.Stat(filepath.Join(directory, name))
			return err == nil
		}
		if slices.ContainsFunc(rootMarkers, hasEntry) {
			roots = append(roots, directory)
		}
		if hasEntry(repositoryMarker) {
			break
		}
	}
	return roots
}

// ResolveDirectory returns an absolute path, without symbolic links as far as the directory exists.
func ResolveDirectory(directory string) string {
	if absolute, err := filepath.Abs(directory); err == nil {
		directory = absolute
	}
	if resolved, err := filepath.EvalSymlinks(directory); err == nil {
		return resolved
	}
	if parent := filepath.Dir(directory); parent != directory {
		return filepath.Join(ResolveDirectory(parent), filepath.Base(directory))
	}
	return directory
}

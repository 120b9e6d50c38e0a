package source

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/project"
)

// LevelPath returns how a recording in recordingDirectory names a scene file. The path is relative to a project root,
// so the recording can move within its project and reveals nothing about this computer.
func LevelPath(sceneFile, recordingDirectory string) string {
	sceneDirectory := project.ResolveDirectory(filepath.Dir(sceneFile))
	recordingDirectory = project.ResolveDirectory(recordingDirectory)
	sceneRoots, recordingRoots := project.FindRoots(sceneDirectory), project.FindRoots(recordingDirectory)
	workingDirectory := project.ResolveDirectory(".")
	base := sceneDirectory
	switch {
	case slices.ContainsFunc(recordingRoots, func(root string) bool { return slices.Contains(sceneRoots, root) }):
		base = recordingRoots[0] // the path starts with ".." if only an enclosing project contains the scene file
	case len(sceneRoots) > 0:
		base = sceneRoots[0]
	case isWithinDirectory(recordingDirectory, sceneDirectory):
		base = recordingDirectory
	case isWithinDirectory(workingDirectory, sceneDirectory):
		base = workingDirectory
	}
	relativeDirectory, err := filepath.Rel(base, sceneDirectory)
	if err != nil {
		return filepath.Base(sceneFile)
	}
	return filepath.ToSlash(filepath.Join(relativeDirectory, filepath.Base(sceneFile)))
}

// MoveLevelPath returns how a recording in directory names the level that recordingFile names by levelPath.
func MoveLevelPath(levelPath, recordingFile, directory string) string {
	if sceneFile, isFound := findLevel(levelPath, recordingFile); isFound {
		return LevelPath(sceneFile, directory)
	}
	return levelPath
}

// findLevel resolves a recording's level path from the recording's directory, then from the working directory.
// A recording is untrusted input, so neither its path nor a symbolic link may lead out of those projects.
func findLevel(levelPath, recordingFile string) (string, bool) {
	if filepath.IsAbs(levelPath) {
		return "", false
	}
	for _, start := range []string{filepath.Dir(recordingFile), "."} {
		bases, outermostRoot := listSearchDirectories(project.ResolveDirectory(start))
		if !filepath.IsLocal(levelPath) { // LevelPath writes ".." only relative to the innermost root
			bases = bases[:1]
		}
		for _, base := range bases {
			candidate := filepath.Join(base, filepath.FromSlash(levelPath))
			if isRegularFileWithin(outermostRoot, candidate) {
				return shortenPath(candidate), true
			}
		}
	}
	return "", false
}

// listSearchDirectories returns the project roots, so that no other file of the same name takes precedence,
// then each directory from start upwards, for a recording that was made before its project existed.
func listSearchDirectories(start string) (directories []string, outermostRoot string) {
	roots := project.FindRoots(start)
	if len(roots) == 0 {
		return []string{start}, start
	}
	outermostRoot = roots[len(roots)-1]
	directories = slices.Clone(roots)
	for directory := start; directory != outermostRoot; directory = filepath.Dir(directory) {
		directories = append(directories, directory)
	}
	return directories, outermostRoot
}

func isWithinDirectory(directory, path string) bool {
	relative, err := filepath.Rel(directory, path)
	return err == nil && filepath.IsLocal(relative)
}

func isRegularFileWithin(directory, path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !isWithinDirectory(directory, resolved) {
		return false
	}
	info, err := os.Stat(resolved)
	return err == nil && info.Mode().IsRegular()
}

// shortenPath returns a path relative to the working directory, if it is within it.
func shortenPath(path string) string {
	relative, err := filepath.Rel(project.ResolveDirectory("."), path)
	if err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

package source

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/recording"
)

// ReadRecording returns a recording and its file's contents.
func ReadRecording(path string) (*recording.Recording, []byte, error) {
	contents, err := readAtMost(path, recording.MaxFileBytes)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := recording.Parse(path, contents)
	return parsed, contents, err
}

// ListRecordings replaces each directory among paths with the recordings in it, at any depth. It follows symbolic
// links, and returns an error for a directory that has no recording or that cannot be read completely.
func ListRecordings(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		found, err := appendRecordings(nil, path, map[string]bool{})
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no recording (*%s) in %s", recording.Extension, path)
		}
		files = append(files, found...)
	}
	return files, nil
}

// ListSearchedDirectories returns the directories that ListRecordings searches, with symbolic links resolved.
func ListSearchedDirectories(paths []string) ([]string, error) {
	visited := map[string]bool{}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			continue
		}
		if _, err := appendRecordings(nil, path, visited); err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(visited)), nil
}

// appendRecordings lists a directory unless its resolved path is in visited, which breaks cycles of links.
func appendRecordings(files []string, directory string, visited map[string]bool) ([]string, error) {
	resolved, err := filepath.Abs(directory)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil || visited[resolved] {
		return files, err
	}
	visited[resolved] = true
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		// These are macOS's metadata files, and the lock files of Emacs.
		if strings.HasPrefix(entry.Name(), "._") || strings.HasPrefix(entry.Name(), ".#") {
			continue
		}
		path, isDirectory := filepath.Join(directory, entry.Name()), entry.IsDir()
		isRecording := strings.EqualFold(filepath.Ext(path), recording.Extension)
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(path)
			if err != nil && !isRecording {
				return nil, fmt.Errorf("the link %s may lead to recordings, and is broken; "+
					"repair or remove it: %w", path, err)
			}
			isDirectory = err == nil && target.IsDir()
		}
		if isDirectory {
			files, err = appendRecordings(files, path, visited)
		} else if isRecording {
			files = append(files, path)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// DescribeCut says how a recording was cut, or returns "".
func DescribeCut(r *recording.Recording) string {
	if !r.Cut {
		return ""
	}
	return fmt.Sprintf("the recording was cut short, after tick %d", r.Ticks)
}

package golden

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sequa-engine/sequa/internal/atomicfile"
)

const manifestName = "manifest.json"

// Manifest says which recording a directory belongs to, and how its ticks were chosen.
type Manifest struct {
	// Recording is a slash-separated path from the directory.
	Recording string `json:"recording"`
	Interval  uint64 `json:"every"`
}

// ReadManifest returns the directory's manifest, or nil if it has none.
func (d Directory) ReadManifest() (*Manifest, error) {
	path := filepath.Join(d.Path, manifestName)
	contents, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var manifest Manifest
	if err := json.Unmarshal(contents, &manifest); err != nil {
		return nil, fmt.Errorf("cannot read %s; delete it, and run check --update: %w", path, err)
	}
	return &manifest, nil
}

// FindOwner returns the absolute path of the recording that the manifest names, or "" if there is no valid manifest.
func (d Directory) FindOwner() string {
	manifest, manifestErr := d.ReadManifest()
	directoryPath, pathErr := ResolvePath(d.Path)
	if manifest == nil || manifestErr != nil || pathErr != nil {
		return ""
	}
	ownerPath := filepath.FromSlash(manifest.Recording)
	if filepath.IsAbs(ownerPath) {
		return ownerPath
	}
	return filepath.Join(directoryPath, ownerPath)
}

// CheckOwner returns an error if the directory belongs to a recording that exists and is not the one at recordingPath.
func (d Directory) CheckOwner(recordingPath string) error {
	if ownerPath := d.FindOwner(); isDifferentFile(ownerPath, recordingPath) {
		return fmt.Errorf("%s holds the golden images of another recording, %s; rename one of the two, "+
			"or give each its own --golden directory", d.Path, ownerPath)
	}
	return nil
}

// Claim makes the directory that of the recording at recordingPath, if CheckOwner allows it.
func (d Directory) Claim(recordingPath string, interval uint64) error {
	if err := d.create(); err != nil {
		return err
	}
	lock, err := atomicfile.Acquire(filepath.Join(d.Path, manifestName))
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := d.CheckOwner(recordingPath); err != nil {
		return err
	}
	claimed := Manifest{Interval: interval}
	claimed.Recording, err = getRelativePath(d.Path, recordingPath)
	if err != nil {
		return err
	}
	if previous, _ := d.ReadManifest(); previous != nil && *previous == claimed {
		return nil
	}
	contents, err := json.Marshal(claimed)
	if err != nil {
		return err
	}
	return lock.WriteBytes(append(contents, '\n'))
}

// Remove deletes the images, the scenes and the manifest, and the directory if it has nothing else.
func (d Directory) Remove() error {
	if err := d.Prune(nil); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(d.Path, manifestName)); err != nil {
		return err
	}
	_ = os.Remove(d.Path) // fails if the user has put other files there
	return nil
}

// ResolvePath returns the absolute form of path, without symbolic links in the part of it that exists.
func ResolvePath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if parent := filepath.Dir(absolute); errors.Is(err, fs.ErrNotExist) && parent != absolute {
		resolved, err = ResolvePath(parent)
		resolved = filepath.Join(resolved, filepath.Base(absolute))
	}
	return resolved, err
}

// getRelativePath returns path from base, or an absolute path if the two are on different volumes.
func getRelativePath(base, path string) (string, error) {
	base, baseErr := ResolvePath(base)
	resolved, pathErr := ResolvePath(path)
	if err := errors.Join(baseErr, pathErr); err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(base, resolved); err == nil {
		resolved = relative
	}
	return filepath.ToSlash(resolved), nil
}

// isDifferentFile reports whether both paths exist and are not one file.
func isDifferentFile(firstPath, secondPath string) bool {
	first, firstErr := os.Stat(firstPath)
	second, secondErr := os.Stat(secondPath)
	return firstErr == nil && secondErr == nil && !os.SameFile(first, second)
}

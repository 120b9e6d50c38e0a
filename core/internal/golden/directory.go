package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/statedir"
)

const (
	imageExtension = ".png"
	sceneExtension = ".scene"
)

// Directory holds the golden images of one recording.
type Directory struct {
	Path string
	// IsExact requires identical pixels, for an adapter that draws the same on every computer.
	IsExact bool
}

func formatFileName(tick uint64, extension string) string {
	return fmt.Sprintf("%06d%s", tick, extension)
}

func (d Directory) getPath(tick uint64, extension string) string {
	return filepath.Join(d.Path, formatFileName(tick, extension))
}

// ListTicks returns the ticks that have an image, in ascending order. A directory that does not exist has none.
func (d Directory) ListTicks() ([]uint64, error) { return d.listTicks(imageExtension) }

// KeepOldImages archives the stored images and scenes of ticks in the state directory, and returns the archive's path.
// It returns "" if none of ticks has an image.
func (d Directory) KeepOldImages(ticks []uint64) (archivePath string, err error) {
	var names []string
	for _, tick := range ticks {
		if _, err := os.Stat(d.getPath(tick, imageExtension)); err == nil {
			names = append(names, formatFileName(tick, imageExtension), formatFileName(tick, sceneExtension))
		}
	}
	if len(names) == 0 {
		return "", nil
	}
	return statedir.KeepOldFiles(d.Path, names)
}

// Prune removes stale temporary files, and the images and scenes of every tick but keptTicks.
func (d Directory) Prune(keptTicks []uint64) error {
	keptTicks = slices.Sorted(slices.Values(keptTicks))
	for _, extension := range []string{imageExtension, sceneExtension} {
		ticks, err := d.listTicks(extension)
		if err != nil {
			return err
		}
		for _, tick := range ticks {
			if _, isKept := slices.BinarySearch(keptTicks, tick); isKept {
				continue
			}
			err := os.Remove(d.getPath(tick, extension))
			if err != nil && !errors.Is(err, fs.ErrNotExist) { // another shard may have removed it
				return fmt.Errorf("cannot prune the golden images: %w", err)
			}
		}
	}
	atomicfile.RemoveStaleTemporaries(d.Path)
	return nil
}

func (d Directory) listTicks(extension string) ([]uint64, error) {
	entries, err := os.ReadDir(filepath.Clean(d.Path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the golden images: %w", err)
	}
	var ticks []uint64
	for _, entry := range entries {
		tick, err := strconv.ParseUint(strings.TrimSuffix(entry.Name(), extension), 10, 64)
		if err == nil && entry.Name() == formatFileName(tick, extension) && !entry.IsDir() {
			ticks = append(ticks, tick)
		}
	}
	slices.Sort(ticks) // from tick 1,000,000 on, names do not sort numerically
	return ticks, nil
}

// Package recordingstore creates the files that recordings go to: at a path that the user named, or in the default
// recordings directory.
package recordingstore

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/statedir"
)

const (
	// defaultSplitBytes leaves 512 MB below recording.MaxFileBytes for the last tick's edits, level and snapshot.
	defaultSplitBytes     = 1536 << 20
	defaultMaxBufferBytes = 32 << 20
)

// Store creates the files of one session's recordings.
type Store struct {
	// RecordsFromStart is false if a recording is to stay in memory until someone plays.
	RecordsFromStart bool
	// SplitBytes is the file size from which a run continues in another file.
	SplitBytes int
	// MaxBufferBytes is the limit on the growth of a recording in memory.
	MaxBufferBytes int

	getBasePath  func() (string, error)
	mayOverwrite bool // applies to the first file only
}

func newStore(recordsFromStart bool, getBasePath func() (string, error)) *Store {
	return &Store{
		RecordsFromStart: recordsFromStart, SplitBytes: defaultSplitBytes, MaxBufferBytes: defaultMaxBufferBytes,
		getBasePath: getBasePath,
	}
}

// NewNamed returns the store for a path that the user named. Files after the first are numbered: NAME-2.sequa, and so
// on. It creates nothing.
func NewNamed(path string, overwrite bool) (*Store, error) {
	if err := checkNamedPath(path, overwrite); err != nil {
		return nil, err
	}
	store := newStore(true, func() (string, error) { return path, nil })
	store.mayOverwrite = overwrite
	return store, nil
}

func checkNamedPath(path string, overwrite bool) error {
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %s: there is no directory %s", path, filepath.Dir(path))
	}
	if _, err := os.Lstat(path); err != nil {
		return nil // Creating the file reports every cause but its absence.
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return fmt.Errorf("cannot write %s: it is a directory", path)
	case err == nil && info.Size() > 0 && !hasRecordingMagic(path): // A pipe or a device has size 0.
		return fmt.Errorf("%s already exists, and is not a recording; choose another name", path)
	case !overwrite:
		return fmt.Errorf("%s already exists; choose another name, or add --overwrite", path)
	}
	lock, err := atomicfile.Acquire(path)
	if err != nil {
		return err
	}
	lock.Release()
	return nil
}

func hasRecordingMagic(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	prefix := make([]byte, 8)
	length, _ := io.ReadFull(file, prefix)
	return recording.HasMagic(prefix[:length])
}

// lockNextPath locks the path of the store's next file.
func (s *Store) lockNextPath() (string, *atomicfile.Lock, error) {
	basePath, err := s.getBasePath()
	if err != nil {
		return "", nil, err
	}
	if s.mayOverwrite {
		s.mayOverwrite = false
		lock, err := atomicfile.Acquire(basePath)
		return basePath, lock, err
	}
	extension := filepath.Ext(basePath)
	for number, path := 2, basePath; ; number++ {
		lock, err := lockIfAbsent(path)
		if !errors.Is(err, fs.ErrExist) && !errors.Is(err, atomicfile.ErrInUse) {
			return path, lock, err
		}
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(basePath, extension), number, extension)
	}
}

func lockIfAbsent(path string) (*atomicfile.Lock, error) {
	if _, err := os.Lstat(path); err == nil {
		return nil, fs.ErrExist
	}
	lock, err := atomicfile.Acquire(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(path); err == nil { // Another writer created it before the lock was acquired.
		lock.Release()
		return nil, fs.ErrExist
	}
	return lock, nil
}

// readExpectations returns the expectations of the recording at path, which is about to be replaced. It keeps a copy
// in the state directory if the file cannot be parsed, or has marks or expectations.
func readExpectations(path string) ([]expectation.Expectation, error) {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return nil, nil
	}
	if info.Size() <= recording.MaxFileBytes {
		contents, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if old, err := recording.Parse(path, contents); err == nil {
			if len(old.Marks) > 0 || len(old.Expectations) > 0 {
				// Overwriting was requested, so it does not depend on a writable state directory.
				_, _ = statedir.KeepOldVersion(path)
			}
			return old.Expectations, nil
		}
	}
	_, err = statedir.KeepOldVersion(path)
	return nil, err
}

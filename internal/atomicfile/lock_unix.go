//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// systemLock holds flock(2) on the file itself, so there is no lock file to leave behind. While the file does not
// exist, it holds the temporary file. A lock follows its inode through a rename, so it is never interrupted.
type systemLock struct {
	file      *flock.Flock
	temporary *flock.Flock
}

// tryLockInode returns ErrInUse if path is locked, or if it was renamed over between open and flock.
func tryLockInode(path string, openFlags int) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetFlag(openFlags), flock.SetPermissions(0o666))
	isAcquired, err := lock.TryLock()
	if err != nil {
		return nil, &fs.PathError{Op: "lock", Path: path, Err: unwrapPathError(err)}
	}
	if !isAcquired {
		return nil, ErrInUse
	}
	lockedInfo, lockedErr := lock.Stat()
	currentInfo, currentErr := os.Stat(path)
	if lockedErr != nil || currentErr != nil || !os.SameFile(lockedInfo, currentInfo) {
		_ = lock.Close()
		return nil, ErrInUse
	}
	return lock, nil
}

func unwrapPathError(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func (s *systemLock) tryAcquire(path string) (err error) {
	s.file, err = tryLockInode(path, os.O_RDWR)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.reserveTemporary(getTemporaryPath(path)); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil { // Another writer created it after the first attempt.
		s.release()
		return ErrInUse
	}
	return nil
}

func (s *systemLock) reserveTemporary(temporaryPath string) (err error) {
	if s.temporary != nil {
		return nil
	}
	// A stale temporary is removed and not truncated, because a killed writer's child process may still write to it.
	removeIfStale(temporaryPath)
	s.temporary, err = tryLockInode(temporaryPath, os.O_RDWR|os.O_CREATE|os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		return ErrInUse
	}
	return err
}

func (s *systemLock) commitTemporary() {
	if s.file != nil {
		_ = s.file.Close()
	}
	s.file, s.temporary = s.temporary, nil
}

func (s *systemLock) discardTemporary(temporaryPath string) {
	_ = os.Remove(temporaryPath)
	_ = s.temporary.Close()
	s.temporary = nil
}

func (s *systemLock) release() {
	if s.temporary != nil {
		s.discardTemporary(s.temporary.Path())
	}
	if s.file != nil {
		_ = s.file.Close()
		s.file = nil
	}
}

func isLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	isAcquired, err := lock.TryRLock()
	return err == nil && !isAcquired
}

func removeIfStale(temporaryPath string) {
	if lock, err := tryLockInode(temporaryPath, os.O_RDONLY); err == nil {
		_ = os.Remove(temporaryPath)
		_ = lock.Close()
	}
}

// syncParentDirectory ignores errors, because the file is already replaced and some file systems cannot do this.
func syncParentDirectory(path string) {
	if directory, err := os.Open(filepath.Dir(path)); err == nil {
		_ = directory.Sync()
		_ = directory.Close()
	}
}

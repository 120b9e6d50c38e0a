package atomicfile

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ErrInUse reports that another writer held a file's lock until the timeout.
var ErrInUse = errors.New("the file is in use by another SEQUA command; retry when that command has finished")

// ErrReadOnly reports a file whose owner has no write permission.
var ErrReadOnly = errors.New("the file is read-only")

const (
	lockTimeout      = 2 * time.Second
	lockPollInterval = 5 * time.Millisecond
	maxSymlinkDepth  = 40
	temporaryPrefix  = ".sequa-"
	temporarySuffix  = ".tmp"
)

// Lock is the exclusive right to write one file. It does not block readers, and it ends with the process.
type Lock struct {
	requestedPath string
	path          string // requestedPath with symbolic links resolved
	isDevice      bool
	system        systemLock
}

// Acquire locks the file at path, which need not exist. It follows symbolic links, returns ErrReadOnly for a
// read-only file, and returns ErrInUse if another writer still holds the lock after two seconds.
func Acquire(path string) (*Lock, error) {
	lock := &Lock{requestedPath: path, path: path}
	info, err := os.Stat(path)
	switch {
	case err != nil: // Locking reports every cause but a missing file.
	case !info.Mode().IsRegular():
		lock.isDevice = true
		return lock, nil
	case info.Mode()&0o200 == 0:
		return nil, wrapPathError(path, ErrReadOnly)
	}
	lock.path = resolveSymlinks(path)
	err = retryWhileInUse(func() error { return lock.system.tryAcquire(lock.path) })
	if err != nil {
		return nil, wrapPathError(path, err)
	}
	return lock, nil
}

// Release ends the lock. Further calls do nothing.
func (l *Lock) Release() { l.system.release() }

// IsInUse reports whether a writer, such as a live recorder, holds the lock of the existing file at path.
func IsInUse(path string) bool { return isLocked(resolveSymlinks(path)) }

// RemoveStaleTemporaries removes the temporary files that killed writers left in directory.
// Replacing a file removes that file's own stale temporary without this call.
func RemoveStaleTemporaries(directory string) {
	entries, _ := os.ReadDir(directory) // A missing directory has no temporaries.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), temporaryPrefix) && strings.HasSuffix(entry.Name(), temporarySuffix) {
			removeIfStale(filepath.Join(directory, entry.Name()))
		}
	}
}

func retryWhileInUse(attempt func() error) error {
	deadline := time.Now().Add(lockTimeout)
	for {
		err := attempt()
		if !errors.Is(err, ErrInUse) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(lockPollInterval)
	}
}

// resolveSymlinks also follows a link whose target does not exist, which filepath.EvalSymlinks does not.
func resolveSymlinks(path string) string {
	for range maxSymlinkDepth {
		directory, name := filepath.Split(path)
		resolvedDirectory, err := filepath.EvalSymlinks(directory + ".")
		if err != nil {
			break
		}
		path = filepath.Join(resolvedDirectory, name)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = target
		if !filepath.IsAbs(target) {
			path = resolvedDirectory + string(filepath.Separator) + target
		}
	}
	return path
}

// getTemporaryPath is a function of path alone, so the next writer reuses the temporary of a killed one.
func getTemporaryPath(path string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.ToLower(filepath.Base(path))))
	return filepath.Join(filepath.Dir(path), fmt.Sprintf("%s%016x%s", temporaryPrefix, hash.Sum64(), temporarySuffix))
}

// wrapPathError names path in a file system error, in place of the temporary path. Other errors pass unchanged.
func wrapPathError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, pathError.Err)
	}
	if errors.Is(err, ErrInUse) || errors.Is(err, ErrReadOnly) {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return err
}

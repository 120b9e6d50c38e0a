package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// systemLock holds an unshared handle to a hidden lock file, which Windows deletes when the handle closes, even if
// the process is killed. A lock on the file itself would block its readers and its replacement.
type systemLock struct {
	handle windows.Handle
}

func (s *systemLock) tryAcquire(path string) error { return s.openLockFile(getTemporaryPath(path)) }

func (s *systemLock) openLockFile(temporaryPath string) error {
	lockPath := strings.TrimSuffix(temporaryPath, temporarySuffix) + ".lock"
	const deleteOnClose = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_FLAG_DELETE_ON_CLOSE
	widePath, err := windows.UTF16PtrFromString(lockPath)
	if err != nil {
		return err
	}
	handle, err := windows.CreateFile(widePath, windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, deleteOnClose, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return ErrInUse
	}
	if err != nil {
		return &fs.PathError{Op: "lock", Path: lockPath, Err: err}
	}
	s.handle = handle
	return nil
}

func (*systemLock) reserveTemporary(temporaryPath string) error {
	_ = os.Remove(temporaryPath)
	return nil
}

func (*systemLock) commitTemporary() {}

func (*systemLock) discardTemporary(temporaryPath string) { _ = os.Remove(temporaryPath) }

func (s *systemLock) release() {
	if s.handle != 0 {
		_ = windows.CloseHandle(s.handle)
		s.handle = 0
	}
}

func isLocked(path string) bool {
	var lock systemLock
	defer lock.release()
	return errors.Is(lock.tryAcquire(path), ErrInUse)
}

func removeIfStale(temporaryPath string) {
	var lock systemLock
	defer lock.release()
	if lock.openLockFile(temporaryPath) == nil {
		_ = os.Remove(temporaryPath)
	}
}

// syncParentDirectory does nothing, because NTFS journals a rename and a directory cannot be flushed.
func syncParentDirectory(string) {}

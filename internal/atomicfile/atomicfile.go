// Package atomicfile replaces files atomically, under an exclusive lock, so that a file has one writer and a reader
// sees either the old contents or the new.
package atomicfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
)

// Replace acquires the lock of path, calls Lock.Replace and releases the lock.
func Replace(path string, create func(temporaryPath string) error) error {
	lock, err := Acquire(path)
	if err != nil {
		return err
	}
	defer lock.Release()
	return lock.Replace(create)
}

// Write is Replace for contents that are written as a stream.
func Write(path string, write func(io.Writer) error) error {
	return Replace(path, func(temporaryPath string) error { return writeBuffered(temporaryPath, write) })
}

// Update reads the file at path and replaces it with the result of modify, holding the lock throughout.
// If the result equals the old contents, the file is not written. modify must not change its argument.
func Update(path string, modify func(oldContents []byte) ([]byte, error)) error {
	lock, err := Acquire(path)
	if err != nil {
		return err
	}
	defer lock.Release()
	oldContents, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	newContents, err := modify(oldContents)
	if err != nil || bytes.Equal(oldContents, newContents) {
		return err
	}
	return lock.WriteBytes(newContents)
}

// Write is Replace for contents that are written as a stream.
func (l *Lock) Write(write func(io.Writer) error) error {
	return l.Replace(func(temporaryPath string) error { return writeBuffered(temporaryPath, write) })
}

// WriteBytes is Replace for contents that are in memory.
func (l *Lock) WriteBytes(contents []byte) error {
	return l.Replace(func(temporaryPath string) error { return os.WriteFile(temporaryPath, contents, 0o666) })
}

// Replace calls create to write the file at temporaryPath, which may already exist and be empty, and renames it to
// the locked path if create succeeds. An existing file keeps its permissions, and its replacement is synced to disk
// with its directory. A device or pipe is written directly. The lock remains held.
func (l *Lock) Replace(create func(temporaryPath string) error) error {
	return wrapPathError(l.requestedPath, l.replace(create))
}

func (l *Lock) replace(create func(temporaryPath string) error) error {
	if l.isDevice {
		return create(l.path)
	}
	temporaryPath := getTemporaryPath(l.path)
	err := retryWhileInUse(func() error { return l.system.reserveTemporary(temporaryPath) })
	if err != nil {
		return err
	}
	// A new file has no old contents to lose, and syncing each frame would slow the capture of an image sequence.
	oldInfo, statErr := os.Stat(l.path)
	isReplacement := statErr == nil
	if isReplacement {
		_ = os.Chmod(temporaryPath, oldInfo.Mode().Perm()) // A private file stays private while it is written.
	}
	err = create(temporaryPath)
	if err == nil && isReplacement {
		err = syncWithMode(temporaryPath, oldInfo.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(temporaryPath, l.path)
	}
	if err != nil {
		l.system.discardTemporary(temporaryPath)
		return err
	}
	l.system.commitTemporary()
	if isReplacement {
		syncParentDirectory(l.path)
	}
	return nil
}

func syncWithMode(path string, mode os.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = file.Chmod(mode) // File systems without permissions, such as FAT, reject this.
	return errors.Join(file.Sync(), file.Close())
}

func writeBuffered(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	err = write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, file.Close())
}

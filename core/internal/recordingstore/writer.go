package recordingstore

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/internal/atomicfile"
)

// Writer receives one recording. It buffers in memory until Persist, so a run that never starts, or that has no input,
// leaves no file. From Persist until Close it holds the file's lock. Write and WriteAt are safe for concurrent use.
type Writer struct {
	store *Store

	mutex  sync.Mutex
	buffer []byte
	file   *os.File
	lock   *atomicfile.Lock
}

// NewWriter returns the writer of the store's next recording.
func (s *Store) NewWriter() *Writer { return &Writer{store: s} }

// Write implements io.Writer. After Persist, it passes data to the operating system before it returns.
func (w *Writer) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.file != nil {
		return w.file.Write(data)
	}
	w.buffer = append(w.buffer, data...)
	return len(data), nil
}

// WriteAt implements io.WriterAt, for bytes that have already been written.
func (w *Writer) WriteAt(data []byte, offset int64) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.file != nil {
		return w.file.WriteAt(data, offset)
	}
	return copy(w.buffer[offset:], data), nil
}

// Persist atomically creates the file with all that has been written, and returns its absolute path. If that replaces
// a recording with expectations, it first calls inherit, which must write them to the new recording.
func (w *Writer) Persist(inherit func([]expectation.Expectation)) (string, error) {
	path, lock, err := w.store.lockNextPath()
	if err != nil {
		return "", err
	}
	inherited, err := readExpectations(path)
	if len(inherited) > 0 {
		inherit(inherited)
	}
	if err == nil {
		err = w.openFile(path, lock)
	}
	if err != nil {
		lock.Release()
		return "", err
	}
	return filepath.Abs(path)
}

func (w *Writer) openFile(path string, lock *atomicfile.Lock) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	info, err := os.Stat(path)
	isDevice := err == nil && !info.Mode().IsRegular()
	if !isDevice { // A pipe is opened only once, because closing it would end its reader's input.
		if err := lock.WriteBytes(w.buffer); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if isDevice {
		_, err = file.Write(w.buffer)
	} else {
		_, err = file.Seek(0, io.SeekEnd)
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}
	w.file, w.lock, w.buffer = file, lock, nil
	return nil
}

// Close syncs and closes the file, if there is one, and releases its lock.
func (w *Writer) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.lock == nil {
		return nil
	}
	var syncErr error
	if info, err := w.file.Stat(); err == nil && info.Mode().IsRegular() {
		syncErr = w.file.Sync()
	}
	err := errors.Join(syncErr, w.file.Close())
	w.lock.Release()
	w.lock = nil
	return err
}

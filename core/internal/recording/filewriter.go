package recording

import (
	"fmt"
	"io"
	"sync"
)

// fileWriter serializes the writes of the tick's goroutine and a background one. After an error it writes nothing.
type fileWriter struct {
	mutex    sync.Mutex
	out      io.Writer
	size     int
	isSealed bool
	err      error
}

func (w *fileWriter) write(data []byte) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err != nil {
		return
	}
	if w.size+len(data) > MaxFileBytes {
		w.fail(fmt.Errorf("%d more bytes would take the recording past its limit of 2 GB", len(data)))
		return
	}
	w.size += len(data)
	if _, err := w.out.Write(data); err != nil {
		w.fail(err)
	}
}

// fail stops the writing and removes the seal, because the rest of the run is lost.
func (w *fileWriter) fail(err error) {
	w.err = err
	if w.isSealed {
		w.writeSeal(0)
	}
}

// seal makes the file complete at its current size and at any later size, without an end chunk.
func (w *fileWriter) seal() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil {
		w.isSealed = true
		w.writeSeal(w.size)
	}
}

// extendSeal moves an existing seal to the current size, so that truncation before that size is detected.
func (w *fileWriter) extendSeal() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.isSealed && w.err == nil {
		w.writeSeal(w.size)
	}
}

// writeSeal ignores an output without random access, such as a pipe. That one is complete only with its end chunk.
func (w *fileWriter) writeSeal(sealedLength int) {
	if out, ok := w.out.(io.WriterAt); ok {
		_, _ = out.WriteAt(appendSeal(nil, sealedLength), int64(sealOffset))
	}
}

func (w *fileWriter) getStatus() (size int, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.size, w.err
}

// Package capture turns frames into videos and images.
package capture

import (
	"runtime"
	"sync"

	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/render/adapter"
)

// Sink writes frames. It creates no file before the first.
type Sink interface {
	// Write takes the frame that shows a tick, and does not retain its memory.
	// Ticks must increase; a video holds a frame until the next one's tick.
	Write(image adapter.Image, tick uint64) error
	// Close finishes the output.
	Close() error
}

// Open returns the sink for a target, or an error if it cannot be written.
func Open(target output.Target) (Sink, error) {
	if err := target.CheckDirectory(); err != nil {
		return nil, err
	}
	switch {
	case target.Format == output.Null:
		return nullSink{}, nil
	case target.Format.IsVideo():
		video, err := newVideoSink(target)
		if err != nil {
			return nil, err
		}
		return newAsyncSink(video, 1), nil
	case target.IsSequence:
		return newAsyncSink(imageSink{target}, min(runtime.GOMAXPROCS(0), 8)), nil
	}
	return newAsyncSink(imageSink{target}, 1), nil
}

type nullSink struct{}

func (nullSink) Write(adapter.Image, uint64) error { return nil }
func (nullSink) Close() error                      { return nil }

// asyncSink writes to a sink from other goroutines, so that encoding overlaps drawing.
type asyncSink struct {
	sink        Sink
	jobs        chan frameJob
	freeBuffers chan []byte
	workers     sync.WaitGroup

	mu  sync.Mutex
	err error
}

type frameJob struct {
	image adapter.Image
	tick  uint64
}

func newAsyncSink(sink Sink, workerCount int) *asyncSink {
	s := &asyncSink{sink: sink, jobs: make(chan frameJob, workerCount+1), freeBuffers: make(chan []byte, workerCount+1)}
	for range cap(s.freeBuffers) {
		s.freeBuffers <- nil
	}
	for range workerCount {
		s.workers.Go(func() {
			for job := range s.jobs {
				if s.getError() == nil {
					s.recordError(sink.Write(job.image, job.tick))
				}
				s.freeBuffers <- job.image.Data
			}
		})
	}
	return s
}

// recordError stores err unless an earlier error is stored.
func (s *asyncSink) recordError(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
}

func (s *asyncSink) getError() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *asyncSink) Write(image adapter.Image, tick uint64) error {
	image.Data = append((<-s.freeBuffers)[:0], image.Data...)
	s.jobs <- frameJob{image, tick}
	return s.getError()
}

func (s *asyncSink) Close() error {
	close(s.jobs)
	s.workers.Wait()
	s.recordError(s.sink.Close())
	return s.getError()
}

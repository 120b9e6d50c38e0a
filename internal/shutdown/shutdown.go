// Package shutdown bounds the time from a termination signal to the process's exit.
package shutdown

import (
	"sync/atomic"
	"time"
)

const (
	timeout         = 5 * time.Second
	extendedTimeout = 30 * time.Second
	pollInterval    = 500 * time.Millisecond
)

var extensionCount atomic.Int32

// ExtendTimeout selects the longer timeout until release is called. It is for work that finishes an output file.
func ExtendTimeout() (release func()) {
	extensionCount.Add(1)
	return func() { extensionCount.Add(-1) }
}

// WaitForTimeout blocks until an orderly shutdown that begins now is overdue, and returns the time waited.
func WaitForTimeout() time.Duration {
	var total, unextended time.Duration
	for unextended < timeout && total < extendedTimeout {
		time.Sleep(pollInterval)
		total += pollInterval
		if extensionCount.Load() == 0 {
			unextended += pollInterval
		}
	}
	return total
}

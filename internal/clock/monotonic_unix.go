//go:build unix

package clock

import "golang.org/x/sys/unix"

// NowUs returns the monotonic clock in microseconds. Unlike Go's own, it has the same origin in every process.
func NowUs() uint64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // fails only for an unknown clock
	return uint64(now.Nano() / 1000)
}

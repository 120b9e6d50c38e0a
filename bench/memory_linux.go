package main

import (
	"os"
	"syscall"
)

// getPeakMB returns the largest resident size among a process and the descendants that it waited for.
func getPeakMB(state *os.ProcessState) int {
	return int(state.SysUsage().(*syscall.Rusage).Maxrss >> 10)
}

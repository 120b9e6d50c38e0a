package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// IsAlive reports whether a process exists and is not a zombie.
func IsAlive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// ListDescendants returns the PIDs of all descendants of a process.
func ListDescendants(pid int) (found []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > 1 && fields[1] == strconv.Itoa(pid) {
			child := Must(strconv.Atoi(filepath.Base(filepath.Dir(path))))
			found = append(append(found, child), ListDescendants(child)...)
		}
	}
	return found
}

func readStatusBytes(pid int, field string) (bytes int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	_, _ = fmt.Sscan(rest, &bytes)
	return bytes << 10
}

// ReadPeakMemory returns a process's peak resident size in bytes, or 0 if it has exited.
func ReadPeakMemory(pid int) int { return readStatusBytes(pid, "VmHWM") }

// SampleMemory samples the resident bytes of a process and its descendants until
// done. It returns them as they were at half of that time, and near its end.
func SampleMemory(pid int, done <-chan struct{}) (early, late int) {
	var samples []int
	for {
		select {
		case <-done:
			getPeakBefore := func(percent int) int {
				return slices.Max(samples[len(samples)*(percent-10)/100 : len(samples)*percent/100+1])
			}
			return getPeakBefore(50), getPeakBefore(95)
		case <-time.After(100 * time.Millisecond):
		}
		total := 0
		for _, id := range append(ListDescendants(pid), pid) {
			total += readStatusBytes(id, "VmRSS")
		}
		samples = append(samples, total)
	}
}

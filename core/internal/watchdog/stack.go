package watchdog

import (
	"runtime"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/tickprobe"
)

// parseGoroutineID returns the number in a trace that begins with "goroutine 7 [running]:".
func parseGoroutineID(trace string) string {
	id, _, _ := strings.Cut(strings.TrimPrefix(trace, "goroutine "), " ")
	return id
}

func readGoroutineID() string {
	buffer := make([]byte, 64)
	return parseGoroutineID(string(buffer[:runtime.Stack(buffer, false)]))
}

func dumpAllStacks() string {
	for size := 1 << 20; ; size *= 2 {
		buffer := make([]byte, size)
		length := runtime.Stack(buffer, true)
		if length < size {
			return string(buffer[:length])
		}
	}
}

// findStack returns the goroutine that is inside probe.Run, and its frames from the game's entry point on.
func findStack(probe *tickprobe.Probe) (goroutineID, stack string) {
	frame := probe.FramePrefix()
	var trace string
	for candidate := range strings.SplitSeq(dumpAllStacks(), "\n\n") {
		if strings.Contains(candidate, frame) {
			trace = candidate
		}
	}
	var frames strings.Builder
	for line := range strings.Lines(trace) {
		if strings.Contains(line, frame) || strings.Contains(line, "/core/sim.(*Sim).") {
			break
		}
		if !strings.HasPrefix(line, "goroutine ") {
			frames.WriteString(line)
		}
	}
	return parseGoroutineID(trace), strings.TrimSpace(frames.String())
}

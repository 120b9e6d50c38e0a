package renderloop

import (
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
)

// samples are one metric's measurements since the last report.
type samples []float64

// takePercentiles returns their median and 95th percentile, and clears them.
func (s *samples) takePercentiles() (median, p95 float64) {
	sorted := *s
	if len(sorted) == 0 {
		return 0, 0
	}
	slices.Sort(sorted)
	*s = sorted[:0]
	return sorted[len(sorted)/2], sorted[(len(sorted)*95+99)/100-1]
}

// addInterval adds the time between two readings of the monotonic clock, or 0 if the clocks disagree.
func (s *samples) addInterval(sentAtUs, nowUs uint64) {
	*s = append(*s, float64(nowUs-min(sentAtUs, nowUs)))
}

type frameStats struct {
	frameCount                int
	worldVersion              uint64
	cpuMs, latencyUs, applyUs samples
}

func (s *frameStats) addFrame(duration time.Duration) {
	s.frameCount++
	s.cpuMs = append(s.cpuMs, float64(duration.Microseconds())/1000)
}

// takeReport also returns the number of frames since the previous report.
func (s *frameStats) takeReport() (report protocol.Frames, newFrameCount int) {
	newFrameCount = len(s.cpuMs)
	report = protocol.Frames{Frames: s.frameCount, LastWorldVersion: protocol.Hex(s.worldVersion)}
	report.CPUMsMedian, report.CPUMsP95 = s.cpuMs.takePercentiles()
	report.LatencyUsMedian, report.LatencyUsP95 = s.latencyUs.takePercentiles()
	report.ApplyUsMedian, report.ApplyUsP95 = s.applyUs.takePercentiles()
	return report, newFrameCount
}

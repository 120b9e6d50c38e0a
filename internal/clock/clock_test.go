package clock

import (
	"testing"
	"time"
)

func TestLatenessCausesNoDriftAndALongStallIsSkipped(t *testing.T) {
	start := time.Unix(0, 0)
	pacer := NewPacer(144, 100*time.Millisecond, start)
	for i := range 144 * 3600 {
		pacer.Advance(pacer.NextDeadline().Add(time.Duration(i%9) * time.Millisecond))
	}
	if drift := pacer.NextDeadline().Sub(start.Add(time.Hour)); drift.Abs() > time.Microsecond {
		t.Errorf("drift in an hour = %v, expected at most 1 µs", drift)
	}
	resumed := start.Add(2 * time.Hour)
	pacer.Advance(resumed)
	if pacer.NextDeadline().Sub(resumed) != time.Second/144 {
		t.Errorf("after a stall the next deadline is in %v, expected one period", pacer.NextDeadline().Sub(resumed))
	}
}

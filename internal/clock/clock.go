// Package clock reads the system's monotonic clock and paces periodic work.
package clock

import "time"

// Pacer keeps a rate without drift: deadline n is n periods after the first,
// however late each one is met. It takes the time as an argument.
type Pacer struct {
	rate          float64
	maxLag        time.Duration
	origin        time.Time
	intervalCount int64
}

// NewPacer returns a pacer whose first deadline is now, with rate deadlines a second. When it falls more
// than maxLag behind, it skips the missed deadlines.
func NewPacer(rate float64, maxLag time.Duration, now time.Time) Pacer {
	return Pacer{rate: rate, maxLag: maxLag, origin: now}
}

// NextDeadline returns when the next period starts.
func (p *Pacer) NextDeadline() time.Time {
	return p.origin.Add(time.Duration(float64(p.intervalCount) * float64(time.Second) / p.rate))
}

// Advance records that the work of the current deadline ran at now.
func (p *Pacer) Advance(now time.Time) {
	if now.Sub(p.NextDeadline()) > p.maxLag {
		p.origin, p.intervalCount = now, 0
	}
	p.intervalCount++
}

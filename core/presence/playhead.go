package presence

import "time"

const (
	// The lag shrinks by this fraction of the elapsed time, until the buffer is nearly empty again.
	lagRecoveryRate = 0.01
	// maxBuffer is the longest gap that is buffered. A longer one is an outage, not jitter.
	maxBuffer    = 150 * time.Millisecond
	safetyMargin = 6 * time.Millisecond
)

// Playhead follows another computer's clock, just far enough behind for the next sample to have arrived.
type Playhead struct {
	// Buffer is the minimum delay behind a sample that has just arrived.
	Buffer time.Duration

	lag       time.Duration // local time minus remote time, plus the buffer
	at, now   time.Duration
	isStarted bool
}

// AddSample takes a sample's time and, if it continues a movement, the gap since the previous sample.
func (p *Playhead) AddSample(at, gap, now time.Duration) {
	requiredLag := now - at + max(p.Buffer, min(gap, maxBuffer)+safetyMargin)
	if !p.isStarted {
		p.isStarted, p.lag, p.at, p.now = true, requiredLag, now-requiredLag, now
	} else if requiredLag > p.lag || requiredLag < p.lag-2*maxBuffer {
		p.lag = requiredLag
	}
}

// At returns the remote time to display. It is monotonic: to increase the lag, it advances at half speed.
func (p *Playhead) At(now time.Duration) time.Duration {
	elapsed := max(now-p.now, 0)
	p.lag -= time.Duration(lagRecoveryRate * float64(min(elapsed, maxBuffer)))
	p.at, p.now = max(now-p.lag, p.at+elapsed/2), now
	return p.at
}

// Package supervisor launches the renderer, watches it, and restarts it when it crashes.
package supervisor

import (
	"slices"
	"time"
)

// Policy is the timing of supervision.
type Policy struct {
	ReadyTimeout    time.Duration // from the launch to render/ready
	SilenceTimeout  time.Duration // without a message, after which a renderer counts as crashed
	RestartDelay    time.Duration
	MaxRestarts     int // within any RestartWindow
	RestartWindow   time.Duration
	StopGracePeriod time.Duration // from render/stop to the kill
}

// DefaultPolicy returns the timing that the protocol states.
func DefaultPolicy() Policy {
	return Policy{
		ReadyTimeout:    20 * time.Second,
		SilenceTimeout:  10 * time.Second,
		RestartDelay:    time.Second,
		MaxRestarts:     3,
		RestartWindow:   time.Minute,
		StopGracePeriod: 3 * time.Second,
	}
}

// restartHistory holds the times of recent restarts.
type restartHistory []time.Time

// scheduleRestart returns when to restart a renderer that crashed at now, or false to give up.
func (h *restartHistory) scheduleRestart(policy Policy, now time.Time) (time.Time, bool) {
	next := now.Add(policy.RestartDelay)
	*h = slices.DeleteFunc(*h, func(restart time.Time) bool { return next.Sub(restart) >= policy.RestartWindow })
	if len(*h) >= policy.MaxRestarts {
		return time.Time{}, false
	}
	*h = append(*h, next)
	return next, true
}

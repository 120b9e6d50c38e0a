package presence

import (
	"time"

	"github.com/sequa-engine/sequa/core/geom"
)

// Interval is the minimum time between two packets.
const Interval = time.Second / 128

const (
	// restDelay is longer than the gap between a slow mouse's reports.
	restDelay   = 24 * time.Millisecond
	restRepeats = 4
	// A step that is this many times as fast as the last, and faster than jumpSpeed in meters
	// a second, has crossed an edge onto a distant object. It is sent with zero velocity.
	jumpRatio, jumpSpeed = 8, 30
)

// Sender schedules the packets of the local cursor. Its zero value is hidden and at rest.
type Sender struct {
	last             Cursor // sent
	isVisible        bool
	lastObservedAt   time.Duration
	pendingRestCount int // at-rest packets still to send
	speed            float32
}

// Observe takes where the cursor is, as often as that is known, and returns a sample if one is due.
func (s *Sender) Observe(point geom.Vec3, isVisible bool, now time.Duration) (Cursor, bool) {
	previous := s.lastObservedAt
	s.lastObservedAt = now
	if !isVisible {
		point = s.last.Point
	}
	elapsed := now - s.last.At
	hasMoved := point != s.last.Point || isVisible != s.isVisible
	switch {
	case elapsed < Interval, !hasMoved && (s.pendingRestCount == 0 || elapsed < restDelay):
		return Cursor{}, false
	case !hasMoved:
		s.pendingRestCount, s.speed = s.pendingRestCount-1, 0
		s.last.At, s.last.Velocity = now, geom.Vec3{}
		return s.last, true
	case s.pendingRestCount < restRepeats: // it was at rest until it was last seen
		elapsed = max(now-previous, Interval)
	}
	velocity := point.Sub(s.last.Point).Scale(float32(1 / elapsed.Seconds()))
	speed := velocity.Len()
	if !s.isVisible || speed > max(jumpSpeed, jumpRatio*s.speed) {
		velocity = geom.Vec3{}
	}
	s.last = Cursor{Hidden: !isVisible, At: now, Point: point, Velocity: velocity}
	s.isVisible, s.pendingRestCount, s.speed = isVisible, restRepeats, speed
	return s.last, true
}

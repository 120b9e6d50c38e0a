package presence

import (
	"math"
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
)

// MaxExtrapolation is how long a cursor continues past its newest sample.
const MaxExtrapolation = 100 * time.Millisecond

const (
	cursorBuffer = restDelay + 2*Interval
	// correctionTimeConstant is how quickly a prediction error decays after the next sample arrives.
	correctionTimeConstant = 40 * time.Millisecond
	maxSamples             = 128
)

// Track is a cursor's samples, in order of time.
type Track []Cursor

// At returns the point at a time, and whether it is shown. There must be a sample.
func (t Track) At(at time.Duration) (point geom.Vec3, isVisible bool) {
	next := slices.IndexFunc(t, func(sample Cursor) bool { return sample.At > at })
	switch {
	case next == 0:
		return t[0].Point, !t[0].Hidden
	case next < 0:
		last := t[len(t)-1]
		seconds := float32(min(at-last.At, MaxExtrapolation).Seconds())
		return last.Point.Add(last.Velocity.Scale(seconds)), !last.Hidden
	}
	from, to := t[next-1], t[next]
	span := to.At - from.At
	s, chord := float32(float64(at-from.At)/float64(span)), to.Point.Sub(from.Point)
	// A tangent over three times the chord would make the curve overshoot its endpoints.
	tangent := func(velocity geom.Vec3) geom.Vec3 {
		step := velocity.Scale(float32(span.Seconds()))
		if maxLength := 3 * chord.Len(); step.Len() > maxLength {
			return step.Scale(maxLength / step.Len())
		}
		return step
	}
	point = from.Point.Add(chord.Scale(s * s * (3 - 2*s)))
	point = point.Add(tangent(from.Velocity).Scale(s * (1 - s) * (1 - s)))
	return point.Add(tangent(to.Velocity).Scale(s * s * (s - 1))), !from.Hidden
}

// Interpolator moves a remote participant's cursor. Its times are by the receiver's clock.
type Interpolator struct {
	track         Track
	playhead      Playhead
	displayedTime time.Duration // by the owner's clock
	correction    geom.Vec3     // the remaining prediction error
}

// Add appends a sample, unless it is not newer than the last.
func (i *Interpolator) Add(sample Cursor, now time.Duration) {
	i.playhead.Buffer = cursorBuffer
	if len(i.track) == 0 {
		i.track = Track{sample}
		i.playhead.AddSample(sample.At, 0, now)
		return
	}
	last := i.track[len(i.track)-1]
	gap := sample.At - last.At
	if gap <= 0 {
		return
	}
	predicted, isVisible := i.track.At(i.displayedTime)
	if gap > MaxExtrapolation && last.Velocity == (geom.Vec3{}) { // it was at rest until this sample
		last.At, gap = sample.At-2*Interval, 0
		i.track = append(i.track, last)
	}
	i.track = append(slices.Delete(i.track, 0, max(len(i.track)-maxSamples, 0)), sample)
	i.playhead.AddSample(sample.At, gap, now)
	if corrected, _ := i.track.At(i.displayedTime); isVisible {
		i.correction = i.correction.Add(predicted.Sub(corrected))
	}
}

// At returns where to show the cursor, if anywhere.
func (i *Interpolator) At(now time.Duration) (point geom.Vec3, isVisible bool) {
	if len(i.track) == 0 {
		return geom.Vec3{}, false
	}
	at := i.playhead.At(now)
	decay := math.Exp(-float64(max(at-i.displayedTime, 0)) / float64(correctionTimeConstant))
	i.correction, i.displayedTime = i.correction.Scale(float32(decay)), at
	point, isVisible = i.track.At(at)
	return point.Add(i.correction), isVisible
}

// Inspect returns the owner's time that At last showed, and the samples that it had.
func (i *Interpolator) Inspect() (time.Duration, Track) { return i.displayedTime, i.track }

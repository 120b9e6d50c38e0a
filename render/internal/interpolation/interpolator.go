// Package interpolation draws objects between ticks. It delays deltas just long
// enough to have the next one, and interpolates transforms towards it.
package interpolation

import (
	"math"
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/presence"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
)

const (
	tickDuration = time.Second / input.TicksPerSecond
	// maxTickDuration is that of the slowest replay that is interpolated. A longer gap is a pause.
	maxTickDuration = 9 * tickDuration
	// A step is a teleport if it is longer than teleportMeters plus teleportRatio times the one before.
	teleportMeters, teleportRatio = 0.5, 3
	// minRotationCosine is that of half the largest rotation in a tick that is not a cut: 60 degrees.
	minRotationCosine = 0.866
)

type queuedDelta struct {
	startTime, endTime time.Duration // by the Core's clock
	commands           scene.Batch
}

// Interpolator turns deltas into what to show at each moment. It is for one goroutine.
type Interpolator struct {
	playhead      presence.Playhead
	state         *scene.State // as the deltas before the queue left it
	queue         []queuedDelta
	newest        protocol.Delta
	stepLengths   map[scene.ID]float32 // the long steps of the last delta; the camera has ID 0
	camera        scene.Camera
	hasShownDelta bool
	spareBatch    scene.Batch
	output        scene.Batch
}

// New returns an interpolator of an empty scene.
func New() *Interpolator {
	return &Interpolator{
		playhead: presence.Playhead{Buffer: tickDuration}, state: scene.NewState(), camera: scene.DefaultCamera(),
		stepLengths: map[scene.ID]float32{},
	}
}

// Add queues a validated delta that arrived at now.
func (s *Interpolator) Add(delta protocol.Delta, now time.Duration) {
	sent := time.Duration(delta.SentAtUs) * time.Microsecond
	gap := sent - time.Duration(s.newest.SentAtUs)*time.Microsecond
	if delta.Tick != s.newest.Tick+1 || gap > maxTickDuration {
		gap = min(gap, tickDuration)
	}
	s.playhead.AddSample(sent, gap, now)
	s.queue = append(s.queue, queuedDelta{sent - gap, sent, append(s.spareBatch[:0], delta.Commands...)})
	s.spareBatch = nil
	s.newest = protocol.Delta{Tick: delta.Tick, SentAtUs: delta.SentAtUs}
}

// HasPending reports whether any delta is still to be shown.
func (s *Interpolator) HasPending() bool { return len(s.queue) > 0 }

// Camera returns the camera as it was last shown.
func (s *Interpolator) Camera() scene.Camera { return s.camera }

// Advance returns the commands that bring the displayed scene to now, valid until the next call.
func (s *Interpolator) Advance(now time.Duration) scene.Batch {
	displayTime := s.playhead.At(now)
	if !s.hasShownDelta && len(s.queue) > 0 { // or the first frame would be blank
		displayTime, s.hasShownDelta = max(displayTime, s.queue[0].endTime), true
	}
	s.releaseUntil(displayTime)
	if len(s.queue) > 0 && displayTime > s.queue[0].startTime {
		next := s.queue[0]
		s.appendInterpolated(next.commands, float32(displayTime-next.startTime)/float32(next.endTime-next.startTime))
	}
	return s.output
}

// Flush returns the commands of every queued delta.
func (s *Interpolator) Flush() scene.Batch {
	s.releaseUntil(math.MaxInt64)
	return s.output
}

func (s *Interpolator) releaseUntil(deadline time.Duration) {
	s.output = s.output[:0]
	for len(s.queue) > 0 && s.queue[0].endTime <= deadline {
		commands := s.queue[0].commands
		s.queue = slices.Delete(s.queue, 0, 1)
		clear(s.stepLengths)
		for command := range commands.All() {
			if from, ok := s.getTransformBefore(command); ok {
				if step := command.Transform().Position.Sub(from.Position).Len(); step > teleportMeters/10 {
					s.stepLengths[command.ID()] = step
				}
			}
		}
		_ = s.state.Apply(commands) // the client has validated them
		s.output, s.spareBatch, s.camera = append(s.output, commands...), commands, s.state.Camera()
	}
}

// getTransformBefore returns the current transform of the object or camera that a command moves.
func (s *Interpolator) getTransformBefore(command scene.Command) (scene.Transform, bool) {
	if command.Op() == scene.OpCamera {
		return s.state.Camera().Transform, true
	}
	if object := s.state.Object(command.ID()); object != nil && command.Op() == scene.OpTransform {
		return object.Transform, true
	}
	return scene.Transform{}, false
}

func (s *Interpolator) appendInterpolated(commands scene.Batch, fraction float32) {
	for command := range commands.All() {
		from, ok := s.getTransformBefore(command)
		if !ok {
			continue
		}
		interpolated, ok := interpolateTransform(from, command.Transform(), fraction, s.stepLengths[command.ID()])
		if ok && command.Op() == scene.OpCamera {
			s.camera.Transform = interpolated
			s.output.SetCamera(&s.camera)
		} else if ok {
			s.output.SetTransform(command.ID(), &interpolated)
		}
	}
}

// interpolateTransform returns false for a teleport or a cut, which happens at once when its tick comes.
func interpolateTransform(from, to scene.Transform, fraction, previousStepLength float32) (scene.Transform, bool) {
	a, b := from.Rotation.Unit().Array(), to.Rotation.Unit().Array()
	cosine, targetWeight := a[0]*b[0]+a[1]*b[1]+a[2]*b[2]+a[3]*b[3], fraction
	if to.Position.Sub(from.Position).Len() > teleportMeters+teleportRatio*previousStepLength ||
		geom.Abs(cosine) < minRotationCosine {
		return from, false
	}
	if cosine < 0 { // q and -q are the same rotation; take the shorter arc
		targetWeight = -fraction
	}
	for i := range a {
		a[i] = a[i]*(1-fraction) + b[i]*targetWeight
	}
	return scene.Transform{
		Position: from.Position.Lerp(to.Position, fraction),
		Rotation: geom.QuatOf(a).Unit(),
		Scale:    from.Scale.Lerp(to.Scale, fraction),
	}, true
}

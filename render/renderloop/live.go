package renderloop

import (
	"context"
	"errors"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/clock"
	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/client"
	"github.com/sequa-engine/sequa/render/internal/interpolation"
	"github.com/sequa-engine/sequa/render/internal/remotecursor"
	"github.com/sequa-engine/sequa/render/viewer"
)

// With no imposed rate a frame follows each delta at once. Otherwise one
// is drawn after these intervals: a window's is short, because its input is read then.
const (
	windowedIdleInterval  = 8 * time.Millisecond
	headlessIdleInterval  = 100 * time.Millisecond
	interpolationInterval = 4 * time.Millisecond
	pausedIdleInterval    = 50 * time.Millisecond
)

// firstSceneTimeout is how long the first frame waits for a scene, so that it is not blank.
const firstSceneTimeout = time.Second

type liveLoop struct {
	*renderer
	timer       *time.Timer
	pacer       clock.Pacer
	firstUpdate *client.Update        // taken from the queue to start a frame, and not yet applied
	lastInputs  input.Players         // as sent, without the look axes
	cursors     *remotecursor.Tracker // nil where cursors are not shared
	pointer     adapter.Pointer
}

func (r *renderer) newViewer() *viewer.Viewer {
	config := viewer.Config{
		AdapterOptions: r.AdapterOptions, Game: r.client.Welcome.Game, Watching: r.client.Watching,
		OpenDirectory: process.OpenDirectory,
	}
	if r.client.HasFeature(protocol.FeatureTransport) && !r.client.Watching {
		config.Send = r.client.Send
	}
	return viewer.New(config, time.Now())
}

func (r *renderer) runLive(ctx context.Context) error {
	r.sendReady()
	l := &liveLoop{renderer: r, timer: time.NewTimer(firstSceneTimeout)}
	defer l.timer.Stop()
	l.cursors = remotecursor.Join(r.client)
	if l.cursors != nil {
		defer l.cursors.Close()
	}
	if r.Interpolate {
		r.interpolator = interpolation.New()
	}
	if r.viewer != nil {
		defer r.viewer.SaveNote()
	}
	for {
		if err := l.waitForFrame(ctx); err != nil {
			return err
		}
		startTime := time.Now()
		stopErr := l.applyQueuedUpdates()
		if stopErr != nil && !errors.Is(stopErr, errStop) {
			return stopErr
		}
		// The last deltas are drawn even when a stop follows them: that frame may be the screenshot.
		if err := l.applyInterpolation(stopErr != nil); err != nil {
			return err
		}
		if err := l.drawFrame(startTime); err != nil {
			return err
		}
		if stopErr != nil {
			return stopErr
		}
		l.scheduleFrame(startTime)
	}
}

func (l *liveLoop) waitForFrame(ctx context.Context) error {
	var updates <-chan client.Update
	if l.FPS == 0 || l.stats.frameCount == 0 {
		updates = l.client.Updates()
	}
	for {
		select {
		case <-ctx.Done():
			return errStop
		case <-l.leaseEnd:
			return ErrLeaseExpired
		case <-l.reportDue:
			l.sendReport()
		case update := <-updates:
			kind := update.Message.Type
			if kind != protocol.TypeTransport && kind != protocol.TypePeople && update.Asset == nil {
				l.firstUpdate = &update
				return nil
			}
			// These change no pixels, and must not cause a blank first frame.
			if err := l.handleUpdate(update, l.handleMessage); err != nil {
				return err
			}
			if update.Asset != nil && l.stats.frameCount == 0 {
				l.timer.Reset(firstSceneTimeout)
			}
		case <-l.timer.C:
			return nil
		}
	}
}

// applyQueuedUpdates applies only what is already queued, so that frames are drawn at any delta rate.
func (l *liveLoop) applyQueuedUpdates() (err error) {
	queuedCount := len(l.client.Updates())
	if l.firstUpdate != nil {
		err, l.firstUpdate = l.handleUpdate(*l.firstUpdate, l.handleMessage), nil
	}
	for ; queuedCount > 0 && err == nil; queuedCount-- {
		err = l.handleUpdate(<-l.client.Updates(), l.handleMessage)
	}
	return err
}

func (l *liveLoop) handleMessage(message protocol.Message) error {
	if l.viewer != nil {
		l.viewer.HandleMessage(message, time.Now())
	}
	if l.cursors != nil {
		l.cursors.HandleMessage(message)
	}
	return nil
}

func (l *liveLoop) applyInterpolation(isLastFrame bool) error {
	if l.interpolator == nil || !l.interpolator.HasPending() {
		return nil
	}
	var commands scene.Batch
	if isLastFrame {
		commands = l.interpolator.Flush()
	} else {
		commands = l.interpolator.Advance(time.Duration(clock.NowUs()) * time.Microsecond)
	}
	if len(commands) == 0 {
		return nil
	}
	l.followCamera(l.interpolator.Camera())
	return l.adapter.Apply(commands)
}

func (l *liveLoop) drawFrame(startTime time.Time) error {
	frame := adapter.Frame{Tick: l.tick, Buffers: adapter.SetOf(adapter.Color)}
	var camera scene.Camera
	if l.viewer != nil {
		if change := l.viewer.TakeCameraChange(); len(change) > 0 {
			if err := l.adapter.Apply(change); err != nil {
				return err
			}
		}
		camera = l.viewer.Camera()
		l.viewer.DrawOverlay(&frame, startTime)
	}
	if l.cursors != nil {
		frame.Badges = l.cursors.Update(l.pointer, camera, time.Now())
	}
	if err := l.adapter.Render(frame); err != nil {
		return err
	}
	l.stats.addFrame(time.Since(startTime))
	if l.capabilities.PlayerInput {
		polled := l.adapter.Poll()
		l.pointer = polled.Pointer
		players := input.Players{polled.Input}
		if l.viewer != nil {
			players = l.viewer.HandleInput(polled, time.Now())
		}
		l.sendInputs(players)
	}
	return nil
}

// sendInputs sends what has changed. The look axes are a movement, so each nonzero value is a change.
func (l *liveLoop) sendInputs(players input.Players) {
	for player, state := range players {
		if state != l.lastInputs[player] && !l.client.Watching {
			l.client.Send(protocol.TypeInput, protocol.NewInputPayload(player, state, clock.NowUs()))
			state.LookX, state.LookY = 0, 0
			l.lastInputs[player] = state
		}
	}
}

func (l *liveLoop) scheduleFrame(startTime time.Time) {
	next := startTime.Add(windowedIdleInterval)
	switch {
	case l.FPS > 0:
		if l.stats.frameCount == 1 {
			l.pacer = clock.NewPacer(float64(l.FPS), 100*time.Millisecond, startTime)
		}
		l.pacer.Advance(startTime)
		next = l.pacer.NextDeadline()
	case l.interpolator != nil && l.interpolator.HasPending():
		next = startTime.Add(interpolationInterval)
	case !l.cursors.IsAlone(): // cursors move in a pause too
	case l.Headless:
		next = startTime.Add(headlessIdleInterval)
	case l.viewer.IsIdle(startTime):
		next = startTime.Add(pausedIdleInterval)
	}
	l.timer.Reset(time.Until(next))
}

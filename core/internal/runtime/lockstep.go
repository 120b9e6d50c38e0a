package runtime

import (
	"context"
	"fmt"
	"time"

	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/internal/supervisor"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/shutdown"
)

const (
	// maxPendingFrames is how far the simulation may run ahead of the drawing.
	maxPendingFrames = 3
	// lockstepTimeout is long because no player waits, and a first frame may compile many shaders on a busy CPU.
	lockstepTimeout = time.Minute
	// lockstepReadyTimeout allows for an engine that imports a whole project as it starts.
	lockstepReadyTimeout = 15 * time.Minute
)

// Frame is the response to one render/draw.
type Frame struct {
	Buffers []*protocol.Pixels
	onDrawn func(Frame) error
}

// LockstepRenderer is a renderer that draws exactly one frame for each request.
type LockstepRenderer struct {
	child         *supervisor.Child
	session       *session.Session
	isStateful    bool
	pendingFrames []Frame
}

// StartLockstepRenderer launches a renderer in lockstep. Call Finish when done.
func (c *Core) StartLockstepRenderer(launch adapters.Launch) (*LockstepRenderer, error) {
	launch.Lockstep, launch.Headless = true, true
	policy := supervisor.DefaultPolicy()
	policy.ReadyTimeout, policy.SilenceTimeout = lockstepReadyTimeout, lockstepTimeout
	child, err := c.Supervisor.StartChild(launch, policy)
	if err != nil {
		return nil, err
	}
	if err := child.WaitUntilReady(c.Context); err != nil {
		_ = child.Stop()
		return nil, err
	}
	isStateful := child.Report().Ready.Capabilities.Stateful
	return &LockstepRenderer{child: child, session: c.Session, isStateful: isStateful}, nil
}

// SkipTo advances the session to tick, for a Draw that follows. A stateful adapter is passed each tick in between, so
// that the image does not depend on which other ticks were drawn.
func (r *LockstepRenderer) SkipTo(ctx context.Context, tick uint64) error {
	for r.isStateful {
		transport, _ := r.session.Transport()
		next := uint64(transport.Tick) + 1
		if next >= tick {
			break
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.session.SkipTo(ctx, next); err != nil {
			return err
		}
		if err := r.Draw(protocol.Draw{Tick: protocol.Hex(next), Skip: true}, nil); err != nil {
			return err
		}
		transport, _ = r.session.Transport()
		if uint64(transport.Tick) < next { // a replay that ends before tick
			break
		}
	}
	return r.session.SkipTo(ctx, tick)
}

// Draw requests a frame of the session's current scene. The response goes to onDrawn, unless that is nil, within this
// call or a later one.
func (r *LockstepRenderer) Draw(request protocol.Draw, onDrawn func(Frame) error) error {
	r.child.Send(protocol.TypeDraw, request)
	r.pendingFrames = append(r.pendingFrames, Frame{onDrawn: onDrawn})
	return r.waitForFrames(maxPendingFrames - 1)
}

// Flush waits for every pending frame.
func (r *LockstepRenderer) Flush() error { return r.waitForFrames(0) }

// Finish completes the output and stops the renderer. The frames drawn so far are kept, even after an error.
func (r *LockstepRenderer) Finish() error {
	defer shutdown.ExtendTimeout()()
	defer func() { _ = r.child.Stop() }() // by then its failure has been returned, or its output is complete
	r.child.Send(protocol.TypeFinish, nil)
	if err := r.Flush(); err != nil {
		return err
	}
	select {
	case <-r.child.Ended():
		return r.child.Cause()
	case reply := <-r.child.Replies():
		if reply.Type != protocol.TypeFinished {
			return fmt.Errorf("the renderer did not answer each render/draw exactly once: "+
				"it sent another frame before %s", protocol.TypeFinished)
		}
		return nil
	}
}

// waitForFrames reads responses until at most pendingLimit frames are pending.
func (r *LockstepRenderer) waitForFrames(pendingLimit int) error {
	for len(r.pendingFrames) > pendingLimit {
		select {
		case <-r.child.Ended():
			return r.child.Cause()
		case reply := <-r.child.Replies():
			if reply.Type == protocol.TypeFinished {
				return fmt.Errorf("the renderer did not answer each render/draw exactly once: "+
					"it finished with %d pending", len(r.pendingFrames))
			}
			frame := &r.pendingFrames[0]
			if reply.Pixels != nil {
				frame.Buffers = append(frame.Buffers, reply.Pixels)
				continue
			}
			r.pendingFrames = r.pendingFrames[1:]
			if frame.onDrawn == nil {
				continue
			}
			if err := frame.onDrawn(*frame); err != nil {
				return err
			}
		}
	}
	return nil
}

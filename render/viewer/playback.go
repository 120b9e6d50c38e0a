package viewer

import (
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
)

// seekTickCount is the distance of one SeekBack or SeekForward.
const seekTickCount = 5 * input.TicksPerSecond

// Playback turns playback commands into transport requests, for a window or an editor's dock. It updates Transport
// without waiting for the Core, so that a second command builds on the first. It is not safe for concurrent use.
type Playback struct {
	// Transport is the session's last known state. Replace it with each session/transport from the Core.
	Transport protocol.Transport
	send      func(requestType string, payload any)
}

// NewPlayback returns a controller that sends its requests with send. If send is nil, commands are ignored.
func NewPlayback(send func(requestType string, payload any)) *Playback {
	return &Playback{Transport: protocol.Transport{Speed: 1}, send: send}
}

// CanControl reports whether commands reach the session.
func (p *Playback) CanControl() bool { return p.send != nil }

// IsPaused reports whether the session is paused.
func (p *Playback) IsPaused() bool { return p.Transport.State == protocol.StatePaused }

// IsReplay reports whether the session plays a recording.
func (p *Playback) IsReplay() bool { return p.Transport.Replay != nil }

// Execute performs each playback command in the set commands, and ignores the others.
func (p *Playback) Execute(commands adapter.Command) {
	if !p.CanControl() {
		return
	}
	for command := adapter.TogglePause; command <= adapter.TakeOver; command <<= 1 {
		switch commands & command {
		case adapter.TogglePause:
			p.SetPaused(!p.IsPaused())
		case adapter.Step:
			p.Transport.State = protocol.StatePaused
			p.send(protocol.TypeSessionStep, nil)
		case adapter.StepBack:
			p.SetPaused(true)
			p.send(protocol.TypeSessionSeek, protocol.Seek{By: new(-1)})
		case adapter.Slower:
			p.SetSpeed(p.Transport.Speed / 2)
		case adapter.Faster:
			p.SetSpeed(p.Transport.Speed * 2)
		case adapter.SeekBack:
			p.send(protocol.TypeSessionSeek, protocol.Seek{By: new(-seekTickCount)})
		case adapter.SeekForward:
			p.send(protocol.TypeSessionSeek, protocol.Seek{By: new(seekTickCount)})
		case adapter.PreviousMark:
			p.send(protocol.TypeSessionSeek, protocol.Seek{Marks: new(-1)})
		case adapter.NextMark:
			p.send(protocol.TypeSessionSeek, protocol.Seek{Marks: new(1)})
		case adapter.Restart:
			p.send(protocol.TypeSessionRestart, nil)
		case adapter.TakeOver:
			p.Transport.Replay = nil // so that a direction pressed immediately moves the player instead of seeking
			p.send(protocol.TypeSessionTakeOver, nil)
		}
	}
}

// SetPaused pauses or resumes the session.
func (p *Playback) SetPaused(isPaused bool) {
	switch {
	case !p.CanControl():
	case isPaused:
		p.Transport.State = protocol.StatePaused
		p.send(protocol.TypeSessionPause, nil)
	default:
		p.Transport.State = protocol.StateRunning
		p.send(protocol.TypeSessionResume, nil)
	}
}

// SetSpeed sets the session's speed, clamped to the protocol's range.
func (p *Playback) SetSpeed(speed float64) {
	if p.CanControl() {
		p.Transport.Speed = min(max(speed, protocol.MinSpeed), protocol.MaxSpeed)
		p.send(protocol.TypeSessionSpeed, protocol.Speed{Speed: p.Transport.Speed})
	}
}

// ScrubTo pauses a replay and seeks to tick, as dragging a timeline does.
func (p *Playback) ScrubTo(tick uint64) {
	if !p.CanControl() {
		return
	}
	if !p.IsPaused() {
		p.SetPaused(true)
	}
	p.send(protocol.TypeSessionSeek, ScrubRequest{Tick: protocol.Hex(tick)})
}

// ScrubRequest is the payload that ScrubTo sends. In a queue, one supersedes those before it.
type ScrubRequest struct {
	Tick protocol.Hex `json:"tick"`
}

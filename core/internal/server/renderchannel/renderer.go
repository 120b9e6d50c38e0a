package renderchannel

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/server/endpoint"
	"github.com/sequa-engine/sequa/core/internal/server/receiver"
	"github.com/sequa-engine/sequa/core/internal/server/studiochannel"
	"github.com/sequa-engine/sequa/core/protocol"
)

// transportRequests are the Studio requests that a renderer with protocol.FeatureTransport may also send.
var transportRequests = []string{
	protocol.TypeSessionPause, protocol.TypeSessionResume, protocol.TypeSessionStep, protocol.TypeSessionSeek,
	protocol.TypeSessionSpeed, protocol.TypeSessionRestart, protocol.TypeSessionTakeOver,
	protocol.TypeSessionMark, protocol.TypeSessionNote,
}

// Renderer is the render channel of one launch, from its reservation to its disconnection.
type Renderer struct {
	ID         string
	IsLockstep bool
	// Token grants this channel once. It is empty for a renderer that connected with the main token.
	Token string

	slot     *Slot
	ready    chan struct{}
	released chan struct{}
	replies  chan Reply
	dropped  chan struct{}
	dropOnce sync.Once

	connection *endpoint.Connection // guarded by the slot's lock
	lastInputs input.Players

	mu       sync.Mutex
	receiver *receiver.Receiver
	report   Report
}

// Report is the state that a renderer has sent to the Core.
type Report struct {
	Ready          *protocol.Ready
	Frames         *protocol.Frames
	Failure        *protocol.Error
	IsWindowClosed bool
	MessageCount   int
	// IsBusy is set while the Core serves a message, such as a long seek, and therefore reads no other.
	IsBusy bool
}

// Reply is a lockstep response: a buffer, or else render/drawn or render/finished.
type Reply struct {
	Pixels *protocol.Pixels
	Type   string
}

// Ready is closed at render/ready.
func (r *Renderer) Ready() <-chan struct{} { return r.ready }

// Released is closed once the slot is free again and the Report is final.
func (r *Renderer) Released() <-chan struct{} { return r.released }

// Replies delivers the lockstep responses in order.
func (r *Renderer) Replies() <-chan Reply { return r.replies }

// Report returns the renderer's current state.
func (r *Renderer) Report() Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.report
}

// Send queues a message after the deltas so far. It reports whether the renderer has ever connected.
func (r *Renderer) Send(messageType string, payload any) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.receiver != nil {
		r.receiver.Peer.Send(protocol.Encode(messageType, payload))
	}
	return r.receiver != nil
}

// Drop ends the connection or the reservation, and waits until the slot is free.
func (r *Renderer) Drop() {
	r.dropOnce.Do(func() {
		close(r.dropped)
		r.slot.mu.Lock()
		defer r.slot.mu.Unlock()
		if r.connection != nil {
			r.connection.Close()
		} else {
			r.slot.releaseLocked()
		}
	})
	<-r.released
}

// Serve handles the claimed connection until it ends, and then frees the slot.
func (r *Renderer) Serve(connection *endpoint.Connection, sceneReceiver *receiver.Receiver) {
	r.updateReport(func(*Report) { r.receiver = sceneReceiver })
	if r.IsLockstep {
		connection.SetLimits(protocol.MaxDeltaBytes, math.MaxInt32) // it sends only responses, which hold whole buffers
	}
	sceneReceiver.Serve(context.Background(), connection, r.handleFrame) // the supervisor sends render/stop
	r.slot.session.ReleaseInput(r.lastInputs)
	r.slot.mu.Lock()
	defer r.slot.mu.Unlock()
	r.slot.releaseLocked()
}

func (r *Renderer) updateReport(update func(*Report)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	update(&r.report)
}

func (r *Renderer) handleFrame(frame endpoint.Frame) error {
	r.updateReport(func(report *Report) { report.MessageCount, report.IsBusy = report.MessageCount+1, true })
	defer r.updateReport(func(report *Report) { report.IsBusy = false })
	switch {
	case r.IsLockstep && frame.Binary != nil:
		pixels, err := protocol.ParsePixels(frame.Binary)
		if err != nil {
			return protocol.WithCode(protocol.CodeInvalidPayload, err)
		}
		return r.deliverReply(Reply{Pixels: &pixels})
	case frame.Err != nil:
		return frame.Err
	case r.IsLockstep && (frame.Type == protocol.TypeDrawn || frame.Type == protocol.TypeFinished):
		return r.deliverReply(Reply{Type: frame.Type})
	case r.receiver.GetTransport != nil && !r.IsLockstep && slices.Contains(transportRequests, frame.Type):
		ctx, cancel := r.connection.WithDisconnect(r.slot.authenticator.Context())
		defer cancel()
		_, err := studiochannel.ExecuteSessionRequest(ctx, r.slot.session, frame.Message)
		return err
	case frame.Type == protocol.TypeInput:
		playerInput, err := frame.DecodeInput()
		if err == nil && !r.IsLockstep {
			r.lastInputs[playerInput.Player] = playerInput.State
			r.slot.session.ReportDevices(playerInput.Player, playerInput.State)
		}
		return err
	}
	return r.handleStatusMessage(frame)
}

func (r *Renderer) handleStatusMessage(frame endpoint.Frame) error {
	switch frame.Type {
	case protocol.TypeFrames:
		var frames protocol.Frames
		err := frame.Decode(&frames)
		if err == nil {
			r.updateReport(func(report *Report) { report.Frames = &frames })
		}
		return err
	case protocol.TypeFailed:
		var failure protocol.Error
		if err := frame.Decode(&failure); err != nil {
			return err
		}
		r.updateReport(func(report *Report) { report.Failure = &failure })
	case protocol.TypeClosed:
		r.updateReport(func(report *Report) { report.IsWindowClosed = true })
	}
	err := r.receiver.HandleFrame(frame)
	if err == nil && frame.Type == protocol.TypeReady {
		r.updateReport(func(report *Report) { report.Ready = r.receiver.Ready })
		close(r.ready)
	}
	return err
}

func (r *Renderer) deliverReply(reply Reply) error {
	select {
	case r.replies <- reply:
		return nil
	case <-r.dropped:
		return receiver.ErrDisconnect
	}
}

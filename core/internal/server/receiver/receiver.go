// Package receiver sends a scene stream to one client. It is the viewer channel, and the base of the render channel.
package receiver

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/internal/server/endpoint"
	"github.com/sequa-engine/sequa/core/internal/stream"
	"github.com/sequa-engine/sequa/core/protocol"
)

// The channel names, for error messages.
const (
	ViewerChannel = "viewer"
	RenderChannel = "render"
)

// transportInterval is the minimum time between two session/transport messages.
const transportInterval = 30 * time.Millisecond

// ErrDisconnect is returned by a frame handler to end the connection.
var ErrDisconnect = errors.New("the connection is to be closed")

// TransportFunc returns the session's transport state, and a channel that is closed when it changes.
type TransportFunc func() (protocol.Transport, <-chan struct{})

// Receiver is a client that is sent the scene.
type Receiver struct {
	// Peer is the client's outgoing queue.
	Peer *stream.Peer
	// Ready is the client's render/ready, once it has arrived.
	Ready *protocol.Ready
	// GetTransport, unless nil, is the source of session/transport messages.
	GetTransport TransportFunc
	channel      string
}

// ListSceneFeatures returns the features that any scene stream offers.
func ListSceneFeatures() []string {
	return []string{protocol.FeatureFlat, protocol.FeatureLabels, protocol.FeatureAssets}
}

// New returns a receiver of sceneStream with welcome queued.
func New(channel string, sceneStream *stream.Stream, welcome protocol.Welcome) *Receiver {
	encoding := stream.JSON
	switch {
	case slices.Contains(welcome.Features, protocol.FeatureFlat):
		encoding = stream.Flat
	case slices.Contains(welcome.Features, protocol.FeatureLabels):
		encoding = stream.JSONWithLabels
	}
	peer := sceneStream.NewPeer(stream.PeerOptions{
		Encoding: encoding,
		Assets:   slices.Contains(welcome.Features, protocol.FeatureAssets),
		Lossless: slices.Contains(welcome.Features, protocol.FeatureLockstep),
	})
	peer.Send(protocol.Encode(protocol.TypeWelcome, welcome))
	return &Receiver{channel: channel, Peer: peer}
}

// Serve writes the queue while passing each received frame to handleFrame, whose errors are sent to the client. If
// the connection ends because ctx was canceled, the client is sent render/stop.
func (r *Receiver) Serve(ctx context.Context, connection *endpoint.Connection, handleFrame func(endpoint.Frame) error) {
	var writers sync.WaitGroup
	// A failed write does not end the reading: the client's last messages may still be unread.
	writers.Go(func() { _ = r.Peer.Drain(connection.Write) })
	done := make(chan struct{})
	if r.GetTransport != nil {
		writers.Go(func() { r.sendTransportUpdates(done) })
	}
	for {
		frame, err := connection.Read()
		if err != nil {
			break
		}
		err = handleFrame(frame)
		if errors.Is(err, ErrDisconnect) {
			break
		}
		if err != nil {
			r.Peer.Send(endpoint.EncodeError(frame.ID, err))
		}
	}
	if ctx.Err() != nil {
		r.Peer.Send(protocol.Encode(protocol.TypeStop, nil)) // Connection.Shutdown allows time to write it
	} else {
		connection.Close()
	}
	r.Peer.Close()
	close(done)
	writers.Wait()
}

func (r *Receiver) sendTransportUpdates(done <-chan struct{}) {
	for {
		transport, changed := r.GetTransport()
		if r.channel == ViewerChannel { // file paths and notes are private to the player
			transport.Recording, transport.Notice = "", ""
			if transport.Replay != nil {
				transport.Replay.Note = ""
			}
		}
		r.Peer.SendLatest(protocol.TypeTransport, protocol.Encode(protocol.TypeTransport, transport))
		select {
		case <-done:
			return
		case <-time.After(transportInterval):
		}
		select {
		case <-done:
			return
		case <-changed:
		}
	}
}

// HandleFrame serves the messages that both channels accept.
func (r *Receiver) HandleFrame(frame endpoint.Frame) error {
	if frame.Err != nil {
		return frame.Err
	}
	switch frame.Type {
	case protocol.TypeReady:
		var ready protocol.Ready
		if err := frame.Decode(&ready); err != nil {
			return err
		}
		if r.Ready != nil {
			return protocol.Errorf(protocol.CodeInvalidState, "render/ready was already sent")
		}
		r.Ready = &ready
		r.Peer.Follow()
		return nil
	case protocol.TypeFrames:
		return frame.Decode(new(protocol.Frames))
	case protocol.TypeFailed, protocol.TypeClosed:
		return ErrDisconnect
	}
	return endpoint.NewUnknownTypeError(r.channel, frame.Type)
}

// Package client is the renderer's connection to the Core. It receives off the
// drawing thread, and keeps its own scene to validate each delta against.
package client

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/wire"
	"github.com/sequa-engine/sequa/core/scene"
)

// The client stops reading while this much is queued for drawing.
const (
	maxQueuedBytes   = 32 << 20
	maxQueuedUpdates = 4096
)

const (
	// writeTimeout bounds how long a Core that does not read can block the drawing thread.
	writeTimeout = 5 * time.Second
	// closeTimeout bounds the closing handshake.
	closeTimeout = 250 * time.Millisecond
)

// ErrDisconnected means that the connection to the Core has ended.
var ErrDisconnected = errors.New("the connection to the Core is gone")

// Client is a connection to a Core. Its methods are for one goroutine.
type Client struct {
	Welcome protocol.Welcome
	// Watching means that it is a viewer, which can neither play nor control playback.
	Watching bool

	socket       *websocket.Conn
	updates      chan Update
	queuedBytes  atomic.Int64
	released     chan struct{}
	closing      chan struct{}
	disconnected chan struct{}
	bufferPool   sync.Pool

	sceneMutex sync.Mutex
	scene      *scene.State
	assets     asset.Library
	version    uint64
	hasScene   bool
}

// Dial connects as protocol.ClientRender or protocol.ClientViewer.
// It fills in the protocol version, and also asks for flat deltas and assets.
func Dial(ctx context.Context, url string, hello protocol.Hello) (*Client, error) {
	hello.ProtocolVersion = protocol.RenderVersion
	hello.Features = slices.Concat(hello.Features, []string{protocol.FeatureFlat, protocol.FeatureAssets})
	socket, welcome, err := wire.Dial(ctx, url, hello)
	if err != nil {
		return nil, err
	}
	c := &Client{
		Welcome:      welcome,
		Watching:     hello.Client == protocol.ClientViewer,
		socket:       socket,
		updates:      make(chan Update, maxQueuedUpdates),
		released:     make(chan struct{}, 1),
		closing:      make(chan struct{}),
		disconnected: make(chan struct{}),
		bufferPool:   sync.Pool{New: func() any { return new(updateBuffer) }},
		scene:        scene.NewState(),
	}
	go c.receiveUpdates()
	return c, nil
}

// HasFeature reports whether the Core granted a feature.
func (c *Client) HasFeature(feature string) bool { return slices.Contains(c.Welcome.Features, feature) }

// Host returns the Core's address.
func (c *Client) Host() netip.Addr {
	return c.socket.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
}

// ReadScene calls read with the scene and the assets after every update received so far.
func (c *Client) ReadScene(read func(*scene.State, *asset.Library)) {
	c.sceneMutex.Lock()
	defer c.sceneMutex.Unlock()
	read(c.scene, &c.assets)
}

// Disconnected is closed when nothing more will be received, even if updates are still queued.
func (c *Client) Disconnected() <-chan struct{} { return c.disconnected }

// Send writes a message. A failure appears as ErrDisconnected among the updates.
func (c *Client) Send(kind string, payload any) {
	c.writeFrame(websocket.TextMessage, protocol.Encode(kind, payload))
}

// SendPixels returns a buffer in lockstep.
func (c *Client) SendPixels(pixels *protocol.Pixels) {
	c.writeFrame(websocket.BinaryMessage, pixels.AppendFrame(nil))
}

func (c *Client) writeFrame(kind int, frame []byte) {
	_ = c.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err := c.socket.WriteMessage(kind, frame); err != nil {
		_ = c.socket.Close()
	}
}

// Close sends a close frame and waits briefly, so that the Core can read the last messages.
func (c *Client) Close() {
	close(c.closing)
	deadline := time.Now().Add(closeTimeout)
	closeFrame := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = c.socket.WriteControl(websocket.CloseMessage, closeFrame, deadline)
	_ = c.socket.NetConn().SetReadDeadline(deadline)
	<-c.disconnected
	var err error
	for err == nil {
		_, _, err = c.socket.NextReader()
	}
	_ = c.socket.Close()
}

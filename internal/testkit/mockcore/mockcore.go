// Package mockcore is the Core's side of one render connection, scripted by a test.
package mockcore

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// Core accepts one client, and grants every feature that it asks for.
type Core struct {
	URL       string
	socket    *websocket.Conn
	connected chan struct{}
	hello     protocol.Hello
}

// Start listens on the loopback interface until the test ends.
func Start(t testing.TB) *Core {
	core := &Core{connected: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		core.socket = testkit.Must(new(websocket.Upgrader).Upgrade(writer, request, nil))
		t.Cleanup(func() { _ = core.socket.Close() })
		testkit.Check(core.readMessage().Decode(&core.hello))
		welcome := protocol.Welcome{ProtocolVersion: protocol.RenderVersion, Features: core.hello.Features}
		testkit.Check(core.socket.WriteMessage(websocket.TextMessage, protocol.Encode(protocol.TypeWelcome, welcome)))
		close(core.connected)
	}))
	t.Cleanup(server.Close)
	core.URL = strings.Replace(server.URL, "http", "ws", 1) + "/?token=test"
	return core
}

// readMessage returns the next text message, or for a binary frame one with no type.
func (c *Core) readMessage() protocol.Message {
	testkit.Check(c.socket.SetReadDeadline(time.Now().Add(testkit.DefaultTimeout)))
	kind, frame, err := c.socket.ReadMessage()
	testkit.Check(err)
	if kind == websocket.BinaryMessage {
		return protocol.Message{}
	}
	return testkit.Must(protocol.Parse(frame))
}

func (c *Core) writeFrame(kind int, frame []byte) {
	<-c.connected
	testkit.Check(c.socket.WriteMessage(kind, frame))
}

// WaitForHello returns the client's first message.
func (c *Core) WaitForHello() protocol.Hello {
	<-c.connected
	return c.hello
}

// WaitForMessage skips messages until one of that type arrives.
func (c *Core) WaitForMessage(kind string) protocol.Message {
	<-c.connected
	for {
		if message := c.readMessage(); message.Type == kind {
			return message
		}
	}
}

// Send writes a text message.
func (c *Core) Send(kind string, payload any) {
	c.writeFrame(websocket.TextMessage, protocol.Encode(kind, payload))
}

// SendDelta writes a flat delta.
func (c *Core) SendDelta(delta protocol.Delta) {
	c.writeFrame(websocket.BinaryMessage, delta.AppendFlat(nil))
}

// SendAsset writes an asset.
func (c *Core) SendAsset(sent asset.Asset) {
	c.writeFrame(websocket.BinaryMessage, protocol.AppendAssetFrame(nil, sent))
}

// Disconnect closes the connection with no close frame.
func (c *Core) Disconnect() {
	<-c.connected
	testkit.Check(c.socket.Close())
}

package endpoint

import (
	"context"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

const (
	// closeGracePeriod is how long a connection that the server ends may take to write its last message.
	closeGracePeriod = 200 * time.Millisecond
	pingInterval     = 200 * time.Millisecond
)

// Connection is a client's socket. One goroutine may read it while another writes.
type Connection struct {
	socket      *websocket.Conn
	role        Role
	instanceID  string
	rateLimiter *rate.Limiter
}

// SetLimits sets the maximum size and rate of incoming messages.
func (c *Connection) SetLimits(maxBytes int64, messagesPerSecond int) {
	c.socket.SetReadLimit(maxBytes)
	c.rateLimiter = rate.NewLimiter(rate.Limit(messagesPerSecond), messagesPerSecond)
}

// Close closes the socket immediately.
func (c *Connection) Close() { _ = c.socket.Close() }

// Shutdown ends reading immediately, and closes the socket after closeGracePeriod.
func (c *Connection) Shutdown() {
	_ = c.socket.NetConn().SetReadDeadline(time.Now())
	time.AfterFunc(closeGracePeriod, c.Close)
}

// Write sends one frame.
func (c *Connection) Write(frame []byte, isBinary bool) error {
	if isBinary {
		return c.socket.WriteMessage(websocket.BinaryMessage, frame)
	}
	return c.socket.WriteMessage(websocket.TextMessage, frame)
}

// Frame is one received frame.
type Frame struct {
	protocol.Message
	// Binary holds the data of a binary frame.
	Binary []byte
	// Err is set if the frame is not an acceptable message.
	Err error
}

// Read returns the next frame. It returns an error only when the connection has ended.
func (c *Connection) Read() (Frame, error) {
	frameType, data, err := c.socket.ReadMessage()
	if err != nil {
		return Frame{}, err
	}
	if frameType == websocket.BinaryMessage {
		err = protocol.Errorf(protocol.CodeInvalidMessage, "a message must be a text frame, not a binary frame")
		return Frame{Binary: data, Err: err}, nil
	}
	message, err := protocol.Parse(data)
	if !c.rateLimiter.Allow() {
		err = protocol.Errorf(protocol.CodeInvalidState,
			"at most %d messages a second are accepted", c.rateLimiter.Burst())
	}
	return Frame{Message: message, Err: err}, nil
}

// WithDisconnect returns a context that is canceled when the client disconnects during a request. Nothing reads the
// socket at that time, so it is pinged instead; a short request ends before the first ping. Call cancel when done.
func (c *Connection) WithDisconnect(parent context.Context) (ctx context.Context, cancel context.CancelFunc) {
	ctx, cancelContext := context.WithCancel(parent)
	timer := time.AfterFunc(pingInterval, func() {
		defer cancelContext()
		for ctx.Err() == nil && c.socket.WriteControl(websocket.PingMessage, nil, time.Time{}) == nil {
			select {
			case <-ctx.Done():
			case <-time.After(pingInterval):
			}
		}
	})
	return ctx, func() {
		timer.Stop()
		cancelContext()
	}
}

// EncodeError returns the error message for the request with the given id.
func EncodeError(id *string, err error) []byte {
	return protocol.EncodeWithID(protocol.TypeError, id, protocol.WithCode(protocol.CodeInvalidState, err))
}

// Reject sends an error and a close frame.
func (c *Connection) Reject(id *string, err *protocol.Error) {
	_ = c.Write(EncodeError(id, err), false)
	c.SendCloseFrame(websocket.ClosePolicyViolation, err.Code)
}

// SendCloseFrame also drains the socket for up to a second, because closing it with unread data resets the
// connection, which can discard the last write.
func (c *Connection) SendCloseFrame(code int, reason string) {
	deadline := time.Now().Add(time.Second)
	_ = c.socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), deadline)
	_ = c.socket.SetReadDeadline(deadline)
	for {
		if _, _, err := c.socket.NextReader(); err != nil {
			return
		}
	}
}

// NewUnknownTypeError returns the error for a message type that a channel does not accept.
func NewUnknownTypeError(channel, messageType string, validTypes ...string) error {
	if messageType == protocol.TypeHello {
		return protocol.Errorf(protocol.CodeInvalidState, "the handshake is already done")
	}
	err := protocol.Errorf(protocol.CodeUnknownType, "the %s channel does not take %.80q", channel, messageType)
	if validTypes != nil {
		err.Message += "; " + jsonfile.Suggest(messageType, validTypes)
	}
	return err
}

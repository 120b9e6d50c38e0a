// Package studio is the client of the Studio channel, through which a program controls a Core.
package studio

import (
	"context"
	"fmt"
	"strconv"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/wire"
)

// Client is one Studio connection. It is not safe for concurrent use, except for Close.
type Client struct {
	socket       *websocket.Conn
	requestCount int
}

// Dial connects to the Core at url, identifying itself as clientName.
func Dial(ctx context.Context, url, clientName string) (*Client, error) {
	socket, _, err := wire.Dial(ctx, url, protocol.Hello{ProtocolVersion: protocol.StudioVersion, Client: clientName})
	if err != nil {
		return nil, err
	}
	return NewClient(socket), nil
}

// NewClient returns a client for a socket that has completed the handshake.
func NewClient(socket *websocket.Conn) *Client { return &Client{socket: socket} }

// Request sends one request and returns its result. The payload is marshaled as JSON; nil means {}. If the Core
// rejects the request, the error is a *protocol.Error. Canceling ctx closes the connection.
func (c *Client) Request(ctx context.Context, requestType string, payload any) (protocol.Message, error) {
	defer context.AfterFunc(ctx, c.Close)()
	c.requestCount++
	id := strconv.Itoa(c.requestCount)
	response, err := wire.Exchange(c.socket, protocol.EncodeWithID(requestType, &id, payload))
	switch {
	case err != nil && ctx.Err() != nil:
		return response, ctx.Err()
	case response.ID != nil && *response.ID != id, response.ID == nil && err == nil:
		return protocol.Message{}, fmt.Errorf("the response to %s does not have the request's id %q", requestType, id)
	}
	return response, err
}

// Close closes the connection.
func (c *Client) Close() { _ = c.socket.Close() }

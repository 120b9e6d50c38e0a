// Package studiochannel serves the requests that control a Core.
package studiochannel

import (
	"context"
	"sync/atomic"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/internal/server/endpoint"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/protocol"
)

// RenderControl starts and stops the renderer.
type RenderControl interface {
	Start(ctx context.Context, request protocol.RenderStart) (protocol.RenderState, error)
	Stop() protocol.RenderState
	State() protocol.RenderState
}

// Channel serves any number of Studio connections.
type Channel struct {
	Session       *session.Session
	RenderControl RenderControl
	// GetWatchURL returns the result of viewer/url.
	GetWatchURL func() string
	// StopCore is called after the response to core/stop.
	StopCore func()

	clientCount atomic.Int32
}

// HasClient reports whether any Studio is connected.
func (c *Channel) HasClient() bool { return c.clientCount.Load() > 0 }

// Serve handles one request at a time, so responses are in order and a client that does not read them blocks only
// itself.
func (c *Channel) Serve(ctx context.Context, connection *endpoint.Connection, hello endpoint.Hello) {
	c.clientCount.Add(1)
	defer c.clientCount.Add(-1)
	welcome := hello.NewWelcome(protocol.FeatureAssets)
	response := protocol.EncodeWithID(protocol.TypeWelcome, hello.ID, welcome)
	for connection.Write(response, false) == nil {
		request, err := connection.Read()
		if err != nil {
			return
		}
		var result any
		err = request.Err
		if err == nil {
			requestContext, cancel := connection.WithDisconnect(ctx)
			result, err = c.executeRequest(requestContext, request.Message, len(welcome.Features) > 0)
			cancel()
		}
		if err != nil {
			response = endpoint.EncodeError(request.ID, err)
			continue
		}
		response = protocol.EncodeWithID(protocol.TypeResult, request.ID, result)
		if request.Type == protocol.TypeCoreStop {
			_ = connection.Write(response, false)
			c.StopCore()
			connection.SendCloseFrame(websocket.CloseGoingAway, "")
			return
		}
	}
}

func (c *Channel) executeRequest(ctx context.Context, request protocol.Message, withAssets bool) (any, error) {
	isSessionRequest, err := ExecuteSessionRequest(ctx, c.Session, request)
	if err != nil {
		return nil, err
	}
	if isSessionRequest {
		return c.Session.State(), nil
	}
	var getResult func() any
	switch request.Type {
	case protocol.TypeRenderStart:
		var start protocol.RenderStart
		if err := request.Decode(&start); err != nil {
			return nil, err
		}
		return c.RenderControl.Start(ctx, start)
	case protocol.TypeStop:
		getResult = func() any { return c.RenderControl.Stop() }
	case protocol.TypeRenderStatus:
		getResult = func() any { return c.RenderControl.State() }
	case protocol.TypeSceneGet:
		getResult = func() any {
			snapshot := c.Session.Stream().Snapshot(withAssets)
			return protocol.Scene{
				WorldVersion: protocol.Hex(snapshot.WorldVersion), Tick: protocol.Hex(snapshot.Tick),
				Commands: protocol.Commands{Batch: snapshot.Commands},
			}
		}
	case protocol.TypeTransport:
		getResult = func() any {
			transport, _ := c.Session.Transport()
			return transport
		}
	case protocol.TypeViewerURL:
		getResult = func() any { return protocol.ViewerURL{URL: c.GetWatchURL()} }
	case protocol.TypeCoreStop:
		getResult = func() any { return nil }
	default:
		return nil, endpoint.NewUnknownTypeError("Studio", request.Type, protocol.StudioRequests...)
	}
	if err := request.Decode(&struct{}{}); err != nil {
		return nil, err
	}
	return getResult(), nil
}

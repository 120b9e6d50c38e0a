package server

import (
	"io"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/sequa-engine/sequa/examples/orapa/duel"
)

// A connection is pinged, and closed if it does not answer.
const pingInterval, readTimeout = 20 * time.Second, 50 * time.Second

// closeReplaced tells a page not to reconnect, or two pages would replace each other in a loop.
const closeReplaced = 4001

// The default origin check rejects pages of other origins.
var upgrader = websocket.Upgrader{ReadBufferSize: 1 << 10, WriteBufferSize: 16 << 10, WriteBufferPool: new(sync.Pool)}

// client is one connection to /ws.
type client struct {
	sendQueue
	network    netip.Prefix // the remote IPv4 address, or its IPv6 /64
	galleryURL string       // the URL of /watch, with the Host header of the request
	seat       *seat
}

func (s *Server) acceptConnection(writer http.ResponseWriter, request *http.Request) {
	socket, err := upgrader.Upgrade(batchingResponseWriter{writer}, request, nil)
	if err != nil {
		return
	}
	c := &client{socket: socket, galleryURL: "ws://" + request.Host + "/watch"}
	if request.TLS != nil || strings.HasPrefix(request.Header.Get("Origin"), "https:") {
		c.galleryURL = "wss" + strings.TrimPrefix(c.galleryURL, "ws")
	}
	from, _ := netip.ParseAddrPort(request.RemoteAddr)
	c.network, _ = from.Addr().Unmap().Prefix(min(from.Addr().Unmap().BitLen(), 64))

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.clients == nil || len(s.clients) >= s.limits.MaxConnections {
		go c.closeWithCode(websocket.CloseTryAgainLater, "the server is full")
		return
	}
	s.clients[c] = struct{}{}
	s.connectionGroup.Go(func() { // a goroutine of its own lets the HTTP server free its buffers
		s.readRequests(c)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.clients, c)
	})
}

func (s *Server) readRequests(c *client) {
	defer c.disconnect()
	c.socket.SetReadLimit(s.limits.MaxMessageBytes)
	extendDeadline := func(string) error { return c.socket.SetReadDeadline(time.Now().Add(readTimeout)) }
	c.socket.SetPongHandler(extendDeadline)
	_ = extendDeadline("")
	c.schedulePing()
	limiter := rate.NewLimiter(rate.Limit(s.limits.MessagesPerSecond), 2*s.limits.MessagesPerSecond)
	for {
		messageType, reader, err := c.socket.NextReader()
		if err != nil {
			return
		}
		frame, err := io.ReadAll(reader)
		switch {
		case err != nil:
			return
		case messageType != websocket.TextMessage:
		case !limiter.Allow():
			c.enqueue(duel.NewError("rate_limited", "at most %d messages a second are accepted",
				s.limits.MessagesPerSecond))
		default:
			if requestErr := s.handleFrame(c, frame); requestErr != nil {
				c.enqueue(requestErr)
			}
		}
		c.flush()
	}
}

func (c *client) schedulePing() {
	time.AfterFunc(pingInterval, func() {
		if c.socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(readTimeout)) == nil {
			c.schedulePing()
		}
	})
}

func (s *Server) handleFrame(c *client, frame []byte) *duel.Error {
	request, requestErr := duel.ParseRequest(frame, c.seat != nil)
	if requestErr != nil {
		return requestErr
	}
	var response any
	if c.seat == nil {
		c.seat, response, requestErr = s.bindSeat(c, request)
		if requestErr != nil {
			return requestErr
		}
		c.seat.setClient(c)
	} else {
		c.seat.mutex.Lock()
		if c.seat.client == c { // otherwise it has just been replaced
			response, requestErr = c.seat.game.HandleRequest(c.seat.index, request)
		}
	}
	defer c.seat.publishAndUnlock(c)
	_, isBroadcast := response.(*duel.ReactionReceived)
	for _, other := range c.seat.seats {
		if response != nil && (other.client == c || isBroadcast && other.client != nil) {
			other.client.enqueue(response)
		}
	}
	return requestErr
}

func (c *client) closeAsReplaced() { c.closeWithCode(closeReplaced, "the seat has a newer connection") }

func (c *client) closeWithCode(code int, reason string) {
	// The batchingConn may be blocked in a write that has no deadline.
	time.AfterFunc(time.Second, func() { _ = c.socket.Close() })
	_ = c.socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason),
		time.Now().Add(time.Second))
	_ = c.socket.Close()
}

func (c *client) disconnect() {
	_ = c.socket.Close()
	if c.seat == nil {
		return
	}
	c.seat.mutex.Lock()
	defer c.seat.publishAndUnlock(nil)
	if c.seat.client == c {
		c.seat.setClient(nil)
	}
}

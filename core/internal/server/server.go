// Package server listens for a Core and routes each connection to its channel. Each subpackage has one job:
// endpoint authenticates, receiver streams the scene, renderchannel serves the renderer, studiochannel serves control
// requests, and presencehub shares cursors.
package server

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"

	"github.com/sequa-engine/sequa/core/internal/server/endpoint"
	"github.com/sequa-engine/sequa/core/internal/server/presencehub"
	"github.com/sequa-engine/sequa/core/internal/server/renderchannel"
	"github.com/sequa-engine/sequa/core/internal/server/studiochannel"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/protocol"
)

// Config holds a server's parameters.
type Config struct {
	Session *session.Session
	// Token grants every channel. If it is empty, a random one is generated.
	Token string
	// Certificate enables TLS. Beyond loopback TLS is always enabled, with a generated certificate if this is nil.
	Certificate *tls.Certificate
	// Stop is called after the response to Studio's core/stop.
	Stop func()
}

// Server is one listening address.
type Server struct {
	config      Config
	listener    net.Listener
	httpServer  http.Server
	acceptLoop  sync.WaitGroup
	viewerToken string
	fingerprint string // of the certificate, if there is TLS

	authenticator *endpoint.Authenticator
	renderSlot    *renderchannel.Slot
	studio        studiochannel.Channel
	presenceHub   *presencehub.Hub
}

// Listen binds address. Clients are served after Serve.
func Listen(address string, config Config) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	if config.Token == "" {
		config.Token = endpoint.GenerateID()
	}
	s := &Server{config: config, listener: listener, viewerToken: endpoint.GenerateID()}
	if err := s.enableTLSIfRequired(); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.authenticator = endpoint.NewAuthenticator()
	s.renderSlot = renderchannel.NewSlot(config.Session, s.authenticator)
	s.studio = studiochannel.Channel{Session: config.Session, GetWatchURL: s.WatchURL, StopCore: config.Stop}
	s.presenceHub = presencehub.New(s.getTCPAddress().AddrPort())
	handler := func(connection *endpoint.Connection) { s.handleHandshake(connection, nil) }
	s.authenticator.GrantToken(config.Token, endpoint.RoleMain, handler)
	s.authenticator.GrantToken(s.viewerToken, endpoint.RoleViewer, handler)
	s.httpServer = http.Server{
		Handler: s.authenticator, ReadHeaderTimeout: protocol.HelloTimeout, IdleTimeout: protocol.HelloTimeout,
		ErrorLog: log.New(io.Discard, "", 0), // it would log the failed TLS handshakes of unauthenticated peers
	}
	return s, nil
}

// Serve serves clients in the background until Close.
func (s *Server) Serve(control studiochannel.RenderControl) {
	s.studio.RenderControl = control
	s.acceptLoop.Go(func() { _ = s.httpServer.Serve(s.listener) })
}

// Close ends every connection and waits for their handlers.
func (s *Server) Close() {
	_ = s.httpServer.Close()
	_ = s.listener.Close()
	s.authenticator.Close()
	s.acceptLoop.Wait()
	s.presenceHub.Close()
}

// IsStudioConnected reports whether any Studio is connected.
func (s *Server) IsStudioConnected() bool { return s.studio.HasClient() }

// ReserveRenderer holds the render channel for a renderer that is about to be launched with the returned URL.
func (s *Server) ReserveRenderer(isLockstep bool) (renderer *renderchannel.Renderer, url string, err error) {
	renderer, err = s.renderSlot.Reserve(isLockstep, s.handleHandshake)
	if err != nil {
		return nil, "", err
	}
	return renderer, s.formatLocalURL(renderer.Token), nil
}

// Renderer returns the holder of the render channel, or nil.
func (s *Server) Renderer() *renderchannel.Renderer { return s.renderSlot.Renderer() }

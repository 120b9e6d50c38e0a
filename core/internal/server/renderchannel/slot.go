// Package renderchannel serves a Core's one renderer: its input, its reports and its lockstep responses.
package renderchannel

import (
	"sync"

	"github.com/sequa-engine/sequa/core/internal/server/endpoint"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/protocol"
)

// Slot holds at most one renderer, reserved or connected.
type Slot struct {
	session       *session.Session
	authenticator *endpoint.Authenticator

	mu       sync.Mutex
	renderer *Renderer
}

// NewSlot returns an empty slot.
func NewSlot(gameSession *session.Session, authenticator *endpoint.Authenticator) *Slot {
	return &Slot{session: gameSession, authenticator: authenticator}
}

func (s *Slot) newRenderer(isLockstep bool) *Renderer {
	return &Renderer{
		ID: endpoint.GenerateID(), IsLockstep: isLockstep, slot: s, replies: make(chan Reply),
		ready: make(chan struct{}), released: make(chan struct{}), dropped: make(chan struct{}),
	}
}

// Reserve holds the slot for a renderer that is about to be launched. Its Token passes one connection to handler.
func (s *Slot) Reserve(isLockstep bool, handler func(*endpoint.Connection, *Renderer)) (*Renderer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.renderer != nil {
		return nil, protocol.Errorf(protocol.CodeInvalidState, "a renderer is already connected; stop it first")
	}
	renderer := s.newRenderer(isLockstep)
	s.renderer, renderer.Token = renderer, endpoint.GenerateID()
	s.authenticator.GrantToken(renderer.Token, endpoint.RoleRender, func(connection *endpoint.Connection) {
		handler(connection, renderer)
	})
	return renderer, nil
}

// Renderer returns the slot's renderer, or nil.
func (s *Slot) Renderer() *Renderer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.renderer
}

// Claim attaches connection to its reservation or, if reserved is nil, to a new renderer.
func (s *Slot) Claim(connection *endpoint.Connection, reserved *Renderer) (*Renderer, *protocol.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case reserved != nil && (s.renderer != reserved || reserved.connection != nil):
		return nil, protocol.Errorf(protocol.CodeForbidden, "this token grants the render channel only once")
	case reserved != nil:
		s.authenticator.RevokeToken(reserved.Token)
	case s.renderer != nil:
		return nil, protocol.Errorf(protocol.CodeRenderExists, "the Core already has a renderer")
	default:
		s.renderer = s.newRenderer(false)
	}
	s.renderer.connection = connection
	return s.renderer, nil
}

// releaseLocked empties the slot. The caller holds mu.
func (s *Slot) releaseLocked() {
	s.authenticator.RevokeToken(s.renderer.Token)
	close(s.renderer.released)
	s.renderer = nil
}

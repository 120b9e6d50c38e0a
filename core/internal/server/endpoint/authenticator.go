// Package endpoint accepts WebSocket connections: it authenticates their tokens, limits their input and reads their
// hello.
package endpoint

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"sync"

	"github.com/gorilla/websocket"
)

// MaxConnections is how many clients may be connected at once.
const MaxConnections = 256

// Role is the set of channels that a token grants.
type Role int

// The roles.
const (
	RoleMain Role = iota + 1
	RoleRender
	RoleViewer
)

// Handler serves one authenticated connection, which is closed when it returns.
type Handler func(*Connection)

// Authenticator is an http.Handler that passes each connection to the Handler registered for its token.
type Authenticator struct {
	instanceID     string
	ctx            context.Context
	cancel         context.CancelFunc
	activeHandlers sync.WaitGroup

	mu              sync.Mutex
	grants          map[[sha256.Size]byte]grant // keyed by digest, so that lookup time reveals nothing about a token
	connectionCount int
}

type grant struct {
	role    Role
	handler Handler
}

// NewAuthenticator returns an authenticator with no tokens.
func NewAuthenticator() *Authenticator {
	a := &Authenticator{instanceID: GenerateID(), grants: map[[sha256.Size]byte]grant{}}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	return a
}

// GenerateID returns 128 random bits in hexadecimal, for a token or an identifier.
func GenerateID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // documented never to fail
	return hex.EncodeToString(id[:])
}

func hashToken(token string) [sha256.Size]byte { return sha256.Sum256([]byte(token)) }

// Context is canceled by Close.
func (a *Authenticator) Context() context.Context { return a.ctx }

// GrantToken admits connections that present token.
func (a *Authenticator) GrantToken(token string, role Role, handler Handler) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.grants[hashToken(token)] = grant{role, handler}
}

// RevokeToken rejects new connections that present token.
func (a *Authenticator) RevokeToken(token string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.grants, hashToken(token))
}

// Close ends every connection, waits for their handlers, and rejects new connections.
func (a *Authenticator) Close() {
	a.mu.Lock()
	a.cancel()
	a.mu.Unlock()
	a.activeHandlers.Wait()
}

// acquireSlot counts a new connection, or returns the HTTP status that rejects it.
func (a *Authenticator) acquireSlot(token string) (grant, int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	granted, isKnown := a.grants[hashToken(token)]
	switch {
	case !isKnown:
		return grant{}, http.StatusUnauthorized
	case a.connectionCount >= MaxConnections || a.ctx.Err() != nil:
		return grant{}, http.StatusServiceUnavailable
	}
	a.connectionCount++
	a.activeHandlers.Add(1)
	return granted, http.StatusOK
}

func (a *Authenticator) releaseSlot() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.connectionCount--
	a.activeHandlers.Done()
}

func (a *Authenticator) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	granted, status := a.acquireSlot(request.URL.Query().Get("token"))
	if status != http.StatusOK {
		http.Error(writer, http.StatusText(status), status)
		return
	}
	defer a.releaseSlot()
	// The default origin check rejects pages of other sites.
	upgrader := websocket.Upgrader{ReadBufferSize: 16 << 10, WriteBufferSize: 16 << 10}
	socket, err := upgrader.Upgrade(writer, request, nil)
	if err != nil {
		return
	}
	connection := &Connection{socket: socket, role: granted.role, instanceID: a.instanceID}
	defer connection.Close()
	defer context.AfterFunc(a.ctx, connection.Shutdown)()
	granted.handler(connection)
}

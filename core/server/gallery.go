// Package server serves scenes that have no session to remote viewers.
package server

import (
	"context"
	"net/http"
	"sync"

	"github.com/sequa-engine/sequa/core/internal/server/endpoint"
	"github.com/sequa-engine/sequa/core/internal/server/receiver"
	"github.com/sequa-engine/sequa/core/internal/stream"
	"github.com/sequa-engine/sequa/core/scene"
)

// Gallery is an http.Handler that shows viewers any number of scenes, each to
// the holders of its own token. It is for a program with rules and a pace of
// its own, such as a turn-based game in which each player sees a different world.
type Gallery struct{ authenticator *endpoint.Authenticator }

// NewGallery returns a gallery with no views.
func NewGallery() *Gallery { return &Gallery{endpoint.NewAuthenticator()} }

// Close ends every viewer's connection and waits for their handlers.
func (g *Gallery) Close() { g.authenticator.Close() }

// View is one scene of a gallery. It costs nearly nothing while it has no viewer.
type View struct {
	authenticator *endpoint.Authenticator
	token         string
	lock          sync.Locker
	draw          func(*scene.Sketch)
	ctx           context.Context
	cancel        context.CancelFunc

	viewerCount int
	sketch      *scene.Sketch
	stream      *stream.Stream
	redrawCount uint64
}

// Open adds a view, whose whole scene draw describes. The lock guards what draw reads, and is held while it runs.
func (g *Gallery) Open(lock sync.Locker, draw func(*scene.Sketch)) *View {
	v := &View{authenticator: g.authenticator, token: endpoint.GenerateID(), lock: lock, draw: draw}
	v.ctx, v.cancel = context.WithCancel(g.authenticator.Context())
	g.authenticator.GrantToken(v.token, endpoint.RoleViewer, v.serveViewer)
	return v
}

// URL returns the view's URL, given the gallery's own URL, such as ws://127.0.0.1:8080/watch.
func (v *View) URL(gallery string) string { return gallery + "?token=" + v.token }

// Redraw sends the viewers whatever draw now describes differently, and never waits for them.
// The caller must hold the view's lock.
func (v *View) Redraw() {
	if v.viewerCount == 0 {
		return
	}
	changes := v.sketch.Redraw(v.draw)
	if len(changes) > 0 {
		v.redrawCount++
		v.stream.Publish(v.redrawCount, changes)
	}
}

// Close stops the view's viewers, and revokes its token.
func (v *View) Close() {
	v.cancel()
	v.authenticator.RevokeToken(v.token)
}

func (v *View) addViewer() *stream.Stream {
	v.lock.Lock()
	defer v.lock.Unlock()
	v.viewerCount++
	if v.viewerCount == 1 {
		v.sketch, v.stream = scene.NewSketch(), stream.New(v.lock)
		v.stream.Replace(v.redrawCount, v.sketch.State())
		v.Redraw()
	}
	return v.stream
}

func (v *View) removeViewer() {
	v.lock.Lock()
	defer v.lock.Unlock()
	v.viewerCount--
	if v.viewerCount == 0 {
		v.sketch, v.stream = nil, nil
	}
}

func (v *View) serveViewer(connection *endpoint.Connection) {
	defer context.AfterFunc(v.ctx, connection.Shutdown)()
	hello, ok := connection.ReadHello()
	if !ok {
		return
	}
	viewer := receiver.New(receiver.ViewerChannel, v.addViewer(), hello.NewWelcome(receiver.ListSceneFeatures()...))
	defer v.removeViewer()
	viewer.Serve(v.ctx, connection, viewer.HandleFrame)
}

// ServeHTTP upgrades a request that has a view's token to a viewer's WebSocket.
func (g *Gallery) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	g.authenticator.ServeHTTP(writer, request)
}

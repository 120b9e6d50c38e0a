package server

import (
	"slices"

	"github.com/sequa-engine/sequa/core/internal/server/endpoint"
	"github.com/sequa-engine/sequa/core/internal/server/presencehub"
	"github.com/sequa-engine/sequa/core/internal/server/receiver"
	"github.com/sequa-engine/sequa/core/internal/server/renderchannel"
	"github.com/sequa-engine/sequa/core/protocol"
)

// handleHandshake reads the hello and serves the channel that it requests. The parameter reserved is the reservation
// of a render token, and nil for any other token.
func (s *Server) handleHandshake(connection *endpoint.Connection, reserved *renderchannel.Renderer) {
	hello, ok := connection.ReadHello()
	if !ok {
		return
	}
	if hello.Client == protocol.ClientViewer { // keeps the small limits of the handshake
		s.serveScene(connection, hello, nil)
		return
	}
	connection.SetLimits(protocol.MaxMessageBytes, protocol.MaxMessagesPerSecond)
	if hello.IsStudio() {
		s.studio.Serve(s.authenticator.Context(), connection, hello)
		return
	}
	renderer, err := s.renderSlot.Claim(connection, reserved)
	if err != nil {
		connection.Reject(hello.ID, err)
		return
	}
	s.serveScene(connection, hello, renderer)
}

// serveScene serves the render channel, or the viewer channel if renderer is nil.
func (s *Server) serveScene(connection *endpoint.Connection, hello endpoint.Hello, renderer *renderchannel.Renderer) {
	features := append(receiver.ListSceneFeatures(), protocol.FeatureTransport)
	var member *presencehub.Member
	var presenceOffer *protocol.Presence
	if renderer != nil && renderer.IsLockstep {
		features = append(features, protocol.FeatureLockstep)
	} else if slices.Contains(hello.Features, protocol.FeaturePresence) {
		member, presenceOffer = s.presenceHub.AddMember(hello.Name)
	}
	if member != nil {
		defer s.presenceHub.RemoveMember(member)
		features = append(features, protocol.FeaturePresence)
	}
	welcome, channel := hello.NewWelcome(features...), receiver.ViewerChannel
	welcome.Presence = presenceOffer
	if renderer != nil {
		welcome.RenderID, channel = renderer.ID, receiver.RenderChannel
	}
	hasTransport := slices.Contains(welcome.Features, protocol.FeatureTransport)
	if hasTransport {
		transport, _ := s.config.Session.Transport()
		welcome.Game = transport.Game
	}
	sceneReceiver := receiver.New(channel, s.config.Session.Stream(), welcome)
	if hasTransport {
		sceneReceiver.GetTransport = s.config.Session.Transport
	}
	if member != nil {
		s.presenceHub.Subscribe(member, sceneReceiver.Peer)
	}
	if renderer != nil {
		renderer.Serve(connection, sceneReceiver)
	} else {
		sceneReceiver.Serve(s.authenticator.Context(), connection, sceneReceiver.HandleFrame)
	}
}

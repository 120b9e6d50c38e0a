package server

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/wire"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// wildcardListener is a listener on loopback that reports the wildcard address.
type wildcardListener struct{ net.Listener }

func (l wildcardListener) Addr() net.Addr {
	return &net.TCPAddr{IP: net.IPv4zero, Port: l.Listener.Addr().(*net.TCPAddr).Port}
}

func TestBeyondLoopbackThereIsAlwaysTLSAndTheURLPinsIt(t *testing.T) {
	s := testkit.Must(Listen("127.0.0.1:0", Config{}))
	defer s.Close()
	s.listener = wildcardListener{s.listener}
	testkit.Check(s.enableTLSIfRequired())
	s.Serve(nil)
	url := s.WatchURL()
	if !strings.HasPrefix(url, "wss://") || !strings.Contains(url, "&fingerprint=") ||
		strings.Contains(url, "0.0.0.0") {
		t.Errorf("watch URL = %s, expected wss, a fingerprint and a specific address", url)
	}
	hello := protocol.Hello{ProtocolVersion: protocol.StudioVersion, Client: "test"}
	socket, _, err := wire.Dial(context.Background(), s.URL(), hello)
	testkit.Check(err)
	testkit.Check(socket.Close())
	if _, _, err := wire.Dial(context.Background(), strings.Replace(s.URL(), "wss", "ws", 1), hello); err == nil {
		t.Error("a connection without TLS succeeded, expected it to fail")
	}
}

package testkit

import (
	"io"
	"net"
	"sync"
	"testing"
)

// TCPProxy forwards TCP connections from a second loopback address.
type TCPProxy struct {
	Address string

	mu          sync.Mutex
	connections []net.Conn
}

// StartTCPProxy starts a proxy to targetAddress.
func StartTCPProxy(t testing.TB, targetAddress string) *TCPProxy {
	listener := Must(net.Listen("tcp", "127.0.0.2:0"))
	p := &TCPProxy{Address: listener.Addr().String()}
	t.Cleanup(func() { _ = listener.Close(); p.CloseConnections() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := net.Dial("tcp", targetAddress)
			if err != nil {
				_ = client.Close()
				continue
			}
			p.mu.Lock()
			p.connections = append(p.connections, client, upstream)
			p.mu.Unlock()
			go func() { _, _ = io.Copy(client, upstream); _ = client.Close() }()
			go func() { _, _ = io.Copy(upstream, client); _ = upstream.Close() }()
		}
	}()
	return p
}

// CloseConnections closes every open connection.
func (p *TCPProxy) CloseConnections() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, connection := range p.connections {
		_ = connection.Close()
	}
	p.connections = nil
}

package server

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/url"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
)

// generateCertificate generates a certificate that is trusted only by its fingerprint, and is never stored.
func generateCertificate() (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(1, 0, 0), DNSNames: []string{"sequa"},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
}

func (s *Server) getTCPAddress() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// enableTLSIfRequired wraps the listener in TLS if there is a certificate or the address is not loopback.
func (s *Server) enableTLSIfRequired() (err error) {
	certificate := s.config.Certificate
	if certificate == nil && !s.getTCPAddress().IP.IsLoopback() {
		certificate, err = generateCertificate()
	}
	if certificate != nil && err == nil {
		s.fingerprint = protocol.Fingerprint(certificate.Certificate[0])
		s.listener = tls.NewListener(s.listener, &tls.Config{
			Certificates: []tls.Certificate{*certificate}, MinVersion: tls.VersionTLS12,
		})
	}
	return err
}

func (s *Server) scheme() string {
	if s.fingerprint != "" {
		return "wss"
	}
	return "ws"
}

// Address returns the scheme, host and port being listened on.
func (s *Server) Address() string { return s.scheme() + "://" + s.getTCPAddress().String() }

// URL returns the URL that grants every channel, for this computer.
func (s *Server) URL() string { return s.formatLocalURL(s.config.Token) }

// WatchURL returns the URL that grants only watching, for any host that can reach the server.
func (s *Server) WatchURL() string {
	addresses, _ := net.InterfaceAddrs()
	for _, candidate := range addresses {
		if network, ok := candidate.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			return s.formatURL(network.IP, s.viewerToken)
		}
	}
	return s.formatLocalURL(s.viewerToken)
}

func (s *Server) formatLocalURL(token string) string {
	return s.formatURL(net.IPv4(127, 0, 0, 1), token)
}

// formatURL uses fallbackIP if the server listens on all addresses.
func (s *Server) formatURL(fallbackIP net.IP, token string) string {
	address, query := *s.getTCPAddress(), "token="+url.QueryEscape(token)
	if address.IP.IsUnspecified() {
		address.IP = fallbackIP
	}
	if s.fingerprint != "" {
		query += "&fingerprint=" + s.fingerprint
	}
	return s.scheme() + "://" + address.String() + "/?" + query
}

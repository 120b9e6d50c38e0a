// Package wire opens the WebSocket connection to a Core and performs the handshake, for any channel.
package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/protocol"
)

// CheckURL returns an error unless address can be a Core's URL. No error of this package contains the token.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "ws" && parsed.Scheme != "wss" || parsed.Host == "" {
		return errors.New("the Core's URL must look like ws://127.0.0.1:9100/?token=…")
	}
	return nil
}

// newPinnedTLSConfig trusts only the certificate with the given fingerprint, and no certificate authority.
func newPinnedTLSConfig(fingerprint string) *tls.Config {
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error {
		if !strings.EqualFold(protocol.Fingerprint(state.PeerCertificates[0].Raw), fingerprint) {
			return errors.New("its certificate does not have the URL's fingerprint; " +
				"copy the whole URL again, as it can change when a Core starts")
		}
		return nil
	}}
}

func explainDialError(err error, response *http.Response) error {
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("%w; if the URL had &fingerprint=, put all of it in quotes", err)
	case response == nil:
		return err
	case response.StatusCode == http.StatusUnauthorized:
		return errors.New("the token is missing or wrong")
	case response.StatusCode == http.StatusBadRequest:
		return errors.New("the HTTP status is " + response.Status + "; a Core that uses TLS needs wss://")
	}
	return errors.New("the HTTP status is " + response.Status)
}

// Dial connects, sends hello and returns the welcome.
func Dial(ctx context.Context, address string, hello protocol.Hello) (*websocket.Conn, protocol.Welcome, error) {
	if err := CheckURL(address); err != nil {
		return nil, protocol.Welcome{}, err
	}
	parsed, _ := url.Parse(address)
	// Unlike the default dialer, this one does not send the token to a proxy.
	dialer := websocket.Dialer{
		HandshakeTimeout: protocol.HelloTimeout, ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10,
	}
	if fingerprint := parsed.Query().Get("fingerprint"); fingerprint != "" {
		dialer.TLSClientConfig = newPinnedTLSConfig(fingerprint)
	}
	//nolint:bodyclose // gorilla documents that the body needs no closing
	socket, httpResponse, err := dialer.DialContext(ctx, address, nil)
	if err != nil {
		err = explainDialError(err, httpResponse)
		return nil, protocol.Welcome{}, fmt.Errorf("cannot connect to the Core at %s: %w", parsed.Host, err)
	}
	socket.SetReadLimit(protocol.MaxDeltaBytes)
	_ = socket.SetReadDeadline(time.Now().Add(protocol.HelloTimeout))
	var welcome protocol.Welcome
	response, err := Exchange(socket, protocol.Encode(protocol.TypeHello, hello))
	if err == nil {
		err = response.Decode(&welcome)
	}
	isCompatible := protocol.IsCompatible(hello.ProtocolVersion, welcome.ProtocolVersion)
	if err == nil && (response.Type != protocol.TypeWelcome || !isCompatible) {
		err = fmt.Errorf("it sent %.40q of version %.40q, not a welcome of version %s",
			response.Type, welcome.ProtocolVersion, hello.ProtocolVersion)
	}
	if err != nil {
		_ = socket.Close()
		return nil, welcome, fmt.Errorf("the handshake with the Core at %s failed: %w", parsed.Host, err)
	}
	_ = socket.SetReadDeadline(time.Time{})
	return socket, welcome, nil
}

// Exchange sends a text frame and returns the next message. An error message is returned as a *protocol.Error.
func Exchange(socket *websocket.Conn, frame []byte) (protocol.Message, error) {
	if err := socket.WriteMessage(websocket.TextMessage, frame); err != nil {
		return protocol.Message{}, err
	}
	_, frame, err := socket.ReadMessage()
	if err != nil {
		return protocol.Message{}, err
	}
	response, err := protocol.Parse(frame)
	if err == nil && response.Type == protocol.TypeError {
		protocolError := new(protocol.Error)
		err = response.Decode(protocolError)
		if err == nil {
			err = protocolError
		}
	}
	return response, err
}

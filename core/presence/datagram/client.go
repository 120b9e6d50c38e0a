package datagram

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/presence"
)

// helloRetryDelays separate the empty packets that are sent until the relay responds. The last delay repeats.
var helloRetryDelays = []time.Duration{
	100 * time.Millisecond, 200 * time.Millisecond, 400 * time.Millisecond, time.Second, 3 * time.Second,
}

// Client is one participant's end. Where UDP is blocked it receives no cursors.
type Client struct {
	socket    net.Conn
	startTime time.Time
	done      chan struct{}

	mu           sync.Mutex
	packetCipher *packetCipher
	sender       presence.Sender
	others       map[presence.ID]*presence.Interpolator
}

// Dial joins the relay at that address.
func Dial(relay netip.AddrPort, id presence.ID, key Key) (*Client, error) {
	socket, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(relay))
	if err != nil {
		return nil, err
	}
	return newClient(socket, id, key), nil
}

func newClient(socket net.Conn, id presence.ID, key Key) *Client {
	c := &Client{
		socket: socket, startTime: time.Now(), done: make(chan struct{}),
		packetCipher: newPacketCipher(id, key, toCore), others: map[presence.ID]*presence.Interpolator{},
	}
	go c.receiveDatagrams()
	return c
}

func (c *Client) receiveDatagrams() {
	defer close(c.done)
	datagram, delays := make([]byte, maxDatagramBytes+1), helloRetryDelays
	for err := os.ErrDeadlineExceeded; !errors.Is(err, net.ErrClosed); {
		if errors.Is(err, os.ErrDeadlineExceeded) {
			c.sendHello()
			_ = c.socket.SetReadDeadline(time.Now().Add(delays[0]))
			delays = delays[min(1, len(delays)-1):]
		}
		var size int
		size, err = c.socket.Read(datagram)
		if err == nil && c.handleDatagram(datagram[:size]) {
			_ = c.socket.SetReadDeadline(time.Time{})
		}
	}
}

func (c *Client) sendHello() {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = c.socket.Write(c.packetCipher.encrypt(nil))
}

func (c *Client) handleDatagram(datagram []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	cursors, ok := c.packetCipher.decrypt(datagram)
	for i := 0; ok && i < len(cursors); i++ {
		id := cursors[i].ID
		if c.others[id] == nil {
			c.others[id] = &presence.Interpolator{}
		}
		c.others[id].Add(cursors[i], time.Since(c.startTime))
	}
	return ok
}

// Point sets the local cursor. Call it at every frame, moved or not.
func (c *Client) Point(point geom.Vec3, isVisible bool, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	sample, isDue := c.sender.Observe(point, isVisible, now.Sub(c.startTime))
	if isDue {
		_, _ = c.socket.Write(c.packetCipher.encrypt([]presence.Cursor{sample})) // any datagram may be lost
	}
}

// Cursor returns where another participant points, if anywhere.
func (c *Client) Cursor(id presence.ID, now time.Time) (point geom.Vec3, isVisible bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if other := c.others[id]; other != nil {
		return other.At(now.Sub(c.startTime))
	}
	return geom.Vec3{}, false
}

// Forget drops the cursors of participants that have left.
func (c *Client) Forget(ids ...presence.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		delete(c.others, id)
	}
}

// Close closes the socket and waits for its reader.
func (c *Client) Close() {
	_ = c.socket.Close()
	<-c.done
}

package datagram

import (
	"bytes"
	"math"
	"net"
	"net/netip"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/presence"
	"github.com/sequa-engine/sequa/internal/testkit"
)

type memoryDatagram struct {
	data   []byte
	source netip.AddrPort
}

// memorySocket is a UDP socket of a memoryNetwork. It is a packetSocket, and a net.Conn connected to relayAddress.
type memorySocket struct {
	net.Conn // the methods that are never called
	network  memoryNetwork
	address  netip.AddrPort
	incoming chan memoryDatagram
	closed   chan struct{}
	deadline time.Time
	// isLossy drops a tenth of the datagrams in both directions, and delays each by up to 30 ms, which reorders them.
	isLossy bool
	random  testkit.Random
}

// memoryNetwork runs on the fake clock of package synctest, which real sockets cannot.
type memoryNetwork map[netip.AddrPort]*memorySocket

var relayAddress = netip.AddrPortFrom(anyPort.Addr(), 1)

func (n memoryNetwork) addSocket(isLossy bool) *memorySocket {
	socket := &memorySocket{
		network: n, address: netip.AddrPortFrom(anyPort.Addr(), uint16(len(n)+1)), isLossy: isLossy,
		incoming: make(chan memoryDatagram, 1000), closed: make(chan struct{}), random: testkit.NewRandom(7),
	}
	n[socket.address] = socket
	return socket
}

func (s *memorySocket) WriteToUDPAddrPort(data []byte, address netip.AddrPort) (int, error) {
	datagram, destination := memoryDatagram{bytes.Clone(data), s.address}, s.network[address]
	delay := time.Microsecond // orders the delivery after everything else that happens at this instant
	if s.isLossy || destination.isLossy {
		delay += time.Duration(s.random.Int64N(int64(30 * time.Millisecond)))
		if s.random.IntN(10) == 0 {
			return len(data), nil
		}
	}
	time.AfterFunc(delay, func() { destination.incoming <- datagram })
	return len(data), nil
}

func (s *memorySocket) ReadFromUDPAddrPort(buffer []byte) (int, netip.AddrPort, error) {
	var expired <-chan time.Time
	if !s.deadline.IsZero() {
		expired = time.After(time.Until(s.deadline))
	}
	select {
	case datagram := <-s.incoming:
		return copy(buffer, datagram.data), datagram.source, nil
	case <-expired:
		return 0, netip.AddrPort{}, os.ErrDeadlineExceeded
	case <-s.closed:
		return 0, netip.AddrPort{}, net.ErrClosed
	}
}

func (s *memorySocket) Write(data []byte) (int, error) {
	return s.WriteToUDPAddrPort(data, relayAddress)
}

func (s *memorySocket) Read(buffer []byte) (int, error) {
	size, _, err := s.ReadFromUDPAddrPort(buffer)
	return size, err
}

func (s *memorySocket) SetReadDeadline(deadline time.Time) error {
	s.deadline = deadline
	return nil
}

func (s *memorySocket) Close() error {
	close(s.closed)
	return nil
}

// observation is the point that a client displayed, and the linear interpolation of the same samples.
type observation struct {
	at                time.Duration
	displayed, linear geom.Vec3
}

func observeOverLossyLink(t *testing.T, path func(time.Duration) geom.Vec3) (observations []observation) {
	synctest.Test(t, func(t *testing.T) { observations = recordObservations(t, path) })
	return observations
}

func recordObservations(t *testing.T, path func(time.Duration) geom.Vec3) (observations []observation) {
	network := memoryNetwork{}
	relaySocket := network.addSocket(false)
	pointerSocket, watcherSocket := network.addSocket(false), network.addSocket(true)
	relay := newRelay(relaySocket)
	defer relay.Close()
	id, key := relay.AddParticipant()
	pointer := newClient(pointerSocket, id, key)
	defer pointer.Close()
	watcherID, key := relay.AddParticipant()
	const beforeWrap = 1<<16 - 100
	relay.mu.Lock()
	outgoing := relay.participants[watcherID]
	outgoing.sequence = beforeWrap
	relay.mu.Unlock()
	watcher := newClient(watcherSocket, watcherID, key)
	defer watcher.Close()

	for len(observations) < 2500 {
		time.Sleep(time.Millisecond)
		synctest.Wait()
		now := time.Now()
		pointer.Point(path(now.Sub(pointer.startTime)), true, now)
		displayed, ok := watcher.Cursor(id, now)
		if !ok {
			continue
		}
		watcher.mu.Lock()
		at, track := watcher.others[id].Inspect()
		if next := slices.IndexFunc(track, func(c presence.Cursor) bool { return c.At > at }); next > 2 {
			from, to := track[next-1], track[next]
			linear := from.Point.Lerp(to.Point, float32(at-from.At)/float32(to.At-from.At))
			observations = append(observations, observation{at, displayed, linear})
		} else if next < 0 && len(track) > 2 {
			observations = append(observations, observation{at, displayed, track[len(track)-1].Point})
		}
		watcher.mu.Unlock()
	}
	relay.mu.Lock()
	defer relay.mu.Unlock()
	if outgoing.sequence >= beforeWrap {
		t.Errorf("sequence number = %d, expected it to have wrapped", outgoing.sequence)
	}
	return observations
}

// computeMeanErrors returns the mean distances from the path of the displayed and the linear points.
func computeMeanErrors(
	t *testing.T, observations []observation, path func(time.Duration) geom.Vec3,
) (actual, linear float32) {
	for _, s := range observations {
		actual += s.displayed.Sub(path(s.at)).Len() / float32(len(observations))
		linear += s.linear.Sub(path(s.at)).Len() / float32(len(observations))
	}
	t.Logf("mean error %.2f mm; linear %.2f mm; ratio %.2f", 1000*actual, 1000*linear, actual/linear)
	return actual, linear
}

func TestOnALossyLinkACircleIsFollowedTwiceAsCloselyAsByStraightLines(t *testing.T) {
	circle := func(at time.Duration) geom.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * at.Seconds())
		return geom.V(float32(cos), 0, float32(sin))
	}
	observations := observeOverLossyLink(t, circle)
	for i := 1; i < len(observations); i++ {
		a, b := observations[i-1].displayed, observations[i].displayed
		if a.Cross(b).Y > 1e-4 || geom.Abs(b.Len()-1) > 0.25 {
			t.Fatalf("the cursor moved from %v to %v, expected it to advance along the path", a, b)
		}
	}
	if actual, linear := computeMeanErrors(t, observations, circle); actual > linear/2 {
		t.Errorf("mean error = %v, expected at most half of the linear error %v", actual, linear)
	}
}

func TestOnALossyLinkAZigzagNeverReversesOrOvershoots(t *testing.T) {
	zigzag := func(at time.Duration) geom.Vec3 {
		return geom.V(float32(at.Seconds()), 0, float32(math.Abs(math.Mod(4*at.Seconds(), 2)-1)))
	}
	observations := observeOverLossyLink(t, zigzag)
	for i := 1; i < len(observations); i++ {
		a, b := observations[i-1].displayed, observations[i].displayed
		if b.X < a.X-1e-4 || geom.Abs(b.Z-0.5) > 1 {
			t.Fatalf("the cursor moved from %v to %v, expected it to advance along the path", a, b)
		}
	}
	computeMeanErrors(t, observations, zigzag)
}

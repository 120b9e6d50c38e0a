package datagram

import (
	"bytes"
	"encoding/binary"
	"net"
	"net/netip"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/presence"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var anyPort = netip.MustParseAddrPort("127.0.0.1:0")

func startRelay(t *testing.T) (*Relay, netip.AddrPort) {
	relay := testkit.Must(Listen(anyPort))
	t.Cleanup(relay.Close)
	return relay, netip.AddrPortFrom(anyPort.Addr(), uint16(relay.Port()))
}

// rawClient is a participant whose datagrams the test builds and reads itself.
type rawClient struct {
	*packetCipher
	socket *net.UDPConn
}

func dialRawClient(t *testing.T, address netip.AddrPort, id presence.ID, key Key) rawClient {
	socket := testkit.Must(net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(address)))
	t.Cleanup(func() { _ = socket.Close() })
	return rawClient{newPacketCipher(id, key, toCore), socket}
}

func joinRelay(t *testing.T, relay *Relay, address netip.AddrPort) rawClient {
	id, key := relay.AddParticipant()
	b := dialRawClient(t, address, id, key)
	b.send(b.encrypt(nil))
	b.readCursors()
	return b
}

func (b rawClient) send(datagram []byte) { testkit.Must(b.socket.Write(datagram)) }

func (b rawClient) encodeCursor(x float32) []byte {
	return b.encrypt([]presence.Cursor{{ID: 999, At: time.Duration(b.sentCount), Point: geom.V(x, 0, 0)}})
}

func (b rawClient) readDatagram(timeout time.Duration) []byte {
	datagram := make([]byte, 2000)
	testkit.Check(b.socket.SetReadDeadline(time.Now().Add(timeout)))
	size, _ := b.socket.Read(datagram)
	return datagram[:size]
}

func (b rawClient) readCursors() []presence.Cursor {
	cursors, ok := b.decrypt(b.readDatagram(testkit.DefaultTimeout))
	if !ok {
		panic("no valid datagram arrived")
	}
	return cursors
}

func TestBadDatagramsAreDroppedAndNeverAnswered(t *testing.T) {
	relay, address := startRelay(t)
	sender, observer := joinRelay(t, relay, address), joinRelay(t, relay, address)
	removed := joinRelay(t, relay, address)
	relay.RemoveParticipant(removed.id)
	first := sender.encodeCursor(1)
	sender.send(first)
	if actual := observer.readCursors(); len(actual) != 1 || actual[0].ID != sender.id || actual[0].Point.X != 1 {
		t.Fatalf("cursors = %v, expected the sender's at x = 1", actual)
	}

	unauthenticated := dialRawClient(t, address, sender.id, Key{})
	unauthenticated.sentCount = 99
	corrupted := sender.encodeCursor(2)
	corrupted[headerBytes+20] ^= 1
	encryptRaw := func(plain []byte) []byte {
		header := sender.encrypt(nil)[:headerBytes]
		return append(header, sender.cipher.Seal(nil, buildNonce(toCore, header[2:]), plain, header)...)
	}
	for _, datagram := range [][]byte{
		first, unauthenticated.encodeCursor(3), corrupted, removed.encodeCursor(4), {},
		first[:headerBytes], append(sender.encodeCursor(5), make([]byte, 9000)...),
		encryptRaw([]byte("not a packet")), sender.encrypt(make([]presence.Cursor, 2)),
		binary.LittleEndian.AppendUint16(bytes.Clone(first[2:]), 77),
		newPacketCipher(observer.id, Key{}, fromCore).encrypt(nil),
	} {
		unauthenticated.send(datagram)
	}
	// The relay handles datagrams in order, so the response to this one follows any effect of those above.
	sender.send(sender.encodeCursor(6))
	if actual := observer.readCursors(); len(actual) != 1 || actual[0].Point.X != 6 {
		t.Fatalf("cursors = %v, expected only the sender's at x = 6", actual)
	}
	for _, client := range []rawClient{unauthenticated, removed} {
		if response := client.readDatagram(20 * time.Millisecond); len(response) > 0 {
			t.Errorf("participant %d received %d bytes, expected no response", client.id, len(response))
		}
	}
}

func TestEveryCursorIsDeliveredInTheFewestPackets(t *testing.T) {
	for _, count := range []int{5, 100} {
		relay, address := startRelay(t)
		for range count {
			other := joinRelay(t, relay, address)
			other.send(other.encodeCursor(float32(other.id)))
		}
		id, key := relay.AddParticipant()
		last, seen, packetCount := dialRawClient(t, address, id, key), map[presence.ID]bool{}, 0
		for last.send(last.encodeCursor(0)); len(seen) < count; packetCount++ {
			for _, cursor := range last.readCursors() {
				seen[cursor.ID] = true
				if cursor.Point.X != float32(cursor.ID) || cursor.ID == id {
					t.Fatalf("cursor = %+v, expected another participant's, with x equal to its ID", cursor)
				}
			}
		}
		if expected := (count + presence.MaxCursors - 1) / presence.MaxCursors; packetCount != expected {
			t.Errorf("%d cursors took %d packets, expected %d", count, packetCount, expected)
		}
	}
}

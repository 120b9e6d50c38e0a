package datagram_test

import (
	"log"
	"net/netip"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/presence/datagram"
)

// A Core runs the relay, and sends each client its ID and key over the WebSocket.
func Example() {
	loopback := netip.MustParseAddr("127.0.0.1")
	relay, err := datagram.Listen(netip.AddrPortFrom(loopback, 0))
	if err != nil {
		log.Fatal(err)
	}
	defer relay.Close()
	id, key := relay.AddParticipant()

	client, err := datagram.Dial(netip.AddrPortFrom(loopback, uint16(relay.Port())), id, key)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	client.Point(geom.V(1, 0, -3), true, time.Now())
}

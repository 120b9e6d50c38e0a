package datagram

import (
	"cmp"
	"crypto/rand"
	"errors"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/presence"
)

type participant struct {
	*packetCipher
	address    netip.AddrPort // unknown until it proves its key
	cursor     presence.Cursor
	version    uint64 // of its cursor; 0 while it has none
	deliveries map[presence.ID]delivery
	// needsAcknowledgment means that it is sent a packet even if no cursor has changed.
	needsAcknowledgment bool
}

// delivery records which version of a cursor was last sent to a participant, and in which packet.
type delivery struct{ version, packet uint64 }

// packetSocket is the part of *net.UDPConn that a relay uses.
type packetSocket interface {
	ReadFromUDPAddrPort(buffer []byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort(datagram []byte, address netip.AddrPort) (int, error)
	LocalAddr() net.Addr
	Close() error
}

// Relay passes each participant's cursor to all the others.
type Relay struct {
	socket     packetSocket
	changed    chan struct{}
	goroutines sync.WaitGroup

	mu           sync.Mutex
	participants map[presence.ID]*participant
	lastID       presence.ID
}

// Listen starts a relay at that address or, if its port is taken, at another port.
func Listen(address netip.AddrPort) (*Relay, error) {
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
	if err != nil {
		socket, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(address.Addr(), 0)))
	}
	if err != nil {
		return nil, err
	}
	return newRelay(socket), nil
}

func newRelay(socket packetSocket) *Relay {
	r := &Relay{socket: socket, changed: make(chan struct{}, 1), participants: map[presence.ID]*participant{}}
	r.goroutines.Go(r.receiveDatagrams)
	r.goroutines.Go(func() {
		for range r.changed {
			for hasBacklog := true; hasBacklog; time.Sleep(presence.Interval) {
				hasBacklog = r.sendUpdates()
			}
		}
	})
	return r
}

// Port returns the UDP port.
func (r *Relay) Port() int { return r.socket.LocalAddr().(*net.UDPAddr).Port }

// AddParticipant adds a participant, who must receive the key over a private channel.
func (r *Relay) AddParticipant() (presence.ID, Key) {
	var key Key
	_, _ = rand.Read(key[:]) // documented never to fail
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastID++
	for r.lastID == 0 || r.participants[r.lastID] != nil {
		r.lastID++
	}
	r.participants[r.lastID] = &participant{
		packetCipher: newPacketCipher(r.lastID, key, fromCore), deliveries: map[presence.ID]delivery{},
	}
	return r.lastID, key
}

// RemoveParticipant removes a participant, and revokes its key.
func (r *Relay) RemoveParticipant(id presence.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.participants, id)
	for _, other := range r.participants {
		delete(other.deliveries, id)
	}
}

// Close stops the relay.
func (r *Relay) Close() {
	_ = r.socket.Close()
	r.goroutines.Wait()
}

func (r *Relay) receiveDatagrams() {
	defer close(r.changed)
	for datagram := make([]byte, maxDatagramBytes+1); ; {
		size, from, err := r.socket.ReadFromUDPAddrPort(datagram)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil && r.handleDatagram(datagram[:size], from) {
			select {
			case r.changed <- struct{}{}:
			default:
			}
		}
	}
}

func (r *Relay) handleDatagram(datagram []byte, from netip.AddrPort) bool {
	id, _ := parseSenderID(datagram)
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.participants[id]
	if p == nil {
		return false
	}
	cursors, ok := p.decrypt(datagram)
	if !ok || len(cursors) > 1 {
		return false
	}
	p.address = from
	if len(cursors) == 0 {
		p.needsAcknowledgment = true
		clear(p.deliveries)
		return true
	}
	p.cursor, p.version = cursors[0], p.version+1
	p.cursor.ID = id // Overwrite the packet's ID with the authenticated participant ID.
	return true
}

// sendUpdates sends one packet to each participant with undelivered cursors, and reports whether any did not fit.
func (r *Relay) sendUpdates() (hasBacklog bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	withCursor := slices.DeleteFunc(slices.Collect(maps.Values(r.participants)), func(p *participant) bool {
		return p.version == 0
	})
	for _, p := range r.participants {
		others := slices.DeleteFunc(slices.Clone(withCursor), func(other *participant) bool { return other == p })
		isUndelivered := func(other *participant) bool { return p.deliveries[other.id].version != other.version }
		if !p.address.IsValid() || !p.needsAcknowledgment && !slices.ContainsFunc(others, isUndelivered) {
			continue
		}
		if len(others) > presence.MaxCursors { // the least recently delivered go first
			slices.SortFunc(others, func(a, b *participant) int {
				return cmp.Compare(p.deliveries[a.id].packet, p.deliveries[b.id].packet)
			})
			hasBacklog = hasBacklog || slices.ContainsFunc(others[presence.MaxCursors:], isUndelivered)
			others = others[:presence.MaxCursors]
		}
		cursors := make([]presence.Cursor, len(others))
		for i, other := range others {
			cursors[i], p.deliveries[other.id] = other.cursor, delivery{other.version, p.sentCount + 1}
		}
		p.needsAcknowledgment = false
		_, _ = r.socket.WriteToUDPAddrPort(p.encrypt(cursors), p.address) // any datagram may be lost
	}
	return hasBacklog
}

// Package presencehub tracks the clients that share cursors, and runs their UDP relay.
package presencehub

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sequa-engine/sequa/core/internal/stream"
	"github.com/sequa-engine/sequa/core/presence"
	"github.com/sequa-engine/sequa/core/presence/datagram"
	"github.com/sequa-engine/sequa/core/protocol"
)

// cursorColors are light enough for dark text.
var cursorColors = [][3]int{
	{255, 170, 40}, {70, 200, 255}, {255, 120, 190}, {130, 230, 90},
	{190, 160, 255}, {255, 240, 90}, {80, 230, 200}, {255, 130, 110},
}

// Hub is the set of clients that share cursors. Its relay starts with the first member.
type Hub struct {
	address netip.AddrPort

	mu      sync.Mutex
	relay   *datagram.Relay
	members []*Member
}

// New returns an empty hub whose relay will listen at address.
func New(address netip.AddrPort) *Hub { return &Hub{address: address} }

// Member is one client in a hub.
type Member struct {
	protocol.Person
	peer *stream.Peer // nil until Subscribe
}

func sanitizeName(name string) string {
	printable := slices.DeleteFunc([]rune(name), func(r rune) bool { return !unicode.IsGraphic(r) })
	return cmp.Or(strings.TrimSpace(string(printable[:min(len(printable), protocol.MaxNameLength)])), "someone")
}

// AddMember returns the new member and its relay credentials, or nil if the relay cannot listen.
func (h *Hub) AddMember(name string) (*Member, *protocol.Presence) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.relay == nil {
		relay, err := datagram.Listen(h.address)
		if err != nil {
			return nil, nil
		}
		h.relay = relay
	}
	id, key := h.relay.AddParticipant()
	color := cursorColors[int(id)%len(cursorColors)]
	for _, candidate := range slices.Backward(cursorColors) {
		if !slices.ContainsFunc(h.members, func(m *Member) bool { return m.Color == candidate }) {
			color = candidate
		}
	}
	member := &Member{ID: uint16(id), Name: sanitizeName(name), Color: color}
	h.members = append(h.members, member)
	return member, &protocol.Presence{Port: uint16(h.relay.Port()), ID: uint16(id), Key: key}
}

// Subscribe sends the member list to peer, now and after each change.
func (h *Hub) Subscribe(m *Member, peer *stream.Peer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	m.peer = peer
	h.broadcastMembers()
}

// RemoveMember removes a member and revokes its key.
func (h *Hub) RemoveMember(m *Member) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.relay.RemoveParticipant(presence.ID(m.ID))
	h.members = slices.DeleteFunc(h.members, func(other *Member) bool { return other == m })
	h.broadcastMembers()
}

func (h *Hub) broadcastMembers() {
	var people protocol.People
	for _, m := range h.members {
		people.People = append(people.People, m.Person)
	}
	message := protocol.Encode(protocol.TypePeople, people)
	for _, m := range h.members {
		if m.peer != nil {
			m.peer.SendLatest(protocol.TypePeople, message)
		}
	}
}

// Close stops the relay.
func (h *Hub) Close() {
	if h.relay != nil {
		h.relay.Close()
	}
}

// Package remotecursor shows where other users point in the scene, and sends them where this user points.
package remotecursor

import (
	"image"
	"net/netip"
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/presence"
	"github.com/sequa-engine/sequa/core/presence/datagram"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/client"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/viewer"
)

type participant struct {
	id     presence.ID
	cursor viewer.Cursor
}

// Tracker exchanges cursor positions with the other participants. It is for one goroutine.
type Tracker struct {
	core      *client.Client
	datagrams *datagram.Client
	others    []participant
	badges    []adapter.Badge
	picker    picker
}

// Join returns nil if the Core offers this client no presence, or is unreachable by UDP.
func Join(core *client.Client) *Tracker {
	offer := core.Welcome.Presence
	if offer == nil {
		return nil
	}
	datagrams, err := datagram.Dial(netip.AddrPortFrom(core.Host(), offer.Port), presence.ID(offer.ID), offer.Key)
	if err != nil {
		return nil
	}
	return &Tracker{core: core, datagrams: datagrams}
}

// Close stops sending this user's cursor.
func (t *Tracker) Close() { t.datagrams.Close() }

// IsAlone reports whether there is no other participant. t may be nil.
func (t *Tracker) IsAlone() bool { return t == nil || len(t.others) == 0 }

// HandleMessage takes a message from the Core, and ignores all but the list of participants.
func (t *Tracker) HandleMessage(message protocol.Message) {
	var list protocol.People
	if message.Type != protocol.TypePeople || message.Decode(&list) != nil {
		return
	}
	for _, other := range t.others {
		isOther := func(person protocol.Person) bool { return presence.ID(person.ID) == other.id }
		if !slices.ContainsFunc(list.People, isOther) {
			t.datagrams.Forget(other.id)
		}
	}
	t.others = t.others[:0]
	for _, person := range list.People {
		if person.ID != t.core.Welcome.Presence.ID {
			cursor := viewer.NewCursor(person.Name, person.Color)
			t.others = append(t.others, participant{presence.ID(person.ID), cursor})
		}
	}
}

// Update sends the point of the scene under pointer. It returns the others' cursors, valid until the next call.
func (t *Tracker) Update(pointer adapter.Pointer, camera scene.Camera, now time.Time) []adapter.Badge {
	t.badges = t.badges[:0]
	if t.IsAlone() || !(pointer.Width >= 1 && pointer.Height >= 1) {
		return nil
	}
	if pointer.Camera != (scene.Camera{}) {
		camera = pointer.Camera
	}
	imageSize := image.Pt(int(pointer.Width), int(pointer.Height))
	view, point, found := drawlist.NewView(camera, imageSize.X, imageSize.Y), geom.Vec3{}, false
	if pointer.Inside() {
		t.core.ReadScene(func(state *scene.State, assets *asset.Library) {
			point, found = t.picker.pickPoint(state.Objects(), assets, &view, pointer.X+0.5, pointer.Y+0.5)
		})
	}
	t.datagrams.Point(point, found, now)
	for _, other := range t.others {
		point, isShown := t.datagrams.Cursor(other.id, now)
		if x, y, isVisible := view.Project(point); isShown && isVisible {
			t.badges = append(t.badges, other.cursor.At(image.Pt(int(x), int(y)), imageSize))
		}
	}
	return t.badges
}

package ipc

import (
	"encoding/binary"
	"slices"

	"github.com/sequa-engine/sequa/render/adapter"
)

type badgeHeader struct{ X, Y, Width, Height int32 }

// EncodeBadges returns a message part that holds the non-empty images.
func EncodeBadges(badges ...adapter.Badge) (part []byte) {
	for _, badge := range badges {
		if len(badge.Data) > 0 {
			header := badgeHeader{int32(badge.X), int32(badge.Y), int32(badge.Width), int32(badge.Height)}
			part, _ = binary.Append(part, binary.LittleEndian, header) // the type has a fixed size
			part = append(part, badge.Data...)
		}
	}
	return part
}

// DecodeBadges reads the result of EncodeBadges, and shares its memory.
func DecodeBadges(part []byte) (badges []adapter.Badge) {
	for len(part) > 0 {
		var header badgeHeader
		start, _ := binary.Decode(part, binary.LittleEndian, &header)
		end := start + 4*int(header.Width*header.Height)
		badges = append(badges, adapter.Badge{
			X: int(header.X), Y: int(header.Y), Width: int(header.Width), Height: int(header.Height),
			Data: part[start:end],
		})
		part = part[end:]
	}
	return badges
}

// OverlayTracker detects when a frame's overlay or badges differ from the previous frame's.
type OverlayTracker struct {
	overlayVersion uint32
	badges         []adapter.Badge
}

// BuildRequest returns the request for a frame, and the parts for its overlay and badges if they changed.
func (t *OverlayTracker) BuildRequest(frame adapter.Frame) (request Request, overlay, badges []byte) {
	request = Request{
		Tick: frame.Tick, Skip: frame.Skip, Golden: frame.Golden, CapturesPointer: frame.Window.CapturesPointer,
		HasNewOverlay: frame.OverlayVersion != t.overlayVersion,
		HasNewBadges:  !slices.EqualFunc(frame.Badges, t.badges, adapter.Badge.Same),
	}
	copy(request.Title[:], frame.Window.Title)
	t.overlayVersion, t.badges = frame.OverlayVersion, append(t.badges[:0], frame.Badges...)
	if request.HasNewOverlay {
		overlay = EncodeBadges(adapter.Badge{Image: frame.Overlay})
	}
	if request.HasNewBadges {
		badges = EncodeBadges(frame.Badges...)
	}
	return request, overlay, badges
}

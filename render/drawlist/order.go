package drawlist

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
)

type idEntry struct {
	id    scene.ID
	index int
}

// idOrder visits objects by ID. Their stored order depends on the history of a scene, and would decide which of two
// coplanar surfaces is visible.
type idOrder struct {
	entries, added []idEntry
	ids            []scene.ID // by index, at the last update
}

// update returns the objects' indices in order of ID. It sorts only the objects that changed index since the last call.
func (o *idOrder) update(objects []scene.Object) []idEntry {
	o.added = o.added[:0]
	for index := range objects {
		if id := objects[index].ID; index >= len(o.ids) || o.ids[index] != id {
			o.added = append(o.added, idEntry{id, index})
		}
	}
	if len(o.added) == 0 && len(objects) == len(o.ids) {
		return o.entries
	}
	o.ids = slices.Grow(o.ids, max(len(objects)-len(o.ids), 0))[:len(objects)]
	for _, entry := range o.added {
		o.ids[entry.index] = entry.id
	}
	o.entries = slices.DeleteFunc(o.entries, func(entry idEntry) bool {
		return entry.index >= len(o.ids) || o.ids[entry.index] != entry.id
	})
	slices.SortFunc(o.added, func(a, b idEntry) int { return cmp.Compare(a.id, b.id) })
	// Merging from the end needs no second buffer.
	kept, added := len(o.entries)-1, len(o.added)-1
	o.entries = append(o.entries, o.added...)
	for added >= 0 {
		if kept >= 0 && o.entries[kept].id > o.added[added].id {
			o.entries[kept+added+1] = o.entries[kept]
			kept--
		} else {
			o.entries[kept+added+1] = o.added[added]
			added--
		}
	}
	return o.entries
}

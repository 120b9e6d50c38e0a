package sim

import (
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// nearIndex holds the Bounds of every object, including those with no collider.
type nearIndex struct {
	tree       collision.Tree[*nearEntry]
	entries    map[scene.ID]*nearEntry
	candidates []*nearEntry
}

type nearEntry struct {
	id     scene.ID
	bounds geom.Bounds
	proxy  collision.Proxy
}

// Near appends to ids the objects whose Bounds overlap area, in order of ID.
func (w *World) Near(ids []scene.ID, area geom.Bounds) []scene.ID {
	if w.collision.near == nil {
		objects := w.tracker.State().Objects()
		w.collision.near = &nearIndex{entries: make(map[scene.ID]*nearEntry, len(objects))}
		for i := range objects {
			w.syncBounds(&objects[i])
		}
	}
	index, firstIndex := w.collision.near, len(ids)
	index.candidates = index.tree.AppendOverlaps(index.candidates[:0], area)
	for _, entry := range index.candidates {
		if entry.bounds.Overlaps(area) {
			ids = append(ids, entry.id)
		}
	}
	slices.Sort(ids[firstIndex:])
	return ids
}

func (w *World) syncBounds(object *scene.Object) {
	index := w.collision.near
	if index == nil {
		return
	}
	bounds := w.computeBounds(object)
	if entry := index.entries[object.ID]; entry != nil {
		entry.bounds = bounds
		index.tree.Move(entry.proxy, bounds)
		return
	}
	entry := &nearEntry{id: object.ID, bounds: bounds}
	entry.proxy, index.entries[object.ID] = index.tree.Insert(bounds, entry), entry
}

func (n *nearIndex) remove(id scene.ID) {
	if entry := n.entries[id]; entry != nil {
		n.tree.Remove(entry.proxy)
		delete(n.entries, id)
	}
}

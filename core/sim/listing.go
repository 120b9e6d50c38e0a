package sim

import (
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
)

// ListObjects appends to ids every object of the scene, in order of ID.
func (w *World) ListObjects(ids []scene.ID) []scene.ID {
	return w.appendMatchingIDs(ids, func(scene.ID) bool { return true })
}

// FindByTag appends to ids the objects that have a tag, in order of ID.
func (w *World) FindByTag(ids []scene.ID, tag string) []scene.ID {
	return w.appendMatchingIDs(ids, func(id scene.ID) bool { return w.HasTag(id, tag) })
}

// appendMatchingIDs sorts what it appends, since the scene's own order changes when a snapshot is restored.
func (w *World) appendMatchingIDs(ids []scene.ID, isMatch func(scene.ID) bool) []scene.ID {
	start, objects := len(ids), w.tracker.State().Objects()
	for index := range objects {
		if isMatch(objects[index].ID) {
			ids = append(ids, objects[index].ID)
		}
	}
	slices.Sort(ids[start:])
	return ids
}

// Events returns the events of this tick so far. The slice is valid until the next tick.
func (w *World) Events() []Event { return w.events }

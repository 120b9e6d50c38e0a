package scene

import (
	"errors"
	"fmt"
)

// Sketch is an immediate-mode scene: it is described in full each time, and computes the changes.
type Sketch struct {
	tracker *Tracker
	ids     map[string]ID
	drawn   map[ID]bool
	lastID  ID
	changes Batch
}

// NewSketch returns an empty scene with the default camera.
func NewSketch() *Sketch {
	return &Sketch{tracker: NewTracker(), ids: map[string]ID{}, drawn: map[ID]bool{}}
}

// State returns the scene for reading.
func (s *Sketch) State() *State { return s.tracker.State() }

// Add describes an object. The name identifies it from one Redraw to the next.
// A value that cannot be drawn, such as NaN, is a bug in the caller and panics.
func (s *Sketch) Add(name string, transform Transform, visual Visual) {
	label, id := Label{Name: name}, s.ids[name]
	err := errors.Join(label.Check(), transform.Check(), visual.Check())
	if err == nil && id == 0 {
		s.lastID++
		id, s.ids[name] = s.lastID, s.lastID
		err = s.tracker.Create(&Object{ID: id})
		s.tracker.SetLabel(id, label)
	}
	if err != nil {
		panic(fmt.Errorf("object %q: %w", name, err))
	}
	*s.tracker.Edit(id), s.drawn[id] = Object{id, transform, visual}, true
}

// SetCamera replaces the camera.
func (s *Sketch) SetCamera(camera Camera) {
	if err := camera.Check(); err != nil {
		panic(err)
	}
	s.tracker.SetCamera(camera)
}

// Redraw makes the scene what draw describes, and returns the changes, valid until the next call.
func (s *Sketch) Redraw(draw func(*Sketch)) Batch {
	clear(s.drawn)
	draw(s)
	for slot := len(s.State().objects) - 1; slot >= 0; slot-- {
		if id := s.State().objects[slot].ID; !s.drawn[id] {
			delete(s.ids, s.State().Label(id).Name)
			s.tracker.Destroy(id)
		}
	}
	s.changes = s.changes[:0]
	s.tracker.Flush(&s.changes)
	return s.changes
}

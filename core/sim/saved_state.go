package sim

import (
	"reflect"
	"unsafe"

	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
)

// SavedState is the whole state of a run, in memory. It holds only the objects that differ from a baseline that
// many states share, so saving and loading cost in proportion to those. Any Sim of the same Setup can load it,
// on any goroutine.
type SavedState struct {
	baseline *baseline
	tick     uint64
	fields   []byte
	objects  []savedObject
	globals  scene.Globals
	events   []Event // those of Start, which count with tick 1
}

// savedObject is an object with its label, or the absence of one.
type savedObject struct {
	scene.Object
	label  scene.Label
	exists bool
}

// baseline is the objects at the first SaveState on a level. It is immutable.
type baseline struct {
	level     *level.Level
	objects   []savedObject
	indexByID map[scene.ID]int
}

// divergence lists the objects that may differ from a baseline.
type divergence struct {
	baseline *baseline
	ids      []scene.ID
	// loadNumbers has an entry for each of ids: the number of the last LoadState whose state held that object.
	loadNumbers map[scene.ID]uint64
	loadCount   uint64
	pending     []*savedObject
	absent      []savedObject
}

// Tick returns the tick at which the state was saved.
func (s *SavedState) Tick() uint64 { return s.tick }

// SizeBytes estimates the memory that the state holds, apart from what it shares with others.
func (s *SavedState) SizeBytes() int {
	return int(unsafe.Sizeof(*s)) + cap(s.fields) + cap(s.objects)*int(unsafe.Sizeof(savedObject{}))
}

func newBaseline(w *World) *baseline {
	objects := w.tracker.State().Objects()
	b := &baseline{w.level, make([]savedObject, len(objects)), make(map[scene.ID]int, len(objects))}
	for index, object := range objects {
		b.objects[index], b.indexByID[object.ID] = savedObject{object, w.Label(object.ID), true}, index
	}
	return b
}

func (b *baseline) findObject(id scene.ID) *savedObject {
	if index, found := b.indexByID[id]; found {
		return &b.objects[index]
	}
	return nil
}

func (d *divergence) addChanges(changes scene.Batch) {
	if d.baseline == nil {
		return
	}
	for command := range changes.All() {
		if !command.Op().TargetsObject() {
			continue
		}
		if _, found := d.loadNumbers[command.ID()]; !found {
			d.ids, d.loadNumbers[command.ID()] = append(d.ids, command.ID()), 0
		}
	}
}

// useSharedBaseline is for a level that was loaded during a run. A search enters it on many branches, and a baseline
// for each would cost a copy of the level.
func (d *divergence) useSharedBaseline(w *World) {
	shared := level.Derive(w.level, func(*level.Level) *baseline { return newBaseline(w) })
	*d = divergence{baseline: shared, loadNumbers: map[scene.ID]uint64{}}
	for _, object := range w.tracker.State().Objects() {
		original := shared.findObject(object.ID)
		if original == nil || original.Object != object || !original.label.Equal(w.Label(object.ID)) {
			d.ids, d.loadNumbers[object.ID] = append(d.ids, object.ID), 0
		}
	}
	for index := range shared.objects {
		if id := shared.objects[index].ID; w.tracker.State().Object(id) == nil {
			d.ids, d.loadNumbers[id] = append(d.ids, id), 0
		}
	}
}

// SaveState overwrites destination with the current state, and reuses its memory.
func (s *Sim) SaveState(destination *SavedState) {
	w, d := s.world, &s.divergence
	if d.baseline == nil && s.hasBranched {
		d.useSharedBaseline(w)
	} else if d.baseline == nil {
		*d = divergence{baseline: newBaseline(w), loadNumbers: map[scene.ID]uint64{}}
	}
	s.hasBranched = true
	destination.baseline, destination.tick = d.baseline, s.Tick()
	destination.fields = append(destination.fields[:0], s.encodeFields()...)
	s.Scene().CopyGlobals(&destination.globals)
	destination.events = destination.events[:0]
	if s.Tick() == 0 {
		destination.events = append(destination.events, w.events...)
	}
	destination.objects = destination.objects[:0]
	if cap(destination.objects) == 0 {
		destination.objects = make([]savedObject, 0, len(d.ids))
	}
	remainingIDs := d.ids[:0]
	for _, id := range d.ids {
		current := savedObject{ID: id}
		if object := s.Scene().Object(id); object != nil {
			current = savedObject{*object, w.Label(id), true}
		} else if d.baseline.findObject(id) == nil { // spawned and destroyed since the baseline
			delete(d.loadNumbers, id)
			continue
		}
		remainingIDs, destination.objects = append(remainingIDs, id), append(destination.objects, current)
	}
	d.ids = remainingIDs
}

// LoadState continues the run from a saved state, even after a failure.
func (s *Sim) LoadState(source *SavedState) {
	d := &s.divergence
	s.hasBranched = true
	if d.baseline != source.baseline || s.failure != nil {
		s.loadBaseline(source.baseline)
	}
	w := s.world
	w.engine.bodies = nil // they must not react to the replacements
	w.replaceObjects(d.listReplacements(source))
	w.tracker.SetGlobals(&source.globals)
	w.events = append(w.events[:0], source.events...)
	w.engine = engineState{}
	reflect.ValueOf(s.game).Elem().Set(reflect.ValueOf(s.template).Elem()) // resets the fields that are not saved
	panicOnError(0, s.decoder.Decode(source.fields, &w.engine, s.game))
	w.findPhysics() // attaches the bodies before any object can change
	s.changes = s.changes[:0]
	w.tracker.Flush(&s.changes)
}

func (s *Sim) loadBaseline(b *baseline) {
	observeLevel := s.world.observeLevel
	s.world, s.failure = newWorld(engineState{}, b.level), nil
	s.world.observeLevel = observeLevel
	s.divergence = divergence{baseline: b, loadNumbers: map[scene.ID]uint64{}}
	for index := range b.objects {
		s.world.replaceObject(&b.objects[index])
	}
}

// listReplacements returns source's value for each object that may differ from it, and makes d describe source.
func (d *divergence) listReplacements(source *SavedState) []*savedObject {
	d.loadCount++
	d.pending, d.absent = d.pending[:0], d.absent[:0]
	for index := range source.objects {
		d.pending = append(d.pending, &source.objects[index])
		d.loadNumbers[source.objects[index].ID] = d.loadCount
	}
	for _, id := range d.ids {
		if d.loadNumbers[id] == d.loadCount {
			continue
		}
		delete(d.loadNumbers, id)
		original := d.baseline.findObject(id)
		if original == nil {
			d.absent = append(d.absent, savedObject{ID: id})
			original = &d.absent[len(d.absent)-1]
		}
		d.pending = append(d.pending, original)
	}
	d.ids = d.ids[:0]
	for index := range source.objects {
		d.ids = append(d.ids, source.objects[index].ID)
	}
	return d.pending
}

func (w *World) replaceObjects(replacements []*savedObject) {
	// A name may belong to another object in the saved state, so every stale name is released first.
	for _, saved := range replacements {
		if name := w.Label(saved.ID).Name; !saved.exists {
			w.Destroy(saved.ID)
		} else if name != "" && name != saved.label.Name {
			w.setLabel(saved.ID, scene.Label{})
		}
	}
	for _, saved := range replacements {
		if saved.exists {
			w.replaceObject(saved)
		}
	}
}

func (w *World) replaceObject(saved *savedObject) {
	if current := w.tracker.State().Object(saved.ID); current == nil {
		w.createObject(&saved.Object)
	} else {
		if current.Visual != saved.Visual {
			w.SetVisual(saved.ID, saved.Visual)
		}
		w.SetTransform(saved.ID, saved.Transform)
	}
	if !w.Label(saved.ID).Equal(saved.label) {
		w.setLabel(saved.ID, saved.label)
	}
}

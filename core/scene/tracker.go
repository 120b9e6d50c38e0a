package scene

// Tracker is a scene that records what changed since the last Flush, so that finding
// a tick's changes, and maintaining the checksum, cost in proportion to those changes.
type Tracker struct {
	state        *State
	slotRecords  []slotRecord
	dirtyRecords []dirtyRecord

	flushedCamera    Camera
	flushedVariables table[Value]
	flushedHUD       table[HUDElement]
	variablesDirty   bool
	hudDirty         bool

	isHashing     bool // objects are not hashed until a checksum is requested
	objectsHash   uint64
	variablesHash uint64
	hudHash       uint64
}

type slotRecord struct {
	dirtyNumber int    // 1 + the index in dirtyRecords, or 0
	hash        uint64 // this object's term of objectsHash
}

// dirtyRecord holds an object's value at the last Flush, and its created, destroyed and relabeled flags.
type dirtyRecord struct {
	before                        Object
	created, destroyed, relabeled bool
}

// NewTracker returns an empty scene with the default camera.
func NewTracker() *Tracker { return &Tracker{state: NewState(), flushedCamera: DefaultCamera()} }

// State returns the scene for reading. Change it only through the Tracker.
func (t *Tracker) State() *State { return t.state }

func (t *Tracker) markDirty(slot int) *dirtyRecord {
	record := &t.slotRecords[slot]
	if record.dirtyNumber == 0 {
		t.dirtyRecords = append(t.dirtyRecords, dirtyRecord{before: t.state.objects[slot]})
		record.dirtyNumber = len(t.dirtyRecords)
	}
	return &t.dirtyRecords[record.dirtyNumber-1]
}

// Create adds an object.
func (t *Tracker) Create(object *Object) error {
	_, isLive := t.state.findSlot(object.ID)
	if err := checkTarget(OpCreate, object.ID, isLive, len(t.slotRecords)); err != nil {
		return err
	}
	t.state.addObject(object)
	t.slotRecords = append(t.slotRecords, slotRecord{})
	t.markDirty(len(t.slotRecords) - 1).created = true
	return nil
}

// Edit returns an object to be modified immediately, or nil if there is none.
func (t *Tracker) Edit(id ID) *Object {
	slot, found := t.state.findSlot(id)
	if !found {
		return nil
	}
	t.markDirty(slot)
	return &t.state.objects[slot]
}

// Destroy removes an object, if it exists.
func (t *Tracker) Destroy(id ID) {
	slot, found := t.state.findSlot(id)
	if !found {
		return
	}
	t.markDirty(slot).destroyed = true
	t.objectsHash -= t.slotRecords[slot].hash
	t.hudDirty = true // the HUD's hash covers the names of the objects that it is attached to
	t.state.removeObject(slot)
	last := len(t.slotRecords) - 1
	t.slotRecords[slot] = t.slotRecords[last]
	t.slotRecords = t.slotRecords[:last]
}

// SetLabel replaces the label of an object, if it exists.
func (t *Tracker) SetLabel(id ID, label Label) {
	slot, found := t.state.findSlot(id)
	previous := t.state.labels[id]
	if found && !previous.Equal(label) {
		t.markDirty(slot).relabeled = true
		t.hudDirty = t.hudDirty || previous.Name != label.Name
		t.state.setLabel(id, label)
	}
}

// SetCamera replaces the camera.
func (t *Tracker) SetCamera(camera Camera) { t.state.camera = camera }

// SetVariable sets a variable, or removes it if value is the zero Value.
func (t *Tracker) SetVariable(name string, value Value) error {
	t.variablesDirty = true
	return t.state.setVariable(name, value)
}

// SetHUD sets a HUD element, or removes it if element is the zero HUDElement.
func (t *Tracker) SetHUD(name string, element HUDElement) error {
	t.hudDirty = true
	return t.state.setHUD(name, element)
}

// Flush appends the commands that turn the scene of the last Flush into this one.
// A value that was changed and changed back yields no command.
func (t *Tracker) Flush(batch *Batch) {
	if t.flushedCamera != t.state.camera {
		t.flushedCamera = t.state.camera
		batch.SetCamera(&t.flushedCamera)
	}
	for index := range t.dirtyRecords {
		record := &t.dirtyRecords[index]
		if !record.destroyed {
			t.flushObject(record, batch)
		} else if !record.created {
			batch.Destroy(record.before.ID)
		}
	}
	t.dirtyRecords = t.dirtyRecords[:0]
	if t.variablesDirty {
		t.flushedVariables.visitChanges(t.state.variables, batch.SetVariable)
		t.flushedVariables = append(t.flushedVariables[:0], t.state.variables...)
		t.variablesHash, t.variablesDirty = t.state.hashVariables(), false
	}
	if t.hudDirty {
		t.flushedHUD.visitChanges(t.state.hud, batch.SetHUD)
		t.flushedHUD = append(t.flushedHUD[:0], t.state.hud...)
		t.hudHash, t.hudDirty = t.state.hashHUD(), false
	}
}

func (t *Tracker) flushObject(record *dirtyRecord, batch *Batch) {
	id := record.before.ID
	slot, _ := t.state.findSlot(id)
	t.slotRecords[slot].dirtyNumber = 0
	if record.created {
		batch.Create(&t.state.objects[slot])
	} else {
		batch.appendChanges(&record.before, &t.state.objects[slot])
	}
	if record.relabeled {
		batch.SetLabel(id, t.state.labels[id])
	}
	if t.isHashing {
		t.rehashObject(slot)
	}
}

func (t *Tracker) rehashObject(slot int) {
	hash := t.state.hashObject(slot)
	t.objectsHash += hash - t.slotRecords[slot].hash
	t.slotRecords[slot].hash = hash
}

// Checksum returns what State.Checksum would, and must follow a Flush.
func (t *Tracker) Checksum() uint64 { return t.ChecksumWithoutVariables() + t.variablesHash }

// ChecksumWithoutVariables is Checksum as recordings of format 1 store it.
func (t *Tracker) ChecksumWithoutVariables() uint64 {
	if !t.isHashing {
		t.isHashing = true
		for slot := range t.slotRecords {
			t.rehashObject(slot)
		}
	}
	return t.objectsHash + hashCamera(&t.state.camera) + t.hudHash
}

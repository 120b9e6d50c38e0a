package scene

import (
	"fmt"
	"iter"
)

// State is a whole scene. Its zero value is not usable; call NewState.
// Even reading it moves an internal cursor, so it is for one goroutine at a time.
type State struct {
	objects   []Object // dense: the last object moves into a destroyed object's slot
	slots     map[ID]int
	labels    map[ID]Label
	camera    Camera
	variables table[Value]
	hud       table[HUDElement]
	cursor    int // the slot last looked up
}

// NewState returns an empty scene with the default camera.
func NewState() *State {
	return &State{slots: map[ID]int{}, labels: map[ID]Label{}, camera: DefaultCamera()}
}

// findSlot tries the slots at and after the last hit first, since games and deltas mostly visit objects in order.
func (s *State) findSlot(id ID) (slot int, found bool) {
	if next := s.cursor + 1; next < len(s.objects) && s.objects[next].ID == id {
		s.cursor = next
		return next, true
	}
	if s.cursor < len(s.objects) && s.objects[s.cursor].ID == id {
		return s.cursor, true
	}
	slot, found = s.slots[id]
	if found {
		s.cursor = slot
	}
	return slot, found
}

// Objects returns every object, valid until the next change. The order depends on
// the history of commands, so neither a game nor an image may depend on it.
func (s *State) Objects() []Object { return s.objects }

// Object returns the object with that ID, valid until the next change, or nil.
func (s *State) Object(id ID) *Object {
	slot, found := s.findSlot(id)
	if !found {
		return nil
	}
	return &s.objects[slot]
}

// Label returns an object's name and tags.
func (s *State) Label(id ID) Label { return s.labels[id] }

// Camera returns the scene's camera.
func (s *State) Camera() Camera { return s.camera }

// Variable returns a variable's value, which is the zero Value if it is not set.
func (s *State) Variable(name string) Value { return s.variables.get(name) }

// Variables iterates over the variables in order of name.
func (s *State) Variables() iter.Seq2[string, Value] { return s.variables.all() }

// HUDElement returns the element with that name, which is the zero HUDElement if there is none.
func (s *State) HUDElement(name string) HUDElement { return s.hud.get(name) }

// HUD iterates over the HUD elements in order of name.
func (s *State) HUD() iter.Seq2[string, HUDElement] { return s.hud.all() }

// Apply executes a batch, and skips unknown ops. It stops at the first command that names an
// unknown ID or creates a live one; Pending finds those without changing anything.
func (s *State) Apply(batch Batch) error {
	index := 0
	for command := range batch.All() {
		if err := s.applyCommand(command); err != nil {
			return fmt.Errorf("commands[%d]: %w", index, err)
		}
		index++
	}
	return nil
}

func (s *State) applyCommand(command Command) error {
	switch op := command.Op(); {
	case op.TargetsObject():
		return s.applyToObject(command)
	case op == OpCamera:
		s.camera = command.Camera()
	case op == OpVariable:
		return s.setVariable(command.Variable())
	case op == OpHUD:
		return s.setHUD(command.HUD())
	}
	return nil
}

func (s *State) applyToObject(command Command) error {
	op, id := command.Op(), command.ID()
	slot, isLive := s.findSlot(id)
	if !isLive || op == OpCreate {
		if err := checkTarget(op, id, isLive, len(s.objects)); err != nil {
			return err
		}
	}
	switch op {
	case OpCreate:
		s.addObject(&Object{id, command.Transform(), command.Visual()})
	case OpDestroy:
		s.removeObject(slot)
	case OpTransform:
		s.objects[slot].Transform = command.Transform()
	case OpVisual:
		s.objects[slot].Visual = command.Visual()
	case OpMesh:
		s.objects[slot].Visual = s.objects[slot].WithMeshOf(command)
	case OpLabel:
		s.setLabel(id, command.Label())
	}
	return nil
}

// checkTarget is the rule for which IDs a command may name.
func checkTarget(op Op, id ID, isLive bool, objectCount int) error {
	switch {
	case op == OpCreate && isLive:
		return fmt.Errorf("create: id %v is already in the scene", id)
	case op == OpCreate && objectCount >= MaxObjects:
		return fmt.Errorf("create: a scene holds at most %d objects", MaxObjects)
	case op != OpCreate && !isLive:
		return fmt.Errorf("%v: id %v is not in the scene", op, id)
	}
	return nil
}

func (s *State) addObject(object *Object) {
	s.slots[object.ID] = len(s.objects)
	s.objects = append(s.objects, *object)
}

func (s *State) removeObject(slot int) {
	id, last := s.objects[slot].ID, len(s.objects)-1
	s.objects[slot] = s.objects[last]
	s.slots[s.objects[slot].ID] = slot
	s.objects = s.objects[:last]
	delete(s.slots, id)
	delete(s.labels, id)
}

func (s *State) setLabel(id ID, label Label) {
	if label.IsZero() {
		delete(s.labels, id)
	} else {
		s.labels[id] = label
	}
}

func (s *State) setVariable(name string, value Value) error {
	if !s.variables.set(name, value, MaxVariables) {
		return fmt.Errorf("variable %q: a scene holds at most %d variables", name, MaxVariables)
	}
	return nil
}

func (s *State) setHUD(name string, element HUDElement) error {
	if !s.hud.set(name, element, MaxHUDElements) {
		return fmt.Errorf("HUD element %q: a scene holds at most %d", name, MaxHUDElements)
	}
	return nil
}

// AppendAll appends the commands that build this scene from an empty one.
func (s *State) AppendAll(batch *Batch) {
	batch.SetCamera(&s.camera)
	for slot := range s.objects {
		s.appendCreation(batch, &s.objects[slot])
	}
	table[Value](nil).visitChanges(s.variables, batch.SetVariable)
	table[HUDElement](nil).visitChanges(s.hud, batch.SetHUD)
}

func (s *State) appendCreation(batch *Batch, object *Object) {
	batch.Create(object)
	if label, found := s.labels[object.ID]; found {
		batch.SetLabel(object.ID, label)
	}
}

// AppendClear appends the commands that remove every object, variable and HUD element.
func (s *State) AppendClear(batch *Batch) {
	for slot := len(s.objects) - 1; slot >= 0; slot-- { // from the end, so that no object has to change slot
		batch.Destroy(s.objects[slot].ID)
	}
	s.variables.visitChanges(nil, batch.SetVariable)
	s.hud.visitChanges(nil, batch.SetHUD)
}

// AppendDifference appends the commands that turn this scene into target, apart from the order of objects.
func (s *State) AppendDifference(batch *Batch, target *State) {
	if s.camera != target.camera {
		batch.SetCamera(&target.camera)
	}
	for slot := range s.objects {
		if id := s.objects[slot].ID; target.Object(id) == nil {
			batch.Destroy(id)
		}
	}
	for slot := range target.objects {
		after := &target.objects[slot]
		before := s.Object(after.ID)
		if before == nil {
			target.appendCreation(batch, after)
			continue
		}
		batch.appendChanges(before, after)
		if label := target.labels[after.ID]; !label.Equal(s.labels[after.ID]) {
			batch.SetLabel(after.ID, label)
		}
	}
	s.variables.visitChanges(target.variables, batch.SetVariable)
	s.hud.visitChanges(target.hud, batch.SetHUD)
}

func (b *Batch) appendChanges(before, after *Object) {
	if after.Transform != before.Transform {
		b.SetTransform(after.ID, &after.Transform)
	}
	if after.Visual != before.Visual {
		b.SetVisual(after.ID, &after.Visual)
	}
}

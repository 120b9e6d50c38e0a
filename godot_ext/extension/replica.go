package extension

import (
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
)

// sceneReplica is a copy of the Core's scene, with an index of names and a log of changes other than movement.
type sceneReplica struct {
	*scene.State
	idsByName map[string]scene.ID
	events    []sceneEvent
}

// sceneEvent is a change to an object or a variable. Its op is OpLabel for a change of tags.
type sceneEvent struct {
	op     scene.Op
	id     scene.ID
	label  scene.Label  // for OpVariable, its Name is the variable's
	object scene.Object // for OpDestroy, the object's last value
	value  scene.Value  // for OpVariable
}

func newSceneReplica() *sceneReplica {
	return &sceneReplica{State: scene.NewState(), idsByName: map[string]scene.ID{}}
}

// applyBatch applies runs of commands that cause no event in one call each, since most commands are transforms.
func (r *sceneReplica) applyBatch(batch scene.Batch) error {
	runStart, offset := 0, 0
	for command := range batch.All() {
		switch command.Op() {
		case scene.OpCreate, scene.OpDestroy, scene.OpVisual, scene.OpLabel, scene.OpVariable:
			if err := r.Apply(batch[runStart:offset]); err != nil {
				return err
			}
			if err := r.applyAndLog(command); err != nil {
				return err
			}
			runStart = offset + len(command)
		}
		offset += len(command)
	}
	return r.Apply(batch[runStart:])
}

func (r *sceneReplica) applyAndLog(command scene.Command) error {
	event := sceneEvent{op: command.Op(), id: command.ID(), label: r.Label(command.ID())}
	if object := r.Object(event.id); object != nil {
		event.object = *object
	}
	if event.op == scene.OpVariable {
		event.label.Name, event.value = command.Variable()
		if event.value == r.Variable(event.label.Name) {
			return nil
		}
	}
	if err := r.Apply(scene.Batch(command)); err != nil {
		return err
	}
	if event.op == scene.OpDestroy || event.op == scene.OpLabel {
		r.reindexName(event.id, event.label.Name)
	}
	if event.op == scene.OpLabel {
		r.logRelabeling(event)
	} else {
		r.events = append(r.events, event)
	}
	return nil
}

func (r *sceneReplica) reindexName(id scene.ID, previousName string) {
	if r.idsByName[previousName] == id {
		delete(r.idsByName, previousName)
	}
	if name := r.Label(id).Name; name != "" {
		r.idsByName[name] = id
	}
}

// logRelabeling takes an event that holds the previous label.
func (r *sceneReplica) logRelabeling(previous sceneEvent) {
	id, label := previous.id, r.Label(previous.id)
	// A new object's label follows its creation.
	if last := len(r.events) - 1; last >= 0 && r.events[last].op == scene.OpCreate && r.events[last].id == id {
		r.events[last].label = label
	} else if previous.label.Name != "" && previous.label.Name != label.Name {
		// After a seek, a spawned ID may belong to another object.
		previous.op = scene.OpDestroy
		r.events = append(r.events, previous, sceneEvent{op: scene.OpCreate, id: id, label: label})
	}
	if !slices.Equal(previous.label.Tags, label.Tags) {
		r.events = append(r.events, sceneEvent{op: scene.OpLabel, id: id, label: label})
	}
}

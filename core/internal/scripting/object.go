package scripting

import (
	"cmp"
	"fmt"

	"go.starlark.net/starlark"

	"github.com/sequa-engine/sequa/core/scene"
)

const noInstance = -1

// object is a script's reference to an object, or with ID 0 to the level. Equal IDs are equal references.
type object struct {
	runner        *runner
	id            scene.ID
	instanceIndex int
	// stateDict is self.state as the interpreter sees it. It is nil when it must be rebuilt from the saved state.
	stateDict  *starlark.Dict
	isAccessed bool
}

// getObject returns the one shared reference to an object that has a script, or a new one to any other.
func (r *runner) getObject(id scene.ID) *object {
	if index, hasScript := r.program.indicesByID[id]; hasScript {
		return &r.instances[index]
	}
	return &object{runner: r, id: id, instanceIndex: noInstance}
}

func (r *runner) getObjectOrNone(id scene.ID) starlark.Value {
	if id == 0 {
		return starlark.None
	}
	return r.getObject(id)
}

func (r *runner) createObjectList(ids []scene.ID) starlark.Value {
	elements := make([]starlark.Value, len(ids))
	for index, id := range ids {
		elements[index] = r.getObject(id)
	}
	return starlark.NewList(elements)
}

type attribute struct {
	name, description string
	// Exactly one getter is set. getFromScene needs an object that exists.
	get          func(o *object) (starlark.Value, error)
	getFromScene func(o scene.Object) starlark.Value
}

var attributeDefinitions = []attribute{
	{name: "state", description: "The script's [state](#state), a dict", get: (*object).getState},
	{name: "props", description: "Its `props` in the scene file, constant; `{}` if it has none",
		get: (*object).getProps},
	{name: "name", description: "Its name, or `\"\"`", get: func(o *object) (starlark.Value, error) {
		return starlark.String(o.getName()), nil
	}},
	{name: "exists", description: "`False` once it is destroyed. The object itself is then false too",
		get: func(o *object) (starlark.Value, error) {
			return starlark.Bool(o.exists()), nil
		}},
	{name: "position", description: "A vec3", getFromScene: func(o scene.Object) starlark.Value {
		return vector(o.Position)
	}},
	{name: "rotation", description: "A quat", getFromScene: func(o scene.Object) starlark.Value {
		return rotation(o.Rotation)
	}},
	{name: "scale", description: "A vec3", getFromScene: func(o scene.Object) starlark.Value {
		return vector(o.Scale)
	}},
	{name: "color", description: "Four numbers in linear light", getFromScene: func(o scene.Object) starlark.Value {
		var channels starlark.Tuple
		for _, channel := range o.Color.Array() {
			channels = append(channels, starlark.Float(channel))
		}
		return channels
	}},
	{name: "visible", description: "Whether it is drawn", getFromScene: func(o scene.Object) starlark.Value {
		return starlark.Bool(!o.Hidden)
	}},
}

func (o *object) exists() bool {
	_, exists := o.runner.world.Get(o.id)
	return exists || o.id == 0
}

// getName still gives the name of a level's object after it is destroyed.
func (o *object) getName() string {
	if entry := o.runner.world.Level().Object(o.id); entry != nil && !o.exists() {
		return entry.Name
	}
	return o.runner.world.Label(o.id).Name
}

func (o *object) String() string {
	switch name := o.getName(); {
	case o.id == 0:
		return "the level"
	case name != "":
		return fmt.Sprintf("%q", name)
	case o.id >= scene.FirstSpawnedID:
		return fmt.Sprintf("spawned object #%d", uint64(o.id-scene.FirstSpawnedID))
	}
	return fmt.Sprintf("objects[%d]", uint64(o.id-1))
}

func (o *object) Type() string          { return "object" }
func (o *object) Freeze()               {}
func (o *object) Truth() starlark.Bool  { return starlark.Bool(o.exists()) }
func (o *object) Hash() (uint32, error) { return uint32(o.id), nil }

func (o *object) Cmp(other starlark.Value, _ int) (int, error) {
	return cmp.Compare(o.id, other.(*object).id), nil
}

func (o *object) AttrNames() (names []string) {
	for _, candidate := range attributeDefinitions {
		names = append(names, candidate.name)
	}
	return names
}

func (o *object) Attr(name string) (starlark.Value, error) {
	for index := range attributeDefinitions {
		candidate := &attributeDefinitions[index]
		if candidate.name != name {
			continue
		}
		if candidate.get != nil {
			return candidate.get(o)
		}
		current, exists := o.runner.world.Get(o.id)
		if !exists {
			return nil, fmt.Errorf("%s has no %s, since it is not in the scene", o, name)
		}
		return candidate.getFromScene(current), nil
	}
	return nil, nil
}

func (o *object) SetField(name string, _ starlark.Value) error {
	return fmt.Errorf("cannot assign to .%s of %s; change an object through world, and store data in self.state[...]",
		name, o)
}

package level

import (
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// component is a field of an object that a game interprets, such as "move".
type component struct {
	name  string
	value jsontext.Value
}

// sceneFile is kept so that an error found after loading can give its line and column.
type sceneFile struct {
	name     string
	contents []byte
}

// setComponents checks keys against the schema, so that a typo is reported in a game that ignores the component too.
func (o *Object) setComponents(values map[string]jsontext.Value) *fieldError {
	if len(values) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if invalid := getObjectSchema().checkMember(name, values[name]); invalid != nil {
			return invalid
		}
		if values[name].Kind() != 'n' {
			o.components = append(o.components, component{name, values[name]})
		}
	}
	return nil
}

func (o *Object) findComponent(name string) jsontext.Value {
	for _, candidate := range o.components {
		if candidate.name == name {
			return candidate.value
		}
	}
	return nil
}

func (o *Object) isEnabled(componentName string) bool {
	value := o.findComponent(componentName)
	return value != nil && value.Kind() != 'f'
}

// HasComponents reports whether the object has any field that a game interprets.
func (o *Object) HasComponents() bool { return len(o.components) > 0 }

// DecodeComponent decodes a field such as "move" into target, unless the field is absent or null.
// An error starts with the file, line, column and field.
func (o *Object) DecodeComponent(name string, target any) (found bool, err error) {
	value := o.findComponent(name)
	if value == nil {
		return false, nil
	}
	if pointer, err := jsonfile.DecodeFragment(value, target); err != nil {
		return true, o.Errorf("/"+name+pointer, "%w", err)
	}
	return true, nil
}

// Errorf returns an error that starts with the file, line, column and field.
// The JSON pointer is relative to the object, as in "/move/to".
func (o *Object) Errorf(pointer, format string, args ...any) error {
	if o.sceneFile == nil { // a copy that was restored from a snapshot
		return fmt.Errorf("%s%s: %w", scene.Describe(&o.Object, o.Label), pointer, fmt.Errorf(format, args...))
	}
	text, err := jsonfile.Open(o.sceneFile.name, o.sceneFile.contents)
	if err != nil {
		return err
	}
	return text.Errorf(fmt.Sprintf("/objects/%d%s", uint64(o.ID-1), pointer), format, args...)
}

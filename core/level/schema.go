package level

import (
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"sync"

	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// Schema is the JSON Schema of a scene file.
//
//go:embed scene.schema.json
var Schema []byte

// keySchema is the part of a JSON Schema that says which keys exist.
type keySchema struct {
	Properties map[string]*keySchema `json:"properties"`
	Items      *keySchema            `json:"items"`
}

var getObjectSchema = sync.OnceValue(func() *keySchema {
	var root keySchema
	if err := json.Unmarshal(Schema, &root); err != nil {
		panic(err)
	}
	return root.Properties["objects"].Items
})

// checkMember returns an error if key, or a key nested in value, is not in the schema.
func (s *keySchema) checkMember(key string, value jsontext.Value) *fieldError {
	var invalid *fieldError
	if property := s.Properties[key]; property != nil {
		invalid = property.checkValue(value)
	} else {
		suggestion := jsonfile.Suggest(key, slices.Sorted(maps.Keys(s.Properties)))
		invalid = newFieldError("", "this key is unknown; %s", suggestion)
	}
	if invalid != nil {
		return invalid.addPrefix("%s", jsontext.Pointer("").AppendToken(key))
	}
	return nil
}

func (s *keySchema) checkValue(value jsontext.Value) *fieldError {
	switch {
	case value.Kind() == '{' && s.Properties != nil:
		var members map[string]jsontext.Value
		if err := json.Unmarshal(value, &members); err != nil {
			return &fieldError{"", err}
		}
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if invalid := s.checkMember(key, members[key]); invalid != nil {
				return invalid
			}
		}
	case value.Kind() == '[' && s.Items != nil && s.Items.Properties != nil:
		var elements jsonfile.List[jsontext.Value]
		if pointer, err := jsonfile.DecodeFragment(value, &elements); err != nil {
			return &fieldError{pointer, err}
		}
		for index, element := range elements {
			if invalid := s.Items.checkValue(element); invalid != nil {
				return invalid.addPrefix("/%d", index)
			}
		}
	}
	return nil
}

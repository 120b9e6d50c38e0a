package scripting

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"strconv"

	"go.starlark.net/starlark"
)

func (o *object) getProps() (starlark.Value, error) {
	if props := o.runner.propsByID[o.id]; props != nil {
		return props, nil
	}
	var err error
	text, played := jsontext.Value("{}"), o.runner.world.Level()
	if o.id == 0 {
		err = played.Props(&text)
	} else if entry := played.Object(o.id); entry != nil {
		err = entry.Props(&text)
	}
	if err != nil {
		return nil, err
	}
	props, err := decodeJSONValue(jsontext.NewDecoder(bytes.NewBuffer(text)))
	if err != nil {
		return nil, fmt.Errorf("the props of %s: %w", o, err)
	}
	props.Freeze()
	o.runner.propsByID[o.id] = props
	return props, nil
}

// decodeJSONValue keeps the order of keys.
func decodeJSONValue(decoder *jsontext.Decoder) (starlark.Value, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	kind := token.Kind()
	switch kind {
	case 'n':
		return starlark.None, nil
	case 't', 'f':
		return starlark.Bool(token.Bool()), nil
	case '"':
		return starlark.String(token.String()), nil
	case '0':
		number, err := strconv.ParseFloat(token.String(), 64)
		return convertToNumberValue(number), err
	}
	var elements []starlark.Value
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		element, err := decodeJSONValue(decoder)
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	if kind == '[' {
		return starlark.NewList(elements), nil
	}
	return createDict(elements)
}

// convertToNumberValue makes a whole number an int, so that it can be an index or a count.
func convertToNumberValue(number float64) starlark.Value {
	const maxExactInteger = 1 << 53
	if max(number, -number) <= maxExactInteger && number == float64(int64(number)) {
		return starlark.MakeInt64(int64(number))
	}
	return starlark.Float(number)
}

// createDict takes alternating keys and values.
func createDict(keysAndValues []starlark.Value) (*starlark.Dict, error) {
	dict := starlark.NewDict(len(keysAndValues) / 2)
	for index := 0; index+1 < len(keysAndValues); index += 2 {
		if err := dict.SetKey(keysAndValues[index], keysAndValues[index+1]); err != nil {
			return nil, err
		}
	}
	return dict, nil
}

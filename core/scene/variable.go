package scene

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// ValueKind is the type of a variable's value.
type ValueKind uint32

// The kinds of value. NoValue is that of a variable that is not set.
const (
	NoValue ValueKind = iota
	NumberValue
	StringValue
	BoolValue
)

// Value is a number, a string or a boolean that a game publishes. The zero Value is no value.
type Value struct {
	Kind   ValueKind
	Number float64 // 0 or 1 for a boolean
	Text   string
}

// Number returns a numeric value.
func Number(number float64) Value {
	if number == 0 {
		number = 0 // -0 equals 0, so it must have the same checksum
	}
	return Value{Kind: NumberValue, Number: number}
}

// String returns a string value.
func String(text string) Value { return Value{Kind: StringValue, Text: text} }

// Bool returns a boolean value.
func Bool(flag bool) Value {
	if flag {
		return Value{Kind: BoolValue, Number: 1}
	}
	return Value{Kind: BoolValue}
}

// Any returns the value as a float64, a string, a bool or nil.
func (v Value) Any() any {
	switch v.Kind {
	case NumberValue:
		return v.Number
	case StringValue:
		return v.Text
	case BoolValue:
		return v.Number != 0
	}
	return nil
}

// String returns the value for a report, with a string in quotes.
func (v Value) String() string {
	switch v.Kind {
	case NumberValue:
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	case StringValue:
		return strconv.Quote(v.Text)
	case BoolValue:
		return strconv.FormatBool(v.Number != 0)
	}
	return "not set"
}

// MarshalJSONTo writes a JSON number, string, boolean or null.
func (v Value) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, v.Any())
}

// UnmarshalJSONFrom reads what MarshalJSONTo writes.
func (v *Value) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var decoded any
	if err := json.UnmarshalDecode(decoder, &decoded); err != nil {
		return err
	}
	switch decoded := decoded.(type) {
	case float64:
		*v = Number(decoded)
	case string:
		*v = String(decoded)
	case bool:
		*v = Bool(decoded)
	case nil:
		*v = Value{}
	default:
		return fmt.Errorf("%.40v is not a number, a string, a boolean or null", decoded)
	}
	return nil
}

// CheckVariableName returns an error unless name can stand in expectations and HUD templates.
func CheckVariableName(name string) error {
	isInvalid := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}
	if name == "" || len(name) > MaxNameBytes || strings.ContainsFunc(name, isInvalid) {
		return fmt.Errorf("variable name %.80q must be 1 to %d bytes of letters, digits, '_', '-' and '.'",
			name, MaxNameBytes)
	}
	return nil
}

// CheckVariable returns an error unless a scene can hold that variable.
func CheckVariable(name string, value Value) error {
	if err := CheckVariableName(name); err != nil {
		return err
	}
	switch {
	case math.IsNaN(value.Number) || math.IsInf(value.Number, 0):
		return fmt.Errorf("variable %q: %v is not finite", name, value.Number)
	case len(value.Text) > MaxTextBytes || !isPlainText(value.Text):
		return fmt.Errorf("variable %q: %.40q must be at most %d bytes of UTF-8 with no NUL", name, value.Text,
			MaxTextBytes)
	case value != Value{} && value != Number(value.Number) && value != String(value.Text) &&
		value != Bool(value.Number != 0):
		return fmt.Errorf("variable %q: kind %d does not match number %v and text %.40q",
			name, value.Kind, value.Number, value.Text)
	}
	return nil
}

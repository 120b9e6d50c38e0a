package jsonfile

import (
	"encoding"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/agnivade/levenshtein"
)

var kindNames = map[jsontext.Kind]string{
	'n': "null", 'f': "false", 't': "true", '"': "a string", '0': "a number", '{': "an object", '[': "an array",
}

var textUnmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()

// explainSemanticError describes an invalid value in JSON's terms, not Go's.
func explainSemanticError(err *json.SemanticError) error {
	switch {
	case errors.Is(err.Err, json.ErrUnknownName):
		return fmt.Errorf("this key is unknown; %s", Suggest(err.JSONPointer.LastToken(), listKeys(err.GoType)))
	case err.GoType == nil && err.Err != nil:
		return err.Err
	case err.GoType == nil:
		return err
	case err.GoType.Kind() == reflect.Array && err.Err != nil:
		return fmt.Errorf("must be %s", describeType(err.GoType))
	case reflect.PointerTo(err.GoType).Implements(textUnmarshalerType) && err.JSONKind != '"':
		return fmt.Errorf("must be a string, not %s", kindNames[err.JSONKind])
	case err.Err != nil:
		return err.Err
	}
	return fmt.Errorf("must be %s, not %s", describeType(err.GoType), kindNames[err.JSONKind])
}

func describeType(goType reflect.Type) string {
	switch goType.Kind() {
	case reflect.Array:
		return fmt.Sprintf("an array of %d numbers", goType.Len())
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	default:
		return "a number"
	}
}

func listKeys(structType reflect.Type) []string {
	var keys []string
	for _, field := range reflect.VisibleFields(structType) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys = append(keys, key)
		}
	}
	return keys
}

// Suggest names the choice with the least edit distance to word, or lists the choices if none is close.
func Suggest(word string, choices []string) string {
	const maxListedCount = 20
	best, bestDistance := "", 3
	for _, choice := range choices {
		if len(word) > 2*len(choice)+2 {
			continue
		}
		lowerWord, lowerChoice := strings.ToLower(word), strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(lowerWord, lowerChoice)
		if len(word) >= 3 && strings.Contains(lowerChoice, lowerWord) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < len(choice) {
			best, bestDistance = choice, distance
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(choices) == 0:
		return "there are none to choose from"
	case len(choices) > maxListedCount:
		return "choose from " + strings.Join(choices[:maxListedCount], ", ") + ", …"
	}
	return "choose from " + strings.Join(choices, ", ")
}

// AppendSuggestion appends the result of Suggest to an error that wraps one with a Choices method.
func AppendSuggestion(err error) error {
	var unknown interface{ Choices() (string, []string) }
	if !errors.As(err, &unknown) {
		return err
	}
	return fmt.Errorf("%w; %s", err, Suggest(unknown.Choices()))
}

package scripting

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/srgb"
)

// definition declares one function of the API, for the interpreter and for the reference page.
type definition struct {
	name string
	// parameters is a list such as "name, subject=None". A default is shown as written, and applied by implement.
	parameters  string
	description string
	implement   func(c call) starlark.Value
}

func (d *definition) formatSignature() string { return d.name + "(" + d.parameters + ")" }

func (d *definition) listParameters() (names []string) {
	for parameter := range strings.SplitSeq(d.parameters, ", ") {
		if name, _, _ := strings.Cut(parameter, "="); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// createBuiltins makes each definition callable. A panic in one, such as the World's on NaN, becomes a script error.
func createBuiltins(definitions []definition) map[string]*starlark.Builtin {
	builtins := map[string]*starlark.Builtin{}
	for _, d := range definitions {
		names := d.listParameters()
		requiredCount := len(names) - strings.Count(d.parameters, "=")
		builtins[d.name] = starlark.NewBuiltin(d.name, func(
			thread *starlark.Thread, builtin *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple,
		) (result starlark.Value, err error) {
			defer func() {
				if cause := recover(); cause != nil {
					result, err = nil, fmt.Errorf("%s: %v", d.formatSignature(), cause)
				}
			}()
			c := call{receiver: builtin.Receiver(), names: names, arguments: positional}
			c.runner, _ = thread.Local(runnerKey).(*runner)
			c.bindArguments(named, requiredCount)
			result = d.implement(c)
			return result, chargeValue(thread, result)
		})
	}
	return builtins
}

func listNames[T any](members map[string]T) []string { return slices.Sorted(maps.Keys(members)) }

// call is one call of an API function. Its getters panic on an invalid argument.
type call struct {
	*runner   // nil at a script's top level, where there is no world
	receiver  starlark.Value
	names     []string
	arguments starlark.Tuple
}

func (c *call) bindArguments(named []starlark.Tuple, requiredCount int) {
	if len(c.arguments) > len(c.names) {
		panic(fmt.Errorf("%d arguments were given, expected at most %d", len(c.arguments), len(c.names)))
	}
	if len(named) > 0 {
		c.arguments = slices.Concat(c.arguments, make(starlark.Tuple, len(c.names)-len(c.arguments)))
	}
	for _, pair := range named {
		name, _ := starlark.AsString(pair[0])
		index := slices.Index(c.names, name)
		if index < 0 || c.arguments[index] != nil {
			panic(fmt.Errorf("argument %q is unknown, or is given twice", name))
		}
		c.arguments[index] = pair[1]
	}
	for index := range requiredCount {
		if index >= len(c.arguments) || c.arguments[index] == nil {
			panic(fmt.Errorf("argument %s is missing", c.names[index]))
		}
	}
}

// hasArgument reports whether an optional argument is given and is not None.
func (c call) hasArgument(index int) bool {
	return index < len(c.arguments) && c.arguments[index] != nil && c.arguments[index] != starlark.None
}

func (c call) newArgumentError(index int, expected string) error {
	text := "a very large " + c.arguments[index].Type()
	if estimateTextLength(c.arguments[index], 0) <= MaxValueLength {
		text = c.arguments[index].String()
	}
	return fmt.Errorf("%s is %.60s, expected %s", c.names[index], text, expected)
}

func getOptional[T any](c call, index int, get func(call, int) T, defaultValue T) T {
	if !c.hasArgument(index) {
		return defaultValue
	}
	return get(c, index)
}

func (c call) getString(index int) string {
	text, isString := starlark.AsString(c.arguments[index])
	if !isString {
		panic(c.newArgumentError(index, "a string"))
	}
	return text
}

func (c call) getBool(index int) bool { return bool(c.arguments[index].Truth()) }

func (c call) getInt(index, low, high int) int {
	number, err := starlark.AsInt32(c.arguments[index])
	if err != nil || number < low || number > high {
		panic(c.newArgumentError(index, fmt.Sprintf("an integer from %d to %d", low, high)))
	}
	return number
}

// convertNumber refuses NaN and extreme values, which CPUs convert to integers in different ways.
func convertNumber(value starlark.Value) (float64, bool) {
	number, isNumber := starlark.AsFloat(value)
	return number, isNumber && math.Abs(number) <= scene.MaxMagnitude
}

func (c call) getNumber(index int) float64 {
	number, isValid := convertNumber(c.arguments[index])
	if !isValid {
		panic(c.newArgumentError(index, fmt.Sprintf("a number within ±%g", scene.MaxMagnitude)))
	}
	return number
}

func (c call) getFloat32(index int) float32 { return float32(c.getNumber(index)) }

// convertComponents stores a list or tuple of at most four numbers, and returns its length, or else 0.
func convertComponents(value starlark.Value, components *[4]float32) int {
	sequence, isIndexable := value.(starlark.Indexable)
	if !isIndexable || sequence.Len() > len(components) {
		return 0
	}
	for index := range sequence.Len() {
		number, isValid := convertNumber(sequence.Index(index))
		if !isValid {
			return 0
		}
		components[index] = float32(number)
	}
	return sequence.Len()
}

func (c call) getVector(index int) geom.Vec3 {
	if v, isVector := c.arguments[index].(vector); isVector {
		return geom.Vec3(v)
	}
	var components [4]float32
	if convertComponents(c.arguments[index], &components) != 3 {
		panic(c.newArgumentError(index, fmt.Sprintf("a vec3 or three numbers within ±%g", scene.MaxMagnitude)))
	}
	return geom.VecOf([3]float32(components[:]))
}

func (c call) getRotation(index int) geom.Quat {
	if q, isRotation := c.arguments[index].(rotation); isRotation {
		return geom.Quat(q).Unit()
	}
	var components [4]float32
	if convertComponents(c.arguments[index], &components) != 4 {
		panic(c.newArgumentError(index, "a quat or four numbers"))
	}
	return geom.QuatOf(components).Unit()
}

func (c call) getColor(index int) scene.Color {
	if text, isString := starlark.AsString(c.arguments[index]); isString {
		channels, err := srgb.ParseHex(text)
		panicOnError(err)
		return scene.ColorOf(channels)
	}
	channels := [4]float32{3: 1}
	channelCount := convertComponents(c.arguments[index], &channels)
	if channelCount < 3 || slices.Min(channels[:]) < 0 || slices.Max(channels[:]) > 1 {
		panic(c.newArgumentError(index, `"#rrggbb", or three or four numbers from 0 to 1`))
	}
	return scene.ColorOf(channels)
}

func (c call) getID(index int) scene.ID {
	target, isObject := c.arguments[index].(*object)
	if !isObject || target.id == 0 {
		panic(c.newArgumentError(index, "an object"))
	}
	return target.id
}

// getOptionalID returns 0 for None and for the level script's self.
func (c call) getOptionalID(index int) scene.ID {
	if !c.hasArgument(index) {
		return 0
	}
	if target, isObject := c.arguments[index].(*object); isObject {
		return target.id
	}
	return c.getID(index)
}

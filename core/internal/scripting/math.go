package scripting

import (
	"fmt"
	"math"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/sim"
)

var mathDefinitions = []definition{
	{"vec3", "x=0, y=0, z=0", "A vector", func(c call) starlark.Value {
		getComponent := func(index int) float32 { return getOptional(c, index, call.getFloat32, 0) }
		return vector{getComponent(0), getComponent(1), getComponent(2)}
	}},
	{"axis_angle", "axis, radians", "The rotation about `axis`, counterclockwise from its tip",
		func(c call) starlark.Value {
			return rotation(geom.AxisAngle(c.getVector(0), c.getNumber(1)))
		}},
	{"look_along", "direction", "The rotation that turns -Z to `direction`", func(c call) starlark.Value {
		return rotation(geom.LookAlong(c.getVector(0)))
	}},
	{"radians", "degrees", "An angle in radians", func(c call) starlark.Value {
		return starlark.Float(geom.Radians(c.getNumber(0)))
	}},
	{"sin", "radians", "The sine", func(c call) starlark.Value { return starlark.Float(geom.Sin(c.getNumber(0))) }},
	{"cos", "radians", "The cosine", func(c call) starlark.Value { return starlark.Float(geom.Cos(c.getNumber(0))) }},
	{"sqrt", "x", "The square root", func(c call) starlark.Value {
		if c.getNumber(0) < 0 {
			panic(c.newArgumentError(0, "at least 0"))
		}
		return starlark.Float(geom.Sqrt(c.getFloat32(0)))
	}},
	{"clamp", "x, low, high", "The value from `low` to `high` that is nearest to `x`", func(c call) starlark.Value {
		return starlark.Float(min(max(c.getNumber(0), c.getNumber(1)), c.getNumber(2)))
	}},
}

var predeclared = createPredeclared()

func createPredeclared() starlark.StringDict {
	globals := starlark.StringDict{
		"PI": starlark.Float(math.Pi), "DT": starlark.Float(sim.Dt), "range": starlark.NewBuiltin("range", createRange),
	}
	for name, builtin := range createBuiltins(mathDefinitions) {
		globals[name] = builtin
	}
	addGuards(globals)
	return globals
}

// createRange limits the built-in range, since functions such as max and list iterate without counting steps.
func createRange(
	thread *starlark.Thread, _ *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	result, err := starlark.Universe["range"].(*starlark.Builtin).CallInternal(thread, positional, named)
	if err != nil {
		return nil, err
	}
	if length := starlark.Len(result); length > MaxRangeLength {
		return nil, fmt.Errorf("range: length %d exceeds the limit of %d", length, MaxRangeLength)
	}
	return result, nil
}

// vector is the script type vec3.
type vector geom.Vec3

func (c call) getReceiverVector() geom.Vec3 { return geom.Vec3(c.receiver.(vector)) }

var vectorDefinitions = []definition{
	{"length", "", "The length", func(c call) starlark.Value { return starlark.Float(c.getReceiverVector().Len()) }},
	{"unit", "", "The vector at length 1, or zero if it has no direction", func(c call) starlark.Value {
		return vector(c.getReceiverVector().Unit())
	}},
	{"dot", "other", "The dot product", func(c call) starlark.Value {
		return starlark.Float(c.getReceiverVector().Dot(c.getVector(0)))
	}},
	{"cross", "other", "The cross product", func(c call) starlark.Value {
		return vector(c.getReceiverVector().Cross(c.getVector(0)))
	}},
	{"lerp", "other, fraction", "The point that fraction of the way to `other`", func(c call) starlark.Value {
		return vector(c.getReceiverVector().Lerp(c.getVector(0), c.getFloat32(1)))
	}},
}

var vectorMethods = createBuiltins(vectorDefinitions)

func (v vector) String() string        { return fmt.Sprintf("vec3(%v, %v, %v)", v.X, v.Y, v.Z) }
func (v vector) Type() string          { return "vec3" }
func (v vector) Freeze()               {}
func (v vector) Truth() starlark.Bool  { return v != vector{} }
func (v vector) Hash() (uint32, error) { return 0, newUnhashableError(v) }
func (v vector) AttrNames() []string   { return append(listNames(vectorMethods), "x", "y", "z") }

func newUnhashableError(value starlark.Value) error {
	return fmt.Errorf("unhashable type: %s", value.Type())
}

func (v vector) Attr(name string) (starlark.Value, error) {
	switch name {
	case "x":
		return starlark.Float(v.X), nil
	case "y":
		return starlark.Float(v.Y), nil
	case "z":
		return starlark.Float(v.Z), nil
	}
	if method := vectorMethods[name]; method != nil {
		return method.BindReceiver(v), nil
	}
	return nil, nil
}

func (v vector) Unary(operator syntax.Token) (starlark.Value, error) {
	if operator != syntax.MINUS {
		return nil, nil
	}
	return vector{-v.X, -v.Y, -v.Z}, nil
}

// Binary returns nil for an unsupported operation, which the interpreter then reports.
func (v vector) Binary(operator syntax.Token, operand starlark.Value, side starlark.Side) (starlark.Value, error) {
	if other, isVector := operand.(vector); isVector && side == starlark.Left {
		switch operator {
		case syntax.PLUS:
			return vector(geom.Vec3(v).Add(geom.Vec3(other))), nil
		case syntax.MINUS:
			return vector(geom.Vec3(v).Sub(geom.Vec3(other))), nil
		case syntax.STAR:
			return vector(geom.Vec3(v).Mul(geom.Vec3(other))), nil
		}
	}
	number, isNumber := starlark.AsFloat(operand)
	switch factor := float32(number); {
	case isNumber && operator == syntax.STAR:
		return vector(geom.Vec3(v).Scale(factor)), nil
	case isNumber && operator == syntax.SLASH && side == starlark.Left:
		if factor == 0 {
			return nil, fmt.Errorf("division of %v by zero", v)
		}
		return vector{v.X / factor, v.Y / factor, v.Z / factor}, nil
	}
	return nil, nil
}

// rotation is the script type quat.
type rotation geom.Quat

func (q rotation) String() string        { return fmt.Sprintf("quat(%v, %v, %v, %v)", q.X, q.Y, q.Z, q.W) }
func (q rotation) Type() string          { return "quat" }
func (q rotation) Freeze()               {}
func (q rotation) Truth() starlark.Bool  { return true }
func (q rotation) Hash() (uint32, error) { return 0, newUnhashableError(q) }

// Binary composes two rotations, or rotates a vector.
func (q rotation) Binary(operator syntax.Token, operand starlark.Value, side starlark.Side) (starlark.Value, error) {
	if operator != syntax.STAR || side != starlark.Left {
		return nil, nil
	}
	switch other := operand.(type) {
	case rotation:
		return rotation(geom.Quat(q).Mul(geom.Quat(other))), nil
	case vector:
		return vector(geom.Quat(q).Rotate(geom.Vec3(other))), nil
	}
	return nil, nil
}

package scripting

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Limits of the values that scripts create.
const (
	MaxBytesPerTick = 128 << 20 // estimated, of all scripts together
	MaxValueLength  = 1_000_000 // bytes of a string, or elements of a list, tuple or dict
	MaxIntegerBits  = 1024
	maxTextDepth    = 100 // nested containers in a value that is converted to text
)

// These sizes are constants, so that a script fails at the same point on every CPU.
const (
	elementBytes   = 32 // a slot, and a small value in it
	containerBytes = 64
	entryBytes     = 128
	dictBytes      = 512
	objectBytes    = 4096 // a spawned object, in the scene, its delta and the collision space
)

const (
	meterKey        = "meter"
	valueGuardName  = "$value"
	methodGuardName = "$method"
)

var (
	guardedOperators = slices.Collect(maps.Values(augmentedOperators))
	// guardedMethodNames are the methods whose one call can allocate in proportion to a value's size.
	guardedMethodNames = strings.Fields(
		"capitalize extend format items join keys lower replace rsplit split splitlines title update upper values")
	guardedFunctionNames = strings.Fields(
		"bytes dict dir enumerate fail getattr int list print repr reversed sorted str tuple zip")
)

// memoryMeter adds up the estimated size of the values that were created. It never subtracts.
type memoryMeter struct{ byteCount int }

func chargeBytes(thread *starlark.Thread, byteCount int) error {
	meter := thread.Local(meterKey).(*memoryMeter)
	meter.byteCount += byteCount
	if meter.byteCount > MaxBytesPerTick {
		return fmt.Errorf("the scripts exceeded the limit of %d MB of new values in one tick", MaxBytesPerTick>>20)
	}
	return nil
}

func checkLength(length int) error {
	if length > MaxValueLength {
		return fmt.Errorf("a value of length %d or more would exceed the limit of %d", length, MaxValueLength)
	}
	return nil
}

func newIntegerSizeError(bitCount int) error {
	return fmt.Errorf("an integer of %d bits exceeds the limit of %d", bitCount, MaxIntegerBits)
}

// chargeValue accounts for a value that was just created, apart from what its elements refer to.
func chargeValue(thread *starlark.Thread, value starlark.Value) error {
	var byteCount int
	switch value := value.(type) {
	case starlark.Int:
		if _, isSmall := value.Int64(); !isSmall && value.BigInt().BitLen() > MaxIntegerBits {
			return newIntegerSizeError(value.BigInt().BitLen())
		}
		return nil
	case starlark.String, starlark.Bytes:
		byteCount = starlark.Len(value)
	case *starlark.List, starlark.Tuple:
		byteCount = containerBytes + elementBytes*starlark.Len(value)
	case *starlark.Dict:
		byteCount = dictBytes + entryBytes*value.Len()
	default:
		return nil
	}
	if err := checkLength(starlark.Len(value)); err != nil {
		return err
	}
	return chargeBytes(thread, byteCount)
}

// estimateTextLength returns about the length of a value as text, but stops once that exceeds MaxValueLength.
// A value that holds one list many times is far longer as text than in memory.
func estimateTextLength(value starlark.Value, depth int) int {
	const scalarLength = 2
	length := scalarLength
	addElement := func(element starlark.Value) bool {
		length += estimateTextLength(element, depth+1)
		return length <= MaxValueLength
	}
	if depth > maxTextDepth {
		return MaxValueLength + 1
	}
	switch value := value.(type) {
	case starlark.String, starlark.Bytes:
		length += starlark.Len(value)
	case starlark.Int:
		length += value.BigInt().BitLen() / 4
	case *starlark.List:
		value.Elements()(addElement)
	case starlark.Tuple:
		value.Elements()(addElement)
	case *starlark.Dict:
		value.Entries()(func(key, element starlark.Value) bool { return addElement(key) && addElement(element) })
	case starlark.Iterable: // such as the result of elems, whose text includes its string
		length += countElements(value)
	}
	return length
}

// countElements returns the length of any iterable value, and 0 for another.
func countElements(value starlark.Value) (count int) {
	iterable, isIterable := value.(starlark.Iterable)
	if length := starlark.Len(value); length >= 0 || !isIterable {
		return max(length, 0)
	}
	for range starlark.Elements(iterable) {
		count++
	}
	return count
}

// checkOperands refuses an operation whose result could be many times the size of its operands.
func checkOperands(operator syntax.Token, left, right starlark.Value) error {
	switch operator {
	case syntax.STAR:
		if _, isCountFirst := left.(starlark.Int); isCountFirst {
			left, right = right, left
		}
		if count, isInt := right.(starlark.Int); isInt && starlark.Len(left) > 0 {
			repeatCount, _ := count.Int64() // The interpreter refuses a larger count.
			return checkLength(starlark.Len(left) * int(max(min(repeatCount, 1<<31), 0)))
		}
	case syntax.PERCENT:
		if format, isString := left.(starlark.String); isString {
			return checkLength(estimateTextLength(right, 0) * max(strings.Count(string(format), "%("), 1))
		}
	}
	return nil
}

// checkArguments refuses a call whose result could be many times the size of its arguments.
func checkArguments(function *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple) error {
	receiver, _ := function.Receiver().(starlark.String)
	switch function.Name() {
	case "str", "repr", "print", "fail", "format":
		length := estimateTextLength(positional, 0)
		for _, pair := range named { // print repeats its separator
			length += estimateTextLength(pair, 0) * max(len(positional)-1, 1)
		}
		return checkLength(min(length, MaxValueLength+1) * max(strings.Count(string(receiver), "{"), 1))
	case "join":
		if len(positional) == 1 {
			return checkLength(estimateJoinedLength(string(receiver), positional[0]))
		}
	case "replace":
		if len(positional) >= 2 {
			old, _ := starlark.AsString(positional[0])
			return checkLength(strings.Count(string(receiver), old) * (starlark.Len(positional[1]) - len(old)))
		}
	case "zip":
		if len(positional) > 0 {
			return checkLength(len(positional) * countElements(positional[0]))
		}
	}
	return nil
}

func estimateJoinedLength(separator string, parts starlark.Value) (length int) {
	if iterable, isIterable := parts.(starlark.Iterable); isIterable {
		for part := range starlark.Elements(iterable) {
			length += starlark.Len(part) + len(separator)
		}
	}
	return length - len(separator)
}

// guardBuiltin returns a function that checks the arguments of another, and accounts for its result.
func guardBuiltin(function *starlark.Builtin) *starlark.Builtin {
	name := function.Name()
	return starlark.NewBuiltin(name, func(
		thread *starlark.Thread, _ *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple,
	) (starlark.Value, error) {
		if err := checkArguments(function, positional, named); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		result, err := function.CallInternal(thread, positional, named)
		if err != nil {
			return nil, err
		}
		switch name {
		case "getattr":
			return guardMethod(result), nil
		case "extend", "update":
			return result, chargeGrowth(thread, function.Receiver(), positional...)
		case "zip", "enumerate", "items": // each element is a new tuple
			err = chargeBytes(thread, starlark.Len(result)*(containerBytes+elementBytes*len(positional)))
		}
		if err == nil {
			err = chargeValue(thread, result)
		}
		return result, err
	})
}

// chargeGrowth accounts for a list or a dict that takes the elements of other values in place.
func chargeGrowth(thread *starlark.Thread, container starlark.Value, sources ...starlark.Value) error {
	bytesPerElement, elementCount := elementBytes, 0
	if _, isDict := container.(*starlark.Dict); isDict {
		bytesPerElement = entryBytes
	}
	for _, source := range sources {
		elementCount += countElements(source)
	}
	if err := checkLength(starlark.Len(container)); err != nil {
		return err
	}
	return chargeBytes(thread, elementCount*bytesPerElement)
}

func guardMethod(value starlark.Value) starlark.Value {
	if method, isBuiltin := value.(*starlark.Builtin); isBuiltin && slices.Contains(guardedMethodNames, method.Name()) {
		return guardBuiltin(method).BindReceiver(method.Receiver())
	}
	return value
}

func applyOperator(thread *starlark.Thread, operator syntax.Token, left, right starlark.Value) (starlark.Value, error) {
	if err := checkOperands(operator, left, right); err != nil {
		return nil, err
	}
	result, err := starlark.Binary(operator, left, right)
	if err != nil {
		return nil, err
	}
	return result, chargeValue(thread, result)
}

// checkAssignment accounts for the result of an augmented assignment, which the interpreter then performs.
func checkAssignment(thread *starlark.Thread, operator syntax.Token, left, right starlark.Value) error {
	switch left.(type) {
	case starlark.Float, vector, rotation:
		return nil
	case *starlark.List, *starlark.Dict:
		if operator == syntax.PLUS || operator == syntax.PIPE {
			return chargeGrowth(thread, left, right)
		}
	}
	_, err := applyOperator(thread, operator, left, right)
	return err
}

func formatOperatorName(operator syntax.Token) string { return "$" + operator.String() }

// addGuards adds to globals the functions that rewriter calls, and the guarded versions of the standard ones.
func addGuards(globals starlark.StringDict) {
	addGuard := func(name string, guard func(*starlark.Thread, starlark.Tuple) (starlark.Value, error)) {
		globals[name] = starlark.NewBuiltin(name, func(
			thread *starlark.Thread, _ *starlark.Builtin, operands starlark.Tuple, _ []starlark.Tuple,
		) (starlark.Value, error) {
			return guard(thread, operands)
		})
	}
	addGuard(valueGuardName, func(thread *starlark.Thread, operands starlark.Tuple) (starlark.Value, error) {
		return operands[0], chargeValue(thread, operands[0])
	})
	addGuard(methodGuardName, func(_ *starlark.Thread, operands starlark.Tuple) (starlark.Value, error) {
		return guardMethod(operands[0]), nil
	})
	for assignment, operator := range augmentedOperators {
		operatorName, assignmentName := formatOperatorName(operator), formatOperatorName(assignment)
		addGuard(operatorName, func(thread *starlark.Thread, pair starlark.Tuple) (starlark.Value, error) {
			return applyOperator(thread, operator, pair[0], pair[1])
		})
		addGuard(assignmentName, func(thread *starlark.Thread, pair starlark.Tuple) (starlark.Value, error) {
			return pair[1], checkAssignment(thread, operator, pair[0], pair[1])
		})
	}
	for _, name := range guardedFunctionNames {
		globals[name] = guardBuiltin(starlark.Universe[name].(*starlark.Builtin))
	}
}

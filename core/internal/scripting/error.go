package scripting

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// scriptError is a run-time error, with the script's frames from the innermost outward.
type scriptError struct {
	message string
	frames  []starlark.CallFrame
}

// Error starts with the innermost position, and ends with the callers.
func (e *scriptError) Error() string {
	text := fmt.Sprintf("%v: %s", e.frames[0].Pos, e.message)
	for _, caller := range e.frames[1:] {
		text += "; called from " + caller.Pos.String()
	}
	return text
}

// GetStackTrace replaces the Go stack of a sim.Panic, which is the same for all scripts, and has its format.
func (e *scriptError) GetStackTrace() string {
	var lines []string
	for _, frame := range e.frames {
		lines = append(lines, fmt.Sprintf("%s\n\t%s:%d", frame.Name, frame.Pos.Filename(), frame.Pos.Line))
	}
	return strings.Join(lines, "\n")
}

// formatScriptError adds the script's positions and context to a run-time error.
func formatScriptError(err error, context string) error {
	evalErr, isEvalErr := errors.AsType[*starlark.EvalError](err)
	if !isEvalErr {
		return err // a syntax or name error, which starts with its position
	}
	var frames []starlark.CallFrame
	for _, frame := range slices.Backward(evalErr.CallStack) {
		if frame.Pos.Filename() != "<builtin>" {
			frames = append(frames, frame)
		}
	}
	message := context + ": " + strings.TrimPrefix(evalErr.Msg, "Starlark computation cancelled: ")
	// The interpreter exports no error for either. Assigning to a global in a function makes that name local.
	if strings.Contains(evalErr.Msg, "frozen") || strings.HasPrefix(evalErr.Msg, "local variable ") {
		message += "; globals and props are constants, so keep what changes in self.state"
	}
	if len(frames) == 0 {
		return errors.New(message)
	}
	return &scriptError{message, frames}
}

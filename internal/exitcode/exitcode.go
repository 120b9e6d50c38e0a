// Package exitcode attaches a process exit code to an error.
package exitcode

import (
	"errors"
	"fmt"
)

// The exit codes that every command shares.
const (
	Failure = 1
	Usage   = 2
)

// Error selects the exit code. If Err is nil, nothing is printed.
type Error struct {
	Code int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprint(e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// UsageErrorf returns an error for invalid arguments.
func UsageErrorf(format string, args ...any) error {
	return &Error{Usage, fmt.Errorf(format, args...)}
}

// Describe returns the exit code for err, and the message to print, which may be empty.
func Describe(err error) (code int, message string) {
	coded, isCoded := errors.AsType[*Error](err)
	switch {
	case err == nil:
		return 0, ""
	case !isCoded:
		return Failure, err.Error()
	case coded.Err == nil:
		return coded.Code, ""
	}
	return coded.Code, err.Error()
}

package search

import (
	"errors"
	"regexp"
	"strings"

	"github.com/sequa-engine/sequa/core/sim"
)

var (
	numberPattern   = regexp.MustCompile(`\d+`)
	locationPattern = regexp.MustCompile(`(?m)^\t(\S+:\d+)`)
)

// IdentifyCause returns text that is equal for failures with one cause: the first line of message without its numbers,
// and the innermost source line of the game in stack.
func IdentifyCause(message, stack string) string {
	message, _, _ = strings.Cut(message, "\n")
	message = numberPattern.ReplaceAllString(message, "#")
	for _, location := range locationPattern.FindAllStringSubmatch(stack, -1) {
		if !strings.Contains(location[1], "runtime/") && !strings.Contains(location[1], "core/sim/") {
			return message + " at " + location[1]
		}
	}
	return message
}

// IdentifyFailure is IdentifyCause for the error of a run.
func IdentifyFailure(err error) string {
	if panicked, isPanic := errors.AsType[*sim.Panic](err); isPanic {
		return IdentifyCause(panicked.Value, panicked.Stack)
	}
	return IdentifyCause(err.Error(), "")
}

// FailsLike returns the condition that a run has failed with the same cause as err.
func FailsLike(err error) Condition {
	cause := IdentifyFailure(err)
	return func(r *Runner) bool { return r.Err() != nil && IdentifyFailure(r.Err()) == cause }
}

// Package expectation parses, validates and evaluates statements about a run, such as "goal by 900".
//
//	[never] CONDITION {then CONDITION} [COUNT] [after TICK|CONDITION] [before TICK|CONDITION] [by TICK]
//
// A condition is EVENT[:OBJECT] or VARIABLE OPERATOR VALUE. docs/ci.md gives the meaning of each form.
package expectation

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// unlimited is the maxCount of an expectation that has no upper bound.
const unlimited = math.MaxUint64

// Expectation is an immutable statement about a run. Two are equal if their strings are.
type Expectation struct {
	steps              []condition // must occur in this order; each complete sequence counts once
	minCount, maxCount uint64
	firstTick          uint64     // the first tick that counts
	lastTick           uint64     // the last tick that counts, or 0 for no limit
	after, before      *condition // the first occurrences of these open and close the window
}

// IsNever reports whether the expectation forbids every occurrence.
func (e Expectation) IsNever() bool { return e.maxCount == 0 }

// Equal reports whether two expectations make the same statement.
func (e Expectation) Equal(other Expectation) bool { return e.String() == other.String() }

// testsFinalValue reports whether e is a variable test with no window, which applies to the last tick alone.
func (e Expectation) testsFinalValue() bool {
	return len(e.steps) == 1 && e.steps[0].isVariableTest() && !e.IsNever() && !e.hasWindow()
}

func (e Expectation) hasWindow() bool {
	return e.firstTick > 0 || e.lastTick > 0 || e.after != nil || e.before != nil
}

func (e Expectation) listConditions() []condition {
	conditions := slices.Clone(e.steps)
	for _, bound := range []*condition{e.after, e.before} {
		if bound != nil {
			conditions = append(conditions, *bound)
		}
	}
	return conditions
}

// String returns the canonical expression, which Parse accepts.
func (e Expectation) String() string {
	var text strings.Builder
	if e.IsNever() {
		text.WriteString("never ")
	}
	for index, step := range e.steps {
		if index > 0 {
			text.WriteString(" then ")
		}
		text.WriteString(step.String())
	}
	switch {
	case e.IsNever() || e.minCount == 1 && e.maxCount == unlimited:
	case e.minCount == e.maxCount:
		text.WriteString(" exactly " + formatTimes(e.minCount))
	case e.maxCount == unlimited:
		text.WriteString(" at least " + formatTimes(e.minCount))
	default:
		text.WriteString(" at most " + formatTimes(e.maxCount))
	}
	if e.after != nil {
		fmt.Fprint(&text, " after ", e.after)
	}
	if e.before != nil {
		fmt.Fprint(&text, " before ", e.before)
	}
	if e.firstTick > 0 {
		fmt.Fprint(&text, " after ", e.firstTick-1)
	}
	if e.lastTick > 0 {
		fmt.Fprint(&text, " by ", e.lastTick)
	}
	return text.String()
}

func formatTimes(count uint64) string {
	if count == 1 {
		return "1 time"
	}
	return fmt.Sprintf("%d times", count)
}

// RenameObject returns the expectation with newName wherever it names oldName. Patterns are left as they are.
func (e Expectation) RenameObject(oldName, newName string) Expectation {
	rename := func(original *condition) *condition {
		if original == nil || original.isPattern || original.subject != oldName || oldName == "" {
			return original
		}
		return &condition{name: original.name, subject: newName}
	}
	e.after, e.before, e.steps = rename(e.after), rename(e.before), slices.Clone(e.steps)
	for index := range e.steps {
		e.steps[index] = *rename(&e.steps[index])
	}
	return e
}

// storedExpectation is the JSON form in a recording: either Expression or the other fields. A reader that does not
// know Expression expects an event with no name, so it fails and does not misjudge.
type storedExpectation struct {
	Never      bool   `json:"never,omitzero"`
	Event      string `json:"event,omitempty"`
	Subject    string `json:"subject,omitempty"`
	By         uint64 `json:"by,omitzero"`
	Expression string `json:"expression,omitempty"`
}

func (s storedExpectation) toExpectation() Expectation {
	e := Expectation{steps: []condition{{name: s.Event, subject: s.Subject}}, lastTick: s.By}
	if !s.Never {
		e.minCount, e.maxCount = 1, unlimited
	}
	return e
}

// MarshalJSON implements json.Marshaler.
func (e Expectation) MarshalJSON() ([]byte, error) {
	if len(e.steps) == 0 {
		return nil, errors.New("cannot store an expectation that has no condition")
	}
	first := e.steps[0]
	stored := storedExpectation{Never: e.IsNever(), Event: first.name, Subject: first.subject, By: e.lastTick}
	if !stored.toExpectation().Equal(e) {
		stored = storedExpectation{Expression: e.String()}
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *Expectation) UnmarshalJSON(data []byte) error {
	var stored storedExpectation
	err := json.Unmarshal(data, &stored)
	switch {
	case err != nil:
	case stored.Expression != "":
		*e, err = Parse(stored.Expression)
	case stored.Event == "":
		err = fmt.Errorf("the expectation %.80q has neither an event nor an expression", data)
	default:
		*e = stored.toExpectation()
	}
	return err
}

package expectation

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// UnknownObjectError is the error of Validate for an object that the run never had.
type UnknownObjectError struct{ Name, suggestion string }

func (e *UnknownObjectError) Error() string {
	return fmt.Sprintf("the run has no object %q; %s", e.Name, e.suggestion)
}

// Validate returns an error if e could never fail in a run of lastTick ticks with these names, or if it names an
// unknown event, object or variable, or an event with an object that it cannot be about.
func (n *Names) Validate(e Expectation, lastTick uint64) error {
	for _, c := range e.listConditions() {
		validateCondition := n.validateEvent
		if c.isVariableTest() {
			validateCondition = n.validateVariableTest
		}
		if err := validateCondition(c); err != nil {
			return fmt.Errorf("%q cannot be judged: %w", e, err)
		}
	}
	first := e.steps[0]
	countsTickZero := len(e.steps) == 1 && !e.IsNever() && e.hasWindow() && e.firstTick == 0 && e.after == nil
	if countsTickZero && first.isVariableTest() && first.matchesValue(n.initialVariables[first.name]) {
		return fmt.Errorf(`%q cannot be judged: it already holds at tick 0, so it could never fail; %q alone tests `+
			`the last tick, and "never" with the opposite test covers every tick`, e, first)
	}
	end := e.before
	if end != nil && e.after == nil && end.isVariableTest() && end.matchesValue(n.initialVariables[end.name]) {
		return fmt.Errorf("%q cannot be judged: %s already holds at tick 0, so no tick comes before it", e, end)
	}
	return e.ValidateTicks(lastTick)
}

// ValidateTicks returns an error if a run that ends at lastTick does not cover the ticks that e is about.
func (e Expectation) ValidateTicks(lastTick uint64) error {
	switch {
	case e.firstTick > lastTick:
		return fmt.Errorf("%q cannot be judged: the run ends at tick %d; use an earlier tick, or record a longer run",
			e, lastTick)
	case e.lastTick > lastTick && e.maxCount != unlimited:
		shortened := e
		shortened.lastTick = 0
		return fmt.Errorf("%q cannot be judged: the run ends at tick %d; expect %q, or record a longer run",
			e, lastTick, shortened)
	default:
		return nil
	}
}

func (n *Names) validateEvent(c condition) error {
	if err := n.validateEventName(c.name); err != nil {
		return err
	}
	if c.subject == "" {
		return nil
	}
	objectNames := slices.Sorted(maps.Keys(n.objects))
	matched := slices.DeleteFunc(slices.Clone(objectNames), func(name string) bool { return !c.matchesSubject(name) })
	if len(matched) == 0 {
		return &UnknownObjectError{c.subject, jsonfile.Suggest(c.subject, objectNames)}
	}
	possible, isKnown := n.listPossibleSubjects(c.name)
	if !isKnown || slices.ContainsFunc(possible, c.matchesSubject) {
		return nil
	}
	if len(possible) == 0 {
		return fmt.Errorf("%s is never about %q; write %q with no object", c.name, c.subject, c.name)
	}
	return fmt.Errorf("%s is never about %q; write %q with no object, or %s",
		c.name, c.subject, c.name, jsonfile.Suggest(c.subject, possible))
}

func (n *Names) validateEventName(name string) error {
	known := n.listEvents()
	if slices.Contains(known, name) {
		return nil
	}
	if _, isVariable := n.variables[name]; isVariable {
		return fmt.Errorf("%q is a variable, not an event; compare it with a value, as in %q", name, name+" >= 1")
	}
	_, hasComputedName := n.listScriptNames(emitSyntax)
	if _, hasList := n.game.(sim.EventLister); hasList && !hasComputedName {
		return fmt.Errorf("%s has no event %q; %s", n.game.Name(), name, jsonfile.Suggest(name, known))
	}
	// The game may emit any name, so only an evident misspelling is refused.
	index := slices.IndexFunc(known, func(other string) bool { return isMisspelling(name, other) })
	if index >= 0 {
		return fmt.Errorf("the run has no event %q; did you mean %q? If both exist, implement sim.EventLister",
			name, known[index])
	}
	if !hasComputedName && !n.containsText(trimDigits(name)) {
		return fmt.Errorf("the run has no event %q, and neither the program nor the level contains that name; "+
			"correct it, or implement sim.EventLister if the game computes it", name)
	}
	return nil
}

func trimDigits(name string) string { return strings.TrimRightFunc(name, unicode.IsDigit) }

// isMisspelling reports whether name is other but for case, one edit, or the order of its letters.
func isMisspelling(name, other string) bool {
	if trimDigits(name) == trimDigits(other) {
		return false // "wave2" beside "wave1"
	}
	name, other = strings.ToLower(name), strings.ToLower(other)
	distance := levenshtein.ComputeDistance(name, other)
	sortLetters := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	hasSameLetters := slices.Equal(sortLetters(name), sortLetters(other))
	return distance <= 1 || distance == 2 && hasSameLetters
}

// listPossibleSubjects returns the sorted names of the objects that an event can be about, if the game declares them.
// Spawned objects are included, since the declaration covers only those of a level.
func (n *Names) listPossibleSubjects(eventName string) (names []string, isKnown bool) {
	lister, ok := n.game.(sim.EventSubjectLister)
	scriptEvents, hasComputedName := n.listScriptNames(emitSyntax)
	if !ok || hasComputedName || slices.Contains(scriptEvents, eventName) {
		return nil, false
	}
	spawned := maps.Clone(n.objects)
	for _, played := range n.levels {
		declared, isDeclared := lister.EventSubjects(played, eventName)
		if !isDeclared {
			return nil, false
		}
		names = append(names, declared...)
		for index := range played.Objects {
			delete(spawned, played.Objects[index].Name)
		}
	}
	for event := range n.events {
		if event.Name == eventName {
			names = append(names, event.Subject)
		}
	}
	names = slices.AppendSeq(names, maps.Keys(spawned))
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	slices.Sort(names)
	return slices.Compact(names), true
}

func (n *Names) validateVariableTest(c condition) error {
	value, exists := n.variables[c.name]
	if !exists {
		known, _ := n.listScriptNames(setVariableSyntax)
		if slices.Contains(known, c.name) {
			return nil
		}
		known = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(known, maps.Keys(n.variables)))))
		return fmt.Errorf("the run has no variable %q; %s", c.name, jsonfile.Suggest(c.name, known))
	}
	if value.Kind != c.operand.Kind {
		return fmt.Errorf("%s has values such as %v, which cannot be compared with %v", c.name, value, c.operand)
	}
	lister, hasCounters := n.game.(sim.CounterLister)
	limit, isNumber := c.operand.Number, c.operand.Kind == scene.NumberValue
	isConstant := isNumber && (limit < 0 || limit == 0 && (c.operator == ">=" || c.operator == "<"))
	if hasCounters && isConstant && slices.Contains(lister.Counters(), c.name) {
		return errors.New(c.name + " is never negative, so the test always has the same result")
	}
	return nil
}

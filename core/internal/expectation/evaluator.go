package expectation

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Outcome is the state of an expectation after the ticks so far.
type Outcome int

const (
	// Pending means unmet, although later ticks could meet it.
	Pending Outcome = iota
	// Met means that it holds if the run ends now.
	Met
	// Violated means unmet, whatever the later ticks are.
	Violated
)

// occurrence is an event, or the variables at the end of a tick if state is set.
type occurrence struct {
	tick  uint64
	event sim.Event
	state *scene.State
}

func (o *occurrence) matches(c *condition) bool {
	if o.state == nil {
		return c.matchesEvent(o.event)
	}
	return c.isVariableTest() && c.matchesValue(o.state.Variable(c.name))
}

// progress is the evaluation state of one expectation. A copy is independent of the original.
type progress struct {
	count                uint64
	stepIndex            int
	hasOpened, hasClosed bool        // by the "after" and "before" conditions
	value                scene.Value // of the last step's variable: the latest, or the violating one
	violation, outside   match
}

// match records where a step matched, for the error message.
type match struct {
	isSet bool
	tick  uint64
	event sim.Event
}

// Evaluator judges expectations one tick at a time, in constant memory.
type Evaluator struct {
	expectations []Expectation
	progress     []progress
	hasVariables bool
	tick         uint64
}

// NewEvaluator returns an evaluator that has observed no tick. Call Observe for each tick from 0.
func NewEvaluator(expectations []Expectation) *Evaluator {
	evaluator := &Evaluator{expectations: expectations, progress: make([]progress, len(expectations))}
	for _, e := range expectations {
		for _, c := range e.listConditions() {
			evaluator.hasVariables = evaluator.hasVariables || c.isVariableTest()
		}
	}
	return evaluator
}

// Clone returns an independent evaluator in the same state, for a branch of the run.
func (v *Evaluator) Clone() *Evaluator {
	clone := *v
	clone.progress = slices.Clone(v.progress)
	return &clone
}

// AppendKey appends bytes that are equal for two evaluators with the same progress, whatever their ticks.
func (v *Evaluator) AppendKey(key []byte) []byte {
	for index, p := range v.progress {
		e := &v.expectations[index]
		countLimit := e.minCount
		if e.maxCount != unlimited {
			countLimit = e.maxCount + 1
		}
		flags := uint64(p.stepIndex) << 2
		if p.hasOpened {
			flags |= 1
		}
		if p.hasClosed {
			flags |= 2
		}
		key = binary.AppendUvarint(binary.AppendUvarint(key, min(p.count, countLimit)), flags)
	}
	return key
}

// Observe takes one tick: its events in order, and then the variables of state, which may be nil.
func (v *Evaluator) Observe(tick uint64, events []sim.Event, state *scene.State) {
	v.tick = tick
	for _, event := range events {
		v.advanceAll(&occurrence{tick: tick, event: event})
	}
	if v.hasVariables && state != nil {
		v.advanceAll(&occurrence{tick: tick, state: state})
	}
}

func (v *Evaluator) advanceAll(o *occurrence) {
	for index := range v.expectations {
		v.progress[index].advance(&v.expectations[index], o)
	}
}

func (p *progress) advance(e *Expectation, o *occurrence) {
	if p.violation.isSet {
		return
	}
	step := &e.steps[p.stepIndex]
	if o.state != nil && step.isVariableTest() {
		p.value = o.state.Variable(step.name)
		if e.testsFinalValue() {
			p.count = 0
		}
	}
	isOpen := e.after == nil || p.hasOpened
	if isOpen && e.before != nil && o.matches(e.before) {
		p.hasClosed = true
	}
	if !isOpen && o.matches(e.after) {
		p.hasOpened = true
	}
	if !o.matches(step) {
		return
	}
	if !isOpen || p.hasClosed || o.tick < e.firstTick || e.lastTick != 0 && o.tick > e.lastTick {
		if !p.outside.isSet {
			p.outside = match{true, o.tick, o.event}
		}
		return
	}
	p.outside = match{}
	p.stepIndex++
	if p.stepIndex == len(e.steps) {
		p.stepIndex = 0
		p.count++
	}
	if p.count > e.maxCount {
		p.violation = match{true, o.tick, o.event}
	}
}

// GetOutcome returns the state of the expectation at index.
func (v *Evaluator) GetOutcome(index int) Outcome {
	e, p := &v.expectations[index], &v.progress[index]
	isWindowOver := p.hasClosed || e.lastTick != 0 && v.tick >= e.lastTick
	switch {
	case p.violation.isSet || p.count < e.minCount && isWindowOver:
		return Violated
	case p.count < e.minCount || p.findMissingBound(e) != nil:
		return Pending
	default:
		return Met
	}
}

// findMissingBound returns the "after" or "before" condition that must have occurred for e to be met, and has not.
func (p *progress) findMissingBound(e *Expectation) *condition {
	switch {
	case e.after != nil && !p.hasOpened:
		return e.after
	case e.before != nil && !p.hasClosed && e.minCount > 0:
		return e.before
	default:
		return nil
	}
}

// Check returns nil if the expectation at index is met, and otherwise an error that says what happened.
func (v *Evaluator) Check(index int) error {
	if v.GetOutcome(index) == Met {
		return nil
	}
	e := &v.expectations[index]
	return fmt.Errorf("expected %q, but %s", e, v.progress[index].describeFailure(e))
}

func (p *progress) describeFailure(e *Expectation) string {
	step, lastStep := &e.steps[p.stepIndex], &e.steps[len(e.steps)-1]
	switch bound := p.findMissingBound(e); {
	case p.violation.isSet && lastStep.isVariableTest():
		return fmt.Sprintf("%s was %s at tick %d", lastStep.name, p.value, p.violation.tick)
	case p.violation.isSet && e.IsNever():
		return p.violation.describe(lastStep)
	case p.violation.isSet:
		return fmt.Sprintf("%s, which makes %s", p.violation.describe(lastStep), formatTimes(p.count))
	case bound != nil && (bound == e.after || p.count >= e.minCount):
		return fmt.Sprintf("%s never came", bound)
	case e.minCount > 1:
		return "it came " + formatTimes(p.count)
	case p.outside.isSet:
		return p.outside.describe(step)
	case p.stepIndex > 0:
		return fmt.Sprintf("%s did not follow %s", step, e.steps[p.stepIndex-1])
	case step.isVariableTest() && p.value.Kind != scene.NoValue:
		return fmt.Sprintf("%s ended at %s", step.name, p.value)
	case len(e.steps) > 1:
		return fmt.Sprintf("%s never came", step)
	default:
		return "it never came"
	}
}

func (m match) describe(step *condition) string {
	if step.isVariableTest() {
		return fmt.Sprintf("%s first held at tick %d", step, m.tick)
	}
	return fmt.Sprintf("%v came at tick %d", m.event, m.tick)
}

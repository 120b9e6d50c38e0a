package session

import (
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/input"
)

func TestDeviceReportsReachTheNextTicks(t *testing.T) {
	type states = []input.State
	neutral, jump, trigger := input.State{}, input.State{Buttons: input.Jump}, input.State{RightTrigger: 9}
	left, right := input.State{MoveX: -900}, input.State{MoveX: 500}
	for name, testCase := range map[string]struct{ reports, expected states }{
		"button press":             {states{jump, neutral}, states{jump, neutral}},
		"trigger press":            {states{trigger, neutral}, states{trigger, neutral}},
		"direction press":          {states{left, neutral}, states{left, neutral}},
		"press in both directions": {states{left, right, neutral}, states{left, right, neutral}},
		"moving stick":             {states{{MoveX: 10}, right}, states{right, right}},
		"look accumulates":         {states{{LookX: 3, LookY: 1}, {LookX: 4}}, states{{LookX: 7, LookY: 1}, neutral}},
		"look saturates":           {states{{LookY: -30000}, {LookY: -30000}}, states{{LookY: -32767}, neutral}},
		"pointer holds":            {states{{PointerX: 1}, {PointerX: 2}}, states{{PointerX: 2}, {PointerX: 2}}},
	} {
		var latch inputLatch
		for _, report := range testCase.reports {
			latch.report(report)
		}
		var actual states
		for range testCase.expected {
			actual = append(actual, latch.take())
		}
		if !slices.Equal(actual, testCase.expected) {
			t.Errorf("%s: tick inputs = %v, expected %v", name, actual, testCase.expected)
		}
	}
}

func TestReleaseOfTakenInputIsImmediateAndSetDiscardsPresses(t *testing.T) {
	var latch inputLatch
	latch.report(input.State{Buttons: input.Run, MoveY: 7})
	latch.take()
	latch.report(input.State{Buttons: input.Run | input.Jump, MoveY: 7})
	latch.report(input.State{})
	if actual, expected := latch.peek(), (input.State{Buttons: input.Jump}); actual != expected {
		t.Errorf("next input = %v, expected %v", actual, expected)
	}
	expected := input.State{LookX: 5}
	latch.set(expected)
	for tick := range 2 {
		if actual := latch.take(); actual != expected {
			t.Errorf("input %d after set = %v, expected %v", tick, actual, expected)
		}
	}
}

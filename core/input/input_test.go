package input_test

import (
	"fmt"
	"testing"

	"github.com/sequa-engine/sequa/core/input"
)

func TestFieldsRoundTripAndNameTheOneOutOfRange(t *testing.T) {
	expected := input.State{
		Buttons: 5, MoveX: 1, MoveY: -2, LookX: 3, LookY: -4, LeftTrigger: 5, RightTrigger: 6,
		PointerX: 7, PointerY: -8, HasPointer: true, Joined: true,
	}
	if actual, err := expected.Fields(7).State(); err != nil || actual != expected {
		t.Errorf("state = %+v with error %v, expected %+v", actual, err, expected)
	}
	for name, fields := range map[string]input.Fields{
		"player": {Player: 8}, "moveY": {MoveY: -32768}, "lookX": {LookX: 40000}, "rightTrigger": {RightTrigger: -1},
	} {
		if _, err := fields.State(); err == nil || err.Field != name {
			t.Errorf("%+v gives error %v, expected one about %s", fields, err, name)
		}
	}
}

func ExampleState_Move() {
	diagonal := input.State{MoveX: input.MaxAxis, MoveY: input.MaxAxis}
	fmt.Printf("%.2f\n", diagonal.Move().Array())
	// Output: [0.71 0.00 -0.71]
}

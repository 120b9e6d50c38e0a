package input_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/input"
)

func TestInvalidSchemeIsRefusedWithItsFieldAndValue(t *testing.T) {
	addAction := func(name string, button input.Button, controls ...input.Control) input.Scheme {
		action := input.Action{Name: name, Button: button, Controls: controls}
		return input.Scheme{Actions: append(input.StandardActions(), action)}
	}
	for expected, scheme := range map[string]input.Scheme{
		"Players: 9 is not between":         {Players: 9},
		"MousePlayer: 2 is not between":     {Players: 2, MousePlayer: 2},
		`Actions[3]: the name "a b" is not`: addAction("a b", 16),
		`"Left" is already`:                 addAction("Left", 16),
		"0x30, which is not a single bit":   addAction("fire", 48),
		"0x8, which is Mark":                addAction("fire", input.Mark),
		`control "MouseLft" is unknown`:     addAction("fire", 16, "MouseLft"),
		`Keyboard[1]: the action "jmup"`:    {Keyboard: []input.Bindings{1: {"jmup": nil}}},
		"belongs in Action.Controls":        {Keyboard: []input.Bindings{{"jump": {"PadA"}}}},
	} {
		if err := scheme.Validate(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected it to contain %s", err, expected)
		}
	}
}

func ExampleScheme() {
	const fire = input.FirstCustomButton
	scheme := input.Scheme{
		Players: 2, Look: true,
		Actions:  []input.Action{{Name: "fire", Button: fire, Controls: []input.Control{"MouseLeft", "PadA"}}},
		Keyboard: []input.Bindings{1: {"fire": {"M"}}},
	}
	fmt.Println(scheme.Validate(), scheme.NameButtons(fire|input.Mark))
	// Output: <nil> [mark fire]
}

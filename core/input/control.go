package input

import (
	"fmt"
	"slices"
	"strings"
)

// Control is a key, named for its position on a US keyboard, a mouse button or a gamepad's button: "W", "Space",
// "MouseLeft", "PadA". ListControls returns them all.
type Control string

// IsPad reports whether the control is on a gamepad.
func (c Control) IsPad() bool { return strings.HasPrefix(string(c), "Pad") }

// IsMouse reports whether the control is a mouse button.
func (c Control) IsMouse() bool { return strings.HasPrefix(string(c), "Mouse") }

// PadControls lists a gamepad's controls in the layout of an Xbox controller. The last two are its triggers.
var PadControls = [...]Control{
	"PadA", "PadB", "PadX", "PadY", "PadLeftBumper", "PadRightBumper", "PadBack", "PadStart", "PadGuide",
	"PadLeftStick", "PadRightStick", "PadUp", "PadRight", "PadDown", "PadLeft", "PadLeftTrigger", "PadRightTrigger",
}

var knownControls = func() []Control {
	all := []Control{
		"Escape", "Enter", "Tab", "Backspace", "Insert", "Delete", "Right", "Left", "Down", "Up", "PageUp", "PageDown",
		"Home", "End", "Shift", "Ctrl", "Alt", "Space", "Quote", "Comma", "Minus", "Period", "Slash", "Semicolon",
		"Equal", "LeftBracket", "Backslash", "RightBracket", "Backquote", "MouseLeft", "MouseRight", "MouseMiddle",
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		all = append(all, Control(letter))
	}
	for digit := range 10 {
		all = append(all, Control(fmt.Sprint(digit)), Control(fmt.Sprint("Keypad", digit)))
	}
	for index := range 12 {
		all = append(all, Control(fmt.Sprint("F", index+1)))
	}
	return append(all, PadControls[:]...)
}()

// ListControls returns every control.
func ListControls() []Control { return slices.Clone(knownControls) }

// ParseControl returns the control with that name, ignoring case. Its error wraps an UnknownNameError.
func ParseControl(name string) (Control, error) {
	index, err := findName(name, knownControls)
	if err != nil {
		return "", fmt.Errorf("the control %w", err)
	}
	return knownControls[index], nil
}

package inputmap

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/input"
)

// Control is a key, a mouse button or a gamepad's button.
type Control = input.Control

// The mouse buttons.
const (
	MouseLeft   Control = "MouseLeft"
	MouseRight  Control = "MouseRight"
	MouseMiddle Control = "MouseMiddle"
)

var punctuation = map[rune]Control{
	' ': "Space", '\'': "Quote", ',': "Comma", '-': "Minus", '.': "Period", '/': "Slash", ';': "Semicolon",
	'=': "Equal", '[': "LeftBracket", '\\': "Backslash", ']': "RightBracket", '`': "Backquote",
}

// The keys that type no character, apart from those of FunctionKey and KeypadKey.
const (
	Escape    Control = "Escape"
	Enter     Control = "Enter"
	Tab       Control = "Tab"
	Backspace Control = "Backspace"
	Insert    Control = "Insert"
	Delete    Control = "Delete"
	Right     Control = "Right"
	Left      Control = "Left"
	Down      Control = "Down"
	Up        Control = "Up"
	PageUp    Control = "PageUp"
	PageDown  Control = "PageDown"
	Home      Control = "Home"
	End       Control = "End"
	Shift     Control = "Shift"
	Ctrl      Control = "Ctrl"
	Alt       Control = "Alt"
)

// CharacterKey returns the key that types an upper-case letter, a digit or punctuation on a US keyboard, or "".
func CharacterKey(character rune) Control {
	if character >= 'A' && character <= 'Z' || character >= '0' && character <= '9' {
		return Control(character)
	}
	return punctuation[character]
}

// FunctionKey returns F1 to F12.
func FunctionKey(number int) Control { return Control(fmt.Sprint("F", number)) }

// KeypadKey returns the keypad's digit.
func KeypadKey(digit int) Control { return Control(fmt.Sprint("Keypad", digit)) }

package input

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"
)

// FirstCustomButton is the lowest bit of State.Buttons that has no standard meaning.
const FirstCustomButton Button = Mark << 1

// Scheme is the input that a game declares. The zero value is one player with StandardActions.
type Scheme struct {
	// Players is the number of local players, up to MaxPlayers. 0 means 1.
	Players int `json:"players,omitzero"`
	// Actions names the game's buttons. If it is empty, they are StandardActions.
	Actions []Action `json:"actions,omitempty"`
	// Keyboard overrides default keys and mouse buttons, by player. By default, player 0 has WASD and the controls
	// of Actions. Player 1 has the arrows, IJKL to look, and Enter, Slash, Quote and Semicolon for the first four
	// actions. A single player has the arrows and IJKL too. The other players have no keys.
	Keyboard []Bindings `json:"keyboard,omitempty"`
	// MousePlayer is the player that the mouse's movement belongs to.
	MousePlayer int `json:"mousePlayer,omitzero"`
	// Look enables the look axes: the right stick, the look keys and, unless Pointer is set, the captured mouse.
	Look bool `json:"look,omitzero"`
	// Pointer enables the pointer's position.
	Pointer bool `json:"pointer,omitzero"`
	// Triggers enables the analog triggers. A trigger can be an action's control regardless.
	Triggers bool `json:"triggers,omitzero"`
}

// Action is a named button.
type Action struct {
	// Name starts with a letter, and has up to 32 letters, digits and underscores.
	Name string `json:"name"`
	// Button is one bit, other than Mark.
	Button Button `json:"button"`
	// Controls are the default keys of player 0, mouse buttons of Scheme.MousePlayer, and buttons of every gamepad.
	Controls []Control `json:"controls"`
}

// Bindings maps the name of an action or of one of Directions to its controls.
type Bindings map[string][]Control

// Directions names the keys of the move and look axes. Each positive direction is followed by its opposite.
var Directions = [...]string{"right", "left", "forward", "back", "lookRight", "lookLeft", "lookUp", "lookDown"}

// StandardActions returns jump, act and run.
func StandardActions() []Action {
	return []Action{
		{"jump", Jump, []Control{"Space", "PadA"}},
		{"act", Act, []Control{"E", "PadX"}},
		{"run", Run, []Control{"Shift", "PadB"}},
	}
}

// PlayerCount returns the number of local players, from 1.
func (s Scheme) PlayerCount() int { return max(s.Players, 1) }

// ListActions returns Actions, or StandardActions if there are none.
func (s Scheme) ListActions() []Action {
	if len(s.Actions) == 0 {
		return StandardActions()
	}
	return s.Actions
}

// CapturesPointer reports whether the mouse drives the look axes.
func (s Scheme) CapturesPointer() bool { return s.Look && !s.Pointer }

// getDefaultName returns the name that a bit of State.Buttons has in every game.
func getDefaultName(bit int) string {
	if names := [...]string{"jump", "act", "run", "mark"}; bit < len(names) {
		return names[bit]
	}
	return fmt.Sprint("button", bit)
}

// NameButtons returns the name of each bit that is set in buttons, lowest first.
func (s Scheme) NameButtons(buttons uint32) (names []string) {
	for ; buttons != 0; buttons &= buttons - 1 {
		bit := bits.TrailingZeros32(buttons)
		index := slices.IndexFunc(s.Actions, func(action Action) bool { return action.Button == 1<<bit })
		if index >= 0 {
			names = append(names, s.Actions[index].Name)
		} else {
			names = append(names, getDefaultName(bit))
		}
	}
	return names
}

// ParseButton returns the button of an action, ignoring case. It also accepts the names that the bits have in every
// game: jump, act, run, mark, and button4 to button31. Its error wraps an UnknownNameError.
func (s Scheme) ParseButton(name string) (Button, error) {
	var names []string
	for _, action := range s.ListActions() {
		if strings.EqualFold(action.Name, name) {
			return action.Button, nil
		}
		names = append(names, action.Name)
	}
	for bit := range 32 {
		if strings.EqualFold(getDefaultName(bit), name) {
			return 1 << bit, nil
		}
	}
	return 0, fmt.Errorf("the action %w", &UnknownNameError{name, append(names, "mark")})
}

// UnknownNameError is a name that is not that of an action or a control.
type UnknownNameError struct {
	name    string
	choices []string
}

func (e *UnknownNameError) Error() string { return fmt.Sprintf("%.40q is unknown", e.name) }

// Choices returns the name, and the valid ones for a suggestion.
func (e *UnknownNameError) Choices() (name string, choices []string) { return e.name, e.choices }

// findName returns the index of the choice that equals name, ignoring case.
func findName[T ~string](name string, choices []T) (int, error) {
	index := slices.IndexFunc(choices, func(choice T) bool { return strings.EqualFold(string(choice), name) })
	if index >= 0 {
		return index, nil
	}
	names := make([]string, len(choices))
	for index, choice := range choices {
		names[index] = string(choice)
	}
	return 0, &UnknownNameError{name, names}
}

var actionNamePattern = regexp.MustCompile(`^[A-Za-z]\w{0,31}$`)

// Validate returns the first error in the scheme, with the name of its field.
func (s Scheme) Validate() error {
	switch {
	case s.Players < 0 || s.Players > MaxPlayers:
		return fmt.Errorf("field Players: %d is not between 0 and %d", s.Players, MaxPlayers)
	case s.MousePlayer < 0 || s.MousePlayer >= s.PlayerCount():
		return fmt.Errorf("field MousePlayer: %d is not between 0 and %d", s.MousePlayer, s.PlayerCount()-1)
	case len(s.Keyboard) > MaxPlayers:
		return fmt.Errorf("field Keyboard: %d entries exceed the limit of %d players", len(s.Keyboard), MaxPlayers)
	}
	names, usedButtons := slices.Clone(Directions[:]), Mark
	for index, action := range s.ListActions() {
		if err := action.validate(names, usedButtons); err != nil {
			return fmt.Errorf("field Actions[%d]: %w", index, err)
		}
		names, usedButtons = append(names, action.Name), usedButtons|action.Button
	}
	for player, bindings := range s.Keyboard {
		for _, name := range slices.Sorted(maps.Keys(bindings)) {
			if _, err := findName(name, names); err != nil {
				return fmt.Errorf("field Keyboard[%d]: the action %w", player, err)
			}
			err := validateControls(bindings[name])
			if err == nil && slices.ContainsFunc(bindings[name], Control.IsPad) {
				err = errors.New("a gamepad's control belongs in Action.Controls")
			}
			if err != nil {
				return fmt.Errorf("field Keyboard[%d][%q]: %w", player, name, err)
			}
		}
	}
	return nil
}

func (a Action) validate(usedNames []string, usedButtons uint32) error {
	hasName := func(name string) bool { return strings.EqualFold(name, a.Name) }
	switch {
	case !actionNamePattern.MatchString(a.Name):
		return fmt.Errorf("the name %.40q is not a letter and up to 31 letters, digits and underscores", a.Name)
	case slices.ContainsFunc(usedNames, hasName) || hasName("mark"):
		return fmt.Errorf("the name %q is already that of a direction or another action", a.Name)
	case bits.OnesCount32(a.Button) != 1:
		return fmt.Errorf("the button of %q is %#x, which is not a single bit", a.Name, a.Button)
	case a.Button&usedButtons != 0:
		return fmt.Errorf("the button of %q is %#x, which is Mark or that of another action", a.Name, a.Button)
	}
	return validateControls(a.Controls)
}

func validateControls(controls []Control) error {
	for _, control := range controls {
		if _, err := ParseControl(string(control)); err != nil {
			return err
		}
	}
	return nil
}

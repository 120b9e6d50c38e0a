package inputmap

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/jsonfile"
	"github.com/sequa-engine/sequa/render/adapter"
)

// Options are the adapter options that change the controls.
type Options struct {
	// Bindings replaces the default controls of the actions that it names. "jump" sets the keys of player 0 and the
	// buttons of every gamepad, and "player1.jump" the controls of that player alone.
	Bindings map[string][]string `json:"bindings"`
	// DeadZone is the deflection below which a stick counts as centered, from 0 to 0.9.
	DeadZone *float32 `json:"deadZone"`
	// LookSensitivity multiplies the speed of the look axes, from 0.05 to 20.
	LookSensitivity *float32 `json:"lookSensitivity"`
}

// AnyPlayer is the Action.Player of a command and of the mark, which every device can give.
const AnyPlayer = -1

// Action is a direction, a button or a command, and the controls that are bound to it.
type Action struct {
	Player   int
	Name     string
	Controls []Control

	button  input.Button
	command adapter.Command
}

// The indices in input.Directions of the positive directions.
const (
	moveRight = 2 * iota
	moveForward
	lookRight
	lookUp
	directionCount
)

// repeatingCommands are reported again at intervals while their control is held.
const repeatingCommands = adapter.Step | adapter.StepBack | adapter.SeekBack | adapter.SeekForward

func listSharedActions() []Action {
	bindCommand := func(name string, command adapter.Command, controls ...Control) Action {
		return Action{Player: AnyPlayer, Name: name, Controls: controls, command: command}
	}
	return []Action{
		{Player: AnyPlayer, Name: "mark", Controls: []Control{"F8", "PadBack"}, button: input.Mark},
		bindCommand("overlay", adapter.ToggleOverlay, "F1", "PadLeftStick"),
		bindCommand("freeCamera", adapter.ToggleFreeCamera, "F2", "PadRightStick"),
		bindCommand("openRecordings", adapter.OpenRecordings, "F9"),
		bindCommand("pause", adapter.TogglePause, "P", "PadStart"),
		bindCommand("step", adapter.Step, "Period"),
		bindCommand("stepBack", adapter.StepBack, "Comma"),
		bindCommand("slower", adapter.Slower, "Minus"),
		bindCommand("faster", adapter.Faster, "Equal"),
		bindCommand("seekBack", adapter.SeekBack, "LeftBracket", "PadLeftTrigger"),
		bindCommand("seekForward", adapter.SeekForward, "RightBracket", "PadRightTrigger"),
		bindCommand("previousMark", adapter.PreviousMark, PageUp, "PadLeftBumper"),
		bindCommand("nextMark", adapter.NextMark, PageDown, "PadRightBumper"),
		bindCommand("restart", adapter.Restart, Home),
		bindCommand("takeOver", adapter.TakeOver, "T", "PadY"),
	}
}

// listPlayerActions returns a player's directions and buttons, without the controls that the game declares.
func listPlayerActions(scheme input.Scheme, player int) (actions []Action) {
	hasArrowKeys := player == min(1, scheme.PlayerCount()-1)
	for index, name := range input.Directions {
		action := Action{Player: player, Name: name}
		if player == 0 && index < lookRight {
			action.Controls = append(action.Controls, [...]Control{"D", "A", "W", "S"}[index])
		}
		if hasArrowKeys && (index < lookRight || scheme.Look) {
			action.Controls = append(action.Controls, [...]Control{Right, Left, Up, Down, "L", "J", "I", "K"}[index])
		}
		if index < lookRight {
			action.Controls = append(action.Controls, [...]Control{"PadRight", "PadLeft", "PadUp", "PadDown"}[index])
		}
		actions = append(actions, action)
	}
	secondPlayerKeys, usedButtons := []Control{Enter, "Slash", "Quote", "Semicolon"}, input.Mark
	for index, declared := range scheme.ListActions() {
		action := Action{Player: player, Name: declared.Name, button: declared.Button}
		if player == 1 && index < len(secondPlayerKeys) {
			action.Controls = []Control{secondPlayerKeys[index]}
		}
		actions, usedButtons = append(actions, action), usedButtons|declared.Button
	}
	for button := input.Button(1); button != 0; button <<= 1 {
		if usedButtons&button == 0 {
			actions = append(actions, Action{Player: player, Name: scheme.NameButtons(button)[0], button: button})
		}
	}
	return actions
}

// bindingTable resolves layers of bindings. A control that a layer names loses what the layers below gave it.
type bindingTable struct {
	scheme  input.Scheme
	actions []Action
	added   map[int][]Control // by the current layer, by action index
}

// findAction returns the index of a player's action or else of a shared one, or -1.
func (t *bindingTable) findAction(player int, name string) int {
	button, _ := t.scheme.ParseButton(name)
	return slices.IndexFunc(t.actions, func(action Action) bool {
		isMatch := button != 0 && action.button == button || button == 0 && strings.EqualFold(action.Name, name)
		return isMatch && (action.Player == player || action.Player == AnyPlayer)
	})
}

// bind gives controls to the action at index, in place of its present ones for which isReplaced is true.
func (t *bindingTable) bind(index int, controls []Control, isReplaced func(Control) bool) {
	player := t.actions[index].Player
	for otherIndex := range t.actions {
		other := &t.actions[otherIndex]
		sharesPad := other.Player == player || other.Player == AnyPlayer || player == AnyPlayer
		other.Controls = slices.DeleteFunc(other.Controls, func(control Control) bool {
			return otherIndex == index && isReplaced(control) ||
				slices.Contains(controls, control) && (sharesPad || !control.IsPad())
		})
	}
	t.added[index] = append(t.added[index], controls...)
}

// bindForAllPlayers gives keys to player 0, mouse buttons to the mouse's player, and gamepad buttons to every player.
func (t *bindingTable) bindForAllPlayers(name string, controls []Control) {
	if index := t.findAction(0, name); t.actions[index].Player == AnyPlayer {
		t.bind(index, controls, isAnyControl)
		return
	}
	for player := range t.scheme.PlayerCount() {
		isOwned := func(control Control) bool {
			if control.IsMouse() {
				return player == t.scheme.MousePlayer
			}
			return control.IsPad() || player == 0
		}
		owned := slices.DeleteFunc(slices.Clone(controls), func(control Control) bool { return !isOwned(control) })
		t.bind(t.findAction(player, name), owned, isOwned)
	}
}

func (t *bindingTable) finishLayer() {
	for index, controls := range t.added {
		t.actions[index].Controls = append(controls, t.actions[index].Controls...)
	}
	clear(t.added)
}

func isAnyControl(Control) bool { return true }

// parseControls skips an unknown name, and returns the first such error.
func parseControls[T ~string](names []T) (controls []Control, firstErr error) {
	for _, name := range names {
		control, err := input.ParseControl(string(name))
		if err == nil {
			controls = append(controls, control)
		} else if firstErr == nil {
			firstErr = jsonfile.AppendSuggestion(err)
		}
	}
	return controls, firstErr
}

func (t *bindingTable) applyScheme() {
	for _, action := range t.scheme.ListActions() {
		controls, _ := parseControls(action.Controls) // the scheme is valid
		t.bindForAllPlayers(action.Name, controls)
	}
	t.finishLayer()
	for player, bindings := range t.scheme.Keyboard[:min(len(t.scheme.Keyboard), t.scheme.PlayerCount())] {
		for name, names := range bindings {
			controls, _ := parseControls(names)
			t.bind(t.findAction(player, name), controls, func(control Control) bool { return !control.IsPad() })
		}
	}
	t.finishLayer()
}

var playerPrefixPattern = regexp.MustCompile(`^(?i:player)([0-7])\.(.*)$`)

// applyUserBindings skips an unknown action, and returns the first such error.
func (t *bindingTable) applyUserBindings(bindings map[string][]string) (firstErr error) {
	for _, hasPrefix := range []bool{false, true} {
		for _, key := range slices.Sorted(maps.Keys(bindings)) {
			groups, name, player := playerPrefixPattern.FindStringSubmatch(key), key, 0
			if groups != nil {
				name, player = groups[2], int(groups[1][0]-'0')
			}
			controls, _ := parseControls(bindings[key]) // New has validated them
			switch {
			case hasPrefix != (groups != nil) || player >= t.scheme.PlayerCount():
			case t.findAction(player, name) < 0:
				if firstErr == nil {
					firstErr = fmt.Errorf("bindings: the action %.40q is unknown; %s", name, t.suggestAction(name))
				}
			case hasPrefix:
				t.bind(t.findAction(player, name), controls, isAnyControl)
			default:
				t.bindForAllPlayers(name, controls)
			}
		}
		t.finishLayer()
	}
	return firstErr
}

func (t *bindingTable) suggestAction(name string) string {
	var names []string
	for _, action := range t.actions {
		if action.Player <= 0 {
			names = append(names, action.Name)
		}
	}
	return jsonfile.Suggest(name, names)
}

// resolveActions returns each player's actions, directions first, and then the shared ones. With an error, it has
// skipped the user's bindings of unknown actions. The scheme must be valid.
func resolveActions(scheme input.Scheme, bindings map[string][]string) ([]Action, error) {
	table := bindingTable{scheme: scheme, added: map[int][]Control{}}
	for player := range scheme.PlayerCount() {
		table.actions = append(table.actions, listPlayerActions(scheme, player)...)
	}
	for _, action := range listSharedActions() {
		if scheme.Triggers {
			action.Controls = slices.DeleteFunc(action.Controls, func(control Control) bool {
				return strings.HasSuffix(string(control), "Trigger")
			})
		}
		table.actions = append(table.actions, action)
	}
	table.applyScheme()
	err := table.applyUserBindings(bindings)
	return slices.DeleteFunc(table.actions, func(action Action) bool {
		return action.Player != AnyPlayer && action.button != 0 && len(action.Controls) == 0
	}), err
}

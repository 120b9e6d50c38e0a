package viewer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/inputmap"
)

// findKey returns the first control of a command.
func (v *Viewer) findKey(command string) inputmap.Control {
	if bound := v.mapper.FindControls(inputmap.AnyPlayer, command); len(bound) > 0 {
		return bound[0]
	}
	return "no key"
}

// commandRows names the commands of each row of the help. Those of a row are shown side by side.
var commandRows = []struct {
	label, commands                          string
	needsControl, isForLivePlay, isForReplay bool
}{
	{label: "mark a bug", commands: "mark", needsControl: true, isForLivePlay: true},
	{label: "recordings", commands: "openRecordings"},
	{label: "free camera", commands: "freeCamera"},
	{label: "pause, step", commands: "pause step", needsControl: true},
	{label: "slower, faster", commands: "slower faster", needsControl: true},
	{label: "restart", commands: "restart", needsControl: true},
	{label: "step back", commands: "stepBack", needsControl: true, isForReplay: true},
	{label: "seek", commands: "seekBack seekForward", needsControl: true, isForReplay: true},
	{label: "marks", commands: "previousMark nextMark", needsControl: true, isForReplay: true},
	{label: "take over", commands: "takeOver", needsControl: true, isForReplay: true},
	{label: "hide this", commands: "overlay"},
}

func formatHelpLine(label, keys, padButtons string) Line {
	return Line{Text: fmt.Sprintf("%-15s %-29s %s", label, keys, padButtons), Style: StyleFaint}
}

// listControls returns the first key and mouse button, and the first gamepad button, of each of a player's actions.
func (v *Viewer) listControls(player int, actions ...string) (keys, padButtons string) {
	isKey := func(control inputmap.Control) bool { return !control.IsPad() && !control.IsMouse() }
	for _, action := range actions {
		controls := v.mapper.FindControls(player, action)
		findFirst := func(isMatch func(inputmap.Control) bool) string {
			if index := slices.IndexFunc(controls, isMatch); index >= 0 {
				return strings.TrimPrefix(string(controls[index]), "Pad") + " "
			}
			return ""
		}
		keys += findFirst(isKey) + findFirst(inputmap.Control.IsMouse)
		padButtons += findFirst(inputmap.Control.IsPad)
	}
	return strings.TrimSpace(keys), strings.TrimSpace(padButtons)
}

// buildPlayerLine shows the keys of each player that has any, separated by bars.
func (v *Viewer) buildPlayerLine(label string, playerCount int, actions ...string) Line {
	var keysByPlayer []string
	for player := range playerCount {
		keys, _ := v.listControls(player, actions...)
		keysByPlayer = append(keysByPlayer, keys)
	}
	_, padButtons := v.listControls(0, actions...)
	if label == "look" {
		padButtons = "right stick"
	}
	return formatHelpLine(label, strings.TrimRight(strings.Join(keysByPlayer, " | "), " |"), padButtons)
}

func (v *Viewer) buildHelpLines() []Line {
	lines, isReplay := []Line{formatHelpLine("", "keyboard", "gamepad")}, v.playback.IsReplay()
	scheme := v.game.Input
	if v.freeCamera != nil || v.Watching || !v.hasEvents {
		scheme = input.Scheme{}
	}
	if !isReplay {
		lines = append(lines, v.buildPlayerLine("move", scheme.PlayerCount(), "forward", "left", "back", "right"))
	}
	if !isReplay && scheme.Look {
		lines = append(lines,
			v.buildPlayerLine("look", scheme.PlayerCount(), "lookUp", "lookLeft", "lookDown", "lookRight"))
	}
	if !isReplay && v.Send != nil {
		for _, action := range scheme.ListActions() {
			lines = append(lines, v.buildPlayerLine(action.Name, scheme.PlayerCount(), action.Name))
		}
	}
	for _, row := range commandRows {
		if row.needsControl && v.Send == nil || row.isForReplay && !isReplay || row.isForLivePlay && isReplay {
			continue
		}
		keys, padButtons := v.listControls(inputmap.AnyPlayer, strings.Fields(row.commands)...)
		lines = append(lines, formatHelpLine(row.label, keys, padButtons))
	}
	return lines
}

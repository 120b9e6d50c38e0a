package viewer

import (
	"fmt"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/adapter"
)

// DrawOverlay sets a frame's overlay and window state.
func (v *Viewer) DrawOverlay(frame *adapter.Frame, now time.Time) {
	frame.Overlay, frame.OverlayVersion = v.panel.Draw(v.buildLines(frame.Tick, now))
	v.window.CapturesPointer = v.mapper.CapturesPointer()
	frame.Window = v.window
}

func (v *Viewer) buildLines(deltaTick uint64, now time.Time) (lines []Line) {
	state, tick := v.playback.Transport, deltaTick
	if state.State != "" { // a tick that changes nothing has no delta
		tick = uint64(state.Tick)
	}
	if status := v.formatStatus(tick); status != "" {
		lines = append(lines, Line{Text: status})
	}
	if replay := state.Replay; replay != nil {
		lines = append(lines, Line{Timeline: newTimeline(tick, state)})
		if replay.Note != "" {
			lines = append(lines, wrapText("note: "+strings.Join(strings.Fields(replay.Note), " "), StyleNotice)...)
		}
		if replay.DivergedAt != nil {
			text := fmt.Sprintf("differs from the recording from tick %d on", uint64(*replay.DivergedAt))
			lines = append(lines, Line{Text: text, Style: StyleError})
		}
	}
	if v.freeCamera != nil {
		text := fmt.Sprintf("free camera: drag to look, %s returns", v.findKey("freeCamera"))
		lines = append(lines, Line{Text: text})
	}
	if now.Before(v.noticeEnd) {
		lines = append(lines, wrapText(v.notice, StyleNotice)...)
	}
	lines = append(lines, v.prompt.buildLines()...)
	if !v.isDetailed {
		return lines
	}
	heldInputs := v.heldInputs[:v.game.Input.PlayerCount()]
	if state.Replay != nil {
		heldInputs = append([]input.State{state.Input}, state.OtherInputs...)
	}
	lines = append(lines, Line{Text: fmt.Sprintf("tick %d   %s", tick, v.rates)})
	for _, text := range describeInputs(v.game.Input, heldInputs) {
		lines = append(lines, Line{Text: text})
	}
	if state.Recording != "" {
		lines = append(lines, wrapText("recording to "+state.Recording, StylePlain)...)
	}
	return append(lines, v.buildHelpLines()...)
}

func (v *Viewer) formatStatus(tick uint64) string {
	var parts []string
	if replay := v.playback.Transport.Replay; replay != nil {
		parts = append(parts, fmt.Sprintf("REPLAY %s / %s   tick %d",
			input.FormatTime(tick), input.FormatTime(uint64(replay.LastTick)), tick))
	}
	if v.playback.Transport.Speed != 1 {
		parts = append(parts, fmt.Sprintf("speed %gx", v.playback.Transport.Speed))
	}
	if v.playback.IsPaused() && v.Send != nil {
		parts = append(parts, fmt.Sprintf("PAUSED (%s resumes)", v.findKey("pause")))
	} else if v.playback.IsPaused() {
		parts = append(parts, "PAUSED")
	}
	return strings.Join(parts, "   ")
}

// describeInputs returns one line for player 0, and one for each other player that has any input.
func describeInputs(scheme input.Scheme, states []input.State) (lines []string) {
	for player, state := range states {
		if player > 0 && state == (input.State{}) {
			continue
		}
		var parts []string
		if len(states) > 1 {
			parts = append(parts, fmt.Sprint("player ", player, " "))
		}
		addPair := func(name string, x, y int16, unit float64) {
			parts = append(parts, fmt.Sprintf("%s %+.2f %+.2f ", name, float64(x)/unit, float64(y)/unit))
		}
		addPair("move", state.MoveX, state.MoveY, input.MaxAxis)
		if scheme.Look {
			addPair("look", state.LookX, state.LookY, input.LookUnitsPerRadian)
		}
		if scheme.Triggers {
			addPair("triggers", state.LeftTrigger, state.RightTrigger, input.MaxAxis)
		}
		if state.HasPointer {
			addPair("pointer", state.PointerX, state.PointerY, input.PointerUnitsPerHalfHeight)
		}
		lines = append(lines, strings.Join(append(parts, scheme.NameButtons(state.Buttons)...), " "))
	}
	return lines
}

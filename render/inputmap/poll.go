package inputmap

import (
	"cmp"
	"math"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/adapter"
)

const (
	repeatDelay    = 400 * time.Millisecond
	repeatInterval = 60 * time.Millisecond

	draggedRadiansPerPixel  = 0.004
	capturedRadiansPerPixel = 0.0025
	radiansPerSecond        = 2
	maxLookInterval         = 100 * time.Millisecond
)

// playerAxes is the state of one player's axes between polls.
type playerAxes struct {
	moveX, moveY, leftTrigger, rightTrigger quantizedAxis
	lookX, lookY                            LookAxis
}

// LookAxis converts rotations to look units. It carries the rounding error, so that a slow movement is not lost.
type LookAxis struct{ remainder float64 }

// Convert returns the units to report for a rotation.
func (a *LookAxis) Convert(radians float32) int16 {
	if radians == 0 || math.IsNaN(float64(radians)) {
		return 0
	}
	exact := min(max(a.remainder+float64(radians)*input.LookUnitsPerRadian, -input.MaxAxis), input.MaxAxis)
	a.remainder = exact - math.Round(exact)
	return int16(math.Round(exact))
}

// Poll is PollPlayers for an adapter whose host has no event handler.
func (m *Mapper) Poll(now time.Time) adapter.Input {
	polled, _ := m.PollPlayers(now, adapter.Pointer{})
	return polled
}

// PollPlayers returns the commands with the input of player 0, and the input that the game gets for each player. In
// ViewerMode, the game gets only the mark and who has joined. A press is reported even if it ended before the poll.
func (m *Mapper) PollPlayers(now time.Time, pointer adapter.Pointer) (polled adapter.Input, players input.Players) {
	var directions [input.MaxPlayers][directionCount]float32
	var directionCounts [input.MaxPlayers]int
	isPressed := false
	for index := range m.actions {
		action := &m.actions[index]
		player, isDirection := max(action.Player, 0), action.button == 0 && action.command == 0
		// Presses of opposite directions in one poll would cancel, so the second is deferred.
		isPressed = action.applyTransition(isPressed && isDirection && directionCounts[player]%2 == 1 && !action.isDown)
		switch {
		case isPressed:
			polled.Commands, action.nextRepeatTime = polled.Commands|action.command, now.Add(repeatDelay)
		case action.isDown && action.command&repeatingCommands != 0 && now.After(action.nextRepeatTime):
			polled.Commands, action.nextRepeatTime = polled.Commands|action.command, now.Add(repeatInterval)
		}
		if action.isDown {
			players[player].Buttons |= action.button
		}
		if isDirection {
			if action.isDown {
				directions[player][directionCounts[player]] = 1
			}
			directionCounts[player]++
		}
	}
	if scheme := m.getActiveScheme(); m.isFocused {
		elapsedSeconds := float32(min(now.Sub(m.lastPollTime), maxLookInterval).Seconds())
		for player := range scheme.PlayerCount() {
			right, up := m.pollAxes(player, &players[player], &directions[player], elapsedSeconds)
			if m.mode == ViewerMode {
				polled.LookX, polled.LookY = right, up
			} else if axes := &m.axes[player]; scheme.Look {
				players[player].LookX, players[player].LookY = axes.lookX.Convert(right), axes.lookY.Convert(up)
			}
		}
		if scheme.Pointer && pointer.Inside() {
			setPointer(&players[scheme.MousePlayer], pointer)
		}
	}
	m.lastPollTime, m.mouseX, m.mouseY = now, 0, 0
	polled.Input, polled.Pointer = players[0], pointer
	if m.mode == ViewerMode {
		players[0] = input.State{Buttons: polled.Buttons & input.Mark}
	}
	for player := range players {
		players[player].Joined = m.isJoined(player)
	}
	return polled, players
}

// applyTransition applies one pending transition, and reports whether that was a press.
func (a *actionState) applyTransition(isDeferred bool) (isPressed bool) {
	if a.pendingTransitions == 0 || isDeferred {
		return false
	}
	a.isDown, a.pendingTransitions = !a.isDown, a.pendingTransitions-1
	return a.isDown
}

// pollAxes sets a player's move axes and triggers, and returns the rotation in radians.
func (m *Mapper) pollAxes(
	player int, state *input.State, directions *[directionCount]float32, elapsedSeconds float32,
) (right, up float32) {
	var merged adapter.Pad
	for _, pad := range m.pads {
		if m.isPadOf(pad, player) {
			merged.Left = selectMoreDeflected(merged.Left, pad.Left)
			merged.Right = selectMoreDeflected(merged.Right, pad.Right)
			merged.LeftTrigger = max(merged.LeftTrigger, pad.LeftTrigger)
			merged.RightTrigger = max(merged.RightTrigger, pad.RightTrigger)
		}
	}
	readKeys := func(positiveIndex int) float32 { return directions[positiveIndex] - directions[positiveIndex+1] }
	axes, scheme := &m.axes[player], m.getActiveScheme()
	move, look := applyDeadZone(merged.Left, m.deadZone), applyDeadZone(merged.Right, m.deadZone)
	state.MoveX = cmp.Or(int16(readKeys(moveRight)*input.MaxAxis), axes.moveX.update(move.X))
	state.MoveY = cmp.Or(int16(readKeys(moveForward)*input.MaxAxis), axes.moveY.update(move.Y))
	if scheme.Triggers {
		state.LeftTrigger = axes.leftTrigger.update(applyTriggerDeadZone(merged.LeftTrigger))
		state.RightTrigger = axes.rightTrigger.update(applyTriggerDeadZone(merged.RightTrigger))
	}
	radians := radiansPerSecond * elapsedSeconds
	right, up = cmp.Or(readKeys(lookRight), look.X)*radians, cmp.Or(readKeys(lookUp), look.Y)*radians
	if player == scheme.MousePlayer {
		right, up = right+m.mouseX, up+m.mouseY
	}
	return right * m.lookSensitivity, up * m.lookSensitivity
}

func setPointer(state *input.State, pointer adapter.Pointer) {
	convert := func(pixels float32) int16 {
		units := math.Round(float64(pixels * 2 * input.PointerUnitsPerHalfHeight / pointer.Height))
		return int16(min(max(units, -input.MaxAxis), input.MaxAxis))
	}
	state.PointerX, state.PointerY = convert(pointer.X-pointer.Width/2), convert(pointer.Height/2-pointer.Y)
	state.HasPointer = true
}

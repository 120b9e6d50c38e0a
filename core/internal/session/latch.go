package session

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/input"
)

// inputLatch holds one player's input for the next tick, and keeps a device's press until a tick has taken it.
type inputLatch struct {
	held           input.State
	pressedButtons uint32 // since the last tick
	lookX, lookY   int    // the sum of the devices' reports since the last tick

	moveX, moveY, leftTrigger, rightTrigger axisPresses
}

// axisPresses holds the deflections of one axis that no tick has taken: at most one in each direction, oldest first.
type axisPresses []int16

func getSign(value int16) int { return cmp.Compare(value, 0) }

func (p *axisPresses) addReport(previous, current int16) {
	index := slices.IndexFunc(*p, func(press int16) bool { return getSign(press) == getSign(current) })
	switch {
	case current == 0:
	case index >= 0:
		(*p)[index] = current
	case getSign(current) != getSign(previous):
		*p = append(*p, current)
	}
}

func (p *axisPresses) getOldestOr(held int16) int16 {
	if len(*p) > 0 {
		return (*p)[0]
	}
	return held
}

func (p *axisPresses) removeOldest() {
	if len(*p) > 0 {
		*p = (*p)[1:]
	}
}

func clampAxis(value int) int16 { return int16(max(-input.MaxAxis, min(value, input.MaxAxis))) }

// pressesMark reports whether state presses a mark button that was up.
func (l *inputLatch) pressesMark(state input.State) bool {
	return state.Held(input.Mark) && !l.held.Held(input.Mark)
}

// set replaces the input, and discards presses and movement that no tick has taken.
func (l *inputLatch) set(state input.State) { *l = inputLatch{held: state} }

// report adds a state of the player's devices.
func (l *inputLatch) report(state input.State) {
	l.pressedButtons |= state.Buttons &^ l.held.Buttons
	l.moveX.addReport(l.held.MoveX, state.MoveX)
	l.moveY.addReport(l.held.MoveY, state.MoveY)
	l.leftTrigger.addReport(l.held.LeftTrigger, state.LeftTrigger)
	l.rightTrigger.addReport(l.held.RightTrigger, state.RightTrigger)
	l.lookX += int(state.LookX)
	l.lookY += int(state.LookY)
	state.LookX, state.LookY = 0, 0
	l.held = state
}

// peek returns the input of the next tick.
func (l *inputLatch) peek() input.State {
	state := l.held
	state.Buttons |= l.pressedButtons
	state.MoveX, state.MoveY = l.moveX.getOldestOr(state.MoveX), l.moveY.getOldestOr(state.MoveY)
	state.LeftTrigger = l.leftTrigger.getOldestOr(state.LeftTrigger)
	state.RightTrigger = l.rightTrigger.getOldestOr(state.RightTrigger)
	state.LookX, state.LookY = clampAxis(int(state.LookX)+l.lookX), clampAxis(int(state.LookY)+l.lookY)
	return state
}

// take returns the input of the next tick, and consumes its presses and movement.
func (l *inputLatch) take() input.State {
	state := l.peek()
	l.pressedButtons, l.lookX, l.lookY = 0, 0, 0
	l.moveX.removeOldest()
	l.moveY.removeOldest()
	l.leftTrigger.removeOldest()
	l.rightTrigger.removeOldest()
	return state
}

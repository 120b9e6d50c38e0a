package shrink

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/search"
)

// dropControls releases each button and axis wherever it is not needed.
func (s *shrinker) dropControls() {
	s.simplifyInputs(func(state *input.State) { *state = input.State{Joined: state.Joined} })
	s.simplifyInputs(func(state *input.State) { state.LookX, state.LookY = 0, 0 })
	s.simplifyInputs(func(state *input.State) { state.PointerX, state.PointerY, state.HasPointer = 0, 0, false })
	s.simplifyInputs(func(state *input.State) { state.LeftTrigger, state.RightTrigger = 0, 0 })
	var usedButtons input.Button
	for index := range s.best {
		for _, state := range s.best[index].Inputs {
			usedButtons |= state.Buttons
		}
	}
	for ; usedButtons != 0; usedButtons &= usedButtons - 1 {
		button := input.Button(1) << bits.TrailingZeros32(usedButtons)
		s.simplifyInputs(func(state *input.State) { state.Buttons &^= button })
	}
}

// roundSticks replaces stick positions with those of a keyboard.
func (s *shrinker) roundSticks() {
	s.simplifyInputs(func(state *input.State) {
		const sin22_5 = 0.3827
		length := math.Hypot(float64(state.MoveX), float64(state.MoveY))
		round := func(axis int16) int16 {
			if math.Abs(float64(axis)) < max(sin22_5*length, input.MaxAxis/4) {
				return 0
			}
			return int16(math.Copysign(input.MaxAxis, float64(axis)))
		}
		state.MoveX, state.MoveY = round(state.MoveX), round(state.MoveY)
	})
}

// simplifyInputs applies a change to the whole run or, failing that, to each half in turn.
func (s *shrinker) simplifyInputs(change func(*input.State)) { s.simplifySpan(0, s.tickCount, change) }

func (s *shrinker) simplifySpan(start, end int, change func(*input.State)) {
	original := s.best.Slice(start, end)
	changed, isChanged := slices.Clone(original), false
	for index := range changed {
		for player := range changed[index].Inputs {
			change(&changed[index].Inputs[player])
		}
		isChanged = isChanged || changed[index].Inputs != original[index].Inputs
	}
	if !isChanged || !s.hasBudget() || s.tryReplacing(start, end, changed) || len(original) == 1 {
		return
	}
	middle := start + original[:len(original)/2].TickCount()
	s.simplifySpan(middle, end, change)
	s.simplifySpan(start, middle, change)
}

// mergeHolds replaces several neighboring holds with a single one: their average, or the first or last of them.
func (s *shrinker) mergeHolds() {
	for _, count := range []int{8, 4, 2} {
		for index := len(s.best) - count; index >= 0 && s.hasBudget(); index = min(index-1, len(s.best)-count) {
			group := s.best[index : index+count]
			if slices.ContainsFunc(group, func(segment search.Segment) bool { return !segment.IsHold() }) {
				continue
			}
			start, tickCount := s.best[:index].TickCount(), group.TickCount()
			candidates := []input.Players{averageInputs(group), group[0].Inputs, group[count-1].Inputs}
			for _, inputs := range slices.Compact(candidates[:1+2/(count-1)]) {
				if s.tryReplacing(start, start+tickCount, search.Playthrough{{Inputs: inputs, TickCount: tickCount}}) {
					break
				}
			}
		}
	}
}

// averageInputs returns the longest hold's input, with each stick at its mean position.
func averageInputs(group search.Playthrough) input.Players {
	average := slices.MaxFunc(group, func(a, b search.Segment) int { return a.TickCount - b.TickCount }).Inputs
	for player := range average {
		var sumX, sumY int
		for index := range group {
			sumX += int(group[index].Inputs[player].MoveX) * group[index].TickCount
			sumY += int(group[index].Inputs[player].MoveY) * group[index].TickCount
		}
		average[player].MoveX, average[player].MoveY = int16(sumX/group.TickCount()), int16(sumY/group.TickCount())
	}
	return average
}

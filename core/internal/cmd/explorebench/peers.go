package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

func hasEvent(event sim.Event) search.Condition {
	return func(r *search.Runner) bool { return slices.Contains(r.Result.Events, event) }
}

// flagGoal is the goal of every generated level.
var (
	flagGoal = sim.Event{Name: stage.EventGoal, Subject: "flag"}
	isAtFlag = hasEvent(flagGoal)
)

// chooseRandomHold returns random keys, held for 5 to 35 ticks.
func chooseRandomHold(random *rand.Rand) search.Segment {
	hold := search.Segment{TickCount: 5 + random.IntN(31)}
	hold.Inputs[0] = input.State{
		MoveX: int16(random.IntN(3)-1) * input.MaxAxis, MoveY: int16(random.IntN(3)-1) * input.MaxAxis,
		Buttons: random.Uint32() & (input.Jump | input.Run),
	}
	return hold
}

// playRandomly reports whether random holds reach the goal before the runner has simulated maxTickCount ticks.
func playRandomly(r *search.Runner, isAtGoal search.Condition, maxTickCount int) bool {
	for random := rand.New(rand.NewPCG(1, 0)); r.SimulatedTickCount < maxTickCount; {
		hold := chooseRandomHold(random)
		for range hold.TickCount {
			if r.Advance(&hold.Entry) && isAtGoal(r) {
				return true
			}
		}
	}
	return false
}

// searchPlainArchive keeps the first state in each one-meter cell that the player stands in, returns to a rarely
// chosen cell, and plays a few random holds. It reports whether that reaches the goal.
func searchPlainArchive(r *search.Runner, isAtGoal search.Condition, maxTickCount int) bool {
	const tournamentSize, holdsPerRollout = 8, 5
	type cell struct {
		node       *search.Node
		visitCount int
	}
	random, cells, isKnown := rand.New(rand.NewPCG(1, 0)), []*cell{{node: r.Save()}}, map[[3]float64]bool{}
	for r.SimulatedTickCount < maxTickCount {
		chosen := cells[random.IntN(len(cells))]
		for range tournamentSize - 1 {
			if other := cells[random.IntN(len(cells))]; other.visitCount < chosen.visitCount {
				chosen = other
			}
		}
		chosen.visitCount++
		r.Load(chosen.node)
		for range holdsPerRollout {
			hold := chooseRandomHold(random)
			for range hold.TickCount {
				if r.Advance(&hold.Entry) && isAtGoal(r) {
					return true
				}
				var key [3]float64
				for axis, coordinate := range r.Position.Array() {
					key[axis] = math.Round(float64(coordinate))
				}
				if !isKnown[key] && !r.World().HasTag(r.ID, stage.TagAirborne) {
					isKnown[key], cells = true, append(cells, &cell{node: r.Save()})
				}
			}
		}
	}
	return false
}

// runDeltaDebugging removes spans of halving length for as long as the run reaches the goal and the budget lasts.
func runDeltaDebugging(r *search.Runner, best search.Playthrough, maxTickCount int) search.Playthrough {
	root := r.Save()
	reachesGoal := func(candidate search.Playthrough) bool {
		r.Load(root)
		for entry := range candidate.EntriesAfter(0) {
			if r.Advance(entry) && isAtFlag(r) {
				return true
			}
		}
		return false
	}
	for length := best.TickCount() / 2; length >= 1; length /= 2 {
		for start := 0; start < best.TickCount() && r.SimulatedTickCount < maxTickCount; {
			candidate := search.Concat(best.Slice(0, start), best.Slice(start+length, math.MaxInt))
			if reachesGoal(candidate) {
				best = candidate
			} else {
				start += length
			}
		}
	}
	return best
}

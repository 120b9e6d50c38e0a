package repair

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

const (
	// waypointRadius is how near, in meters, the player must come to pass a waypoint.
	waypointRadius = 1
	// strayDistance is how far from the recorded position the recorded inputs are abandoned.
	strayDistance = 1.5
	saveInterval  = 12
	maxMoveTicks  = 300
)

// position is how far along the reference a run has come.
type position struct {
	milestoneCount, waypointIndex int
	// recordedTick is the tick of the recording whose input comes next.
	recordedTick int
	// reusedTickCount counts the ticks that took recorded input.
	reusedTickCount int
	// markTicks holds the new tick of each mark that has been passed. Copies share it safely.
	markTicks []uint64
}

// follower plays along the reference from one state, with the recorded inputs or by steering.
type follower struct {
	*search.Runner
	position
	reference *reference
	recorded  *recording.Recording
	random    *rand.Rand
	// lookahead is how many waypoints may be skipped.
	lookahead int
	// isOver is true once the run cannot be the repair, or is it.
	isOver, isFinished bool
	// offer is given the points from which the search could continue.
	offer func()
}

// advance runs a tick, and tracks the progress along the reference.
func (f *follower) advance(entry *sim.Entry) {
	if !f.Advance(entry) {
		f.isOver = true
		return
	}
	for _, event := range f.Result.Events {
		f.matchEvent(event)
	}
	f.passWaypoints()
	isMet := true
	for index := range f.recorded.Expectations {
		outcome := f.Evaluator.GetOutcome(index)
		f.isOver = f.isOver || outcome == expectation.Violated
		isMet = isMet && outcome == expectation.Met && f.recorded.Expectations[index].ValidateTicks(f.Tick()) == nil
	}
	f.isFinished = !f.isOver && isMet && f.isAtEnd() && f.recordedTick >= int(f.recorded.Ticks)
	f.isOver = f.isOver || f.isFinished
	if !f.isOver && !f.IsAirborne() && f.Tick()%saveInterval == 0 {
		f.offer()
	}
}

func (f *follower) isAtEnd() bool {
	return f.milestoneCount == len(f.reference.milestones) && f.waypointIndex >= len(f.reference.waypoints)-1
}

func (f *follower) matchEvent(event sim.Event) {
	remaining := f.reference.milestones[f.milestoneCount:]
	if len(remaining) > 0 && remaining[0].Event == event {
		f.milestoneCount++
		f.waypointIndex = max(f.waypointIndex, findLatest(f.reference.waypoints, int(remaining[0].Tick)))
	} else if preventsMilestones(event, remaining) {
		f.isOver = true
	}
}

// preventsMilestones reports whether an event that is not the next milestone rules out following the remaining ones.
func preventsMilestones(event sim.Event, remaining []recording.Event) bool {
	occursOnce := event.Name == stage.EventPickup && event.Subject != "" || event.Name == stage.EventGoal
	return event.Name == stage.EventDied ||
		occursOnce && slices.ContainsFunc(remaining, func(e recording.Event) bool { return e.Event == event })
}

// findWaypointLimit returns the index of the last waypoint that may be passed before the next milestone.
func (f *follower) findWaypointLimit() int {
	if f.milestoneCount < len(f.reference.milestones) {
		return findLatest(f.reference.waypoints, int(f.reference.milestones[f.milestoneCount].Tick)-1)
	}
	return len(f.reference.waypoints) - 1
}

func (f *follower) passWaypoints() {
	for index := min(f.waypointIndex+f.lookahead, f.findWaypointLimit()); index > f.waypointIndex; index-- {
		point, _ := f.reference.waypoints[index].getDestination(f.World()).Resolve(f.World())
		if point.Sub(f.Position).Len() < waypointRadius {
			f.waypointIndex = index
		}
	}
}

// passMarks places each mark that the recorded tick has reached, once the events before it have occurred.
func (f *follower) passMarks() {
	for len(f.markTicks) < len(f.recorded.Marks) {
		mark, remaining := f.recorded.Marks[len(f.markTicks)], f.reference.milestones[f.milestoneCount:]
		if int(mark) > f.recordedTick || len(remaining) > 0 && remaining[0].Tick <= mark {
			return
		}
		f.markTicks = append(slices.Clip(f.markTicks), f.Tick())
	}
}

// replayInputs plays the recorded inputs for as long as the player stays near the recorded path.
func (f *follower) replayInputs() {
	for entry := range f.reference.inputs.EntriesAfter(f.recordedTick) {
		f.recordedTick++
		f.reusedTickCount++
		f.advance(entry)
		f.passMarks()
		if f.isOver || f.hasStrayed() {
			return
		}
	}
	f.wait(sim.TicksPerSecond)
}

func (f *follower) hasStrayed() bool {
	remaining := f.reference.milestones[f.milestoneCount:]
	if len(remaining) > 0 && f.recordedTick > int(remaining[0].Tick)+sim.TicksPerSecond/2 {
		return true
	}
	if len(f.reference.samples) == 0 || f.reference.isSparse {
		return false
	}
	sample := &f.reference.samples[findLatest(f.reference.samples, f.recordedTick)]
	if sample.tick != f.recordedTick {
		return false
	}
	point, _ := sample.getDestination(f.World()).Resolve(f.World())
	if point.Sub(f.Position).Len() < strayDistance {
		f.waypointIndex = max(f.waypointIndex,
			min(findLatest(f.reference.waypoints, f.recordedTick), f.findWaypointLimit()))
		return false
	}
	return !f.IsAirborne() // a jump may still land where it should
}

// applyInput runs a tick with new input for player 0. The other players keep their recorded input.
func (f *follower) applyInput(state input.State) {
	entry := sim.Entry{Inputs: f.recorded.Inputs.HeldAt(uint64(f.recordedTick + 1))}
	recordedState := &entry.Inputs[0]
	recordedState.MoveX, recordedState.MoveY, recordedState.LookX, recordedState.LookY = state.MoveX, state.MoveY, 0, 0
	recordedState.Buttons = recordedState.Buttons&^(input.Jump|input.Run) | state.Buttons
	f.applyEntry(&entry)
}

// applyEntry runs a tick with new input, and moves the recorded tick up to the progress that it makes.
func (f *follower) applyEntry(entry *sim.Entry) {
	waypointIndex, milestoneCount := f.waypointIndex, f.milestoneCount
	f.advance(entry)
	if f.waypointIndex != waypointIndex {
		f.recordedTick = f.reference.waypoints[f.waypointIndex].tick
	}
	if f.milestoneCount != milestoneCount {
		f.recordedTick = int(f.reference.milestones[f.milestoneCount-1].Tick)
	}
	f.passMarks()
}

func (f *follower) wait(tickCount int) {
	for ; tickCount > 0 && !f.isOver; tickCount-- {
		f.applyInput(input.State{})
	}
}

// steer tries one move towards a later waypoint, or towards the subject of the next milestone.
func (f *follower) steer(failureCount int) {
	if f.random.IntN(5) == 0 && failureCount > 1 { // for a moving platform
		f.wait(int(5 * math.Pow(80, f.random.Float64())))
	}
	pilot := search.Pilot{Style: search.ChooseStyle(f.random), Destination: f.chooseDestination(failureCount)}
	if failureCount < 2 {
		pilot.JumpDistance, pilot.JumpsInAir, pilot.JumpsAtEdges, pilot.JumpsAtWalls = 0, false, true, true
	}
	if point, _ := pilot.Destination.Resolve(f.World()); point.Y > f.Position.Y+0.4 {
		pilot.JumpDistance = 0.5 + 3.5*f.random.Float32()
	}
	for tickCount := 0; !f.isOver && tickCount < maxMoveTicks; tickCount++ {
		state, isUnderway := pilot.ComputeInput(f.Runner)
		if !isUnderway && tickCount == 0 {
			state.Buttons = input.Jump | input.Act*uint32(f.random.IntN(2))
		} else if !isUnderway && !f.IsAirborne() {
			break
		}
		f.applyInput(state)
	}
	if !f.isOver && !f.IsAirborne() {
		f.offer()
	}
}

func (f *follower) chooseDestination(failureCount int) search.Destination {
	waypoints, limit := f.reference.waypoints, f.findWaypointLimit()
	index := min(f.waypointIndex+1+f.random.IntN(4+min(failureCount, 8)), limit)
	for index >= 0 && index < limit && waypoints[index].isAirborne && f.random.IntN(12) > 0 {
		index++
	}
	f.lookahead = max(f.lookahead, index-f.waypointIndex)
	destination := search.Destination{Offset: f.Position}
	if index >= 0 && index < len(waypoints) {
		destination = waypoints[index].getDestination(f.World())
	}
	if index >= limit && f.milestoneCount < len(f.reference.milestones) && f.random.IntN(4) > 0 {
		subject := f.World().Find(f.reference.milestones[f.milestoneCount].Subject)
		if subject != 0 && subject != f.ID {
			destination = search.Destination{Anchor: subject}
		}
	}
	spread := min(0.15*float32(failureCount), 4) * f.random.Float32()
	sin, cos := geom.SinCos(2 * math.Pi * f.random.Float64())
	destination.Offset = destination.Offset.Add(geom.V(sin, 0, cos).Scale(spread))
	return destination
}

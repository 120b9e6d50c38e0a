// Package repair finds inputs that follow a recording's path and events under today's rules.
// It keeps the recorded inputs wherever they still work, and searches only where the run strays.
package repair

import (
	"container/heap"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	// maxStalledTicks is how many ticks the search simulates without progress before it gives up.
	maxStalledTicks = 600_000
	// maxSparseStalledTicks is how many it simulates before it explores, if the recording has no path.
	maxSparseStalledTicks = 20_000
	// waypointsPerFailure is how far back along the path one failed attempt moves a state in the queue.
	waypointsPerFailure = 1.5
	minLookahead        = 4
	maxLookahead        = 60
)

// Result is a repaired run.
type Result struct {
	// File is the new recording.
	File      []byte
	TickCount int
	// ReusedTickCount is how many of its ticks have recorded input.
	ReusedTickCount int
}

// candidate is a state from which the search can continue.
type candidate struct {
	node *search.Node
	position
	attemptCount int
	priority     float64
}

// candidateQueue is a heap with the highest priority first.
type candidateQueue []*candidate

func (q candidateQueue) Len() int           { return len(q) }
func (q candidateQueue) Less(i, j int) bool { return q[i].priority > q[j].priority }
func (q candidateQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *candidateQueue) Push(item any)     { *q = append(*q, item.(*candidate)) }

func (q *candidateQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// candidateKey is equal for states that are too alike to try both.
type candidateKey struct {
	cell                                        [3]int32
	milestoneCount, waypointIndex, recordedTime int
}

type repairer struct {
	follower
	queue candidateQueue
	// earliestTicks holds the tick of the earliest state offered for each key.
	earliestTicks map[candidateKey]int
	furthest      *candidate
	// progressTime is the value of SimulatedTickCount when furthest last advanced.
	progressTime int
}

// Run returns the recording of config with new inputs. An error says where the run can no longer be followed.
func Run(ctx context.Context, config replay.Config, levelPath string) (Result, error) {
	recorded := config.Recording
	inputs, setup, err := search.ReadPlaythrough(config)
	if err != nil {
		return Result{}, err
	}
	if index := slices.IndexFunc(inputs, func(s search.Segment) bool { return !s.IsHold() }); index >= 0 {
		return Result{}, fmt.Errorf("tick %d has an edit or a reload, which a repair cannot place; record it again",
			inputs[:index].TickCount()+1)
	}
	r := &repairer{earliestTicks: map[candidateKey]int{}}
	r.recorded, r.random, r.offer = recorded, rand.New(rand.NewPCG(1, 0)), r.offerState
	r.Runner, err = search.NewRunner(setup, recorded.Expectations)
	if err != nil {
		return Result{}, err
	}
	r.reference, err = readReference(ctx, config, inputs, r.Runner)
	if err != nil {
		return Result{}, err
	}
	if err := r.search(ctx); err != nil {
		return Result{}, err
	}
	annotations := search.Annotations{LevelPath: levelPath, Expectations: recorded.Expectations}
	for index, mark := range recorded.Marks {
		tick := r.Tick()
		if index < len(r.markTicks) {
			tick = r.markTicks[index]
		}
		annotations.AddMark(tick, recorded.MarkNotes[mark])
	}
	file, err := search.Record(setup, r.Playthrough(), annotations)
	return Result{file, int(r.Tick()), r.reusedTickCount}, err
}

// search returns with the follower at the end of the repaired run.
func (r *repairer) search(ctx context.Context) error {
	r.passMarks()
	r.offerState()
	for !r.isFinished {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		stalledTickCount := r.SimulatedTickCount - r.progressTime
		if r.reference.isSparse && stalledTickCount > maxSparseStalledTicks {
			if r.exploreOnwards(ctx) {
				continue
			}
			return errors.Join(ctx.Err(), r.explainFailure())
		} else if stalledTickCount > maxStalledTicks {
			return r.explainFailure()
		}
		start := r.queue[0]
		start.attemptCount++
		start.priority -= waypointsPerFailure
		heap.Fix(&r.queue, 0)
		r.Load(start.node)
		failureCount := start.attemptCount - 1 + stalledTickCount/5000
		r.position, r.isOver, r.lookahead = start.position, false, min(minLookahead+failureCount, maxLookahead)
		if start.attemptCount == 1 || r.random.IntN(10) == 0 {
			r.replayInputs()
		} else {
			r.steer(failureCount - 1)
		}
	}
	return nil
}

// exploreOnwards searches freely from the furthest state to the next milestone, or else to the end of the path.
// It reports whether that made progress.
func (r *repairer) exploreOnwards(ctx context.Context) bool {
	start, waypoints := r.furthest, r.reference.waypoints
	if len(waypoints) == 0 {
		return false
	}
	remaining, target := r.reference.milestones[start.milestoneCount:], waypoints[len(waypoints)-1].position
	isReached := func(run *search.Runner) bool { return run.Position.Sub(target).Len() < waypointRadius }
	if len(remaining) > 0 {
		target = waypoints[findLatest(waypoints, int(remaining[0].Tick))].position
		isReached = func(run *search.Runner) bool { return slices.Contains(run.Result.Events, remaining[0].Event) }
	}
	continuation := explore.FindContinuation(ctx, explore.Config{
		Setup: r.Setup, TickBudget: maxStalledTicks, Condition: isReached, Hints: []geom.Vec3{target},
		Start: start.node, IsDeadEnd: func(run *search.Runner) bool {
			return slices.ContainsFunc(run.Result.Events, func(event sim.Event) bool {
				return preventsMilestones(event, remaining)
			})
		}, Expectations: r.Expectations,
	})
	r.Load(start.node)
	r.position, r.isOver, r.lookahead = start.position, false, len(waypoints)
	for entry := range continuation.EntriesAfter(start.node.Tick()) {
		if !r.isOver {
			r.applyEntry(entry)
		}
	}
	if !r.isOver {
		r.offerState()
	}
	return r.isFinished || r.furthest != start
}

func (r *repairer) offerState() {
	key := candidateKey{
		milestoneCount: r.milestoneCount, waypointIndex: r.waypointIndex, recordedTime: r.recordedTick / 30,
	}
	for axis, coordinate := range r.Position.Array() {
		key.cell[axis] = int32(math.Floor(float64(coordinate)*2 + 0.37))
	}
	tick := int(r.Tick())
	if earliest, isKnown := r.earliestTicks[key]; isKnown && tick > earliest-saveInterval {
		return
	}
	r.earliestTicks[key] = tick
	offered := &candidate{node: r.Save(), position: r.position, priority: r.computePriority()}
	if r.furthest == nil || r.milestoneCount > r.furthest.milestoneCount ||
		r.milestoneCount == r.furthest.milestoneCount && r.waypointIndex > r.furthest.waypointIndex {
		r.furthest, r.progressTime = offered, r.SimulatedTickCount
	}
	heap.Push(&r.queue, offered)
}

// computePriority is the progress along the path, less the distance from it.
// Lateness counts a little, since an expectation may have a deadline.
func (r *repairer) computePriority() float64 {
	priority := float64(r.waypointIndex+2*r.milestoneCount) - max(float64(int(r.Tick())-r.recordedTick), 0)/240
	destination := search.Destination{Offset: r.Position}
	if limit := r.findWaypointLimit(); r.waypointIndex < limit {
		destination = r.reference.waypoints[r.waypointIndex+1].getDestination(r.World())
	} else if r.milestoneCount < len(r.reference.milestones) {
		if subject := r.World().Find(r.reference.milestones[r.milestoneCount].Subject); subject != 0 {
			destination = search.Destination{Anchor: subject}
		}
	}
	point, _ := destination.Resolve(r.World())
	return priority - float64(point.Sub(r.Position).Len())
}

func (r *repairer) explainFailure() error {
	reached := "the start"
	if waypoints := r.reference.waypoints; len(waypoints) > 0 {
		last := waypoints[r.furthest.waypointIndex]
		reached = fmt.Sprintf("tick %d, at %s", last.tick, search.FormatPosition(last.position))
	}
	obstacle := "meets its expectations"
	switch milestones := r.reference.milestones; {
	case r.furthest.milestoneCount < len(milestones):
		next := milestones[r.furthest.milestoneCount]
		obstacle = fmt.Sprintf("reaches %v of tick %d", next.Event, next.Tick)
	case r.furthest.waypointIndex < len(r.reference.waypoints)-1:
		obstacle = "continues along its path"
	}
	if len(r.recorded.Expectations) > 0 {
		reached += fmt.Sprintf(", keeping to %v", r.recorded.Expectations)
	}
	return fmt.Errorf("it can be followed as far as %s, but no play was found that %s", reached, obstacle)
}

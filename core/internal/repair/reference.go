package repair

import (
	"context"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

const (
	// waypointSpacing is the least distance between waypoints, in meters.
	waypointSpacing = 0.7
	// maxSubjectlessCount is how often an event with no subject may occur and still count as a milestone.
	maxSubjectlessCount = 8
	groundProbeDepth    = 3
)

// waypoint is where the player was at a recorded tick.
type waypoint struct {
	tick     int
	position geom.Vec3
	// groundName names the object that the player stood on, and groundOffset is the position relative to it.
	groundName   string
	groundOffset geom.Vec3
	isAirborne   bool
}

// reference is the recorded run that a repair follows.
type reference struct {
	inputs search.Playthrough
	// samples is the player's path, in order of tick. waypoints is the part of it that a repair must pass.
	samples, waypoints []waypoint
	// milestones are the events that must occur again, in order.
	milestones []recording.Event
	// isSparse is true if the samples are too far apart to be followed in straight lines.
	isSparse bool
}

// readReference gets the path by replaying the embedded level for as long as that
// reproduces the recording, and from then on from the positions that the file stores.
func readReference(
	ctx context.Context, config replay.Config, inputs search.Playthrough, today *search.Runner,
) (*reference, error) {
	recorded := config.Recording
	ref := &reference{inputs: inputs, milestones: listMilestones(recorded)}
	config.Level = nil
	if _, setup, err := search.ReadPlaythrough(config); err == nil {
		ref.samples = traceExactPath(ctx, setup, recorded, inputs)
	}
	exactTickCount := len(ref.samples)
	var previous geom.Vec3
	hasTrack := false
	for sample := range recorded.Track.All() {
		hasTrack = true
		if int(sample.Tick) >= exactTickCount {
			isAirborne := geom.Abs(sample.Position.Y-previous.Y) > 0.15
			ref.samples = append(ref.samples, waypoint{
				tick: int(sample.Tick), position: sample.Position, isAirborne: isAirborne,
			})
		}
		previous = sample.Position
	}
	if !hasTrack {
		ref.addSparseSamples(recorded, today)
	}
	ref.selectWaypoints()
	return ref, ctx.Err()
}

// addSparseSamples is for a file with no track. Its snapshots have the player every ten seconds, and the subject of an
// event is near where the player was then.
func (r *reference) addSparseSamples(recorded *recording.Recording, today *search.Runner) {
	exactTickCount := len(r.samples)
	r.isSparse = exactTickCount <= int(recorded.Ticks)
	for _, part := range recorded.Snapshots {
		snapshot, _ := part.Data.Unpack() // a damaged one does not decode
		state, err := sim.SceneOf(snapshot)
		if err == nil && state.Object(today.ID) != nil && int(part.Tick) >= exactTickCount {
			r.samples = append(r.samples, waypoint{tick: int(part.Tick), position: state.Object(today.ID).Position})
		}
	}
	for _, event := range r.milestones {
		subject, exists := today.World().Get(today.World().Find(event.Subject))
		if exists && int(event.Tick) >= exactTickCount {
			r.samples = append(r.samples, waypoint{tick: int(event.Tick), position: subject.Position})
		}
	}
	slices.SortStableFunc(r.samples, func(a, b waypoint) int { return a.tick - b.tick })
}

func traceExactPath(
	ctx context.Context, setup sim.Setup, recorded *recording.Recording, inputs search.Playthrough,
) (samples []waypoint) {
	runner, err := search.NewRunner(setup, nil)
	if err != nil {
		return nil
	}
	addSample := func() bool {
		if checksum, _ := recorded.ChecksumAt(runner.Tick()); checksum != recorded.ComputeChecksum(runner.Sim) {
			return false
		}
		sample := waypoint{tick: int(runner.Tick()), position: runner.Position, isAirborne: runner.IsAirborne()}
		ground, point, found := search.FindGround(runner.World(), runner.Position, groundProbeDepth)
		if found && !sample.isAirborne {
			sample.groundName = runner.World().Label(ground.Anchor).Name
			sample.groundOffset = ground.Offset.Add(runner.Position.Sub(point))
		}
		samples = append(samples, sample)
		return ctx.Err() == nil
	}
	if addSample() {
		for entry := range inputs.EntriesAfter(0) {
			if !runner.Advance(entry) || !addSample() {
				break
			}
		}
	}
	return samples
}

func (r *reference) selectWaypoints() {
	for index, sample := range r.samples {
		if index == 0 || index == len(r.samples)-1 {
			r.waypoints = append(r.waypoints, sample)
			continue
		}
		last := &r.waypoints[len(r.waypoints)-1]
		offset := sample.position.Sub(last.position)
		if sample.groundName != "" && sample.groundName == last.groundName { // riding a platform is no progress
			offset = sample.groundOffset.Sub(last.groundOffset)
		}
		if offset.Len() >= waypointSpacing {
			r.waypoints = append(r.waypoints, sample)
		}
	}
}

// listMilestones leaves out the events that only accompany movement or repeat without a subject.
func listMilestones(recorded *recording.Recording) []recording.Event {
	counts := map[sim.Event]int{}
	for event := range recorded.Events.All() {
		counts[event.Event]++
	}
	return slices.DeleteFunc(slices.Collect(recorded.Events.All()), func(event recording.Event) bool {
		isFrequent := event.Subject == "" && event.Name != stage.EventDied && counts[event.Event] > maxSubjectlessCount
		return isFrequent || event.Name == stage.EventJump || event.Name == sim.EventExit
	})
}

// findLatest returns the index of the last point at or before tick, and at least 0.
func findLatest(points []waypoint, tick int) int {
	index, isExact := slices.BinarySearchFunc(points, tick, func(point waypoint, tick int) int {
		return point.tick - tick
	})
	if isExact {
		return index
	}
	return max(index-1, 0)
}

// getDestination returns a waypoint in today's level, where the object under it may have moved.
func (p *waypoint) getDestination(w *sim.World) search.Destination {
	if ground := w.Find(p.groundName); ground != 0 {
		return search.Destination{Anchor: ground, Offset: p.groundOffset}
	}
	return search.Destination{Offset: p.position}
}

package explore

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	maxRolloutTicks = 900
	// maxFallTicks is how long a rollout waits for the player to land.
	maxFallTicks = 240
	// reach is the distance, in meters, within which a move chooses its destination.
	reach = 9
)

// runRollout plays a few moves from a state, and more while they find new cells.
func (w *worker) runRollout(task rolloutTask, result *rolloutResult) {
	w.source.Seed(w.explorer.Seed, task.number)
	w.startRollout(task.start, result)
	if count := w.levelMap.playerCount; count > 1 && w.random.IntN(2) == 0 {
		w.TrackPlayer(w.random.IntN(count))
		w.lastKey, w.lastGround = w.computeCellKey(w.Position), w.Position
	}
	for !w.isOver && result.tickCount < maxRolloutTicks && int(w.Tick()) < w.explorer.tickLimit {
		newCellCount := w.countNewCells()
		w.playMove(task.class)
		for fallTicks := 0; w.IsAirborne() && !w.isOver && fallTicks < maxFallTicks; fallTicks++ {
			w.applyInput(input.State{})
		}
		if w.countNewCells() == newCellCount && w.random.IntN(3) > 0 &&
			(task.class != featureClass || w.random.IntN(2) == 0) {
			return
		}
	}
}

// countNewCells returns how many of the rollout's states are at new places, or have more progress than those there.
func (w *worker) countNewCells() (count int) {
	for _, state := range w.result.states {
		known := w.explorer.archive.byKey[state.key]
		if known == nil || len(known.states) > 0 && state.score > known.findBest().score {
			count++
		}
	}
	return count
}

func (w *worker) applyInput(state input.State) {
	var entry sim.Entry
	for player := 1; player < w.levelMap.playerCount; player++ {
		entry.Inputs[player].Joined = true
	}
	state.Joined = entry.Inputs[w.Player].Joined
	state.Buttons &= w.levelMap.buttons
	entry.Inputs[w.Player] = state
	w.advance(&entry)
}

func (w *worker) playMove(class int) {
	roll := w.random.Float32()
	if w.ID == 0 {
		roll *= 0.2
	}
	switch {
	case roll < 0.15:
		w.holdInput(w.chooseRandomInput(), 3+w.random.IntN(30))
	case roll < 0.2: // for a platform, whose period is unknown
		w.holdInput(input.State{}, int(10*math.Pow(30, w.random.Float64())))
	case roll < 0.3 || class == featureClass && roll < 0.85:
		w.travel(w.chooseNearbyObject())
	case roll > 0.88 && w.walkOffEdge():
	case class >= 0 && roll < 0.85:
		w.travel(w.chooseTowardsTarget(class))
	default:
		w.travel(w.chooseGround(nil))
	}
}

func (w *worker) holdInput(state input.State, tickCount int) {
	for ; tickCount > 0 && !w.isOver; tickCount-- {
		w.applyInput(state)
	}
}

func (w *worker) chooseRandomInput() (state input.State) {
	if w.random.IntN(5) > 0 {
		state.MoveX, state.MoveY = search.ConvertHeading(float64(w.random.IntN(8)) * math.Pi / 4)
	}
	w.addRandomActions(&state, w.levelMap.buttons)
	return state
}

func (w *worker) addRandomActions(state *input.State, buttons input.Button) {
	scheme := &w.levelMap.scheme
	state.Buttons |= buttons & w.random.Uint32()
	if bits.OnesCount32(buttons) > 3 && w.random.IntN(2) == 0 { // many actions at once rarely do anything
		state.Buttons &= w.random.Uint32() | input.Run | input.Jump
	}
	chooseAxis := func(limit int) int16 { return int16(w.random.IntN(2*limit+1) - limit) }
	if scheme.Look && w.random.IntN(2) == 0 {
		state.LookX, state.LookY = chooseAxis(input.LookUnitsPerRadian/10), chooseAxis(input.LookUnitsPerRadian/100)
	}
	if scheme.Pointer {
		const limit = input.PointerUnitsPerHalfHeight
		state.PointerX, state.PointerY, state.HasPointer = chooseAxis(limit*16/9), chooseAxis(limit), true
	}
	if scheme.Triggers {
		state.LeftTrigger = int16(w.random.IntN(2)) * input.MaxAxis
		state.RightTrigger = int16(w.random.IntN(2)) * input.MaxAxis
	}
}

// travel steers to a destination, and sometimes uses the game's other actions there.
func (w *worker) travel(destination search.Destination) {
	pilot := search.Pilot{Style: search.ChooseStyle(w.random), Destination: destination}
	point, _ := destination.Resolve(w.World())
	if point.Y > w.Position.Y+0.3 && pilot.JumpDistance == 0 {
		pilot.JumpDistance = 0.5 + 3.5*w.random.Float32()
	}
	const ticksPerMeter, spareTicks = 16, 30
	maxTicks := spareTicks + int(ticksPerMeter*min(point.Sub(w.Position).Len(), 2*reach))
	tickCount := w.followPilot(pilot, maxTicks)
	if tickCount == 0 || w.random.IntN(3) == 0 {
		var state input.State
		w.addRandomActions(&state, w.levelMap.buttons&^input.Run)
		if tickCount == 0 && point.Y > w.Position.Y {
			state.Buttons |= input.Jump
		}
		w.holdInput(state, 2)
	}
}

// isInSight reports whether the way to a point is clear, at a height that a jump would pass.
func (w *worker) isInSight(point geom.Vec3) bool {
	const clearance = 0.8
	offset := point.Sub(w.Position)
	origin := w.Position.Add(geom.V(0, clearance+max(offset.Y, 0), 0))
	offset.Y = 0
	_, isHit := w.World().CastRay(origin, offset, offset.Len(), sim.Filter{Layers: sim.LayerSolid, Ignore: w.ID})
	return !isHit
}

// walkOffEdge looks for a point nearby with no floor, and walks there. Other moves avoid holes and pits.
func (w *worker) walkOffEdge() bool {
	const sampleCount, minDrop = 24, 2.5
	for range sampleCount {
		point := w.choosePointAround(0.5, reach/2)
		_, hasFloor := w.World().CastRay(point, geom.V(0, -1, 0), minDrop, sim.Filter{Layers: sim.LayerSolid})
		if hasFloor || !w.explorer.findings.isNewFallSite(point) || !w.isInSight(point) {
			continue
		}
		w.followPilot(search.Pilot{Brakes: true, Destination: search.Destination{Offset: point}}, 2*sim.TicksPerSecond)
		return true
	}
	return false
}

// followPilot returns the number of ticks that it played.
func (w *worker) followPilot(pilot search.Pilot, maxTicks int) (tickCount int) {
	for ; !w.isOver && (tickCount < maxTicks || w.IsAirborne() && tickCount < maxTicks+maxFallTicks); tickCount++ {
		state, isUnderway := pilot.ComputeInput(w.Runner)
		if !isUnderway {
			break
		}
		w.applyInput(state)
	}
	return tickCount
}

func (w *worker) choosePointAround(minDistance, maxDistance float32) geom.Vec3 {
	sin, cos := geom.SinCos(2 * math.Pi * w.random.Float64())
	return w.Position.Add(geom.V(sin, 0, cos).Scale(minDistance + (maxDistance-minDistance)*w.random.Float32()))
}

// chooseGround samples surfaces within reach, and prefers one that is unvisited and, if there is a target, near it.
func (w *worker) chooseGround(towards *target) search.Destination {
	const sampleCount, maxClimb, maxDrop = 8, 3, 12
	best, bestCost := search.Destination{Offset: w.choosePointAround(1, reach)}, float32(math.MaxFloat32)
	if w.random.IntN(6) == 0 { // edges, walls and holes are worth trying too
		return best
	}
	_, feet, isSupported := search.FindGround(w.World(), w.Position, maxDrop)
	standingHeight := geom.V(0, 1, 0)
	if isSupported {
		standingHeight.Y = w.Position.Y - feet.Y
	}
	for range sampleCount {
		above := w.choosePointAround(1.5, reach).Add(geom.V(0, maxClimb*w.random.Float32(), 0))
		ground, point, found := search.FindGround(w.World(), above, maxClimb+maxDrop)
		if !found {
			continue
		}
		point, ground.Offset = point.Add(standingHeight), ground.Offset.Add(standingHeight)
		cost := w.random.Float32()
		if known := w.explorer.archive.byKey[w.computeCellKey(point)]; known != nil {
			cost += 4
			if len(known.states) > 0 && known.findBest().score >= float64(len(w.progress.achievements)) {
				cost += 4
			}
		}
		if cost < bestCost && !w.isInSight(point) {
			cost += 12
		}
		if towards != nil {
			cost += towards.position.Sub(point).Len()
		}
		if cost < bestCost {
			best, bestCost = ground, cost
		}
	}
	return best
}

func (w *worker) chooseTowardsTarget(class int) search.Destination {
	nearest, distance := w.levelMap.findNearestTarget(w.Position, class)
	if nearest == nil || distance > reach || w.random.IntN(4) == 0 ||
		!w.isInSight(nearest.position) && w.random.IntN(6) > 0 {
		return w.chooseGround(nearest)
	}
	if bounds, exists := w.World().Bounds(nearest.id); exists {
		object, _ := w.World().Get(nearest.id)
		return search.Destination{Anchor: nearest.id, Offset: bounds.Center().Sub(object.Position)}
	}
	return search.Destination{Offset: nearest.position}
}

// chooseNearbyObject prefers what is not solid, since keys, switches and enemies mostly are not.
func (w *worker) chooseNearbyObject() search.Destination {
	const maxCandidateCount = 32
	area := sim.Filter{Layers: sim.LayerNonSolid | sim.LayerTrigger, Ignore: w.ID}
	if w.random.IntN(4) == 0 {
		area.Layers |= sim.LayerSolid
	}
	w.ids = w.World().OverlapShape(w.ids[:0], collision.Sphere(reach), scene.At(w.Position), area)
	w.random.Shuffle(len(w.ids), func(i, j int) { w.ids[i], w.ids[j] = w.ids[j], w.ids[i] })
	w.ids = slices.DeleteFunc(w.ids[:min(len(w.ids), maxCandidateCount)], func(id scene.ID) bool {
		return w.random.IntN(4) > 0 && !w.isInSight(w.Scene().Object(id).Position)
	})
	if len(w.ids) == 0 {
		return w.chooseGround(nil)
	}
	return search.Destination{Anchor: w.ids[0]}
}

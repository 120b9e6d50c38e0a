package explore

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

// penetrationInterval is the number of ticks between tests for a player inside a solid.
const penetrationInterval = 8

// rolloutResult is what one rollout adds to the search. Results are merged in a fixed order.
type rolloutResult struct {
	states      []keyedState
	transitions [][2]cellKey
	exits       []cellKey
	findings    []*Finding
	events      []locatedEvent
	newLevels   []*levelMap
	tickCount   int
}

type keyedState struct {
	key cellKey
	*archivedState
}

type locatedEvent struct {
	sim.Event
	levelHash uint64
	position  geom.Vec3
}

// worker runs rollouts. It reads the explorer, and writes only its own fields.
type worker struct {
	*search.Runner
	explorer *explorer
	random   *rand.Rand
	source   rand.PCG

	result       *rolloutResult
	progress     progress
	levelMap     *levelMap
	lastKey      cellKey // the last cell in which the player stood
	lastVariant  uint64
	lastGround   geom.Vec3
	hasLeftLevel bool
	isOver       bool // the rollout should end
	taskIndex    int

	features     []uint64
	ids          []scene.ID
	evaluatorKey []byte
}

func (w *worker) startRollout(start *archivedState, result *rolloutResult) {
	w.Load(start.Node)
	if w.explorer.isTracing {
		w.explorer.Trace.BeginRollout(start.Playthrough())
	}
	w.result, w.progress, w.hasLeftLevel, w.isOver = result, start.progress, false, false
	w.updateLevelMap()
	w.lastKey, w.lastVariant, w.lastGround = w.computeCellKey(w.Position), start.variant, w.Position
}

func (w *worker) updateLevelMap() {
	hash := uint64(level.Derive(w.Level(), hashLevel))
	w.levelMap = w.explorer.levelMaps[hash]
	if w.levelMap == nil {
		w.levelMap = newLevelMap(w.Runner)
		w.result.newLevels = append(w.result.newLevels, w.levelMap)
	}
}

func (w *worker) computeCellKey(position geom.Vec3) cellKey {
	return cellKey{coordinates: quantizePosition(position), player: int32(w.Player), context: w.levelMap.hash}
}

// advance runs one tick and records what it shows. It reports whether the run can continue.
func (w *worker) advance(entry *sim.Entry) bool {
	w.result.tickCount++
	if w.explorer.isTracing {
		w.explorer.Trace.BeginTick(entry)
	}
	isAlive := w.Advance(entry)
	if condition := w.explorer.Condition; condition != nil && condition(w.Runner) {
		w.addFinding(kindCondition, "", func(*Finding) {})
		w.isOver = true
	}
	if !isAlive {
		w.reportFailure()
		w.isOver = true
		return false
	}
	if isDeadEnd := w.explorer.IsDeadEnd; isDeadEnd != nil && isDeadEnd(w.Runner) {
		w.isOver = true
		return false
	}
	if w.Result.Replaced {
		w.result.exits = append(w.result.exits, w.lastKey)
		w.updateLevelMap()
	}
	w.features = w.progress.observeTick(w.Runner, w.features[:0])
	w.inspectEvents()
	w.inspectExpectations()
	w.inspectPosition()
	w.offerState()
	return true
}

// addFinding reports the current run, unless a run at least as short is known for that cause.
func (w *worker) addFinding(kind Kind, cause string, describe func(*Finding)) {
	isDuplicate := func(other *Finding) bool { return other.Kind == kind && other.cause == cause }
	tickCount := int(w.Tick())
	if !w.explorer.findings.isImprovement(kind, cause, tickCount) ||
		slices.ContainsFunc(w.result.findings, isDuplicate) {
		return
	}
	finding := &Finding{
		Kind: kind, Name: cause, Position: w.Position, HasPosition: w.ID != 0, LevelPath: w.Level().Path(),
		Playthrough: w.Playthrough(), cause: cause, tickCount: tickCount,
	}
	describe(finding)
	w.result.findings = append(w.result.findings, finding)
}

func (w *worker) reportFailure() {
	err := w.Err()
	w.addFinding(KindPanic, search.IdentifyFailure(err), func(finding *Finding) {
		finding.Name, finding.IsFailure, finding.Condition = err.Error(), true, search.FailsLike(err)
		if panicked, ok := errors.AsType[*sim.Panic](err); ok {
			finding.Name, finding.Detail = panicked.Value, panicked.Stack
		}
	})
}

func (w *worker) inspectEvents() {
	for _, event := range w.Result.Events {
		w.addFinding(KindEvent, formatEvent(event), func(finding *Finding) {
			finding.Condition = func(r *search.Runner) bool { return slices.Contains(r.Result.Events, event) }
			if w.HasTeleported {
				finding.Position = w.lastGround
			}
			if expected, err := expectation.Parse(finding.Name); err == nil && expected.String() == finding.Name {
				finding.Expectations = []expectation.Expectation{expected}
			}
		})
		if event.Name == stage.EventJump {
			continue
		}
		w.result.events = append(w.result.events, locatedEvent{event, w.levelMap.hash, w.Position})
		if event.Name == stage.EventGoal || event.Name == stage.EventDied {
			w.result.exits = append(w.result.exits, w.lastKey)
		}
		// Some faults show only after a death, but most play after one repeats the start.
		w.isOver = w.isOver || event.Name == stage.EventDied && w.random.IntN(8) > 0
	}
}

func (w *worker) inspectExpectations() {
	for index, expected := range w.explorer.Expectations {
		outcome, kind := w.Evaluator.GetOutcome(index), KindEvent
		if !w.explorer.isReachable[index] {
			kind = KindViolation
		}
		if kind == KindEvent && outcome == expectation.Met || kind == KindViolation && outcome == expectation.Violated {
			w.addFinding(kind, w.explorer.expressions[index], func(finding *Finding) {
				finding.IsFailure, finding.IsExpectation = kind == KindViolation, true
				finding.Expectations = []expectation.Expectation{expected}
				finding.Condition = func(r *search.Runner) bool { return r.Evaluator.GetOutcome(0) == outcome }
			})
		}
	}
}

func (w *worker) inspectPosition() {
	if w.HasTeleported {
		w.hasLeftLevel = false
	}
	if w.ID == 0 || w.explorer.Condition != nil && w.Position.Y >= w.levelMap.floorY {
		return
	}
	if w.Position.Y < w.levelMap.floorY && !w.hasLeftLevel {
		w.reportFall()
	}
	if w.Tick()%penetrationInterval != 0 {
		return
	}
	if solid := findPenetratedSolid(w.Runner, &w.ids); solid != 0 {
		player, name := w.Player, scene.Describe(w.Scene().Object(solid), w.Scene().Label(solid))
		w.addFinding(KindPenetration, name, func(f *Finding) {
			f.Condition = func(r *search.Runner) bool {
				return trackPlayer(r, player) && findPenetratedSolid(r, new([]scene.ID)) == solid
			}
		})
	}
}

// trackPlayer makes a condition's runner follow a player, and reports whether the run is still alive.
func trackPlayer(r *search.Runner, player int) bool {
	if r.Player != player && r.Err() == nil {
		r.TrackPlayer(player)
	}
	return r.Err() == nil
}

func (w *worker) reportFall() {
	const maxTakeoffShift = 1.5 // meters, so that a shrunk run still falls where the finding says
	w.hasLeftLevel = true
	w.result.exits = append(w.result.exits, w.lastKey)
	// The rest of a fall is the same everywhere, so only some rollouts wait for its end.
	w.isOver = w.isOver || w.random.IntN(16) > 0
	if !w.explorer.findings.isNewFallSite(w.lastGround) {
		return
	}
	player, floorY, takeoff := w.Player, w.levelMap.floorY, w.GroundedPosition
	w.isOver = false
	w.addFinding(KindOutOfBounds, "fall at "+search.FormatPosition(w.lastGround), func(finding *Finding) {
		finding.Position = w.lastGround
		finding.Condition = func(r *search.Runner) bool {
			return trackPlayer(r, player) && r.Position.Y < floorY &&
				r.GroundedPosition.Sub(takeoff).Len() < maxTakeoffShift
		}
	})
}

// offerState saves the state if the player stands in a cell that would keep it, or if it has a new feature.
func (w *worker) offerState() {
	if w.hasLeftLevel {
		return
	}
	variant, score := w.rankState()
	key := w.computeCellKey(w.Position)
	var saved *archivedState
	offer := func(key cellKey) {
		isOffered := func(other keyedState) bool {
			return other.key == key && (other.variant == variant || key.isFeature)
		}
		recent := w.result.states[max(0, len(w.result.states)-64):]
		if !w.explorer.archive.accepts(key, variant, score, int(w.Tick())) || slices.ContainsFunc(recent, isOffered) {
			return
		}
		if saved == nil {
			saved = &archivedState{w.Save(), w.progress, variant, score}
		}
		w.result.states = append(w.result.states, keyedState{key, saved})
	}
	for _, feature := range w.features {
		offer(cellKey{context: feature, isFeature: true})
	}
	if w.IsAirborne() || key == w.lastKey && variant == w.lastVariant {
		return
	}
	offer(key)
	if key != w.lastKey {
		w.result.transitions = append(w.result.transitions, [2]cellKey{w.lastKey, key})
	}
	w.lastKey, w.lastVariant, w.lastGround = key, variant, w.Position
}

func (w *worker) rankState() (variant uint64, score float64) {
	variant, score = w.progress.achievementHash+w.progress.variableHash, float64(len(w.progress.achievements))
	if len(w.explorer.Expectations) > 0 {
		w.evaluatorKey = w.Evaluator.AppendKey(w.evaluatorKey[:0])
		variant += xxh3.Hash(w.evaluatorKey)
	}
	if keyer, ok := w.Game().(sim.StateKeyer); ok {
		key := xxh3.HashString(strconv.FormatUint(keyer.StateKey(w.World()), 36))
		variant += key
		w.features = append(w.features, key)
	}
	if scorer, ok := w.Game().(sim.Scorer); ok {
		score += maxAchievements * scorer.Score(w.World())
	}
	return variant, score
}

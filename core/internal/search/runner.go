package search

import (
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Thresholds on a player's displacement in one tick, in meters.
const (
	fallAcceleration = -0.001 // a change of vertical displacement below this is free fall
	terminalDescent  = -0.3   // and so is a steady descent faster than this
	teleportDistance = 3
)

// Motion is what a player's positions over the last ticks show. It needs no knowledge of the game's rules.
type Motion struct {
	Player             int
	ID                 scene.ID  // 0 if the player has no object; Position is then the camera's
	Position, Velocity geom.Vec3 // Velocity is in meters a tick
	GroundedPosition   geom.Vec3 // Position at the last tick that was not airborne
	AirborneTickCount  int
	HasTeleported      bool
}

// IsAirborne reports whether the player is jumping or falling.
func (m *Motion) IsAirborne() bool { return m.AirborneTickCount > 0 }

// Node is a point of a run that any Runner of the same setup can continue from. It is immutable.
type Node struct {
	Motion
	state     sim.SavedState
	history   *history
	evaluator *expectation.Evaluator
}

// history is a linked list of playthroughs, so that branches share their common start.
type history struct {
	parent   *history
	segments Playthrough
}

// Tick returns the node's tick.
func (n *Node) Tick() int { return int(n.state.Tick()) }

// SizeBytes estimates the memory that the node holds.
func (n *Node) SizeBytes() int {
	const segmentBytes = 232
	return n.state.SizeBytes() + segmentBytes*len(n.history.segments)
}

// Playthrough returns the entries that lead to the node.
func (n *Node) Playthrough() Playthrough { return n.history.flatten() }

func (h *history) flatten() Playthrough {
	var parts []Playthrough
	for ; h != nil; h = h.parent {
		parts = append(parts, h.segments)
	}
	slices.Reverse(parts)
	return Concat(parts...)
}

// Condition is a test of a run after a tick, or after its failure.
type Condition func(*Runner) bool

// Runner is a simulation that can save its position and return to any other. It is for one goroutine.
type Runner struct {
	*sim.Sim
	Motion
	Setup        sim.Setup
	Expectations []expectation.Expectation
	// Result is that of the last tick.
	Result    sim.Result
	Evaluator *expectation.Evaluator
	// SimulatedTickCount counts the ticks of every branch.
	SimulatedTickCount int

	history *history
	unsaved Playthrough
}

// NewRunner returns a runner at tick 0, which evaluates expectations as it goes.
func NewRunner(setup sim.Setup, expectations []expectation.Expectation) (*Runner, error) {
	run, err := sim.New(setup)
	if err != nil {
		return nil, err
	}
	r := &Runner{Sim: run, Setup: setup, Expectations: expectations, Evaluator: expectation.NewEvaluator(expectations)}
	r.Evaluator.Observe(0, nil, run.Scene())
	r.TrackPlayer(0)
	return r, nil
}

// TrackPlayer makes Motion describe another player.
func (r *Runner) TrackPlayer(player int) {
	r.Motion = Motion{Player: player}
	r.ID, r.Position = r.locatePlayer()
	r.GroundedPosition = r.Position
}

func (r *Runner) locatePlayer() (scene.ID, geom.Vec3) {
	if object := r.Scene().Object(r.FindPlayer(r.Player)); object != nil {
		return object.ID, object.Position
	}
	return 0, r.Scene().Camera().Position
}

// CountPlayers returns how many players have objects, and at least 1.
func (r *Runner) CountPlayers() int {
	count := 1
	for count < input.MaxPlayers && r.FindPlayer(count) != 0 {
		count++
	}
	return count
}

// Advance runs one tick, and reports whether the game survived it. Err gives the failure.
func (r *Runner) Advance(entry *sim.Entry) bool {
	r.unsaved.Append(Segment{*entry, 1})
	r.SimulatedTickCount++
	var err error
	r.Result, err = r.Step(*entry)
	if err != nil {
		return false
	}
	if len(r.Expectations) > 0 {
		r.Evaluator.Observe(r.Tick(), r.Result.Events, r.Scene())
	}
	r.updateMotion()
	return true
}

func (r *Runner) updateMotion() {
	id, position := r.locatePlayer()
	velocity := position.Sub(r.Position)
	r.HasTeleported = id != r.ID || r.Result.Replaced || velocity.Dot(velocity) > teleportDistance*teleportDistance
	if r.HasTeleported {
		velocity = geom.Vec3{}
	}
	acceleration := velocity.Y - r.Velocity.Y
	isTakeoff := velocity.Y > 0 && acceleration > 0.05 && !r.IsAirborne()
	if r.HasTeleported || isTakeoff || acceleration < fallAcceleration || velocity.Y < terminalDescent {
		r.AirborneTickCount++
	} else {
		r.AirborneTickCount, r.GroundedPosition = 0, position
	}
	r.ID, r.Position, r.Velocity = id, position, velocity
}

// Save returns the current point of the run.
func (r *Runner) Save() *Node {
	r.history, r.unsaved = &history{r.history, slices.Clone(r.unsaved)}, r.unsaved[:0]
	node := &Node{Motion: r.Motion, history: r.history, evaluator: r.cloneEvaluator(r.Evaluator)}
	r.SaveState(&node.state)
	return node
}

// Load continues from a node.
func (r *Runner) Load(node *Node) {
	r.LoadState(&node.state)
	r.Motion, r.history, r.unsaved, r.Result = node.Motion, node.history, r.unsaved[:0], sim.Result{}
	r.Evaluator = r.cloneEvaluator(node.evaluator)
}

func (r *Runner) cloneEvaluator(evaluator *expectation.Evaluator) *expectation.Evaluator {
	if len(r.Expectations) == 0 {
		return evaluator
	}
	return evaluator.Clone()
}

// Playthrough returns the entries of the current branch, that of a tick in progress included.
func (r *Runner) Playthrough() Playthrough { return (&history{r.history, r.unsaved}).flatten() }

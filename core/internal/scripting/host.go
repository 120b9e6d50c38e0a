// Package scripting runs a level's Starlark scripts, with all of their state in plain data that a snapshot holds.
package scripting

import (
	"fmt"

	"go.starlark.net/starlark"

	"github.com/sequa-engine/sequa/core/camera"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Limits of scripts.
const (
	MaxStepsPerTick   = 10_000_000 // interpreter steps of all scripts together
	MaxRangeLength    = 1_000_000
	MaxStateValues    = 10_000 // in one self.state
	MaxStateTextBytes = 1 << 16
	MaxStateDepth     = 32
)

// Game gives scripts access to the characters and the camera that the game moves.
type Game interface {
	GetCameraRig() *camera.Rig
	// FindCharacter returns the character of a player's object, or nil.
	FindCharacter(id scene.ID) *sim.Character
}

// Host runs the scripts of a level. A game keeps it in a field.
type Host struct {
	// states has one element per script instance, in the order of levelProgram.instances.
	states []instanceState
	// hasStepped is false until the first Step, during which the world may still list the events of Start.
	hasStepped bool
	runner     *runner `sim:"-"`
}

type instanceState struct {
	state     savedValue // the dict self.state
	character *sim.Character
}

// runner holds what is rebuilt after a snapshot is restored.
type runner struct {
	host    *Host
	world   *sim.World
	game    Game
	program *levelProgram
	thread  *starlark.Thread
	meter   memoryMeter

	instances []object
	// accessed lists the instances whose state the current callback has read, and so may have changed.
	accessed  []*object
	propsByID map[scene.ID]starlark.Value
	arguments [4]starlark.Value
	// deliveredEventCount is how many of the world's current events on_event has received.
	deliveredEventCount int
}

const runnerKey = "runner"

// CheckLevel returns the first error in compiling a level's scripts.
func CheckLevel(played *level.Level) error { return level.Derive(played, compileLevel).err }

// UsesLook reports whether a script of the level names a function that needs look input.
func UsesLook(played *level.Level) bool { return level.Derive(played, compileLevel).usesLook }

// Start calls each script's start, and delivers the events that result.
func (h *Host) Start(w *sim.World, game Game) error {
	*h = Host{}
	program := level.Derive(w.Level(), compileLevel)
	if program.err != nil || len(program.instances) == 0 {
		return program.err
	}
	h.states = make([]instanceState, len(program.instances))
	r := h.getRunner(w, game)
	if err := r.callAll(callbackStart); err != nil {
		return err
	}
	return r.deliverEvents()
}

// Step calls each script's step. A script's error is a panic.
func (h *Host) Step(w *sim.World, game Game) {
	if len(h.states) == 0 {
		return
	}
	r := h.getRunner(w, game)
	r.thread.Steps, r.meter, r.deliveredEventCount = 0, memoryMeter{}, 0
	if !h.hasStepped {
		h.hasStepped, r.deliveredEventCount = true, len(w.Events())
	}
	panicOnError(r.callAll(callbackStep))
}

// DeliverEvents calls on_enter, on_exit and on_event for this tick. The game calls it once, after Step.
func (h *Host) DeliverEvents(w *sim.World, game Game) {
	if len(h.states) == 0 || len(w.Events()) == 0 {
		return
	}
	r := h.getRunner(w, game)
	for _, event := range w.TriggerEvents() {
		kind := callbackOnExit
		if event.Name == sim.EventEnter {
			kind = callbackOnEnter
		}
		panicOnError(r.callWithOther(kind, event.Trigger, event.Player))
		panicOnError(r.callWithOther(kind, event.Player, event.Trigger))
	}
	panicOnError(r.deliverEvents())
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

func (h *Host) getRunner(w *sim.World, game Game) *runner {
	if h.runner == nil || h.runner.world != w {
		program := level.Derive(w.Level(), compileLevel)
		h.runner = &runner{
			world:     w,
			program:   program,
			instances: make([]object, len(program.instances)),
			propsByID: map[scene.ID]starlark.Value{},
		}
		h.runner.thread = newThread(&h.runner.meter)
		h.runner.thread.SetLocal(runnerKey, h.runner)
		for index, instance := range program.instances {
			h.runner.instances[index] = object{runner: h.runner, id: instance.id, instanceIndex: index}
		}
	}
	h.runner.host, h.runner.game = h, game
	return h.runner
}

func newThread(meter *memoryMeter) *starlark.Thread {
	thread := &starlark.Thread{OnMaxSteps: func(thread *starlark.Thread) {
		thread.Cancel(fmt.Sprintf("the scripts exceeded the limit of %d steps in one tick", MaxStepsPerTick))
	}}
	thread.SetMaxExecutionSteps(MaxStepsPerTick)
	thread.SetLocal(meterKey, meter)
	return thread
}

// deliverEvents includes the events that on_event itself emits. The step limit ends an endless chain.
func (r *runner) deliverEvents() error {
	for ; r.deliveredEventCount < len(r.world.Events()); r.deliveredEventCount++ {
		event := r.world.Events()[r.deliveredEventCount]
		if err := r.callAll(callbackOnEvent, starlark.String(event.Name), starlark.String(event.Subject)); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) callAll(kind callbackKind, arguments ...starlark.Value) error {
	for _, index := range r.program.indicesByCallback[kind] {
		if err := r.callInstance(kind, index, arguments...); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) callWithOther(kind callbackKind, id, otherID scene.ID) error {
	index, hasScript := r.program.indicesByID[id]
	if !hasScript || r.program.instances[index].callbacks[kind] == nil {
		return nil
	}
	return r.callInstance(kind, index, r.getObject(otherID))
}

// callInstance runs one callback, unless its object was destroyed, and saves the states that it accessed.
func (r *runner) callInstance(kind callbackKind, index int, arguments ...starlark.Value) error {
	self, function := &r.instances[index], r.program.instances[index].callbacks[kind]
	if !self.exists() {
		return nil
	}
	allArguments := append(append(r.arguments[:0], self, worldValue), arguments...)
	if _, err := starlark.Call(r.thread, function, allArguments, nil); err != nil {
		return formatScriptError(err, fmt.Sprintf("in %s of %s", function.Name(), self))
	}
	for _, accessed := range r.accessed {
		if err := accessed.saveState(); err != nil {
			message := fmt.Sprintf("after %s, the state of %s %v", function.Name(), accessed, err)
			return &scriptError{message, []starlark.CallFrame{{Name: function.Name(), Pos: function.Position()}}}
		}
	}
	r.accessed = r.accessed[:0]
	return nil
}

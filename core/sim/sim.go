package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/statecodec"
	"github.com/sequa-engine/sequa/core/internal/tickprobe"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// Setup determines tick 0.
type Setup struct {
	// Game is copied for each run and never changed.
	Game  Game
	Level *level.Level
	Seed  uint64
}

// Sim is one run of a game. It is for one goroutine at a time.
type Sim struct {
	template Game
	game     Game
	world    *World
	changes  scene.Batch
	failure  error
	probe    tickprobe.Probe

	divergence  divergence
	hasBranched bool // a state has been saved or loaded
	encoder     statecodec.Encoder
	decoder     statecodec.Decoder
	fields      []byte
}

// Result is the output of one tick. Its slices are valid until the next tick.
type Result struct {
	// Changes turns the previous tick's scene into this one's, unless Replaced.
	Changes scene.Batch
	// Replaced means that a new level replaced the whole scene.
	Replaced bool
	Events   []Event
}

// Panic is a panic in a game.
type Panic struct {
	Tick  uint64
	Value string
	Stack string
}

func (p *Panic) Error() string {
	return fmt.Sprintf("the game panicked at tick %d: %s", p.Tick, p.Value)
}

// WithStack appends the stack trace to an error that is a game's panic.
func WithStack(err error) error {
	if panicked, ok := errors.AsType[*Panic](err); ok {
		return fmt.Errorf("%w\n\n%s", err, panicked.Stack)
	}
	return err
}

// New starts a run, at tick 0.
func New(setup Setup) (*Sim, error) {
	kind := reflect.TypeOf(setup.Game)
	if kind == nil || kind.Kind() != reflect.Pointer || kind.Elem().Kind() != reflect.Struct {
		return nil, fmt.Errorf("a game must be a pointer to a struct, not %v", kind)
	}
	if err := statecodec.Check(kind.Elem()); err != nil {
		return nil, err
	}
	s := &Sim{template: setup.Game}
	s.catchPanic(func() {
		s.createWorld(engineState{random: *rand.NewPCG(setup.Seed, 0x5e90a)}, setup.Level)
		s.game = cloneGame(s.template)
		s.failure = s.startGame()
	})
	if s.failure != nil {
		return nil, s.failure
	}
	s.flush()
	return s, nil
}

// createWorld replaces the world with one that holds the contents of level.
func (s *Sim) createWorld(engine engineState, level *level.Level) {
	engine.levels, engine.bodies = levelState{currentPath: level.Path()}, nil
	s.world, s.divergence = newWorld(engine, level), divergence{}
	s.world.SetCamera(level.Camera)
	for i := range level.Objects {
		object := &level.Objects[i]
		s.world.createObject(&object.Object)
		if !object.IsZero() {
			s.world.setLabel(object.ID, scene.Label{Name: object.Name, Tags: slices.Sorted(slices.Values(object.Tags))})
		}
	}
	for index, element := range level.HUD {
		element.Layer = int32(index)
		s.world.SetHUD(fmt.Sprintf("hud[%d]", index), element)
	}
}

func (s *Sim) startGame() error {
	if err := s.world.addLevelBodies(); err != nil {
		return err
	}
	if err := s.game.Start(s.world); err != nil {
		return fmt.Errorf("%s cannot start: %w", s.game.Name(), err)
	}
	if err := s.InputScheme().Validate(); err != nil {
		return fmt.Errorf("%s declares an invalid input scheme: %w", s.game.Name(), jsonfile.AppendSuggestion(err))
	}
	return nil
}

// trimToGameFrames reduces a stack trace to the frames between the engine's call and the panic.
func trimToGameFrames(stack string) string {
	if _, below, found := strings.Cut(stack, "\npanic("); found {
		stack = strings.SplitN(below, "\n", 3)[2]
	}
	frames, _, _ := strings.Cut(stack, "\n"+reflect.TypeFor[Sim]().PkgPath()+".(*Sim).")
	return frames
}

// stackTracer is a panic value with a stack trace of its own, such as a script's error.
type stackTracer interface{ GetStackTrace() string }

// catchPanic turns a panic into the run's failure.
func (s *Sim) catchPanic(work func()) {
	defer func() {
		if value := recover(); value != nil {
			stack := trimToGameFrames(string(debug.Stack()))
			if tracer, hasOwnStack := value.(stackTracer); hasOwnStack {
				stack = tracer.GetStackTrace()
			}
			s.failure = &Panic{s.Tick(), fmt.Sprint(value), stack}
		}
	}()
	tick := uint64(0)
	if s.world != nil {
		tick = s.Tick() + 1
	}
	s.probe.Run(tick, work)
}

// Step runs the next tick. It is the only entry point, for live play and replay
// alike. After an error the run is over and every Step returns it.
func (s *Sim) Step(entry Entry) (Result, error) {
	previousWorld := s.world
	if s.failure == nil {
		s.catchPanic(func() { s.failure = s.step(&entry) })
	}
	s.flush()
	if s.failure != nil {
		return Result{}, s.failure
	}
	return Result{Changes: s.changes, Replaced: s.world != previousWorld, Events: s.world.events}, nil
}

func (s *Sim) step(entry *Entry) error {
	w := s.world
	if w.engine.tick > 0 { // what Start emitted counts with tick 1
		w.events = w.events[:0]
	}
	w.engine.tick++
	w.collision.beginStep()
	w.engine.setInputs(&entry.Inputs)
	if entry.Level != nil || w.engine.levels.hasNext {
		if err := s.switchLevel(entry.Level); err != nil {
			return err
		}
	}
	// Edits that fitted when they were recorded may not fit a changed game. Then
	// none applies, and the checksum shows it.
	if len(entry.Edits) > 0 && new(scene.Pending).Add(s.Scene(), entry.Edits) == nil {
		s.world.applyBatch(entry.Edits)
	}
	s.world.stepBodies()
	s.game.Step(s.world)
	return nil
}

func (s *Sim) flush() {
	s.changes = s.changes[:0]
	s.world.tracker.Flush(&s.changes)
	s.divergence.addChanges(s.changes)
}

// Err returns the failure that ended the run, if one has.
func (s *Sim) Err() error { return s.failure }

// Tick returns the number of the last completed tick.
func (s *Sim) Tick() uint64 { return s.world.engine.tick }

// Inputs returns the input of the last tick.
func (s *Sim) Inputs() input.Players { return s.world.engine.inputs }

// Game returns this run's copy of the game, for reading.
func (s *Sim) Game() Game { return s.game }

// World returns the world, for queries between ticks. A new level replaces it.
func (s *Sim) World() *World { return s.world }

// Level returns the level being played.
func (s *Sim) Level() *level.Level { return s.world.level }

// Scene returns the scene, for reading.
func (s *Sim) Scene() *scene.State { return s.world.tracker.State() }

// SceneChecksum returns the scene's checksum, at the cost of what changed.
func (s *Sim) SceneChecksum() uint64 { return s.world.tracker.Checksum() }

// SceneChecksumWithoutVariables is SceneChecksum as recordings of format 1 store it.
func (s *Sim) SceneChecksumWithoutVariables() uint64 {
	return s.world.tracker.ChecksumWithoutVariables()
}

package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
)

// World is the scene, the input and the time as a game sees them.
//
// An edit from outside may destroy any object, so changing a destroyed one
// does nothing. A value that cannot be drawn, such as NaN, is a bug in the game
// and panics where it is made.
type World struct {
	engine    engineState
	level     *level.Level
	tracker   *scene.Tracker
	names     map[string]scene.ID
	collision collisionState
	workspace *physics.Workspace
	events    []Event
	// observeLevel, unless nil, is the argument of Sim.ObserveLevels.
	observeLevel func(*level.Level)
}

// engineState is the engine's part of a snapshot.
type engineState struct {
	tick            uint64
	inputs          input.Players
	previousButtons [input.MaxPlayers]Button
	spawnCount      uint64
	random          rand.PCG
	levels          levelState
	bodies          *bodiesState
}

func newWorld(engine engineState, level *level.Level) *World {
	return &World{engine: engine, level: level, tracker: scene.NewTracker(), names: map[string]scene.ID{}}
}

// Tick returns the number of the current tick.
func (w *World) Tick() uint64 { return w.engine.tick }

// Seconds returns the time since tick 0.
func (w *World) Seconds() float64 { return float64(w.engine.tick) / TicksPerSecond }

// Level returns the scene file's contents.
func (w *World) Level() *level.Level { return w.level }

// Random returns a number in [0, 1), determined by the run's seed.
func (w *World) Random() float32 { return float32(float32(w.engine.random.Uint64()>>40) / (1 << 24)) }

// RandomInt returns an integer in [0, n), determined by the run's seed.
func (w *World) RandomInt(n int) int { return int(w.engine.random.Uint64() % uint64(n)) }

// Emit reports an event, about an object unless subject is 0.
func (w *World) Emit(name string, subject scene.ID) {
	panicOnError(subject, scene.Label{Tags: []string{name}}.Check())
	w.events = append(w.events, Event{name, w.Label(subject).Name})
}

// Get returns a copy of an object.
func (w *World) Get(id scene.ID) (object scene.Object, ok bool) {
	if found := w.tracker.State().Object(id); found != nil {
		return *found, true
	}
	return scene.Object{}, false
}

// Find returns the id of the object with that name, or 0.
func (w *World) Find(name string) scene.ID { return w.names[name] }

// Label returns an object's name and tags, which must not be modified.
func (w *World) Label(id scene.ID) scene.Label { return w.tracker.State().Label(id) }

// HasTag reports whether an object has a tag.
func (w *World) HasTag(id scene.ID, tag string) bool { return slices.Contains(w.Label(id).Tags, tag) }

// Spawn adds an object. Its name may be empty; otherwise no other object may have it.
func (w *World) Spawn(name string, transform scene.Transform, visual scene.Visual) scene.ID {
	w.engine.spawnCount++
	id := scene.FirstSpawnedID + scene.ID(w.engine.spawnCount)
	panicOnError(id, transform.Check())
	panicOnError(id, visual.Check())
	w.createObject(&scene.Object{ID: id, Transform: transform, Visual: visual})
	if name != "" {
		w.setLabel(id, scene.Label{Name: name})
	}
	return id
}

func (w *World) createObject(object *scene.Object) {
	panicOnError(object.ID, w.tracker.Create(object))
	w.syncShape(object)
}

// Destroy removes an object, and the HUD elements that are attached to it.
func (w *World) Destroy(id scene.ID) {
	if id == 0 {
		return
	}
	w.removeAttachedHUD(id)
	delete(w.names, w.Label(id).Name)
	w.syncRemoval(id)
	w.tracker.Destroy(id)
}

// SetTransform replaces an object's transform.
func (w *World) SetTransform(id scene.ID, transform scene.Transform) {
	panicOnError(id, transform.Check())
	if object := w.tracker.Edit(id); object != nil {
		object.Transform = transform
		w.syncTransform(object)
	}
}

// SetPosition moves an object.
func (w *World) SetPosition(id scene.ID, position geom.Vec3) {
	if object := w.tracker.State().Object(id); object != nil {
		w.SetTransform(id, scene.Transform{Position: position, Rotation: object.Rotation, Scale: object.Scale})
	}
}

// SetRotation rotates an object.
func (w *World) SetRotation(id scene.ID, rotation geom.Quat) {
	if object := w.tracker.State().Object(id); object != nil {
		w.SetTransform(id, scene.Transform{Position: object.Position, Rotation: rotation, Scale: object.Scale})
	}
}

// SetVisual replaces an object's appearance.
func (w *World) SetVisual(id scene.ID, visual scene.Visual) {
	panicOnError(id, visual.Check())
	if object := w.tracker.Edit(id); object != nil {
		isReshaped := visual.Primitive != object.Primitive || visual.Size != object.Size || visual.Mesh != object.Mesh
		object.Visual = visual
		if isReshaped {
			w.syncShape(object)
		}
	}
}

// SetColor replaces an object's color.
func (w *World) SetColor(id scene.ID, color scene.Color) {
	if object, ok := w.Get(id); ok {
		object.Color = color
		w.SetVisual(id, object.Visual)
	}
}

// SetVisible shows or hides an object. A hidden object still collides.
func (w *World) SetVisible(id scene.ID, visible bool) {
	if object, ok := w.Get(id); ok {
		object.Hidden = !visible
		w.SetVisual(id, object.Visual)
	}
}

// SetTag adds a tag, such as "running", to an object, or removes it.
func (w *World) SetTag(id scene.ID, tag string, on bool) {
	label := w.Label(id)
	index := slices.Index(label.Tags, tag)
	switch {
	case on && index < 0:
		label.Tags = append(slices.Clone(label.Tags), tag)
		slices.Sort(label.Tags)
	case !on && index >= 0:
		label.Tags = slices.Delete(slices.Clone(label.Tags), index, index+1)
	default:
		return
	}
	w.setLabel(id, label)
}

func (w *World) setLabel(id scene.ID, label scene.Label) {
	if w.tracker.State().Object(id) == nil {
		return
	}
	panicOnError(id, label.Check())
	if holder := w.names[label.Name]; holder != 0 && holder != id {
		panicOnError(id, fmt.Errorf("another object is already named %q", label.Name))
	}
	delete(w.names, w.Label(id).Name)
	if label.Name != "" {
		w.names[label.Name] = id
	}
	w.tracker.SetLabel(id, label)
	w.syncLayer(id)
}

// Camera returns the camera.
func (w *World) Camera() scene.Camera { return w.tracker.State().Camera() }

// SetCamera replaces the camera.
func (w *World) SetCamera(camera scene.Camera) {
	panicOnError(0, camera.Check())
	w.tracker.SetCamera(camera)
}

func (w *World) applyBatch(batch scene.Batch) {
	for command := range batch.All() {
		switch id := command.ID(); command.Op() {
		case scene.OpCreate:
			w.createObject(&scene.Object{ID: id, Transform: command.Transform(), Visual: command.Visual()})
		case scene.OpDestroy:
			w.Destroy(id)
		case scene.OpTransform:
			w.SetTransform(id, command.Transform())
		case scene.OpVisual:
			w.SetVisual(id, command.Visual())
		case scene.OpCamera:
			w.SetCamera(command.Camera())
		case scene.OpLabel:
			w.setLabel(id, command.Label())
		case scene.OpMesh:
			if object, ok := w.Get(id); ok {
				w.SetVisual(id, object.WithMeshOf(command))
			}
		case scene.OpVariable:
			w.SetVariable(command.Variable())
		case scene.OpHUD:
			w.SetHUD(command.HUD())
		}
	}
}

func panicOnError(id scene.ID, err error) {
	switch {
	case err == nil:
	case id == 0:
		panic(err)
	default:
		panic(fmt.Errorf("object %v: %w", id, err))
	}
}

// Package sim runs a Game at a fixed tick. It has no clock, files or network,
// so the same entries always give the same ticks.
package sim

import (
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
)

// The tick rate, and the length of a tick in seconds.
const (
	TicksPerSecond = input.TicksPerSecond
	Dt             = 1.0 / TicksPerSecond
)

// FormatTime returns a tick's time as minutes, seconds and tenths.
func FormatTime(tick uint64) string { return input.FormatTime(tick) }

// Game is a pointer to a struct whose fields hold all that the game remembers
// between ticks. That struct is the only declaration of its state: the engine
// copies, saves, restores and compares it, unexported fields included.
//
// Fields may be numbers, strings, structs, arrays, slices, maps and pointers.
// One tagged `sim:"-"` is left out, and after a restore holds what it held in
// the value first given to the engine; use it for caches.
//
// To replay exactly, a game reads only its fields and its World. It does not
// use the clock, files, package-level variables or the order of a map, and it
// multiplies through package geom.
type Game interface {
	// Name identifies the game in recordings.
	Name() string
	// Start builds tick 0, and is called again after World.LoadLevel. The level's objects and camera are already in w.
	Start(w *World) error
	// Step runs one tick.
	Step(w *World)
}

// Reloader is a Game that carries something over when its scene file is
// reloaded. Other games restart on the new level.
type Reloader interface {
	// Reloaded is called after Start, with the world as it was before.
	Reloaded(w, before *World)
}

// EventLister is a Game that names all its events, so that a misspelled expectation is refused.
type EventLister interface {
	Events() []string
}

// RulesVersioner is a Game that numbers its rules, so that verify can say why an older recording differs.
// A game without the method has version 1.
type RulesVersioner interface {
	RulesVersion() int
}

// Entry is everything from outside that feeds one tick. A list of entries is a
// journal, and playing it again gives the same run.
type Entry struct {
	Inputs input.Players
	// Edits change the scene before the game's step.
	Edits scene.Batch
	// Level, unless nil, is a new version of the first level. Before the edits, the game restarts on it, or on the
	// level linked to it that has the current level's path.
	Level *level.Level
}

// Event is something that the game says happened, such as "goal".
type Event struct {
	Name string
	// Subject is the name of the object concerned, or empty.
	Subject string
}

func (e Event) String() string {
	if e.Subject == "" {
		return e.Name
	}
	return e.Name + " (" + e.Subject + ")"
}

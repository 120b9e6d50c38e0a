package sim

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/level"
)

// levelState is the engine state that names levels, each by its level.Level.Path.
type levelState struct {
	currentPath string
	nextPath    string
	hasNext     bool
	startTick   uint64
}

// LevelTick returns the number of ticks since the current level started. A reload does not reset it.
func (w *World) LevelTick() uint64 { return w.engine.tick - w.engine.levels.startTick }

// LoadLevel makes the next tick begin on another scene file, at a path relative to the current one's. "" is the
// current level again. The game keeps its fields and variables, and its Start is called with the new World.
// A level that cannot be read panics; level.Level.Preload reports that earlier.
func (w *World) LoadLevel(relativePath string) {
	levelPath, err := w.level.ResolvePath(relativePath)
	if err == nil {
		_, err = w.openLevel(w.level, levelPath)
	}
	if err != nil {
		panic(fmt.Errorf("cannot load the level %.200q: %w", relativePath, err))
	}
	w.engine.levels.nextPath, w.engine.levels.hasNext = levelPath, true
}

// openLevel returns a level that is linked to origin, and reports it to the observer.
func (w *World) openLevel(origin *level.Level, levelPath string) (*level.Level, error) {
	opened, err := origin.Open(levelPath)
	if err == nil && levelPath != "" && w.observeLevel != nil {
		w.observeLevel(opened)
	}
	return opened, err
}

// ObserveLevels calls observe with the linked levels that are in use now, and then with each that the run loads,
// before it uses it. It replaces any earlier observer.
func (s *Sim) ObserveLevels(observe func(*level.Level)) {
	w := s.world
	w.observeLevel = observe
	_, _ = w.openLevel(w.level, w.engine.levels.currentPath) // Both were opened before, and are cached.
	_, _ = w.openLevel(w.level, w.engine.levels.nextPath)
}

// switchLevel starts the level that LoadLevel named, or the current one in its reloaded version.
func (s *Sim) switchLevel(reloaded *level.Level) (err error) {
	before := s.world
	levelPath, isNext := before.engine.levels.currentPath, before.engine.levels.hasNext
	if isNext {
		levelPath = before.engine.levels.nextPath
	}
	var next *level.Level
	if reloaded != nil {
		next, err = before.openLevel(reloaded, levelPath)
	} else {
		next, err = before.level.Open(levelPath)
	}
	if err != nil {
		return err
	}
	s.createWorld(before.engine, next)
	s.world.observeLevel = before.observeLevel
	s.world.engine.levels.startTick = before.engine.levels.startTick
	if isNext {
		s.world.engine.levels.startTick = before.Tick()
		for name, value := range before.tracker.State().Variables() {
			s.world.SetVariable(name, value)
		}
		return s.startGame()
	}
	s.game = cloneGame(s.template)
	if err := s.startGame(); err != nil {
		return err
	}
	if reloader, ok := s.game.(Reloader); ok {
		reloader.Reloaded(s.world, before)
	}
	return nil
}

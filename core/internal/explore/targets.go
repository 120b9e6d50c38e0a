package explore

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

// The classes of target. Each has its own share of the rollouts, so that near pickups cannot starve a far goal.
const (
	goalClass = iota
	pickupClass
	targetClassCount
)

// target is a position that the search steers toward until its event occurs.
type target struct {
	event     sim.Event
	id        scene.ID
	position  geom.Vec3
	class     int
	isReached bool
}

// levelMap is what the search knows about one level.
type levelMap struct {
	hash uint64
	path string
	// floorY is the height below which a player has left the level.
	floorY  float32
	targets []*target
	scheme  input.Scheme
	// buttons has the bit of each of the scheme's actions.
	buttons     input.Button
	playerCount int
}

type levelHash uint64

func hashLevel(played *level.Level) levelHash { return levelHash(xxh3.Hash(played.Text)) }

func newLevelMap(r *search.Runner) *levelMap {
	const fallMargin = 3
	w, played := r.World(), r.Level()
	m := &levelMap{hash: uint64(level.Derive(played, hashLevel)), floorY: r.Position.Y - fallMargin}
	m.path, m.scheme = played.Path(), r.InputScheme()
	m.playerCount = max(r.CountPlayers(), m.scheme.PlayerCount())
	for _, action := range m.scheme.ListActions() {
		m.buttons |= action.Button
	}
	for _, object := range r.Scene().Objects() {
		bounds, _ := w.Bounds(object.ID)
		m.floorY = min(m.floorY, bounds.Min.Y-fallMargin)
	}
	var events []string
	if lister, ok := r.Game().(sim.EventLister); ok {
		events = lister.Events()
	}
	for index := range played.Objects {
		object := &played.Objects[index]
		addTarget := func(event string, class int) {
			bounds, _ := w.Bounds(object.ID)
			m.targets = append(m.targets, &target{
				event: sim.Event{Name: event, Subject: object.Name}, id: object.ID,
				position: bounds.Center(), class: class,
			})
		}
		switch {
		case hasBehavior(object, stage.EventGoal) && slices.Contains(events, stage.EventGoal):
			addTarget(stage.EventGoal, goalClass)
		case hasBehavior(object, stage.EventPickup) && slices.Contains(events, stage.EventPickup):
			addTarget(stage.EventPickup, pickupClass)
		case object.Trigger:
			addTarget(sim.EventEnter, pickupClass)
		}
	}
	return m
}

func hasBehavior(object *level.Object, name string) bool {
	var value any
	found, _ := object.DecodeComponent(name, &value)
	return found && value != false
}

// findNearestTarget returns the nearest unreached target of a class, or nil.
func (m *levelMap) findNearestTarget(position geom.Vec3, class int) (nearest *target, distance float32) {
	distance = math.MaxFloat32
	for _, candidate := range m.targets {
		if candidate.class != class || candidate.isReached {
			continue
		}
		offset := candidate.position.Sub(position)
		if offset.Y > 0 {
			offset.Y *= 2 // climbing is the hard direction
		}
		if length := offset.Len(); length < distance {
			nearest, distance = candidate, length
		}
	}
	return nearest, distance
}

// markReached takes an event that occurred with the player at position, and reports whether it reached a target.
// Nameless targets give equal events, so the nearest one counts.
func (m *levelMap) markReached(event sim.Event, position geom.Vec3) bool {
	var nearest *target
	for _, candidate := range m.targets {
		if candidate.event == event &&
			(nearest == nil || candidate.position.Sub(position).Len() < nearest.position.Sub(position).Len()) {
			nearest = candidate
		}
	}
	if nearest == nil || nearest.isReached {
		return false
	}
	nearest.isReached = true
	return true
}

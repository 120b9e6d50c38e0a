package stage

import (
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
)

// Events implements sim.EventLister.
func (*Game) Events() []string {
	return []string{EventJump, EventPickup, EventDied, EventGoal, EventCheckpoint, sim.EventEnter, sim.EventExit}
}

// Counters returns the variables that are never negative.
func (*Game) Counters() []string { return []string{VariablePickups, VariableDeaths} }

// canBeSubject says, for each event, whether it can be about an object. Any solid can take part in a crush.
var canBeSubject = map[string]func(*behavior) bool{
	EventJump:       func(*behavior) bool { return false },
	EventPickup:     func(b *behavior) bool { return b.isPickup },
	EventDied:       func(b *behavior) bool { return b.isHazard || b.object.Solid && b.tuning == nil },
	EventGoal:       func(b *behavior) bool { return b.isGoal },
	EventCheckpoint: func(b *behavior) bool { return b.isCheckpoint },
	sim.EventEnter:  func(b *behavior) bool { return b.object.Trigger },
	sim.EventExit:   func(b *behavior) bool { return b.object.Trigger },
}

// EventSubjects returns the names of the level's objects that an event can be about. isKnown is false for an event
// that is not one of Events.
func (*Game) EventSubjects(played *level.Level, event string) (names []string, isKnown bool) {
	isSubject, behaviors := canBeSubject[event], getBehaviors(played)
	if isSubject == nil || behaviors.err != nil {
		return nil, false
	}
	for i := range played.Objects {
		object := &played.Objects[i]
		b := behaviors.byID[object.ID]
		if b == nil {
			b = &behavior{object: object}
		}
		if object.Name != "" && isSubject(b) {
			names = append(names, object.Name)
		}
	}
	return names, true
}

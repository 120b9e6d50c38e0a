package sim

import "github.com/sequa-engine/sequa/core/level"

// EventSubjectLister is a Game that declares which objects its events can be about, so that an expectation that pairs
// an event with any other object is refused.
type EventSubjectLister interface {
	// EventSubjects returns the names of the objects of played that event can be about. With isKnown false, it can be
	// about any object.
	EventSubjects(played *level.Level, event string) (names []string, isKnown bool)
}

// CounterLister is a Game that names its variables that are never negative, so that an expectation such as
// "deaths >= 0" is refused.
type CounterLister interface {
	Counters() []string
}

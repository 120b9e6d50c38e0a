package explore

import (
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Kind is the category of a finding.
type Kind string

// The kinds of finding.
const (
	KindPanic       Kind = "panic"
	KindTimeout     Kind = "timeout"
	KindViolation   Kind = "violation"
	KindUnreached   Kind = "unreached"
	KindPenetration Kind = "penetration"
	KindStuck       Kind = "stuck"
	KindOutOfBounds Kind = "out-of-bounds"
	KindEvent       Kind = "event"

	// kindCondition is a run that meets Config.Condition.
	kindCondition Kind = "condition"
)

// Kinds lists the kinds of finding, the most serious first.
var Kinds = []Kind{
	KindPanic, KindTimeout, KindViolation, KindUnreached, KindPenetration, KindStuck, KindOutOfBounds, KindEvent,
}

const (
	// maxFindingsPerKind bounds the findings of a game that names objects without end.
	maxFindingsPerKind = 1000
	// FallSiteRadius is the distance, in meters, within which two falls out of the level have one cause.
	FallSiteRadius = 6
	maxFallSites   = 50
)

// Finding is something that a search found, or failed to reach.
type Finding struct {
	Kind Kind
	Name string
	// Position is the player's, or that of an unreached object. HasPosition is false for other unreached findings.
	Position    geom.Vec3
	HasPosition bool
	// LevelPath is the level.Level.Path of the level that Position is in.
	LevelPath string
	// IsFailure is true if the finding makes the command fail.
	IsFailure bool
	// IsExpectation is true if Name is one of Config.Expectations.
	IsExpectation bool
	// Detail is a panic's stack, or the reason for a failure.
	Detail string
	// Playthrough leads to the finding, and Condition holds at its last tick. An unreached finding has neither.
	Playthrough search.Playthrough
	Condition   search.Condition
	// Expectations go into its recording. Condition reads a runner that evaluates exactly these.
	Expectations []expectation.Expectation

	cause     string // equal for findings that are reported once
	tickCount int
}

// findingSet keeps the shortest run for each cause.
type findingSet struct {
	list        []*Finding
	byCause     map[findingKey]*Finding
	countByKind map[Kind]int
	fallSites   []geom.Vec3
}

type findingKey struct {
	kind  Kind
	cause string
}

func newFindingSet() findingSet {
	return findingSet{byCause: map[findingKey]*Finding{}, countByKind: map[Kind]int{}}
}

// isImprovement reports whether a run of tickCount ticks is the first for its cause, or clearly shorter.
func (s *findingSet) isImprovement(kind Kind, cause string, tickCount int) bool {
	if known := s.byCause[findingKey{kind, cause}]; known != nil {
		return tickCount < known.tickCount-known.tickCount/50
	}
	return s.countByKind[kind] < maxFindingsPerKind
}

func (s *findingSet) isNewFallSite(position geom.Vec3) bool {
	for _, site := range s.fallSites {
		if site.Sub(position).Len() < FallSiteRadius {
			return false
		}
	}
	return len(s.fallSites) < maxFallSites
}

// add reports whether the finding's cause is new.
func (s *findingSet) add(finding *Finding) bool {
	if finding.Kind == KindOutOfBounds {
		if !s.isNewFallSite(finding.Position) {
			return false
		}
		s.fallSites = append(s.fallSites, finding.Position)
	}
	key := findingKey{finding.Kind, finding.cause}
	if !s.isImprovement(key.kind, key.cause, finding.tickCount) {
		return false
	}
	if known := s.byCause[key]; known != nil {
		*known = *finding
		return false
	}
	s.list, s.byCause[key] = append(s.list, finding), finding
	s.countByKind[key.kind]++
	return true
}

func formatEvent(event sim.Event) string {
	if event.Subject == "" {
		return event.Name
	}
	return event.Name + ":" + event.Subject
}

// findPenetratedSolid returns a solid that reaches into the core of the player's body, or 0.
func findPenetratedSolid(r *search.Runner, scratch *[]scene.ID) scene.ID {
	const coreFraction = 0.5 // contact and small overlaps are no fault
	body, exists := r.World().CharacterBody(r.ID)
	if !exists {
		return 0
	}
	core := collision.Capsule(body.Radius*coreFraction, body.Stem)
	center := scene.At(body.Position.Add(geom.V(0, body.CenterY, 0)))
	*scratch = r.World().OverlapShape((*scratch)[:0], core, center, sim.Filter{Layers: sim.LayerSolid, Ignore: r.ID})
	if len(*scratch) == 0 {
		return 0
	}
	return (*scratch)[0]
}

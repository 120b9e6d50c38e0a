package expectation

import (
	"maps"
	"regexp"
	"slices"

	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Names collects the events, objects and variables that a run had. Games spawn objects and publish variables as they
// go, so only a run can tell which names exist.
type Names struct {
	game             sim.Game
	levels           []*level.Level
	events           map[sim.Event]bool
	objects          map[string]bool
	variables        map[string]scene.Value // the first value of each
	initialVariables map[string]scene.Value // at tick 0
}

// NewNames starts a collection from run, a run of game at tick 0.
func NewNames(game sim.Game, run *sim.Sim) *Names {
	names := &Names{
		game: game, events: map[sim.Event]bool{}, objects: map[string]bool{}, variables: map[string]scene.Value{},
	}
	names.Observe(run, sim.Result{Replaced: true})
	names.initialVariables = maps.Clone(names.variables)
	return names
}

// Observe adds the names of the tick that run has just made.
func (n *Names) Observe(run *sim.Sim, result sim.Result) {
	for _, event := range result.Events {
		n.events[event] = true
		if event.Subject != "" {
			n.objects[event.Subject] = true
		}
	}
	changes := result.Changes
	if result.Replaced {
		if !slices.Contains(n.levels, run.Level()) {
			n.levels = append(n.levels, run.Level())
		}
		changes = nil
		run.Scene().AppendAll(&changes)
	}
	for command := range changes.All() {
		switch command.Op() {
		case scene.OpLabel:
			if name := command.Label().Name; name != "" {
				n.objects[name] = true
			}
		case scene.OpVariable:
			name, value := command.Variable()
			if _, isKnown := n.variables[name]; !isKnown && value.Kind != scene.NoValue {
				n.variables[name] = value
			}
		}
	}
}

// Parse is the package's Parse, except that a name of the run is never split at a keyword or taken as a pattern:
// "pickup:happy ever after" is about one object if the run had an object of that name.
func (n *Names) Parse(expression string) (Expectation, error) {
	if literal, ok := parseLiteral(expression); ok {
		step := literal.steps[0]
		if n.objects[step.subject] || step.subject == "" && slices.Contains(n.listEvents(), step.name) {
			return literal, nil
		}
	}
	return Parse(expression)
}

// listEvents returns the sorted names of the events that occurred, or that the game, a script or an object can emit.
func (n *Names) listEvents() []string {
	names, _ := n.listScriptNames(emitSyntax)
	for _, played := range n.levels {
		if slices.ContainsFunc(played.Objects, func(object level.Object) bool { return object.Trigger }) {
			names = append(names, sim.EventEnter, sim.EventExit)
		}
		if slices.ContainsFunc(played.Objects, func(object level.Object) bool { return object.Body != nil }) {
			names = append(names, sim.EventLost)
		}
	}
	if lister, ok := n.game.(sim.EventLister); ok {
		names = append(names, lister.Events()...)
	}
	for event := range n.events {
		names = append(names, event.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// These match a script's calls that name an event or a variable. The group is the name, if it is a plain literal.
var (
	emitSyntax        = regexp.MustCompile(`\.emit\(` + nameArgumentPattern)
	setVariableSyntax = regexp.MustCompile(`\.set_variable\(` + nameArgumentPattern)
)

const nameArgumentPattern = `\s*(?:["']([^"'\\]+)["']\s*[,)])?`

// listScriptNames returns the names that the levels' scripts pass to the calls that callSyntax matches, and whether
// any call computes its name.
func (n *Names) listScriptNames(callSyntax *regexp.Regexp) (names []string, hasComputedName bool) {
	scanned := map[*level.Script]bool{nil: true}
	for _, played := range n.levels {
		scripts := []*level.Script{played.Script}
		for index := range played.Objects {
			scripts = append(scripts, played.Objects[index].Script)
		}
		for _, script := range scripts {
			if scanned[script] {
				continue
			}
			scanned[script] = true
			for _, groups := range callSyntax.FindAllSubmatch(script.Source, -1) {
				if groups[1] == nil {
					hasComputedName = true
				} else {
					names = append(names, string(groups[1]))
				}
			}
		}
	}
	return names, hasComputedName
}

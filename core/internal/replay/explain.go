package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// maxDetailCount is how many differences are listed.
const maxDetailCount = 12

// explainer describes how a run first differs from its recording, as precisely as the recording allows.
type explainer struct {
	player       *Player
	hasExplained bool
	details      []string
	// pendingSnapshot is compared when the run reaches it, if nothing holds the scene of the first differing tick.
	pendingSnapshot *recording.Part
}

func (e *explainer) observeTick(ctx context.Context, events []sim.Event) {
	if e.player.divergedTick != nil && !e.hasExplained {
		e.hasExplained = true
		e.explainCurrentTick(ctx, events)
	}
	if e.pendingSnapshot != nil && e.pendingSnapshot.Tick == e.player.run.Tick() {
		e.details = append(e.details, e.player.compareWithSnapshot(*e.pendingSnapshot)...)
	}
}

func (e *explainer) explainCurrentTick(ctx context.Context, events []sim.Event) {
	p := e.player
	r, tick := p.Recording, p.run.Tick()
	if recorded := r.Events.At(tick); !slices.Equal(recorded, events) {
		e.details = append(e.details, fmt.Sprintf("its events were %v, and are %v", recorded, events))
	}
	if checksum, _ := r.ChecksumAt(tick); r.ComputeChecksum(p.run) == checksum {
		return
	}
	if recorded := p.findRecordedScene(ctx, tick); recorded != nil {
		e.details = append(e.details, p.listDifferences(recorded)...)
		return
	}
	e.details = append(e.details, limitLines(p.listVariableDifferences(), maxDetailCount)...)
	index, isExact := recording.FindLatest(r.Snapshots, tick)
	if !isExact {
		index++
	}
	if index < len(r.Snapshots) {
		e.pendingSnapshot = &r.Snapshots[index]
	} else {
		e.details = append(e.details, "the recording keeps no scene from then on to compare with")
	}
}

func (e *explainer) describeDivergence() string {
	p, r := e.player, e.player.Recording
	lines := append([]string{fmt.Sprintf("tick %d is the first that differs", *p.divergedTick)}, e.details...)
	if p.Level != nil && len(r.Levels) > 1 {
		lines = append(lines, fmt.Sprintf("the recording has a reload of its level at tick %d, and this run plays "+
			"one version from tick 0; --level embedded plays the recorded versions", r.Levels[1].Tick))
	}
	if current := recording.GetRulesVersion(p.Game); r.RulesVersion < current {
		lines = append(lines, fmt.Sprintf("the rules changed: %s had version %d when this was recorded, and has "+
			"version %d; watch the replay, then accept the new run with verify --update, or use repair",
			r.Game, r.RulesVersion, current))
	} else {
		lines = append(lines, "if the change is intended, accept it with verify --update, "+
			"or use repair to find inputs that follow the recorded path")
	}
	return strings.Join(lines, "\n")
}

// findRecordedScene gets the recorded scene of tick from a clip or by playing the embedded level, or returns nil.
func (p *Player) findRecordedScene(ctx context.Context, tick uint64) *scene.State {
	checksum, _ := p.Recording.ChecksumAt(tick)
	constructors := []func() (*Player, error){func() (*Player, error) { return AsRecorded(p.Recording, nil) }}
	if p.Level != nil {
		constructors = append(constructors, func() (*Player, error) {
			return New(Config{Recording: p.Recording, Game: p.Game})
		})
	}
	for _, newPlayer := range constructors {
		other, err := newPlayer()
		if err == nil && other.Seek(ctx, tick) == nil && p.Recording.ComputeChecksum(other.run) == checksum {
			return other.run.Scene()
		}
	}
	return nil
}

func (p *Player) compareWithSnapshot(part recording.Part) []string {
	snapshot, err := part.Data.Unpack()
	if err != nil {
		return []string{err.Error()}
	}
	recorded, err := sim.SceneOf(snapshot)
	if err != nil {
		return []string{err.Error()}
	}
	differences := p.listDifferences(recorded)
	if len(differences) == 0 {
		const format = "the scene is as recorded again by tick %d, the nearest whose scene is kept"
		return []string{fmt.Sprintf(format, part.Tick)}
	}
	return append([]string{fmt.Sprintf("at tick %d, the nearest whose scene is kept:", part.Tick)}, differences...)
}

// listDifferences compares the current scene with recorded, in what the recording's checksums cover.
func (p *Player) listDifferences(recorded *scene.State) (lines []string) {
	for _, difference := range scene.Diff(recorded, p.run.Scene()) {
		isVariableOrHUD := strings.HasPrefix(difference.Subject, "variable ") ||
			strings.HasPrefix(difference.Subject, "HUD ")
		if p.Recording.HasVariables() || !isVariableOrHUD {
			lines = append(lines, difference.String())
		}
	}
	return limitLines(lines, maxDetailCount)
}

// listVariableDifferences compares the current variables with the recorded ones of the same tick.
func (p *Player) listVariableDifferences() (lines []string) {
	if !p.Recording.HasVariables() {
		return nil
	}
	recorded := map[string]scene.Value{}
	for name := range p.run.Scene().Variables() {
		recorded[name] = scene.Value{}
	}
	for change := range p.Recording.Variables.All() {
		if change.Tick > p.run.Tick() {
			break
		}
		recorded[change.Name] = change.Value
	}
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		if current := p.run.Scene().Variable(name); current != recorded[name] {
			lines = append(lines, fmt.Sprintf("variable %s: was %v, is %v", name, recorded[name], current))
		}
	}
	return lines
}

func limitLines(lines []string, maxCount int) []string {
	if len(lines) <= maxCount {
		return lines
	}
	return append(lines[:maxCount], fmt.Sprintf("and %d more", len(lines)-maxCount))
}

// matchesRecordedState reports whether a run that has diverged is still in the recorded situation: no event is lost,
// each variable has its value, and each recorded object has its transform and size. Colors and new objects may differ.
func (p *Player) matchesRecordedState(ctx context.Context, tally eventTally) bool {
	for event, recorded := range tallyRecordedEvents(p.Recording) {
		if tally[event].count < recorded.count {
			return false
		}
	}
	if checksum, _ := p.Recording.ChecksumAt(p.run.Tick()); p.Recording.ComputeChecksum(p.run) == checksum {
		return true
	}
	recorded := p.findRecordedScene(ctx, p.run.Tick())
	if recorded == nil {
		return false
	}
	for name, value := range recorded.Variables() {
		if p.Recording.HasVariables() && p.run.Scene().Variable(name) != value {
			return false
		}
	}
	current := countPlacements(p.run.Scene())
	for key, count := range countPlacements(recorded) {
		if current[key] < count {
			return false
		}
	}
	return true
}

func countPlacements(state *scene.State) map[scene.Object]int {
	counts := map[scene.Object]int{}
	for _, object := range state.Objects() {
		placement := scene.Object{Transform: object.Transform}
		if object.Primitive != scene.Mesh { // a mesh's size is that of its art
			placement.Size = object.Size
		}
		counts[placement]++
	}
	return counts
}

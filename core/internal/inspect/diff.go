package inspect

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
)

// differ collects the differences between two recordings.
type differ struct {
	first, second *recording.Recording
	lines         []string
}

// Diff returns a line for each way in which second differs from first, apart from the build that made it.
func Diff(first, second *recording.Recording) []string {
	d := &differ{first: first, second: second}
	d.compareValues("game", first.Game, second.Game)
	d.compareValues("rules version", first.RulesVersion, second.RulesVersion)
	d.compareValues("seed", first.Seed, second.Seed)
	d.compareValues("level path", first.LevelPath, second.LevelPath)
	d.compareValues("first tick", first.FirstTick, second.FirstTick)
	d.compareValues("ticks", first.Ticks, second.Ticks)
	d.compareValues("cut", first.Cut, second.Cut)
	d.compareValues("failure", formatFailure(first.Failure), formatFailure(second.Failure))
	if !slices.EqualFunc(slices.Concat(first.Levels, first.LevelFiles), slices.Concat(second.Levels, second.LevelFiles),
		func(a, b recording.LevelPart) bool {
			return a.Tick == b.Tick && hasSameContents(a.Data, b.Data) &&
				hasSameContents(a.Dependencies, b.Dependencies)
		}) {
		d.addLine("levels: their contents or ticks differ")
	}
	if !slices.EqualFunc(first.Edits, second.Edits, func(a, b recording.Part) bool {
		return a.Tick == b.Tick && hasSameContents(a.Data, b.Data)
	}) {
		d.addLine("edits: their contents or ticks differ")
	}
	d.compareInputs()
	d.compareScenes()
	d.compareEvents()
	d.compareVariables()
	d.compareSets("expectation", listExpectations(first), listExpectations(second))
	d.compareSets("mark", listMarks(first), listMarks(second))
	return d.lines
}

func (d *differ) addLine(format string, args ...any) {
	d.lines = append(d.lines, fmt.Sprintf(format, args...))
}

func (d *differ) compareValues(name string, first, second any) {
	if first != second {
		d.addLine("%s: %v → %v", name, first, second)
	}
}

func (d *differ) compareSets(name string, first, second []string) {
	for _, item := range first {
		if !slices.Contains(second, item) {
			d.addLine("%s removed: %s", name, item)
		}
	}
	for _, item := range second {
		if !slices.Contains(first, item) {
			d.addLine("%s added: %s", name, item)
		}
	}
}

func formatFailure(failure recording.Failure) string {
	if failure.Kind == "" {
		return "none"
	}
	return fmt.Sprintf("%s %q", failure.Kind, failure.Message)
}

func hasSameContents(first, second recording.Packed) bool {
	if bytes.Equal(first, second) {
		return true
	}
	firstContents, firstErr := first.Unpack()
	secondContents, secondErr := second.Unpack()
	return firstErr == nil && secondErr == nil && bytes.Equal(firstContents, secondContents)
}

func (d *differ) iterateCommonTicks() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		tick := max(d.first.FirstTick, d.second.FirstTick)
		for tick <= min(d.first.Ticks, d.second.Ticks) && yield(tick) {
			tick++
		}
	}
}

func (d *differ) compareInputs() {
	var firstTick, count uint64
	for tick := range d.iterateCommonTicks() {
		if d.first.Inputs.HeldAt(tick) != d.second.Inputs.HeldAt(tick) {
			if count == 0 {
				firstTick = tick
			}
			count++
		}
	}
	if count == 0 {
		return
	}
	d.addLine("inputs: differ at %d ticks, from tick %d", count, firstTick)
	first, second := d.first.Inputs.HeldAt(firstTick), d.second.Inputs.HeldAt(firstTick)
	format := func(state input.State, player int) string {
		text, _ := json.Marshal(state.Fields(player), json.OmitZeroStructFields(true)) // numbers always encode
		return string(text)
	}
	for player := range first {
		d.compareValues(fmt.Sprintf("input of player %d at tick %d", player, firstTick),
			format(first[player], player), format(second[player], player))
	}
}

func (d *differ) compareScenes() {
	if d.first.HasVariables() != d.second.HasVariables() {
		d.addLine("format: %d → %d, whose scenes cannot be compared", d.first.FormatVersion, d.second.FormatVersion)
		return
	}
	for tick := range d.iterateCommonTicks() {
		first, hasFirst := d.first.ChecksumAt(tick)
		second, hasSecond := d.second.ChecksumAt(tick)
		if hasFirst && hasSecond && first != second {
			d.addLine("scenes: tick %d is the first that differs", tick)
			return
		}
	}
}

func (d *differ) compareEvents() {
	for tick := range d.iterateCommonTicks() {
		if first, second := d.first.Events.At(tick), d.second.Events.At(tick); !slices.Equal(first, second) {
			d.addLine("events first differ at tick %d: %v → %v", tick, first, second)
			break
		}
	}
	for _, change := range replay.CompareEvents(d.first, d.second) {
		d.addLine("events: %s", change)
	}
}

func (d *differ) compareVariables() {
	readFinalValues := func(r *recording.Recording) map[string]any {
		values := map[string]any{}
		for change := range r.Variables.All() {
			values[change.Name] = change.Value.Any()
		}
		return values
	}
	first, second := readFinalValues(d.first), readFinalValues(d.second)
	names := slices.AppendSeq(slices.Collect(maps.Keys(first)), maps.Keys(second))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.compareValues("final value of "+name, first[name], second[name])
	}
}

func listExpectations(r *recording.Recording) (expressions []string) {
	for _, expected := range r.Expectations {
		expressions = append(expressions, expected.String())
	}
	return expressions
}

func listMarks(r *recording.Recording) (marks []string) {
	for _, tick := range r.Marks {
		text := fmt.Sprint("tick ", tick)
		if note := r.MarkNotes[tick]; note != "" {
			text += fmt.Sprintf(" %q", note)
		}
		marks = append(marks, text)
	}
	return marks
}

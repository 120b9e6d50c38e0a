package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/atomicfile"
)

// Edit returns a changed copy of a recording's expectations.
type Edit func([]expectation.Expectation) []expectation.Expectation

// AddExpectations returns the edit that appends those of added that are absent.
func AddExpectations(added []expectation.Expectation) Edit {
	return func(existing []expectation.Expectation) []expectation.Expectation {
		return removeDuplicates(slices.Concat(existing, added))
	}
}

// RemoveExpectations returns the edit that removes the expectations that expressions stand for.
func RemoveExpectations(expressions []string) Edit {
	return func(existing []expectation.Expectation) []expectation.Expectation {
		remaining := slices.Clone(existing)
		for _, expression := range expressions {
			if index := expectation.Find(remaining, expression); index >= 0 {
				remaining = slices.Delete(remaining, index, index+1)
			}
		}
		return remaining
	}
}

// RenameObject returns the edit that replaces an object's name.
func RenameObject(oldName, newName string) Edit {
	return func(existing []expectation.Expectation) (renamed []expectation.Expectation) {
		for _, original := range existing {
			renamed = append(renamed, original.RenameObject(oldName, newName))
		}
		return removeDuplicates(renamed)
	}
}

func removeDuplicates(expectations []expectation.Expectation) []expectation.Expectation {
	seen := map[string]bool{}
	return slices.DeleteFunc(expectations, func(candidate expectation.Expectation) bool {
		isDuplicate := seen[candidate.String()]
		seen[candidate.String()] = true
		return isDuplicate
	})
}

// ApplyEdit changes the expectations of the recording at path. It reads them again under the file's lock, so that a
// concurrent command loses nothing.
func ApplyEdit(path string, edit Edit) error {
	return atomicfile.Update(path, func(contents []byte) ([]byte, error) {
		r, err := recording.Parse(path, contents)
		if err != nil {
			return nil, err
		}
		edited := edit(r.Expectations)
		if slices.EqualFunc(edited, r.Expectations, expectation.Expectation.Equal) {
			return contents, nil
		}
		return recording.WithExpectations(contents, edited)
	})
}

// ExpectationJudge parses, validates and evaluates expectations for one recording.
type ExpectationJudge struct {
	Recording *recording.Recording
	prepared  source.Replay
	names     *expectation.Names // nil if the recording cannot be simulated
	// SimulationErr is why the recording cannot be simulated, such as its being another game's. Names are then not
	// validated, and the recorded events are judged.
	SimulationErr error
}

// NewExpectationJudge simulates the recording at path on today's level, or failing that on the embedded one.
func NewExpectationJudge(ctx context.Context, catalog source.Catalog, path string) (*ExpectationJudge, error) {
	r, _, err := source.ReadRecording(path)
	if err != nil {
		return nil, err
	}
	judge := &ExpectationJudge{Recording: r}
	simulated := *r
	if r.Failure.Kind != "" && r.Failure.Kind != recording.FailurePanic { // that tick may hang or end this process
		simulated.Ticks--
	}
	judge.prepared, err = catalog.PrepareReplay(&simulated, path, source.Today, source.WithoutArt)
	if err != nil {
		judge.prepared, err = catalog.PrepareReplay(&simulated, path, source.Embedded, source.WithoutArt)
	}
	if err == nil {
		var evaluation replay.Evaluation
		evaluation, err = replay.Evaluate(ctx, judge.prepared.Config, nil)
		judge.names = evaluation.Names
	}
	if err != nil {
		judge.names, judge.SimulationErr = nil, err
	}
	return judge, ctx.Err()
}

// ParseExpression reads an expression, taking the names of the run literally.
func (j *ExpectationJudge) ParseExpression(expression string) (expectation.Expectation, error) {
	if j.names == nil {
		return expectation.Parse(expression)
	}
	return j.names.Parse(expression)
}

// Validate returns an error if the verdict would refuse candidate.
func (j *ExpectationJudge) Validate(candidate expectation.Expectation) error {
	// A rename or the canonical quoting can give an expression that a recording could not load again.
	if _, err := expectation.Parse(candidate.String()); err != nil {
		return err
	}
	if j.names == nil {
		return candidate.ValidateTicks(j.Recording.Ticks)
	}
	return j.names.Validate(candidate, j.Recording.Ticks)
}

// Evaluate returns, for each expectation, nil if it is met and otherwise the reason. basis says what was judged.
func (j *ExpectationJudge) Evaluate(
	ctx context.Context, expectations []expectation.Expectation,
) (results []error, basis string, err error) {
	var evaluator *expectation.Evaluator
	if j.names == nil {
		evaluator, basis = evaluateRecordedRun(j.Recording, expectations), "its events as recorded"
	} else {
		evaluation, err := replay.Evaluate(ctx, j.prepared.Config, expectations)
		if err != nil {
			return nil, "", fmt.Errorf("cannot evaluate the expectations: %w", err)
		}
		evaluator, basis = evaluation.Evaluator, j.prepared.Summary()
	}
	for index, candidate := range expectations {
		result := j.Validate(candidate)
		if result == nil {
			result = evaluator.Check(index)
		}
		results = append(results, result)
	}
	return results, basis, nil
}

func evaluateRecordedRun(r *recording.Recording, expectations []expectation.Expectation) *expectation.Evaluator {
	evaluator, state, tick := expectation.NewEvaluator(expectations), scene.NewState(), r.FirstTick
	observeUntil := func(endTick uint64) {
		for ; tick < endTick; tick++ {
			evaluator.Observe(tick, r.Events.At(tick), state)
		}
	}
	for change := range r.Variables.All() {
		observeUntil(change.Tick)
		var batch scene.Batch
		batch.SetVariable(change.Name, change.Value)
		_ = state.Apply(batch) // a variable past the scene's limits is left unset
	}
	observeUntil(r.Ticks + 1)
	return evaluator
}

package shrink

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/verify"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

// DefaultTickBudget is the TickBudget of the shrink command.
const DefaultTickBudget = 1_500_000

// Request is the arguments of the shrink command.
type Request struct {
	Catalog          source.Catalog
	Path, OutputPath string
	// Level is source.Today, source.Embedded or a scene file's path.
	Level string
	// Until, unless empty, is an expression to meet in place of the recording's failure.
	Until string
}

// objective is what a shrunk run must still do.
type objective struct {
	description  string
	condition    search.Condition
	expectations []expectation.Expectation
}

// Run shrinks a recording into OutputPath, and returns text that describes the result.
func (r Request) Run(ctx context.Context) (string, error) {
	lock, err := atomicfile.Acquire(r.OutputPath)
	if err != nil {
		return "", err
	}
	defer lock.Release()
	_, _, err = source.ReadRecording(r.OutputPath)
	isReplacement := err == nil
	if !isReplacement && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("--output replaces only a recording: %w", err)
	}
	contents, text, err := r.shrinkRecording(ctx)
	if err != nil {
		return "", err
	} else if !isReplacement {
		return text, lock.WriteBytes(contents)
	}
	oldVersionPath, err := verify.ReplaceFile(lock, r.OutputPath, contents)
	if err != nil {
		return "", err
	}
	return text + "the old file is kept as " + oldVersionPath + "\n", nil
}

func (r Request) shrinkRecording(ctx context.Context) (contents []byte, text string, err error) {
	prepared, err := r.Catalog.OpenReplay(r.Path, r.Level, source.WithArt)
	if err != nil {
		return nil, "", err
	}
	original, setup, err := search.ReadPlaythrough(prepared.Config)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", r.Path, err)
	}
	goal, err := r.chooseObjective(ctx, prepared.Config)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", r.Path, err)
	}
	runner, err := search.NewRunner(setup, goal.expectations)
	if err != nil {
		return nil, "", err
	}
	config := Config{Runner: runner, Condition: goal.condition, TickBudget: DefaultTickBudget, SearchesShortcut: true}
	shrunk, err := Shrink(ctx, config, original)
	if err != nil {
		return nil, "", fmt.Errorf("%s is no run that %s, in %s", r.Path, goal.description, prepared.Summary())
	}
	annotations := search.Annotations{
		LevelPath:    source.MoveLevelPath(prepared.Recording.LevelPath, r.Path, filepath.Dir(r.OutputPath)),
		Expectations: goal.expectations,
	}
	if r.Level != source.Today && r.Level != source.Embedded {
		annotations.LevelPath = source.LevelPath(r.Level, filepath.Dir(r.OutputPath))
	}
	contents, err = search.Record(setup, shrunk.Playthrough, annotations)
	tickCount := shrunk.Playthrough.TickCount()
	text = report.FormatEntry("shrunk", r.OutputPath+" "+goal.description, fmt.Sprintf(
		"%s (%s) and %s, from %d (%s) and %d",
		report.FormatCount(tickCount, "tick"), sim.FormatTime(uint64(tickCount)),
		report.FormatCount(len(shrunk.Playthrough), "input change"),
		original.TickCount(), sim.FormatTime(uint64(original.TickCount())), len(original)))
	return contents, text, err
}

func newOutcomeObjective(verb string, expected expectation.Expectation, outcome expectation.Outcome) objective {
	return objective{
		description:  fmt.Sprintf("%s %q", verb, expected),
		condition:    func(r *search.Runner) bool { return r.Err() == nil && r.Evaluator.GetOutcome(0) == outcome },
		expectations: []expectation.Expectation{expected},
	}
}

func (r Request) chooseObjective(ctx context.Context, config replay.Config) (objective, error) {
	recorded := *config.Recording
	endsProcess := recorded.Failure.Kind != "" && recorded.Failure.Kind != recording.FailurePanic
	if endsProcess {
		recorded.Ticks--
	}
	config.Recording = &recorded
	evaluation, err := replay.Evaluate(ctx, config, recorded.Expectations)
	switch {
	case err != nil:
		return objective{}, err
	case r.Until != "":
		return parseUntil(evaluation.Names, r.Until, recorded.Ticks)
	case evaluation.Panic != nil:
		description := "fails with: " + evaluation.Panic.Error()
		if panicked, isPanic := errors.AsType[*sim.Panic](evaluation.Panic); isPanic {
			description = fmt.Sprintf("panics with %q", panicked.Value)
		}
		return objective{description: description, condition: search.FailsLike(evaluation.Panic)}, nil
	}
	for index, expected := range recorded.Expectations {
		if evaluation.GetOutcome(index) == expectation.Violated {
			return newOutcomeObjective("breaks", expected, expectation.Violated), nil
		}
	}
	const advice = "name an event to keep with --until"
	if endsProcess {
		return objective{}, fmt.Errorf("a tick that hangs or ends the process cannot be shrunk; %s", advice)
	}
	for index := range recorded.Expectations {
		if unmet := evaluation.Check(index); unmet != nil {
			return objective{}, fmt.Errorf("%w; an empty run fails in that way too, so %s", unmet, advice)
		}
	}
	return objective{}, fmt.Errorf("it has no panic and breaks no expectation; %s", advice)
}

func parseUntil(names *expectation.Names, expression string, lastTick uint64) (objective, error) {
	until, err := names.Parse(expression)
	if err == nil {
		err = names.Validate(until, lastTick)
	}
	if err == nil && until.IsNever() {
		err = fmt.Errorf("an empty run meets %q; name what must happen", until)
	}
	if err != nil {
		return objective{}, exitcode.UsageErrorf("--until: %w", err)
	}
	return newOutcomeObjective("meets", until, expectation.Met), nil
}

package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/sim"
)

// Verdict is how a run compares with its recording and its expectations. Each entry may have several lines.
type Verdict struct {
	// DivergedTick is the first tick whose scene or events differ, or nil.
	DivergedTick *uint64
	// Differences holds the faults that verify --update accepts: a changed run, and a recording that was cut.
	Differences []string
	// Violations holds the faults that no update accepts: a panic, an expectation, and a crash that is not reached.
	Violations []string
	// Notes holds information that is no fault.
	Notes []string
	// EventChanges lists the events that the run gained, lost or moved.
	EventChanges []string
	// MissingArt is Player.DescribeMissingArt for the whole run. Only check makes it a fault.
	MissingArt string
}

// ListFaults returns every reason why the recording does not pass.
func (v Verdict) ListFaults() []string { return slices.Concat(v.Differences, v.Violations) }

// Evaluation is the result of playing a whole recording against a list of expectations.
type Evaluation struct {
	*expectation.Evaluator
	// Names is nil if neither expectations nor names were requested.
	Names *expectation.Names
	// Panic is the game's failure, if it ended the run early.
	Panic error
}

// Evaluate plays a whole recording, collects its names and evaluates expectations on it.
func Evaluate(ctx context.Context, config Config, expectations []expectation.Expectation) (Evaluation, error) {
	config.Seekable = false
	p, err := New(config)
	if err != nil {
		return Evaluation{}, err
	}
	return p.evaluate(ctx, expectations, true, func([]sim.Event) {})
}

// evaluate plays to the end, and calls observe with the events of each tick, the current one included.
func (p *Player) evaluate(
	ctx context.Context, expectations []expectation.Expectation, collectsNames bool, observe func([]sim.Event),
) (Evaluation, error) {
	evaluation := Evaluation{Evaluator: expectation.NewEvaluator(expectations)}
	if collectsNames {
		evaluation.Names = expectation.NewNames(p.Game, p.run)
	}
	var result sim.Result
	for {
		evaluation.Observe(p.run.Tick(), result.Events, p.run.Scene())
		observe(result.Events)
		if p.run.Tick() >= p.Recording.Ticks || ctx.Err() != nil {
			return evaluation, ctx.Err()
		}
		var err error
		result, err = p.Step()
		if err != nil && errors.Is(err, p.run.Err()) {
			evaluation.Panic = err
			return evaluation, nil
		} else if err != nil {
			return evaluation, err
		}
		if collectsNames {
			evaluation.Names.Observe(p.run, result)
		}
	}
}

// listViolations returns the panic, and the expectations that are unmet or cannot be judged.
func (e Evaluation) listViolations(r *recording.Recording) (violations []string) {
	if e.Panic != nil {
		violations = append(violations, sim.WithStack(e.Panic).Error())
	}
	for index, expected := range r.Expectations {
		var err error
		if e.Panic == nil { // a run that ended early lacks names
			err = e.Names.Validate(expected, r.Ticks)
		}
		if unknown, isUnknown := errors.AsType[*expectation.UnknownObjectError](err); isUnknown {
			violations = append(violations, fmt.Sprintf("%v\nif the level no longer has that object under that name, "+
				"run expect --rename %q NEW_NAME, or expect --remove", err, unknown.Name))
		} else if err != nil {
			violations = append(violations, fmt.Sprintf("%v\nreplace it, using expect --remove", err))
		} else if unmet := e.Check(index); unmet != nil {
			violations = append(violations, unmet.Error())
		}
	}
	return violations
}

// VerifyExpectations simulates a whole recording, and judges its expectations and panics alone.
func VerifyExpectations(ctx context.Context, config Config) (Verdict, error) {
	evaluation, err := Evaluate(ctx, config, config.Recording.Expectations)
	if err != nil {
		return Verdict{}, err
	}
	return Verdict{Violations: evaluation.listViolations(config.Recording)}, nil
}

// Verify simulates a whole recording and judges all of it. An error means that it could not be judged.
func Verify(ctx context.Context, config Config) (Verdict, error) {
	config.Seekable = false
	p, err := New(config)
	if err != nil {
		return Verdict{}, err
	}
	r := config.Recording
	explainer, tally, reachesCrash := &explainer{player: p}, eventTally{}, false
	evaluation, err := p.evaluate(ctx, r.Expectations, len(r.Expectations) > 0, func(events []sim.Event) {
		explainer.observeTick(ctx, events)
		for _, event := range events {
			tally.add(p.run.Tick(), event)
		}
		if r.Failure.Kind != "" && p.run.Tick()+1 == r.Ticks {
			reachesCrash = p.divergedTick == nil || p.matchesRecordedState(ctx, tally)
		}
	})
	if err != nil {
		return Verdict{}, err
	}
	verdict := Verdict{
		DivergedTick: p.divergedTick, Violations: evaluation.listViolations(r), MissingArt: p.DescribeMissingArt(),
	}
	if p.divergedTick != nil {
		verdict.Differences = append(verdict.Differences, explainer.describeDivergence())
		verdict.EventChanges = listEventChanges(tallyRecordedEvents(r), tally)
	}
	if r.Cut {
		verdict.Differences = append(verdict.Differences, fmt.Sprintf("the recording was cut short after tick %d, so "+
			"the rest of its run was not judged; restore the whole file, or accept this length with verify --update",
			r.Ticks))
	}
	if r.Failure.Kind != "" && evaluation.Panic == nil {
		verdict.judgeCrash(r, reachesCrash)
	}
	return verdict, nil
}

// judgeCrash is for a recording whose last tick failed then, and completes now.
func (v *Verdict) judgeCrash(r *recording.Recording, reachesCrash bool) {
	switch {
	case !reachesCrash:
		v.Violations = append(v.Violations, fmt.Sprintf("the recording ended in a crash at tick %d, and the run no "+
			"longer reaches where it crashed, so it shows no fix; verify the fix without the other changes "+
			"(--level embedded plays the old level), or record the crash again", r.Ticks))
	case r.Failure.Kind == recording.FailureUnfinished:
		v.Notes = append(v.Notes, fmt.Sprintf(
			"the recording stops inside tick %d, which now completes; if the game crashed there, that is fixed",
			r.Ticks))
	default:
		v.Notes = append(v.Notes, fmt.Sprintf("the crash is fixed: the run reaches tick %d and completes it (then: %s)",
			r.Ticks, r.Failure.Message))
	}
}

// Rebuild returns the recording made again from its journal, marks and expectations, with levelPath in its header.
func Rebuild(ctx context.Context, config Config, levelPath string) ([]byte, error) {
	config.Seekable = false
	p, err := New(config)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	r := config.Recording
	recorder, err := p.Rerecord(ctx, r.Ticks, func(run *sim.Sim) *recording.Recorder {
		return recording.NewRecorder(&file, recording.RecorderConfig{
			Game: config.Game, Seed: r.Seed, LevelPath: levelPath, Expectations: r.Expectations,
		}, run)
	})
	if err != nil {
		return nil, err
	}
	if err := recorder.Close(); err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}

package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/verify"
	"github.com/sequa-engine/sequa/internal/atomicfile"
)

// RepairFile rewrites the recording at path with repaired inputs, unless it passes or cannot be repaired.
func RepairFile(ctx context.Context, verifier *verify.Verifier, path string) report.Suite {
	lock, err := atomicfile.Acquire(path)
	if err != nil {
		return verify.NewFailedSuite(path, "not repaired", err)
	}
	defer lock.Release()
	prepared, err := verifier.Catalog.OpenReplay(path, verifier.Level, source.WithArt)
	if err != nil {
		return verify.NewFailedSuite(path, "not repaired", err)
	}
	old, refusedSummary := prepared.Recording, prepared.Summary()+"; not repaired"
	verdict, err := replay.Verify(ctx, prepared.Config)
	if err == nil && len(verdict.ListFaults()) == 0 {
		return report.Suite{Name: path, Summary: prepared.Summary() + "; it passes, and is unchanged"}
	}
	if err == nil {
		err = checkRepairable(ctx, prepared.Config)
	}
	var result Result
	if err == nil {
		result, err = Run(ctx, prepared.Config, verifier.GetNewLevelPath(old, path))
	}
	repaired := prepared.Config
	if err == nil {
		repaired.Recording, err = recording.Parse(path, result.File)
	}
	if err == nil {
		err = requirePass(ctx, verifier, repaired)
	}
	if err != nil {
		suite := verify.NewFailedSuite(path, refusedSummary, err)
		suite.Notes = verdict.Violations
		return suite
	}
	oldVersionPath, err := verify.ReplaceFile(lock, path, result.File)
	if err != nil {
		return verify.NewFailedSuite(path, refusedSummary, err)
	}
	changeText := fmt.Sprintf("it now has %s: %d keep their recorded input, and %d have new input",
		report.FormatCount(result.TickCount, "tick"), result.ReusedTickCount, result.TickCount-result.ReusedTickCount)
	return report.Suite{Name: path, Summary: prepared.Summary() + "; repaired", Notes: slices.Concat(
		[]string{changeText}, replay.CompareEvents(old, repaired.Recording),
		[]string{"the old file is kept as " + oldVersionPath})}
}

// checkRepairable refuses a recording whose repair would hide a fault.
func checkRepairable(ctx context.Context, config replay.Config) error {
	switch r := config.Recording; {
	case r.Cut:
		return errors.New(source.DescribeCut(r) +
			"; restore the whole file, or accept this length with verify --update")
	case r.Failure.Kind != "":
		return fmt.Errorf("it ends in a crash at tick %d, which other inputs would not test; "+
			"once that is fixed, run verify --update under the rules that it was recorded with", r.Ticks)
	}
	evaluation, err := replay.Evaluate(ctx, config, nil)
	if err == nil && evaluation.Panic != nil {
		return errors.New("the recorded inputs make today's game panic, and other inputs would only hide that")
	}
	return err
}

func requirePass(ctx context.Context, verifier *verify.Verifier, repaired replay.Config) error {
	if err := verifier.RequireDeterminism(ctx, repaired); err != nil {
		return err
	}
	verdict, err := replay.Verify(ctx, repaired)
	if faults := verdict.ListFaults(); len(faults) > 0 {
		return fmt.Errorf("the repaired run would not pass: %s", faults[0])
	}
	return err
}

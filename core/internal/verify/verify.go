// Package verify judges and updates recording files. The commands and sequatest.Replay share it.
package verify

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/statedir"
)

// maxUpdateRestoreCount bounds the self-test of an update, since restoring a large level takes milliseconds.
const maxUpdateRestoreCount = 64

// Verifier judges the recordings of one command, one at a time.
type Verifier struct {
	Catalog source.Catalog
	// Level is source.Today, source.Embedded or a scene file's path.
	Level string

	hasWaitedForClock bool
}

// NewFailedSuite returns the result for the recording at path, which could not be judged because of err.
func NewFailedSuite(path, summary string, err error) report.Suite {
	fault := strings.TrimPrefix(sim.WithStack(err).Error(), path+": ")
	return report.Suite{Name: path, Summary: summary, Faults: []string{fault}}
}

// NewSuite returns the result of replay.Verify or replay.VerifyExpectations on the recording at path.
func NewSuite(path string, prepared source.Replay, verdict replay.Verdict, err error) report.Suite {
	if err != nil {
		return NewFailedSuite(path, prepared.Summary(), err)
	}
	return report.Suite{Name: path, Summary: prepared.Summary(), Faults: verdict.ListFaults(), Notes: verdict.Notes}
}

// VerifyRecording judges all of a recording but its art.
func (v *Verifier) VerifyRecording(ctx context.Context, path string) report.Suite {
	prepared, err := v.Catalog.OpenReplay(path, v.Level, source.WithoutArt)
	if err != nil {
		return NewFailedSuite(path, "", err)
	}
	verdict, err := replay.Verify(ctx, prepared.Config)
	return NewSuite(path, prepared, verdict, err)
}

// VerifyExpectations judges a recording's expectations and panics alone.
func (v *Verifier) VerifyExpectations(ctx context.Context, path string) report.Suite {
	prepared, err := v.Catalog.OpenReplay(path, v.Level, source.WithoutArt)
	if err != nil {
		return NewFailedSuite(path, "", err)
	}
	verdict, err := replay.VerifyExpectations(ctx, prepared.Config)
	suite := NewSuite(path, prepared, verdict, err)
	expectationCount := len(prepared.Recording.Expectations)
	suite.Summary += "; judged only on panics and " + report.FormatCount(expectationCount, "expectation")
	if prepared.Recording.Cut {
		suite.Notes = append(suite.Notes, source.DescribeCut(prepared.Recording))
	}
	return suite
}

// SelfTestRecording looks for nondeterminism in the game while it plays a recording.
func (v *Verifier) SelfTestRecording(ctx context.Context, path string) report.Suite {
	prepared, err := v.Catalog.OpenReplay(path, v.Level, source.WithoutArt)
	if err != nil {
		return NewFailedSuite(path, "", err)
	}
	return v.SelfTestReplay(ctx, path, prepared)
}

// SelfTestReplay looks for nondeterminism in the game while it plays prepared.
func (v *Verifier) SelfTestReplay(ctx context.Context, name string, prepared source.Replay) report.Suite {
	summary := prepared.Summary() + ", run twice and from each snapshot"
	if err := v.runSelfTest(ctx, prepared.Config, 0); err != nil {
		return NewFailedSuite(name, summary, err)
	}
	return report.Suite{Name: name, Summary: summary}
}

func (v *Verifier) runSelfTest(ctx context.Context, config replay.Config, maxRestoreCount int) error {
	options := replay.SelfTestOptions{WaitsForClock: !v.hasWaitedForClock, MaxRestoreCount: maxRestoreCount}
	err := replay.SelfTest(ctx, config, options)
	v.hasWaitedForClock = v.hasWaitedForClock || err == nil
	return err
}

// RequireDeterminism is the self-test that precedes the rewriting of a recording.
func (v *Verifier) RequireDeterminism(ctx context.Context, config replay.Config) error {
	if err := v.runSelfTest(ctx, config, maxUpdateRestoreCount); err != nil {
		return fmt.Errorf("the game is nondeterministic: %w", err)
	}
	return nil
}

func (v *Verifier) isLevelAFile() bool { return v.Level != source.Today && v.Level != source.Embedded }

// GetNewLevelPath returns the level path that an update stores in the recording at path.
func (v *Verifier) GetNewLevelPath(r *recording.Recording, path string) string {
	if v.isLevelAFile() {
		return source.LevelPath(v.Level, filepath.Dir(path))
	}
	return r.LevelPath
}

// RequireOneLevel returns an error if an update would move recordings of different levels onto the chosen one.
func (v *Verifier) RequireOneLevel(paths []string) error {
	if !v.isLevelAFile() {
		return nil
	}
	var firstPath, firstLevelPath string
	for _, path := range paths {
		switch r, _, err := source.ReadRecording(path); {
		case err != nil || r.LevelPath == v.GetNewLevelPath(r, path):
		case firstPath == "":
			firstPath, firstLevelPath = path, r.LevelPath
		case r.LevelPath != firstLevelPath:
			return fmt.Errorf("%s and %s were made on different levels, so nothing was updated; "+
				"name only the recordings of %s", firstPath, path, v.Level)
		}
	}
	return nil
}

// UpdateRecording accepts today's run of a recording, unless it has a violation or the game is nondeterministic.
// It keeps the old file in the state directory.
func (v *Verifier) UpdateRecording(ctx context.Context, path string) report.Suite {
	lock, err := atomicfile.Acquire(path)
	if err != nil {
		return NewFailedSuite(path, "not updated", err)
	}
	defer lock.Release()
	prepared, err := v.Catalog.OpenReplay(path, v.Level, source.WithArt)
	if err != nil {
		return NewFailedSuite(path, "not updated", err)
	}
	refusedSummary := prepared.Summary() + "; not updated"
	verdict, err := replay.Verify(ctx, prepared.Config)
	if err != nil {
		return NewFailedSuite(path, refusedSummary, err)
	}
	suite := report.Suite{Name: path, Summary: refusedSummary, Faults: verdict.Violations}
	suite.Notes = append(verdict.Notes, verdict.EventChanges...)
	if suite.HasFailed() {
		return suite
	}
	if err := v.RequireDeterminism(ctx, prepared.Config); err != nil {
		return NewFailedSuite(path, refusedSummary, err)
	}
	r := prepared.Recording
	levelPath := v.GetNewLevelPath(r, path)
	isSameRun := len(verdict.Differences) == 0 && r.Failure.Kind == ""
	if isSameRun && levelPath == r.LevelPath && !prepared.HasLevelChanged() {
		suite.Summary = prepared.Summary() + "; already up to date"
		return suite
	}
	oldVersionPath, err := replaceRecording(ctx, lock, path, prepared, levelPath)
	if err != nil {
		return NewFailedSuite(path, refusedSummary, err)
	}
	suite.Summary = prepared.Summary() + "; updated"
	if verdict.DivergedTick != nil {
		suite.Summary += fmt.Sprintf(" from tick %d on", *verdict.DivergedTick)
	}
	if len(verdict.EventChanges) == 0 {
		suite.Notes = append(suite.Notes, "no event was gained or lost")
	}
	if r.Cut {
		suite.Notes = append(suite.Notes, source.DescribeCut(r)+"; that length is now accepted")
	}
	suite.Notes = append(suite.Notes, "the old file is kept as "+oldVersionPath)
	return suite
}

func replaceRecording(
	ctx context.Context, lock *atomicfile.Lock, path string, prepared source.Replay, levelPath string,
) (oldVersionPath string, err error) {
	contents, err := replay.Rebuild(ctx, prepared.Config, levelPath)
	if err != nil {
		return "", err
	}
	return ReplaceFile(lock, path, contents)
}

// ReplaceFile replaces the recording at path, whose lock the caller holds, and keeps a copy of the old one.
func ReplaceFile(lock *atomicfile.Lock, path string, contents []byte) (oldVersionPath string, err error) {
	oldVersionPath, err = statedir.KeepOldVersion(path)
	if err != nil {
		return "", err
	}
	return oldVersionPath, lock.WriteBytes(contents)
}

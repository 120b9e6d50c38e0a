// Package sequatest checks a game from go test. It needs no renderer.
package sequatest

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/verify"
	"github.com/sequa-engine/sequa/core/internal/worker"
	"github.com/sequa-engine/sequa/core/sim"
)

// Replay runs a subtest for each recording in paths, which are files or directories. It gives the verdict and the
// report of the commands verify and verify --self-test, on today's level, so pass it the same game and options as
// [core.Main]. Finding no recording is a failure.
func Replay(t *testing.T, game sim.Game, paths []string, options ...core.Option) {
	t.Helper()
	verifier := &verify.Verifier{Level: source.Today, Catalog: newCatalog(game, options)}
	files, err := source.ListRecordings(paths)
	if err != nil {
		t.Fatal(err)
	} else if len(files) == 0 {
		t.Fatal("there is no recording to replay: name a file or a directory")
	}
	for _, file := range files {
		run := func(ctx context.Context) (report.Suite, error) { return judgeRecording(ctx, verifier, file), nil }
		t.Run(filepath.ToSlash(file), func(t *testing.T) {
			if suite := worker.RunTask(t.Context(), worker.Task{Name: file, Run: run}); suite.HasFailed() {
				t.Errorf("\n%v", suite)
			} else {
				t.Logf("\n%v", suite)
			}
		})
	}
}

func judgeRecording(ctx context.Context, verifier *verify.Verifier, path string) report.Suite {
	suite := verifier.VerifyRecording(ctx, path)
	// The self-test runs after a difference too: it tells a changed game from a nondeterministic one.
	for _, fault := range verifier.SelfTestRecording(ctx, path).Faults {
		if !slices.Contains(suite.Faults, fault) {
			suite.Faults = append(suite.Faults, fault)
		}
	}
	return suite
}

func newCatalog(game sim.Game, options []core.Option) source.Catalog {
	content := core.CollectContent(options...)
	return source.Catalog{
		Game: game, DemoScene: content.DemoScene, DemoInputs: content.DemoInputs, Files: content.Files,
	}
}

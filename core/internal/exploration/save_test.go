package exploration

import (
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/testlevel"
	"github.com/sequa-engine/sequa/core/sim"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

func TestExpectationsAreJudgedOnShrunkRuns(t *testing.T) {
	course := testlevel.GenerateCourse(1, 1)
	course.AddBox("gem", geom.V(1.5, 1, 0), geom.V(0.5, 0.5, 0.5), testlevel.Object{"pickup": true})
	lateRun := search.Playthrough{{TickCount: 200}, {TickCount: 20}}
	lateRun[1].Inputs[0].MoveX = sim.MaxAxis
	e := &Exploration{
		Directory: t.TempDir(), Expressions: []string{"pickup:gem by 100", "never pickup:gem by 100"},
		Config: explore.Config{Setup: course.LoadSetup(), Starts: []search.Playthrough{lateRun}, TickBudget: 1},
	}
	Check(e.ParseExpectations(t.Context()))

	var titles []string
	for _, entry := range Must(e.Save(t.Context(), Must(explore.Run(t.Context(), e.Config)))).Entries {
		titles = append(titles, string(entry.Kind)+" "+entry.Name)
	}
	for title, expected := range map[string]bool{
		"violation never pickup:gem by 100": true, "event pickup:gem by 100": true,
		"unreached pickup:gem by 100": false,
	} {
		if actual := slices.Contains(titles, title); actual != expected {
			t.Errorf("presence of %q in %q = %v, expected %v", title, titles, actual, expected)
		}
	}
}

func TestAShrunkFallStartsAtItsReportedPosition(t *testing.T) {
	const maxDistance = 3.5 // the diagonal of a cell, and the shift that shrinking may add
	setup := testlevel.GenerateCourse(1, 4).LoadSetup()
	e := &Exploration{Directory: t.TempDir(), Config: explore.Config{Setup: setup, TickBudget: 20_000}}
	result := Must(explore.Run(t.Context(), e.Config))
	Must(e.Save(t.Context(), result))

	falls := slices.DeleteFunc(result.Findings, func(finding *explore.Finding) bool {
		return finding.Kind != explore.KindOutOfBounds
	})
	if len(falls) < 3 {
		t.Fatalf("fall count = %d, expected at least 3", len(falls))
	}
	for _, fall := range falls {
		runner := Must(search.NewRunner(setup, nil))
		for entry := range fall.Playthrough.EntriesAfter(0) {
			runner.Advance(entry)
		}
		if runner.GroundedPosition.Sub(fall.Position).Len() > maxDistance {
			t.Errorf("last grounded position = %v, expected near %v", runner.GroundedPosition, fall.Position)
		}
	}
}

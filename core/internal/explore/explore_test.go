package explore_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/testlevel"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

func listTitles(findings []*explore.Finding) (titles []string) {
	for _, finding := range findings {
		titles = append(titles, string(finding.Kind)+" "+finding.Name)
	}
	return titles
}

func findTitle(findings []*explore.Finding, prefix string) int {
	return slices.IndexFunc(listTitles(findings), func(title string) bool { return strings.HasPrefix(title, prefix) })
}

// requireFinding searches until a finding's kind and name start with prefix, and checks that its run reproduces it.
func requireFinding(t *testing.T, config explore.Config, prefix string) *explore.Finding {
	t.Helper()
	config.ReportProgress = func(progress explore.Progress) bool { return findTitle(progress.Findings, prefix) < 0 }
	findings := Must(explore.Run(t.Context(), config)).Findings
	index := findTitle(findings, prefix)
	if index < 0 {
		t.Fatalf("findings = %q, expected %q", listTitles(findings), prefix)
	}
	finding := findings[index]
	runner := Must(search.NewRunner(config.Setup, finding.Expectations))
	for entry := range finding.Playthrough.EntriesAfter(0) {
		runner.Advance(entry)
	}
	if finding.Kind != explore.KindUnreached && !finding.Condition(runner) {
		t.Errorf("the run of %q does not reproduce it", prefix)
	}
	return finding
}

func TestFindingsAreTheSameForAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var expected string
	for _, threadCount := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(threadCount)
		config := explore.Config{Setup: testlevel.GenerateCourse(1, 5).LoadSetup(), TickBudget: 40_000}
		result := Must(explore.Run(t.Context(), config))
		actual := fmt.Sprint(result.TickCount, listTitles(result.Findings), result.Coverage)
		for _, finding := range result.Findings {
			actual += fmt.Sprint(finding.Playthrough)
		}
		if threadCount > 1 && actual != expected {
			t.Errorf("result with %d threads = %.300s, expected %.300s", threadCount, actual, expected)
		}
		expected = actual
	}
}

func TestKeysAndDoorsAreSolved(t *testing.T) {
	vault := Must(source.ReadLevel("../../../examples/vault/level.json"))
	config := explore.Config{Setup: sim.Setup{Game: &stage.Game{}, Level: vault}, TickBudget: 300_000}
	requireFinding(t, config, "event goal:treasure")
}

func TestPlantedBugsAreFound(t *testing.T) {
	for bug, prefix := range map[testlevel.Bug]string{
		testlevel.Hole: "out-of-bounds", testlevel.Trap: "stuck", testlevel.RarePanic: "panic",
		testlevel.ShutDoor: "unreached goal:flag",
	} {
		t.Run(string(bug), func(t *testing.T) {
			maze := testlevel.GenerateMaze(1, 3, bug)
			config := explore.Config{Setup: maze.LoadSetup(), TickBudget: 150_000}
			if bug == testlevel.Hole || bug == testlevel.RarePanic { // the search stops as it finds these
				config.TickBudget = 2_000_000
			}
			finding := requireFinding(t, config, prefix)
			if maze.BugPosition != (geom.Vec3{}) && finding.Position.Sub(maze.BugPosition).Len() > 6 {
				t.Errorf("position = %v, expected near %v", finding.Position, maze.BugPosition)
			}
		})
	}
}

func TestASoundLevelGivesOnlyEvents(t *testing.T) {
	config := explore.Config{Setup: testlevel.GenerateMaze(1, 3, testlevel.NoBug).LoadSetup(), TickBudget: 120_000}
	for _, finding := range Must(explore.Run(t.Context(), config)).Findings {
		if finding.Kind != explore.KindEvent {
			t.Errorf("found %s %s, expected only events", finding.Kind, finding.Name)
		}
	}
}

func TestANeverThatAppliesOnlyLaterIsBroken(t *testing.T) {
	config := explore.Config{
		Setup: testlevel.GenerateCourse(1, 2).LoadSetup(), TickBudget: 100_000,
		Expectations: []expectation.Expectation{Must(expectation.Parse("never died after goal"))},
	}
	if finding := requireFinding(t, config, "violation never died after goal"); !finding.IsFailure {
		t.Error("IsFailure = false, expected true")
	}
}

// ghost moves its player without collision.
type ghost struct{}

func (*ghost) Name() string           { return "ghost" }
func (*ghost) Start(*sim.World) error { return nil }

func (*ghost) Step(w *sim.World) {
	player, _ := w.Get(w.Find("player"))
	w.SetPosition(player.ID, player.Position.Add(w.Input().Move().Scale(0.1)))
}

func TestAPlayerInsideASolidIsFound(t *testing.T) {
	course := testlevel.GenerateCourse(1, 1)
	course.AddBox("wall", geom.V(2, 1, 0), geom.V(1, 2, 4), nil)
	config := explore.Config{Setup: sim.Setup{Game: &ghost{}, Level: course.LoadSetup().Level}, TickBudget: 50_000}
	requireFinding(t, config, "penetration wall")
}

// safe opens after a sequence of presses by two players. Only its state key shows the progress.
type safe struct{ digitCount int }

const dial = input.FirstCustomButton

func (*safe) Name() string                 { return "safe" }
func (*safe) Start(*sim.World) error       { return nil }
func (s *safe) StateKey(*sim.World) uint64 { return uint64(s.digitCount) }

func (*safe) DeclareInput(*level.Level) input.Scheme {
	return input.Scheme{Players: 2, Actions: []input.Action{
		{Name: "dial", Button: dial, Controls: []input.Control{"E"}},
	}}
}

func (s *safe) Step(w *sim.World) {
	const codeLength = 10
	switch player := s.digitCount % 2; {
	case w.PlayerPressed(1-player, dial):
		s.digitCount = 0
	case w.PlayerPressed(player, dial):
		s.digitCount++
	}
	if s.digitCount == codeLength {
		w.Emit("opened", 0)
	}
}

func TestDeclaredActionsPlayersAndStateKeysAreUsed(t *testing.T) {
	config := explore.Config{Setup: sim.Setup{Game: &safe{}, Level: level.Empty()}, TickBudget: 100_000}
	requireFinding(t, config, "event opened")
}

func BenchmarkExplore(b *testing.B) {
	config := explore.Config{Setup: testlevel.GenerateCourse(1, 12).LoadSetup(), TickBudget: 300_000}
	for b.Loop() {
		Must(explore.Run(b.Context(), config))
	}
}

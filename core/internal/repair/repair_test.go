package repair

import (
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/testlevel"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

// slowGame is the built-in game with a change in its code, so that a recording's own level no longer gives its path.
type slowGame struct{ stage.Game }

func (g *slowGame) Step(w *sim.World) {
	player := g.Player(0)
	player.Velocity.X, player.Velocity.Z = geom.Mul(player.Velocity.X, 0.9), geom.Mul(player.Velocity.Z, 0.9)
	g.Game.Step(w)
}

func generateCourse() *testlevel.Level { return testlevel.GenerateCourse(2, 6) }

// recordWin returns a run to the goal of generateCourse, with a mark at its first pickup.
func recordWin(t *testing.T) *recording.Recording {
	setup := generateCourse().LoadSetup()
	findings := Must(explore.Run(t.Context(), explore.Config{Setup: setup, TickBudget: 40_000})).Findings
	index := slices.IndexFunc(findings, func(finding *explore.Finding) bool { return finding.Name == "goal:flag" })
	annotations := search.Annotations{Expectations: []expectation.Expectation{Must(expectation.Parse("goal"))}}
	record := func() *recording.Recording {
		return Must(recording.Parse("win", Must(search.Record(setup, findings[index].Playthrough, annotations))))
	}
	annotations.AddMark(listMilestones(record())[0].Tick, "first")
	return record()
}

func TestARunIsFollowedAfterEachKindOfChange(t *testing.T) {
	recorded := recordWin(t)
	withoutTrack := *recorded
	withoutTrack.Track = recording.Track{}
	slowerCourse := generateCourse()
	slowerCourse.Objects[0]["player"] = testlevel.Object{"walkSpeed": 3.6, "runSpeed": 6.3}
	for name, config := range map[string]replay.Config{
		"level":              {Recording: recorded, Game: &stage.Game{}, Level: slowerCourse.LoadSetup().Level},
		"code":               {Recording: recorded, Game: &slowGame{}},
		"code with no track": {Recording: &withoutTrack, Game: &slowGame{}},
	} {
		t.Run(name, func(t *testing.T) {
			if len(Must(replay.Verify(t.Context(), config)).Violations) == 0 {
				t.Fatal("the recorded inputs still reach the goal, expected the change to prevent that")
			}
			result, err := Run(t.Context(), config, "")
			if err != nil {
				t.Fatal(err)
			}
			config.Recording = Must(recording.Parse("repaired", result.File))
			if faults := Must(replay.Verify(t.Context(), config)).ListFaults(); len(faults) > 0 {
				t.Errorf("faults = %q, expected none", faults)
			}
			firstTick := listMilestones(config.Recording)[0].Tick
			if note := config.Recording.MarkNotes[firstTick]; note != "first" {
				t.Errorf("marks = %v, expected one with its note at tick %d", config.Recording.MarkNotes, firstTick)
			}
		})
	}
}

func TestARunWhosePickupIsGoneIsRefused(t *testing.T) {
	recorded, course := recordWin(t), generateCourse()
	subject := listMilestones(recorded)[0].Subject
	course.MoveObject(subject, geom.V(0, 9, 0))
	config := replay.Config{Recording: recorded, Game: &stage.Game{}, Level: course.LoadSetup().Level}
	_, err := Run(t.Context(), config, "")
	if err == nil || !strings.Contains(err.Error(), subject) {
		t.Errorf("error = %v, expected one that names %s", err, subject)
	}
}

package main

import (
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/repair"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/shrink"
	"github.com/sequa-engine/sequa/core/internal/testlevel"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// generateLongPlay returns ten minutes of random play, and then the plain archive's way from there to the goal.
func generateLongPlay(setup sim.Setup) search.Playthrough {
	runner := testkit.Must(search.NewRunner(setup, nil))
	for entry := range generateRandomPlay(2, 10*60*sim.TicksPerSecond).EntriesAfter(0) {
		if runner.Advance(entry) && isAtFlag(runner) {
			return runner.Playthrough()
		}
	}
	if !searchPlainArchive(runner, isAtFlag, 4*maxGoalTicks) {
		log.Fatal("the plain archive did not reach the goal of a level that is to be shrunk")
	}
	return runner.Playthrough()
}

func shrinkPlay(setup sim.Setup, play search.Playthrough, tickBudget int) search.Playthrough {
	return testkit.Must(shrink.Shrink(background, shrink.Config{
		Runner: testkit.Must(search.NewRunner(setup, nil)), Condition: isAtFlag,
		TickBudget: tickBudget, SearchesShortcut: true,
	}, play)).Playthrough
}

func measureShrinking() {
	printHeading("Ticks and input changes", "Original", "Delta debugging, same tick budget", "shrink", "Time")
	formatSize := func(play search.Playthrough) string { return fmt.Sprint(play.TickCount(), ", ", len(play)) }
	for _, played := range []namedSetup{
		{"course", testlevel.GenerateCourse(*firstSeed, 8).LoadSetup()},
		{"maze", testlevel.GenerateMaze(*firstSeed, 3, testlevel.NoBug).LoadSetup()},
	} {
		original := generateLongPlay(played.Setup)
		runner := testkit.Must(search.NewRunner(played.Setup, nil))
		peer := runDeltaDebugging(runner, original, shrink.DefaultTickBudget*3/2)
		start := time.Now()
		shrunk := shrinkPlay(played.Setup, original, shrink.DefaultTickBudget)
		elapsed := time.Since(start)
		_, found := findEvent(played.Setup, flagGoal, 0)
		shortest := found.TickCount()
		config := explore.Config{Setup: played.Setup, Condition: isAtFlag, Seed: 7, TickBudget: 500_000}
		if shortcut := explore.FindShortcut(background, config, found); shortcut != nil {
			shortest = shortcut.TickCount()
		}
		isMet := 5*shrunk.TickCount() <= peer.TickCount() || 2*shrunk.TickCount() <= 3*min(shortest, peer.TickCount())
		target := fmt.Sprintf("a fifth of the peer, or 1.5x the %d of a separate search", shortest)
		printRow(played.name, formatSize(original), formatSize(peer), formatTarget(formatSize(shrunk), target, isMet),
			formatTarget(elapsed.Round(100*time.Millisecond).String(), "30 s", elapsed < 30*time.Second))
	}
}

const repairedPlatformCount = 8

// levelChange is an edit of a course. The generator's margins make each possible one so.
type levelChange struct {
	name       string
	isPossible bool
	apply      func(*testlevel.Level)
}

func listLevelChanges() (changes []levelChange) {
	for _, factor := range []float64{0.9, 1.1} {
		for index, tuning := range []testlevel.Object{
			{"walkSpeed": 4 * factor, "runSpeed": 7 * factor}, {"jumpHeight": 1.5 * factor}, {"gravity": 25 * factor},
		} {
			name := fmt.Sprintf("%s x %v", []string{"speed", "jump", "gravity"}[index], factor)
			changes = append(changes, levelChange{name, true, func(l *testlevel.Level) {
				l.Objects[0]["player"] = tuning
			}})
		}
	}
	return append(changes,
		levelChange{"a platform moved 0.5 m", true, func(l *testlevel.Level) {
			l.MoveObject("platform-3", geom.V(0.35, 0, -0.35))
		}},
		levelChange{"impossible: the goal 4 m higher", false, func(l *testlevel.Level) {
			l.MoveObject(fmt.Sprint("platform-", repairedPlatformCount), geom.V(0, 4, 0))
			l.MoveObject("flag", geom.V(0, 4, 0))
		}})
}

// recordCourse returns two runs to a course's goal: as a search finds it, and shrunk, so that it has no margin left.
func recordCourse(seed uint64) (recordings []*recording.Recording) {
	setup := testlevel.GenerateCourse(seed, repairedPlatformCount).LoadSetup()
	annotations := search.Annotations{Expectations: []expectation.Expectation{testkit.Must(expectation.Parse("goal"))}}
	_, found := findEvent(setup, flagGoal, 0)
	for _, play := range []search.Playthrough{found, shrinkPlay(setup, found, 50_000)} {
		recordings = append(recordings, recordPlay(setup, play, annotations))
	}
	return recordings
}

func measureRepairs() {
	const courseCount, impossibleCount = 6, 4
	var recordings []*recording.Recording
	for seed := *firstSeed; seed < *firstSeed+courseCount; seed++ {
		recordings = append(recordings, recordCourse(seed)...)
	}
	printHeading("Recordings that reach the goal again", "Of", "verify --update", "repair", "Inputs kept")
	possibleCount, totalRepairedCount := 0, 0
	for _, change := range listLevelChanges() {
		var mutex sync.Mutex
		count, updatedCount, repairedCount, tickCount, reusedTickCount := len(recordings), 0, 0, 1, 0
		if !change.isPossible {
			count = impossibleCount
		}
		runOnEveryCore(count, func(index int) {
			course := testlevel.GenerateCourse(*firstSeed+uint64(index/2), repairedPlatformCount)
			change.apply(course)
			config := replay.Config{Recording: recordings[index], Game: &stage.Game{}, Level: course.LoadSetup().Level}
			isUpdatable := len(testkit.Must(replay.Verify(background, config)).Violations) == 0
			result, err := repair.Run(background, config, "")
			mutex.Lock()
			defer mutex.Unlock()
			if isUpdatable {
				updatedCount++
			}
			if err != nil && change.isPossible {
				log.Printf("%s, recording %d: %v", change.name, index, err)
			} else if err == nil {
				config.Recording = testkit.Must(recording.Parse("repaired", result.File))
				if slices.Equal(testkit.Must(replay.Verify(background, config)).ListFaults(), nil) {
					repairedCount++
				}
				tickCount, reusedTickCount = tickCount+result.TickCount, reusedTickCount+result.ReusedTickCount
			}
		})
		if !change.isPossible {
			printRow(change.name, count, updatedCount,
				formatTarget(fmt.Sprint(repairedCount), "0", repairedCount == 0), "")
			continue
		}
		possibleCount, totalRepairedCount = possibleCount+count, totalRepairedCount+repairedCount
		printRow(change.name, count, updatedCount, repairedCount, fmt.Sprint(100*reusedTickCount/tickCount, "%"))
	}
	isMet := 100*totalRepairedCount >= 95*possibleCount
	printRow("All that are possible", possibleCount, "", formatTarget(fmt.Sprint(totalRepairedCount), "95%", isMet), "")
}

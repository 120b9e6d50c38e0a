package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/testlevel"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// levelsVariable may name a directory of more levels, each as NAME/level.json.
const levelsVariable = "SEQUA_BENCH_LEVELS"

const maxGoalTicks = 2_000_000

type namedSetup struct {
	name string
	sim.Setup
}

func listLevels() (levels []namedSetup) {
	for seed := *firstSeed; seed < *firstSeed+4; seed++ {
		levels = append(levels, namedSetup{fmt.Sprint("course ", seed), testlevel.GenerateCourse(seed, 10).LoadSetup()})
	}
	for seed := *firstSeed; seed < *firstSeed+2; seed++ {
		maze := testlevel.GenerateMaze(seed, 4, testlevel.NoBug)
		levels = append(levels, namedSetup{fmt.Sprint("maze ", seed), maze.LoadSetup()})
	}
	if directory := os.Getenv(levelsVariable); directory != "" {
		for _, path := range testkit.Must(filepath.Glob(filepath.Join(directory, "*", "level.json"))) {
			setup := sim.Setup{Game: &stage.Game{}, Level: testkit.Must(source.ReadLevel(path))}
			levels = append(levels, namedSetup{filepath.Base(filepath.Dir(path)), setup})
		}
	}
	return levels
}

// selectGoal returns a level's goal or, if it has none, the farthest trigger that a separate search reaches.
func selectGoal(setup sim.Setup) (goal sim.Event) {
	if slices.ContainsFunc(setup.Level.Objects, func(o level.Object) bool { return o.Name == flagGoal.Subject }) {
		return flagGoal
	}
	start, maxDistance := setup.Level.Object(setup.Level.Player).Position, float32(0)
	result := testkit.Must(explore.Run(background, explore.Config{Setup: setup, Seed: 99, TickBudget: 300_000}))
	for _, finding := range result.Findings {
		subject, isTrigger := strings.CutPrefix(finding.Name, sim.EventEnter+":")
		distance := finding.Position.Sub(start).Len()
		if isTrigger && finding.Kind == explore.KindEvent && distance > maxDistance {
			goal, maxDistance = sim.Event{Name: sim.EventEnter, Subject: subject}, distance
		}
	}
	return cmp.Or(goal, flagGoal)
}

// findEvent searches until an event, and returns the ticks spent and its run, or nil.
func findEvent(setup sim.Setup, event sim.Event, seed uint64) (tickCount int, run search.Playthrough) {
	result := testkit.Must(explore.Run(background, explore.Config{
		Setup: setup, Seed: seed, TickBudget: maxGoalTicks, ReportProgress: func(progress explore.Progress) bool {
			for _, finding := range progress.Findings {
				if finding.Kind == explore.KindEvent && finding.Name == event.Name+":"+event.Subject {
					run = finding.Playthrough
				}
			}
			return run == nil
		},
	}))
	return result.TickCount, run
}

func formatTickCount(count int, isReached bool) string {
	if !isReached {
		return fmt.Sprint("not in ", count)
	}
	return fmt.Sprint(count)
}

// goalResult is the ticks that explore, random play and the plain archive spent on one level.
type goalResult struct {
	goal       sim.Event
	tickCounts [3]int
	isReached  [3]bool
}

func measureTicksToGoal() {
	const randomCapFactor, archiveCapFactor = 200, 20
	levels := listLevels()
	results := make([]goalResult, len(levels))
	for index, played := range levels {
		result := &results[index]
		result.goal, result.isReached[0] = selectGoal(played.Setup), true
		for seed := range uint64(3) {
			spent, run := findEvent(played.Setup, result.goal, seed)
			result.tickCounts[0] += spent / 3
			result.isReached[0] = result.isReached[0] && run != nil
		}
	}
	runOnEveryCore(2*len(levels), func(index int) {
		result, runner := &results[index/2], testkit.Must(search.NewRunner(levels[index/2].Setup, nil))
		play, tickCap := playRandomly, min(randomCapFactor*result.tickCounts[0], 2*maxGoalTicks)
		if index%2 == 1 {
			play, tickCap = searchPlainArchive, min(archiveCapFactor*result.tickCounts[0], maxGoalTicks)
		}
		result.isReached[1+index%2] = play(runner, hasEvent(result.goal), tickCap)
		result.tickCounts[1+index%2] = runner.SimulatedTickCount
	})
	printHeading("Ticks to first reach the goal", "explore, mean of 3 seeds", "Random play", "Plain cell archive")
	var randomRatios, archiveRatios []float64
	for index, result := range results {
		cells, counts := []any{levels[index].name + ", " + result.goal.String()}, result.tickCounts
		for column, count := range counts {
			cells = append(cells, formatTickCount(count, result.isReached[column]))
		}
		printRow(cells...)
		randomRatios = append(randomRatios, float64(counts[1])/float64(counts[0]))
		archiveRatios = append(archiveRatios, float64(counts[2])/float64(counts[0]))
	}
	printRow("Geometric mean; a peer that stopped counts as done, so these are lower bounds", "",
		formatRatio(computeGeometricMean(randomRatios), 100), formatRatio(computeGeometricMean(archiveRatios), 2))
}

func generateRandomPlay(seed uint64, tickCount int) (play search.Playthrough) {
	for random, count := rand.New(rand.NewPCG(seed, 0)), 0; count < tickCount; {
		hold := chooseRandomHold(random)
		play.Append(hold)
		count += hold.TickCount
	}
	return play.Slice(0, tickCount)
}

func recordPlay(setup sim.Setup, play search.Playthrough, annotations search.Annotations) *recording.Recording {
	return testkit.Must(recording.Parse("play", testkit.Must(search.Record(setup, play, annotations))))
}

func measureSpeed() {
	const verifiedTicks, exploredTicks = 200_000, 1_500_000
	printHeading("Ticks a second", fmt.Sprint("explore on ", runtime.GOMAXPROCS(0), " cores"), "verify", "Ratio")
	for _, objectCount := range []int{30, 30_000} {
		course := testlevel.GenerateCourse(*firstSeed, 12)
		course.AddScenery(objectCount)
		setup := course.LoadSetup()
		file := testkit.Must(search.Record(setup, generateRandomPlay(1, verifiedTicks), search.Annotations{}))
		start := time.Now()
		testkit.Check(watchdog.Run(background, "play", func() error {
			recorded := testkit.Must(recording.Parse("play", file))
			config := replay.Config{Recording: recorded, Game: setup.Game, Level: setup.Level}
			_, err := replay.Verify(background, config)
			return err
		}))
		verifyRate := verifiedTicks / time.Since(start).Seconds()
		start = time.Now()
		result := testkit.Must(explore.Run(background, explore.Config{Setup: setup, TickBudget: exploredTicks}))
		exploreRate := float64(result.TickCount) / time.Since(start).Seconds()
		printRow(fmt.Sprint(len(course.Objects), " objects"), int(exploreRate), int(verifyRate),
			formatRatio(exploreRate/verifyRate, 1.5))
	}
}

// listProblems returns every finding but the events.
func listProblems(result explore.Result) []*explore.Finding {
	return slices.DeleteFunc(result.Findings, func(finding *explore.Finding) bool {
		return finding.Kind == explore.KindEvent
	})
}

// identifiesBug requires an unreached finding to be the only one, since a short search leaves everything unreached.
func identifiesBug(problems []*explore.Finding, maze *testlevel.Level, bug testlevel.Bug) bool {
	return slices.ContainsFunc(problems, func(finding *explore.Finding) bool {
		isNear := finding.Position.Sub(maze.BugPosition).Len() < 6
		switch bug {
		case testlevel.Hole:
			return finding.Kind == explore.KindOutOfBounds && isNear
		case testlevel.Trap:
			return finding.Kind == explore.KindStuck && isNear
		case testlevel.RarePanic:
			return finding.Kind == explore.KindPanic
		case testlevel.UnreachablePickup:
			return finding.Name == "pickup:gem" && len(problems) == 1
		}
		return finding.Name == "goal:flag" && len(problems) == 1
	})
}

// findBug searches afresh with a growing budget, for a minute in all.
func findBug(maze *testlevel.Level, bug testlevel.Bug) (tickCount int, isFound bool) {
	ctx, cancel := context.WithTimeout(background, time.Minute)
	defer cancel()
	for budget := 100_000; !isFound && ctx.Err() == nil; budget *= 3 {
		result := testkit.Must(explore.Run(ctx, explore.Config{Setup: maze.LoadSetup(), TickBudget: budget}))
		tickCount, isFound = tickCount+result.TickCount, identifiesBug(listProblems(result), maze, bug)
	}
	return tickCount, isFound
}

func measureBugs() {
	const levelsPerBug, soundLevelCount, soundTicks = 4, 5, 600_000
	printHeading("Planted bug", "Found", "Slowest", "Ticks of each")
	seed, totalCount := *firstSeed, 0
	for _, bug := range testlevel.Bugs {
		foundCount, slowest := 0, time.Duration(0)
		var tickCounts []int
		for range levelsPerBug {
			start := time.Now()
			tickCount, isFound := findBug(testlevel.GenerateMaze(seed, 4, bug), bug)
			if isFound {
				foundCount++
			}
			seed, slowest, tickCounts = seed+1, max(slowest, time.Since(start)), append(tickCounts, tickCount)
		}
		totalCount += foundCount
		printRow(bug, fmt.Sprint(foundCount, " of ", levelsPerBug), slowest.Round(time.Millisecond), tickCounts)
	}
	printRow("All, within 60 s each", formatTarget(fmt.Sprint(totalCount), "19 of 20", totalCount >= 19), "", "")
	var names []string
	for index := range uint64(soundLevelCount) {
		setup := testlevel.GenerateMaze(seed+index, 4, testlevel.NoBug).LoadSetup()
		result := testkit.Must(explore.Run(background, explore.Config{Setup: setup, TickBudget: soundTicks}))
		for _, problem := range listProblems(result) {
			names = append(names, string(problem.Kind)+" "+problem.Name)
		}
	}
	printRow(fmt.Sprint("Findings other than events on ", soundLevelCount, " sound levels"),
		formatTarget(fmt.Sprint(len(names), names), "0", len(names) == 0), "", soundTicks)
}

// measureMemory extends the growth of the live heap in the second half of a short search to an hour.
func measureMemory() {
	const duration, collectorFactor = 20 * time.Second, 2
	var stats runtime.MemStats
	var liveMegabytes []float64
	start, setup := time.Now(), testlevel.GenerateMaze(*firstSeed, 6, testlevel.NoBug).LoadSetup()
	testkit.Must(explore.Run(background, explore.Config{Setup: setup, ReportProgress: func(explore.Progress) bool {
		if time.Since(start) > duration/2*time.Duration(len(liveMegabytes)+1) {
			runtime.GC()
			runtime.ReadMemStats(&stats)
			liveMegabytes = append(liveMegabytes, float64(stats.HeapAlloc)/1e6)
		}
		return len(liveMegabytes) < 2
	}}))
	growth := max(liveMegabytes[1]-liveMegabytes[0], 0) * float64((time.Hour-duration)/(duration/2))
	estimate := collectorFactor * (liveMegabytes[1] + growth)
	printHeading("Memory, on 36 rooms", "Live at 10 s", "Live at 20 s", "Process at 20 s", "An hour, extrapolated")
	printRow("MB", int(liveMegabytes[0]), int(liveMegabytes[1]), stats.Sys/1e6,
		formatTarget(fmt.Sprint(int(estimate)), "under 1000", estimate < 1000))
}

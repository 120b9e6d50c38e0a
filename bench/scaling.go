package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func benchTick() {
	measureTick := func(count int) time.Duration {
		path := newTownWorkload(count).source[0]
		townLevel := testkit.Must(level.Parse(path, testkit.Must(os.ReadFile(path))))
		run := testkit.Must(sim.New(sim.Setup{Game: &stage.Game{}, Level: townLevel}))
		return measureMedianDuration(99, func() {
			for range 100 {
				testkit.Must(run.Step(sim.Entry{}))
				run.SceneChecksum() // as a recording does
			}
		}) / 100
	}
	small, large := measureTick(1000), measureTick(100_000)
	printHeading("A tick in which 10 objects move", "Of 1,000", "Of 100,000", "Ratio")
	printRow("", small.String(), large.String(),
		formatWithTarget(fmt.Sprintf("%.2fx", large.Seconds()/small.Seconds()), "at most 2x", large <= 2*small))
}

var operationNames = []string{
	"Start on a scene file", "`scene/get`", "`scene/apply` that moves them all, and a tick", "A viewer joins",
	"`verify`, 600 ticks", "`check`, 5 frames",
}

func measureOperations(count int) []time.Duration {
	level, startTime := newTownWorkload(count), time.Now()
	core := level.startCore("--paused")
	defer func() { _ = core.Stop() }()
	start, client := time.Since(startTime), dialStudio(core.URL)
	var edit protocol.Edit
	edit.Commands = &protocol.Commands{}
	for id := range scene.ID(count) {
		edit.Commands.SetTransform(id+1, new(testkit.NewRandom(uint64(id)).Transform()))
	}
	get := computeMedian(3, func(int) time.Duration { return client.measureRequest(protocol.TypeSceneGet, nil) })
	apply := computeMedian(3, func(int) time.Duration {
		return client.measureRequest(protocol.TypeSceneApply, edit) +
			client.measureRequest(protocol.TypeSessionStep, nil)
	})
	join := measureMedianDuration(3, func() { <-dialViewer(core.URL).Updates() })
	run := filepath.Join(scratchDirectory, fmt.Sprint("town", count, ".sequa"))
	level.runCapture(size{64, 64}, 600, run+".png", "--record", run)
	measureCore("check", run, "--golden", run+".golden", "--update")
	return []time.Duration{
		start, get, apply, join, measureCore("verify", run).duration,
		measureCore("check", run, "--golden", run+".golden").duration,
	}
}

func benchCalls() {
	printHeading("On a level of", "1,000 objects", "10,000", "100,000", "Growth over the last tenfold")
	small, middle, large := measureOperations(1000), measureOperations(10_000), measureOperations(100_000)
	for i, name := range operationNames {
		growth := large[i].Seconds() / middle[i].Seconds()
		printRow(name, formatMilliseconds(small[i]), formatMilliseconds(middle[i]), formatMilliseconds(large[i]),
			formatWithTarget(fmt.Sprintf("%.1fx", growth), "about 10x", growth < 14))
	}
}

// readCPUTime returns what a process and its descendants have used.
func readCPUTime(pid int) (total time.Duration) {
	for _, id := range append(testkit.ListDescendants(pid), pid) {
		for _, thread := range testkit.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", id))) {
			var used time.Duration
			text, _ := os.ReadFile(thread) // a thread may have ended
			_, _ = fmt.Sscan(string(text), &used)
			total += used
		}
	}
	return total
}

func benchIdle() {
	const interval = 6 * time.Second
	defer startDisplay()()
	printHeading("A paused Core of 10,000 objects, with", "Share of a core")
	for _, flags := range []string{
		"--render debug --headless", "--render debug", "--render debug --fps 60", "--render godot --headless",
		"--render godot",
	} {
		core := newSwarmWorkload(10_000).startCore(append(strings.Fields(flags), "--paused")...)
		time.Sleep(15 * time.Second) // until it has started, and its first notice has expired
		before := readCPUTime(core.PID())
		time.Sleep(interval)
		share := 100 * (readCPUTime(core.PID()) - before).Seconds() / interval.Seconds()
		_ = core.Stop()
		printRow("`"+flags+"`", formatWithTarget(fmt.Sprintf("%.1f%%", share), "2%", share < 2))
	}
}

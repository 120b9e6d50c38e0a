package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func measureGodotPeer(count int) (applyMs, rate float64) {
	project := filepath.Join(scratchDirectory, "godot-peer")
	_ = os.CopyFS(project, os.DirFS("bench/peers/godot")) // it is there from the second time on
	run := measureProgram("env", "XDG_DATA_HOME="+scratchDirectory, "xvfb-run", "-a", "-s", "-screen 0 1280x720x24",
		cmp.Or(os.Getenv("SEQUA_GODOT"), "build/godot/godot"),
		"--audio-driver", "Dummy", "--path", project, "-s", "swarm.gd", "--", strconv.Itoa(count), "multimesh", "low")
	return run.parseNumber(`apply_ms ([\d.]+)`), run.parseNumber(`fps ([\d.]+)`)
}

func benchGodot() {
	printHeading("Objects", "Frames a second", "GDScript", "Ratio", "Applying a delta", "GDScript", "Ratio",
		"First frame")
	for _, c := range []struct {
		count, ticks int
		target       float64
	}{{1000, 200, 2}, {10_000, 80, 4}, {100_000, 20, 4}} {
		capture := func(ticks int) programResult {
			return measureCore("capture", fmt.Sprint("swarm:", c.count), "--render", "godot", "--adapter-options",
				`{"quality": "low", "timings": true}`,
				"--ticks", strconv.Itoa(ticks), "--output", "null")
		}
		run, first := capture(c.ticks), capture(1).duration
		rate, apply := parseCaptureRate(run), run.parseNumber(`median of ([\d.]+) ms`)
		peerApply, peerRate := measureGodotPeer(c.count)
		printRow(strconv.Itoa(c.count), fmt.Sprintf("%.1f", rate), fmt.Sprintf("%.1f", peerRate),
			formatRatio(rate/peerRate, c.target),
			fmt.Sprintf("%.2f ms", apply), fmt.Sprintf("%.1f ms", peerApply), formatRatio(peerApply/apply, 20),
			formatWithTarget(fmt.Sprintf("%.2f s", first.Seconds()), "2 s", first < 2*time.Second))
	}
	build := measureProgram("env", "GOCACHE="+filepath.Join(scratchDirectory, "cold"), "go", "build",
		"-buildmode=c-shared", "-o", filepath.Join(scratchDirectory, "extension.so"), "./godot_ext/cmd/extension")
	fmt.Printf("\nWith an empty build cache, the extension builds in %s and %s.\n",
		formatWithTarget(fmt.Sprintf("%.0f s", build.duration.Seconds()), "60 s",
			build.duration < time.Minute), formatWithTarget(fmt.Sprint(build.peakMB, " MB"), "1 GB",
			build.peakMB < 1000))
}

func benchSoak() {
	const frames = "100000"
	printHeading("Adapter", "Early", "Late")
	for _, adapter := range [][]string{
		{"debug", "{}"}, {"godot", `{"project": "tests/testdata/godot_clock", "quality": "low"}`},
	} {
		cmd := exec.Command(buildChurnProgram(), "capture", "--ticks", frames, "--width", "64", "--height", "48",
			"--output", "null", "--render", adapter[0], "--adapter-options", adapter[1])
		cmd.Stderr = os.Stderr
		run := testkit.Must(process.Start(cmd, process.KillOnParentExit))
		early, late := testkit.SampleMemory(run.PID(), run.Done())
		testkit.Check(run.Wait())
		printRow(adapter[0], fmt.Sprint(early>>20, " MB"),
			formatWithTarget(fmt.Sprint(late>>20, " MB"), "within 10 MB", late < early+10<<20))
	}
}

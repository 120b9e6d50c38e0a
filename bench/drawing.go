package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func formatRate(rate float64) string {
	if rate < 100 {
		return fmt.Sprintf("%.1f", rate)
	}
	return fmt.Sprintf("%.0f", rate)
}

func benchSwarm() {
	printHeading("Objects", "SEQUA", "MuJoCo, coarse", "Ratio", "MuJoCo, default", "Ratio", "Largest process")
	var bars []bar
	for _, c := range []struct {
		count  int
		target float64
	}{{100, 2}, {1000, 3}, {10_000, 5}, {100_000, 5}} {
		actual, run := newSwarmWorkload(c.count).measureFrameRate(standardSize)
		dump := newSwarmWorkload(c.count).dumpScenes(1)
		peer := measureMuJoCoRate(dump, standardSize, coarse, "color")
		peerFine := measureMuJoCoRate(dump, standardSize, fine, "color")
		printRow(fmt.Sprint(c.count), formatRate(actual), formatRate(peer), formatRatio(actual/peer, c.target),
			formatRate(peerFine), formatRatio(actual/peerFine, 2),
			formatWithTarget(fmt.Sprint(run.peakMB, " MB"), "500", run.peakMB < 500))
		bars = append(bars, bar{fmt.Sprint(c.count, " objects"), actual, peer})
	}
	empty, _ := newBuiltInWorkload("", writeLevelFile("empty", object{},
		[]object{{"primitive": "box", "position": []int{0, 0, 99}, "spin": spinning}})).measureFrameRate(standardSize)
	fmt.Printf("\nThe limit, an empty frame drawn and read back, is %s a second.\n", formatRate(empty))
	writeChart("build/swarm.svg", bars)
}

func benchScenes() {
	printHeading("Scene", "Size", "SEQUA", "MuJoCo, coarse", "Ratio")
	for _, w := range []workload{
		newCloseUpWorkload(60), newTownWorkload(20_000), newTransparentWorkload(2000), newChurnWorkload(2000), demo,
	} {
		dump := w.dumpScenes(1)
		for _, imageSize := range []size{{256, 256}, standardSize, {1920, 1080}} {
			actual, _ := w.measureFrameRate(imageSize)
			peer := measureMuJoCoRate(dump, imageSize, coarse, "color")
			printRow(w.name, imageSize.String(), formatRate(actual), formatRate(peer), formatRatio(actual/peer, 2))
		}
	}
}

func benchBuffers() {
	printHeading("Scene", "Buffer", "SEQUA", "MuJoCo, coarse", "Ratio")
	for _, w := range []workload{newSwarmWorkload(100), newSwarmWorkload(10_000), newCloseUpWorkload(60)} {
		dump := w.dumpScenes(1)
		for _, buffer := range [][2]string{{"depth", "depth"}, {"instance", "segmentation"}} {
			actual, _ := w.measureFrameRate(standardSize, "--buffer", buffer[0])
			peer := measureMuJoCoRate(dump, standardSize, coarse, buffer[1])
			printRow(w.name, buffer[0], formatRate(actual), formatRate(peer), formatRatio(actual/peer, 3))
		}
	}
}

var buildEncoderBenchmark = sync.OnceValue(func() string {
	program := filepath.Join(scratchDirectory, "encoder")
	measureProgram("go", "test", "-c", "-vet=off", "-o", program, "./render/internal/capture")
	return program
})

// measureEncoderRate returns the frame rate of the encoder on frames that are already drawn.
func measureEncoderRate(framePattern string, imageSize size, outputPath string) float64 {
	args := []string{
		"-test.run=^$", "-test.bench=Encoder", "-test.benchtime=1x", "-frames", framePattern,
		"-output", filepath.Base(outputPath),
	}
	return measureProgram(buildEncoderBenchmark(), append(args, imageSize.formatFlags()...)...).
		parseNumber(`([\d.]+) frames/s`)
}

func benchVideos() {
	printHeading("Scene", "Output", "Size", "SEQUA", "MuJoCo, coarse", "Ratio", "Encoder alone", "Share of that")
	for _, w := range []workload{demo, newSwarmWorkload(1000)} {
		printOutputRows(w, standardSize, 240)
	}
}

// printOutputRows measures a video and a sequence of PNG files.
func printOutputRows(w workload, imageSize size, tickCount int) {
	directory := testkit.Must(os.MkdirTemp(scratchDirectory, "outputs"))
	defer os.RemoveAll(directory)
	dump, raw := w.dumpScenes(tickCount), filepath.Join(directory, "raw")
	w.runCapture(imageSize, tickCount, raw+"/%05d.npy")
	startupDuration := w.runCapture(imageSize, 1, "null").duration
	video, imagePattern := filepath.Join(directory, "video.mp4"), filepath.Join(directory, "%05d.png")
	for _, mode := range [][]string{
		slices.Concat([]string{"video"}, output.MP4.ListEncoderArguments(), []string{video}), {"png", imagePattern},
	} {
		name := mode[len(mode)-1]
		actual := float64(tickCount) / (w.runCapture(imageSize, tickCount, name).duration - startupDuration).Seconds()
		peer := measureMuJoCoRate(dump, imageSize, coarse, mode...)
		encoderRate := measureEncoderRate(raw+"/*", imageSize, name)
		isMet := actual >= 2*peer || actual >= 0.85*encoderRate
		printRow(w.name, filepath.Ext(name), imageSize.String(), formatRate(actual), formatRate(peer),
			fmt.Sprintf("%.1fx", actual/peer), formatRate(encoderRate),
			formatWithTarget(fmt.Sprintf("%.0f%%", 100*actual/encoderRate), "85%, or 2x", isMet))
	}
}

func benchStart() {
	printHeading("Scene", "SEQUA", "Python with MuJoCo", "Ratio")
	for _, w := range []workload{demo, newSwarmWorkload(1000)} {
		dump, outputPath := w.dumpScenes(1), filepath.Join(scratchDirectory, "first.png")
		actual := computeMedian(5, func(int) time.Duration {
			return w.runCapture(standardSize, 1, outputPath).duration
		})
		peer := computeMedian(5, func(int) time.Duration {
			return runMuJoCo(dump, standardSize, coarse, "first", outputPath).duration
		})
		printRow(w.name, formatMilliseconds(actual), formatMilliseconds(peer),
			formatRatio(peer.Seconds()/actual.Seconds(), 3))
	}
}

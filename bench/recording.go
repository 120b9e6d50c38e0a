package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// formatMouseInputs returns an inputs file of random keyboard play in which both look axes change on every tick.
func formatMouseInputs(tickCount uint64) string {
	const meanTicksPerKeyChange = 12
	var text strings.Builder
	var state input.State
	var speedX, speedY float64
	random := rand.New(rand.NewPCG(2, 0))
	for tick := uint64(1); tick <= tickCount; tick++ {
		if random.IntN(meanTicksPerKeyChange) == 0 {
			state.MoveX, state.MoveY = int16(random.IntN(3)-1)*input.MaxAxis, int16(random.IntN(3)-1)*input.MaxAxis
			state.Buttons = random.Uint32N(input.Mark)
		}
		speedX, speedY = 0.9*speedX+200*random.NormFloat64(), 0.9*speedY+100*random.NormFloat64()
		fmt.Fprintf(&text, `{"tick": %d, "buttons": %d, "moveX": %d, "moveY": %d, "lookX": %.0f, "lookY": %.0f}`+"\n",
			tick, state.Buttons, state.MoveX, state.MoveY, math.Round(speedX), math.Round(speedY))
	}
	return text.String()
}

func getFileMegabytes(path string) float64 { return float64(testkit.Must(os.Stat(path)).Size()) / 1e6 }

// benchRecording measures the size of an hour of play, the speed of writing it, and the memory that events need.
func benchRecording() {
	const hour = 60 * minute
	printHeading("An hour of", "File", "Recording it, times real time", "`verify --update`, times real time")
	for _, play := range []struct {
		device, inputs  string
		targetMegabytes float64
	}{{"keyboard", formatKeyboardInputs(hour), 2.5}, {"mouse", formatMouseInputs(hour), 5}} {
		path := filepath.Join(scratchDirectory, play.device+".sequa")
		inputsPath := writeScratchFile(play.device+".jsonl", []byte(play.inputs))
		recorded := measureCore("capture", "demo", "--inputs", inputsPath, "--record", path, "--output", path+".png")
		megabytes := getFileMegabytes(path)
		updated := measureCore("verify", "--update", path)
		target := play.targetMegabytes
		printRow(play.device,
			formatWithTarget(fmt.Sprintf("%.2f MB", megabytes), fmt.Sprint(target), megabytes < target),
			fmt.Sprintf("%.0fx", float64(time.Hour)/float64(recorded.duration)),
			fmt.Sprintf("%.0fx", float64(time.Hour)/float64(updated.duration)))
	}

	fmt.Println()
	printHeading("60 million events", "File", "Memory, times the file")
	program, path := filepath.Join(scratchDirectory, "events"), filepath.Join(scratchDirectory, "events.sequa")
	measureProgram("go", "build", "-o", program, "./bench/events")
	measureProgram(program, "capture", "--ticks", "60000", "--record", path, "--output", path+".png")
	megabytes := getFileMegabytes(path)
	for _, command := range []string{"info", "verify"} {
		multiple := float64(measureProgram(program, command, path).peakMB) / megabytes
		printRow("`"+command+"`", fmt.Sprintf("%.0f MB", megabytes),
			formatWithTarget(fmt.Sprintf("%.1fx", multiple), "3x", multiple <= 3))
	}
}

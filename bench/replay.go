package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const minute = 60 * sim.TicksPerSecond

// formatKeyboardInputs returns an inputs file of random keyboard play, with a mark every ten minutes.
func formatKeyboardInputs(tickCount uint64) string {
	var text strings.Builder
	var state sim.Input
	random, markCount := rand.New(rand.NewPCG(1, 0)), uint64(0)
	for tick := uint64(1); tick < tickCount; tick += 1 + random.Uint64N(23) {
		direction := int16(random.IntN(3)-1) * sim.MaxAxis
		switch random.IntN(4) {
		case 0:
			state.MoveX = direction
		case 1:
			state.MoveY = direction
		case 2:
			state.Buttons ^= sim.Jump
		default:
			state.Buttons ^= sim.Act << random.IntN(2)
		}
		buttons := state.Buttons
		if tick/(10*minute) > markCount {
			markCount++
			buttons |= sim.Mark
		}
		fmt.Fprintf(&text, `{"tick": %d, "buttons": %d, "moveX": %d, "moveY": %d}`+"\n",
			tick, buttons, state.MoveX, state.MoveY)
	}
	fmt.Fprintf(&text, `{"tick": %d, "buttons": %d}`+"\n", tickCount, sim.Mark)
	return text.String()
}

// recordKeyboardRun records that many ticks of random keyboard play on the demo.
func recordKeyboardRun(ticks uint64) (path string) {
	path = filepath.Join(scratchDirectory, fmt.Sprint(ticks, ".sequa"))
	testkit.Check(os.WriteFile(path+".jsonl", []byte(formatKeyboardInputs(ticks)), 0o600))
	measureCore("capture", "demo", "--inputs", path+".jsonl", "--record", path, "--overwrite", "--output", path+".png")
	return path
}

func benchReplay() {
	printHeading("Play", "File", "`verify`, times real time", "Its memory", "Seek to the first minute",
		"Seek to the end")
	for _, hours := range []uint64{1, 10} {
		ticks := hours * 60 * minute
		path := recordKeyboardRun(ticks)
		megabytes, verify := float64(testkit.Must(os.Stat(path)).Size())/1e6, measureCore("verify", path)
		speed := float64(hours) / verify.duration.Hours()
		core := newBuiltInWorkload("", path).startCore("--paused")
		client := dialStudio(core.URL)
		// A seek's cost depends on how far it is past a snapshot, so both are spread over the same ten seconds.
		seekBefore := func(tick uint64) time.Duration {
			return computeMedian(60, func(i int) time.Duration {
				client.measureRequest(protocol.TypeSessionRestart, struct{}{})
				return client.measureRequest(protocol.TypeSessionSeek, map[string]uint64{"tick": tick - 10*uint64(i)})
			})
		}
		early, late := seekBefore(minute), seekBefore(ticks)
		_ = core.Stop()
		printRow(fmt.Sprint(hours, " h"),
			formatWithTarget(fmt.Sprintf("%.2f MB", megabytes), fmt.Sprint(2*hours), megabytes < float64(2*hours)),
			formatWithTarget(fmt.Sprintf("%.0fx", speed), "2,000x", speed >= 2000), fmt.Sprint(verify.peakMB, " MB"),
			formatMilliseconds(early),
			formatWithTarget(formatMilliseconds(late), "twice that, and 50 ms", late <= 2*early &&
				late < 50*time.Millisecond))
	}
}

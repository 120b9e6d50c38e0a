package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/sim"
)

const movingScript = `
def start(self, world):
    self.state["age"] = world.random()

def step(self, world):
    self.state["age"] += DT
    world.set_position(self, self.position + vec3(sin(self.state["age"]) * DT))
`

const eventOnlyScript = `
def on_event(self, world, name, subject):
    world.destroy(self)
`

// benchScripts measures verify on 100 objects: with no script, with a script that has no step, and with one that moves.
func benchScripts() {
	writeScratchFile("moving.star", []byte(movingScript))
	writeScratchFile("event_only.star", []byte(eventOnlyScript))
	measureSpeed := func(fields string, tickCount int) float64 {
		objects := strings.Join(slices.Repeat([]string{`{"primitive": "box"` + fields + "}"}, 100), ",")
		sceneFile := writeScratchFile("level.json", []byte(`{"sequaScene": 1, "objects": [`+objects+"]}"))
		recordingFile := sceneFile + ".sequa"
		inputsFile := writeScratchFile("inputs.jsonl", fmt.Appendf(nil, `{"tick": %d}`, tickCount))
		measureCore("capture", sceneFile, "--inputs", inputsFile, "--record", recordingFile, "--overwrite",
			"--output", sceneFile+".png")
		return float64(tickCount) / sim.TicksPerSecond / measureCore("verify", recordingFile).duration.Seconds()
	}
	printHeading("100 objects", "`verify`, times real time")
	printRow("No script", fmt.Sprintf("%.0fx", measureSpeed("", 120*minute)))
	printRow("A script with no `step`", fmt.Sprintf("%.0fx", measureSpeed(`, "script": "event_only.star"`, 120*minute)))
	printRow("A script that moves each", formatRatio(measureSpeed(`, "script": "moving.star"`, 2*minute), 50))
}

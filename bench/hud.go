package main

import (
	"encoding/json"
	"fmt"

	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// benchHUD captures the demo with and without a HUD, one of whose texts changes on every tick.
func benchHUD() {
	writeScratchFile("clock.star",
		[]byte("def step(self, world):\n    world.set_variable(\"time\", world.seconds())\n"))
	var level object
	testkit.Check(json.Unmarshal(stage.DemoScene, &level))
	level["objects"].([]any)[0].(map[string]any)["script"] = "clock.star"
	delete(level, "hud")
	plain := newBuiltInWorkload("", writeScratchFile("plain.json", testkit.Must(json.Marshal(level))))
	level["hud"] = []object{
		{"text": "Coins {pickups}"}, {"text": "Time {time:2}", "anchor": "top"},
		{"bar": "time", "max": 9, "anchor": "bottom"}, {"text": "Player 1", "object": "player", "size": 20},
	}
	withHUD := newBuiltInWorkload("", writeScratchFile("hud.json", testkit.Must(json.Marshal(level))))
	// The runs alternate, and the best of each is kept, since noise only slows a run.
	var rates [2]float64
	for range 7 {
		for index, variant := range []workload{plain, withHUD} {
			rates[index] = max(rates[index], parseCaptureRate(variant.runCapture(standardSize, 120, "null")))
		}
	}
	cost := 100 * (rates[0]/rates[1] - 1)
	printHeading("Frames a second without a HUD", "With three texts and a bar", "Cost")
	printRow(formatRate(rates[0]), formatRate(rates[1]),
		formatWithTarget(fmt.Sprintf("%.1f%%", cost), "under 5%", cost < 5))
}

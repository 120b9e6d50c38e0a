package main

import "fmt"

// benchViewers runs a Go benchmark, which holds the Core in its process to read the count of encodings.
func benchViewers() {
	printHeading("Viewers of `swarm:1000`", "Ticks a second", "Deltas a second to each",
		"Flat encodings a tick", "JSON encodings a tick")
	for _, viewerCount := range []int{8, 64} {
		result := measureProgram("go", "test", "./core/internal/runtime", "-run=^$", "-benchtime=5x",
			fmt.Sprintf("-bench=Viewers/^%d$", viewerCount))
		formatEncodingCount := func(unit string) string {
			count := result.parseNumber(`([\d.]+) ` + unit)
			return formatWithTarget(fmt.Sprintf("%.2f", count), "1", count < 1.02)
		}
		tickRate := result.parseNumber(`([\d.]+) ticks/s`)
		printRow(fmt.Sprint(viewerCount, ", half of them JSON"),
			formatWithTarget(fmt.Sprintf("%.1f", tickRate), "60", tickRate > 59.5),
			fmt.Sprintf("%.1f", result.parseNumber(`([\d.]+) deltas/s`)),
			formatEncodingCount("flat/tick"), formatEncodingCount("json/tick"))
	}
}

package main

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// benchMeshLoad measures a Core from its start to its exit after one tick on a million triangles.
func benchMeshLoad() {
	const cellsPerSide = 708
	writeScratchFile("terrain.glb", glb.Encode(glb.NewTerrain("Terrain", cellsPerSide, 1, 2)))
	sceneFile := writeScratchFile("terrain.json", []byte(`{"sequaScene": 1, "objects": [{"mesh": "terrain.glb"},
		{"primitive": "capsule", "position": [0, 3, 0], "player": true}]}`))
	recordingFile := filepath.Join(scratchDirectory, "terrain.sequa")
	debug.FreeOSMemory() // a child's peak memory starts at its parent's
	printHeading(fmt.Sprint(2*cellsPerSide*cellsPerSide, " triangles"), "Time", "Memory")
	report := func(name string, result programResult) {
		printRow(name, formatWithTarget(formatMilliseconds(result.duration), "2 s", result.duration < 2*time.Second),
			formatWithTarget(fmt.Sprint(result.peakMB, " MB"), "500 MB", result.peakMB < 500))
	}
	runOneTick := []string{"run", sceneFile, "--listen", "127.0.0.1:0", "--ticks", "1"}
	report("Start and one tick", measureCore(runOneTick...))
	report("The same, recorded", measureCore(append(runOneTick, "--record", recordingFile)...))
	report("`verify`", measureCore("verify", recordingFile, "--level", sceneFile))
}

package main

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// benchMeshDrawing captures a player on a terrain of 700 m with the debug adapter.
func benchMeshDrawing() {
	printHeading("Triangles", "Start to the first PNG", "Largest process", "Frames a second")
	for _, cellsPerSide := range []int{71, 224, 708} {
		writeScratchFile("terrain.glb",
			glb.Encode(glb.NewTerrain("Terrain", cellsPerSide, 700/float32(cellsPerSide), 2)))
		terrain := newBuiltInWorkload("", writeLevelFile("terrain", object{"position": []int{0, 12, 16}}, []object{
			{"mesh": "terrain.glb"}, {"primitive": "capsule", "position": []int{0, 3, 0}, "player": true},
		}))
		debug.FreeOSMemory() // a child's peak memory starts at its parent's
		first := terrain.runCapture(standardSize, 1, filepath.Join(scratchDirectory, "first.png"), "--render", "debug")
		rate, _ := terrain.measureFrameRate(standardSize, "--render", "debug")
		printRow(fmt.Sprint(2*cellsPerSide*cellsPerSide),
			formatWithTarget(formatMilliseconds(first.duration), "2 s", first.duration < 2*time.Second),
			formatWithTarget(fmt.Sprint(first.peakMB, " MB"), "500 MB", first.peakMB < 500), formatRate(rate))
	}
}

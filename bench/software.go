package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"time"

	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// levelsVariable names a directory whose subdirectories each have a level.json, to be measured too.
const levelsVariable = "SEQUA_BENCH_LEVELS"

var allSizes = []size{{256, 256}, standardSize, {1920, 1080}}

// benchSoftware measures the software adapter end to end, beside MuJoCo's drawing alone.
func benchSoftware() {
	measuredAdapter, measuredDuration = adapters.Software, 600*time.Millisecond
	benchSoftwareScenes()
	benchSoftwareBuffers()
	benchSoftwareOutputs()
	benchSoftwareStart()
}

// listMeshWorkloads gives each level a small spinning box, since an unchanged scene is not drawn again.
func listMeshWorkloads() (workloads []workload) {
	spinner := object{"primitive": "box", "size": []float32{0.1, 0.1, 0.1}, "collider": "none", "spin": spinning}
	if directory := os.Getenv(levelsVariable); directory != "" {
		for _, path := range testkit.Must(filepath.Glob(filepath.Join(directory, "*", "level.json"))) {
			name := filepath.Base(filepath.Dir(path))
			testkit.Check(os.CopyFS(filepath.Join(scratchDirectory, name), os.DirFS(filepath.Dir(path))))
			var level object
			testkit.Check(json.Unmarshal(testkit.Must(os.ReadFile(path)), &level))
			level["objects"] = append(level["objects"].([]any), spinner)
			path = writeScratchFile(filepath.Join(name, "level.json"), testkit.Must(json.Marshal(level)))
			workloads = append(workloads, newBuiltInWorkload(name, path))
		}
	}
	texture := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for index := range 256 * 256 {
		x, y := index%256, index/256
		texture.SetNRGBA(x, y, color.NRGBA{uint8(x ^ y), uint8(128 + (x/32+y/32)%2*64), uint8(x * y), 255})
	}
	var file bytes.Buffer
	testkit.Check(png.Encode(&file, texture))
	for _, cellsPerSide := range []int{224, 708} {
		terrain, name := glb.NewTerrain("Terrain", cellsPerSide, 200/float32(cellsPerSide), 2), fmt.Sprint(cellsPerSide)
		terrain.PNG = file.Bytes()
		for _, position := range terrain.Positions {
			terrain.UVs = append(terrain.UVs, [2]float32{position[0] / 4, position[2] / 4})
		}
		writeScratchFile(name+".glb", glb.Encode(terrain))
		objects := []object{{"mesh": name + ".glb", "collider": "none"}, spinner}
		workloads = append(workloads, newBuiltInWorkload(fmt.Sprint(len(terrain.Indices)/3, " textured triangles"),
			writeLevelFile(name, object{"position": []int{0, 30, 60}, "lookAt": []int{0, 0, 0}}, objects)))
	}
	return workloads
}

func benchSoftwareScenes() {
	printHeading("Scene", "Size", "SEQUA", "MuJoCo, coarse", "Ratio", "debug", "Largest process")
	printRows := func(w workload, dump string, target float64, isComparedWithDebug bool) {
		peerRates := measureMuJoCoRates(dump, allSizes, "color")
		for index, imageSize := range allSizes {
			actual, run := w.measureFrameRate(imageSize)
			debugCell := ""
			if isComparedWithDebug {
				debugRate, _ := w.measureFrameRate(imageSize, "--render", adapters.Debug)
				debugCell = formatWithTarget(formatRate(debugRate), "slower", debugRate <= actual)
			}
			printRow(w.name, imageSize.String(), formatRate(actual), formatRate(peerRates[index]),
				formatRatio(actual/peerRates[index], target), debugCell, fmt.Sprint(run.peakMB, " MB"))
		}
	}
	for _, w := range []workload{demo, newCloseUpWorkload(60)} {
		printRows(w, w.dumpScenes(1), 3, false)
	}
	for _, w := range []workload{newTransparentWorkload(2000), newChurnWorkload(2000), newTownWorkload(20_000)} {
		printRows(w, w.dumpScenes(1), 4, true)
	}
	for _, c := range []struct {
		count  int
		target float64
	}{{100, 4}, {1000, 8}, {10_000, 15}, {100_000, 25}} {
		printRows(newSwarmWorkload(c.count), newSwarmWorkload(c.count).dumpScenes(1), c.target, false)
	}
	for _, w := range listMeshWorkloads() {
		printRows(w, w.dumpMeshScene(), 4, false)
	}
	empty := newBuiltInWorkload("", writeLevelFile("empty", object{},
		[]object{{"primitive": "box", "position": []int{0, 0, 99}, "spin": spinning}}))
	for _, imageSize := range allSizes {
		rate, _ := empty.measureFrameRate(imageSize)
		printRow("The limit: an empty frame", imageSize.String(), formatRate(rate), "", "", "", "")
	}
	fmt.Println()
}

func benchSoftwareBuffers() {
	printHeading("Scene", "Buffer", "Size", "SEQUA", "MuJoCo, coarse", "Ratio")
	for _, w := range []workload{demo, newCloseUpWorkload(60)} {
		dump := w.dumpScenes(1)
		for _, buffer := range [][2]string{{"depth", "depth"}, {"instance", "segmentation"}} {
			for index, peerRate := range measureMuJoCoRates(dump, allSizes, buffer[1]) {
				actual, _ := w.measureFrameRate(allSizes[index], "--buffer", buffer[0])
				printRow(w.name, buffer[0], allSizes[index].String(), formatRate(actual), formatRate(peerRate),
					formatRatio(actual/peerRate, 5))
			}
		}
	}
	fmt.Println()
}

func benchSoftwareOutputs() {
	printHeading("Scene", "Output", "Size", "SEQUA", "MuJoCo, coarse", "Ratio", "Encoder alone", "Share of that")
	for index, tickCount := range []int{600, 180, 90} {
		printOutputRows(demo, allSizes[index], tickCount)
	}
	fmt.Println()
}

func benchSoftwareStart() {
	printHeading("Start to the first PNG", "SEQUA", "Python with MuJoCo", "Ratio")
	dump, path := demo.dumpScenes(1), filepath.Join(scratchDirectory, "first.png")
	for _, imageSize := range allSizes {
		actual := computeMedian(5, func(int) time.Duration { return demo.runCapture(imageSize, 1, path).duration })
		peer := computeMedian(3, func(int) time.Duration {
			return runMuJoCo(dump, imageSize, coarse, "first", path).duration
		})
		printRow(imageSize.String(), formatMilliseconds(actual), formatMilliseconds(peer),
			formatRatio(peer.Seconds()/actual.Seconds(), 5))
	}
}

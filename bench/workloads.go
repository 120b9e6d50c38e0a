package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/protocol/studio"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// workload is a game's program and what it plays.
type workload struct {
	name, program string
	source        []string
}

func (w workload) startCore(flags ...string) *studio.CoreProcess {
	return testkit.Must(studio.StartCore(context.Background(), w.program,
		slices.Concat(w.source, flags, []string{"--no-record"})...))
}

// A section may change what it measures, and for how long.
var (
	measuredAdapter  = adapters.Debug
	measuredDuration = 2 * time.Second
)

func (w workload) runCapture(imageSize size, ticks int, output string, flags ...string) programResult {
	if !slices.Contains(flags, "--render") {
		flags = append([]string{"--render", measuredAdapter}, flags...)
	}
	return measureProgram(w.program, slices.Concat([]string{"capture", "--ticks", fmt.Sprint(ticks), "--output",
		output}, w.source, imageSize.formatFlags(), flags)...)
}

// measureFrameRate captures for about measuredDuration.
func (w workload) measureFrameRate(imageSize size, flags ...string) (float64, programResult) {
	estimate := parseCaptureRate(w.runCapture(imageSize, 12, "null", flags...))
	run := w.runCapture(imageSize, max(int(measuredDuration.Seconds()*estimate), 20), "null", flags...)
	return parseCaptureRate(run), run
}

// parseCaptureRate returns the frames a second that capture prints, which leave out start-up.
func parseCaptureRate(run programResult) float64 { return run.parseNumber(`([\d.]+) a second`) }

func newBuiltInWorkload(name string, source ...string) workload {
	return workload{name, coreProgram, source}
}

func newSwarmWorkload(count int) workload {
	name := fmt.Sprint("swarm:", count)
	return newBuiltInWorkload(name, name)
}

var demo = newBuiltInWorkload("demo", "demo", "--inputs", "core/stage/demo.inputs.jsonl")

var buildChurnProgram = sync.OnceValue(func() string {
	program := filepath.Join(scratchDirectory, "churn")
	measureProgram("go", "build", "-o", program, "./bench/churn")
	return program
})

type object = testkit.JSON

func writeLevelFile(name string, camera object, objects []object) string {
	return writeScratchFile(name+".json",
		testkit.Must(json.Marshal(object{"sequaScene": 1, "camera": camera, "objects": objects})))
}

func generateObject(random testkit.Random, i int, position geom.Vec3, minSize, maxSize, alpha float32) object {
	color := random.Vec(0.05, 1)
	return object{
		"primitive": []string{"box", "sphere", "capsule"}[i%3], "position": position.Array(),
		"rotation": random.Rotation().Array(),
		"size":     random.Vec(minSize, maxSize).Array(), "color": []float32{color.X, color.Y, color.Z, alpha},
		"semanticClass": i % 9,
	}
}

var spinning = object{"degPerSecond": 40}

// newCloseUpWorkload is large shapes that overlap, filling the image several times over.
func newCloseUpWorkload(count int) workload {
	random, objects := testkit.NewRandom(1), []object{}
	for i := range count {
		objects = append(objects, generateObject(random, i, random.Vec(-1, 1).Mul(geom.V(5, 3, 3)), 1.5, 4, 1))
		objects[i]["spin"] = spinning
	}
	return newBuiltInWorkload(fmt.Sprint(count, " large shapes, close up"),
		writeLevelFile("close", object{"position": []int{0, 0, 8}}, objects))
}

// newTownWorkload is a static level with ten movers, one of which the camera follows.
func newTownWorkload(count int) workload {
	random, halfExtent := testkit.NewRandom(2), float32(1.5*math.Sqrt(float64(count)))
	objects := []object{{"primitive": "plane", "size": []float32{2 * halfExtent, 0, 2 * halfExtent}}}
	for i := range count - 1 {
		objects = append(objects, generateObject(random, i,
			random.Vec(-1, 1).Mul(geom.V(halfExtent, 0, halfExtent)).Add(geom.V(0, 0.6, 0)), 0.5, 2, 1))
	}
	for i := 1; i <= 10; i++ {
		objects[i]["name"], objects[i]["position"] = fmt.Sprint("mover-", i), []int{2 * (i - 1), 3, 0}
		objects[i]["move"] = object{"to": []int{2 * i, 3, -20}, "seconds": 4}
	}
	return newBuiltInWorkload(fmt.Sprint(count, " static objects, 10 movers"),
		writeLevelFile(fmt.Sprint("town", count), object{"position": []int{0, 12, 16}, "follow": "mover-1"}, objects))
}

func newTransparentWorkload(count int) workload {
	random, objects := testkit.NewRandom(3), []object{}
	for i := range count {
		objects = append(objects, generateObject(random, i, random.Vec(-1, 1).Mul(geom.V(14, 7, 8)), 0.3, 1, 0.5))
		objects[i]["spin"] = spinning
	}
	return newBuiltInWorkload(fmt.Sprint(count, " transparent objects"),
		writeLevelFile("transparent", object{"position": []int{0, 0, 24}}, objects))
}

func newChurnWorkload(count int) workload {
	level := writeLevelFile("churn", object{}, []object{
		{"primitive": "plane", "size": []int{26, 0, 26}, "props": object{"count": count}},
	})
	return workload{fmt.Sprint(count, " objects, 5% replaced each tick"), buildChurnProgram(), []string{level}}
}

package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// The cell counts per side of terrains with about 10,000, 100,000 and a million triangles.
const smallTerrain, mediumTerrain, largeTerrain = 71, 224, 708

// The player starts on the ground, so that the first tick builds the bounding volume hierarchy.
const terrainLevel = `{"sequaScene": 1, "objects": [
	{"primitive": "capsule", "position": [0, 1, 0], "player": true}, {"mesh": "terrain.glb"}]}`

func benchCollision() {
	// The start comes first, because a child's peak memory starts at its parent's.
	benchMeshLevelStart()
	benchMeshTicks()
	benchNear()
	benchDemoVerify()
	fmt.Println()
	printHeading("Triangles", "Rays a second", "MuJoCo's `mj_multiRay`", "Ratio", "Hits within 1 mm")
	for _, cellCount := range []int{smallTerrain, mediumTerrain} {
		benchRays(cellCount)
	}
}

func benchDemoVerify() {
	const tickCount = 20 * minute
	path := recordKeyboardRun(tickCount)
	start := readRusageTime(syscall.RUSAGE_CHILDREN)
	measureCore("verify", path)
	speed := float64(tickCount) / sim.TicksPerSecond / (readRusageTime(syscall.RUSAGE_CHILDREN) - start).Seconds()
	printRow("`verify` on the demo, times real time", "",
		formatWithTarget(fmt.Sprintf("%.0fx", speed), "2,000x", speed >= 2000))
}

func encodeTerrain(cellCount int, cellSize float32) terrainFile {
	return glb.Encode(glb.NewTerrain("Terrain", cellCount, cellSize, 2))
}

// terrainFile is the only file of a level.
type terrainFile []byte

func (f terrainFile) ReadFile(string, int64) ([]byte, error) { return f, nil }

func benchMeshLevelStart() {
	writeScratchFile("terrain.glb", encodeTerrain(largeTerrain, 1))
	path := writeScratchFile("terrain.json", []byte(terrainLevel))
	start := measureCore("run", path, "--ticks", "2", "--listen", "127.0.0.1:0")
	printHeading("Measurement", "Baseline", "Result")
	printRow("Start on a million triangles", "",
		formatWithTarget(formatMilliseconds(start.duration), "2 s", start.duration < 2*time.Second))
	printRow("Its memory", "", formatWithTarget(fmt.Sprint(start.peakMB, " MB"), "500 MB", start.peakMB < 500))
}

func readRusageTime(who int) time.Duration {
	var usage syscall.Rusage
	testkit.Check(syscall.Getrusage(who, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measureMinCPUTime returns the least CPU time of count calls of operation.
func measureMinCPUTime(count int, operation func()) time.Duration {
	runtime.GC()
	best := time.Hour
	for range count {
		start := readRusageTime(syscall.RUSAGE_SELF)
		operation()
		best = min(best, readRusageTime(syscall.RUSAGE_SELF)-start)
	}
	return best
}

// measureTerrainTick returns the mean duration of a tick in which the player runs in a circle, and jumps once a lap.
func measureTerrainTick(cellCount int, cellSize float32) time.Duration {
	const ticksPerLap = 240
	played := testkit.Must(level.Load("terrain.json", []byte(terrainLevel), encodeTerrain(cellCount, cellSize)))
	run := testkit.Must(sim.New(sim.Setup{Game: &stage.Game{}, Level: played}))
	runLap := func() {
		for tick := range ticksPerLap {
			sin, cos := geom.SinCos(geom.Radians(360 * float64(tick) / ticksPerLap))
			held := sim.Input{MoveX: int16(sin * sim.MaxAxis), MoveY: int16(cos * sim.MaxAxis), Buttons: sim.Run}
			if tick == 0 {
				held.Buttons |= sim.Jump
			}
			testkit.Must(run.Step(sim.Entry{Inputs: input.Players{held}}))
		}
	}
	runLap()
	return measureMinCPUTime(50, runLap) / ticksPerLap
}

func benchMeshTicks() {
	baseline := measureTerrainTick(smallTerrain, 1)
	wide, dense := measureTerrainTick(largeTerrain, 1), measureTerrainTick(largeTerrain, 0.1)
	printRow("A tick on a million triangles of 1 m", fmt.Sprint(baseline, " on 10,000"),
		formatWithTarget(wide.String(), "twice that", wide <= 2*baseline))
	printRow("A tick on a million triangles of 0.1 m", fmt.Sprint(baseline, " on 10,000 of 1 m"),
		formatWithTarget(dense.String(), "twice that", dense <= 2*baseline))
}

// latticeGame is a lattice of 5 mm boxes, each of which calls Near at every tick.
type latticeGame struct {
	count     int
	ids, near []scene.ID
}

func (*latticeGame) Name() string { return "lattice" }

func (g *latticeGame) Start(w *sim.World) error {
	for i := range g.count {
		position := geom.V(float32(i%22), float32(i/22%22), float32(i/22/22)).Scale(0.01)
		g.ids = append(g.ids, w.Spawn("", scene.At(position), scene.Visual{Size: geom.V(1, 1, 1).Scale(0.005)}))
	}
	return nil
}

func (g *latticeGame) Step(w *sim.World) {
	for _, id := range g.ids {
		bounds, _ := w.Bounds(id)
		g.near = w.Near(g.near[:0], bounds)
	}
}

func benchNear() {
	measureTick := func(count int) time.Duration {
		run := testkit.Must(sim.New(sim.Setup{Game: &latticeGame{count: count}, Level: level.Empty()}))
		return measureMinCPUTime(30, func() { testkit.Must(run.Step(sim.Entry{})) })
	}
	few, many := measureTick(1000), measureTick(10000)
	printRow("A tick in which 10,000 boxes call `Near`", formatMilliseconds(few)+" for 1,000",
		formatWithTarget(formatMilliseconds(many), "about 10 times that", many <= 12*few))
}

func benchRays(cellCount int) {
	const rayCount = 20000
	terrain, random := glb.NewTerrain("Terrain", cellCount, 1, 2), testkit.NewRandom(1)
	var vertices []geom.Vec3
	for _, position := range terrain.Positions {
		vertices = append(vertices, geom.VecOf(position))
	}
	var space collision.Space[uint64]
	mesh := testkit.Must(collision.NewMesh(vertices, terrain.Indices))
	space.Set(1, 1, collision.At(geom.Vec3{}), []collision.Part{collision.NewPart(mesh.Shape())})
	origin := geom.V(0.3, 10, 0.2)
	rays := []geom.Vec3{origin}
	for range rayCount {
		rays = append(rays, random.Vec(-0.5, 0.5).Mul(geom.V(1, 0, 1)).Scale(float32(cellCount)).Sub(origin).Unit())
	}
	distances := make([]float32, rayCount)
	rate := rayCount / measureMinCPUTime(5, func() {
		for i, direction := range rays[1:] {
			hit, _ := space.CastRay(origin, direction, 1e9, collision.Filter[uint64]{})
			distances[i] = hit.Distance
		}
	}).Seconds()

	writeArray := func(name string, values any) string {
		return writeScratchFile(name, testkit.Must(binary.Append(nil, binary.LittleEndian, values)))
	}
	distancesPath, peerDistances := writeScratchFile("distances", nil), make([]float32, rayCount)
	peerRate := measureProgram(os.Getenv("SEQUA_BENCH_PYTHON"), "bench/peers/mujoco_rays.py",
		writeArray("vertices", vertices),
		writeArray("indices", terrain.Indices), writeArray("rays", rays), distancesPath).parseNumber(`rate (\d+)`)
	testkit.Must(binary.Decode(testkit.Must(os.ReadFile(distancesPath)), binary.LittleEndian, peerDistances))
	matchCount := 0
	for i, distance := range distances {
		if geom.Abs(distance-peerDistances[i]) < 1e-3 {
			matchCount++
		}
	}
	printRow(fmt.Sprint(len(terrain.Indices)/3), fmt.Sprintf("%.0f", rate), fmt.Sprintf("%.0f", peerRate),
		formatRatio(rate/peerRate, 2),
		fmt.Sprintf("%d of %d", matchCount, rayCount))
}

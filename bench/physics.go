package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

const physicsStepCount = 300

// physicsScene is what peers/physics/step_time.js reads.
type physicsScene struct {
	name     string
	Objects  []physicsObject `json:"objects"`
	Vertices [][3]float32    `json:"vertices"`
	Indices  []uint32        `json:"indices"`
}

// physicsObject is also an object of a scene file.
type physicsObject struct {
	Primitive string     `json:"primitive"`
	Size      [3]float32 `json:"size"`
	Position  [3]float32 `json:"position"`
	IsBody    bool       `json:"body"`
}

type physicsResult struct{ StepMs, CPUMs, MeanHeight float64 }

func (s *physicsScene) addBox(size, position geom.Vec3, isBody bool) {
	s.Objects = append(s.Objects, physicsObject{"box", size.Array(), position.Array(), isBody})
}

// addMixedBodies adds layers of side² bodies, which are offset so that no two are stacked exactly.
func (s *physicsScene) addMixedBodies(count, side int, spacing float32) {
	shapes := []physicsObject{
		{Primitive: "box", Size: [3]float32{1, 1, 1}}, {Primitive: "sphere", Size: [3]float32{1, 1, 1}},
		{Primitive: "capsule", Size: [3]float32{0.7, 1.4, 0.7}},
	}
	for i := range count {
		cell := geom.V(float32(i%side-side/2), 0, float32(i/side%side-side/2)).Scale(spacing)
		offset := geom.V(0.02*float32(i*7%11), 1.5*float32(2+i/(side*side)), 0.02*float32(i*5%13))
		object := shapes[i%len(shapes)]
		object.Position, object.IsBody = cell.Add(offset).Array(), true
		s.Objects = append(s.Objects, object)
	}
}

func newFloorScene(name string) *physicsScene {
	s := &physicsScene{name: name}
	s.addBox(geom.V(500, 2, 500), geom.V(0, -1, 0), false)
	return s
}

func listPhysicsScenes() []*physicsScene {
	pile, pyramid := newFloorScene("Pile of 1,000 mixed bodies"), newFloorScene("Pyramid of 20 rows")
	for _, offset := range []float32{-8, 8} {
		pile.addBox(geom.V(1, 40, 16), geom.V(offset, 20, 0), false)
		pile.addBox(geom.V(16, 40, 1), geom.V(0, 20, offset), false)
	}
	pile.addMixedBodies(1000, 10, 1.25)
	for row := range 20 {
		for column := range 20 - row {
			pyramid.addBox(geom.V(1, 1, 1), geom.V(float32(column)+float32(row)/2, float32(row)+0.5, 0), true)
		}
	}
	terrain := glb.NewTerrain("terrain", 100, 1, 1)
	mesh := &physicsScene{name: "1,000 bodies on 20,000 triangles"}
	mesh.Vertices, mesh.Indices = terrain.Positions, terrain.Indices
	mesh.addMixedBodies(1000, 32, 2)
	return []*physicsScene{pile, pyramid, mesh}
}

func (s *physicsScene) createWorld(workerCount int) *physics.World {
	space := new(collision.Space[scene.ID])
	world := physics.NewWorld(geom.V(0, -9.81, 0), &physics.Workspace{Space: space, WorkerCount: workerCount})
	if s.Indices != nil {
		var vertices []geom.Vec3
		for _, vertex := range s.Vertices {
			vertices = append(vertices, geom.VecOf(vertex))
		}
		mesh := testkit.Must(collision.NewMesh(vertices, s.Indices)).Shape()
		space.Set(scene.FirstSpawnedID, 1, collision.At(geom.Vec3{}), []collision.Part{collision.NewPart(mesh)})
		space.CastRay(geom.V(0, 9, 0), geom.V(0, -1, 0), 99, sim.Filter{}) // builds the hierarchy, as the peers do
	}
	for i, object := range s.Objects {
		id, half := scene.ID(i+1), geom.VecOf(object.Size).Scale(0.5)
		shape := collision.Box(half)
		if object.Primitive != "box" {
			shape = collision.Capsule(half.X, half.Y-half.X)
		}
		space.Set(id, 1, collision.At(geom.VecOf(object.Position)), []collision.Part{collision.NewPart(shape)})
		if object.IsBody {
			testkit.Check(world.AddBody(id, physics.DefaultSettings()))
		}
	}
	return world
}

// measureSteps reports the second of two runs, as the peers do.
func (s *physicsScene) measureSteps(workerCount int) (result physicsResult) {
	for range 2 {
		world := s.createWorld(workerCount)
		start, startCPU := time.Now(), readRusageTime(syscall.RUSAGE_SELF)
		for range physicsStepCount {
			world.Step()
		}
		result.StepMs = time.Since(start).Seconds() * 1000 / physicsStepCount
		result.CPUMs = (readRusageTime(syscall.RUSAGE_SELF) - startCPU).Seconds() * 1000 / physicsStepCount
		var heightSum, bodyCount float64
		for i := range s.Objects {
			if state, isBody := world.Body(scene.ID(i + 1)); isBody {
				heightSum, bodyCount = heightSum+float64(state.Position.Y), bodyCount+1
			}
		}
		result.MeanHeight = heightSum / bodyCount
	}
	return result
}

// installPhysicsPeers returns the path of the peers' script, beside their packages.
func installPhysicsPeers() string {
	directory := filepath.Join("build", "physics-peers")
	testkit.Check(os.MkdirAll(directory, 0o755))
	for _, name := range []string{"package.json", "step_time.js"} {
		contents := testkit.Must(os.ReadFile(filepath.Join("bench", "peers", "physics", name)))
		testkit.Check(os.WriteFile(filepath.Join(directory, name), contents, 0o600))
	}
	install := exec.Command("npm", "install", "--silent", "--no-audit", "--prefer-offline")
	install.Dir, install.Stderr = directory, os.Stderr
	testkit.Check(install.Run())
	return filepath.Join(directory, "step_time.js")
}

func (s *physicsScene) measurePeer(scriptPath, engine string) (result physicsResult) {
	scenePath := writeScratchFile("physics.json", testkit.Must(json.Marshal(s)))
	command := exec.Command("node", scriptPath, engine, scenePath, fmt.Sprint(physicsStepCount))
	command.Stderr = os.Stderr
	testkit.Check(json.Unmarshal(testkit.Must(command.Output()), &result))
	return result
}

// idleGame leaves everything to the engine.
type idleGame struct{}

func (*idleGame) Name() string           { return "idle" }
func (*idleGame) Start(*sim.World) error { return nil }
func (*idleGame) Step(*sim.World)        {}

// measureTickWithSleepingBodies returns the microseconds of a whole tick in which one ball rolls beside sleeping boxes.
func measureTickWithSleepingBodies(count int) float64 {
	const tickCount = 20_000
	s := newFloorScene("")
	for i := range count {
		s.addBox(geom.V(1, 1, 1), geom.V(float32(2*(i%100)), 0.5, float32(2*(i/100))), true)
	}
	s.Objects = append(s.Objects, physicsObject{"sphere", [3]float32{1, 1, 1}, [3]float32{0, 0.5, -3}, true})
	text := testkit.Must(json.Marshal(map[string]any{"sequaScene": 1, "objects": s.Objects}))
	run := testkit.Must(sim.New(sim.Setup{Game: new(idleGame), Level: testkit.Must(level.Parse("sleep.json", text))}))
	run.World().SetVelocity(scene.ID(len(s.Objects)), geom.V(0.5, 0, 0))
	for range 60 {
		testkit.Must(run.Step(sim.Entry{}))
	}
	start := time.Now()
	for range tickCount {
		testkit.Must(run.Step(sim.Entry{}))
	}
	return time.Since(start).Seconds() * 1e6 / tickCount
}

func benchPhysics() {
	scriptPath := installPhysicsPeers()
	fmt.Printf("Milliseconds per step, over the first %d. The peers run as WebAssembly on one thread.\n\n",
		physicsStepCount)
	printHeading("Scene", "SEQUA, 2 cores", "SEQUA, 1 thread", "Rapier", "Jolt", "Over the faster peer, 2 cores",
		"1 thread, by CPU time", "Final mean height in m: SEQUA, Rapier, Jolt")
	for _, s := range listPhysicsScenes() {
		parallel, serial := s.measureSteps(2), s.measureSteps(1)
		rapier, jolt := s.measurePeer(scriptPath, "rapier"), s.measurePeer(scriptPath, "jolt")
		formatTime := func(result physicsResult) string { return fmt.Sprintf("%.3f", result.StepMs) }
		printRow(s.name, formatTime(parallel), formatTime(serial), formatTime(rapier), formatTime(jolt),
			formatRatio(min(rapier.StepMs, jolt.StepMs)/parallel.StepMs, 2),
			fmt.Sprintf("%.1fx", min(rapier.CPUMs, jolt.CPUMs)/serial.CPUMs),
			fmt.Sprintf("%.2f, %.2f, %.2f", serial.MeanHeight, rapier.MeanHeight, jolt.MeanHeight))
	}
	fmt.Println()
	printHeading("A tick with one awake body", "100 sleeping", "10,000 sleeping", "Ratio")
	few, many := measureTickWithSleepingBodies(100), measureTickWithSleepingBodies(10_000)
	printRow("Microseconds", fmt.Sprintf("%.2f", few), fmt.Sprintf("%.2f", many),
		formatWithTarget(fmt.Sprintf("%.2fx", many/few), "at most 2x", many <= 2*few))
}

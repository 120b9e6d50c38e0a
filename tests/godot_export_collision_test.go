package tests

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

const (
	rayCount     = 10_000
	rayLength    = 60
	rayTolerance = 0.01
)

// worldProbe is the built-in game, which also passes its World to onStep.
type worldProbe struct {
	stage.Game
	onStep func(*sim.World) `sim:"-"`
}

func (p *worldProbe) Step(w *sim.World) {
	p.Game.Step(w)
	p.onStep(w)
}

// directoryFiles reads a level's files from a directory.
type directoryFiles string

func (d directoryFiles) ReadFile(path string, _ int64) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(d), path))
}

// rayCounts counts rays, and those on which the Core and Godot agree.
type rayCounts struct{ total, matched int }

// generateRays returns origins and directions. Each ray starts anywhere in the level, no lower than its lowest object,
// and aims within 2 m of a random object, so that most rays hit.
func generateRays(exported *level.Level) (rays [][6]float32) {
	random := rand.New(rand.NewPCG(1, 2))
	generatePoint := func(lower, upper geom.Vec3) geom.Vec3 {
		size := upper.Sub(lower)
		return lower.Add(geom.V(size.X*random.Float32(), size.Y*random.Float32(), size.Z*random.Float32()))
	}
	lower, upper := exported.Objects[0].Position, exported.Objects[0].Position
	for _, object := range exported.Objects {
		position := object.Position
		lower = geom.V(min(lower.X, position.X), min(lower.Y, position.Y), min(lower.Z, position.Z))
		upper = geom.V(max(upper.X, position.X), max(upper.Y, position.Y), max(upper.Z, position.Z))
	}
	for range rayCount {
		origin := generatePoint(lower.Sub(geom.V(4, 0, 4)), upper.Add(geom.V(4, 4, 4)))
		center := exported.Objects[random.IntN(len(exported.Objects))].Position
		direction := center.Add(generatePoint(geom.V(-2, -2, -2), geom.V(2, 2, 2))).Sub(origin).Unit()
		rays = append(rays, [6]float32{origin.X, origin.Y, origin.Z, direction.X, direction.Y, direction.Z})
	}
	return rays
}

// compareRays casts the same rays at tick in level.json and in Godot's scene. It returns the counts for each object
// that the Core hits, with its misses under "".
func (u *user) compareRays(scene string, tick uint64) map[string]rayCounts {
	exported := Must(level.Load("level.json", u.readFile("level.json"), directoryFiles(u.dir)))
	rays := generateRays(exported)
	u.writeFile("rays.json", string(Must(json.Marshal(JSON{
		"rays": rays, "length": rayLength, "seconds": float64(tick) / sim.TicksPerSecond,
		"player": exported.Object(exported.Player).Name,
	}))))
	args := strings.Fields("--headless --path project -s cast_rays.gd -- res://" + scene)
	u.startProgram(godot, append(args, u.resolvePath("rays.json"), u.resolvePath("hits.json"))...).expectExit(0)
	var expectedDistances []float64
	Check(json.Unmarshal(u.readFile("hits.json"), &expectedDistances))

	countsByName := map[string]rayCounts{}
	probe := &worldProbe{onStep: func(w *sim.World) {
		if w.Tick() != tick {
			return
		}
		for i, ray := range rays {
			origin, direction := geom.V(ray[0], ray[1], ray[2]), geom.V(ray[3], ray[4], ray[5])
			hit, isHit := w.CastRay(origin, direction, rayLength, sim.Filter{Layers: sim.LayerSolid})
			name, distance := "", -1.0
			if isHit {
				name, distance = exported.Object(hit.ID).Name, float64(hit.Distance)
			}
			counts := countsByName[name]
			counts.total++
			if math.Abs(distance-expectedDistances[i]) <= rayTolerance {
				counts.matched++
			}
			countsByName[name] = counts
		}
	}}
	run := Must(sim.New(sim.Setup{Game: probe, Level: exported}))
	for range tick {
		Must(run.Step(sim.Entry{}))
	}
	return countsByName
}

// colliders.tscn has every collider kind, nested, instanced, scaled, sheared, mirrored and animated. Its height map
// cannot be seen from below, where Godot's rays pass through and the Core's do not.
func TestExportedCollidersAgreeWithGodotPhysics(t *testing.T) {
	u := newExportUser(t)
	u.exportLevel("colliders.tscn", u.resolvePath("level.json")).expectExit(0)
	// By this tick the lift has looped, the windmill has reversed, and the cart is midway.
	const tick = 147
	countsByName := u.compareRays("colliders.tscn", tick)

	matchedCount := 0
	for name, counts := range countsByName {
		matchedCount += counts.matched
		// A fault in one small collider would fit within the overall tolerance.
		if counts.matched*100 < counts.total*90 {
			t.Errorf("%q: %d of %d rays agree, expected 90%%", name, counts.matched, counts.total)
		}
	}
	t.Logf("%d of %d rays agree: %v", matchedCount, rayCount, countsByName)
	if matchedCount*1000 < rayCount*995 {
		t.Errorf("%d of %d rays agree, expected 99.5%%", matchedCount, rayCount)
	}
	for name := range strings.FieldsSeq(`Guard Boundary Floor Box Sphere Capsule Cylinder Convex Concave HeightMap
		Polygon Grid/-1_0_0 Grid/0_0_0 Grid/1_0_0 Grid/0_1_-1 Csg CsgBox Stretched/Sheared Stretched/Ellipsoid
		Stretched/Capsule Stretched/ShearedSphere Stretched/Uneven Mirror/Crate Mirror/Group/Detached Hidden Lift
		Windmill/Sail Cart`) {
		if countsByName[name].total < 20 {
			t.Errorf("%s: hit count = %d, expected at least 20", name, countsByName[name].total)
		}
	}
}

func TestExportedLevelPlaysVerifiesAndIsCaptured(t *testing.T) {
	u := newExportUser(t)
	u.exportLevel("colliders.tscn", u.resolvePath("level.json")).
		expectExit(0, "(1): Ghost", "(1): EnemySensor", "no geometry: billboard (2), CPUParticles3D (2)")
	u.exportLevel("colliders.tscn", "level.json").expectExit(0)
	for _, file := range []string{"level.json", "level.glb"} {
		if !bytes.Equal(u.readFile(file), u.readFile("project/"+file)) {
			t.Errorf("%s differs between two exports, expected the same bytes", file)
		}
	}
	exported := u.readExportedLevel("level.json")
	firstMesh, secondMesh := exported.findObject("Coin")["mesh"], exported.findObject("Coin2")["mesh"]
	if firstMesh != "level.glb#coin" || secondMesh != firstMesh {
		t.Errorf("coin meshes = %v and %v, expected level.glb#coin for both", firstMesh, secondMesh)
	}

	// The way to the gate leads through a body on another layer, a disabled shape, and art.
	inputs := u.writeFile("walk.jsonl", `{"tick": 30, "moveY": 32767}`+"\n"+`{"tick": 150}`)
	u.startCommand("sequa-core capture level.json --record run.sequa --from 170 --ticks 1 -o frame.png"+small,
		"--inputs", inputs, "--adapter-options", `{"unlit": true, "background": [0, 0, 0]}`).expectExit(0)
	output := u.startCommand("sequa-core info run.sequa").expectExit(0, "pickup ×2")
	if strings.Contains(output, "died") {
		t.Errorf("info =\n%s\nexpected no death", output)
	}
	u.startCommand("sequa-core expect run.sequa enter:Gate").expectExit(0)
	u.startCommand("sequa-core verify run.sequa").expectExit(0)

	frame := u.readImage("frame.png")
	pixelCounts := map[[3]int]int{}
	for y := range frame.Bounds().Dy() {
		for x := range frame.Bounds().Dx() {
			pixelCounts[rgbAt(frame, x, y)]++
		}
	}
	// The camera has followed the red player along the floor, whose texture is blue and green.
	player := rgbAt(frame, frame.Bounds().Dx()/2, frame.Bounds().Dy()*11/20)
	blueCount, greenCount := pixelCounts[[3]int{0, 0, 255}], pixelCounts[[3]int{0, 255, 0}]
	if player != [3]int{255, 0, 0} || blueCount < 50 || greenCount < 50 {
		t.Errorf("center pixel = %v with %d blue and %d green pixels, expected red with at least 50 of each",
			player, blueCount, greenCount)
	}
}

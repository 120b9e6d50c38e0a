package software

import (
	"math"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
)

func generateField(count int) (scene.Camera, []scene.Object) {
	side := float32(math.Sqrt(float64(count)))
	objects := generatePrimitives(testkit.NewRandom(1), count, geom.V(side/2, 0.5, side/2), 0.4, 0.7)
	floor := newObject(scene.Plane, geom.V(0, -1, 0), geom.V(side, 0, side), scene.RGB(0.5, 0.5, 0.5))
	return scene.LookAt(geom.V(0, 0.75*side, 0.75*side), geom.Vec3{}), append(objects, floor)
}

// BenchmarkFrame draws 1280x720 on one thread. The scene "empty" is the cost of filling the frame once.
func BenchmarkFrame(b *testing.B) {
	generateTerrain := func(cellCount int) func(*fixture) (scene.Camera, []scene.Object) {
		return func(f *fixture) (scene.Camera, []scene.Object) {
			terrain := newTerrain(cellCount, 700, 0.5)
			terrain.Material.Texture = f.loadNoiseTexture(256, 256, true)
			return scene.LookAt(geom.V(0, 12, 16), geom.Vec3{}), []scene.Object{f.loadMesh(terrain)}
		}
	}
	for _, c := range []struct {
		name     string
		generate func(*fixture) (scene.Camera, []scene.Object)
	}{
		{"empty", func(*fixture) (scene.Camera, []scene.Object) { return scene.DefaultCamera(), nil }},
		{"closeUp", func(*fixture) (scene.Camera, []scene.Object) {
			objects := generatePrimitives(testkit.NewRandom(1), 60, geom.V(5, 3, 3), 1.5, 4)
			return scene.LookAt(geom.V(0, 0, 8), geom.Vec3{}), objects
		}},
		{"objects100", func(*fixture) (scene.Camera, []scene.Object) { return generateField(100) }},
		{"objects100000", func(*fixture) (scene.Camera, []scene.Object) { return generateField(100_000) }},
		{"transparent", func(*fixture) (scene.Camera, []scene.Object) {
			objects := generatePrimitives(testkit.NewRandom(1), 2000, geom.V(14, 7, 8), 0.3, 1)
			for index := range objects {
				objects[index].Color.A = 0.5
			}
			return scene.LookAt(geom.V(0, 0, 24), geom.Vec3{}), objects
		}},
		{"textured100000", generateTerrain(224)},
		{"textured1000000", generateTerrain(708)},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := startAdapter(b, `{"threads": 1}`, 1280, 720)
			camera, objects := c.generate(f)
			f.replaceScene(camera, objects...)
			testkit.Must(f.Read(adapter.Color))
			for b.Loop() {
				testkit.Check(f.Apply(nil))
				testkit.Must(f.Read(adapter.Color))
			}
		})
	}
}

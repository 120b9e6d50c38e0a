package physics

import (
	"math"
	"testing"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

const gravity = 9.81

var unitBox, unitSphere = collision.Box(geom.V(0.5, 0.5, 0.5)), collision.Sphere(0.5)

type fixture struct {
	*World
	space  collision.Space[scene.ID]
	lastID scene.ID
}

func requireValue[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(acceleration geom.Vec3) *fixture {
	f := new(fixture)
	f.World = NewWorld(acceleration, &Workspace{Space: &f.space})
	return f
}

// newFloorFixture has a floor at y = 0, which gravity meets as it would a slope of the given angle.
func newFloorFixture(slopeDegrees float64) *fixture {
	sin, cos := geom.SinCos(geom.Radians(slopeDegrees))
	f := newFixture(geom.V(sin, -cos, 0).Scale(gravity))
	f.addObstacle(collision.Box(geom.V(100, 1, 100)), geom.V(0, -1, 0))
	return f
}

func (f *fixture) addParts(transform collision.Transform, parts ...collision.Part) scene.ID {
	f.lastID++
	f.space.Set(f.lastID, 1, transform, parts)
	return f.lastID
}

func (f *fixture) addObstacle(shape collision.Shape, position geom.Vec3) scene.ID {
	return f.addParts(collision.At(position), collision.NewPart(shape))
}

func (f *fixture) makeDynamic(id scene.ID, configure func(*Settings)) scene.ID {
	settings := DefaultSettings()
	if configure != nil {
		configure(&settings)
	}
	return requireValue(id, f.AddBody(id, settings))
}

func (f *fixture) addBody(shape collision.Shape, position geom.Vec3, configure func(*Settings)) scene.ID {
	return f.makeDynamic(f.addObstacle(shape, position), configure)
}

func (f *fixture) runSteps(count int) {
	for range count {
		f.Step()
	}
}

func (f *fixture) getState(id scene.ID) BodyState {
	state, _ := f.Body(id)
	return state
}

func expectNear[T float32 | float64](t *testing.T, name string, actual T, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(actual)-expected) <= tolerance) {
		t.Errorf("%s = %v, expected %v ± %v", name, actual, expected, tolerance)
	}
}

func newTerrain(cellsPerSide int, amplitude float32) collision.Shape {
	var vertices []geom.Vec3
	var indices []uint32
	stride := uint32(cellsPerSide + 1)
	for i := range stride * stride {
		x, z := float64(int(i%stride)-cellsPerSide/2), float64(int(i/stride)-cellsPerSide/2)
		vertices = append(vertices, geom.V(float32(x), amplitude*geom.Sin(x/3)*geom.Cos(z/3), float32(z)))
		if i%stride != 0 && i >= stride {
			indices = append(indices, i, i-stride, i-stride-1, i, i-stride-1, i-1)
		}
	}
	return requireValue(collision.NewMesh(vertices, indices)).Shape()
}

func newBoxHull(half geom.Vec3) collision.Shape {
	var corners []geom.Vec3
	for i := range 8 {
		corners = append(corners, geom.V(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1)).Mul(half))
	}
	return requireValue(collision.NewHull(corners)).Shape()
}

// addGrid adds the shapes in turn, in layers of side² bodies that are offset from each other.
func (f *fixture) addGrid(count, side int, spacing float32, shapes ...collision.Shape) {
	for i := range count {
		cell := geom.V(float32(i%side-side/2), 0, float32(i/side%side-side/2)).Scale(spacing)
		offset := geom.V(float32(i*7%11), 0, float32(i*5%13)).Scale(0.02)
		f.addBody(shapes[i%len(shapes)], cell.Add(offset).Add(geom.V(0, float32(2+i/(side*side)), 0).Scale(1.5)), nil)
	}
}

var mixedShapes = []collision.Shape{unitBox, unitSphere, collision.Capsule(0.35, 0.35)}

func newPile(count, side int, shapes ...collision.Shape) *fixture {
	f, reach := newFloorFixture(0), float32(side)*0.7+1
	for _, sign := range []float32{-1, 1} {
		f.addObstacle(collision.Box(geom.V(0.5, 20, reach)), geom.V(sign*reach, 20, 0))
		f.addObstacle(collision.Box(geom.V(reach, 20, 0.5)), geom.V(0, 20, sign*reach))
	}
	f.addGrid(count, side, 1.25, shapes...)
	return f
}

func newPyramid(rowCount int) *fixture {
	f := newFloorFixture(0)
	for row := range rowCount {
		for column := range rowCount - row {
			f.addBody(unitBox, geom.V(float32(column)+float32(row)/2, float32(row)+0.5, 0), nil)
		}
	}
	return f
}

func BenchmarkStep(b *testing.B) {
	for name, create := range map[string]func() *fixture{
		"pile":    func() *fixture { return newPile(1000, 10, mixedShapes...) },
		"hulls":   func() *fixture { return newPile(300, 6, newBoxHull(geom.V(0.5, 0.4, 0.3))) },
		"pyramid": func() *fixture { return newPyramid(20) },
		"mesh": func() *fixture {
			f := newFixture(geom.V(0, -gravity, 0))
			f.addObstacle(newTerrain(100, 1), geom.Vec3{})
			f.addGrid(1000, 32, 2, mixedShapes...)
			return f
		},
	} {
		b.Run(name, func(b *testing.B) {
			const stepCount = 300
			for b.Loop() {
				create().runSteps(stepCount)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/stepCount/float64(b.N), "ms/step")
		})
	}
}

package physics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

func TestPyramidStandsAndSleeps(t *testing.T) {
	for staysAwake, stepCount := range map[bool]int{false: 3600, true: 900} {
		f := newPyramid(20)
		for range stepCount {
			if staysAwake {
				f.ApplyForce(f.lastID, geom.Vec3{}, geom.Vec3{})
			}
			f.Step()
		}
		if !staysAwake && f.AwakeCount() != 0 {
			t.Errorf("awake count = %d, expected 0", f.AwakeCount())
		}
		for id := scene.ID(2); id <= f.lastID && !t.Failed(); id++ {
			_, start, _ := f.space.Object(id)
			expectNear(t, fmt.Sprint("displacement of ", id),
				f.getState(id).Position.Sub(start.Position).Len(), 0, 0.03)
		}
	}
}

func TestBodiesSlideOverSeamsWithNoBump(t *testing.T) {
	floors := map[string]func(*fixture){
		"triangles": func(f *fixture) { f.addObstacle(newTerrain(60, 0), geom.Vec3{}) },
		"objects": func(f *fixture) {
			for i := range 60 * 12 {
				f.addObstacle(unitBox, geom.V(float32(i%60-30), -0.5, float32(i/60-3)))
			}
		},
	}
	shapes := append(slices.Clone(mixedShapes[:2]), newBoxHull(geom.V(0.7, 0.499, 0.7)))
	for name, addFloor := range floors {
		for index, shape := range shapes {
			for _, velocity := range []geom.Vec3{{X: 1}, {X: 7, Z: 1}, {X: 20}} {
				f := newFixture(geom.V(0, -gravity, 0))
				addFloor(f)
				id := f.addBody(shape, geom.V(-25, 0.5, 0.2),
					func(s *Settings) { s.Friction, s.Velocity = 0, velocity })
				var maxError float32
				for range 140 {
					f.Step()
					state := f.getState(id)
					maxError = max(maxError, state.Velocity.Sub(velocity).Len(), state.AngularVelocity.Len())
				}
				expectNear(t, fmt.Sprintf("%s, shape %d at %v: velocity error", name, index, velocity),
					maxError, 0, 0.02)
			}
		}
	}
}

func TestFastBodiesStopAtAThinWall(t *testing.T) {
	walls := []collision.Shape{collision.Box(geom.V(20, 0.01, 20)), newTerrain(40, 0), collision.Plane(20, 20)}
	shapes := []collision.Shape{collision.Sphere(0.02), unitSphere, collision.Box(geom.V(0.1, 0.1, 0.1))}
	for _, wall := range walls {
		for index, shape := range shapes {
			for trial := range 20 {
				f := newFixture(geom.Vec3{})
				f.addObstacle(wall, geom.Vec3{})
				id := f.addBody(shape, geom.V(0.3, 5+0.17*float32(trial), 0), func(s *Settings) {
					s.Velocity = geom.V(float32(trial%2*30), -200, 0)
				})
				for step := range 8 {
					f.Step()
					if y := f.getState(id).Position.Y; y < 0.01 {
						t.Fatalf("shape %d, trial %d: y = %v at step %d, expected above the wall",
							index, trial, y, step)
					}
				}
				if trial%2 == 0 {
					expectNear(t, "final speed", f.getState(id).Velocity.Len(), 0, 1)
				}
			}
		}
	}
}

func TestMassRatioOf100Holds(t *testing.T) {
	f := newFloorFixture(0)
	light := f.addBody(unitBox, geom.V(0, 0.5, 0), func(s *Settings) { s.Mass = 1 })
	heavy := f.addBody(unitBox, geom.V(0.1, 1.6, 0.1), func(s *Settings) { s.Mass = 100 })
	f.runSteps(600)
	expectNear(t, "displacement of the light box", f.getState(light).Position.Sub(geom.V(0, 0.5, 0)).Len(), 0, 0.005)
	expectNear(t, "error of the heavy box", f.getState(heavy).Position.Sub(geom.V(0.1, 1.5, 0.1)).Len(), 0, 0.01)
	expectNear(t, "awake count", float64(f.AwakeCount()), 0, 0)
}

func TestEveryShapeComesToRestOnEveryOther(t *testing.T) {
	shapes := append(slices.Clone(mixedShapes), newBoxHull(geom.V(0.5, 0.4, 0.3)),
		collision.Ellipsoid(geom.V(0.6, 0.3, 0.4)))
	random := rand.New(rand.NewPCG(1, 2))
	f := newPile(0, 4)
	f.addObstacle(newTerrain(10, 0.5), geom.V(0, 0.5, 0))
	first := f.lastID + 1
	for i := range 80 {
		transform := collision.At(geom.V(float32(i%3-1)*2, float32(3+i/9*2), float32(i/3%3-1)*2))
		transform.Rotation = geom.AxisAngle(geom.V(random.Float32(), random.Float32(), 0.1), 6*random.Float64())
		parts := []collision.Part{collision.NewPart(shapes[i%len(shapes)])}
		if i%7 == 0 {
			parts = append(parts, collision.Part{Shape: collision.Sphere(0.3), Local: collision.At(geom.V(0.5, 0, 0))})
		}
		f.makeDynamic(f.addParts(transform, parts...), func(s *Settings) { s.AngularDamping = 1 })
	}
	f.runSteps(1200)
	for _, index := range f.awakeBodies {
		if b := &f.bodies[index]; b.restingStepCount < sleepStepCount {
			t.Errorf("body %v has velocities %v and %v, expected rest", b.id, b.velocity, b.angularVelocity)
		}
	}
	for id := first; id <= f.lastID; id++ {
		_, transform, _ := f.space.Object(id)
		transform.Position, transform.Rotation = f.getState(id).Position, f.getState(id).Rotation
		f.space.SetTransform(id, transform)
	}
	everywhere := geom.Around(geom.Vec3{}, geom.V(999, 999, 999))
	for id := first; id <= f.lastID; id++ {
		expectNear(t, "height", f.getState(id).Position.Y, 3, 2.8)
		for _, part := range f.space.AppendColliders(nil, id, everywhere) {
			for other := range id {
				for _, collider := range f.space.AppendColliders(nil, other, part.Bounds()) {
					for _, piece := range collider.Triangles(part.Bounds()) {
						depth := -collision.ComputeSeparation(part, &piece).Distance
						expectNear(t, fmt.Sprintf("overlap of %v and %v", id, other), max(depth, 0), 0, 0.015)
					}
				}
			}
		}
	}
}

func TestResultDoesNotDependOnTheWorkerCountOrTheWorkspace(t *testing.T) {
	var expected World
	for _, workerCount := range []int{1, 2, 7} {
		f := newPile(500, 10, mixedShapes...)
		for range 10 {
			if workerCount > 1 || f.workspace.WorkerCount == 0 {
				f.Attach(&Workspace{Space: &f.space, WorkerCount: workerCount})
			}
			f.runSteps(12)
		}
		f.workspace = nil
		if workerCount == 1 {
			expected = *f.World
		} else if !reflect.DeepEqual(*f.World, expected) {
			t.Errorf("the state with %d workers differs from the expected one with 1", workerCount)
		}
	}
}

func TestPlatformCarriesAndWakesABody(t *testing.T) {
	f := newFixture(geom.V(0, -gravity, 0))
	platform := f.addObstacle(collision.Box(geom.V(3, 0.5, 3)), geom.Vec3{})
	id := f.addBody(unitBox, geom.V(0, 1, 0), nil)
	f.runSteps(60)
	expectNear(t, "awake count at rest", float64(f.AwakeCount()), 0, 0)
	for step := range 120 {
		transform := collision.At(geom.V(2, 1, 0).Scale(float32(step+1) / 60))
		f.NoteMotion(platform, Pose{transform.Position, transform.Rotation})
		f.space.SetTransform(platform, transform)
		f.Step()
	}
	expectNear(t, "velocity error", f.getState(id).Velocity.Sub(geom.V(2, 1, 0)).Len(), 0, 0.01)
	expectNear(t, "height", f.getState(id).Position.Y, 3+1.0/60, 0.002)
	f.runSteps(120)
	f.NoteChange(platform)
	f.space.Remove(platform)
	f.runSteps(60)
	expectNear(t, "velocity without the platform", f.getState(id).Velocity.Y, -gravity, 0.01)
}

func TestIslandsSleepAndWakeSeparately(t *testing.T) {
	f := newFloorFixture(0)
	lower, upper := f.addBody(unitBox, geom.V(0, 0.5, 0), nil), f.addBody(unitBox, geom.V(0, 1.5, 0), nil)
	distant := f.addBody(unitBox, geom.V(5, 0.5, 0), nil)
	f.runSteps(60)
	f.RemoveBody(lower)
	f.space.Remove(lower)
	f.runSteps(20)
	if f.getState(upper).IsSleeping || !f.getState(distant).IsSleeping {
		t.Errorf("states = %+v and %+v, expected only the second to sleep", f.getState(upper), f.getState(distant))
	}
	f.runSteps(60)
	expectNear(t, "height", f.getState(upper).Position.Y, 0.5, 0.002)
}

func TestLayersAndContactEvents(t *testing.T) {
	f := newFloorFixture(0)
	f.addBody(unitBox, geom.V(0, 2.5, 0), func(s *Settings) { s.Layer, s.GravityScale = 2, 0 })
	ball := f.addBody(unitSphere, geom.V(0, 5.5, 0), func(s *Settings) { s.Mask, s.Restitution = ObstacleLayer, 0.5 })
	var events []ContactEvent
	for range 90 {
		f.Step()
		events = append(events, f.ContactEvents()...)
	}
	if len(events) != 2 || !events[0].IsBegin || events[1] != (ContactEvent{Body: ball, Other: 1}) {
		t.Fatalf("events = %+v, expected the beginning and the end of a contact with the floor", events)
	}
	expectNear(t, "speed", events[0].Speed, math.Sqrt(2*gravity*5), 0.2)
	expectNear(t, "normal", events[0].Normal.Y, 1, 1e-6)
	expectNear(t, "distance of the point from the origin", events[0].Point.Len(), 0, 0.01)
}

func TestJoints(t *testing.T) {
	beam, axis := collision.Box(geom.V(1, 0.1, 0.1)), geom.V(0, 0, 1)
	for name, test := range map[string]struct {
		settings JointSettings
		expected geom.Vec3
	}{
		"fixed":       {JointSettings{Kind: Fixed}, geom.V(1, 0, 0)},
		"hinge":       {JointSettings{Kind: Hinge, Axis: axis}, geom.V(0, -1, 0)},
		"hinge limit": {JointSettings{Kind: Hinge, Axis: axis, HasLimits: true, Min: -0.5}, geom.V(0.8776, -0.4794, 0)},
		"motor": {
			JointSettings{Kind: Hinge, Axis: axis, HasLimits: true, Max: 0.5, MotorSpeed: 1, MaxMotorTorque: 1000},
			geom.V(0.8776, 0.4794, 0),
		},
		"ball joint": {JointSettings{Kind: Distance}, geom.V(0, -1, 0)},
		"rope": {JointSettings{Kind: Distance, Anchor: geom.V(1, 0, 0), HasLimits: true, Max: 3},
			geom.V(0, -3, 0)},
	} {
		f := newFixture(geom.V(0, -gravity, 0))
		test.settings.Other = f.addBody(unitBox, geom.Vec3{}, nil)
		requireValue(f.AddJoint(JointSettings{Kind: Fixed, Body: test.settings.Other}))
		test.settings.Body = f.addBody(beam, geom.V(1, 0, 0), func(s *Settings) { s.LinearDamping = 3 })
		id := requireValue(f.AddJoint(test.settings))
		f.runSteps(600)
		expectNear(t, name+": position error",
			f.getState(test.settings.Body).Position.Sub(test.expected).Len(), 0, 0.02)
		f.RemoveJoint(id)
		f.SetLayers(test.settings.Body, 0, 0)
		f.runSteps(180)
		expectNear(t, name+": velocity after removal", f.getState(test.settings.Body).Velocity.Y, -gravity/3, 0.1)
	}
}

func TestExtremeInputLeavesEveryNumberFinite(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sampleMagnitude := func(low, high float64) float32 { return float32(math.Pow(10, low+(high-low)*random.Float64())) }
	for trial := range 6 {
		f := newFloorFixture(0)
		for i := range 8 {
			size := geom.V(sampleMagnitude(-3, 2), sampleMagnitude(-3, 2), sampleMagnitude(-3, 2))
			shape := []collision.Shape{collision.Box(size), collision.Sphere(size.X),
				collision.Capsule(size.X, size.Y)}[i%3]
			id := f.addBody(shape, geom.Vec3{},
				func(s *Settings) { s.Mass, s.Restitution = sampleMagnitude(-5, 11), 1 })
			f.ApplyForce(id, geom.V(1e9, 0, 0), geom.V(0, 1e18, 0))
			requireValue(f.AddJoint(JointSettings{
				Kind: JointKind(i % 3), Body: id, Other: id - 1, Axis: size, Anchor: size, Collide: true,
			}))
		}
		for range 30 {
			f.Step()
			for id, pose := range f.MovedBodies() {
				transform := scene.Transform{Position: pose.Position, Rotation: pose.Rotation}
				if transform.Check() != nil {
					t.Fatalf("trial %d: pose of %v = %v, expected finite numbers", trial, id, pose)
				}
			}
		}
	}
}

package physics

import (
	"math"
	"testing"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
)

func TestFreeFall(t *testing.T) {
	f := newFixture(geom.V(0, -gravity, 0))
	id := f.addBody(unitBox, geom.Vec3{}, nil)
	f.runSteps(120)
	expectNear(t, "velocity after 2 s", f.getState(id).Velocity.Y, -2*gravity, 1e-4)
	expectNear(t, "height after 2 s", f.getState(id).Position.Y, -2*gravity, 0.05)
}

func TestDampingDecaysExponentially(t *testing.T) {
	f := newFixture(geom.Vec3{})
	id := f.addBody(unitBox, geom.Vec3{}, func(s *Settings) {
		s.Velocity, s.AngularVelocity, s.LinearDamping, s.AngularDamping = geom.V(10, 0, 0), geom.V(0, 10, 0), 1, 2
	})
	f.runSteps(60)
	expectNear(t, "velocity", f.getState(id).Velocity.X, 10*math.Exp(-1), 0.02)
	expectNear(t, "angular velocity", f.getState(id).AngularVelocity.Y, 10*math.Exp(-2), 0.02)
}

func TestBounceHeightIsRestitutionSquared(t *testing.T) {
	for _, shape := range []collision.Shape{unitSphere, unitBox} {
		for _, restitution := range []float64{0, 0.5, 0.8, 1} {
			f := newFloorFixture(0)
			id := f.addBody(shape, geom.V(0, 5.5, 0), func(s *Settings) { s.Restitution = float32(restitution) })
			f.runSteps(65)
			var height float32
			for range 70 {
				f.Step()
				height = max(height, f.getState(id).Position.Y-0.5)
			}
			expected := 5 * restitution * restitution
			expectNear(t, "bounce height", height, expected, 0.002+0.03*expected)
		}
	}
}

func TestSlidingDistance(t *testing.T) {
	f := newFloorFixture(0)
	id := f.addBody(unitBox, geom.V(0, 0.5, 0), func(s *Settings) { s.Velocity = geom.V(6, 0, 8) })
	f.runSteps(200)
	distance := 100 / (2 * 0.5 * gravity)
	expectNear(t, "x", f.getState(id).Position.X, 0.6*distance, 0.05)
	expectNear(t, "z", f.getState(id).Position.Z, 0.8*distance, 0.05)
}

func TestBoxSlipsAtTheFrictionAngle(t *testing.T) {
	for _, offset := range []float64{-0.3, 0.3, 5} {
		degrees := math.Atan(0.5)*180/math.Pi + offset
		f := newFloorFixture(degrees)
		id := f.addBody(unitBox, geom.V(0, 0.5, 0), nil)
		f.runSteps(180)
		sin, cos := math.Sincos(geom.Radians(degrees))
		expected := max(0, gravity*(sin-0.5*cos)*4.5)
		expectNear(t, "distance after 3 s", f.getState(id).Position.X, expected, 0.005+min(expected, 0.06))
	}
}

func TestSphereRollsDownASlope(t *testing.T) {
	f := newFloorFixture(20)
	id := f.addBody(unitSphere, geom.V(0, 0.5, 0), nil)
	f.runSteps(180)
	speed := 3 * 5.0 / 7 * gravity * math.Sin(geom.Radians(20))
	expectNear(t, "speed", f.getState(id).Velocity.X, speed, 0.01)
	expectNear(t, "angular speed", -f.getState(id).AngularVelocity.Z, speed/0.5, 0.02)
}

func TestPendulumPeriod(t *testing.T) {
	const length, amplitude = 2, 0.2
	for kind, gyration := range map[JointKind]float64{Distance: 0, Hinge: 0.4 * 0.25} {
		f := newFixture(geom.V(0, -gravity, 0))
		start := geom.V(geom.Sin(amplitude), -geom.Cos(amplitude), 0).Scale(length)
		settings := JointSettings{Kind: kind, Body: f.addBody(unitSphere, start, nil), Axis: geom.V(0, 0, 1)}
		if kind == Distance {
			settings.Anchor = start
		}
		requireValue(f.AddJoint(settings))
		var crossings []float64
		for step, previous := 0, start.X; len(crossings) < 4 && step < 1000; step++ {
			f.Step()
			x := f.getState(settings.Body).Position.X
			if previous > 0 && x <= 0 {
				crossings = append(crossings, (float64(step)+float64(previous/(previous-x)))*StepSeconds)
			}
			previous = x
		}
		expected := 2 * math.Pi * math.Sqrt((length*length+gyration)/(gravity*length)) * (1 + amplitude*amplitude/16)
		expectNear(t, "period", (crossings[3]-crossings[0])/3, expected, 0.003)
	}
}

func TestCollisionConservesMomentum(t *testing.T) {
	for _, restitution := range []float64{0, 1} {
		f := newFixture(geom.Vec3{})
		light := f.addBody(unitSphere, geom.V(-2, 0, 0), func(s *Settings) {
			s.Mass, s.Velocity, s.Restitution = 1, geom.V(8, 0, 0), float32(restitution)
		})
		heavy := f.addBody(unitBox, geom.Vec3{}, func(s *Settings) { s.Mass = 3 })
		f.runSteps(30)
		expectNear(t, "velocity of the light body", f.getState(light).Velocity.X, 2-6*restitution, 1e-4)
		expectNear(t, "velocity of the heavy body", f.getState(heavy).Velocity.X, 2+2*restitution, 1e-4)
	}
}

func TestMassAndInertia(t *testing.T) {
	half := collision.Box(geom.V(0.5, 2, 3))
	const cylinder, ends = math.Pi * 0.25 * 2, math.Pi / 6
	for name, test := range map[string]struct {
		parts           []collision.Part
		volume, inertia float64 // about Z, at a density of 1
	}{
		"box":  {[]collision.Part{collision.NewPart(collision.Box(geom.V(1, 2, 3)))}, 48, 80},
		"hull": {[]collision.Part{collision.NewPart(newBoxHull(geom.V(1, 2, 3)))}, 48, 80},
		"compound": {[]collision.Part{
			{Shape: half, Local: collision.At(geom.V(4, 0, 0))}, {Shape: half, Local: collision.At(geom.V(5, 0, 0))},
		}, 48, 80},
		"capsule": {
			[]collision.Part{collision.NewPart(collision.Capsule(0.5, 1))}, cylinder + ends,
			cylinder*(4.0/12+0.25/4) + ends*(0.4*0.25+4.0/4+3*2*0.5/8),
		},
	} {
		f := newFixture(geom.Vec3{})
		id := f.makeDynamic(f.addParts(collision.At(geom.Vec3{}), test.parts...), func(s *Settings) { s.Density = 1 })
		f.ApplyImpulse(id, geom.Vec3{}, geom.V(0, 0, 1))
		expectNear(t, name+" mass", f.getState(id).Mass, test.volume, 1e-4)
		expectNear(t, name+" inertia", 1/f.getState(id).AngularVelocity.Z, test.inertia, 1e-4)
	}
}

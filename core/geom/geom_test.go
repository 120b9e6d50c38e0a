package geom_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func isNear(a, b geom.Vec3) bool { return a.Sub(b).Len() < 1e-5 }

func TestSinCosAgreesWithMathEvenAfterDaysOfTicks(t *testing.T) {
	random := testkit.NewRandom(1)
	for i := range 20000 {
		angle := (random.Float64() - 0.5) * math.Pow(10, float64(i%8))
		sin, cos := geom.SinCos(angle)
		if math.Abs(float64(sin)-math.Sin(angle)) > 1e-7 || math.Abs(float64(cos)-math.Cos(angle)) > 1e-7 {
			t.Fatalf("SinCos(%v) = %v, %v, expected %v, %v", angle, sin, cos, math.Sin(angle), math.Cos(angle))
		}
	}
}

func TestAQuarterTurnAboutYTakesXToMinusZ(t *testing.T) {
	actual := geom.AxisAngle(geom.V(0, 2, 0), geom.Radians(90)).Rotate(geom.V(1, 0, 0))
	if !isNear(actual, geom.V(0, 0, -1)) {
		t.Fatalf("rotated X = %v, expected (0, 0, -1)", actual)
	}
}

func TestRotationsComposeInvertAndMatchTheirAxes(t *testing.T) {
	random := testkit.NewRandom(2)
	for range 1000 {
		p, q, v := random.Rotation(), random.Rotation(), random.Vec(-1, 1)
		x, y, z := q.Axes()
		if !isNear(p.Mul(q).Rotate(v), p.Rotate(q.Rotate(v))) || !isNear(q.Inverse().Rotate(q.Rotate(v)), v) ||
			!isNear(x.Scale(v.X).Add(y.Scale(v.Y)).Add(z.Scale(v.Z)), q.Rotate(v)) {
			t.Fatalf("Mul, Inverse or Axes disagrees with Rotate for p = %v, q = %v, v = %v", p, q, v)
		}
	}
}

func TestLookAlongFacesItsDirectionWithALevelHorizon(t *testing.T) {
	random := testkit.NewRandom(3)
	directions := []geom.Vec3{{Y: -1}, {Y: 1}, {Z: 1}, {Z: -1}, {X: 1e-6, Z: 1}}
	for range 1000 {
		directions = append(directions, random.Vec(-9, 9))
	}
	for _, direction := range directions {
		right, up, back := geom.LookAlong(direction).Axes()
		if !isNear(back.Scale(-1), direction.Unit()) || geom.Abs(right.Y) > 1e-5 || up.Y < -1e-5 {
			t.Fatalf("LookAlong(%v) has axes %v, %v, %v; expected -Z along it and no roll", direction, right, up, back)
		}
	}
}

func ExampleQuat_Rotate() {
	quarterTurn := geom.AxisAngle(geom.V(0, 1, 0), geom.Radians(90))
	fmt.Printf("%.1f\n", quarterTurn.Rotate(geom.V(2, 0, 2)).Array())
	// Output: [2.0 0.0 -2.0]
}

package drawlist

import (
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestSelectedModelIsWithinToleranceOfItsShape(t *testing.T) {
	const tolerance = 0.45
	random, selector := testkit.NewRandom(1), NewLODSelector(tolerance)
	for index := range 200 {
		object := scene.Object{Primitive: scene.Primitive(index % 4), Size: random.Vec(0.1, 4)}
		object.Scale = random.Vec(0.5, 2)
		pixelsPerMeter := random.Between(0.2, 9) * random.Between(0.2, 9)
		model, scale := selector.selectForShape(object.Shape(), pixelsPerMeter)
		mesh := model.BuildMesh()
		for range 30 {
			direction, reach := random.Vec(-1, 1).Unit(), float32(0)
			for _, position := range mesh.Positions {
				reach = max(reach, position.Mul(scale).Dot(direction))
			}
			if pixelError := geom.Abs(reach-object.Shape().Reach(direction)) * pixelsPerMeter; pixelError > tolerance {
				t.Fatalf("error of %+v at %v pixels per meter = %v pixels, expected at most %v",
					object, pixelsPerMeter, pixelError, tolerance)
			}
		}
	}
}

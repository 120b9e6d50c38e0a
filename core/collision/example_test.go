package collision_test

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
)

func newFloorAndWall() *collision.Space[uint64] {
	var space collision.Space[uint64]
	space.Set(1, 1, collision.At(geom.Vec3{}), []collision.Part{collision.NewPart(collision.Plane(10, 10))})
	space.Set(2, 1, collision.At(geom.V(4, 0, 0)), []collision.Part{collision.NewPart(collision.Box(geom.V(1, 3, 10)))})
	return &space
}

func ExampleSpace_CastRay() {
	hit, _ := newFloorAndWall().CastRay(geom.V(0, 1, 0), geom.V(1, 0, 0), 100, collision.Filter[uint64]{})
	fmt.Println(hit.ID, hit.Distance, hit.Point)
	// Output: 2 3 {3 1 0}
}

func ExampleSpace_MoveCharacter() {
	body := collision.Body[uint64]{Position: geom.V(0, 2, 0), Radius: 0.5, Stem: 0.5}
	character := collision.Character[uint64]{StepHeight: 0.3}
	result := newFloorAndWall().MoveCharacter(&character, body, geom.V(5, -5, 2), collision.Filter[uint64]{})
	fmt.Println(result.Position, result.Ground, len(result.Contacts))
	// Output: {2.5 1 2} 1 2
}

func ExampleComputeSeparation() {
	ball := collision.Sphere(1).Place(collision.At(geom.V(0, 1.75, 0)))
	cube := collision.Box(geom.V(1, 1, 1)).Place(collision.At(geom.Vec3{}))
	separation := collision.ComputeSeparation(&ball, &cube)
	fmt.Println(separation.Distance, separation.Normal, separation.Point)
	// Output: -0.25 {0 1 0} {0 1 0}
}

package physics_test

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
)

func ExampleWorld() {
	const floor, crate = 1, 2
	var space collision.Space[scene.ID]
	space.Set(floor, 1, collision.At(geom.Vec3{}), []collision.Part{collision.NewPart(collision.Plane(10, 10))})
	box := collision.NewPart(collision.Box(geom.V(0.5, 0.5, 0.5)))
	space.Set(crate, 1, collision.At(geom.V(0, 3, 0)), []collision.Part{box})

	world := physics.NewWorld(geom.V(0, -9.81, 0), &physics.Workspace{Space: &space})
	if err := world.AddBody(crate, physics.DefaultSettings()); err != nil {
		panic(err)
	}
	for world.AwakeCount() > 0 {
		world.Step()
	}
	state, _ := world.Body(crate)
	fmt.Printf("%.0f kg at a height of %.2f m\n", state.Mass, state.Position.Y)
	// Output: 1000 kg at a height of 0.50 m
}

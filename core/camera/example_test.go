package camera_test

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/camera"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

type museum struct{ rig camera.Rig }

func (*museum) Name() string { return "museum" }

func (g *museum) Start(w *sim.World) error {
	statue := w.Spawn("statue", scene.At(geom.Vec3{}), scene.Visual{Size: geom.V(1, 2, 1)})
	g.rig = camera.NewOrbit(statue, 5)
	return nil
}

func (g *museum) Step(w *sim.World) { g.rig.Update(w) }

func ExampleRig() {
	run, _ := sim.New(sim.Setup{Game: &museum{}, Level: level.Empty()})
	_, _ = run.Step(sim.Entry{})
	fmt.Printf("%.1f m\n", run.Scene().Camera().Position.Len())
	// Output: 5.0 m
}

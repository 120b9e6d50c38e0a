package sim_test

import (
	"fmt"
	"log"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

type jumpCounter struct{ jumpCount int }

func (*jumpCounter) Name() string { return "jump counter" }

func (*jumpCounter) Start(w *sim.World) error {
	w.SetHUD("counter", scene.TextAt(scene.TopLeft, "Jumps {jumps}"))
	return nil
}

func (g *jumpCounter) Step(w *sim.World) {
	if w.Pressed(sim.Jump) {
		g.jumpCount++
		w.SetVariable("jumps", scene.Number(float64(g.jumpCount)))
	}
}

func Example() {
	run, err := sim.New(sim.Setup{Game: &jumpCounter{}, Level: level.Empty()})
	if err != nil {
		log.Fatal(err)
	}
	for _, buttons := range []sim.Button{sim.Jump, sim.Jump, 0, sim.Jump} {
		if _, err := run.Step(sim.Entry{Inputs: input.Players{{Buttons: buttons}}}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(run.Scene().FormatText(run.Scene().HUDElement("counter").Text))
	// Output: Jumps 2
}

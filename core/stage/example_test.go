package stage_test

import (
	"fmt"
	"log"

	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

// timedGame adds a rule to the built-in game by embedding it.
type timedGame struct {
	stage.Game
	tickCount int
}

func (g *timedGame) Step(w *sim.World) {
	g.Game.Step(w)
	g.tickCount++
	if g.tickCount == 30 {
		w.Emit("timeout", 0)
	}
}

func ExampleGame() {
	played, err := level.Parse("level.json", []byte(`{"sequaScene": 1, "objects": [
		{"primitive": "plane", "size": [20, 0, 20]},
		{"primitive": "capsule", "position": [0, 1, 0], "player": true}
	]}`))
	if err != nil {
		log.Fatal(err)
	}
	run, err := sim.New(sim.Setup{Game: &timedGame{}, Level: played})
	if err != nil {
		log.Fatal(err)
	}
	for range 60 {
		result, err := run.Step(sim.Entry{})
		if err != nil {
			log.Fatal(err)
		}
		for _, event := range result.Events {
			fmt.Println(run.Tick(), event.Name)
		}
	}
	// Output: 30 timeout
}

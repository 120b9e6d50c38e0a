// Command events is a game that only emits events, for measuring recordings that consist of little else.
package main

import (
	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/sim"
)

// eventsPerTick events take 3,000 bytes in a recording. No event is smaller, so none costs more memory for its size.
const eventsPerTick = 1000

type game struct{}

func (*game) Name() string           { return "events" }
func (*game) Start(*sim.World) error { return nil }

func (*game) Step(w *sim.World) {
	for range eventsPerTick {
		w.Emit("e", 0)
	}
}

func main() { core.Main(&game{}) }

// Command failing_game fails at tick 50, in the way that the environment variable FAILURE names.
package main

import (
	"log"
	"os"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/sim"
)

type game struct{ spinCount int }

func (*game) Name() string           { return "failing" }
func (*game) Start(*sim.World) error { return nil }

func (g *game) Step(w *sim.World) {
	if w.Tick() != 50 {
		return
	}
	switch os.Getenv("FAILURE") {
	case "panic":
		panic("the door has no key")
	case "exit":
		os.Exit(0)
	case "fatal":
		log.Fatal("the save file is corrupt")
	case "hang":
		log.Print("spinning")
		g.spinForever()
	}
}

func (g *game) spinForever() {
	for {
		g.spinCount++
	}
}

func main() { core.Main(&game{}) }

// Aiming_game has three players, and publishes what each one's input adds up to. With POINTER set, the mouse is a
// pointer rather than the look axes.
package main

import (
	"fmt"
	"os"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const fire = input.FirstCustomButton

type game struct {
	players [3]struct{ x, yaw, shotCount int }
}

func (*game) Name() string           { return "aiming" }
func (*game) Start(*sim.World) error { return nil }

func (g *game) DeclareInput(*level.Level) input.Scheme {
	return input.Scheme{
		Players: len(g.players), Look: true, Triggers: true, Pointer: os.Getenv("POINTER") != "",
		Actions: []input.Action{{Name: "fire", Button: fire, Controls: []input.Control{"MouseLeft", "PadA"}}},
	}
}

func (g *game) Step(w *sim.World) {
	for index := range g.players {
		player, state := &g.players[index], w.PlayerInput(index)
		player.x += int(state.MoveX) / input.MaxAxis
		player.yaw += int(state.LookX)
		if w.PlayerPressed(index, fire) {
			player.shotCount++
		}
		publish := func(name string, value int) { w.SetVariable(fmt.Sprint(name, index), scene.Number(float64(value))) }
		publish("x", player.x)
		publish("yaw", player.yaw)
		publish("shots", player.shotCount)
		publish("moveX", int(state.MoveX))
		publish("trigger", int(state.RightTrigger))
		publish("pointerX", int(state.PointerX))
		publish("pointerY", int(state.PointerY))
		w.SetVariable(fmt.Sprint("joined", index), scene.Bool(state.Joined))
	}
}

func main() { core.Main(&game{}) }

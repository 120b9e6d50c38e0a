// A game that embeds the built-in one, using only what version 0.1 offered.
package main

import (
	_ "embed"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

var (
	//go:embed level.json
	level []byte
	//go:embed demo.inputs.jsonl
	inputs []byte
)

// Game raises a wall at the first pickup.
type Game struct {
	stage.Game
	wall scene.ID
}

func (*Game) Name() string { return "walls" }

func (g *Game) Events() []string { return append(g.Game.Events(), "wall") }

func (g *Game) Step(w *sim.World) {
	g.Game.Step(w)
	player, _ := w.Get(w.Level().Player)
	if g.Pickups > 0 && g.wall == 0 && !g.Finished && w.HasTag(player.ID, stage.TagWalking) {
		visual := scene.Visual{Size: geom.V(4, 3, 1), Color: scene.SRGB(0x884422)}
		g.wall = w.Spawn("wall", scene.At(player.Position.Add(geom.V(0, 0, 3))), visual)
		w.SetTag(g.wall, stage.TagSolid, true)
		w.Emit("wall", g.wall)
	}
}

func main() { core.Main(&Game{}, core.WithDemo(level, inputs)) }

// Command churn is a game that keeps creating and destroying objects, for benchmarks and for finding leaks.
package main

import (
	"fmt"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// A twentieth of the objects is replaced at every tick.
const turnover = 20

type game struct {
	ids         []scene.ID
	oldestIndex int
	spawnCount  int
}

func (*game) Name() string { return "churn" }

// Start takes the number of objects from the props of the level's first.
func (g *game) Start(w *sim.World) error {
	props := struct {
		Count int `json:"count"`
	}{100}
	if first := w.Level().Object(1); first != nil {
		if err := first.Props(&props); err != nil {
			return err
		}
	}
	w.SetCamera(scene.LookAt(geom.V(0, 14, 22), geom.Vec3{}))
	for range props.Count {
		g.ids = append(g.ids, g.spawn(w))
	}
	return nil
}

func (g *game) spawn(w *sim.World) scene.ID {
	randomBetween := func(low, high float32) float32 { return low + geom.Mul(high-low, w.Random()) }
	g.spawnCount++
	visual := scene.Visual{
		Primitive: scene.Primitive(g.spawnCount % 3),
		Size:      geom.V(randomBetween(0.2, 0.5), randomBetween(0.3, 1), randomBetween(0.2, 0.5)),
		Color:     scene.RGB(w.Random(), w.Random(), w.Random()), SemanticClass: int32(g.spawnCount % 11),
	}
	if g.spawnCount%50 == 0 {
		visual.Color.A = 0.5
	}
	id := w.Spawn(fmt.Sprint("piece-", g.spawnCount),
		scene.At(geom.V(randomBetween(-12, 12), randomBetween(0, 5), randomBetween(-12, 12))), visual)
	w.SetTag(id, "new", true)
	return id
}

func (g *game) Step(w *sim.World) {
	for range len(g.ids) / turnover {
		w.Destroy(g.ids[g.oldestIndex])
		g.ids[g.oldestIndex] = g.spawn(w)
		g.oldestIndex = (g.oldestIndex + 1) % len(g.ids)
	}
}

func main() { core.Main(&game{}) }

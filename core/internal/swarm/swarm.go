// Package swarm is the benchmark game: N boxes, spheres and capsules oscillate over a
// floor, all moving at every tick and all in view.
package swarm

import (
	"fmt"
	"math"
	"strconv"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Family is what precedes the colon in a swarm's name.
const Family = "swarm"

type game struct {
	count int
	ids   []scene.ID
}

// New returns the swarm whose size is written in count.
func New(count string) (sim.Game, error) {
	objectCount, err := strconv.Atoi(count)
	if err != nil || objectCount < 1 || objectCount >= scene.MaxObjects {
		return nil, fmt.Errorf("%q is not a number of objects from 1 to %d", count, scene.MaxObjects-1)
	}
	return &game{count: objectCount}, nil
}

func (g *game) Name() string { return Family + ":" + strconv.Itoa(g.count) }

func (g *game) getGridSide() int { return int(math.Ceil(math.Sqrt(float64(g.count)))) }

func (g *game) Start(w *sim.World) error {
	side := float32(g.getGridSide())
	height := geom.Mul(0.75, side)
	camera := scene.LookAt(geom.V(0, height, height), geom.Vec3{})
	camera.Far = max(camera.Far, geom.Mul(2, side))
	w.SetCamera(camera)
	w.Spawn("floor", scene.At(geom.Vec3{}),
		scene.Visual{Primitive: scene.Plane, Size: geom.V(side+2, 0, side+2), Color: scene.RGB(0.5, 0.5, 0.5)})

	visuals := []scene.Visual{
		{Primitive: scene.Box, Size: geom.V(0.5, 0.5, 0.5), SemanticClass: 1},
		{Primitive: scene.Sphere, Size: geom.V(0.5, 0.5, 0.5), SemanticClass: 2},
		{Primitive: scene.Capsule, Size: geom.V(0.4, 0.8, 0.4), SemanticClass: 3},
	}
	for i := range g.count {
		computeChannel := func(steps int) float32 { return 0.2 + geom.Mul(0.8, float32(i%steps)/float32(steps-1)) }
		visual := visuals[i%len(visuals)]
		visual.Color = scene.RGB(computeChannel(7), computeChannel(5), computeChannel(3))
		g.ids = append(g.ids, w.Spawn("", scene.At(geom.Vec3{}), visual))
	}
	g.Step(w)
	return nil
}

func (g *game) Step(w *sim.World) {
	side, phase := g.getGridSide(), float64(0.1*float64(w.Tick()))
	halfSide := geom.Mul(float32(side), 0.5)
	for i, id := range g.ids {
		height := 1 + geom.Mul(0.5, geom.Sin(phase+float64(i)))
		w.SetTransform(id, scene.At(geom.V(float32(i%side)-halfSide, height, float32(i/side)-halfSide)))
	}
}

// Package rules is the whole of Sumo. It imports no clock, files or network, so a run replays exactly.
package rules

import (
	"errors"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	radius    = 0.7
	gravity   = 25
	drag      = 1.5 // the share of its speed that a ball loses in a second
	bounce    = 1.2 // above 1, a bump gives more than it takes
	dashTicks = sim.TicksPerSecond
)

// Game holds all that is remembered between ticks.
type Game struct {
	tuning   tuning
	ring     geom.Bounds
	lamps    []scene.ID
	balls    []ball // the player, then the rivals
	score    int
	nextDash uint64
}

// tuning is the ring's "props".
type tuning struct {
	Push       float32 `json:"push"`
	RivalPush  float32 `json:"rivalPush"`
	Dash       float32 `json:"dash"`
	RivalTicks uint64  `json:"rivalTicks"`
}

type ball struct {
	id                   scene.ID
	eyes                 [2]scene.ID
	at, velocity, facing geom.Vec3
}

// Name identifies the game in recordings.
func (*Game) Name() string { return "sumo" }

// Start reads the level.
func (g *Game) Start(w *sim.World) error {
	for _, object := range w.Level().Objects {
		if w.HasTag(object.ID, "lamp") {
			g.lamps = append(g.lamps, object.ID)
		}
	}
	ring := w.Level().Object(w.Find("ring"))
	if ring == nil || len(g.lamps) == 0 {
		return errors.New(`the level needs a box named "ring" and an object tagged "lamp"`)
	}
	g.ring = geom.Around(ring.Position, ring.Size.Scale(0.5))
	g.tuning = tuning{Push: 14, RivalPush: 6, Dash: 8, RivalTicks: 120}
	err := ring.Props(&g.tuning)
	g.newRound(w)
	return err
}

func (g *Game) newRound(w *sim.World) {
	for len(g.balls) > 0 {
		g.remove(w, 0)
	}
	for _, lamp := range g.lamps {
		w.SetColor(lamp, w.Level().Object(lamp).Color)
	}
	g.score = 0
	g.drop(w, "player", 0.5, 0.5, scene.RGB(1, 0.2, 0.06))
}

// drop adds a ball above the ring, at fractions of its width and depth.
func (g *Game) drop(w *sim.World, name string, x, z float32, color scene.Color) {
	span := g.ring.Max.Sub(g.ring.Min)
	b := ball{at: g.ring.Min.Add(span.Mul(geom.V(x, 1, z))).Add(geom.V(0, 8, 0)), facing: geom.V(0, 0, 1)}
	sphere := func(name string, size geom.Vec3, color scene.Color) scene.ID {
		return w.Spawn(name, scene.At(b.at), scene.Visual{Primitive: scene.Sphere, Size: size, Color: color})
	}
	b.id = sphere(name, geom.V(2, 2, 2).Scale(radius), color)
	for i := range b.eyes {
		b.eyes[i] = sphere("", geom.V(0.24, 0.34, 0.24), scene.RGB(0.01, 0.01, 0.02))
	}
	g.balls = append(g.balls, b)
}

func (g *Game) remove(w *sim.World, i int) {
	w.Destroy(g.balls[i].id)
	for _, eye := range g.balls[i].eyes {
		w.Destroy(eye)
	}
	g.balls = slices.Delete(g.balls, i, i+1)
}

// Step makes one tick.
func (g *Game) Step(w *sim.World) {
	if g.score == len(g.lamps) {
		if w.Pressed(sim.Act) {
			g.newRound(w)
		}
	} else if w.Tick()%max(g.tuning.RivalTicks, 1) == 0 && len(g.balls) <= len(g.lamps)-g.score {
		g.drop(w, "", 0.1+geom.Mul(0.8, w.Random()), 0.1+geom.Mul(0.8, w.Random()), scene.RGB(0.2, geom.Mul(0.5, w.Random()), 0.9))
	}
	player := &g.balls[0]
	if w.Pressed(sim.Jump) && w.Tick() >= g.nextDash {
		player.velocity = player.velocity.Add(w.Input().Move().Scale(g.tuning.Dash))
		g.nextDash = w.Tick() + dashTicks
	}
	for i := range g.balls {
		b, push := &g.balls[i], w.Input().Move().Scale(g.tuning.Push)
		if b != player {
			push = player.at.Sub(b.at).Mul(geom.V(1, 0, 1)).Unit().Scale(g.tuning.RivalPush)
		}
		for j := range i {
			b.bump(&g.balls[j])
		}
		b.move(w, push, g.ring)
	}
	g.judge(w)
}

func (b *ball) bump(other *ball) {
	apart := b.at.Sub(other.at)
	normal := apart.Mul(geom.V(1, 0, 1)).Unit()
	if closing := other.velocity.Sub(b.velocity).Dot(normal); apart.Len() < 2*radius && closing > 0 {
		kick := normal.Scale(geom.Mul(closing, bounce))
		b.velocity, other.velocity = b.velocity.Add(kick), other.velocity.Sub(kick)
	}
}

func (b *ball) move(w *sim.World, push geom.Vec3, ring geom.Bounds) {
	force := push.Sub(b.velocity.Mul(geom.V(drag, 0, drag))).Sub(geom.V(0, gravity, 0))
	b.velocity = b.velocity.Add(force.Scale(sim.Dt))
	b.at = b.at.Add(b.velocity.Scale(sim.Dt))
	if b.at.Y > ring.Max.Y && ring.Overlaps(geom.Around(b.at, geom.V(0, radius, 0))) {
		b.at.Y, b.velocity.Y = ring.Max.Y+radius, geom.Mul(b.velocity.Y, -0.4)
	}
	b.facing = b.facing.Lerp(push.Unit(), 0.15).Unit()
	w.SetPosition(b.id, b.at)
	for i, side := range []float32{-0.22, 0.22} {
		w.SetPosition(b.eyes[i], b.at.Add(geom.LookAlong(b.facing).Rotate(geom.V(side, 0.34, -0.5))))
	}
}

// judge goes backwards, so that removing a ball skips no other.
func (g *Game) judge(w *sim.World) {
	for i, b := range slices.Backward(g.balls) {
		switch {
		case b.at.Y > g.ring.Min.Y-4:
		case i > 0:
			g.remove(w, i)
			w.SetColor(g.lamps[g.score], scene.RGB(1, 0.75, 0.08))
			w.Emit("out", g.lamps[g.score])
			if g.score++; g.score == len(g.lamps) {
				w.Emit("won", g.balls[0].id)
			}
		default:
			if g.score < len(g.lamps) {
				w.Emit("lost", b.id)
			}
			g.newRound(w)
		}
	}
}

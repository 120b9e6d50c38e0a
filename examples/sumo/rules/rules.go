// Package rules implements Sumo. It imports no clock, files or network, so a run replays exactly.
package rules

import (
	"errors"
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	radius    = 0.7
	gravity   = 25
	drag      = 1.5 // the fraction of its speed that a ball loses in a second
	bounce    = 1.2 // above 1, a collision adds energy
	dashTicks = sim.TicksPerSecond
)

// Game holds the state that persists between ticks.
type Game struct {
	tuning       tuning
	ringID       scene.ID
	ring         geom.Bounds
	lamps        []scene.ID
	balls        []ball // the player, then the rivals
	score        int
	nextDashTick uint64
	overlaps     []scene.ID `sim:"-"`
}

// tuning is the ring's "props".
type tuning struct {
	Push       float32 `json:"push"`
	RivalPush  float32 `json:"rivalPush"`
	Dash       float32 `json:"dash"`
	RivalTicks uint64  `json:"rivalTicks"`
}

type ball struct {
	id                         scene.ID
	eyes                       [2]scene.ID
	position, velocity, facing geom.Vec3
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
	g.ringID, g.ring = ring.ID, geom.Around(ring.Position, ring.Size.Scale(0.5))
	g.tuning = tuning{Push: 14, RivalPush: 6, Dash: 8, RivalTicks: 120}
	err := ring.Props(&g.tuning)
	g.startRound(w)
	return err
}

func (g *Game) startRound(w *sim.World) {
	for len(g.balls) > 0 {
		g.removeBall(w, 0)
	}
	for _, lamp := range g.lamps {
		w.SetColor(lamp, w.Level().Object(lamp).Color)
	}
	g.score = 0
	g.spawnBall(w, "player", 0.5, 0.5, scene.RGB(1, 0.2, 0.06))
}

// spawnBall adds a ball above the ring, at fractions of its width and depth.
func (g *Game) spawnBall(w *sim.World, name string, x, z float32, color scene.Color) {
	span := g.ring.Max.Sub(g.ring.Min)
	b := ball{position: g.ring.Min.Add(span.Mul(geom.V(x, 1, z))).Add(geom.V(0, 8, 0)), facing: geom.V(0, 0, 1)}
	spawnSphere := func(name string, size geom.Vec3, color scene.Color) scene.ID {
		return w.Spawn(name, scene.At(b.position), scene.Visual{Primitive: scene.Sphere, Size: size, Color: color})
	}
	b.id = spawnSphere(name, geom.V(2, 2, 2).Scale(radius), color)
	for i := range b.eyes {
		b.eyes[i] = spawnSphere("", geom.V(0.24, 0.34, 0.24), scene.RGB(0.01, 0.01, 0.02))
	}
	g.balls = append(g.balls, b)
}

func (g *Game) removeBall(w *sim.World, i int) {
	w.Destroy(g.balls[i].id)
	for _, eye := range g.balls[i].eyes {
		w.Destroy(eye)
	}
	g.balls = slices.Delete(g.balls, i, i+1)
}

// Step runs one tick.
func (g *Game) Step(w *sim.World) {
	if g.score == len(g.lamps) {
		if w.Pressed(sim.Act) {
			g.startRound(w)
		}
	} else if w.Tick()%max(g.tuning.RivalTicks, 1) == 0 && len(g.balls) <= len(g.lamps)-g.score {
		x, z := 0.1+geom.Mul(0.8, w.Random()), 0.1+geom.Mul(0.8, w.Random())
		g.spawnBall(w, "", x, z, scene.RGB(0.2, geom.Mul(0.5, w.Random()), 0.9))
	}
	player := &g.balls[0]
	if w.Pressed(sim.Jump) && w.Tick() >= g.nextDashTick {
		player.velocity = player.velocity.Add(w.Input().Move().Scale(g.tuning.Dash))
		g.nextDashTick = w.Tick() + dashTicks
	}
	for i := range g.balls {
		b, push := &g.balls[i], w.Input().Move().Scale(g.tuning.Push)
		if b != player {
			push = player.position.Sub(b.position).Mul(geom.V(1, 0, 1)).Unit().Scale(g.tuning.RivalPush)
		}
		g.overlaps = w.OverlapShape(g.overlaps[:0], collision.Sphere(radius), scene.At(b.position), sim.Filter{})
		for j := range i {
			if slices.Contains(g.overlaps, g.balls[j].id) {
				b.bounceOff(&g.balls[j])
			}
		}
		b.move(w, push, g.ringID)
	}
	g.removeFallenBalls(w)
}

func (b *ball) bounceOff(other *ball) {
	normal := b.position.Sub(other.position).Mul(geom.V(1, 0, 1)).Unit()
	if closingSpeed := other.velocity.Sub(b.velocity).Dot(normal); closingSpeed > 0 {
		impulse := normal.Scale(geom.Mul(closingSpeed, bounce))
		b.velocity, other.velocity = b.velocity.Add(impulse), other.velocity.Sub(impulse)
	}
}

func (b *ball) move(w *sim.World, push geom.Vec3, ringID scene.ID) {
	force := push.Sub(b.velocity.Mul(geom.V(drag, 0, drag))).Sub(geom.V(0, gravity, 0))
	b.velocity = b.velocity.Add(force.Scale(sim.Dt))
	b.position = b.position.Add(b.velocity.Scale(sim.Dt))
	onlyRing := sim.Filter{Accept: func(id scene.ID) bool { return id == ringID }}
	if hit, ok := w.CastRay(b.position, geom.V(0, -1, 0), radius, onlyRing); ok {
		b.position.Y, b.velocity.Y = hit.Point.Y+radius, geom.Mul(b.velocity.Y, -0.4)
	}
	b.facing = b.facing.Lerp(push.Unit(), 0.15).Unit()
	w.SetPosition(b.id, b.position)
	for i, side := range []float32{-0.22, 0.22} {
		w.SetPosition(b.eyes[i], b.position.Add(geom.LookAlong(b.facing).Rotate(geom.V(side, 0.34, -0.5))))
	}
}

// removeFallenBalls iterates backward, so that removing a ball skips no other.
func (g *Game) removeFallenBalls(w *sim.World) {
	for i, b := range slices.Backward(g.balls) {
		switch {
		case b.position.Y > g.ring.Min.Y-4:
		case i > 0:
			g.removeBall(w, i)
			w.SetColor(g.lamps[g.score], scene.RGB(1, 0.75, 0.08))
			w.Emit("out", g.lamps[g.score])
			g.score++
			if g.score == len(g.lamps) {
				w.Emit("won", g.balls[0].id)
			}
		default:
			if g.score < len(g.lamps) {
				w.Emit("lost", b.id)
			}
			g.startRound(w)
		}
	}
}

package rules

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const particleLifeTicks = second / 3

type particle struct {
	id                 scene.ID
	position, velocity geom.Vec3
	remainingTicks     int
}

func (g *Game) spawnParticles(w *sim.World, position geom.Vec3, color scene.Color, count int) {
	for range count {
		velocity := turn(geom.V(float32(3+w.RandomInt(6)), float32(w.RandomInt(5)), 0), w.RandomInt(360))
		id := w.Spawn("", scene.At(position), scene.Visual{Size: geom.V(0.3, 0.3, 0.3), Color: color})
		g.particles = append(g.particles, particle{id, position, velocity, particleLifeTicks})
	}
}

func (g *Game) stepParticles(w *sim.World) {
	g.particles = retainIf(g.particles, func(p *particle) bool {
		p.position, p.remainingTicks = p.position.Add(p.velocity.Scale(sim.Dt)), p.remainingTicks-1
		if p.remainingTicks == 0 {
			w.Destroy(p.id)
			return false
		}
		transform := scene.At(p.position)
		transform.Scale = transform.Scale.Scale(float32(p.remainingTicks) / particleLifeTicks)
		w.SetTransform(p.id, transform)
		return true
	})
}

// updateCamera adds a shake to the rig's position, which the rig replaces in the next tick.
func (g *Game) updateCamera(w *sim.World) {
	g.rig.Update(w)
	if g.shakeTicks > 0 {
		g.shakeTicks--
		view := w.Camera()
		view.Position = view.Position.Add(turn(geom.V(0.02, 0, 0), w.RandomInt(360)).Scale(float32(g.shakeTicks)))
		w.SetCamera(view)
	}
}

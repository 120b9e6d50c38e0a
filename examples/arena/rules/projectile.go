package rules

import (
	"slices"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	playerShotSpeed = 26
	enemyShotSpeed  = 10
	enemyShotDamage = 10
	shotImpulse     = 70 // N s
	shotRadius      = 0.2
	shotLifeTicks   = 4 * second
)

type projectile struct {
	id                 scene.ID
	position, velocity geom.Vec3
	targetTag          string
	remainingTicks     int
}

func (g *Game) spawnProjectile(w *sim.World, position, velocity geom.Vec3, targetTag string, color scene.Color) {
	transform, visual := scene.At(position), createSphere(0.5, color)
	if targetTag == tagEnemy {
		transform.Rotation, visual.Size = geom.LookAlong(velocity), geom.V(0.25, 0.25, 0.9)
	}
	id := w.Spawn("", transform, visual)
	g.projectiles = append(g.projectiles, projectile{id, position, velocity, targetTag, shotLifeTicks})
}

func (g *Game) stepProjectiles(w *sim.World) {
	g.projectiles = retainIf(g.projectiles, func(shot *projectile) bool {
		hit, isHit := shot.sweep(w)
		shot.position, shot.remainingTicks = shot.position.Add(shot.velocity.Scale(sim.Dt)), shot.remainingTicks-1
		if isHit {
			g.applyHit(w, hit, shot.velocity.Unit())
		}
		if isHit || shot.remainingTicks == 0 {
			w.Destroy(shot.id)
			return false
		}
		w.SetPosition(shot.id, shot.position)
		return true
	})
}

// sweep returns the first solid or target on this tick's path, so no shot is too fast to hit.
func (shot *projectile) sweep(w *sim.World) (sim.Hit, bool) {
	shape, start, translation := collision.Sphere(shotRadius), scene.At(shot.position), shot.velocity.Scale(sim.Dt)
	wallHit, hitsWall := w.CastShape(shape, start, translation, solidsOnly)
	isTarget := func(id scene.ID) bool { return w.HasTag(id, shot.targetTag) }
	targetHit, hitsTarget := w.CastShape(shape, start, translation, sim.Filter{Accept: isTarget})
	if hitsTarget && (!hitsWall || targetHit.Distance <= wallHit.Distance) {
		return targetHit, true
	}
	return wallHit, hitsWall
}

func (g *Game) applyHit(w *sim.World, hit sim.Hit, direction geom.Vec3) {
	g.spawnParticles(w, hit.Point, colorGold, 1)
	if _, isBody := w.Body(hit.ID); isBody {
		w.ApplyImpulseAt(hit.ID, direction.Scale(shotImpulse), hit.Point)
	}
	if index := slices.IndexFunc(g.enemies, func(e enemy) bool { return e.id == hit.ID }); index >= 0 {
		g.hurtEnemy(w, &g.enemies[index], direction)
		g.enemies = retainIf(g.enemies, func(e *enemy) bool { return e.health > 0 })
	}
	for index := range g.players {
		if p := &g.players[index]; p.id == hit.ID {
			g.hurtPlayer(w, p, enemyShotDamage, direction)
		}
	}
}

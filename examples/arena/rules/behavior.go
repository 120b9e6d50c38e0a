package rules

import (
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	windupTicks = second / 2
	chargeTicks = 2 * second / 3
	chargeSpeed = 17
	// searchSpeedFactor slows an enemy that cannot see its target, which makes cover useful.
	searchSpeedFactor = 0.65
)

var solidsOnly = sim.Filter{Layers: sim.LayerSolid}

func hasLineOfSight(w *sim.World, from, to geom.Vec3) bool {
	offset := to.Sub(from)
	_, isBlocked := w.CastRay(from, offset, offset.Len(), solidsOnly)
	return !isBlocked
}

// chooseVelocity advances an enemy's attack, and returns where it tries to go.
func (g *Game) chooseVelocity(w *sim.World, e *enemy, kind *enemyKind, target *player) geom.Vec3 {
	offset := flatten(target.position.Sub(e.position))
	direction, seesTarget := offset.Unit(), hasLineOfSight(w, e.position, target.position)
	isInRange := kind.attack != nil && offset.Len() < kind.attackRange
	e.cooldownTicks = max(e.cooldownTicks-1, 0)
	switch {
	case e.chargeTicks > 0:
		e.chargeTicks--
		return e.chargeDirection.Scale(chargeSpeed)
	case e.windupTicks > 0:
		e.windupTicks--
		if e.windupTicks == 0 && seesTarget {
			kind.attack(g, w, e, direction)
			e.cooldownTicks = kind.cooldownTicks
		}
		return geom.Vec3{}
	case !seesTarget:
		return e.avoidObstacles(w, kind, direction).Scale(geom.Mul(kind.speed, searchSpeedFactor))
	case isInRange && e.cooldownTicks == 0:
		e.windupTicks = windupTicks
	case isInRange && e.kind == "gunner":
		direction = turn(direction, 3*e.detourDegrees) // strafes
	}
	return e.avoidObstacles(w, kind, direction).Scale(kind.speed)
}

// avoidObstacles returns the free direction that is nearest to direction, on the enemy's own side.
func (e *enemy) avoidObstacles(w *sim.World, kind *enemyKind, direction geom.Vec3) geom.Vec3 {
	const lookAhead, maxTurnCount = 1, 5
	probe := collision.Sphere(geom.Mul(kind.width, 0.4))
	for turnCount := range maxTurnCount {
		candidate := turn(direction, turnCount*e.detourDegrees)
		_, isBlocked := w.CastShape(probe, scene.At(e.position), candidate.Scale(lookAhead), solidsOnly)
		if !isBlocked {
			return candidate
		}
	}
	e.detourDegrees = -e.detourDegrees
	return direction
}

// computeSeparation returns a velocity that keeps enemies from overlapping.
func (g *Game) computeSeparation(e *enemy) (velocity geom.Vec3) {
	const minDistance, stiffness = 1.3, 8
	for index := range g.enemies {
		offset := flatten(e.position.Sub(g.enemies[index].position))
		if overlap := minDistance - offset.Len(); overlap > 0 {
			velocity = velocity.Add(offset.Unit().Scale(geom.Mul(overlap, stiffness)))
		}
	}
	return velocity
}

func fireShot(g *Game, w *sim.World, e *enemy, direction geom.Vec3) {
	g.spawnProjectile(w, e.position, direction.Scale(enemyShotSpeed), tagPlayer, colorDanger)
}

func fireRing(g *Game, w *sim.World, e *enemy, direction geom.Vec3) {
	for degrees := 0; degrees < 360; degrees += 20 {
		fireShot(g, w, e, turn(direction, degrees))
	}
}

func beginCharge(_ *Game, _ *sim.World, e *enemy, direction geom.Vec3) {
	e.chargeTicks, e.chargeDirection = chargeTicks, direction
}

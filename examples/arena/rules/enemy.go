package rules

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	tagEnemy = "enemy"
	// arrivalTicks is how long a new enemy is translucent and harmless.
	arrivalTicks = 2 * second / 3
)

type enemyKind struct {
	primitive              scene.Primitive
	width, height, speed   float32
	color                  uint32
	health, damage, points int
	// attack, unless nil, ends a windup, which starts only with a line of sight within attackRange.
	attack        func(g *Game, w *sim.World, e *enemy, direction geom.Vec3)
	attackRange   float32
	cooldownTicks int
}

var enemyKinds = map[string]enemyKind{
	"grunt": {
		primitive: scene.Sphere, width: 1.1, height: 1.1, speed: 4, color: 0xff5a4f, health: 3, damage: 10, points: 10,
	},
	"runner": {
		primitive: scene.Sphere, width: 0.8, height: 1, speed: 6.3, color: 0xff9ad5, health: 1, damage: 6, points: 10,
	},
	"gunner": {
		primitive: scene.Capsule, width: 0.9, height: 1.7, speed: 2.8, color: 0xb873ff, health: 4,
		damage: 10, points: 25, attack: fireShot, attackRange: 13, cooldownTicks: 3 * second / 2,
	},
	"charger": {
		primitive: scene.Box, width: 1.4, height: 1.4, speed: 2.4, color: 0xff9a2e, health: 9, damage: 20, points: 40,
		attack: beginCharge, attackRange: 10, cooldownTicks: 5 * second / 2,
	},
	"boss": {
		primitive: scene.Box, width: 2.4, height: 2.4, speed: 1.8, color: 0xd41f5c, health: 120,
		damage: 25, points: 500, attack: fireRing, attackRange: 18, cooldownTicks: 3 * second / 2,
	},
}

type enemy struct {
	actor
	kind string
	age  int
	// detourDegrees is positive or negative: the side on which it goes around obstacles.
	detourDegrees                           int
	cooldownTicks, windupTicks, chargeTicks int
	chargeDirection                         geom.Vec3
}

func (g *Game) spawnEnemy(w *sim.World, name string, floorPoint geom.Vec3) {
	kind := enemyKinds[name]
	visual := scene.Visual{
		Primitive: kind.primitive, Size: geom.V(kind.width, kind.height, kind.width), Color: colorArrival,
	}
	g.enemies = append(g.enemies, enemy{
		actor: spawnActor(w, "", tagEnemy, floorPoint, visual, kind.health), kind: name,
		detourDegrees: 30 - 60*w.RandomInt(2),
	})
}

func (g *Game) stepEnemies(w *sim.World) {
	for index := range g.enemies {
		e := &g.enemies[index]
		kind := enemyKinds[e.kind]
		e.age++
		target, distance := g.findNearestPlayer(e.position)
		if e.age < arrivalTicks || target == nil {
			continue
		}
		direction := flatten(target.position.Sub(e.position)).Unit()
		e.walk(w, g.chooseVelocity(w, e, &kind, target).Add(g.computeSeparation(e)))
		w.SetRotation(e.id, geom.LookAlong(direction))
		if distance < geom.Mul(kind.width, 0.5)+0.45 {
			g.hurtPlayer(w, target, kind.damage, direction)
		}
		color := scene.SRGB(kind.color)
		if e.windupTicks/4%2 == 1 {
			color = colorGold
		}
		e.updateColor(w, color)
	}
}

func (g *Game) hurtEnemy(w *sim.World, e *enemy, direction geom.Vec3) {
	kind := enemyKinds[e.kind]
	e.health, e.flashTicks = e.health-1, 3
	e.Velocity = e.Velocity.Add(direction.Scale(18 / float32(kind.health+2)))
	if e.health > 0 {
		bar := scene.BarAt(scene.Center, float32(e.health), float32(kind.health))
		bar.Object, bar.Size, bar.Color = e.id, [2]float32{geom.Mul(kind.width, 32), 6}, colorDanger
		w.SetHUD(fmt.Sprint("health-", e.id), bar)
		return
	}
	w.Emit("kill", 0)
	w.Destroy(e.id)
	g.addKill(kind.points)
	g.spawnParticles(w, e.position, scene.SRGB(kind.color), min(6+kind.health, 40))
	g.dropPickup(w, e.position)
}

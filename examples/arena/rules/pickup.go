package rules

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	tagPickup       = "pickup"
	dropPercent     = 14
	pickupLifeTicks = 10 * second
	powerUpTicks    = 10 * second
)

var pickupKinds = [...]struct {
	label string
	color uint32
	apply func(*player)
}{
	{"Health", 0x7dffb0, func(p *player) { p.health = min(p.health+30, maxHealth) }},
	{"Spread", 0xffd23f, func(p *player) { p.spreadTicks = powerUpTicks }},
	{"Rapid", 0x7df3ff, func(p *player) { p.rapidTicks = powerUpTicks }},
}

type pickup struct {
	id                        scene.ID
	position                  geom.Vec3
	kindIndex, remainingTicks int
}

func (g *Game) dropPickup(w *sim.World, position geom.Vec3) {
	if w.RandomInt(100) >= dropPercent {
		return
	}
	kindIndex := w.RandomInt(len(pickupKinds))
	kind := pickupKinds[kindIndex]
	id := w.Spawn("", scene.At(position), scene.Visual{Size: geom.V(0.6, 0.6, 0.6), Color: scene.SRGB(kind.color)})
	w.SetTag(id, tagPickup, true)
	label := scene.TextAt(scene.Center, kind.label)
	label.Object, label.Size[1], label.Color = id, 20, scene.SRGB(kind.color)
	w.SetHUD(fmt.Sprint("label-", id), label)
	g.pickups = append(g.pickups, pickup{id, position, kindIndex, pickupLifeTicks})
}

func (g *Game) stepPickups(w *sim.World) {
	g.pickups = retainIf(g.pickups, func(item *pickup) bool {
		item.remainingTicks--
		w.SetRotation(item.id, geom.AxisAngle(geom.V(0.3, 1, 0), geom.Radians(float64(4*item.remainingTicks))))
		isExpiring := item.remainingTicks <= 2*second
		w.SetVisible(item.id, !isExpiring || item.remainingTicks/6%2 == 0)
		if p, distance := g.findNearestPlayer(item.position); p != nil && distance < 1.2 {
			kind := pickupKinds[item.kindIndex]
			kind.apply(p)
			g.spawnParticles(w, item.position, scene.SRGB(kind.color), 10)
			w.Emit("pickup", p.id)
			item.remainingTicks = 0
		}
		if item.remainingTicks == 0 {
			w.Destroy(item.id)
		}
		return item.remainingTicks > 0
	})
}

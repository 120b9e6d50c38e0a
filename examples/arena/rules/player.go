package rules

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	tagPlayer = "player"

	maxHealth         = 100
	walkSpeed         = 7
	dashSpeed         = 45
	dashCooldownTicks = second
	dashShieldTicks   = second / 4
	hurtShieldTicks   = 3 * second / 4
	fireInterval      = 10 // ticks
)

var playerColors = [2]scene.Color{scene.SRGB(0x35b6ff), scene.SRGB(0x59e86b)}

type player struct {
	actor
	gunID     scene.ID
	hasJoined bool
	aim       geom.Vec3
	// usesPointer is true from a movement of the mouse until one of the stick.
	usesPointer     bool
	previousPointer [2]int16
	// Each of these counts down to 0.
	fireTicks, dashTicks, shieldTicks, spreadTicks, rapidTicks int
}

func (p player) isActive() bool { return p.id != 0 && p.health > 0 }

func (g *Game) countPlayers() int {
	if g.players[1].hasJoined {
		return 2
	}
	return 1
}

// spawnJoinedPlayers lets the second player join at any time. Health carries over from the previous arena.
func (g *Game) spawnJoinedPlayers(w *sim.World) {
	for index := range g.players {
		p := &g.players[index]
		isJoining := !p.hasJoined && (index == 0 || w.PlayerInput(index).Joined)
		if isJoining {
			*p = player{health: maxHealth, hasJoined: true, aim: geom.V(0, 0, -1)}
		}
		if !p.hasJoined || p.id != 0 {
			continue
		}
		start, _ := w.Get(w.Find("start"))
		body := scene.Visual{Primitive: scene.Capsule, Size: geom.V(0.9, 1.5, 0.9), Color: playerColors[index]}
		floorPoint := start.Position.Add(geom.V(float32(2*index-1), 0, 0))
		p.actor = spawnActor(w, fmt.Sprint("player-", index+1), tagPlayer, floorPoint, body, p.health)
		p.gunID = w.Spawn("", scene.At(p.position), scene.Visual{Size: geom.V(0.22, 0.22, 0.9), Color: colorText})
		g.rig.Targets = append(g.rig.Targets, p.id)
		showPlayerHUD(w, index)
		if isJoining {
			w.Emit("joined", p.id)
		}
	}
}

func (g *Game) stepPlayers(w *sim.World) {
	g.spawnJoinedPlayers(w)
	for index := range g.players {
		p, state := &g.players[index], w.PlayerInput(index)
		if !p.isActive() {
			continue
		}
		for _, ticks := range []*int{&p.fireTicks, &p.dashTicks, &p.shieldTicks, &p.spreadTicks, &p.rapidTicks} {
			*ticks = max(*ticks-1, 0)
		}
		if w.PlayerPressed(index, buttonDash) && p.dashTicks == 0 && state.Move() != (geom.Vec3{}) {
			p.Velocity = state.Move().Unit().Scale(dashSpeed)
			p.dashTicks, p.shieldTicks = dashCooldownTicks, max(p.shieldTicks, dashShieldTicks)
			g.spawnParticles(w, p.position, playerColors[index], 6)
		}
		p.walk(w, state.Move().Scale(walkSpeed))
		isStickHeld := p.updateAim(w, index)
		if (state.Held(buttonFire) || isStickHeld) && p.fireTicks == 0 {
			g.fireGun(w, p, playerColors[index])
		}
		gun := scene.At(p.position.Add(p.aim.Scale(0.65)))
		gun.Rotation = geom.LookAlong(p.aim)
		w.SetTransform(p.gunID, gun)
		p.updateColor(w, playerColors[index])
	}
}

// updateAim aims along the stick, or at the point under the pointer that is level with the gun.
func (p *player) updateAim(w *sim.World, index int) (isStickHeld bool) {
	state := w.PlayerInput(index)
	pointer := [2]int16{state.PointerX, state.PointerY}
	p.usesPointer, p.previousPointer = p.usesPointer || pointer != p.previousPointer, pointer
	if right, forward := state.Look(); right != 0 || forward != 0 {
		p.aim, p.usesPointer = geom.V(float32(right), 0, float32(-forward)).Unit(), false
		return true
	}
	origin, direction, hasPointer := w.PointerRay(index)
	if hasPointer && p.usesPointer && direction.Y < -0.01 {
		target := origin.Add(direction.Scale((p.position.Y - origin.Y) / direction.Y))
		if offset := flatten(target.Sub(p.position)); offset.Len() > 0.1 {
			p.aim = offset.Unit()
		}
	}
	return false
}

func (g *Game) fireGun(w *sim.World, p *player, color scene.Color) {
	p.fireTicks = fireInterval
	if p.rapidTicks > 0 {
		p.fireTicks /= 2
	}
	angles := []int{0}
	if p.spreadTicks > 0 {
		angles = []int{-12, 0, 12}
	}
	for _, degrees := range angles {
		g.spawnProjectile(w, p.position, turn(p.aim, degrees).Scale(playerShotSpeed), tagEnemy, color)
	}
}

func (g *Game) hurtPlayer(w *sim.World, p *player, damage int, direction geom.Vec3) {
	if p.shieldTicks > 0 {
		return
	}
	p.health, p.shieldTicks, p.flashTicks = max(p.health-damage, 0), hurtShieldTicks, 10
	p.Velocity = p.Velocity.Add(direction.Scale(14))
	g.combo, g.shakeTicks = comboState{}, 14
	g.spawnParticles(w, p.position, colorDanger, 8)
	w.Emit("hurt", p.id)
	if p.health == 0 {
		w.Emit("down", p.id)
		w.SetColor(p.id, scene.SRGB(0x555a66))
		w.SetTag(p.id, tagPlayer, false)
		w.SetVisible(p.gunID, false)
	}
}

func (g *Game) revivePlayers(w *sim.World) {
	for index := range g.players {
		if p := &g.players[index]; p.hasJoined && p.health == 0 {
			p.health = maxHealth / 2
			w.SetColor(p.id, playerColors[index])
			w.SetTag(p.id, tagPlayer, true)
			w.SetVisible(p.gunID, true)
		}
	}
}

// findNearestPlayer returns nil if no player is active.
func (g *Game) findNearestPlayer(position geom.Vec3) (nearest *player, distance float32) {
	for index := range g.players {
		p := &g.players[index]
		if length := flatten(p.position.Sub(position)).Len(); p.isActive() && (nearest == nil || length < distance) {
			nearest, distance = p, length
		}
	}
	return nearest, distance
}

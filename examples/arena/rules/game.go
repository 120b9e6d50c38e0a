// Package rules is Arena: survive waves of enemies, alone or with a second player.
package rules

import (
	"github.com/sequa-engine/sequa/core/camera"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	buttonFire = input.FirstCustomButton << iota
	buttonDash
)

// second converts seconds to ticks.
const second = sim.TicksPerSecond

type phase int

const (
	phaseMenu phase = iota
	phaseFight
	phaseResult
)

// levelProps is the "props" of a scene file. A menu has Items, and an arena has the rest.
type levelProps struct {
	Items []menuItem `json:"items"`

	Title string           `json:"title"`
	Waves []map[string]int `json:"waves"` // the number of each kind of enemy
	// Next is the following arena, or empty after the last. Menu is where the result screen leads.
	Next string `json:"next"`
	Menu string `json:"menu"`
}

// Game is the whole state. The fields outside levelState carry over from one level to the next.
type Game struct {
	score, bestScore, killCount int
	players                     [2]player
	levelState
}

type levelState struct {
	props      levelProps
	phase      phase
	phaseTicks int
	menu       menuState
	wave       waveState
	combo      comboState
	rig        camera.Rig
	shakeTicks int

	enemies     []enemy
	projectiles []projectile
	pickups     []pickup
	particles   []particle
}

// Name implements sim.Game.
func (*Game) Name() string { return "arena" }

// Events implements sim.EventLister.
func (*Game) Events() []string {
	return []string{"joined", "wave", "kill", "hurt", "down", "pickup", "cleared", "won", "defeated", sim.EventLost}
}

// DeclareInput implements sim.InputDeclarer.
func (*Game) DeclareInput(*level.Level) input.Scheme {
	return input.Scheme{
		Players: 2, Look: true, Pointer: true,
		Actions: []input.Action{
			{Name: "fire", Button: buttonFire, Controls: []input.Control{"MouseLeft", "PadRightTrigger", "PadA"}},
			{Name: "dash", Button: buttonDash, Controls: []input.Control{"Space", "MouseRight", "PadLeftTrigger"}},
		},
	}
}

// LocatePlayer implements sim.PlayerLocator.
func (g *Game) LocatePlayer(_ *sim.World, index int) scene.ID {
	if index >= len(g.players) {
		return 0
	}
	return g.players[index].id
}

// Score implements sim.Scorer.
func (g *Game) Score(*sim.World) float64 { return float64(g.score) }

// Start implements sim.Game. It runs for the menu and for each arena.
func (g *Game) Start(w *sim.World) error {
	g.levelState = levelState{rig: camera.NewFromLevel(w)}
	if err := w.Level().Props(&g.props); err != nil {
		return err
	}
	start := g.startArena
	if len(g.props.Items) > 0 {
		start = g.startMenu
	}
	err := start(w)
	g.publishVariables(w)
	return err
}

// Step implements sim.Game.
func (g *Game) Step(w *sim.World) {
	g.phaseTicks++
	switch g.phase {
	case phaseMenu:
		g.stepMenu(w)
	case phaseFight:
		g.stepPlayers(w)
		g.stepEnemies(w)
		g.stepProjectiles(w)
		g.stepPickups(w)
		g.stepCombo()
		g.stepWave(w)
	case phaseResult:
		g.stepResult(w)
	}
	g.stepParticles(w)
	g.updateCamera(w)
	g.publishVariables(w)
}

// retainIf calls step on each element in order, and keeps those for which it returns true.
func retainIf[T any](elements []T, step func(*T) bool) []T {
	retained := elements[:0]
	for index := range elements {
		if step(&elements[index]) {
			retained = append(retained, elements[index])
		}
	}
	return retained
}

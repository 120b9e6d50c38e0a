package rules

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

var (
	colorText    = scene.SRGB(0xffffff)
	colorGold    = scene.SRGB(0xffd23f)
	colorDanger  = scene.SRGB(0xff3b30)
	colorArrival = scene.Color{R: 1, G: 1, B: 1, A: 0.35}
)

// Kills in quick succession multiply the points, until a player is hurt.
const (
	comboTicks    = 3 * second
	killsPerCombo = 5
	maxMultiplier = 5
)

type comboState struct{ killCount, remainingTicks int }

func (c comboState) getMultiplier() int { return min(1+c.killCount/killsPerCombo, maxMultiplier) }

func (g *Game) addKill(points int) {
	g.score, g.killCount = g.score+points*g.combo.getMultiplier(), g.killCount+1
	g.combo = comboState{g.combo.killCount + 1, comboTicks}
}

func (g *Game) stepCombo() {
	g.combo.remainingTicks--
	if g.combo.remainingTicks <= 0 {
		g.combo = comboState{}
	}
}

// publishVariables feeds the HUD's templates, and expectations such as "score >= 500".
func (g *Game) publishVariables(w *sim.World) {
	publish := func(name string, value int) { w.SetVariable(name, scene.Number(float64(value))) }
	publish("score", g.score)
	publish("best", g.bestScore)
	publish("kills", g.killCount)
	publish("multiplier", g.combo.getMultiplier())
	publish("wave", max(g.wave.number, 1))
	publish("waves", len(g.props.Waves))
	publish("enemies", len(g.enemies)+len(g.wave.queue))
	publish("health1", g.players[0].health)
	publish("health2", g.players[1].health)
}

func showCenteredText(w *sim.World, name, template string, offsetY, size float32, color scene.Color) {
	text := scene.TextAt(scene.Center, template)
	text.Offset[1], text.Size[1], text.Color, text.Layer = offsetY, size, color, 1
	w.SetHUD(name, text)
}

func showArenaHUD(w *sim.World) {
	w.SetHUD("score", scene.TextAt(scene.TopLeft, "Score {score}   x{multiplier}"))
	w.SetHUD("wave", scene.TextAt(scene.TopRight, "Wave {wave}/{waves}   Enemies {enemies}"))
}

func showPlayerHUD(w *sim.World, index int) {
	anchor := [...]scene.Anchor{scene.BottomLeft, scene.BottomRight}[index]
	bar, label := scene.BarAt(anchor, 0, maxHealth), scene.TextAt(anchor, fmt.Sprint("Player ", index+1))
	bar.Text, bar.Color = fmt.Sprint("health", index+1), playerColors[index]
	label.Offset[1], label.Size[1] = -26, 24
	w.SetHUD(fmt.Sprint("player-bar-", index), bar)
	w.SetHUD(fmt.Sprint("player-label-", index), label)
}

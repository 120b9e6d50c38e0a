package rules

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// resultDelayTicks keeps a player who is still firing from dismissing the result unseen.
const resultDelayTicks = 3 * second / 2

type menuItem struct {
	Text  string `json:"text"`
	Level string `json:"level"`
}

type menuState struct {
	selectedIndex     int
	previousDirection int
}

func (g *Game) startMenu(w *sim.World) error {
	g.score, g.killCount, g.players = 0, 0, [2]player{}
	for _, item := range g.props.Items {
		if err := w.Level().Preload(item.Level, nil); err != nil {
			return err
		}
	}
	g.showMenu(w)
	return nil
}

func (g *Game) stepMenu(w *sim.World) {
	direction := 0
	if z := w.PlayerInput(0).Move().Z + w.PlayerInput(1).Move().Z; z > 0.5 {
		direction = 1
	} else if z < -0.5 {
		direction = -1
	}
	if itemCount := len(g.props.Items); direction != g.menu.previousDirection {
		g.menu = menuState{(g.menu.selectedIndex + direction + itemCount) % itemCount, direction}
	}
	g.showMenu(w)
	if isConfirmPressed(w) {
		w.LoadLevel(g.props.Items[g.menu.selectedIndex].Level)
	}
}

func isConfirmPressed(w *sim.World) bool {
	return w.PlayerPressed(0, buttonFire) || w.PlayerPressed(0, buttonDash) || w.PlayerPressed(1, buttonFire)
}

func (g *Game) showMenu(w *sim.World) {
	for index, item := range g.props.Items {
		text, color := item.Text, colorText
		if index == g.menu.selectedIndex {
			text, color = "> "+text+" <", colorGold
		}
		showCenteredText(w, fmt.Sprint("item-", index), text, float32(56*index-60), 44, color)
	}
}

func (g *Game) showResult(w *sim.World, event, title string, color scene.Color) {
	g.phase, g.phaseTicks, g.bestScore = phaseResult, 0, max(g.bestScore, g.score)
	w.Emit(event, 0)
	for _, shot := range g.projectiles {
		w.Destroy(shot.id)
	}
	g.projectiles = nil
	showCenteredText(w, "banner", title, -110, 110, color)
	showCenteredText(w, "result", "Score {score}     Kills {kills}     Best {best}", 0, 40, colorText)
}

func (g *Game) stepResult(w *sim.World) {
	if g.phaseTicks < resultDelayTicks {
		return
	}
	showCenteredText(w, "prompt", "Fire to continue", 80, 30, colorGold)
	if isConfirmPressed(w) {
		w.LoadLevel(g.props.Menu)
	}
}

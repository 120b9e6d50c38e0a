package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sequa-engine/sequa/core/camera"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	intermissionTicks = 5 * second / 2
	spawnInterval     = 3 * second / 4
	maxLiveEnemies    = 12
	clearBonus        = 1000
)

type waveState struct {
	number            int      // from 1; 0 before the first
	queue             []string // the kinds that have yet to spawn
	spawnTicks        int
	intermissionTicks int
	gates             []scene.ID
}

func (g *Game) checkArena(w *sim.World) error {
	if len(g.wave.gates) == 0 || len(g.props.Waves) == 0 || w.Find("start") == 0 {
		return errors.New(`an arena needs "waves" in its props, an object named "start", and one tagged "gate"`)
	}
	for index, counts := range g.props.Waves {
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			if _, isKnown := enemyKinds[name]; !isKnown || counts[name] < 0 {
				return fmt.Errorf("props.waves[%d]: cannot spawn %d of the kind %q", index, counts[name], name)
			}
		}
	}
	return w.Level().Preload(g.props.Next, nil)
}

func (g *Game) startArena(w *sim.World) error {
	g.phase, g.wave.gates, g.wave.intermissionTicks = phaseFight, w.FindByTag(nil, "gate"), intermissionTicks
	if err := g.checkArena(w); err != nil {
		return err
	}
	// The center is a target too, so that the camera favors the arena over its surroundings.
	g.rig = camera.NewGroup(g.rig.Distance, w.Find("start"))
	g.rig.Margin = 5
	for index := range g.players {
		g.players[index].id = 0
	}
	g.spawnJoinedPlayers(w)
	showArenaHUD(w)
	showCenteredText(w, "banner", g.props.Title, -160, 72, colorGold)
	return nil
}

func (g *Game) stepWave(w *sim.World) {
	wave := &g.wave
	switch {
	case !slices.ContainsFunc(g.players[:], player.isActive):
		g.showResult(w, "defeated", "GAME OVER", colorDanger)
	case wave.intermissionTicks > 1:
		wave.intermissionTicks--
	case wave.intermissionTicks == 1 && wave.number == len(g.props.Waves):
		w.LoadLevel(g.props.Next)
	case wave.intermissionTicks == 1:
		g.beginWave(w)
	case len(wave.queue) > 0:
		wave.spawnTicks--
		if wave.spawnTicks <= 0 && len(g.enemies) < maxLiveEnemies {
			gate, _ := w.Get(wave.gates[w.RandomInt(len(wave.gates))])
			g.spawnEnemy(w, wave.queue[0], gate.Position)
			wave.queue, wave.spawnTicks = wave.queue[1:], spawnInterval/g.countPlayers()
		}
	case len(g.enemies) == 0:
		g.endWave(w)
	}
}

// beginWave queues the enemies in random order. A second player doubles all but a lone one.
func (g *Game) beginWave(w *sim.World) {
	wave, counts := &g.wave, g.props.Waves[g.wave.number]
	wave.number, wave.intermissionTicks = wave.number+1, 0
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		count := counts[name]
		if count > 1 {
			count *= g.countPlayers()
		}
		for range count {
			wave.queue = slices.Insert(wave.queue, w.RandomInt(len(wave.queue)+1), name)
		}
	}
	w.Emit("wave", 0)
	w.RemoveHUD("banner")
}

func (g *Game) endWave(w *sim.World) {
	g.revivePlayers(w)
	g.wave.intermissionTicks = intermissionTicks
	if g.wave.number < len(g.props.Waves) {
		showCenteredText(w, "banner", fmt.Sprint("Wave ", g.wave.number+1), -160, 72, colorText)
		return
	}
	g.score += clearBonus
	w.Emit("cleared", 0)
	if g.props.Next == "" {
		g.showResult(w, "won", "VICTORY", colorGold)
	} else {
		showCenteredText(w, "banner", fmt.Sprint("Arena cleared  +", clearBonus), -160, 72, colorGold)
	}
}

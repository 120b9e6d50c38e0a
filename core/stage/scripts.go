package stage

import (
	"github.com/sequa-engine/sequa/core/camera"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// scriptGame implements scripting.Game without adding to the methods of Game.
type scriptGame Game

func (g *scriptGame) GetCameraRig() *camera.Rig { return &g.Camera }

func (g *scriptGame) FindCharacter(id scene.ID) *sim.Character {
	for index := range g.players {
		if g.players[index].ID == id {
			return &g.players[index].Character
		}
	}
	return nil
}

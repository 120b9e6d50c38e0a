package sim

import (
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
)

// PlayerLocator is a Game that says which object each player controls, for explore, shrink and repair.
// Other games' players are the level's objects with "player", the object named "player", or the camera's subject.
type PlayerLocator interface {
	// LocatePlayer returns the object of a player, from 0, or 0 if that player has none.
	LocatePlayer(w *World, player int) scene.ID
}

// StateKeyer is a Game with progress that its events and variables do not show.
type StateKeyer interface {
	// StateKey returns a number that differs between states that explore should treat as distinct.
	StateKey(w *World) uint64
}

// Scorer is a Game that ranks its states.
type Scorer interface {
	// Score returns a number that is higher for states that explore should prefer.
	Score(w *World) float64
}

func listPlayers(played *level.Level) (ids playerList) {
	for index := range played.Objects {
		if object := &played.Objects[index]; object.IsPlayer() {
			ids = append(ids, object.ID)
		}
	}
	return ids
}

type playerList []scene.ID

// FindPlayer returns the object that a player controls, or 0. See PlayerLocator.
func (s *Sim) FindPlayer(player int) scene.ID {
	if locator, ok := s.game.(PlayerLocator); ok {
		return locator.LocatePlayer(s.world, player)
	}
	ids := level.Derive(s.world.level, listPlayers)
	switch {
	case player < len(ids):
		return ids[player]
	case player > 0:
		return 0
	case s.world.Find("player") != 0:
		return s.world.Find("player")
	}
	return s.world.level.Follow
}

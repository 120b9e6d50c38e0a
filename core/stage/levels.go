package stage

import (
	"github.com/sequa-engine/sequa/core/internal/scripting"
	"github.com/sequa-engine/sequa/core/level"
)

type goalSettings struct {
	Next string `json:"next"`
}

// levelCheck caches the result of checkReachableLevels.
type levelCheck struct{ err error }

// CheckLevel returns the first error in the behaviors and scripts of a level, or of any level that its goals lead to,
// with its line and column. Start returns the same.
func (*Game) CheckLevel(played *level.Level) error {
	return level.Derive(played, checkReachableLevels).err
}

// checkReachableLevels is a breadth-first search, so that an error names only the goal that leads to its level.
func checkReachableLevels(first *level.Level) levelCheck {
	if err := checkOneLevel(first); err != nil {
		return levelCheck{err}
	}
	queue, isQueued := []*level.Level{first}, map[string]bool{first.Path(): true}
	enqueue := func(next *level.Level) error {
		if !isQueued[next.Path()] {
			queue, isQueued[next.Path()] = append(queue, next), true
		}
		return checkOneLevel(next)
	}
	for index := 0; index < len(queue); index++ {
		for _, goal := range getBehaviors(queue[index]).linkedGoals {
			if err := queue[index].Preload(goal.nextLevel, enqueue); err != nil {
				return levelCheck{goal.object.Errorf("/goal/next", "%w", err)}
			}
		}
	}
	return levelCheck{}
}

func checkOneLevel(played *level.Level) error {
	if err := getBehaviors(played).err; err != nil {
		return err
	}
	return scripting.CheckLevel(played)
}

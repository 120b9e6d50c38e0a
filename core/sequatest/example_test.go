package sequatest_test

import (
	"testing"

	"github.com/sequa-engine/sequa/core/sequatest"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

func ExampleReplay() {
	// In a game's package, this is func TestRecordings(t *testing.T).
	_ = func(t *testing.T) { sequatest.Replay(t, &stage.Game{}, []string{"recordings"}) }
}

func ExamplePortable() {
	// In a game's package, this is func TestPortable(t *testing.T).
	_ = func(t *testing.T) { sequatest.Portable(t, "./rules") }
}

func ExamplePlay() {
	// In a game's package, this is func TestTheFirstCoinIsStraightAhead(t *testing.T).
	_ = func(t *testing.T) {
		walk := func(w *sim.World) (sim.Input, bool) { return sim.Input{MoveY: sim.MaxAxis}, w.Find("coin-1") == 0 }
		sequatest.Play(t, &stage.Game{}, sequatest.Bot{
			Source: "level.json", ChooseInput: walk, Expect: []string{"pickup:coin-1 by 120"},
		})
	}
}

func ExampleExplore() {
	// In a game's package, this is func TestTheLevelCanBeWon(t *testing.T).
	_ = func(t *testing.T) {
		sequatest.Explore(t, &stage.Game{}, sequatest.Exploration{Source: "level.json", Expect: []string{"goal"}})
	}
}

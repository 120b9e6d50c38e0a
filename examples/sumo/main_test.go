package main

import (
	"testing"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/sequatest"
	"github.com/sequa-engine/sequa/examples/sumo/rules"
)

func TestRecordings(t *testing.T) {
	sequatest.Replay(t, &rules.Game{}, []string{"recordings"}, core.WithDemo(level, inputs))
}

func TestPortable(t *testing.T) { sequatest.Portable(t, "./rules") }

func TestASearchPushesRivalsOutAndLoses(t *testing.T) {
	search := sequatest.Exploration{Ticks: 100_000, Expect: []string{"out:lamp-3", "lost"}}
	sequatest.Explore(t, &rules.Game{}, search, core.WithDemo(level, inputs))
}

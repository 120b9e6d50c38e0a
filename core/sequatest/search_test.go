package sequatest_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/sequatest"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

// errorCollector keeps the errors of a test that is expected to fail.
type errorCollector struct {
	*testing.T
	text string
}

func (c *errorCollector) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestABotsRunIsSavedAndJudged(t *testing.T) {
	stageDemo := core.WithDemo(stage.DemoScene, nil)
	bot := sequatest.Bot{
		Expect: []string{"pickup:coin-1 by 120"}, OutputPath: filepath.Join(t.TempDir(), "runs", "coin.sequa"),
		ChooseInput: func(w *sim.World) (sim.Input, bool) {
			return sim.Input{MoveY: sim.MaxAxis}, w.Find("coin-1") == 0
		},
	}
	sequatest.Replay(t, &stage.Game{}, []string{sequatest.Play(t, &stage.Game{}, bot, stageDemo)}, stageDemo)

	collector := &errorCollector{T: t}
	bot.Expect = []string{"goal"}
	sequatest.Play(collector, &stage.Game{}, bot, stageDemo)
	if expected := `expected "goal", but it never came`; !strings.Contains(collector.text, expected) {
		t.Errorf("errors = %q, expected %q", collector.text, expected)
	}
}

func TestExploreFailsOnlyOnAFailure(t *testing.T) {
	settings := sequatest.Exploration{Ticks: 5000, Expect: []string{"goal"}}
	sequatest.Explore(t, &slider{}, settings, demo)

	collector := &errorCollector{T: t}
	sequatest.Explore(collector, &slider{panicTick: 20}, settings, demo)
	if expected := "panic cracked ice: tick 20"; !strings.Contains(collector.text, expected) {
		t.Errorf("errors = %q, expected %q", collector.text, expected)
	}
}

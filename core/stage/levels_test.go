package stage

import (
	"testing"
	"testing/fstest"

	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestAnimationsOfTheNextLevelStartFromTheirBeginning(t *testing.T) {
	const player = `{"primitive": "capsule", "position": [0, 1, 0], "player": true}, `
	second := formatLevel(player + `
		{"primitive": "box", "size": [3, 1, 3], "position": [0, -0.5, 0], "move": {"to": [0, -0.5, -12], "seconds": 2}},
		{"primitive": "box", "position": [9, 0, 0], "spin": {"degPerSecond": 70}},
		{"primitive": "box", "path": {"points": [[9, 5, 0], [9, 5, 3]], "loop": "once"}}`)
	first := formatLevel(player + floor + `, {"primitive": "box", "position": [8, 1, 0], "goal": {"next": "two.json"}}`)
	files := project.EmbeddedFiles{FS: fstest.MapFS{"two.json": {Data: second}}}
	setup := sim.Setup{Game: &Game{}, Level: testkit.Must(level.Load("one.json", first, files))}
	run, standalone := &testRun{Sim: testkit.Must(sim.New(setup)), t: t}, startGame(t, &Game{}, second)
	for len(run.events) == 0 && run.Tick() < 300 {
		run.holdInput(rightward, 1)
	}
	run.holdInput(idle, 1)
	run.Sim = testkit.Must(sim.Restore(setup, run.Snapshot()))
	for range 200 {
		for _, expected := range standalone.Scene().Objects()[1:] {
			if actual := run.Scene().Object(expected.ID).Transform; actual != expected.Transform {
				t.Fatalf("tick %d: object %v has %v, expected %v", run.Tick(), expected.ID, actual, expected.Transform)
			}
		}
		run.holdInput(idle, 1)
		standalone.holdInput(idle, 1)
	}
	run.expectEvents("goal")
}

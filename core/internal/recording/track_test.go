package recording

import (
	"bytes"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestTrackHoldsThePlayersPathAndSkipsRest(t *testing.T) {
	const movingTickCount, tickCount = 700, 1500
	played := testkit.Must(level.Parse("field", []byte(`{"sequaScene": 1, "objects": [
		{"primitive": "capsule", "position": [0, 1, 0], "player": true},
		{"primitive": "box", "size": [900, 1, 900], "position": [0, -0.5, 0]}]}`)))
	run := testkit.Must(sim.New(sim.Setup{Game: &stage.Game{}, Level: played}))
	var file bytes.Buffer
	recorder, positions := NewRecorder(&file, RecorderConfig{Game: &stage.Game{}}, run), map[uint64]geom.Vec3{}
	for run.Tick() < tickCount {
		var entry sim.Entry
		if run.Tick() < movingTickCount {
			entry.Inputs[0] = input.State{MoveX: -9000, MoveY: input.MaxAxis}
		}
		testkit.Must(recorder.Step(entry))
		positions[run.Tick()] = run.Scene().Object(run.FindPlayer(0)).Position
	}
	testkit.Check(recorder.Close())

	sampleCount := 0
	for sample := range testkit.Must(Parse("track", file.Bytes())).Track.All() {
		sampleCount++
		if expected := positions[sample.Tick]; sample.Position.Sub(expected).Len() > 1.0/trackUnitsPerMeter {
			t.Errorf("position at tick %d = %v, expected %v", sample.Tick, sample.Position, expected)
		}
	}
	if expected := movingTickCount / trackInterval; sampleCount < expected || sampleCount > expected+3 {
		t.Errorf("sample count = %d, expected about %d", sampleCount, expected)
	}
}

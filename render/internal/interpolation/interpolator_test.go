package interpolation

import (
	"reflect"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

// playDeltas sends a delta a tick, each up to 30 ms late, and shows them 240 times a second.
func playDeltas(tickCount int, commands func(tick int) scene.Batch, frame func(*scene.State)) *scene.State {
	s, displayed, random := New(), scene.NewState(), NewRandom(3)
	tick, arrival := 0, time.Second
	for now := time.Second; tick < tickCount || s.HasPending(); now += time.Second / 240 {
		for ; tick < tickCount && arrival <= now; tick++ {
			sent := time.Second + time.Duration(tick)*tickDuration
			sentAtUs := uint64(sent / time.Microsecond)
			s.Add(protocol.Delta{Tick: uint64(tick), SentAtUs: sentAtUs, Commands: commands(tick)}, arrival)
			arrival = max(arrival, sent+tickDuration+time.Duration(random.Int64N(int64(30*time.Millisecond))))
		}
		Check(displayed.Apply(s.Advance(now)))
		frame(displayed)
	}
	return displayed
}

func samplePositions(tickCount int, x func(tick int) float32) (positions []float32) {
	playDeltas(tickCount, func(tick int) (batch scene.Batch) {
		if transform := scene.At(geom.V(x(tick), 0, 0)); tick == 0 {
			batch.Create(&scene.Object{ID: 1, Transform: transform})
		} else {
			batch.SetTransform(1, &transform)
		}
		return batch
	}, func(displayed *scene.State) { positions = append(positions, displayed.Object(1).Position.X) })
	return positions
}

func TestSteadyMotionWithNetworkJitterAdvancesEvenly(t *testing.T) {
	positions := samplePositions(600, func(tick int) float32 { return float32(tick) / 10 })
	unevenCount := 0
	for i := 1; i < len(positions); i++ {
		if step := positions[i] - positions[i-1]; step < 0 || step > 0.1 {
			t.Fatalf("frame %d moves by %v, expected 0 to 0.1", i, step)
		} else if step < 0.01 || step > 0.03 { // a quarter of a tick's 0.1 is even
			unevenCount++
		}
	}
	if unevenCount > len(positions)/50 {
		t.Errorf("%d of %d frames are uneven, expected at most 2%%", unevenCount, len(positions))
	}
}

func TestATeleportIsNotInterpolated(t *testing.T) {
	positions := samplePositions(60, func(tick int) float32 { return float32(tick)/10 + float32(tick/30*20) })
	for _, x := range positions {
		if x > 3 && x < 23 {
			t.Fatalf("position = %v, expected none between 3 and 23", x)
		}
	}
	if positions[len(positions)-1] != 25.9 {
		t.Errorf("last position = %v, expected 25.9", positions[len(positions)-1])
	}
}

func TestTheSceneConvergesToTheCoresScene(t *testing.T) {
	for seed := range uint64(20) {
		expected, random := scene.NewState(), NewRandom(seed)
		displayed := playDeltas(50, func(int) scene.Batch { return random.Batch(expected, 8) }, func(*scene.State) {})
		if !reflect.DeepEqual(displayed.Objects(), expected.Objects()) || displayed.Camera() != expected.Camera() {
			t.Errorf("seed %d: the displayed scene differs from the Core's: %v", seed, scene.Diff(expected, displayed))
		}
	}
}

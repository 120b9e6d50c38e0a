package replay

import (
	"testing"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func BenchmarkVerifyTheDemo(b *testing.B) {
	const seconds = 600
	config := Config{Game: &stage.Game{}, Level: testkit.Must(level.Parse("demo", stage.DemoScene))}
	config.Recording = &recording.Recording{
		Ticks: seconds * sim.TicksPerSecond, Inputs: inputfile.GenerateRandomInputs(1, seconds*sim.TicksPerSecond),
		Levels:       []recording.LevelPart{{}},
		Expectations: []expectation.Expectation{testkit.Must(expectation.Parse("never pickups > 9"))},
	}
	config.Recording = testkit.Must(recording.Parse("demo", testkit.Must(Rebuild(b.Context(), config, ""))))
	for b.Loop() {
		if faults := testkit.Must(Verify(b.Context(), config)).ListFaults(); len(faults) > 0 {
			b.Fatalf("faults = %q, expected none", faults)
		}
	}
	b.ReportMetric(seconds*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}

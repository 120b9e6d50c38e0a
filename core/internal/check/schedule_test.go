package check

import (
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/internal/recording"
)

// Users' golden images are of these ticks, so they must never change.
func TestTheScheduleHasTickOneTheMarksTheLastAndOneTickOfEachWindow(t *testing.T) {
	actual := scheduleTicks(&recording.Recording{Ticks: 600, Marks: []uint64{500}}, DefaultInterval)
	if expected := []uint64{1, 89, 233, 322, 466, 500, 555, 600}; !slices.Equal(actual, expected) {
		t.Errorf("ticks = %v, expected %v", actual, expected)
	}
	if actual := scheduleTicks(&recording.Recording{}, DefaultInterval); !slices.Equal(actual, []uint64{0}) {
		t.Errorf("ticks of an empty recording = %v, expected [0]", actual)
	}
}

func TestTheScheduleSamplesEveryQuarterOfARoundPeriod(t *testing.T) {
	ticks := scheduleTicks(&recording.Recording{Ticks: 3600}, DefaultInterval)
	for _, period := range []uint64{4, 10, 12, 20, 30, 40, 50, 60, 90, 100, 120, 180, 240, 300, 600} {
		var isSampled [4]bool
		for _, tick := range ticks {
			isSampled[tick%period*4/period] = true
		}
		if slices.Contains(isSampled[:], false) {
			t.Errorf("sampled quarters of a period of %d ticks = %v, expected all", period, isSampled)
		}
	}
}

func TestTheScheduleOfAMultipleOfTheIntervalIsASubset(t *testing.T) {
	r := &recording.Recording{Ticks: 5000}
	for _, interval := range []uint64{240, 600, 1200} {
		if dense, sparse := scheduleTicks(r, 120), scheduleTicks(r, interval); !containsAll(dense, sparse) {
			t.Errorf("ticks for interval %d = %v, expected a subset of %v", interval, sparse, dense)
		}
	}
}

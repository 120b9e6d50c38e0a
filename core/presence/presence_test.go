package presence

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/geom"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

const ms = time.Millisecond

func isNear(a, b geom.Vec3) bool { return a.Sub(b).Len() < 1e-4 }

// observePath passes path to a sender at 1 kHz.
func observePath(s *Sender, from, to time.Duration, path func(seconds float32) geom.Vec3) (sent []Cursor) {
	for now := from; now < to; now += ms {
		if sample, isDue := s.Observe(path(float32(now.Seconds())), true, now); isDue {
			sent = append(sent, sample)
		}
	}
	return sent
}

func TestComingToRestIsSentAFewTimesAndThenNothingIs(t *testing.T) {
	var s Sender
	observePath(&s, 0, time.Second, func(t float32) geom.Vec3 { return geom.V(t, 0, 0) })
	stationary := func(float32) geom.Vec3 { return geom.V(1, 0, 0) }
	restSampleCount := 0
	for _, sample := range observePath(&s, time.Second, 2*time.Second, stationary) {
		if sample.Velocity == (geom.Vec3{}) && sample.Point == stationary(0) {
			restSampleCount++
		}
	}
	if later := observePath(&s, 2*time.Second, time.Minute, stationary); restSampleCount < 3 || len(later) > 0 {
		t.Errorf("sent %d at-rest samples and then %v, expected at least 3 and then none", restSampleCount, later)
	}
	if _, isDue := new(Sender).Observe(geom.V(1, 2, 3), false, time.Second); isDue {
		t.Error("a sample is due for a cursor that was never visible, expected none")
	}
}

func TestTheRateIsCappedAndVelocityIsMeasuredBetweenSamples(t *testing.T) {
	path := func(t float32) geom.Vec3 { return geom.V(t*t, 0, -t) }
	sent := observePath(new(Sender), time.Second, 2*time.Second, path)
	if len(sent) > 128 || len(sent) < 120 {
		t.Fatalf("packets in a second = %d, expected 120 to 128", len(sent))
	}
	for i := 1; i < len(sent); i++ {
		expected := sent[i].Point.Sub(sent[i-1].Point).Scale(float32(1 / (sent[i].At - sent[i-1].At).Seconds()))
		if !isNear(sent[i].Velocity, expected) {
			t.Fatalf("sample %d has the velocity %v, expected %v", i, sent[i].Velocity, expected)
		}
	}
}

func TestAJumpToADistantObjectHasNoVelocity(t *testing.T) {
	path := func(t float32) geom.Vec3 { return geom.V(t, 0, 500*float32(int(2*t))) }
	for _, sample := range observePath(new(Sender), 0, time.Second, path) {
		if sample.Velocity.Len() > 2 {
			t.Fatalf("sample = %+v, expected a speed of at most 2", sample)
		}
	}
}

func generateCursors(count int) (cursors []Cursor) {
	r := NewRandom(1)
	for i := range count {
		at := time.Duration(r.Int64N(1 << 50))
		cursors = append(cursors, Cursor{ID(i), i%3 == 0, at, r.Vec(-1e3, 1e3), r.Vec(-9, 9)})
	}
	return cursors
}

func TestManyCursorsSurviveARoundTripAndFitADatagram(t *testing.T) {
	data := Packet{65535, generateCursors(100)}.Append(nil)
	actual, expected := Must(Parse(data)), Packet{65535, generateCursors(MaxCursors)}
	if !reflect.DeepEqual(actual, expected) || len(data) != MaxPacketBytes || len(data) > 1200 {
		t.Errorf("%d bytes parse as %v, expected %d bytes and %v", len(data), actual, MaxPacketBytes, expected)
	}
}

func TestAForeignVersionIsRefused(t *testing.T) {
	data := Packet{1, generateCursors(2)}.Append(nil)
	data[0]++
	if _, err := Parse(data); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("error = %v, expected one about version 2", err)
	}
}

func FuzzPacket(f *testing.F) {
	f.Add(Packet{1, generateCursors(2)}.Append(nil))
	f.Add(Packet{1, []Cursor{{Point: geom.V(float32(math.NaN()), 0, 0)}}}.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		packet, err := Parse(data)
		if err != nil {
			return
		}
		if reparsed := Must(Parse(packet.Append(nil))); !reflect.DeepEqual(packet, reparsed) {
			t.Fatalf("packet after a round trip = %v, expected %v", reparsed, packet)
		}
		var other Interpolator
		for i, cursor := range packet.Cursors {
			other.Add(cursor, time.Duration(i)*Interval)
			if point, _ := other.At(time.Duration(i) * Interval); !(point.Len() < 1e15) {
				t.Fatalf("point = %v, expected it to be finite", point)
			}
		}
	})
}

func TestTheCurveFollowsTheDirectionOfTravel(t *testing.T) {
	// Both ends head up and to the right, so it bows above the chord and then below it.
	track := Track{{Velocity: geom.V(1, 1, 0)}, {At: time.Second, Point: geom.V(1, 0, 0), Velocity: geom.V(1, 1, 0)}}
	for at, expected := range map[time.Duration]geom.Vec3{
		0: {}, 250 * ms: geom.V(0.25, 3.0/32, 0), 500 * ms: geom.V(0.5, 0, 0), 750 * ms: geom.V(0.75, -3.0/32, 0),
	} {
		if actual, _ := track.At(at); !isNear(actual, expected) {
			t.Errorf("at %v the point is %v, expected %v", at, actual, expected)
		}
	}
	before, _ := track.At(time.Second - ms)
	if after, _ := track.At(time.Second + ms); !isNear(before.Add(geom.V(0.002, 0.002, 0)), after) {
		t.Errorf("points around a sample = %v and %v, expected a continuous direction", before, after)
	}
}

func TestExtrapolationStopsAtItsCap(t *testing.T) {
	for at, expected := range map[time.Duration]float32{50 * ms: 0.5, 100 * ms: 1, time.Hour: 1} {
		if actual, _ := (Track{{Velocity: geom.V(10, 0, 0)}}).At(at); !isNear(actual, geom.V(expected, 0, 0)) {
			t.Errorf("at %v the point is %v, expected x = %v", at, actual, expected)
		}
	}
}

func TestALatePacketChangesNothing(t *testing.T) {
	var reference, disturbed Interpolator
	sent := observePath(new(Sender), 0, time.Second, func(t float32) geom.Vec3 { return geom.V(t, 0, 0) })
	for i, sample := range sent {
		reference.Add(sample, sample.At)
		disturbed.Add(sample, sample.At)
		disturbed.Add(Cursor{At: sent[i/2].At, Point: geom.V(-9, 9, 9)}, sample.At)
		expected, _ := reference.At(sample.At)
		if actual, isVisible := disturbed.At(sample.At); actual != expected || !isVisible {
			t.Fatalf("point after sample %d = %v, expected %v", i, actual, expected)
		}
	}
}

func TestTheSequenceNumberWraps(t *testing.T) {
	var order SequenceFilter
	now := time.Now()
	for _, c := range []struct {
		sequence uint16
		isNewest bool
	}{
		{65530, true}, {65535, true}, {65535, false}, {2, true}, {65534, false}, {0, false}, {32769, true}, {1, false},
	} {
		if order.Accept(c.sequence, now) != c.isNewest {
			t.Errorf("Accept(%d) = %v, expected the opposite", c.sequence, !c.isNewest)
		}
	}
}

package recording

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/varint"
)

const (
	trackInterval      = 10 // ticks
	trackUnitsPerMeter = 32
)

// TrackSample is the position of player 0 at a tick.
type TrackSample struct {
	Tick     uint64
	Position geom.Vec3
}

// Track is the path of player 0. It outlasts a change of the rules, so that a repair can follow it.
type Track struct{ chunks [][]byte }

// trackPoint is a tick and a quantized position. A chunk holds each as its difference from the previous one.
type trackPoint [4]int64

// All returns the samples in order of tick. A tick at which the player had not moved has none.
func (t *Track) All() iter.Seq[TrackSample] {
	return func(yield func(TrackSample) bool) {
		var point trackPoint
		for _, chunk := range t.chunks {
			for reader := (varint.Reader{Rest: chunk}); len(reader.Rest) > 0; {
				previousTick := point[0]
				for index := range point {
					point[index] += reader.Int()
				}
				position := geom.V(float32(point[1]), float32(point[2]), float32(point[3]))
				position = position.Scale(1.0 / trackUnitsPerMeter)
				if reader.Err != nil || point[0] < previousTick || !yield(TrackSample{uint64(point[0]), position}) {
					return
				}
			}
		}
	}
}

type trackEncoder struct {
	previous trackPoint
	pending  []byte
}

func (e *trackEncoder) addSample(run *sim.Sim) {
	player := run.Scene().Object(run.FindPlayer(0))
	if player == nil {
		return
	}
	point := trackPoint{int64(run.Tick())}
	for axis, coordinate := range player.Position.Array() {
		point[axis+1] = int64(math.Round(float64(coordinate) * trackUnitsPerMeter))
	}
	if [3]int64(point[1:]) == [3]int64(e.previous[1:]) {
		return
	}
	for index := range point {
		e.pending = binary.AppendVarint(e.pending, point[index]-e.previous[index])
	}
	e.previous = point
}

// writeTrack writes the samples since the last call, and one for the current tick.
func (r *Recorder) writeTrack() {
	if !r.isInsideTick {
		r.track.addSample(r.run)
	}
	if len(r.track.pending) > 0 {
		r.file.write(appendChunk(nil, kindTrack, r.track.pending))
		r.file.extendSeal()
		r.track.pending = r.track.pending[:0]
	}
}

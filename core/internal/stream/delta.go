package stream

import (
	"sync"
	"sync/atomic"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/clock"
)

// Encoding is a format in which a peer receives deltas.
type Encoding int

// The encodings. Flat always has labels.
const (
	JSON Encoding = iota
	JSONWithLabels
	Flat
)

// sharedDelta is encoded at most once for each encoding, by the first peer that
// needs it, and its memory is reused once every peer has sent it.
type sharedDelta struct {
	protocol.Delta
	assets         *asset.Library // those that a full delta refers to
	referenceCount atomic.Int32
	mutex          sync.Mutex
	frames         [Flat + 1][]byte
}

var deltaPool = sync.Pool{New: func() any { return new(sharedDelta) }}

func (s *Stream) newDelta(isFull bool, commands scene.Batch) *sharedDelta {
	delta := deltaPool.Get().(*sharedDelta)
	for encoding := range delta.frames {
		delta.frames[encoding] = delta.frames[encoding][:0]
	}
	delta.Delta = protocol.Delta{
		WorldVersion: s.version, Tick: s.tick, SentAtUs: clock.NowUs(), Full: isFull, Commands: commands,
	}
	// The flat frame doubles as the copy of the caller's commands.
	flat := delta.AppendFlat(delta.frames[Flat])
	delta.frames[Flat], delta.Commands = flat, flat[len(flat)-len(commands):]
	delta.referenceCount.Store(1)
	s.encodingCount[Flat].Add(1)
	return delta
}

func (s *Stream) encodeFrame(delta *sharedDelta, encoding Encoding) []byte {
	if encoding == Flat {
		return delta.frames[Flat]
	}
	delta.mutex.Lock()
	defer delta.mutex.Unlock()
	if len(delta.frames[encoding]) == 0 {
		delta.frames[encoding] = delta.AppendJSON(delta.frames[encoding], encoding == JSONWithLabels)
		s.encodingCount[encoding].Add(1)
	}
	return delta.frames[encoding]
}

func (d *sharedDelta) release() {
	if d.referenceCount.Add(-1) == 0 {
		d.assets = nil
		deltaPool.Put(d)
	}
}

// backlogBytes returns what the delta counts towards MaxBacklogBytes.
func (d *sharedDelta) backlogBytes() int { return len(d.Commands) + deltaOverheadBytes }

// hasOnlyLabels reports whether a peer without labels would see no change.
func (d *sharedDelta) hasOnlyLabels() bool {
	for command := range d.Commands.All() {
		if command.Op() != scene.OpLabel {
			return false
		}
	}
	return !d.Full
}

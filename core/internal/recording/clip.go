package recording

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/varint"
)

// A clip holds the scene deltas of the ClipTicks ticks before a mark, or of as many as fit in maxClipBytes.
const (
	ClipTicks    = 10 * sim.TicksPerSecond
	maxClipBytes = 64 << 20
)

// ClipFrame is the scene at one tick: a keyframe with the complete scene, or the changes since the previous tick.
type ClipFrame struct {
	IsKeyframe bool
	Commands   scene.Batch
}

// clipHistory holds the latest scene deltas, and the scene before them.
type clipHistory struct {
	base          *scene.State
	baseTick      uint64
	frames        []ClipFrame // from baseTick+1
	frameBytes    int
	reusableBatch scene.Batch
	lastSavedTick uint64 // the last tick that a clip already holds
}

func (h *clipHistory) addTick(run *sim.Sim, result sim.Result) {
	frame := ClipFrame{result.Replaced || h.base == nil, h.reusableBatch[:0]}
	h.reusableBatch = nil
	if frame.IsKeyframe {
		run.Scene().AppendAll(&frame.Commands)
	} else {
		frame.Commands = append(frame.Commands, result.Changes...)
	}
	h.frames = append(h.frames, frame)
	h.frameBytes += len(frame.Commands)
	for h.base == nil || len(h.frames) > ClipTicks || h.frameBytes > maxClipBytes {
		h.applyOldestFrame()
	}
}

func (h *clipHistory) applyOldestFrame() {
	oldest := h.frames[0]
	if oldest.IsKeyframe {
		h.base = scene.NewState()
	} else {
		h.reusableBatch = oldest.Commands
	}
	_ = h.base.Apply(oldest.Commands) // The simulation produced the commands for exactly this scene.
	h.frames[0] = ClipFrame{}
	h.frames = h.frames[1:]
	h.frameBytes -= len(oldest.Commands)
	h.baseTick++
}

// takeClip encodes the ticks that no earlier clip holds.
func (h *clipHistory) takeClip() (firstTick uint64, encoded []byte) {
	if h.base == nil {
		return 0, nil
	}
	firstTick = h.lastSavedTick + 1
	if h.lastSavedTick < h.baseTick {
		var whole scene.Batch
		h.base.AppendAll(&whole)
		firstTick, h.lastSavedTick = h.baseTick, h.baseTick
		encoded = appendClipFrame(nil, ClipFrame{true, whole})
	}
	for _, frame := range h.frames[h.lastSavedTick-h.baseTick:] {
		encoded = appendClipFrame(encoded, frame)
		h.lastSavedTick++
	}
	return firstTick, encoded
}

func appendClipFrame(out []byte, frame ClipFrame) []byte {
	var wholeFlag uint64
	if frame.IsKeyframe {
		wholeFlag = 1
	}
	return varint.AppendBytes(binary.AppendUvarint(out, wholeFlag), frame.Commands)
}

// ClipFrames returns the frames of Clips[index], from its tick on.
// The first is a keyframe, unless the clip continues the previous one.
func (r *Recording) ClipFrames(index int) ([]ClipFrame, error) {
	clip := r.Clips[index]
	data, err := clip.Data.Unpack()
	if err != nil {
		return nil, err
	}
	maxFrameCount := min(ClipTicks, r.Ticks-clip.Tick) + 1
	var frames []ClipFrame
	for reader := (varint.Reader{Rest: data}); len(reader.Rest) > 0; {
		if uint64(len(frames)) == maxFrameCount {
			return nil, fmt.Errorf("the clip at tick %d has more than %d frames", clip.Tick, maxFrameCount)
		}
		frame := ClipFrame{reader.Uint() != 0, reader.Bytes()}
		if err := errors.Join(reader.Err, frame.Commands.Check()); err != nil {
			return nil, fmt.Errorf("frame %d of the clip at tick %d: %w", len(frames), clip.Tick, err)
		}
		frames = append(frames, frame)
	}
	return frames, nil
}

package godot

import (
	"cmp"
	"encoding/binary"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/scene"
)

const maxListedNodes = 10

// frameRecord identifies the content of a golden frame.
type frameRecord struct {
	pixelHash  uint64
	nodeStates []byte // the result of ipc.DescribeNodes
}

// history holds what must outlive a Godot process: the scene, to give to the next process, and the golden frames,
// so that a project that draws the same ticks differently is detected.
type history struct {
	state     *scene.State
	inputHash xxh3.Hasher // of every tick and batch that the current process has received
	// The frames of the current and of the previous process, by inputHash.
	frames, previousFrames map[uint64]frameRecord
}

func newHistory() *history { return &history{state: scene.NewState()} }

// recordBatch applies batch, and returns the batch to send: for the first frame of a process, the whole scene.
func (h *history) recordBatch(tick uint64, batch scene.Batch, isFirstFrame bool) (scene.Batch, error) {
	if err := h.state.Apply(batch); err != nil {
		return nil, err
	}
	if isFirstFrame {
		h.inputHash.Reset()
		h.previousFrames, h.frames = h.frames, map[uint64]frameRecord{}
		batch = encodeInIDOrder(h.state)
	}
	_, _ = h.inputHash.Write(binary.LittleEndian.AppendUint64(nil, tick)) // a hasher never fails
	_, _ = h.inputHash.Write(batch)
	return batch, nil
}

// encodeInIDOrder returns the whole scene. The state's own order depends on earlier runs, and scripts can observe it.
func encodeInIDOrder(state *scene.State) scene.Batch {
	var batch scene.Batch
	state.AppendAll(&batch)
	compareIDs := func(a, b scene.Command) int { return cmp.Compare(a.ID(), b.ID()) }
	return scene.Batch(slices.Concat(slices.SortedStableFunc(batch.All(), compareIDs)...))
}

// compareFrame records a frame, and fails if the previous process drew other pixels from the same input.
func (h *history) compareFrame(tick uint64, pixels, nodeStates []byte) error {
	key, current := h.inputHash.Sum64(), frameRecord{xxh3.Hash(pixels), nodeStates}
	h.frames[key] = current
	previous, found := h.previousFrames[key]
	if !found || previous.pixelHash == current.pixelHash {
		return nil
	}
	nodes, err := findDifferingNodes(previous.nodeStates, current.nodeStates)
	if err != nil {
		return err
	}
	cause := "no node's properties differ, so look for direct RenderingServer calls"
	if len(nodes) > maxListedNodes {
		nodes = append(nodes[:maxListedNodes], fmt.Sprintf("and %d more", len(nodes)-maxListedNodes))
	}
	if len(nodes) > 0 {
		cause = "these nodes differ: " + strings.Join(nodes, ", ")
	}
	return fmt.Errorf("two runs of the Godot project drew tick %d differently; %s. Seed each RandomNumberGenerator "+
		"and read no clock, or add the nodes to the group sequa_no_golden", tick, cause)
}

func findDifferingNodes(firstJSON, secondJSON []byte) (nodes []string, err error) {
	var first, second map[string]string
	if err := json.Unmarshal(firstJSON, &first); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(secondJSON, &second); err != nil {
		return nil, err
	}
	for _, states := range []map[string]string{first, second} {
		for node := range states {
			if first[node] != second[node] {
				nodes = append(nodes, node)
			}
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), nil
}

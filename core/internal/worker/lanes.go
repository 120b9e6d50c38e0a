package worker

import (
	"cmp"
	"context"
	"sync"

	"github.com/sequa-engine/sequa/core/internal/report"
)

// Lane is one of Count sequences of tasks that run at the same time, each in its own child. Index is from 0.
type Lane struct{ Index, Count int }

// runLanes runs a child for each lane. The first error stops them all. handleSuite gets one suite of each lane in
// turn, so their order does not depend on timing.
func runLanes(ctx context.Context, job Job, handleSuite func(report.Suite)) error {
	laneCount := max(job.LaneCount, 1)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	merger := &suiteMerger{
		handleSuite: handleSuite, queues: make([][]report.Suite, laneCount), isFinished: make([]bool, laneCount),
	}
	var lanes sync.WaitGroup
	for index := range laneCount {
		lanes.Go(func() {
			p := &parent{
				lane: Lane{index, laneCount}, stopTimeout: cmp.Or(job.StopTimeout, defaultStopTimeout),
				handleSuite: func(suite report.Suite) { merger.add(index, suite) },
			}
			if err := p.runChildren(ctx); err != nil {
				cancel(err)
			}
			merger.finishLane(index)
		})
	}
	lanes.Wait()
	return context.Cause(ctx)
}

// suiteMerger interleaves the suites of all lanes.
type suiteMerger struct {
	mu          sync.Mutex
	handleSuite func(report.Suite)
	queues      [][]report.Suite
	isFinished  []bool
	nextLane    int
}

func (m *suiteMerger) add(lane int, suite report.Suite) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queues[lane] = append(m.queues[lane], suite)
	m.flushQueues()
}

func (m *suiteMerger) finishLane(lane int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.isFinished[lane] = true
	m.flushQueues()
}

// flushQueues stops at a lane whose next suite is still to come, or when every queue is empty.
func (m *suiteMerger) flushQueues() {
	for skippedCount := 0; skippedCount < len(m.queues); m.nextLane = (m.nextLane + 1) % len(m.queues) {
		switch queue := m.queues[m.nextLane]; {
		case len(queue) > 0:
			m.handleSuite(queue[0])
			m.queues[m.nextLane], skippedCount = queue[1:], 0
		case m.isFinished[m.nextLane]:
			skippedCount++
		default:
			return
		}
	}
}

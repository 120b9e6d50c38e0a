package physics

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// worker is the memory of one goroutine.
type worker struct {
	narrowPhase narrowPhase
	solver      solver
}

// runParallel calls run for consecutive ranges of up to batchSize of count items. The items must be independent, so
// that no result depends on the worker that runs them.
func (ws *Workspace) runParallel(count, batchSize int, run func(worker *worker, start, end int)) {
	workerCount := max(count/(2*batchSize), 1)
	if workerCount > 1 {
		limit := ws.WorkerCount
		if limit <= 0 {
			limit = runtime.GOMAXPROCS(0)
		}
		workerCount = min(workerCount, limit)
	}
	for len(ws.workers) < workerCount {
		ws.workers = append(ws.workers, new(worker))
	}
	if workerCount == 1 {
		run(ws.workers[0], 0, count)
		return
	}
	var claimedCount atomic.Int64
	runBatches := func(worker *worker) {
		for {
			start := int(claimedCount.Add(int64(batchSize))) - batchSize
			if start >= count {
				return
			}
			run(worker, start, min(start+batchSize, count))
		}
	}
	var group sync.WaitGroup
	for _, worker := range ws.workers[1:workerCount] {
		group.Go(func() { runBatches(worker) })
	}
	runBatches(ws.workers[0])
	group.Wait()
}

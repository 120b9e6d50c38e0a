package search

import (
	"sync"
	"sync/atomic"
)

// RunInParallel calls work for each index below taskCount, with each worker on a goroutine of its own.
func RunInParallel[Worker any](workers []Worker, taskCount int, work func(worker Worker, index int)) {
	var nextIndex atomic.Int64
	var group sync.WaitGroup
	for _, worker := range workers[:min(len(workers), taskCount)] {
		group.Go(func() {
			for index := nextIndex.Add(1) - 1; index < int64(taskCount); index = nextIndex.Add(1) - 1 {
				work(worker, int(index))
			}
		})
	}
	group.Wait()
}

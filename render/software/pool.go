package software

import "sync/atomic"

// maxSpinCount bounds the polling for the last tasks to some tens of microseconds, which is what blocking and
// waking a thread would cost.
const maxSpinCount = 1 << 16

// threadPool runs numbered tasks on the calling thread and on goroutines of its own. It allocates nothing.
type threadPool struct {
	wakeups  []chan struct{} // by thread, from 1
	finished chan struct{}
	// task and taskCount are valid for a thread that has claimed a task and not yet finished it.
	task                            func(thread, index int)
	taskCount                       int
	unclaimedCount, unfinishedCount atomic.Int64
}

func newThreadPool(threadCount int) *threadPool {
	pool := &threadPool{finished: make(chan struct{}, 1)}
	for thread := 1; thread < threadCount; thread++ {
		wakeup := make(chan struct{}, 1)
		pool.wakeups = append(pool.wakeups, wakeup)
		go func() {
			for range wakeup {
				pool.claimTasks(thread)
			}
		}()
	}
	return pool
}

// runTasks calls task with each index below count, and returns when all have finished. It does not wait for a
// thread that wakes too late to claim one.
func (p *threadPool) runTasks(count int, task func(thread, index int)) {
	if count == 0 {
		return
	}
	p.task, p.taskCount = task, count
	p.unfinishedCount.Store(int64(count))
	p.unclaimedCount.Store(int64(count))
	for _, wakeup := range p.wakeups[:min(len(p.wakeups), count-1)] {
		select {
		case wakeup <- struct{}{}:
		default:
		}
	}
	p.claimTasks(0)
	for spinCount := 0; spinCount < maxSpinCount && p.unfinishedCount.Load() > 0; {
		spinCount++
	}
	<-p.finished
}

func (p *threadPool) claimTasks(thread int) {
	for {
		remainingCount := p.unclaimedCount.Add(-1)
		if remainingCount < 0 {
			return
		}
		p.task(thread, p.taskCount-1-int(remainingCount))
		if p.unfinishedCount.Add(-1) == 0 {
			p.finished <- struct{}{}
		}
	}
}

func (p *threadPool) stopThreads() {
	for _, wakeup := range p.wakeups {
		close(wakeup)
	}
}

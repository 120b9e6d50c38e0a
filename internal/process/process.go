// Package process starts child processes and stops them together with their descendants.
package process

import (
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// ExitPolicy selects what happens to a child when this process exits without stopping it.
type ExitPolicy int

const (
	// KillOnParentExit makes the operating system kill the child.
	KillOnParentExit ExitPolicy = iota
	// ExitOnStdinClose is for a child that exits once its standard input closes,
	// and needs that time to finish a file.
	ExitOnStdinClose
)

// Process is a running or finished child.
type Process struct {
	cmd  *exec.Cmd
	tree tree
	done chan struct{}
	err  error

	mu        sync.Mutex
	hasExited bool // after which the PID may be reused
}

// Start runs cmd isolated from the terminal's signals, so that the caller decides how it stops.
// When it exits, its remaining descendants are killed.
func Start(cmd *exec.Cmd, policy ExitPolicy) (*Process, error) {
	configureIsolation(cmd, policy)
	cmd.WaitDelay = time.Second // a descendant outside the process group may still hold the output pipes
	p := &Process{cmd: cmd, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The death signal follows the thread that forked, not the process, so
		// this thread must last as long as the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if err == nil {
			p.tree, err = attachTree(cmd.Process.Pid, policy)
			if err != nil {
				_ = cmd.Process.Kill()
				_ = cmd.Wait()
			}
		}
		started <- err
		if err != nil {
			return
		}
		p.tree.waitForExit()
		p.mu.Lock()
		p.tree.kill()
		p.tree.release()
		p.hasExited = true
		p.mu.Unlock()
		p.err = cmd.Wait()
		close(p.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// PID returns the child's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed once the child has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns what exec.Cmd.Wait would.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop waits up to gracePeriod for the child to exit, then kills it. It returns as Wait does.
func (p *Process) Stop(gracePeriod time.Duration) error {
	select {
	case <-p.done:
	case <-time.After(gracePeriod):
		p.mu.Lock()
		if !p.hasExited {
			p.tree.kill()
		}
		p.mu.Unlock()
	}
	return p.Wait()
}

// IsInModalWindowLoop reports whether the user is moving or resizing the child's window or has its menu open, on a
// system where that blocks the child's event loop.
func (p *Process) IsInModalWindowLoop() bool { return isInModalWindowLoop(p.PID()) }

// StartDetached starts cmd so that it outlives this process and its terminal.
func StartDetached(cmd *exec.Cmd) error {
	configureDetachment(cmd)
	return cmd.Start()
}

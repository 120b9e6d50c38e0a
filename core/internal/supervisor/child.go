package supervisor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/sequa-engine/sequa/core/internal/server/renderchannel"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/process"
)

// ErrWindowClosed reports that the user closed the renderer's window.
var ErrWindowClosed = errors.New("the window was closed")

// Child is one launch of the renderer.
type Child struct {
	*renderchannel.Renderer
	process          *process.Process
	policy           Policy
	scratchDirectory string
	ended            chan struct{}
	cause            error
	endTime          time.Time
}

// StartChild launches a renderer that is monitored but never restarted. Call Stop in every case.
func (s *Supervisor) StartChild(launch adapters.Launch, policy Policy) (_ *Child, err error) {
	if launch.Program == "" {
		launch.Program, err = FindRenderer()
		if err != nil {
			return nil, err
		}
	}
	channel, url, err := s.coreServer.ReserveRenderer(launch.Lockstep)
	if err != nil {
		return nil, err
	}
	// An adapter that needs a temporary directory creates this one, so that it is removed even after a kill.
	scratchDirectory := filepath.Join(os.TempDir(), "sequa-"+rand.Text())
	started, err := process.Start(newRendererCommand(launch, url, scratchDirectory), process.KillOnParentExit)
	if err != nil {
		channel.Drop()
		return nil, fmt.Errorf("cannot start the renderer: %w", err)
	}
	child := &Child{
		Renderer: channel, process: started, policy: policy,
		scratchDirectory: scratchDirectory, ended: make(chan struct{}),
	}
	s.lastChild.Store(child)
	go child.monitor()
	return child, nil
}

// Ended is closed once the process has exited, for any reason.
func (c *Child) Ended() <-chan struct{} { return c.ended }

// Cause returns why the renderer ended. It is valid after Ended.
func (c *Child) Cause() error { return c.cause }

// WaitUntilReady returns nil at render/ready, or the reason that it did not arrive.
func (c *Child) WaitUntilReady(ctx context.Context) error {
	select {
	case <-c.Ready():
		return nil
	case <-c.ended:
		return c.cause
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Stop asks the renderer to exit, waits, then kills it. It returns the failure
// that the renderer reported, if any, such as a video that could not be finished.
func (c *Child) Stop() error {
	gracePeriod := c.policy.StopGracePeriod
	if !c.Send(protocol.TypeStop, nil) {
		gracePeriod = 0
	}
	_ = c.process.Stop(gracePeriod)
	<-c.ended
	if failure := c.Report().Failure; failure != nil {
		return errors.New(failure.Message)
	}
	return nil
}

// exitGracePeriod is the longest expected delay between the exit of the process and the end of its connection.
const exitGracePeriod = 500 * time.Millisecond

func (c *Child) monitor() {
	defer close(c.ended)
	defer os.RemoveAll(c.scratchDirectory)
	hangErr := c.waitForExitOrHang()
	c.endTime = time.Now()
	gracePeriod := time.Duration(0)
	if hangErr == nil {
		select {
		case <-c.Released():
		case <-time.After(exitGracePeriod):
		}
		gracePeriod = exitGracePeriod
	}
	c.Drop()
	report := c.Report()
	if report.IsWindowClosed || report.Failure != nil {
		gracePeriod = c.policy.StopGracePeriod
	}
	exitErr := c.process.Stop(gracePeriod)
	status, hasExitCode := errors.AsType[*exec.ExitError](exitErr)
	switch {
	case report.Failure != nil:
		c.cause = errors.New(report.Failure.Message)
	case report.IsWindowClosed || hasExitCode && status.ExitCode() == protocol.ExitWindowClosed:
		c.cause = ErrWindowClosed
	case hangErr != nil:
		c.cause = hangErr
	case exitErr != nil:
		c.cause = fmt.Errorf("the renderer crashed (%w)", exitErr)
	default:
		c.cause = errors.New("the renderer exited without render/stop")
	}
}

// waitForExitOrHang returns nil when the process or its connection ends, and an error when it hangs.
func (c *Child) waitForExitOrHang() error {
	// Checks are counted instead of time, so that suspending the Core does not look like a silent renderer.
	const maxSilentChecks = 40
	checkTicker := time.NewTicker(c.policy.SilenceTimeout / maxSilentChecks)
	defer checkTicker.Stop()
	readyDeadline := time.After(c.policy.ReadyTimeout)
	messageCount, silentCheckCount := 0, 0
	for {
		select {
		case <-c.process.Done():
			return nil
		case <-c.Released():
			return nil
		case <-readyDeadline:
			if c.Report().Ready == nil {
				return fmt.Errorf("the renderer was not ready within %v", c.policy.ReadyTimeout)
			}
		case <-checkTicker.C:
			silentCheckCount++
			report := c.Report()
			if report.Ready == nil || report.IsBusy || report.MessageCount != messageCount ||
				c.process.IsInModalWindowLoop() {
				messageCount, silentCheckCount = report.MessageCount, 0
			}
			if silentCheckCount >= maxSilentChecks {
				return fmt.Errorf("the renderer was silent for %v", c.policy.SilenceTimeout)
			}
		}
	}
}

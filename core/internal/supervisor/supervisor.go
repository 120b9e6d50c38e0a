package supervisor

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sequa-engine/sequa/core/internal/server"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/adapters"
)

// Supervisor keeps a server's renderer running. It implements studiochannel.RenderControl.
type Supervisor struct {
	coreServer *server.Server
	policy     Policy
	log        *log.Logger
	ended      chan error
	lastChild  atomic.Pointer[Child]

	mu          sync.Mutex
	job         *job // the latest, even when it has ended
	hasLaunched bool
	isClosed    bool
}

// job is one request to have a renderer, over all its restarts. The supervisor's lock guards it.
type job struct {
	launch   adapters.Launch
	cancel   context.CancelFunc
	done     chan struct{}
	state    string
	child    *Child
	restarts int
	err      error
}

// New returns a supervisor with no renderer. It logs crashes.
func New(coreServer *server.Server, policy Policy, log *log.Logger) *Supervisor {
	return &Supervisor{coreServer: coreServer, policy: policy, log: log, ended: make(chan error, 1)}
}

// Ended delivers the cause each time a launched renderer ends and is not restarted: ErrWindowClosed or a failure.
func (s *Supervisor) Ended() <-chan error { return s.ended }

// Start serves Studio's render/start. A failed launch is reported in the state, not as an error.
func (s *Supervisor) Start(ctx context.Context, request protocol.RenderStart) (protocol.RenderState, error) {
	if program, err := FindRenderer(); err == nil {
		if _, err := adapters.Resolve(request.Adapter, filepath.Dir(program)); err != nil {
			return protocol.RenderState{}, protocol.WithCode(protocol.CodeInvalidPayload, err)
		}
	}
	err := s.Launch(ctx, adapters.Launch{
		Adapter: request.Adapter, AdapterOptions: string(request.AdapterOptions),
		Width: *request.Width, Height: *request.Height, Headless: request.Headless,
	})
	if protocolError, isProtocolError := errors.AsType[*protocol.Error](err); isProtocolError {
		return protocol.RenderState{}, protocolError
	}
	return s.State(), nil
}

// Launch starts a renderer and returns once its first launch is ready or has failed.
func (s *Supervisor) Launch(ctx context.Context, launch adapters.Launch) error {
	s.mu.Lock()
	if s.isClosed || s.job != nil && s.job.state != protocol.StateStopped || s.coreServer.Renderer() != nil {
		s.mu.Unlock()
		return protocol.Errorf(protocol.CodeInvalidState, "there is a renderer already; stop it first")
	}
	lifetime, cancel := context.WithCancel(context.Background())
	launch.KeepFootage, s.hasLaunched = s.hasLaunched, true
	current := &job{launch: launch, cancel: cancel, done: make(chan struct{}), state: protocol.StateStarting}
	s.job = current
	s.mu.Unlock()

	firstResult := make(chan error, 1)
	go s.superviseJob(lifetime, current, firstResult)
	select {
	case err := <-firstResult:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Supervisor) superviseJob(ctx context.Context, j *job, firstResult chan<- error) {
	defer close(j.done)
	var once sync.Once
	setState := func(state string, child *Child, err error) {
		s.mu.Lock()
		j.state, j.child, j.err = state, child, err
		s.mu.Unlock()
		once.Do(func() { firstResult <- err })
	}
	var restarts restartHistory
	for launch := j.launch; ; launch.KeepFootage = true {
		child, err := s.StartChild(launch, s.policy)
		if err != nil {
			setState(protocol.StateStopped, nil, err)
			s.notifyEnded(err)
			return
		}
		s.mu.Lock()
		j.child = child
		s.mu.Unlock()
		if child.WaitUntilReady(ctx) == nil {
			setState(protocol.StateRunning, child, nil)
		}
		select {
		case <-ctx.Done():
			setState(protocol.StateStopped, nil, child.Stop())
			return
		case <-child.Ended():
		}

		next, err := s.planRestart(child, &restarts)
		if next.IsZero() {
			setState(protocol.StateStopped, nil, err)
			s.notifyEnded(child.Cause())
			return
		}
		setState(protocol.StateRestarting, nil, err)
		select {
		case <-ctx.Done():
			setState(protocol.StateStopped, nil, nil)
			return
		case <-time.After(time.Until(next)):
		}
		s.mu.Lock()
		j.restarts++
		s.mu.Unlock()
	}
}

func (s *Supervisor) notifyEnded(cause error) {
	select {
	case s.ended <- cause:
	default:
	}
}

// planRestart returns when to launch again, or the zero time for never, and the error to show meanwhile.
func (s *Supervisor) planRestart(child *Child, restarts *restartHistory) (time.Time, error) {
	cause, report := child.Cause(), child.Report()
	if errors.Is(cause, ErrWindowClosed) {
		return time.Time{}, nil
	}
	if report.Failure != nil && report.Ready == nil {
		return time.Time{}, cause
	}
	next, shouldRestart := restarts.scheduleRestart(s.policy, child.endTime)
	if shouldRestart {
		s.log.Printf("%v; starting it again in %v", cause, s.policy.RestartDelay)
	} else {
		cause = fmt.Errorf("%w; it is not started again after %d restarts within %v",
			cause, s.policy.MaxRestarts, s.policy.RestartWindow)
		s.log.Print(cause)
	}
	return next, cause
}

// Stop ends the renderer, also one that the Core did not start, and waits for that.
func (s *Supervisor) Stop() protocol.RenderState {
	s.mu.Lock()
	current := s.job
	s.mu.Unlock()
	if current != nil {
		current.cancel()
		<-current.done
	}
	if external := s.coreServer.Renderer(); external != nil {
		external.Send(protocol.TypeStop, nil)
		select {
		case <-external.Released():
		case <-time.After(s.policy.StopGracePeriod):
		}
		external.Drop()
	}
	return s.State()
}

// Close stops the renderer and rejects later launches. It returns the last renderer's error.
func (s *Supervisor) Close() error {
	s.mu.Lock()
	s.isClosed = true
	s.mu.Unlock()
	state := s.Stop()
	if state.Error != "" {
		return errors.New(state.Error)
	}
	return nil
}

// Kill ends the renderer's process without involving the session, whose lock may be held indefinitely.
func (s *Supervisor) Kill() {
	if child := s.lastChild.Load(); child != nil {
		_ = child.process.Stop(0)
		_ = os.RemoveAll(child.scratchDirectory)
	}
}

// State returns the result of render/status.
func (s *Supervisor) State() protocol.RenderState {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := protocol.RenderState{State: protocol.StateStopped}
	channel, j := s.coreServer.Renderer(), s.job
	switch {
	case channel != nil && (j == nil || j.state == protocol.StateStopped): // started externally
		state.State = protocol.StateStarting
	case j != nil:
		state = protocol.RenderState{State: j.state, Adapter: j.launch.Adapter, Restarts: j.restarts}
		if j.child != nil {
			state.PID = j.child.process.PID()
		}
		if j.err != nil {
			state.Error = j.err.Error()
		}
	}
	if channel == nil {
		return state
	}
	if report := channel.Report(); report.Ready != nil {
		state.State, state.Capabilities, state.Error = protocol.StateRunning, report.Ready.Capabilities, ""
		if report.Frames != nil {
			state.Frames, state.LatencyUsP95 = &report.Frames.Frames, &report.Frames.LatencyUsP95
		}
	}
	return state
}

package session

import (
	"context"
	"errors"
	"time"

	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/clock"
)

// maxCatchUpTime is the longest delay that faster ticks compensate for. Any further delay is dropped.
const maxCatchUpTime = 250 * time.Millisecond

// SetPaused stops or resumes the ticks of Run, and ends every running Step.
func (s *Session) SetPaused(isPaused bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.InterruptSteps()
	s.setPaused(isPaused)
}

func (s *Session) setPaused(isPaused bool) {
	if s.isPaused != isPaused {
		s.isPaused = isPaused
		s.signalPacingChange()
	}
}

// SetSpeed multiplies the rate of Run's ticks by speed. It does not affect their results.
func (s *Session) SetSpeed(speed float64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.speed = speed
	s.signalPacingChange()
}

func (s *Session) signalPacingChange() {
	s.signalTransportChange()
	select {
	case s.pacingChanged <- struct{}{}:
	default:
	}
}

func (s *Session) newPacer() clock.Pacer {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return clock.NewPacer(sim.TicksPerSecond*s.speed, maxCatchUpTime, time.Now())
}

// Run runs ticks in real time until the session ends or ctx is canceled. It returns an error only if the game failed.
func (s *Session) Run(ctx context.Context) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	pacer := s.newPacer()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.ended:
			if errors.Is(s.endErr, ErrEnded) {
				return nil
			}
			return s.endErr
		case <-s.pacingChanged:
			pacer = s.newPacer()
			timer.Reset(0)
		case <-timer.C:
			hasAdvanced := s.runTickUnlessPaused()
			if hasAdvanced {
				pacer.Advance(time.Now())
				timer.Reset(time.Until(pacer.NextDeadline()))
			}
		}
	}
}

func (s *Session) runTickUnlessPaused() (hasAdvanced bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return !s.isPaused && s.runTick(true) == nil
}

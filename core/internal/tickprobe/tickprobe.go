// Package tickprobe exposes which ticks are executing in this process. It reads no clock, so the simulation can
// import it. Package watchdog polls it.
package tickprobe

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Probe tracks the calls into the game of one simulation. The zero value is ready to use.
type Probe struct {
	sequence     atomic.Uint64 // odd during a call
	tick         atomic.Uint64
	isRegistered atomic.Bool
}

// Call identifies one execution of Probe.Run.
type Call struct {
	Probe    *Probe
	Sequence uint64
	Tick     uint64
}

var registry struct {
	isEnabled atomic.Bool
	mu        sync.Mutex
	probes    []*Probe
}

// Run calls work, which executes the given tick.
func (p *Probe) Run(tick uint64, work func()) {
	if !registry.isEnabled.Load() {
		work()
		return
	}
	p.tick.Store(tick)
	p.sequence.Add(1)
	defer p.sequence.Add(1)
	if !p.isRegistered.Load() {
		p.register()
	}
	runLabeled([2]*Probe{p}, work)
}

// runLabeled puts a probe's address in the stack trace. An array is passed on the stack, where a trace shows its exact
// value; that of a register argument is unreliable.
//
//go:noinline
func runLabeled(_ [2]*Probe, work func()) { work() }

// FramePrefix returns the text that a goroutine's stack trace contains while it is inside p.Run.
func (p *Probe) FramePrefix() string { return fmt.Sprintf("/tickprobe.runLabeled({%p", p) }

func (p *Probe) register() {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	if !p.isRegistered.Swap(true) {
		registry.probes = append(registry.probes, p)
	}
}

// SetEnabled starts or stops the tracking. While it is enabled, ListActiveCalls must be called periodically.
func SetEnabled(isEnabled bool) {
	registry.isEnabled.Store(isEnabled)
	ListActiveCalls()
}

// ListActiveCalls returns the calls in progress, and unregisters idle probes so that they can be garbage collected.
func ListActiveCalls() []Call {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	var calls []Call
	registry.probes = slices.DeleteFunc(registry.probes, func(p *Probe) bool {
		// The flag is cleared first: a call that begins now is either seen below or registers again.
		p.isRegistered.Store(false)
		sequence := p.sequence.Load()
		if sequence%2 == 0 {
			return true
		}
		p.isRegistered.Store(true)
		calls = append(calls, Call{Probe: p, Sequence: sequence, Tick: p.tick.Load()})
		return false
	})
	return calls
}

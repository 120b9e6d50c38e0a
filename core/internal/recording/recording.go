// Package recording writes and reads a run as one file. The journal is the permanent part; checksums, events,
// variables, snapshots and clips can be rebuilt from it.
package recording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
)

// Extension is the file name extension of a recording.
const Extension = ".sequa"

// Header identifies the game and the program that made a recording.
type Header struct {
	Game string `json:"game"`
	// RulesVersion is the result of GetRulesVersion.
	RulesVersion int    `json:"rulesVersion"`
	Seed         uint64 `json:"seed,string"`
	// Version is SEQUA's version, and Build is a hash of the executable.
	Version string `json:"version"`
	Build   string `json:"build"`
	// Commit is the version control revision that the program was built from, with "-dirty" appended if there were
	// uncommitted changes. It is empty if the build has no such information.
	Commit string `json:"commit,omitempty"`
	// LevelPath is the scene file's path from an ancestor directory. It is empty for a level built into the program.
	LevelPath string `json:"levelPath,omitempty"`
}

// GetRulesVersion returns the result of the game's method RulesVersion, or 1 if it has no such method.
func GetRulesVersion(game sim.Game) int {
	if versioned, ok := game.(sim.RulesVersioner); ok {
		return versioned.RulesVersion()
	}
	return 1
}

// Part is packed data that belongs to a tick.
type Part struct {
	Tick uint64
	Data Packed
}

func (p Part) getTick() uint64 { return p.Tick }

// LevelPart is a level. Data is its scene file, which is empty if the game had none.
type LevelPart struct {
	Part
	// Dependencies is the level's opaque level.Level.Dependencies.
	Dependencies Packed
	// Name is the name that the game loaded it by. Only the entries of Journal.LevelFiles have one.
	Name string
}

// Unpack returns the arguments that level.Restore needs.
func (p LevelPart) Unpack() (text, dependencies []byte, err error) {
	text, textErr := p.Data.Unpack()
	dependencies, dependenciesErr := p.Dependencies.Unpack()
	return text, dependencies, errors.Join(textErr, dependenciesErr)
}

// FindLatest returns the index of the last part at or before tick, or -1, and whether that part is exactly at tick.
func FindLatest[P interface{ getTick() uint64 }](parts []P, tick uint64) (index int, isExact bool) {
	index, isExact = slices.BinarySearchFunc(parts, tick, func(part P, tick uint64) int {
		return cmp.Compare(part.getTick(), tick)
	})
	if !isExact {
		index--
	}
	return index, isExact
}

// Journal is all the input of a run.
type Journal struct {
	// FirstTick is 0 unless the file continues an earlier one. It then starts from a snapshot of that tick.
	FirstTick uint64
	// Ticks is the last tick that began.
	Ticks  uint64
	Inputs inputfile.Timeline
	Edits  []Part
	// Levels holds the initial level, with tick 0, and then each reloaded one.
	Levels []LevelPart
	// LevelFiles holds the levels that the game itself loaded, each with the tick during which it did.
	LevelFiles []LevelPart

	origin Packed // the snapshot of FirstTick
}

// ListLinkedLevels returns the levels that the game loaded while Levels[index] was the first level.
func (j *Journal) ListLinkedLevels(index int) (linked []level.Recorded) {
	for _, part := range j.LevelFiles {
		if ownerIndex, _ := FindLatest(j.Levels, part.Tick); ownerIndex == index {
			linked = append(linked, level.Recorded{Path: part.Name, Unpack: part.Unpack})
		}
	}
	return linked
}

// FindLevelPath returns the level.Level.Path of the level that is played at tick.
func (j *Journal) FindLevelPath(tick uint64) string {
	for _, part := range slices.Backward(j.LevelFiles) {
		if part.Tick < tick { // a level starts in the tick after the one that loads it
			return part.Name
		}
	}
	return ""
}

// StartSim returns the simulation at FirstTick. The level of setup must be the initial one.
func (j *Journal) StartSim(setup sim.Setup) (*sim.Sim, error) {
	if j.FirstTick == 0 {
		return sim.New(setup)
	}
	snapshot, err := j.origin.Unpack()
	if err != nil {
		return nil, err
	}
	run, err := sim.Restore(setup, snapshot)
	if err != nil {
		return nil, fmt.Errorf("the recording continues another from a snapshot of tick %d: %w", j.FirstTick, err)
	}
	if run.Tick() != j.FirstTick {
		return nil, fmt.Errorf("the recording starts at tick %d with a snapshot of tick %d", j.FirstTick, run.Tick())
	}
	return run, nil
}

// FailureKind is the reason why a recording's last tick has no result.
type FailureKind string

// The kinds of failure.
const (
	// FailurePanic is a panic or an error in the game.
	FailurePanic FailureKind = "panic"
	// FailureTimeout is a tick that the watchdog ended.
	FailureTimeout FailureKind = "timeout"
	// FailureUnfinished is a file that stops inside a tick: the process died, or the file was copied, at that time.
	FailureUnfinished FailureKind = "unfinished"
)

// Failure describes a last tick that began and has no result. Its Kind is empty if there is no such tick.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Message string      `json:"message"`
}

// Recording is the contents of a file.
type Recording struct {
	FormatVersion int
	Header
	Journal
	Marks        []uint64
	MarkNotes    map[uint64]string // by the mark's tick
	Expectations []expectation.Expectation
	Events       EventLog
	Variables    VariableLog
	Track        Track
	Snapshots    []Part
	Clips        []Part // each at its first tick
	Failure      Failure
	// Cut means that the file is incomplete: it was truncated, or its recorder was killed before any mark.
	Cut bool

	checksums []uint32 // one for each finished tick from FirstTick
}

// ChecksumAt returns the recorded result of ComputeChecksum. A tick that failed or lies outside the file has none.
func (r *Recording) ChecksumAt(tick uint64) (checksum uint32, isRecorded bool) {
	if tick < r.FirstTick || tick-r.FirstTick >= uint64(len(r.checksums)) {
		return 0, false
	}
	return r.checksums[tick-r.FirstTick], true
}

// HasVariables reports whether the file's format records variables, and includes them in its checksums.
func (r *Recording) HasVariables() bool { return r.FormatVersion != 1 }

// ComputeChecksum returns the low half of the checksum of run's scene, as the file's format defines it.
func (r *Recording) ComputeChecksum(run *sim.Sim) uint32 {
	if r.HasVariables() {
		return uint32(run.SceneChecksum())
	}
	return uint32(run.SceneChecksumWithoutVariables())
}

// HasMarkAt reports whether tick has a mark.
func (r *Recording) HasMarkAt(tick uint64) bool {
	_, isMarked := slices.BinarySearch(r.Marks, tick)
	return isMarked
}

package search

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/sim"
)

// ReadPlaythrough returns a recording's entries, and the setup that they start from.
func ReadPlaythrough(config replay.Config) (playthrough Playthrough, setup sim.Setup, err error) {
	recorded := config.Recording
	if recorded.FirstTick != 0 {
		return nil, setup, fmt.Errorf("it continues another file from tick %d; use the first file of the run",
			recorded.FirstTick)
	}
	player, err := replay.New(config)
	if err != nil {
		return nil, setup, err
	}
	for tick := uint64(1); tick <= recorded.Ticks; tick++ {
		entry, err := player.ReadEntry(tick)
		if err != nil {
			return nil, setup, err
		}
		playthrough.Append(Segment{entry, 1})
	}
	setup, err = config.GetInitialSetup()
	return playthrough, setup, err
}

// ReadInputs returns a recording's inputs, without its edits and reloads.
func ReadInputs(recorded *recording.Recording) (playthrough Playthrough) {
	for tick := recorded.FirstTick + 1; tick <= recorded.Ticks; tick++ {
		playthrough.Append(Segment{Inputs: recorded.Inputs.HeldAt(tick), TickCount: 1})
	}
	return playthrough
}

// Annotations is what a recording holds besides its run.
type Annotations struct {
	LevelPath    string
	Expectations []expectation.Expectation
	// Marks maps each marked tick to its note, which may be empty.
	Marks map[uint64]string
	// TimeoutMessage, unless empty, says that the last tick does not end. That tick is then not run.
	TimeoutMessage string
}

// AddMark marks a tick. The notes of marks that fall on one tick are joined.
func (a *Annotations) AddMark(tick uint64, note string) {
	if a.Marks == nil {
		a.Marks = map[uint64]string{}
	}
	a.Marks[tick] = strings.TrimSpace(a.Marks[tick] + "\n" + note)
}

// StartRecorder returns a recorder at tick 0 that writes to file.
func StartRecorder(file io.Writer, setup sim.Setup, annotations Annotations) (*recording.Recorder, error) {
	run, err := sim.New(setup)
	if err != nil {
		return nil, err
	}
	return recording.NewRecorder(file, recording.RecorderConfig{
		Game: setup.Game, Seed: setup.Seed, LevelPath: annotations.LevelPath, Expectations: annotations.Expectations,
	}, run), nil
}

// Record returns the recording of a playthrough. A failure of the game ends it, and is no error.
func Record(setup sim.Setup, playthrough Playthrough, annotations Annotations) ([]byte, error) {
	var file bytes.Buffer
	recorder, err := StartRecorder(&file, setup, annotations)
	if err != nil {
		return nil, err
	}
	tick := uint64(0)
	addMark := func() {
		if note, isMarked := annotations.Marks[tick]; isMarked {
			recorder.Mark()
			if note != "" {
				recorder.SetMarkNote(tick, note)
			}
		}
	}
	addMark()
	playthrough = extendForExpectations(playthrough, annotations.Expectations)
	lastTick := uint64(playthrough.TickCount())
	for entry := range playthrough.EntriesAfter(0) {
		if annotations.TimeoutMessage != "" && tick+1 == lastTick {
			recorder.RecordTimeout(*entry, annotations.TimeoutMessage)
			break
		}
		if _, err := recorder.Step(*entry); err != nil {
			break
		}
		tick++
		addMark()
	}
	err = recorder.Close()
	return file.Bytes(), err
}

// extendForExpectations appends the idle ticks without which verify would not judge, say, "never died by 900".
func extendForExpectations(playthrough Playthrough, expectations []expectation.Expectation) Playthrough {
	const maxIdleTicks = 10 * 60 * sim.TicksPerSecond
	tickCount, idleCount := playthrough.TickCount(), 0
	for _, expected := range expectations {
		for idleCount < maxIdleTicks && expected.ValidateTicks(uint64(tickCount+idleCount)) != nil {
			idleCount++
		}
	}
	return Concat(playthrough, Playthrough{{TickCount: idleCount}})
}

package inputfile

import (
	"iter"
	"math/rand/v2"
	"sort"

	"github.com/sequa-engine/sequa/core/input"
)

// Line is the input that one player holds from a tick on.
type Line struct {
	Tick   uint64
	Player int
	Input  input.State
}

// Timeline is the input of every player over time. The zero value has no lines. Copies share memory, so append only
// to the original.
type Timeline struct {
	changes [input.MaxPlayers][]change // by player, in order of tick
}

type change struct {
	tick  uint64
	state input.State
}

// Append adds a line whose tick is not before that of its player's last line. At the same tick, it replaces that line.
func (t *Timeline) Append(line Line) {
	changes := t.changes[line.Player]
	if len(changes) > 0 && changes[len(changes)-1].tick == line.Tick {
		changes = changes[:len(changes)-1]
	}
	t.changes[line.Player] = append(changes, change{line.Tick, line.Input})
}

// findLatest returns the last of changes at or before tick, or nil.
func findLatest(changes []change, tick uint64) *change {
	index := sort.Search(len(changes), func(i int) bool { return changes[i].tick > tick })
	if index == 0 {
		return nil
	}
	return &changes[index-1]
}

// HeldAt returns the input that holds at tick.
func (t Timeline) HeldAt(tick uint64) (players input.Players) {
	for player := range t.changes {
		if len(t.changes[player]) == 0 {
			continue
		}
		if latest := findLatest(t.changes[player], tick); latest != nil {
			players[player] = latest.state
		}
	}
	return players
}

// LinesAt returns the lines of exactly that tick, in order of player.
func (t Timeline) LinesAt(tick uint64) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for player := range t.changes {
			latest := findLatest(t.changes[player], tick)
			if latest != nil && latest.tick == tick && !yield(Line{tick, player, latest.state}) {
				return
			}
		}
	}
}

// All returns the lines in order of tick, and within a tick in order of player.
func (t Timeline) All() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		remaining := t.changes
		for range t.Len() {
			next := -1
			for player, changes := range remaining {
				if len(changes) > 0 && (next < 0 || changes[0].tick < remaining[next][0].tick) {
					next = player
				}
			}
			if !yield(Line{remaining[next][0].tick, next, remaining[next][0].state}) {
				return
			}
			remaining[next] = remaining[next][1:]
		}
	}
}

// Len returns the number of lines.
func (t Timeline) Len() (lineCount int) {
	for _, changes := range t.changes {
		lineCount += len(changes)
	}
	return lineCount
}

// End returns the tick of the last line, or 0.
func (t Timeline) End() (lastTick uint64) {
	for _, changes := range t.changes {
		if len(changes) > 0 {
			lastTick = max(lastTick, changes[len(changes)-1].tick)
		}
	}
	return lastTick
}

// GenerateRandomInputs returns tickCount ticks of keyboard play by player 0, with about five key changes a second.
func GenerateRandomInputs(seed, tickCount uint64) (timeline Timeline) {
	random := rand.New(rand.NewPCG(seed, 0))
	var state input.State
	for tick := uint64(1); tick < tickCount; tick += 1 + random.Uint64N(23) {
		direction := int16(random.IntN(3)-1) * input.MaxAxis
		switch random.IntN(4) {
		case 0:
			state.MoveX = direction
		case 1:
			state.MoveY = direction
		case 2:
			state.Buttons ^= input.Jump
		default:
			state.Buttons ^= input.Act << random.IntN(2)
		}
		timeline.Append(Line{Tick: tick, Input: state})
	}
	timeline.Append(Line{Tick: tickCount})
	return timeline
}

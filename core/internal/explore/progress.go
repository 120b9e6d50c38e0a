package explore

import (
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/internal/search"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
)

// maxAchievements bounds the memory of one state in a game that names objects without end.
const maxAchievements = 512

// progress summarizes what a run has done, apart from where its player is. Copies share memory safely.
type progress struct {
	// achievements holds a hash of each distinct event, and of each level object that was removed or restyled.
	achievements    []uint64
	achievementHash uint64
	variableHash    uint64
	// recentEvents holds the hashes of the last two distinct events, the latest first.
	recentEvents [2]uint64
	player       int
	playerID     scene.ID
}

func mixHashes(first, second uint64) uint64 {
	high, low := bits.Mul64(first^0x9e3779b97f4a7c15, second^0xd1b54a32d192ed03)
	return high ^ low
}

func hashEvent(event sim.Event) uint64 {
	return xxh3.HashStringSeed(event.Subject, xxh3.HashString(event.Name))
}

// hashVariable groups large numbers logarithmically, so that a timer or a score gives few distinct states.
func hashVariable(name string, value scene.Value) uint64 {
	const exactLimit, bucketsPerDoubling = 16, 4
	magnitude := math.Floor(math.Abs(value.Number))
	if magnitude > exactLimit {
		magnitude = math.Floor(math.Log2(magnitude) * bucketsPerDoubling)
	}
	bucket := math.Float64bits(math.Copysign(magnitude, value.Number))
	return xxh3.HashStringSeed(value.Text, xxh3.HashStringSeed(name, bucket))
}

func (p *progress) addAchievement(hash uint64) {
	index, isKnown := slices.BinarySearch(p.achievements, hash)
	if !isKnown && len(p.achievements) < maxAchievements {
		p.achievements = slices.Insert(slices.Clip(p.achievements), index, hash)
		p.achievementHash += hash
	}
}

// observeTick takes the runner's last tick, and appends its features: hashes of the events, the sequences
// of events and the variable values in it. A state with a feature that no other had is worth keeping.
func (p *progress) observeTick(r *search.Runner, features []uint64) []uint64 {
	for _, event := range r.Result.Events {
		hash := hashEvent(event)
		if event.Name != stage.EventJump && event.Name != stage.EventDied {
			p.addAchievement(hash)
		}
		if event.Name != stage.EventJump && event.Name != sim.EventExit && hash != p.recentEvents[0] {
			pair := mixHashes(p.recentEvents[0], hash)
			features = append(features, hash, pair, mixHashes(p.recentEvents[1], pair))
			p.recentEvents = [2]uint64{hash, p.recentEvents[0]}
		}
	}
	hasNewVariables := r.Result.Replaced
	for command := range r.Result.Changes.All() {
		switch op := command.Op(); {
		case op == scene.OpVariable:
			hasNewVariables = true
		case r.Result.Replaced || command.ID() >= scene.FirstSpawnedID || command.ID() == r.ID:
		case op == scene.OpDestroy || op == scene.OpVisual:
			p.addAchievement(mixHashes(uint64(command.ID()), uint64(op)))
		}
	}
	if p.playerID != 0 && r.ID != p.playerID && r.Player == p.player && !r.Result.Replaced {
		// A game replaces its player's object when a round restarts, which must not rank above winning it.
		p.achievements, p.achievementHash = nil, 0
	}
	p.player, p.playerID = r.Player, r.ID
	if hasNewVariables {
		p.variableHash = 0
		for name, value := range r.Scene().Variables() {
			hash := hashVariable(name, value)
			features = append(features, hash)
			p.variableHash += hash
		}
	}
	return features
}

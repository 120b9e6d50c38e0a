package sim

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/internal/statecodec"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/varint"
)

// RegisterType allows values of type T in the interface fields of a game. Call it from an init function.
func RegisterType[T any]() { statecodec.Register(reflect.TypeFor[T]()) }

// cloneGame returns a game that shares no saved state with template.
func cloneGame(template Game) Game {
	value := reflect.New(reflect.TypeOf(template).Elem())
	value.Elem().Set(reflect.ValueOf(template).Elem())
	game := value.Interface().(Game)
	panicOnError(0, new(statecodec.Decoder).Decode(new(statecodec.Encoder).Append(nil, template), game))
	return game
}

// encodeFields returns all of the state that is not the scene, valid until the next call.
// State that cannot be encoded ends the run.
func (s *Sim) encodeFields() []byte {
	s.catchPanic(func() { s.fields = s.encoder.Append(s.encoder.Append(s.fields[:0], &s.world.engine), s.game) })
	return s.fields
}

// Checksum covers the whole state: the scene, the game's fields and the engine's.
func (s *Sim) Checksum() uint64 { return xxh3.HashSeed(s.encodeFields(), s.SceneChecksum()) }

// Snapshot returns the whole state apart from the level. Only the build that made it can restore it.
func (s *Sim) Snapshot() []byte {
	snapshot := scene.Batch(varint.AppendBytes(nil, s.encodeFields()))
	s.Scene().AppendAll(&snapshot)
	return snapshot
}

// Restore returns the run that a snapshot was taken from. The setup's level must be the one that was being played
// then, or one that is linked to it.
func Restore(setup Setup, snapshot []byte) (*Sim, error) {
	s := &Sim{template: setup.Game, game: cloneGame(setup.Game), world: newWorld(engineState{}, setup.Level)}
	reader := varint.Reader{Rest: snapshot}
	err := s.decoder.Decode(reader.Bytes(), &s.world.engine, s.game)
	if err != nil || scene.Batch(reader.Rest).Check() != nil {
		return nil, fmt.Errorf("the snapshot does not fit this build of %s", setup.Game.Name())
	}
	s.world.level, err = setup.Level.Open(s.world.engine.levels.currentPath)
	if err != nil {
		return nil, fmt.Errorf("the snapshot's level: %w", err)
	}
	// The bodies must not react to the creation of the objects.
	bodies := s.world.engine.bodies
	s.world.engine.bodies = nil
	s.catchPanic(func() { s.world.applyBatch(reader.Rest) })
	s.world.engine.bodies = bodies
	if s.failure != nil {
		return nil, s.failure
	}
	s.world.findPhysics() // attaches the bodies before any object can change
	s.flush()
	return s, nil
}

// SceneOf returns the scene in a snapshot, which unlike the rest any build can read.
func SceneOf(snapshot []byte) (*scene.State, error) {
	reader := varint.Reader{Rest: snapshot}
	reader.Bytes()
	if err := errors.Join(reader.Err, scene.Batch(reader.Rest).Check()); err != nil {
		return nil, fmt.Errorf("a snapshot's scene: %w", err)
	}
	state := scene.NewState()
	return state, state.Apply(reader.Rest)
}

// Diff lists up to maxLines ways in which the state of other differs from that of s.
func (s *Sim) Diff(other *Sim, maxLines int) []string {
	var lines []string
	for _, difference := range scene.Diff(s.Scene(), other.Scene()) {
		lines = append(lines, difference.String())
	}
	lines = append(lines, statecodec.Diff("game", s.game, other.game, maxLines)...)
	lines = append(lines, statecodec.Diff("engine", &s.world.engine, &other.world.engine, maxLines)...)
	return lines[:min(maxLines, len(lines))]
}

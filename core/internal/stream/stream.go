// Package stream distributes one scene's changes to any number of peers, and never waits for one.
// Live play, a replay and one player's view are all streams.
package stream

import (
	"sync"
	"sync/atomic"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
)

// Stream is a scene as it changes. Its owner guards the scene with a lock, and
// holds that lock to call Publish, Replace, SetAssets and Version.
type Stream struct {
	lock          sync.Locker
	scene         *scene.State
	assets        *asset.Library
	version, tick uint64
	encodingCount [Flat + 1]atomic.Int64

	// assetPeers receive the whole scene, and primitivePeers what primitiveView makes of it.
	assetPeers, primitivePeers peerSet
	primitiveView              scene.PrimitiveView // current only while there are primitivePeers
	converted                  scene.Batch
}

type peerSet map[*Peer]struct{}

// New returns a stream of an empty scene, guarded by lock.
func New(lock sync.Locker) *Stream {
	return &Stream{lock: lock, scene: scene.NewState(), assetPeers: peerSet{}, primitivePeers: peerSet{}}
}

// Version returns the world version, which increases with every change.
func (s *Stream) Version() uint64 { return s.version }

// EncodingCount returns how many deltas have been put into an encoding. It needs no lock.
func (s *Stream) EncodingCount(encoding Encoding) int { return int(s.encodingCount[encoding].Load()) }

// SetAssets gives the assets of the scene in the next Replace. The library must not change afterwards.
func (s *Stream) SetAssets(assets *asset.Library) { s.assets = assets }

// Publish announces a tick and the changes that it made to the scene, if any.
func (s *Stream) Publish(tick uint64, changes scene.Batch) {
	s.tick = tick
	if len(changes) == 0 {
		return
	}
	s.version++
	if len(s.assetPeers) > 0 {
		s.assetPeers.broadcast(s.newDelta(false, changes))
	}
	if len(s.primitivePeers) > 0 {
		s.converted = s.converted[:0]
		s.primitiveView.Convert(&s.converted, changes, s.scene)
		if len(s.converted) > 0 {
			s.primitivePeers.broadcast(s.newDelta(false, s.converted))
		}
	}
}

// Replace makes state the stream's scene. The owner keeps modifying it and calling Publish.
func (s *Stream) Replace(tick uint64, state *scene.State) {
	s.scene, s.tick = state, tick
	s.version++
	if len(s.assetPeers) > 0 {
		s.assetPeers.broadcast(s.newFullDelta(true))
	}
	if len(s.primitivePeers) > 0 {
		s.primitivePeers.broadcast(s.newFullDelta(false))
	}
}

// Snapshot returns the whole scene as a full delta: as primitives, unless withAssets.
func (s *Stream) Snapshot(withAssets bool) protocol.Delta {
	s.lock.Lock()
	defer s.lock.Unlock()
	return protocol.Delta{WorldVersion: s.version, Tick: s.tick, Full: true, Commands: s.encodeScene(withAssets)}
}

// encodeScene returns the commands that build the scene. Converting them also brings primitiveView up to date.
func (s *Stream) encodeScene(withAssets bool) scene.Batch {
	var commands, converted scene.Batch
	s.scene.AppendAll(&commands)
	if withAssets {
		return commands
	}
	s.primitiveView = scene.PrimitiveView{}
	s.primitiveView.Convert(&converted, commands, s.scene)
	return converted
}

func (s *Stream) newFullDelta(withAssets bool) *sharedDelta {
	delta := s.newDelta(true, s.encodeScene(withAssets))
	if withAssets {
		delta.assets = s.assets
	}
	return delta
}

func (s *Stream) getPeers(withAssets bool) peerSet {
	if withAssets {
		return s.assetPeers
	}
	return s.primitivePeers
}

// broadcast queues a delta for every peer, and releases the caller's reference.
func (peers peerSet) broadcast(delta *sharedDelta) {
	for peer := range peers {
		peer.pushDelta(delta)
	}
	delta.release()
}

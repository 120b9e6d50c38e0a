package stream

import (
	"slices"
	"sync"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestAPeerThatStallsCostsBoundedMemoryAndEndsExact(t *testing.T) {
	var lock sync.Mutex
	source, random := scene.NewState(), testkit.NewRandom(1)
	s := New(&lock)
	s.Replace(0, source)
	stalled := s.NewPeer(PeerOptions{Encoding: Flat})
	lossless := s.NewPeer(PeerOptions{Encoding: Flat, Lossless: true})
	stalled.Follow()
	lossless.Follow()
	const ticks = 2 * MaxBacklogBytes / deltaOverheadBytes
	publish := func(count uint64) {
		for tick := range count {
			lock.Lock()
			s.Publish(tick, random.Batch(source, 1))
			lock.Unlock()
		}
	}
	publish(ticks)
	if len(stalled.queue) > 1 {
		t.Fatalf("%d deltas are queued, expected at most 1", len(stalled.queue))
	}

	var readers sync.WaitGroup
	mirrors, counts := [2]*scene.State{}, [2]int{}
	for i, peer := range []*Peer{stalled, lossless} {
		readers.Go(func() {
			testkit.Check(peer.Drain(func(frame []byte, _ bool) error {
				delta := testkit.Must(protocol.ParseFlat(frame))
				counts[i]++
				if delta.Full {
					mirrors[i] = scene.NewState()
				}
				return mirrors[i].Apply(delta.Commands)
			}))
		})
	}
	testkit.WaitUntil(t, "the stalled peer reads again", func() bool {
		publish(1)
		stalled.mutex.Lock()
		defer stalled.mutex.Unlock()
		return !stalled.needsFullDelta
	})
	publish(500)
	stalled.Close()
	lossless.Close()
	readers.Wait()
	if mirrors[0].Checksum() != source.Checksum() || mirrors[1].Checksum() != source.Checksum() ||
		counts[0] > ticks/2 || counts[1] < ticks {
		t.Fatalf("delta counts = %v for %d ticks; differences = %v and %v, expected none",
			counts, ticks, scene.Diff(source, mirrors[0]), scene.Diff(source, mirrors[1]))
	}
}

func TestOnlyAPeerThatAsksGetsAssetsAndGetsEachOnce(t *testing.T) {
	mesh := testkit.Must(asset.NewMesh([]asset.Surface{{
		Positions: []geom.Vec3{{}, {X: 2}, {Y: 2}}, Indices: []uint32{0, 1, 2},
	}}))
	var library asset.Library
	library.Add(mesh)
	var batch scene.Batch
	batch.Create(&scene.Object{ID: 1, Visual: scene.MeshVisual(mesh.Hash(), mesh.Bounds())})
	source := scene.NewState()
	testkit.Check(source.Apply(batch))

	for withAssets, expected := range map[bool][]string{true: {"asset", "mesh", "mesh"}, false: {"box", "box"}} {
		s := New(new(sync.Mutex))
		s.SetAssets(&library)
		s.Replace(0, source)
		peer := s.NewPeer(PeerOptions{Encoding: Flat, Assets: withAssets})
		peer.Follow()
		s.Replace(1, source)
		peer.Close()
		var actual []string
		testkit.Check(peer.Drain(func(frame []byte, _ bool) error {
			if protocol.IsAssetFrame(frame) {
				actual = append(actual, "asset")
				_, err := protocol.ParseAssetFrame(frame)
				return err
			}
			received := scene.NewState()
			testkit.Check(received.Apply(testkit.Must(protocol.ParseFlat(frame)).Commands))
			actual = append(actual, received.Object(1).Primitive.String())
			return nil
		}))
		if !slices.Equal(actual, expected) {
			t.Errorf("with assets %v: frames = %v, expected %v", withAssets, actual, expected)
		}
	}
}

package scene_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func applyToTracker(tracker *scene.Tracker, batch scene.Batch) {
	for c := range batch.All() {
		switch c.Op() {
		case scene.OpCreate:
			testkit.Check(tracker.Create(&scene.Object{ID: c.ID(), Transform: c.Transform(), Visual: c.Visual()}))
		case scene.OpDestroy:
			tracker.Destroy(c.ID())
		case scene.OpTransform:
			tracker.Edit(c.ID()).Transform = c.Transform()
		case scene.OpVisual:
			tracker.Edit(c.ID()).Visual = c.Visual()
		case scene.OpLabel:
			tracker.SetLabel(c.ID(), c.Label())
		case scene.OpCamera:
			tracker.SetCamera(c.Camera())
		case scene.OpMesh:
			object := tracker.Edit(c.ID())
			object.Visual = object.WithMeshOf(c)
		case scene.OpVariable:
			testkit.Check(tracker.SetVariable(c.Variable()))
		case scene.OpHUD:
			testkit.Check(tracker.SetHUD(c.HUD()))
		}
	}
}

func flushTracker(tracker *scene.Tracker) (batch scene.Batch) {
	tracker.Flush(&batch)
	return batch
}

func TestFlushedChangesRebuildTheSceneAndKeepItsChecksum(t *testing.T) {
	for seed := range uint64(30) {
		random, tracker := testkit.NewRandom(seed), scene.NewTracker()
		model, mirror := scene.NewState(), scene.NewState()
		for range 40 {
			applyToTracker(tracker, random.GenerateFullBatch(model, random.IntN(60)))
			changes := flushTracker(tracker)
			testkit.Check(changes.Check())
			testkit.Check(mirror.Apply(changes))
			for _, expected := range model.Objects() {
				actual := mirror.Object(expected.ID)
				if actual == nil || *actual != expected || !mirror.Label(expected.ID).Equal(model.Label(expected.ID)) {
					t.Fatalf("seed %d: object = %v, expected %v", seed, actual, expected)
				}
			}
			if len(mirror.Objects()) != len(model.Objects()) || mirror.Camera() != model.Camera() ||
				tracker.Checksum() != model.Checksum() || mirror.Checksum() != model.Checksum() {
				t.Fatalf("seed %d: the mirror or the checksum differs from the model: %v", seed,
					scene.Diff(model, mirror))
			}
		}
	}
}

func TestOnlyRealChangesAreFlushed(t *testing.T) {
	tracker := scene.NewTracker()
	for id := range scene.ID(1000) {
		testkit.Check(tracker.Create(&scene.Object{ID: id + 1}))
	}
	flushTracker(tracker)
	tracker.Edit(5).Position.X = 1
	tracker.Edit(5).Position.X = 0
	testkit.Check(tracker.Create(&scene.Object{ID: 5000}))
	tracker.Destroy(5000)
	tracker.Edit(7).Position.X = 1
	if commands := slices.Collect(flushTracker(tracker).All()); len(commands) != 1 || commands[0].ID() != 7 {
		t.Fatalf("commands = %v, expected one for object 7", commands)
	}
}

func TestChecksumIgnoresIDsOrderAndTheSignOfZeroButNothingElse(t *testing.T) {
	computeChecksum := func(first, second scene.ID, change func(*scene.Object, *scene.Label)) uint64 {
		a, label := scene.Object{ID: first}, scene.Label{Name: "a"}
		b := scene.Object{ID: second, Transform: scene.At(geom.V(1, 2, 3))}
		change(&a, &label)
		var batch scene.Batch
		batch.Create(&a)
		batch.Create(&b)
		batch.SetLabel(first, label)
		state := scene.NewState()
		testkit.Check(state.Apply(batch))
		return state.Checksum()
	}
	baseline := computeChecksum(1, 2, func(*scene.Object, *scene.Label) {})
	negativeZero := float32(math.Copysign(0, -1))
	actual := computeChecksum(9, 4, func(o *scene.Object, _ *scene.Label) { o.Position.X = negativeZero })
	if actual != baseline {
		t.Errorf("checksum with other IDs and -0 = %x, expected %x", actual, baseline)
	}
	for i, change := range []func(*scene.Object, *scene.Label){
		func(o *scene.Object, _ *scene.Label) { o.Scale.Z = 1e-30 },
		func(o *scene.Object, _ *scene.Label) { o.SemanticClass = math.MinInt32 },
		func(o *scene.Object, _ *scene.Label) { o.Hidden = true },
		func(_ *scene.Object, l *scene.Label) { l.Name = "b" },
		func(_ *scene.Object, l *scene.Label) { l.Tags = []string{"x"} },
	} {
		if computeChecksum(1, 2, change) == baseline {
			t.Errorf("change %d did not change the checksum", i)
		}
	}
}

func TestPendingAcceptsOrRejectsABatchAtomically(t *testing.T) {
	state := scene.NewState()
	var create, invalid, move scene.Batch
	create.Create(&scene.Object{ID: 1})
	invalid.Destroy(1)
	invalid.Destroy(2)
	move.SetTransform(1, &scene.Transform{})
	var pending scene.Pending
	testkit.Check(pending.Add(state, create))
	if err := pending.Add(state, invalid); err == nil || !strings.Contains(err.Error(), "commands[1]") {
		t.Fatalf("error = %v, expected one that names commands[1]", err)
	}
	if pending.Add(state, create) == nil || pending.Add(state, move) != nil ||
		!bytes.Equal(pending.Batch, append(create, move...)) {
		t.Fatalf("pending batch = %x, expected only the create and the move, and a second create to fail",
			pending.Batch)
	}
}

func TestDiffPairsObjectsByName(t *testing.T) {
	buildScene := func(names []string, xs ...float32) *scene.State {
		var batch scene.Batch
		for i, x := range xs {
			batch.Create(&scene.Object{ID: scene.ID(i + 1), Transform: scene.At(geom.V(x, 0, 0))})
			batch.SetLabel(scene.ID(i+1), scene.Label{Name: names[i]})
		}
		state := scene.NewState()
		testkit.Check(state.Apply(batch))
		return state
	}
	actual := scene.Diff(buildScene([]string{"crate", "", "coin"}, 1, 2, 3),
		buildScene([]string{"lamp", "crate", ""}, 0, 5, 2))
	expected := []scene.Difference{
		{Subject: "crate", Detail: "position was [1 0 0], is [5 0 0]"},
		{Subject: "coin", Detail: "is missing"},
		{Subject: "lamp", Detail: "is new"},
	}
	if !slices.Equal(actual, expected) {
		t.Fatalf("differences = %v, expected %v", actual, expected)
	}
}

func FuzzBatch(f *testing.F) {
	f.Add([]byte(testkit.NewRandom(1).GenerateFullBatch(scene.NewState(), 24)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if scene.Batch(data).Check() != nil {
			return
		}
		state, rebuilt := scene.NewState(), scene.NewState()
		pendingErr := new(scene.Pending).Add(state, data)
		applyErr := state.Apply(data)
		if (pendingErr == nil) != (applyErr == nil) {
			t.Fatalf("Pending gives %v, and Apply gives %v", pendingErr, applyErr)
		}
		var commands scene.Batch
		state.AppendAll(&commands)
		if commands.Check() != nil || rebuilt.Apply(commands) != nil || rebuilt.Checksum() != state.Checksum() {
			t.Fatalf("AppendAll rebuilt a scene with the differences %v, expected none", scene.Diff(state, rebuilt))
		}
	})
}

package scene_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func buildState(build func(*scene.Batch)) *scene.State {
	var batch scene.Batch
	build(&batch)
	testkit.Check(batch.Check())
	state := scene.NewState()
	testkit.Check(state.Apply(batch))
	return state
}

func TestAnUnknownOpIsSkipped(t *testing.T) {
	state := buildState(func(batch *scene.Batch) {
		*batch = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, 999), 24)
		*batch = append(*batch, "sixteen bytes..."...)
		batch.Create(&scene.Object{ID: 1})
	})
	if state.Object(1) == nil {
		t.Error("object 1 is missing, expected the command after an unknown op to create it")
	}
}

func TestADifferenceRebuildsTheTargetAndIsEmptyForEqualScenes(t *testing.T) {
	for seed := range uint64(50) {
		random, state, target := testkit.NewRandom(seed), scene.NewState(), scene.NewState()
		random.GenerateFullBatch(state, 80)
		random.GenerateFullBatch(target, 80)
		var difference, remainder scene.Batch
		state.AppendDifference(&difference, target)
		testkit.Check(state.Apply(difference))
		state.AppendDifference(&remainder, target)
		if len(remainder) > 0 || state.Checksum() != target.Checksum() {
			t.Fatalf("seed %d: differences remain: %v", seed, scene.Diff(target, state))
		}
	}
}

func TestThePrimitiveViewHasBoxesForMeshesAndNothingHidden(t *testing.T) {
	for seed := range uint64(50) {
		random, source, receiver := testkit.NewRandom(seed), scene.NewState(), scene.NewState()
		var view scene.PrimitiveView
		for range 30 {
			var converted scene.Batch
			view.Convert(&converted, random.GenerateFullBatch(source, random.IntN(40)), source)
			for command := range converted.All() {
				op := command.Op()
				hasVisual := op == scene.OpCreate || op == scene.OpVisual
				if op > scene.OpLabel || hasVisual &&
					(command.Visual().Hidden || command.Visual().Primitive == scene.Mesh) {
					t.Fatalf("seed %d: a %v command that a released receiver does not know: %v", seed, op, command)
				}
			}
			testkit.Check(receiver.Apply(converted))
			if differences := scene.Diff(convertToPrimitives(source), receiver); len(differences) > 0 {
				t.Fatalf("seed %d: the receiver's scene differs: %v", seed, differences)
			}
		}
	}
}

func convertToPrimitives(source *scene.State) *scene.State {
	return buildState(func(batch *scene.Batch) {
		camera := source.Camera()
		camera.OrthographicHeight = 0
		batch.SetCamera(&camera)
		for _, object := range source.Objects() {
			if !object.Hidden {
				batch.Create(new(object.AsPrimitive()))
				batch.SetLabel(object.ID, source.Label(object.ID))
			}
		}
	})
}

func TestAMeshIsBoundedAroundItsOwnCenter(t *testing.T) {
	object := scene.Object{
		Position: geom.V(10, 0, 0), Rotation: geom.NoRotation(), Scale: geom.V(-2, 1, 1),
		Visual: scene.MeshVisual(asset.Hash{1}, geom.Bounds{Min: geom.V(1, 0, 0), Max: geom.V(2, 3, 4)}),
	}
	expected := geom.Bounds{Min: geom.V(6, 0, 0), Max: geom.V(8, 3, 4)}
	if actual := object.Bounds(); actual != expected {
		t.Errorf("bounds = %v, expected %v", actual, expected)
	}
}

func TestTheChecksumIgnoresArtAndCoversVariablesAndTheHUD(t *testing.T) {
	computeChecksum := func(artNumber byte, extra func(*scene.Batch)) uint64 {
		return buildState(func(batch *scene.Batch) {
			bounds := geom.Bounds{Max: geom.V(float32(artNumber), 1, 1)}
			batch.Create(&scene.Object{ID: 1, Visual: scene.MeshVisual(asset.Hash{artNumber}, bounds)})
			extra(batch)
		}).Checksum()
	}
	checksums := []uint64{computeChecksum(1, func(*scene.Batch) {})}
	if other := computeChecksum(2, func(*scene.Batch) {}); other != checksums[0] {
		t.Errorf("checksum with other art = %x, expected %x", other, checksums[0])
	}
	for index, change := range []func(*scene.Batch){
		func(b *scene.Batch) { b.SetVariable("a", scene.Number(0)) },
		func(b *scene.Batch) { b.SetVariable("b", scene.Number(0)) },
		func(b *scene.Batch) { b.SetVariable("a", scene.Number(1)) },
		func(b *scene.Batch) { b.SetVariable("a", scene.Bool(true)) },
		func(b *scene.Batch) { b.SetVariable("a", scene.String("")) },
		func(b *scene.Batch) { b.SetHUD("a", scene.TextAt(scene.Top, "x")) },
		func(b *scene.Batch) { b.SetHUD("a", scene.TextAt(scene.Top, "y")) },
		func(b *scene.Batch) { b.SetHUD("a", scene.TextAt(scene.Left, "y")) },
	} {
		checksum := computeChecksum(1, change)
		if earlier := slices.Index(checksums, checksum); earlier >= 0 {
			t.Errorf("change %d has the checksum of scene %d, expected a new one", index, earlier)
		}
		checksums = append(checksums, checksum)
	}
}

func TestAnEditCannotExceedTheVariableLimit(t *testing.T) {
	var batch scene.Batch
	for index := range scene.MaxVariables + 1 {
		batch.SetVariable(fmt.Sprintf("v%05d", index), scene.Bool(true))
	}
	if err := new(scene.Pending).Add(scene.NewState(), batch); err == nil {
		t.Errorf("%d variables were accepted, expected a refusal", scene.MaxVariables+1)
	}
}

func ExampleState_FormatText() {
	state := buildState(func(batch *scene.Batch) {
		batch.SetVariable("score", scene.Number(500))
		batch.SetVariable("time", scene.Number(12.345))
		batch.SetVariable("name", scene.String("{score}"))
	})
	fmt.Println(state.FormatText("{name} has {score} after {time:1} s {{{missing}}}"))
	// Output: {score} has 500 after 12.3 s {}
}

func ExampleDiff() {
	build := func(score float64, rgb uint32) *scene.State {
		return buildState(func(batch *scene.Batch) {
			batch.Create(&scene.Object{ID: 1, Color: scene.SRGB(rgb)})
			batch.SetLabel(1, scene.Label{Name: "door"})
			batch.SetVariable("score", scene.Number(score))
			batch.SetHUD("counter", scene.TextAt(scene.TopLeft, "Score {score}"))
		})
	}
	for _, difference := range scene.Diff(build(3, 0xff8800), build(5, 0x0088ff)) {
		fmt.Println(difference)
	}
	// Output:
	// door: color was #ff8800, is #0088ff
	// variable score: was 3, is 5
	// HUD counter: content was "Score 3", is "Score 5"
}

func BenchmarkFlushOfMovedObjects(b *testing.B) {
	tracker, batch := scene.NewTracker(), scene.Batch{}
	for id := range scene.ID(10_000) {
		testkit.Check(tracker.Create(&scene.Object{ID: id + 1}))
	}
	for b.Loop() {
		for id := range scene.ID(10_000) {
			tracker.Edit(id+1).Position.X++
		}
		batch = batch[:0]
		tracker.Flush(&batch)
	}
}

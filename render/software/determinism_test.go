package software

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
)

// pinnedHash covers every feature. A change that alters it fails every user's golden images, so it needs an upgrade
// step in the changelog.
const pinnedHash = "1003653fd18c61baf9d81f3e2cf4c80e"

func hashFrames(t *testing.T, kernels kernelSet, threadCount int) string {
	hash := sha256.New()
	for _, option := range []string{`"antialias": false`, `"antialias": true`, `"unlit": true`} {
		f := startWithKernels(t, kernels, fmt.Sprintf(`{%s, "threads": %d}`, option, threadCount), 203, 117)
		random := testkit.NewRandom(1)
		objects := f.generateMixedScene(random)
		var hud scene.Batch
		hud.SetHUD("title", scene.TextAt(scene.Center, "Coins 12"))
		for index, position := range []geom.Vec3{{X: 3, Y: 7, Z: 11}, {X: -1, Y: 0.6, Z: 2}, {X: 9, Y: 9, Z: -9}} {
			camera := scene.LookAt(position, random.Vec(0, 1))
			if index == 2 {
				camera.OrthographicHeight = 9
			}
			f.replaceScene(camera, objects...)
			f.applyBatch(hud)
			for buffer := adapter.Color; buffer <= adapter.Instance; buffer++ {
				hash.Write(f.readBuffer(buffer))
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// The tests of the real programs run this again without AVX2, and on arm64.
func TestFramesHaveThePinnedHashWithAnyThreadCount(t *testing.T) {
	kernels := selectKernels()
	t.Log(kernels.description)
	for _, threadCount := range []int{1, 2, 7} {
		if actual := hashFrames(t, kernels, threadCount); actual != pinnedHash {
			t.Errorf("%s, %d threads: hash = %s, expected %s", kernels.description, threadCount, actual, pinnedHash)
		}
	}
}

func TestImageDoesNotDependOnTheOrderOfCreation(t *testing.T) {
	f, random := startAdapter(t, "", 200, 120), testkit.NewRandom(2)
	objects := f.generateMixedScene(random)
	objects = append(objects, objects...) // every object has one that coincides with it
	for index := range objects {
		objects[index].ID, objects[index].Color.R = scene.ID(index+1), random.Float32()
	}
	f.replaceScene(scene.DefaultCamera(), objects...)
	expected := slices.Concat(f.readBuffer(adapter.Color), f.readBuffer(adapter.Instance))
	random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	f.replaceScene(scene.DefaultCamera(), objects...)
	if !bytes.Equal(slices.Concat(f.readBuffer(adapter.Color), f.readBuffer(adapter.Instance)), expected) {
		t.Error("the buffers differ after shuffling the objects, expected the same")
	}
}

// A thread's scratch memory holds whatever tile it drew last, so this finds a kernel that reads stale values.
func TestExtremeScenesAreDrawnTheSameByOneThreadAndByFive(t *testing.T) {
	fixtures := []*fixture{startAdapter(t, `{"threads": 1}`, 131, 70), startAdapter(t, `{"threads": 5}`, 131, 70)}
	var objects []scene.Object
	for _, f := range fixtures {
		objects = f.generateMixedScene(testkit.NewRandom(3))[:80]
	}
	random := testkit.NewRandom(4)
	magnitudes := []float32{0, 1e-30, 1e-9, 1e-3, 1, 1, 1, 1, 50, 1e5, 1e9}
	generateMagnitude := func() float32 { return magnitudes[random.IntN(len(magnitudes))] }
	generateVector := func() geom.Vec3 {
		return random.Vec(-1, 1).Mul(geom.V(generateMagnitude(), generateMagnitude(), generateMagnitude()))
	}
	for trial := range 150 {
		for index := range objects {
			objects[index].Position, objects[index].Scale = generateVector(), generateVector()
		}
		camera := scene.LookAt(generateVector(), generateVector())
		camera.Near, camera.Far = geom.Clamp(generateMagnitude(), 1e-38, 1e5), 1e9
		camera.VerticalFovDeg = []float32{1e-6, 1, 60, 60, 179.999}[trial%5]
		if trial%3 == 0 {
			camera.OrthographicHeight = generateMagnitude()
		}
		var images [2][]byte
		for index, f := range fixtures {
			f.replaceScene(camera, objects...)
			images[index] = slices.Concat(f.readBuffer(adapter.Color), f.readBuffer(adapter.Instance))
		}
		if !bytes.Equal(images[0], images[1]) {
			t.Fatalf("trial %d, camera %+v: the images differ, expected the same", trial, camera)
		}
	}
}

package golden

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const testMaxBytes = 1 << 20

func mustCompressScene(batch scene.Batch) []byte { return testkit.Must(compressScene(batch)) }

func TestASceneIsReadBackAsWritten(t *testing.T) {
	for _, count := range []int{0, 1, 500} {
		batch := testkit.NewRandom(4).Batch(scene.NewState(), count)
		actual, err := readScene(bytes.NewReader(mustCompressScene(batch)), testMaxBytes)
		if err != nil || !bytes.Equal(actual, batch) {
			t.Errorf("%d commands: read %d bytes, %v, expected the %d written", count, len(actual), err, len(batch))
		}
	}
}

func TestABadSceneFileIsRefused(t *testing.T) {
	valid := mustCompressScene(newBoxScene(0, "coin"))
	newer := bytes.Clone(valid)
	newer[len(sceneMagic)] = 2
	for expected, file := range map[string][]byte{
		"not a golden image's scene": valid[1:],
		"version 2":                  newer,
		"unexpected EOF":             valid[:len(valid)-6],
		"commands[0] is cut short":   mustCompressScene(scene.Batch{1, 2, 3}),
		"exceed":                     mustCompressScene(bytes.Repeat(newBoxScene(0, "coin"), testMaxBytes/100)),
	} {
		_, err := readScene(bytes.NewReader(file), testMaxBytes)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected %q", err, expected)
		}
	}
}

func FuzzReadScene(f *testing.F) {
	batch := testkit.NewRandom(5).Batch(scene.NewState(), 6)
	f.Add(mustCompressScene(batch))
	// A stored zstd block with no checksum lets mutations reach the commands.
	blockHeader := len(batch)<<3 | 1
	frameHeader := binary.LittleEndian.AppendUint32([]byte("\x28\xb5\x2f\xfd\xa0"), uint32(len(batch)))
	frameHeader = append(frameHeader, byte(blockHeader), byte(blockHeader>>8), 0)
	f.Add(slices.Concat([]byte("SEQUASCN\x01\x00\x00\x00"), frameHeader, []byte(batch)))
	f.Fuzz(func(t *testing.T, file []byte) {
		batch, err := readScene(bytes.NewReader(file), testMaxBytes)
		if err != nil {
			return
		}
		if err := batch.Check(); err != nil || len(batch) > testMaxBytes {
			t.Fatalf("accepted %d bytes with error %v, expected a refusal", len(batch), err)
		}
		if state, err := buildScene(batch); err == nil && len(scene.Diff(state, state)) > 0 {
			t.Fatal("a scene differs from itself, expected no difference")
		}
	})
}

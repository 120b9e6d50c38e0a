package recordingstore

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func recordOneTick(isMarked bool) []byte {
	var file bytes.Buffer
	game := &stage.Game{}
	run := testkit.Must(sim.New(sim.Setup{Game: game, Level: level.Empty()}))
	recorder := recording.NewRecorder(&file, recording.RecorderConfig{Game: game}, run)
	testkit.Must(recorder.Step(sim.Entry{}))
	if isMarked {
		recorder.Mark()
	}
	testkit.Check(recorder.Close())
	return file.Bytes()
}

func TestQuotaRemovesOnlyTheOldestDisposableRecordings(t *testing.T) {
	directory, now, plain := t.TempDir(), time.Now(), recordOneTick(false)
	files := []struct {
		name     string
		contents []byte
	}{
		{"2020-01-01_00-00-01.sequa", recordOneTick(true)},
		{"renamed.sequa", plain},
		{"2020-01-01_00-00-02.sequa", plain[:len(plain)-1]},
		{"2020-01-01_00-00-03.sequa", plain}, // in use
		{"2020-01-01_00-00-04.sequa", plain},
		{"2020-01-01_00-00-05.sequa", plain},
	}
	for index, file := range files {
		path := filepath.Join(directory, file.name)
		testkit.Check(os.WriteFile(path, file.contents, 0o600))
		testkit.Check(os.Chtimes(path, now, now.Add(time.Duration(index-9)*time.Minute)))
	}
	lock := testkit.Must(atomicfile.Acquire(filepath.Join(directory, files[3].name)))
	defer lock.Release()
	for _, step := range []struct {
		quotaBytes      int
		expectedIndexes []int
	}{{len(files[0].contents) + 3*len(plain), []int{0, 1, 2, 3, 5}}, {0, []int{0, 1, 2, 3}}} {
		enforceQuota(directory, int64(step.quotaBytes), now)
		for index, file := range files {
			_, err := os.Stat(filepath.Join(directory, file.name))
			if actual, expected := err == nil, slices.Contains(step.expectedIndexes, index); actual != expected {
				t.Errorf("quota %d: %s exists = %v, expected %v", step.quotaBytes, file.name, actual, expected)
			}
		}
	}
}

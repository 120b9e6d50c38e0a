package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func writeText(path, text string) error {
	return Write(path, func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	})
}

func assertContents(t *testing.T, path, expected string) {
	t.Helper()
	if actual, err := os.ReadFile(path); err != nil || string(actual) != expected {
		t.Errorf("%s holds %q (error %v), expected %q", path, actual, err, expected)
	}
}

func assertEntries(t *testing.T, directory string, expected ...string) {
	t.Helper()
	entries, err := os.ReadDir(directory)
	requireNoError(t, err)
	var actual []string
	for _, entry := range entries {
		actual = append(actual, entry.Name())
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("directory entries = %q, expected %q", actual, expected)
	}
}

func TestFailedWriteLeavesTheOldFileAndNoTemporary(t *testing.T) {
	directory := t.TempDir()
	requireNoError(t, writeText(filepath.Join(directory, "old"), "old"))
	expected := errors.New("encoder failed")
	for _, name := range []string{"old", "new"} {
		actual := Write(filepath.Join(directory, name), func(io.Writer) error { return expected })
		if !errors.Is(actual, expected) {
			t.Errorf("error = %v, expected %v", actual, expected)
		}
	}
	assertContents(t, filepath.Join(directory, "old"), "old")
	assertEntries(t, directory, "old")
}

func TestReadOnlyFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	requireNoError(t, os.WriteFile(path, []byte("old"), 0o444))
	if err := writeText(path, "new"); !errors.Is(err, ErrReadOnly) || !strings.Contains(err.Error(), path) {
		t.Errorf("error = %v, expected ErrReadOnly with the path", err)
	}
	assertContents(t, path, "old")
}

func TestReplacementKeepsTheModeAndFollowsSymlinks(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, "target")
	requestedPath := path
	if runtime.GOOS != "windows" { // Windows needs a privilege for symbolic links.
		requestedPath = filepath.Join(directory, "link")
		requireNoError(t, os.Symlink("target", requestedPath))
	}
	requireNoError(t, writeText(requestedPath, "old"))
	requireNoError(t, os.Chmod(path, 0o640))
	oldInfo, err := os.Stat(path)
	requireNoError(t, err)
	requireNoError(t, writeText(requestedPath, "new"))
	assertContents(t, path, "new")
	newInfo, err := os.Stat(path)
	requireNoError(t, err)
	if newInfo.Mode() != oldInfo.Mode() {
		t.Errorf("mode = %v, expected %v", newInfo.Mode(), oldInfo.Mode())
	}
}

func TestLockExcludesWritersBeforeAndAfterReplacement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		directory := t.TempDir()
		path := filepath.Join(directory, "file")
		lock, err := Acquire(path)
		requireNoError(t, err)
		for _, contents := range []string{"first", "second", "third"} {
			if err := writeText(path, "other"); !errors.Is(err, ErrInUse) {
				t.Errorf("before writing %q: error = %v, expected ErrInUse", contents, err)
			}
			requireNoError(t, lock.WriteBytes([]byte(contents)))
			assertContents(t, path, contents)
		}
		wasInUse := IsInUse(path)
		lock.Release()
		if isInUse := IsInUse(path); !wasInUse || isInUse {
			t.Errorf("IsInUse = %v before Release and %v after, expected true and false", wasInUse, isInUse)
		}
		assertEntries(t, directory, "file")
	})
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	requireNoError(t, writeText(path, ""))
	const writerCount, updateCount = 4, 10
	var writers sync.WaitGroup
	for range writerCount {
		writers.Go(func() {
			for successCount := 0; successCount < updateCount; {
				err := Update(path, func(old []byte) ([]byte, error) { return []byte(string(old) + "x"), nil })
				if err == nil {
					successCount++
				} else if !errors.Is(err, ErrInUse) {
					t.Errorf("error = %v, expected none or ErrInUse", err)
					return
				}
			}
		})
	}
	writers.Wait()
	assertContents(t, path, strings.Repeat("x", writerCount*updateCount))
}

func TestOnlyStaleTemporariesAreRemoved(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, "file")
	for _, stalePath := range []string{getTemporaryPath(path), getTemporaryPath(path + "2")} {
		requireNoError(t, os.WriteFile(stalePath, []byte("stale contents"), 0o600))
	}
	requireNoError(t, Replace(path, func(temporaryPath string) error {
		defer RemoveStaleTemporaries(directory)
		return os.WriteFile(temporaryPath, []byte("new"), 0o600)
	}))
	assertContents(t, path, "new")
	assertEntries(t, directory, "file")
}

package recordingstore

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/statedir"
)

const (
	defaultQuotaMegabytes = "500"
	timestampLayout       = "2006-01-02_15-04-05"
	// cutRetention protects a cut recording, which may be the only evidence of a crash.
	cutRetention = 7 * 24 * time.Hour
)

// generatedName matches the names that NewDefault produces. A file that the user has renamed is never removed.
var generatedName = regexp.MustCompile(`^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(-\d+)?\` + recording.Extension + `$`)

// NewDefault returns the store for the default recordings directory, where each file is named for its time.
func NewDefault(recordsFromStart bool) (*Store, error) {
	quotaText := cmp.Or(os.Getenv("SEQUA_RECORDINGS_MB"), defaultQuotaMegabytes)
	quotaMegabytes, err := strconv.ParseUint(quotaText, 10, 32)
	if err != nil {
		return nil, fmt.Errorf("SEQUA_RECORDINGS_MB must be a whole number of megabytes, not %q", quotaText)
	}
	return newStore(recordsFromStart, func() (string, error) {
		directory, err := statedir.GetRecordingsDirectory()
		if err != nil {
			return "", err
		}
		if err := os.MkdirAll(directory, 0o700); err != nil {
			return "", err
		}
		now := time.Now()
		atomicfile.RemoveStaleTemporaries(directory)
		enforceQuota(directory, int64(quotaMegabytes)<<20, now)
		return filepath.Join(directory, now.Format(timestampLayout)+recording.Extension), nil
	}), nil
}

// enforceQuota removes the oldest disposable recordings until those with generated names fit in quotaBytes.
func enforceQuota(directory string, quotaBytes int64, now time.Time) {
	entries, _ := os.ReadDir(directory)
	var files []fs.FileInfo
	var totalBytes int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && generatedName.MatchString(entry.Name()) {
			files = append(files, info)
			totalBytes += info.Size()
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if totalBytes <= quotaBytes {
			return
		}
		wasRemoved := removeIfDisposable(filepath.Join(directory, file.Name()), now.Sub(file.ModTime()))
		if wasRemoved {
			totalBytes -= file.Size()
		}
	}
}

// removeIfDisposable keeps a file that is in use, read-only or unreadable, or that has marks or expectations.
func removeIfDisposable(path string, age time.Duration) (wasRemoved bool) {
	if atomicfile.IsInUse(path) { // Acquire would wait for its timeout.
		return false
	}
	lock, err := atomicfile.Acquire(path)
	if err != nil {
		return false
	}
	defer lock.Release()
	contents, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	parsed, err := recording.Parse(path, contents)
	if err != nil || len(parsed.Marks) > 0 || len(parsed.Expectations) > 0 || parsed.Cut && age <= cutRetention {
		return false
	}
	return os.Remove(path) == nil
}

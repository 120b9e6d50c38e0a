// Package statedir locates the user's SEQUA state directory, and keeps old versions of replaced files in it.
package statedir

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// oldVersionLifetime is how long KeepOldVersion's copies remain.
const oldVersionLifetime = 90 * 24 * time.Hour

func getSubdirectory(name string) (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if runtime.GOOS == "windows" {
		base = os.Getenv("LOCALAPPDATA")
	}
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot locate the state directory: %w", err)
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "sequa", name), nil
}

// GetRecordingsDirectory returns the default directory of recordings. It may not exist yet.
func GetRecordingsDirectory() (string, error) { return getSubdirectory("recordings") }

// KeepOldVersion copies the file at path into the state directory's subdirectory "replaced", and returns the path of
// the copy. Call it before replacing the file, with the file's lock held. It removes copies older than 90 days.
func KeepOldVersion(path string) (copyPath string, err error) {
	copyPath, err = writeReplacedFile(filepath.Base(path), func(out io.Writer) error { return copyFile(out, path) })
	if err != nil {
		return "", fmt.Errorf("cannot keep the old version of %s: %w", path, err)
	}
	return copyPath, nil
}

// KeepOldFiles is KeepOldVersion for the files of directory with the given names, which it stores in one ZIP archive.
// It skips a file that does not exist.
func KeepOldFiles(directory string, names []string) (archivePath string, err error) {
	archivePath, err = writeReplacedFile(filepath.Base(directory)+".zip", func(out io.Writer) error {
		archive := zip.NewWriter(out)
		for _, name := range names {
			contents, err := os.ReadFile(filepath.Join(directory, name))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Modified: time.Now()})
			if err != nil {
				return err
			}
			if _, err := entry.Write(contents); err != nil {
				return err
			}
		}
		return archive.Close()
	})
	if err != nil {
		return "", fmt.Errorf("cannot keep the old files of %s: %w", directory, err)
	}
	return archivePath, nil
}

func copyFile(out io.Writer, path string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	_, err = io.Copy(out, source)
	return err
}

// writeReplacedFile creates a file in "replaced", whose name is baseName with a timestamp before its extension.
func writeReplacedFile(baseName string, write func(io.Writer) error) (string, error) {
	directory, err := getSubdirectory("replaced")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return "", err
	}
	now := time.Now()
	removeOlderThan(directory, now.Add(-oldVersionLifetime))
	const maxStemLength = 100 // leaves room for the timestamp within a file name's 255 bytes
	extension := filepath.Ext(baseName)
	stem := strings.TrimSuffix(baseName, extension)
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxStemLength)], "")
	destination, err := os.CreateTemp(directory, stem+now.Format("_2006-01-02_15-04-05_*")+extension)
	if err != nil {
		return "", err
	}
	err = write(destination)
	err = errors.Join(err, destination.Sync(), destination.Close())
	if err != nil {
		_ = os.Remove(destination.Name())
	}
	return destination.Name(), err
}

func removeOlderThan(directory string, cutoff time.Time) {
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(cutoff) {
			_ = os.Remove(filepath.Join(directory, entry.Name()))
		}
	}
}

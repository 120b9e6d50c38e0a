// Package findings is the output directory of explore: its files, their comparison and merging, and their report.
package findings

import (
	"cmp"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/internal/atomicfile"
)

const (
	findingsFile = "findings.json"
	summaryFile  = "search.json"
)

// Entry is one element of findings.json.
type Entry struct {
	Kind explore.Kind `json:"kind"`
	Name string       `json:"name"`
	// Recording is a file name in the directory. It and Tick are nil for an unreached finding.
	Recording *string     `json:"recording"`
	Tick      *uint64     `json:"tick"`
	Position  *[3]float32 `json:"position"`
	// LevelPath is the scene file that Position is in, if it is one that the game loaded.
	LevelPath string `json:"level,omitempty"`
	IsFailure bool   `json:"failure,omitzero"`
	// IsExpectation is true if Name is an expression of --expect, as opposed to an event of the game.
	IsExpectation bool   `json:"expectation,omitzero"`
	Detail        string `json:"detail,omitempty"`

	// Contents is the recording's file.
	Contents []byte `json:"-"`
}

// Summary is the contents of search.json.
type Summary struct {
	Game      string `json:"game"`
	TickCount int    `json:"ticks"`
	// Shards lists the parts of a search that this is the result of, such as "2/4".
	Shards []string `json:"shards,omitempty"`
	// Coverage lists the one-meter cells in which a player stood.
	Coverage [][3]int32 `json:"cells"`
	// FileHashes has the SHA-256 of each recording that was written, so that no other file is ever removed.
	FileHashes map[string]string `json:"files"`
}

// Set is the result of a search.
type Set struct {
	Summary
	Entries []*Entry
}

// CountFailures returns the number of findings that fail the command.
func (s *Set) CountFailures() (count int) {
	for _, entry := range s.Entries {
		if entry.IsFailure {
			count++
		}
	}
	return count
}

func (s *Set) findEntry(kind explore.Kind, name string) *Entry {
	index := slices.IndexFunc(s.Entries, func(entry *Entry) bool { return entry.Kind == kind && entry.Name == name })
	if index < 0 {
		return nil
	}
	return s.Entries[index]
}

func (s *Set) sortEntries() {
	slices.SortStableFunc(s.Entries, func(a, b *Entry) int {
		return cmp.Or(slices.Index(explore.Kinds, a.Kind)-slices.Index(explore.Kinds, b.Kind),
			cmp.Compare(a.Name, b.Name))
	})
}

func readJSON(path string, destination any) error {
	contents, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(contents, destination); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func writeJSON(path string, value any, options ...json.Options) error {
	options = append(options, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return atomicfile.Write(path, func(out io.Writer) error { return json.MarshalWrite(out, value, options...) })
}

func isRecordingName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && filepath.Ext(name) == recording.Extension
}

// Read returns the findings in directory, with their recordings.
func Read(directory string) (*Set, error) {
	set := &Set{}
	if err := readJSON(filepath.Join(directory, findingsFile), &set.Entries); err != nil {
		return nil, fmt.Errorf("%s is not the --output of a search that ended: %w", directory, err)
	}
	err := readJSON(filepath.Join(directory, summaryFile), &set.Summary)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for index, entry := range set.Entries {
		switch {
		case entry == nil || !slices.Contains(explore.Kinds, entry.Kind):
			return nil, fmt.Errorf("%s: finding %d has no known kind", directory, index)
		case entry.Recording == nil:
			continue
		case !isRecordingName(*entry.Recording) || entry.Tick == nil:
			return nil, fmt.Errorf("%s: finding %d needs a tick and a recording in that directory, and names %q",
				directory, index, *entry.Recording)
		}
		entry.Contents, err = os.ReadFile(filepath.Join(directory, *entry.Recording))
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Invalidate removes findings.json, so that a search that is killed leaves no result of an earlier one.
func Invalidate(directory string) error {
	err := os.Remove(filepath.Join(directory, findingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func hashContents(contents []byte) string { return fmt.Sprintf("%x", sha256.Sum256(contents)) }

// listOwnFiles returns the hashes of the recordings that an earlier Write left unmodified in directory.
func listOwnFiles(directory string) map[string]string {
	var previous Summary
	_ = readJSON(filepath.Join(directory, summaryFile), &previous) // without it, no file is known to be stale
	hashes := map[string]string{}
	for name, hash := range previous.FileHashes {
		if !isRecordingName(name) {
			continue
		}
		if contents, err := os.ReadFile(filepath.Join(directory, name)); err == nil && hashContents(contents) == hash {
			hashes[name] = hash
		}
	}
	return hashes
}

var unsafeNamePattern = regexp.MustCompile(`[^a-z0-9]+`)

// chooseFileName returns a name that is safe in any shell and file system.
func chooseFileName(entry *Entry, isTaken func(name string) bool) string {
	const maxStemLength = 60
	stem := unsafeNamePattern.ReplaceAllString(strings.ToLower(string(entry.Kind)+" "+entry.Name), "-")
	stem = strings.TrimRight(stem[:min(len(stem), maxStemLength)], "-")
	name := stem + recording.Extension
	for number := 2; isTaken(name); number++ {
		name = fmt.Sprintf("%s-%d%s", stem, number, recording.Extension)
	}
	return name
}

// Write stores the set in directory, names its recordings, and removes the recordings of the previous Write.
func (s *Set) Write(directory string) error {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return err
	}
	s.sortEntries()
	previousHashes := listOwnFiles(directory)
	s.FileHashes = map[string]string{}
	for _, entry := range s.Entries {
		if entry.Contents == nil {
			continue
		}
		name := chooseFileName(entry, func(name string) bool {
			_, err := os.Lstat(filepath.Join(directory, name))
			return s.FileHashes[name] != "" || err == nil && previousHashes[name] == ""
		})
		entry.Recording, s.FileHashes[name] = &name, hashContents(entry.Contents)
		if s.FileHashes[name] == previousHashes[name] {
			continue
		}
		err := atomicfile.Write(filepath.Join(directory, name), func(out io.Writer) error {
			_, err := out.Write(entry.Contents)
			return err
		})
		if err != nil {
			return err
		}
	}
	for name := range previousHashes {
		if s.FileHashes[name] != "" {
			continue
		}
		if err := os.Remove(filepath.Join(directory, name)); err != nil {
			return err
		}
	}
	if err := writeJSON(filepath.Join(directory, summaryFile), s.Summary); err != nil {
		return err
	}
	return writeJSON(filepath.Join(directory, findingsFile), s.Entries, jsontext.WithIndent("  "))
}

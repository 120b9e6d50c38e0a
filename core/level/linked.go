package level

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// MaxLinkedLevels is the limit on the distinct scene files that one run can load after its first.
const MaxLinkedLevels = 1000

// Recorded is a linked level as a recording holds it.
type Recorded struct {
	// Path is the level's Path.
	Path string
	// Unpack returns its Text and Dependencies.
	Unpack func() (text, dependencies []byte, err error)
}

// loadMode selects where a levelSet takes each part of a level from.
type loadMode int

const (
	modeLoad loadMode = iota
	modeWithoutArt
	modeRestore
)

// levelSet holds a first level and the levels that are linked to it. It reads each at most once, so that all runs
// and snapshots share one version.
type levelSet struct {
	first          *Level
	namePrefix     string // the directory in the first level's name, for errors
	mode           loadMode
	files          Files
	recordedByPath map[string]Recorded

	mutex        sync.Mutex
	levelsByPath map[string]*Level
	// checkedByPath holds the levels that Preload parsed with no art at all, and which cannot be played.
	checkedByPath map[string]*Level
}

// loadFirstLevel parses a scene file as the first level of a new set.
func loadFirstLevel(
	name string, text, dependencies []byte, mode loadMode, files Files, linked []Recorded,
) (*Level, error) {
	set := &levelSet{
		namePrefix: name[:strings.LastIndexAny(name, `/\`)+1], mode: mode, files: files,
		recordedByPath: map[string]Recorded{}, levelsByPath: map[string]*Level{}, checkedByPath: map[string]*Level{},
	}
	for _, recorded := range linked {
		set.recordedByPath[recorded.Path] = recorded
	}
	external, err := newResolver(mode, files, dependencies)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	set.first, err = parseLevel(name, text, external)
	if err != nil {
		return nil, err
	}
	set.first.set = set
	return set.first, nil
}

// Path returns the scene file's path from the directory of the first level, or "" for the first level.
func (l *Level) Path() string { return l.path }

// First returns the level from which this one was reached, through any number of others, or else this one.
func (l *Level) First() *Level {
	if l.set == nil {
		return l
	}
	return l.set.first
}

// ResolvePath converts a path that is relative to this level's scene file to a Path. "" is this level.
func (l *Level) ResolvePath(relativePath string) (string, error) {
	if relativePath == "" {
		return l.path, nil
	}
	return joinRelativePath(path.Dir(l.path), relativePath)
}

// Open returns the level with that Path. A game calls World.LoadLevel instead, which also records the level.
func (l *Level) Open(levelPath string) (*Level, error) {
	if levelPath == "" {
		return l.First(), nil
	}
	return l.set.getLevel(levelPath, false)
}

// Preload reads the level at relativePath before it is needed, and returns its error or that of check, which may be
// nil. It does nothing in a replay of embedded levels, so no tick may depend on what check sees.
func (l *Level) Preload(relativePath string, check func(*Level) error) error {
	levelPath, err := l.ResolvePath(relativePath)
	if err != nil || levelPath == l.path || l.set != nil && l.set.mode == modeRestore {
		return err
	}
	linked, err := l.set.getLevel(levelPath, true)
	if err != nil || check == nil {
		return err
	}
	return check(linked)
}

// ListOpenPaths returns the sorted Path of each linked level that has been read so far.
func (l *Level) ListOpenPaths() []string {
	if l.set == nil {
		return nil
	}
	l.set.mutex.Lock()
	defer l.set.mutex.Unlock()
	return slices.Sorted(maps.Keys(l.set.levelsByPath))
}

func (s *levelSet) getLevel(levelPath string, isCheckOnly bool) (*Level, error) {
	if s == nil {
		return nil, fmt.Errorf("cannot read %.200q: %w", levelPath, errNoFiles)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, isRecorded := s.recordedByPath[levelPath]
	cache, skipsArt := s.levelsByPath, isCheckOnly && s.mode == modeWithoutArt && !isRecorded
	if skipsArt {
		cache = s.checkedByPath
	}
	if cached := cache[levelPath]; cached != nil {
		return cached, nil
	}
	if len(cache) >= MaxLinkedLevels {
		return nil, fmt.Errorf("cannot read %.200q: the limit is %d linked levels", levelPath, MaxLinkedLevels)
	}
	linked, err := s.readLevel(levelPath, skipsArt)
	if err != nil {
		return nil, err
	}
	linked.set, linked.path, cache[levelPath] = s, levelPath, linked
	return linked, nil
}

func (s *levelSet) readLevel(levelPath string, skipsArt bool) (*Level, error) {
	var text, dependencies []byte
	var err error
	mode := s.mode
	recorded, isRecorded := s.recordedByPath[levelPath]
	switch {
	case isRecorded:
		text, dependencies, err = recorded.Unpack()
	case mode == modeRestore && s.files == nil:
		err = errors.New("the recording does not hold it, since that run did not load it")
	case mode == modeRestore: // play that was taken over can go further than the recording
		mode = modeLoad
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %.200q: %w", levelPath, err)
	}
	if mode != modeRestore {
		text, err = newFileLoader(s.files).readFile(levelPath, MaxFileBytes)
		if err != nil {
			return nil, err
		}
	}
	var files Files
	if s.files != nil {
		files = subdirectoryFiles{s.files, path.Dir(levelPath)}
	}
	external, err := newResolver(mode, files, dependencies)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", levelPath, err)
	}
	if resolveMesh := external.resolveMesh; skipsArt {
		external.resolveMesh = func(entry *meshEntry) error {
			if entry.geometry == nil {
				return nil
			}
			return resolveMesh(entry)
		}
	}
	return parseLevel(s.namePrefix+levelPath, text, external)
}

// subdirectoryFiles is the Files of a scene file in another directory.
type subdirectoryFiles struct {
	files     Files
	directory string
}

func (f subdirectoryFiles) ReadFile(relativePath string, maxBytes int64) ([]byte, error) {
	return f.files.ReadFile(path.Join(f.directory, relativePath), maxBytes)
}

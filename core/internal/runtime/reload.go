package runtime

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/level"
)

// Editors save in many ways, some by replacing the file, so files are polled.
const reloadPollInterval = 100 * time.Millisecond

// Play runs the session's ticks in real time, until the session or the Core ends.
func (c *Core) Play(plan *Plan) error {
	ctx, cancel := context.WithCancel(c.Context)
	defer cancel()
	if plan.WatchedFile != "" {
		go c.reloadOnSave(ctx, plan.WatchedFile, plan.Setup.Level)
	}
	return c.Session.Run(ctx)
}

// fileVersion changes when a file is saved. It is the zero value for a missing file.
type fileVersion struct{ size, modificationTime int64 }

func readFileVersion(path string) fileVersion {
	info, err := os.Stat(path)
	if err != nil {
		return fileVersion{}
	}
	return fileVersion{info.Size(), info.ModTime().UnixNano()}
}

// watchedFiles holds the version of each file when a load read it. A running game adds the levels that it loads.
type watchedFiles struct {
	mutex          sync.Mutex
	versionsByPath map[string]fileVersion
}

func (f *watchedFiles) addFile(path string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if _, isWatched := f.versionsByPath[path]; !isWatched {
		f.versionsByPath[path] = readFileVersion(path)
	}
}

// readVersions returns the current version of each file, and whether any has changed.
func (f *watchedFiles) readVersions() (versions map[string]fileVersion, hasChanged bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	versions = make(map[string]fileVersion, len(f.versionsByPath))
	for path := range f.versionsByPath {
		versions[path] = readFileVersion(path)
	}
	return versions, !maps.Equal(versions, f.versionsByPath)
}

// reloadOnSave reloads the levels whenever a scene file, or a file that the last load tried to read, changes.
func (c *Core) reloadOnSave(ctx context.Context, sceneFile string, currentLevel *level.Level) {
	ticker := time.NewTicker(reloadPollInterval)
	defer ticker.Stop()
	// The zero version forces a first load, which lists the files and detects a save made during startup.
	watched := &watchedFiles{versionsByPath: map[string]fileVersion{sceneFile: {}}}
	var previousVersions map[string]fileVersion
	var linkedPaths []string
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		versions, hasChanged := watched.readVersions()
		// Waiting until the files stop changing avoids reporting a partial save as an error.
		isStable := maps.Equal(versions, previousVersions)
		previousVersions = versions
		if !isStable || !hasChanged && slices.Equal(linkedPaths, currentLevel.ListOpenPaths()) {
			continue
		}
		linkedPaths = currentLevel.ListOpenPaths()
		watched = &watchedFiles{versionsByPath: map[string]fileVersion{sceneFile: versions[sceneFile]}}
		savedLevel, err := source.ReadLevelObserved(sceneFile, watched.addFile)
		isSame := false
		if err == nil {
			isSame, err = compareLevels(currentLevel, savedLevel, linkedPaths)
		}
		if isSame {
			continue
		}
		if err == nil {
			err = c.Session.Reload(savedLevel)
		}
		if err != nil {
			c.Session.Notify("keeping the old scene: %v", err)
			continue
		}
		currentLevel = savedLevel
		c.Session.Notify("reloaded %s", sceneFile)
	}
}

// compareLevels opens each of linkedPaths in savedLevel. A deleted one is a change, since nothing may name it now.
func compareLevels(currentLevel, savedLevel *level.Level, linkedPaths []string) (isSame bool, err error) {
	isSame = savedLevel.Equal(currentLevel)
	for _, path := range linkedPaths {
		saved, err := savedLevel.Open(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		current, _ := currentLevel.Open(path) // It is cached.
		isSame = isSame && err == nil && saved.Equal(current)
	}
	return isSame, nil
}

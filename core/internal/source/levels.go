package source

import (
	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/level"
)

const demoSceneName = "the demo's scene"

// ReadLevel reads a scene file and the files that it names.
func ReadLevel(path string) (*level.Level, error) { return ReadLevelObserved(path, nil) }

// ReadLevelObserved is ReadLevel with a callback, which may be nil, for each file that the scene file names.
func ReadLevelObserved(path string, beforeRead func(path string)) (*level.Level, error) {
	contents, err := readAtMost(path, level.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	files := project.NewDiskFiles(path)
	files.BeforeRead = beforeRead
	return level.Load(path, contents, files)
}

// ReadLevelWithoutArt reads a scene file for simulation only; see level.LoadWithoutArt.
func ReadLevelWithoutArt(path string, recordedDependencies []byte, linked ...level.Recorded) (*level.Level, error) {
	contents, err := readAtMost(path, level.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	return level.LoadWithoutArt(path, contents, project.NewDiskFiles(path), recordedDependencies, linked...)
}

// LoadDemoLevel returns the level of DemoScene, or an empty level if there is none.
func (c Catalog) LoadDemoLevel() (*level.Level, error) {
	if c.DemoScene == nil {
		return level.Empty(), nil
	}
	return level.Load(demoSceneName, c.DemoScene, c.getEmbeddedFiles())
}

// FindArtFiles returns the files in which to look for the art of a recording's embedded level, or nil.
func (c Catalog) FindArtFiles(levelPath, recordingFile string) level.Files {
	if levelPath == "" {
		return c.getEmbeddedFiles()
	}
	sceneFile, isFound := findLevel(levelPath, recordingFile)
	if !isFound {
		return nil
	}
	return project.NewDiskFiles(sceneFile)
}

func (c Catalog) getEmbeddedFiles() level.Files {
	if c.Files == nil {
		return nil
	}
	return project.EmbeddedFiles{FS: c.Files}
}

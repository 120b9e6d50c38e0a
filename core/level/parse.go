package level

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// Files provides the files that a scene file names.
type Files interface {
	// ReadFile returns the file at a slash-separated path relative to the scene file's directory.
	// It returns an error for a file outside the project, or larger than maxBytes.
	ReadFile(path string, maxBytes int64) ([]byte, error)
}

// Parse reads a scene file that names no other file. An error starts with name, line, column and field.
func Parse(name string, contents []byte) (*Level, error) { return Load(name, contents, nil) }

// Load is Parse for a scene file that may name meshes, scripts and other levels.
func Load(name string, contents []byte, files Files) (*Level, error) {
	return loadFirstLevel(name, contents, nil, modeLoad, files, nil)
}

// LoadWithoutArt is Load for simulation only. It reads collision geometry and scripts from files, but takes the hash
// and bounds of art from a recording's dependencies where they name it. The result must not be drawn or recorded.
func LoadWithoutArt(name string, text []byte, files Files, dependencies []byte, linked ...Recorded) (*Level, error) {
	return loadFirstLevel(name, text, dependencies, modeWithoutArt, files, linked)
}

// Restore rebuilds a level from its Text and Dependencies, and likewise those linked to it. Art is read from artFiles,
// which may be nil; see MissingArt for art that is absent or has changed.
func Restore(name string, text, dependencies []byte, artFiles Files, linked ...Recorded) (*Level, error) {
	return loadFirstLevel(name, text, dependencies, modeRestore, artFiles, linked)
}

// resolver supplies what a scene file names, from files or from a recording.
type resolver struct {
	resolveMesh func(*meshEntry) error
	readScript  func(path string) ([]byte, error)
}

func newResolver(mode loadMode, files Files, dependencies []byte) (resolver, error) {
	recorded, err := decodeDependencies(dependencies)
	if err != nil {
		return resolver{}, err
	}
	loader := newFileLoader(files)
	switch mode {
	case modeWithoutArt:
		return resolver{func(entry *meshEntry) error {
			return loader.loadEntryWithoutArt(entry, recorded.meshesByReference[entry.reference])
		}, loader.readScript}, nil
	case modeRestore:
		return resolver{func(entry *meshEntry) error {
			return loader.restoreEntry(entry, recorded.meshesByReference[entry.reference])
		}, recorded.getScript}, nil
	}
	return resolver{loader.loadEntry, loader.readScript}, nil
}

// parser holds the state of one call to parseLevel.
type parser struct {
	level         *Level
	sceneFile     *sceneFile
	idsByName     map[string]scene.ID
	scriptsByPath map[string]*Script
	// defaultColliders has one element per object, which saves an allocation for each.
	defaultColliders []Collider
}

func parseLevel(name string, contents []byte, external resolver) (*Level, error) {
	if len(contents) > MaxFileBytes {
		return nil, fmt.Errorf("%s: size %d MB exceeds the limit of a scene file: at most %d MB",
			name, len(contents)>>20, MaxFileBytes>>20)
	}
	text, err := jsonfile.Open(name, contents)
	if err != nil {
		return nil, err
	}
	var source levelJSON
	err = text.Decode(&source)
	switch version := getOrDefault(source.Version, 0); {
	case version > Version: // this comes first, since it explains any unknown key
		return nil, text.Errorf("/sequaScene",
			"version %d needs a newer SEQUA; this one reads version %d", version, Version)
	case err != nil:
		return nil, err
	case version != Version:
		return nil, text.Errorf("/sequaScene", "is required, and must be %d", Version)
	case source.Objects == nil:
		return nil, text.Errorf("/objects", "is required")
	}
	p := parser{
		level:            &Level{Text: contents, Objects: make([]Object, len(source.Objects)), props: source.Props},
		sceneFile:        &sceneFile{name, contents},
		idsByName:        map[string]scene.ID{},
		scriptsByPath:    map[string]*Script{},
		defaultColliders: make([]Collider, len(source.Objects)),
	}
	if invalid := p.buildLevel(&source, external); invalid != nil {
		return nil, text.Errorf(invalid.pointer, "%w", invalid.cause)
	}
	return p.level, nil
}

// buildLevel validates all the text before it reads any mesh, so that a typo is reported quickly.
func (p *parser) buildLevel(source *levelJSON, external resolver) *fieldError {
	level := p.level
	for index := range source.Objects {
		if invalid := p.parseObject(index, &source.Objects[index]); invalid != nil {
			return invalid.addPrefix("/objects/%d", index)
		}
	}
	if invalid := p.parseCamera(&source.Camera); invalid != nil {
		return invalid.addPrefix("/camera")
	}
	level.Gravity = geom.VecOf(getOrDefault(source.Gravity, defaultGravity.Array()))
	if invalid := findFirstError(checkCoordinates("/gravity", level.Gravity), p.parseHUD(source.HUD)); invalid != nil {
		return invalid
	}
	if source.Script != nil {
		script, invalid := p.internScript(*source.Script, "")
		if invalid != nil {
			return invalid
		}
		level.Script = script
	}
	if invalid := level.resolveScripts(external.readScript); invalid != nil {
		return invalid
	}
	if invalid := level.resolveMeshes(external.resolveMesh); invalid != nil {
		return invalid
	}
	for index := range level.Objects {
		if invalid := level.Objects[index].checkScaledExtent(); invalid != nil {
			return invalid.addPrefix("/objects/%d", index)
		}
	}
	if invalid := p.parseBodiesAndJoints(source.Joints); invalid != nil {
		return invalid
	}
	return level.replaceMissingArt()
}

func (p *parser) findObject(pointer, name string) (scene.ID, *fieldError) {
	id, exists := p.idsByName[name]
	if !exists {
		suggestion := jsonfile.Suggest(name, slices.Sorted(maps.Keys(p.idsByName)))
		return 0, newFieldError(pointer, "no object is named %.40q; %s", name, suggestion)
	}
	return id, nil
}

package godot

import (
	"bytes"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/sequa-engine/sequa/internal/process"
)

const importTimeout = 30 * time.Minute

// importedExtensions are those of the files that a stock Godot always imports.
var importedExtensions = strings.Fields(".png .jpg .jpeg .webp .svg .bmp .tga .hdr .exr " +
	".glb .gltf .obj .dae .ttf .otf .woff .woff2 .wav .ogg .mp3")

var (
	md5Pattern       = regexp.MustCompile(`\b[0-9a-f]{32}\b`)
	classNamePattern = regexp.MustCompile(`(?m)^(?:@\w+[ \t]+)*class_name[ \t]+(\w+)`)
	artifactPattern  = regexp.MustCompile(`"res://(\.godot/imported/[^"/]+)"`)
	// notImportedPattern matches the .import file of a source that Godot does not import again.
	notImportedPattern = regexp.MustCompile(`(?m)^(importer="(keep|skip)"|valid=false)`)
)

// importIfStale runs Godot's importer if the project has changed since its last import. Outside its editor,
// Godot would use the stale artifacts without notice.
func importIfStale(executable, projectDirectory string) error {
	// Shards of one check start together, and none may read an artifact while another writes it.
	lock := flock.New(filepath.Join(projectDirectory, "project.godot"), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	report, err := scanProject(os.DirFS(projectDirectory))
	staleFiles := slices.Concat(report.staleSources, report.unindexedFiles)
	if err != nil || len(staleFiles) == 0 {
		return err
	}
	fmt.Fprintf(os.Stderr, "importing the Godot project %s, since %s is new or changed\n",
		projectDirectory, staleFiles[0])
	// Godot compares modification times in whole seconds, and always notices a missing artifact.
	for _, artifact := range report.staleArtifacts {
		if err := os.Remove(filepath.Join(projectDirectory, artifact)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot import the project %s: %w", projectDirectory, err)
		}
	}
	var output process.Tail
	command := exec.Command(executable, "--headless", "--no-header", "--import", "--path", projectDirectory)
	command.Stdout, command.Stderr = &output, &output
	importer, err := process.Start(command, process.KillOnParentExit)
	if err != nil {
		return err
	}
	// The exit code is ignored: Godot 4.6 crashes as it exits from the first import of any project with an extension.
	_ = importer.Stop(importTimeout)
	report, err = scanProject(os.DirFS(projectDirectory))
	if len(report.staleSources) > 0 {
		return fmt.Errorf("the import of the Godot project %s left out %s: %s",
			projectDirectory, report.staleSources[0], &output)
	}
	return err
}

// importReport compares a project with the records that Godot keeps in its .godot directory.
type importReport struct {
	staleSources   []string // new or changed since their import
	unindexedFiles []string // import settings and global classes that Godot's caches lack
	staleArtifacts []string

	project        fs.FS
	classCache     []byte
	settingsHashes map[string]bool // the MD5 of each .import file that the editor has seen
}

func scanProject(project fs.FS) (*importReport, error) {
	report := &importReport{project: project, settingsHashes: map[string]bool{}}
	report.classCache, _ = fs.ReadFile(project, ".godot/global_script_class_cache.cfg") // absent before an import
	cachePaths, _ := fs.Glob(project, ".godot/editor/filesystem_cache*")                // the pattern is valid
	for _, cachePath := range cachePaths {
		cache, err := fs.ReadFile(project, cachePath)
		if err != nil {
			return report, err
		}
		for _, hash := range md5Pattern.FindAll(cache, -1) {
			report.settingsHashes[string(hash)] = true
		}
	}
	return report, report.scanDirectory(".", nil)
}

func (r *importReport) hasFile(elements ...string) bool {
	_, err := fs.Stat(r.project, path.Join(elements...))
	return err == nil
}

// scanDirectory follows symbolic links, as Godot does. The list of ancestors ends a cycle.
func (r *importReport) scanDirectory(directory string, ancestors []fs.FileInfo) error {
	entries, err := fs.ReadDir(r.project, directory)
	if errors.Is(err, fs.ErrPermission) { // Godot cannot read it either
		return nil
	}
	for _, entry := range entries {
		entryPath := path.Join(directory, entry.Name())
		info, statErr := fs.Stat(r.project, entryPath)
		switch {
		case err != nil:
			return err
		case statErr != nil || strings.HasPrefix(entry.Name(), "."):
		case info.Mode().IsRegular():
			err = r.scanFile(entryPath)
		case !info.IsDir() || r.hasFile(entryPath, ".gdignore") || r.hasFile(entryPath, "project.godot"):
		case !slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }):
			err = r.scanDirectory(entryPath, append(ancestors, info))
		}
	}
	return err
}

func (r *importReport) scanFile(filePath string) error {
	switch extension := strings.ToLower(path.Ext(filePath)); {
	case r.hasFile(filePath + ".import"):
		return r.scanImportedSource(filePath)
	case slices.Contains(importedExtensions, extension):
		r.staleSources = append(r.staleSources, filePath)
	case extension == ".gd" && !strings.HasPrefix(filePath, "addons/sequa/"): // the addon loads its classes by path
		script, err := fs.ReadFile(r.project, filePath)
		match := classNamePattern.FindSubmatch(script)
		isAbsent := func(value string) bool { return !bytes.Contains(r.classCache, []byte(`"`+value+`"`)) }
		if match != nil && (isAbsent(string(match[1])) || isAbsent("res://"+filePath)) {
			r.unindexedFiles = append(r.unindexedFiles, filePath)
		}
		return err
	}
	return nil
}

func (r *importReport) scanImportedSource(sourcePath string) error {
	settings, err := fs.ReadFile(r.project, sourcePath+".import")
	if err != nil || notImportedPattern.Match(settings) {
		return err
	}
	source, err := fs.ReadFile(r.project, sourcePath)
	if err != nil {
		return err
	}
	recordPath := fmt.Sprintf(".godot/imported/%s-%s.md5", path.Base(sourcePath), hashMD5([]byte("res://"+sourcePath)))
	record, _ := fs.ReadFile(r.project, recordPath) // absent before an import
	isStale := !bytes.Contains(record, fmt.Appendf(nil, `source_md5="%s"`, hashMD5(source)))
	var artifacts []string
	for _, match := range artifactPattern.FindAllSubmatch(settings, -1) {
		artifacts = append(artifacts, string(match[1]))
		isStale = isStale || !r.hasFile(string(match[1]))
	}
	switch {
	case isStale:
		r.staleSources = append(r.staleSources, sourcePath)
	case len(r.settingsHashes) > 0 && !r.settingsHashes[hashMD5(settings)]:
		r.unindexedFiles = append(r.unindexedFiles, sourcePath+".import")
	default:
		return nil
	}
	r.staleArtifacts = append(r.staleArtifacts, artifacts...)
	return nil
}

func hashMD5(contents []byte) string {
	sum := md5.Sum(contents)
	return hex.EncodeToString(sum[:])
}

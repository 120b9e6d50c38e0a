package check

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/internal/golden"
	"github.com/sequa-engine/sequa/internal/adapters"
)

// adapterTraits is what check knows about how an adapter draws.
type adapterTraits struct {
	isExact        bool // it gives the same pixels on every computer, so no difference is forgiven
	isReproducible bool // it runs none of a user's code, so an update need not draw a frame twice
	isConcurrent   bool // it is cheap to start and shares no files, so several can run at once
}

var traitsByAdapter = map[string]adapterTraits{
	adapters.Debug:    {isReproducible: true},
	adapters.Software: {isExact: true, isReproducible: true, isConcurrent: true},
}

const godotProjectFile = "project.godot"

var variantNameSyntax = regexp.MustCompile(`-\d+x\d+(-[0-9a-f]{8})?$`)

// chooseAdapter returns the adapter whose images goldenRoot has at the size of launch, or else the software adapter.
// Images for the same options come first; among those, debug's and then software's.
func chooseAdapter(goldenRoot string, launch adapters.Launch) string {
	candidates, hasDebugImages := []string{adapters.Debug, adapters.Software}, false
	entries, _ := os.ReadDir(goldenRoot) // a new directory has no images
	for _, entry := range entries {
		suffix := variantNameSyntax.FindString(entry.Name())
		name := strings.TrimSuffix(entry.Name(), suffix)
		if strings.HasPrefix(suffix+"-", fmt.Sprintf("-%dx%d-", launch.Width, launch.Height)) &&
			adapters.CheckName(name) == nil {
			candidates, hasDebugImages = append(candidates, name), hasDebugImages || name == adapters.Debug
		}
	}
	for _, launch.Adapter = range candidates {
		if isExistingPath(findVariantDirectory(goldenRoot, launch)) {
			return launch.Adapter
		}
	}
	if hasDebugImages {
		return adapters.Debug
	}
	return adapters.Software
}

// findVariantDirectory returns the subdirectory of goldenRoot for an adapter, size and options.
func findVariantDirectory(goldenRoot string, launch adapters.Launch) string {
	var paths []string
	for _, options := range listEquivalentOptions(goldenRoot, launch) {
		name := fmt.Sprintf("%s-%dx%d", filepath.Base(launch.Adapter), launch.Width, launch.Height)
		_ = options.Canonicalize() // the command line has checked that it is JSON
		if string(options) != "{}" {
			name += fmt.Sprintf("-%08x", uint32(xxh3.Hash(options)))
		}
		paths = append(paths, filepath.Join(goldenRoot, name))
	}
	return paths[max(slices.IndexFunc(paths, isExistingPath), 0)]
}

func isExistingPath(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// listEquivalentOptions returns the adapter options with each spelling of their "project" path by which images may
// have been stored. The first is the canonical one, for a new directory.
func listEquivalentOptions(goldenRoot string, launch adapters.Launch) []jsontext.Value {
	original := jsontext.Value(cmp.Or(launch.AdapterOptions, "{}"))
	var members map[string]jsontext.Value
	var spelling string
	if json.Unmarshal(original, &members) != nil || json.Unmarshal(members["project"], &spelling) != nil ||
		spelling == "" {
		return []jsontext.Value{original}
	}
	project, projectErr := golden.ResolvePath(strings.TrimSuffix(spelling, godotProjectFile))
	root, rootErr := golden.ResolvePath(goldenRoot)
	workingDirectory, workingErr := golden.ResolvePath(".")
	if projectErr != nil || rootErr != nil || workingErr != nil {
		return []jsontext.Value{original}
	}
	// The base of the canonical path does not change with the working directory or the location of the checkout.
	base := cmp.Or(findAncestorWith(project, ".git"), root)
	if relative, err := filepath.Rel(project, root); err == nil && filepath.IsLocal(relative) {
		base = project
	}
	var options []jsontext.Value
	paths := []string{makeRelative(base, project), spelling, makeRelative(workingDirectory, project), project}
	for _, path := range paths {
		members["project"], _ = jsontext.AppendQuote(nil, path) // invalid UTF-8 is replaced
		encoded, _ := json.Marshal(members)                     // every member is valid JSON
		options = append(options, encoded)
	}
	return options
}

func makeRelative(base, path string) string {
	if relative, err := filepath.Rel(base, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// findAncestorWith returns the nearest of directory and its ancestors that has an entry of that name, or "".
func findAncestorWith(directory, name string) string {
	for !isExistingPath(filepath.Join(directory, name)) {
		parent := filepath.Dir(directory)
		if parent == directory {
			return ""
		}
		directory = parent
	}
	return directory
}

// hideFromGodot writes .gdignore files, so that Godot neither imports nor exports the golden images.
func hideFromGodot(variantDirectory string, launch adapters.Launch) error {
	root, err := golden.ResolvePath(filepath.Dir(variantDirectory))
	if err != nil {
		return err
	}
	if launch.Adapter != adapters.Godot && findAncestorWith(root, godotProjectFile) == "" {
		return nil
	}
	if err := os.MkdirAll(variantDirectory, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(root)
	if err != nil {
		return err
	}
	directories := []string{variantDirectory}
	isUserFile := func(entry os.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), ".") && !variantNameSyntax.MatchString(entry.Name())
	}
	if !slices.ContainsFunc(entries, isUserFile) { // --golden may name a directory that has the game's own assets
		directories = append(directories, root)
	}
	for _, directory := range directories {
		if path := filepath.Join(directory, ".gdignore"); !isExistingPath(path) {
			if err := os.WriteFile(path, nil, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// listOtherVariants returns the other variants that have images of the recording whose directory is given.
func listOtherVariants(directory golden.Directory) (names []string) {
	root := filepath.Dir(filepath.Dir(directory.Path))
	entries, _ := os.ReadDir(root) // with no root there are no variants
	for _, entry := range entries {
		other := golden.Directory{Path: filepath.Join(root, entry.Name(), filepath.Base(directory.Path))}
		if ticks, _ := other.ListTicks(); len(ticks) > 0 {
			names = append(names, entry.Name())
		}
	}
	return names
}

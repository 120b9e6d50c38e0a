// Package adapters resolves adapter names and describes a renderer launch, for the Core and the renderer.
package adapters

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The names of the built-in adapters.
const (
	Debug    = "debug"
	Godot    = "godot"
	Software = "software"
)

var builtInNames = []string{Debug, Godot, Software}

// Location is a built-in adapter's name, or else a library's path.
type Location struct{ BuiltIn, Library string }

func formatLibraryName(name string) string {
	if runtime.GOOS == "windows" {
		return "sequa_" + name + "_adapter.dll"
	}
	return "libsequa_" + name + "_adapter.so"
}

// Resolve returns the location for an adapter name or a library path. Named libraries are in directory.
func Resolve(adapter, directory string) (Location, error) {
	for _, name := range builtInNames {
		// Two Go runtimes cannot share a process, so a built-in adapter's library resolves to that adapter.
		if adapter == name || filepath.Base(adapter) == formatLibraryName(name) {
			return Location{BuiltIn: name}, nil
		}
	}
	if CheckName(adapter) != nil {
		path, err := filepath.Abs(adapter)
		return Location{Library: path}, err
	}
	path := filepath.Join(directory, formatLibraryName(adapter))
	if _, err := os.Stat(path); err != nil {
		return Location{}, fmt.Errorf("there is no adapter %q: it is not built in (%s), and %s does not exist",
			adapter, strings.Join(slices.Sorted(slices.Values(builtInNames)), ", "), path)
	}
	return Location{Library: path}, nil
}

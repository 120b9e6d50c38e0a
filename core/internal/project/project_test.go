package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// createFiles writes each file with its own path as its contents, and returns their common directory.
func createFiles(t *testing.T, paths ...string) string {
	directory := t.TempDir()
	for _, path := range paths {
		testkit.Check(os.MkdirAll(filepath.Join(directory, filepath.Dir(path)), 0o755))
		testkit.Check(os.WriteFile(filepath.Join(directory, path), []byte(path), 0o644))
	}
	return directory
}

// expectResults checks that the contents or the error of each path contains the expected text.
func expectResults(t *testing.T, files level.Files, expectedByPath map[string]string) {
	t.Helper()
	for path, expected := range expectedByPath {
		contents, err := files.ReadFile(path, 30)
		actual := "contents " + string(contents)
		if err != nil {
			actual = err.Error()
		}
		if !strings.Contains(actual, expected) {
			t.Errorf("ReadFile(%q) = %s, expected %s", path, actual, expected)
		}
	}
}

func TestDiskFilesStayInsideTheProject(t *testing.T) {
	for _, marker := range []string{".git", "go.mod", "project.godot"} {
		const longName = "a-file-that-exceeds-the-size-limit"
		directory := createFiles(t, "outside.glb", "game/"+marker, "game/models/a.glb", "game/levels/"+longName)
		levels := filepath.Join(directory, "game/levels")
		testkit.Check(os.Symlink("../models/a.glb", filepath.Join(levels, "inner.glb")))
		testkit.Check(os.Symlink("../../outside.glb", filepath.Join(levels, "outer.glb")))
		testkit.Check(os.Symlink(directory, filepath.Join(levels, "parent")))
		expectResults(t, project.NewDiskFiles(filepath.Join(levels, "level.json")), map[string]string{
			"../models/a.glb":          "contents game/models/a.glb",
			"inner.glb":                "contents game/models/a.glb",
			"../../outside.glb":        "is outside the project",
			directory + "/outside.glb": "is outside the project",
			"outer.glb":                `through a symbolic link, "outer.glb" is outside the project`,
			"parent/outside.glb":       "is outside the project",
			"absent.glb":               `cannot read "absent.glb": no such file`,
			"../models":                "not a regular file",
			longName:                   "its size is 46 bytes",
		})
	}
}

func TestSceneDirectoryIsTheRootWithoutAMarker(t *testing.T) {
	directory := createFiles(t, "a.glb", "levels/b.glb")
	expectResults(t, project.NewDiskFiles(filepath.Join(directory, "levels/level.json")), map[string]string{
		"b.glb": "contents levels/b.glb", "../a.glb": "is outside the project",
	})
}

func TestEmbeddedFilesStayInsideTheFileSystem(t *testing.T) {
	files := project.EmbeddedFiles{FS: fstest.MapFS{"models/a.glb": {Data: []byte("a")}}}
	expectResults(t, files, map[string]string{
		"models/a.glb": "contents a", "../a.glb": "is outside the project", "b.glb": `cannot read "b.glb"`,
	})
}

package source

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

// enterFileTree creates empty files in a temporary directory, and makes it the working directory.
func enterFileTree(t *testing.T, paths ...string) {
	t.Chdir(t.TempDir())
	for _, path := range paths {
		testkit.Check(os.MkdirAll(filepath.Dir(path), 0o755))
		testkit.Check(os.WriteFile(path, nil, 0o644))
	}
}

func TestLevelPathResolvesToTheRecordedSceneFile(t *testing.T) {
	enterFileTree(t, "repo/.git", "repo/game/go.mod", "repo/godot/project.godot",
		"repo/level.json", "repo/recordings/level.json",
		"repo/game/level.json", "repo/game/recordings/level.json", "repo/godot/levels/level.json",
		"loose/level.json")
	for _, testCase := range []struct{ sceneFile, recordingDirectory, expectedPath string }{
		{"repo/level.json", "repo/recordings", "level.json"},
		{"repo/game/level.json", "repo/game/recordings", "level.json"},
		{"repo/game/level.json", "repo/recordings", "game/level.json"},
		{"repo/level.json", "repo/game/recordings", "../level.json"},
		{"repo/godot/levels/level.json", "repo/godot/not-created-yet", "levels/level.json"},
		{"repo/godot/levels/level.json", "repo/game/recordings", "../godot/levels/level.json"},
		{"loose/level.json", "loose", "level.json"},
		{"loose/level.json", "elsewhere", "loose/level.json"},
	} {
		levelPath := LevelPath(testCase.sceneFile, testCase.recordingDirectory)
		found, _ := findLevel(levelPath, filepath.Join(testCase.recordingDirectory, "run.sequa"))
		if levelPath != testCase.expectedPath || found != testCase.sceneFile {
			t.Errorf("level path = %q and resolves to %q, expected %+v", levelPath, found, testCase)
		}
	}
}

func TestFindLevelSearchesOnlyTheProjects(t *testing.T) {
	enterFileTree(t, "work/.git", "repo/.git", "repo/godot/project.godot", "repo/godot/a.json",
		"repo/godot/recordings/adjacent.json", "outside.json")
	directory := testkit.Must(filepath.EvalSymlinks(testkit.Must(os.Getwd())))
	testkit.Check(os.Symlink("../outside.json", "repo/link.json"))
	t.Chdir("work")
	for levelPath, expected := range map[string]string{
		"godot/a.json":              directory + "/repo/godot/a.json", // relative to the repository, as format 1 has it
		"adjacent.json":             directory + "/repo/godot/recordings/adjacent.json",
		"../../outside.json":        "",
		"../outside.json":           "",
		directory + "/outside.json": "",
		"link.json":                 "",
	} {
		if found, _ := findLevel(levelPath, "../repo/godot/recordings/run.sequa"); found != expected {
			t.Errorf("findLevel(%q) = %q, expected %q", levelPath, found, expected)
		}
	}
}

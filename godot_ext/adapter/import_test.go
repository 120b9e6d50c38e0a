package godot

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
)

func TestAProjectIsStaleWhenGodotsRecordsDoNotMatchIt(t *testing.T) {
	const settings = `path="res://.godot/imported/a.ctex"`
	recordPath := ".godot/imported/a.png-" + hashMD5([]byte("res://art/a.png")) + ".md5"
	for name, testCase := range map[string]struct {
		path, contents string // empty contents remove the file
		expected       []string
	}{
		"nothing changed":    {"notes.txt", "text", nil},
		"changed source":     {"art/a.png", "other pixels", []string{"art/a.png"}},
		"missing artifact":   {".godot/imported/a.ctex", "", []string{"art/a.png"}},
		"missing record":     {recordPath, "", []string{"art/a.png"}},
		"changed settings":   {"art/a.png.import", settings + "\nmipmaps=true", []string{"art/a.png.import"}},
		"import disabled":    {"art/a.png.import", `importer="keep"`, nil},
		"new source":         {"B.GLB", "model", []string{"B.GLB"}},
		"ignored directory":  {"golden/000001.png", "pixels", nil},
		"hidden directory":   {".git/a.png", "pixels", nil},
		"new global class":   {"door.gd", "@tool class_name Door", []string{"door.gd"}},
		"moved global class": {"actors/coin.gd", "class_name Coin", []string{"actors/coin.gd"}},
	} {
		project := fstest.MapFS{}
		for path, contents := range map[string]string{
			"art/a.png": "pixels", "art/a.png.import": settings, ".godot/imported/a.ctex": "artifact",
			"coin.gd": "extends Node\nclass_name Coin", "golden/.gdignore": "",
			recordPath:                             fmt.Sprintf(`source_md5="%s"`, hashMD5([]byte("pixels"))),
			".godot/editor/filesystem_cache10":     "a.png::<>" + hashMD5([]byte(settings)) + "<>",
			".godot/global_script_class_cache.cfg": `list=[{"class": &"Coin", "path": "res://coin.gd"}]`,
		} {
			project[path] = &fstest.MapFile{Data: []byte(contents)}
		}
		project[testCase.path] = &fstest.MapFile{Data: []byte(testCase.contents)}
		if testCase.contents == "" {
			delete(project, testCase.path)
		}
		report, err := scanProject(project)
		actual := slices.Concat(report.staleSources, report.unindexedFiles)
		if err != nil || !slices.Equal(actual, testCase.expected) {
			t.Errorf("%s: stale files = %v and error = %v, expected %v", name, actual, err, testCase.expected)
		}
	}
}

package tests

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

const handwrittenScene = "// A comment.\n{\"objects\": [], \"sequaScene\": 1,}"

// readDirectory returns the contents of each file in the user's directory, by name.
func (u *user) readDirectory(directory string) map[string]string {
	files := map[string]string{}
	for _, entry := range Must(os.ReadDir(u.resolvePath(directory))) {
		files[entry.Name()] = string(u.readFile(filepath.Join(directory, entry.Name())))
	}
	return files
}

func TestFailedExportChangesNoFile(t *testing.T) {
	u := newExportUser(t)
	output := u.resolvePath(u.writeFile("out/level.json", handwrittenScene))
	packageFile := u.resolvePath(u.writeFile("out/package.json", `{"name": "game", "config": {"sequaScene": 1}}`))
	readOnlyFile := u.resolvePath("out/locked.json")
	u.exportLevel("art.tscn", readOnlyFile).expectExit(0)
	Check(os.Chmod(readOnlyFile, 0o444))
	u.writeFile("out/taken.glb", "a model")
	u.writeFile("out/taken.export.glb", "another model")
	expected := u.readDirectory("out")

	u.exportLevel("misfits.tscn", output, "--strict").expectExit(1, "(1): Empty", "nothing is written")
	u.exportLevel("absent.tscn", output).expectExit(1, "absent.tscn: it is not a scene")
	u.exportLevel("game.tscn", u.resolvePath("out/absent/level.json")).expectExit(1, "cannot write")
	u.exportLevel("game.tscn", "game.tscn").expectExit(1, "must be a .json file")
	u.exportLevel("game.tscn").expectExit(2, "usage:")
	u.exportLevel("misfits.tscn", packageFile).expectExit(1, "package.json exists and is not a scene file")
	u.exportLevel("misfits.tscn", readOnlyFile).expectExit(1, "cannot write "+readOnlyFile)
	u.exportLevel("misfits.tscn", u.resolvePath("out/taken.json")).expectExit(1, "taken.glb", "not from an export")
	actual := u.readDirectory("out")
	if !maps.Equal(actual, expected) {
		t.Errorf("files = %.40q, expected %.40q", actual, expected)
	}
}

func TestExportReplacesSceneFileButNoForeignModel(t *testing.T) {
	u := newExportUser(t)
	output := u.resolvePath(u.writeFile("out/level.json", handwrittenScene))
	Check(os.Chmod(output, 0o640))
	u.writeFile("out/level.glb", "a model")
	u.exportLevel("art.tscn", output).expectExit(0)
	u.exportLevel("misfits.tscn", output).expectExit(0)

	files := u.readDirectory("out")
	if len(files) != 3 || files["level.glb"] != "a model" || !strings.Contains(files["level.export.glb"], `"Pipe"`) {
		t.Errorf("files = %.40q, expected level.glb unchanged and the second export in level.export.glb", files)
	}
	mesh := u.readExportedLevel("out/level.json").findObject("Pipe")["mesh"]
	mode := Must(os.Stat(output)).Mode().Perm()
	if mesh != "level.export.glb#Pipe" || mode != 0o640 {
		t.Errorf("mesh = %v and mode = %o, expected level.export.glb#Pipe and 640", mesh, mode)
	}
}

const externalMaterialScene = `[gd_scene format=3]
[ext_resource type="Material" path="res://paint.tres" id="paint"]
[node name="Wall" type="CSGBox3D"]
material = ExtResource("paint")
`

func TestExportFailsOnLoadErrors(t *testing.T) {
	u := newExportUser(t)
	output := u.resolvePath("level.json")
	Check(os.Remove(u.resolvePath("project/arch.tscn")))
	u.exportLevel("shapes.tscn", output).expectExit(1, "res://arch.tscn does not exist, and res://shapes.tscn uses it")
	u.writeFile("project/wall.tscn", externalMaterialScene)
	u.exportLevel("wall.tscn", output).expectExit(1, "res://paint.tres does not exist")
	u.writeFile("project/paint.tres", "[gd_resource corrupt")
	u.exportLevel("wall.tscn", output).expectExit(1, "wall.tscn did not load", "paint.tres")
	u.writeFile("project/build_steps.gd", "@tool\nextends Node3D\nfunc _ready():\n\tget_node(\"Absent\").free()\n")
	u.exportLevel("generated.tscn", output).expectExit(1, "generated.tscn did not load", "build_steps.gd:4")
	if u.fileSize("level.json") > 0 {
		t.Error("level.json exists, expected no output")
	}
}

func TestExportImportsProjectAndEmbedsTextureFile(t *testing.T) {
	u := newUser(t)
	u.copyProject("tests/testdata/godot_export")
	u.writeFile("project/wall.tscn", externalMaterialScene)
	u.writeFile("project/paint.tres", `[gd_resource type="StandardMaterial3D" format=3]
[ext_resource type="Texture2D" path="res://paint.png" id="texture"]
[resource]
albedo_texture = ExtResource("texture")
`)
	pixels := image.NewGray(image.Rect(0, 0, 4, 4))
	pixels.SetGray(1, 2, color.Gray{Y: 200})
	var texture bytes.Buffer
	Check(png.Encode(&texture, pixels))
	u.writeFile("project/paint.png", texture.String())

	u.exportLevel("wall.tscn", "level.json", "--strict").expectExit(0, "importing the project", "1 exported")
	if !bytes.Contains(u.readFile("project/level.glb"), texture.Bytes()) {
		t.Error("level.glb lacks the bytes of paint.png, expected them embedded")
	}
	output := u.exportLevel("wall.tscn", "level.json").expectExit(0)
	if strings.Contains(output, "importing") {
		t.Errorf("output of the second export = %q, expected no import", output)
	}
}

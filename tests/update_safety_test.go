package tests

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// expectArchivedImages checks that the archive named in output holds each image of images, a result of readTree.
func expectArchivedImages(t *testing.T, output string, images map[string]string) {
	t.Helper()
	_, archivePath, _ := strings.Cut(output, "the old images are kept in ")
	archivePath, _, _ = strings.Cut(archivePath, "\n")
	archive := Must(zip.OpenReader(archivePath))
	defer func() { Check(archive.Close()) }()
	for path, expected := range images {
		actual, err := fs.ReadFile(archive, filepath.Base(path))
		if filepath.Ext(path) != ".json" && string(actual) != expected {
			t.Errorf("archived %s has %d bytes (error %v), expected %d", path, len(actual), err, len(expected))
		}
	}
}

func TestUpdateWithoutEveryKeepsTheStoredInterval(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand(checkRink + "--update --every 20").expectExit(0)
	images := u.readTree("golden")
	u.startCommand(checkRink+"--update").expectExit(0, "0 written")
	u.expectUnchangedTree("golden", images)
	u.startCommand(checkRink+"--update --every 120").expectExit(0, "the old images are kept in")
}

func TestUpdateRefusesFirstFormatImagesOfAnotherRecordingAndKeepsReplacedOnes(t *testing.T) {
	u := newUser(t)
	Check(os.CopyFS(u.dir, os.DirFS(root+"/tests/testdata/golden1")))
	images := u.readTree("golden")
	u.writeFile("other/.keep", "")
	u.startCommand("sequa-core capture level.json --ticks 5 -o null --record other/run.sequa" + small).expectExit(0)
	u.startCommand("sequa-core check other --golden golden --update"+small).expectExit(1, "another recording's")
	u.expectUnchangedTree("golden", images)

	u.replaceInFile("level.json", "#e5484d", "#0000ff")
	u.startCommand("sequa-core verify run.sequa --update").expectExit(0)
	output := u.startCommand("sequa-core check run.sequa --golden golden --update" + small).expectExit(0)
	expectArchivedImages(t, output, images)
}

func TestARecordingThatLeavesALinkedDirectoryFailsAndItsImagesAreKept(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.writeFile("other/.keep", "")
	Check(os.Symlink("../other", u.resolvePath("runs/link")))
	u.startRinkRecording("", "other/short.sequa", 5).expectExit(0)
	u.startCommand(checkRink + "--update").expectExit(0)
	imageDirectory := filepath.Base(filepath.Dir(Must(filepath.Glob(u.resolvePath("golden/*/short")))[0]))
	images := u.readTree("golden/" + imageDirectory + "/short")
	Check(os.Remove(u.resolvePath("other/short.sequa")))
	u.startCommand(checkRink).expectExit(1, "short.sequa no longer exists")
	expectArchivedImages(t, u.startCommand(checkRink+"--update").expectExit(0), images)
}

func TestExpectWritesNoRecordingIfOneIsReadOnly(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.writeFile("runs/z.sequa", string(u.readFile(rinkRecording)))
	Check(os.Chmod(u.resolvePath("runs/z.sequa"), 0o444))
	original := u.readTree("runs")
	u.startCommand("rink expect runs goal").expectExit(1, "z.sequa", "read-only")
	u.expectUnchangedTree("runs", original)
}

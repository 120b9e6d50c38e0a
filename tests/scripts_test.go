package tests

import (
	"os"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// newVaultUser returns a user in the directory of the scripted example, in a copy of its project.
func newVaultUser(t *testing.T) *user {
	u := newUser(t)
	u.writeFile("go.mod", "")
	u.dir = u.resolvePath("examples/vault")
	Check(os.CopyFS(u.dir, os.DirFS(root+"/examples/vault")))
	return u
}

func TestScriptedExampleVerifiesUntilAScriptChanges(t *testing.T) {
	u := newVaultUser(t)
	u.startCommand("sequa-core verify recordings").expectExit(0, "420 ticks")
	u.startCommand("sequa-core verify --self-test level.json --inputs win.inputs.jsonl").expectExit(0)
	u.replaceInFile("level.star", "POINTS_PER_SECOND = 10", "POINTS_PER_SECOND = 11")
	u.startCommand("sequa-core verify recordings").expectExit(1, "score")
	Check(os.Remove(u.resolvePath("door.star")))
	u.startCommand("sequa-core verify recordings --level embedded").expectExit(0)
}

func TestScriptErrorEndsTheRunWithARecordingThatReproducesIt(t *testing.T) {
	u := newUser(t)
	u.writeFile("a.star", "def step(self, world):\n    world.set_variable(\"a\", 1 // (5 - world.tick()))\n")
	u.writeFile("level.json", `{"sequaScene": 1, "script": "a.star", "objects": []}`)
	const message = "tick 5: a.star:2:31: in step of the level: floored division by zero"
	u.startCommand("sequa-core run level.json --listen 127.0.0.1:0 --record run.sequa").expectExit(1, message)
	Check(os.Remove(u.resolvePath("a.star")))
	u.startCommand("sequa-core verify run.sequa --level embedded").expectExit(1, message)
}

func TestReloadDetectsASavedScriptAndKeepsTheOldOneOnError(t *testing.T) {
	u := newVaultUser(t)
	core := u.startCore("--reload level.json")
	u.replaceInFile("door.star", "world.destroy", "wrld.destroy")
	WaitUntil(t, "the error is reported", func() bool { return strings.Contains(core.readOutput(), "door.star:19:9") })
	u.replaceInFile("door.star", "wrld.destroy(self)", "pass")
	WaitUntil(t, "the level reloads", func() bool { return strings.Contains(core.readOutput(), "reloaded level.json") })
	DialStudio(t, core.url).Request("core/stop")
	core.expectExit(0)
}

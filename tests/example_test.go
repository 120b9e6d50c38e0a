package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

func TestTheExampleGameHasEveryCommandInItsOwnProgram(t *testing.T) {
	u := newUser(t)
	runGo(t, "build", "-o", filepath.Join(bin, "sumo"), "./examples/sumo")
	const small = " --width 160 --height 90"

	u.startCommand("sumo capture demo --record run.sequa --output last.png" + small).expectExit(0)
	if ring := rgbAt(u.readImage("last.png"), 45, 65); !isWithinTolerance(20, ring, [3]int{0xf2, 0xdf, 0xb4}) {
		t.Errorf("the ring is drawn as %v, expected about #f2dfb4", ring)
	}
	u.startCommand("sumo expect run.sequa", "won by 600", "never lost").expectExit(0)
	u.startCommand("sumo verify run.sequa", root+"/examples/sumo/recordings").
		expectExit(0, "today's demo level", "win.sequa")
	u.startCommand("sequa-core verify run.sequa").expectExit(1, `the game "sumo"`)

	const check = "sumo check run.sequa --golden golden --every 300" + small
	u.startCommand(check + " --update").expectExit(0)
	u.startCommand(check).expectExit(0)

	level := string(Must(os.ReadFile(root + "/examples/sumo/level.json")))
	u.writeFile("blue.json", strings.Replace(level, "#f2dfb4", "#0000ff", 1))
	u.startCommand(check + " --level blue.json").expectExit(1)
	u.writeFile("weak.json", strings.Replace(level, `"push": 14`, `"push": 0`, 1))
	u.startCommand("sumo verify run.sequa --level weak.json").expectExit(1, `expected "never lost"`)
}

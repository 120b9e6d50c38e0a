package tests

import (
	"strings"
	"testing"
)

func TestExpectRefusesWhatCouldNeverFailInTheBuiltInGame(t *testing.T) {
	u := newUser(t)
	u.recordDemo()
	original := u.readTree("runs")
	for expression, advice := range map[string]string{
		"never dead":            `did you mean "died"`,
		"never died:player":     `write "died" with no object`,
		"never died:sweper":     `did you mean "sweeper"`,
		"never pickup:gem-*":    `no object "gem-*"`,
		"never died by 900":     `expect "never died"`,
		"never death > 0":       `did you mean "deaths"`,
		"pickups >= 0":          "never negative",
		"jump at least 0 times": "could never fail",
	} {
		u.startCommand("sequa-core expect runs/demo.sequa goal", expression).expectExit(2, advice)
	}
	u.startCommand("sequa-core expect runs/demo.sequa goal by 900").expectExit(2, "quotes")
	u.expectUnchangedTree("runs", original)
	u.startCommand("sequa-core expect runs", "never died:sweeper", "pickups >= 3", "deaths == 0").expectExit(0)
	u.startCommand("sequa-core verify runs").expectExit(0)
}

func TestARetunedJumpFailsAnExpectationWithUpdateToo(t *testing.T) {
	u := newUser(t)
	u.recordDemo()
	u.startCommand("sequa-core expect runs/demo.sequa", "goal by 900", "never died").expectExit(0, "2 expectations")
	original := u.readTree("runs")
	u.replaceInFile("levels/demo.json", `"player": true`, `"player": {"jumpHeight": 0.2}`)
	for _, command := range []string{"verify", "verify --update", "check --golden golden --update" + small} {
		u.startCommand("sequa-core "+command+" runs").expectExit(1, `expected "never died"`, `expected "goal by 900"`)
	}
	u.expectUnchangedTree("runs", original)
	u.expectUnchangedTree("golden", nil)
}

func TestExpectEditsEveryFileOfADirectoryOrNone(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startRinkRecording("", "runs/z-short.sequa", 60).expectExit(0)
	original := u.readTree("runs")
	u.startCommand("rink expect runs", "never died by 100").expectExit(2, "short.sequa", "ends at tick 60")
	u.expectUnchangedTree("runs", original)

	u.startCommand("rink expect runs", "never pickup:coin-1 by 2", "never died:spark", "jump then pickup").expectExit(0)
	output := u.startCommand("rink expect", rinkRecording, "pickup:coin-* exactly 2 times", "score >= 500",
		"pickup:coin-1 before goal", "goal after 60").expectExit(0, "7 expectations")
	if strings.Contains(output, "unmet") {
		t.Errorf("output = %s, expected every expectation to be met", output)
	}
	u.startCommand("rink verify runs").expectExit(0)

	u.replaceInFile("level.json", `"coin-1"`, `"coin-0"`)
	u.startCommand("rink verify runs --update").expectExit(1, "no longer has that object", "--rename", "not updated")
	u.startCommand("rink expect runs --rename coin-1 gem").expectExit(2, `no object "gem"`)
	u.startCommand("rink expect runs --rename coin-7 coin-0").expectExit(1, `names the object "coin-7"`)
	u.startCommand("rink expect runs --rename coin-1 coin-0").expectExit(0, "pickup:coin-0 before goal")
	u.startCommand("rink verify runs --update").expectExit(0)
	u.startCommand("rink expect", rinkRecording, "never pickup:coin-2 before pickup:coin-0").expectExit(0)
	u.startCommand("rink expect runs --rename coin-0 coin-2").expectExit(2, "cannot occur before")

	u.startCommand("rink expect runs --remove", "score>=500").expectExit(0, "7 expectations", "3 expectations")
	u.startCommand("rink expect runs --remove", "score>=500").expectExit(1, "does not expect")
}

func TestVerifyRefusesWhatWasAddedWithoutTheGame(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand("sequa-core expect runs", "never dead", "score == 500").
		expectExit(0, "not validated until verify", "met     score == 500")
	u.startCommand("rink verify runs").expectExit(1, `did you mean "died"`)
}

func TestAScriptsEventsAndVariablesAreKnownEvenIfTheRunLacksThem(t *testing.T) {
	u := newUser(t)
	u.writeFile("alarm.star", `def on_event(self, world, name, subject):
    if name == "died":
        world.emit("alarm", self)
        world.set_variable("is_ringing", True)
`)
	u.writeFile("level.json", `{"sequaScene": 1, "objects": [
		{"name": "player", "primitive": "capsule", "player": true},
		{"name": "bell", "primitive": "box", "position": [5, 0, 0], "script": "alarm.star"}]}`)
	u.startCommand("sequa-core capture level.json --ticks 5" + recordOnly + "run.sequa").expectExit(0)
	u.startCommand("sequa-core expect run.sequa", "never alarm:bell", "never is_ringing == true").expectExit(0)
	u.startCommand("sequa-core verify run.sequa").expectExit(0)
	u.startCommand("sequa-core expect run.sequa", "never alarms").expectExit(2, `did you mean "alarm"`)
	u.startCommand("sequa-core expect run.sequa", "never died:player").expectExit(2, "is never about")
}

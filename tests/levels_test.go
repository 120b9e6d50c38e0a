package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

func (u *user) writeCorridor(path, goalName, goal string) {
	u.writeFile(path, fmt.Sprintf(`{"sequaScene": 1, "objects": [
		{"primitive": "capsule", "position": [0, 1, 0], "player": true},
		{"primitive": "box", "size": [9, 1, 40], "position": [0, -0.5, 0], "color": "#808080"},
		{"name": %q, "primitive": "box", "position": [0, 1, -5], "goal": %s}]}`, goalName, goal))
}

// newCampaignUser returns a user whose one.json leads to world/two.json, which has a red statue, and then three.json.
func newCampaignUser(t *testing.T) *user {
	u := newUser(t)
	u.writeFile("go.mod", "")
	u.writeCorridor("one.json", "first", `{"next": "world/two.json"}`)
	u.writeCorridor("world/two.json", "second", `{"next": "../three.json"}},
		{"mesh": "statue.glb", "position": [0, 1, 3], "collider": "none", "color": "#ff0000"`)
	u.writeFile("world/statue.glb", string(glb.Encode(glb.NewBox("", [3]float32{2, 2, 2}))))
	u.writeCorridor("three.json", "third", "true")
	return u
}

func TestARecordingHoldsEachLevelAndVerifyUsesTheCurrentFiles(t *testing.T) {
	u := newCampaignUser(t)
	u.record("run.sequa", "one.json", `{"tick": 1, "moveY": 32767}`+"\n"+`{"tick": 240}`)
	u.startCommand("sequa-core expect run.sequa goal:first goal:second goal:third").expectExit(0)
	u.startCommand("sequa-core check run.sequa --golden golden --update" + small).expectExit(0)
	u.startCommand("sequa-core capture run.sequa --from 70 --ticks 1 -o a.png" + small).expectExit(0)
	image := u.readImage("a.png")
	if color := rgbAt(image, image.Bounds().Dx()/2, image.Bounds().Dy()*2/3); color[0] < 100 || color[1] > 40 {
		t.Errorf("color = %v, expected the second level's red statue", color)
	}
	u.writeFile("world/statue.glb", string(glb.Encode(glb.NewBox("", [3]float32{3, 3, 2}))))
	u.startCommand("sequa-core verify run.sequa").expectExit(0)
	u.startCommand("sequa-core check run.sequa --golden golden" + small).expectExit(1)
	u.replaceInFile("three.json", "#808080", "#ffffff")
	u.startCommand("sequa-core verify run.sequa").expectExit(1, "is the first that differs", "#ffffff")
	u.startCommand("sequa-core verify run.sequa --update").expectExit(0, "updated")
	Check(os.RemoveAll(u.resolvePath("world")))
	u.startCommand("sequa-core verify run.sequa").expectExit(1, "world/two.json")
	Check(os.Remove(u.resolvePath("one.json")))
	u.startCommand("sequa-core verify run.sequa --level embedded").expectExit(0)
}

func TestAGoalThatLeadsToAnInvalidLevelIsRefusedAtLoad(t *testing.T) {
	u := newCampaignUser(t)
	u.record("short.sequa", "one.json", `{"tick": 5}`)
	Check(os.Remove(u.resolvePath("world/statue.glb")))
	u.startCommand("sequa-core verify short.sequa").expectExit(0)
	u.writeFile("world/statue.glb", string(glb.Encode(glb.NewBox("", [3]float32{2, 2, 2}))))
	for goal, expected := range map[string]string{
		`{"next": "four.json"}`:             `objects[2].goal.next: cannot read "four.json"`,
		`{"next": "../four.json"}`:          "outside the project",
		`{"next": "/four.json"}`:            "not a relative path",
		`true, "spin": {"axis": [0, 0, 0]}`: "spin.axis: must have a direction",
	} {
		u.writeCorridor("three.json", "third", goal)
		u.startCommand("sequa-core capture one.json --ticks 1 -o null"+small).expectExit(1, "three.json:4:", expected)
		u.startCommand("sequa-core verify short.sequa").expectExit(1, expected)
	}
	u.startCommand("sequa-core verify short.sequa --level embedded").expectExit(0)
}

func TestReloadWatchesALevelThatAScriptLoaded(t *testing.T) {
	u := newCampaignUser(t)
	u.writeFile("a.star",
		"def step(self, world):\n    if world.tick() == 30:\n        world.load_level('three.json')\n")
	core := u.startCore("--reload", u.writeFile("menu.json", `{"sequaScene": 1, "script": "a.star", "objects": []}`))
	studio := DialStudio(t, core.url)
	WaitUntil(t, "the level is loaded", func() bool { return len(studio.FetchScene()) == 4 })
	u.writeCorridor("three.json", "third", "tru")
	WaitUntil(t, "the error is reported", func() bool {
		return strings.Contains(core.readOutput(), "keeping the old scene: three.json:4:")
	})
	u.writeCorridor("three.json", "third", `true}, {"primitive": "sphere", "position": [3, 1, 0]`)
	WaitUntil(t, "the new object is there", func() bool { return len(studio.FetchScene()) == 5 })
	studio.Request("core/stop")
	core.expectExit(0)
}

func TestExploreFollowsGoalsIntoLaterLevels(t *testing.T) {
	u := newCampaignUser(t)
	u.startCommand("sequa-core explore one.json --output found --ticks 60000 --expect goal:third").expectExit(0)
	u.startCommand("sequa-core verify found").expectExit(0)
	Check(os.Remove(u.resolvePath("three.json")))
	u.startCommand("sequa-core verify found --level embedded").expectExit(0)
}

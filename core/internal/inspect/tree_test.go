package inspect

import (
	"io"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/internal/testlevel"
	"github.com/sequa-engine/sequa/core/sim"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

func TestAMissingPathSuggestsItsSiblings(t *testing.T) {
	run := Must(sim.New(testlevel.GenerateCourse(1, 1).LoadSetup()))
	for path, expected := range map[string]string{
		"objects.playr":   `did you mean "objects.player"?`,
		"player.positon":  `did you mean "player.position"?`,
		"player.velocity": "choose from player.position, player.rotation",
		"deahts":          `did you mean "deaths"?`,
		"nonexistent":     "choose from variables, objects, game, deaths",
	} {
		err := Printer{Out: io.Discard}.Print(run, path)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error for %q = %v, expected one with %s", path, err, expected)
		}
	}
}

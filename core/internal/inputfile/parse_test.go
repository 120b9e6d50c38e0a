package inputfile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const handWrittenFile = "\ufeff{\"moveY\": -5}\r\n\r\n// jump\r\n" +
	"{\"tick\": 30.0, \"moveX\": 32767, \"buttons\": 1,}\r\n{\"tick\": 31}"

const twoPlayerFile = `{"tick": 1, "moveX": 7}
{"tick": 9, "lookX": -3, "lookY": 4}
{"tick": 1, "player": 7, "leftTrigger": 1, "rightTrigger": 2, "pointerX": 3, "pointerY": -4, "hasPointer": true}
{"tick": 5, "player": 7, "joined": true}`

func TestLinesHoldFromTheirTickAndMissingFieldsAreZero(t *testing.T) {
	expected := []inputfile.Line{
		{Tick: 1, Input: input.State{MoveY: -5}}, {Tick: 30, Input: input.State{Buttons: 1, MoveX: 32767}}, {Tick: 31},
	}
	for _, contents := range []string{handWrittenFile, strings.ReplaceAll(handWrittenFile, "\n", "")} {
		timeline := testkit.Must(inputfile.Parse("f", []byte(contents), input.Scheme{}))
		if actual := slices.Collect(timeline.All()); !slices.Equal(actual, expected) || timeline.End() != 31 {
			t.Errorf("%q: lines = %v to tick %d, expected %v to tick 31", contents, actual, timeline.End(), expected)
		}
	}
	if _, err := inputfile.Parse("f", nil, input.Scheme{}); err == nil {
		t.Error("an empty file was accepted, expected an error")
	}
}

func TestLineHoldsOnlyForItsPlayer(t *testing.T) {
	timeline := testkit.Must(inputfile.Parse("f", []byte(twoPlayerFile), input.Scheme{}))
	pointing := input.State{LeftTrigger: 1, RightTrigger: 2, PointerX: 3, PointerY: -4, HasPointer: true}
	for tick, expected := range map[uint64]input.Players{
		0:  {},
		4:  {0: {MoveX: 7}, 7: pointing},
		5:  {0: {MoveX: 7}, 7: {Joined: true}},
		99: {0: {LookX: -3, LookY: 4}, 7: {Joined: true}},
	} {
		if actual := timeline.HeldAt(tick); actual != expected {
			t.Errorf("input at tick %d = %v, expected %v", tick, actual, expected)
		}
	}
	var ticks []uint64
	for line := range timeline.All() {
		ticks = append(ticks, line.Tick)
	}
	if expected := []uint64{1, 1, 5, 9}; !slices.Equal(ticks, expected) {
		t.Errorf("ticks of all lines = %v, expected %v", ticks, expected)
	}
}

func TestErrorNamesLineColumnAndField(t *testing.T) {
	for line, expected := range map[string]string{
		`{"tick": 5}`:                      "f:2:2: tick: 5 must come after",
		`{"tick": 6, "moveX": -32768}`:     "f:2:13: moveX: -32768 is not between",
		`{"tick": 6, "lookY": 40000}`:      "f:2:13: lookY: 40000 is not between",
		`{"tick": 6, "player": 8}`:         "f:2:13: player: 8 is not between 0 and 7",
		`{"tick": 6, "player": -1}`:        "f:2:13: player: -1 is not between 0 and 7",
		`{"tick": 6, "button": 1}`:         `f:2:13: button: this key is unknown; did you mean "buttons"?`,
		`{"tick": 6, "buttons": -1}`:       "f:2:13: buttons: -1 is not between",
		`{"tick": 6, "buttons": "jump"}`:   "f:2:13: buttons: must be a number",
		`{"tick": 6, "buttons": ["jmup"]}`: `f:2:13: buttons: the action "jmup" is unknown; did you mean "jump"?`,
		`{"tick": 6, "buttons": [1]}`:      "f:2:13: buttons: must be a number or a list of actions",
		`{"tick": 6`:                       "f:2:11: the text ends",
	} {
		_, err := inputfile.Parse("f", []byte("{\"tick\": 5}\n"+line), input.Scheme{})
		if err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%s: error = %v, expected the prefix %q", line, err, expected)
		}
	}
}

func FuzzInputsFile(f *testing.F) {
	f.Add([]byte(handWrittenFile))
	f.Add([]byte(twoPlayerFile))
	f.Fuzz(func(t *testing.T, data []byte) {
		timeline, _ := inputfile.Parse("f", data, input.Scheme{})
		for line := range timeline.All() {
			if actual := slices.Collect(timeline.LinesAt(line.Tick)); line.Tick == 0 || !slices.Contains(actual, line) {
				t.Fatalf("lines at tick %d = %v, expected a positive tick and %v among them", line.Tick, actual, line)
			}
		}
	})
}

func TestButtonsMayNameTheActionsOfTheGame(t *testing.T) {
	scheme := input.Scheme{Actions: []input.Action{{Name: "fire", Button: 1 << 9}}}
	line := `{"tick": 1, "buttons": ["fire", "mark", "button4"]}`
	timeline := testkit.Must(inputfile.Parse("f", []byte(line), scheme))
	if actual, expected := timeline.HeldAt(1)[0].Buttons, uint32(512+8+16); actual != expected {
		t.Errorf("buttons = %d, expected %d", actual, expected)
	}
}

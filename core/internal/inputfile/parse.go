// Package inputfile reads inputs files: JSON Lines in which each line holds for one player from its tick on.
package inputfile

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// MaxFileBytes is the size limit of an inputs file.
const MaxFileBytes = 64 << 20

// Parse reads the contents of an inputs file. Its buttons may be a list of the actions of scheme.
// An error starts with name, line, column and field.
func Parse(name string, contents []byte, scheme input.Scheme) (Timeline, error) {
	if len(contents) > MaxFileBytes {
		return Timeline{}, fmt.Errorf("%s: the file has %d bytes, and an inputs file may take at most %d MB",
			name, len(contents), MaxFileBytes>>20)
	}
	text, err := jsonfile.Open(name, contents)
	if err != nil {
		return Timeline{}, err
	}
	var timeline Timeline
	var minTicks [input.MaxPlayers]int
	for source := range text.Lines {
		var decoded struct {
			Tick int `json:"tick"`
			input.Fields
			Buttons jsontext.Value `json:"buttons"`
		}
		if err := source.Decode(&decoded); err != nil {
			return Timeline{}, err
		}
		if decoded.Fields.Buttons, err = parseButtons(decoded.Buttons, scheme); err != nil {
			return Timeline{}, source.Errorf("/buttons", "%v", err)
		}
		state, rangeErr := decoded.State()
		switch {
		case decoded.Tick < 0:
			return Timeline{}, source.Errorf("/tick", "%d is negative", decoded.Tick)
		case rangeErr != nil:
			return Timeline{}, source.Errorf("/"+rangeErr.Field, "%v", rangeErr)
		case decoded.Tick < minTicks[decoded.Player]:
			return Timeline{}, source.Errorf("/tick", "%d must come after the previous line's %d for player %d",
				decoded.Tick, minTicks[decoded.Player]-1, decoded.Player)
		}
		minTicks[decoded.Player] = decoded.Tick + 1
		// No step produces tick 0, so a line for it applies to tick 1, unless tick 1 has its own.
		timeline.Append(Line{uint64(max(decoded.Tick, 1)), decoded.Player, state})
	}
	if timeline.Len() == 0 {
		return Timeline{}, fmt.Errorf(`%s: there is no line such as {"tick": 1, "moveY": 32767}`, name)
	}
	return timeline, nil
}

// parseButtons reads a sum of buttons, or a list of action names.
func parseButtons(value jsontext.Value, scheme input.Scheme) (buttons uint32, err error) {
	if len(value) == 0 {
		return 0, nil
	}
	var names []string
	var target any = &buttons
	if value.Kind() == '[' {
		target = &names
	}
	switch err := json.Unmarshal(value, target); {
	case err != nil && value.Kind() == '0':
		return 0, fmt.Errorf("%.40s is not between 0 and %d, or is not whole", value, uint32(math.MaxUint32))
	case err != nil:
		return 0, fmt.Errorf("must be a number or a list of actions such as [%q], not %.40s",
			scheme.ListActions()[0].Name, value)
	}
	for _, name := range names {
		button, err := scheme.ParseButton(name)
		if err != nil {
			return 0, jsonfile.AppendSuggestion(err)
		}
		buttons |= button
	}
	return buttons, nil
}

package viewer

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/jsonfile"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
)

// newMapper returns a mapper with the default controls if the options are invalid, and their error.
func newMapper(adapterOptions string) (mapper *inputmap.Mapper, err error) {
	var options inputmap.Options
	err = jsonfile.Value("", []byte(cmp.Or(adapterOptions, "{}"))).DecodeKnown(&options)
	if err == nil {
		mapper, err = inputmap.New(options)
	}
	if err != nil {
		mapper, _ = inputmap.New(inputmap.Options{})
	}
	return mapper, err
}

// CheckOptions returns an error in the controls of the adapter's options, such as an action that the game lacks. Call
// it after the adapter has started: the options of one that reports no events may have another meaning.
func (v *Viewer) CheckOptions() error {
	if !v.hasEvents || v.optionsErr == nil {
		return nil
	}
	return fmt.Errorf("adapter options: %w", v.optionsErr)
}

// setGame returns an error if the user's bindings name an action that the game lacks.
func (v *Viewer) setGame(game *protocol.Game) error {
	if game == nil || v.window.Title != "" && reflect.DeepEqual(*game, v.game) || game.Input.Validate() != nil {
		return nil
	}
	v.game = *game
	v.window.Title = fmt.Sprintf("SEQUA - %.60s", strings.Map(removeControlCharacter, game.Name))
	return v.mapper.SetScheme(game.Input)
}

func removeControlCharacter(character rune) rune {
	if unicode.IsControl(character) {
		return -1
	}
	return character
}

// updateMode must follow every change of the free camera, the note prompt and the transport state.
func (v *Viewer) updateMode() {
	switch {
	case v.Watching || v.freeCamera != nil || v.playback.IsReplay():
		v.mapper.SetMode(inputmap.ViewerMode)
	case v.playback.IsPaused() || v.prompt.isOpen:
		v.mapper.SetMode(inputmap.PausedMode)
	default:
		v.mapper.SetMode(inputmap.PlayMode)
	}
}

// HandleEvent implements adapter.EventHandler.
func (v *Viewer) HandleEvent(event adapter.Event) {
	v.hasEvents = true
	if !v.handleNoteEvent(event) {
		v.mapper.HandleEvent(event)
	}
}

// pollPlayers returns the input for the viewer and that for the game. An adapter that reports no events controls
// player 0 with what it returned from Poll.
func (v *Viewer) pollPlayers(polled adapter.Input, now time.Time) (adapter.Input, input.Players) {
	if v.hasEvents {
		return v.mapper.PollPlayers(now, polled.Pointer)
	}
	state := polled.Input
	switch {
	case v.freeCamera != nil:
		state = input.State{Buttons: state.Buttons & input.Mark}
	case v.game.Input.Look && state.LookX == 0 && state.LookY == 0:
		state.LookX, state.LookY = v.lookX.Convert(polled.LookX), v.lookY.Convert(polled.LookY)
	}
	return polled, input.Players{state}
}

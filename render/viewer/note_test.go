package viewer

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
)

func TestMarkIsSentBeforeItsNoteHoweverThePromptCloses(t *testing.T) {
	const mark, note = "session/mark <nil>", "session/note {wé}"
	createKeyPress := func(key input.Control) adapter.Event {
		return adapter.Event{Kind: adapter.KeyEvent, Control: key, IsDown: true}
	}
	for closingEvent, expected := range map[adapter.Event][]string{
		createKeyPress("Enter"):    {mark, note},
		createKeyPress("Escape"):   {mark},
		createKeyPress("F8"):       {mark, note, mark},
		createKeyPress("F1"):       {mark, note},
		{Kind: adapter.FocusEvent}: {mark, note},
	} {
		var requests []string
		send := func(kind string, payload any) { requests = append(requests, fmt.Sprint(kind, " ", payload)) }
		viewer := New(Config{Send: send, Game: &protocol.Game{Input: input.Scheme{Players: 2}}}, time.Time{})
		for _, event := range []adapter.Event{
			{Kind: adapter.FocusEvent, IsDown: true}, createKeyPress("F8"), createKeyPress("W"),
			{Kind: adapter.TextEvent, Character: 'w'}, {Kind: adapter.TextEvent, Character: 'é'}, closingEvent,
		} {
			viewer.HandleEvent(event)
		}
		players := viewer.HandleInput(adapter.Input{}, time.Time{})
		if !slices.Equal(requests, expected) || players != (input.Players{}) {
			t.Errorf("after %+v, requests = %q and input = %v, expected %q and no input",
				closingEvent, requests, players, expected)
		}
	}
}

func TestInputIsDescribedWithTheNamesOfTheGame(t *testing.T) {
	scheme := input.Scheme{Players: 3, Actions: []input.Action{{Name: "fire", Button: input.Jump}}}
	actual := describeInputs(scheme, []input.State{2: {Buttons: input.Jump | 32, MoveX: input.MaxAxis}})
	expected := []string{"player 0  move +0.00 +0.00 ", "player 2  move +1.00 +0.00  fire button5"}
	if !slices.Equal(actual, expected) {
		t.Errorf("lines = %q, expected %q", actual, expected)
	}
}

package inputmap

import (
	"slices"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
)

const fire = input.FirstCustomButton

var fireActions = []input.Action{{Name: "fire", Button: fire, Controls: []Control{MouseLeft, "P", "PadRightTrigger"}}}

func newPlayFixture(t *testing.T, scheme input.Scheme, bindings map[string][]string) *fixture {
	f := newFixture(t, Options{Bindings: bindings})
	testkit.Check(f.SetScheme(scheme))
	f.SetMode(PlayMode)
	return f
}

func (f *fixture) pollPlayers() input.Players {
	f.now = f.now.Add(10 * time.Millisecond)
	_, players := f.PollPlayers(f.now, adapter.Pointer{})
	return players
}

func (f *fixture) expectPlayers(expected input.Players) {
	f.t.Helper()
	if actual := f.pollPlayers(); actual != expected {
		f.t.Fatalf("input of the players = %v, expected %v", actual, expected)
	}
}

func (f *fixture) removePad(id int32) {
	f.HandleEvent(adapter.Event{Kind: adapter.PadRemovedEvent, ID: id})
}

func (f *fixture) moveMouse(right float32) {
	f.HandleEvent(adapter.Event{Kind: adapter.MotionEvent, X: right})
}

func TestSinglePlayerHasTheWholeKeyboardAndEveryGamepad(t *testing.T) {
	f := newPlayFixture(t, input.Scheme{}, nil)
	f.SetPad(0, adapter.Pad{Buttons: adapter.PadA, Right: adapter.Stick{X: 1}, LeftTrigger: 0.3})
	f.SetPad(1, adapter.Pad{Buttons: adapter.PadB})
	f.pressKey(Up)
	f.pressKey("D")
	f.expectPlayers(input.Players{{Buttons: input.Jump | input.Run, MoveX: input.MaxAxis, MoveY: input.MaxAxis}})
}

func TestGamepadsKeepTheirPlayersAsOthersJoinAndLeave(t *testing.T) {
	random, f := testkit.NewRandom(3), newPlayFixture(t, input.Scheme{Players: input.MaxPlayers}, nil)
	var padIDs [input.MaxPlayers]int32 // by player; 0 for none
	for range 500 {
		id := int32(1 + random.IntN(input.MaxPlayers))
		if player := slices.Index(padIDs[:], id); player >= 0 {
			padIDs[player] = 0
			f.removePad(id)
		} else {
			padIDs[slices.Index(padIDs[:], 0)] = id
			f.SetPad(id, adapter.Pad{Buttons: adapter.PadA, Left: adapter.Stick{X: float32(id%2*2 - 1)}})
		}
		var expected input.Players
		for player, id := range padIDs {
			if id != 0 {
				moveX := int16(id%2*2-1) * input.MaxAxis
				expected[player] = input.State{Buttons: input.Jump, MoveX: moveX, Joined: player > 0}
			}
		}
		f.expectPlayers(expected)
	}
}

func TestUnusedGamepadMovesAwayFromAPlayerThatUsesKeys(t *testing.T) {
	f := newPlayFixture(t, input.Scheme{Players: 2}, nil)
	f.SetPad(4, adapter.Pad{})
	f.pressKey("W")
	f.SetPad(4, adapter.Pad{Buttons: adapter.PadA})
	f.expectPlayers(input.Players{forward, {Buttons: input.Jump, Joined: true}})
	f.SetPad(5, adapter.Pad{})
	f.SetPad(6, adapter.Pad{Buttons: adapter.PadX}) // waits for a player
	f.expectPlayers(input.Players{forward, {Buttons: input.Jump, Joined: true}})
	f.removePad(4)
	f.expectPlayers(input.Players{forward, {Buttons: input.Act, Joined: true}})
}

func TestUserBindingsOverrideTheGamesWhichOverrideTheDefaults(t *testing.T) {
	scheme := input.Scheme{Players: 3, Actions: fireActions, Keyboard: []input.Bindings{2: {"fire": {"W"}}}}
	f := newPlayFixture(t, scheme, map[string][]string{"player1.fire": {"M"}, "jump": {"Q", "PadY"}})
	for _, c := range []struct {
		player   int
		name     string
		expected []Control
	}{
		{0, "fire", []Control{MouseLeft, "P", "PadRightTrigger"}}, {1, "fire", []Control{"M"}},
		{2, "fire", []Control{"W", "PadRightTrigger"}}, {0, "forward", []Control{"PadUp"}},
		{0, "jump", []Control{"Q", "PadY"}}, {2, "jump", []Control{"PadY"}},
		{AnyPlayer, "pause", []Control{"PadStart"}}, {AnyPlayer, "takeOver", []Control{"T"}},
	} {
		if actual := f.FindControls(c.player, c.name); !slices.Equal(actual, c.expected) {
			t.Errorf("controls of %s for player %d = %v, expected %v", c.name, c.player, actual, c.expected)
		}
	}
}

func TestEscapeOrLostFocusReleasesThePointerUntilAClick(t *testing.T) {
	for _, release := range []func(*fixture){
		func(f *fixture) { f.tapKey(Escape) },
		func(f *fixture) { f.SetFocus(false); f.SetFocus(true) },
	} {
		f := newPlayFixture(t, input.Scheme{Look: true, Actions: fireActions}, nil)
		f.moveMouse(4)
		f.expectPlayers(input.Players{{LookX: 100}})
		release(f)
		f.moveMouse(4)
		f.tapKey(MouseLeft)
		f.expectPlayers(input.Players{})
		f.moveMouse(4)
		f.tapKey(MouseLeft)
		f.expectPlayers(input.Players{{LookX: 100, Buttons: fire}})
	}
}

func TestSlowMouseMovementIsNotLostToRounding(t *testing.T) {
	f, total := newPlayFixture(t, input.Scheme{Look: true}, nil), 0
	for range 1000 {
		f.moveMouse(0.01)
		total += int(f.pollPlayers()[0].LookX)
	}
	if total != 250 {
		t.Errorf("total look = %d, expected 250", total)
	}
}

func TestViewerModeSendsNoInputAndKeepsPlayersJoined(t *testing.T) {
	f := newPlayFixture(t, input.Scheme{Players: 2, Look: true, Actions: fireActions}, nil)
	f.pressKey(Up)
	f.pressKey("F2")
	f.pollPlayers()
	f.SetMode(ViewerMode)
	f.pressKey("Space")
	polled, players := f.PollPlayers(f.now, adapter.Pointer{})
	expected := adapter.Input{Buttons: input.Jump, MoveY: input.MaxAxis}
	if polled != expected || players != (input.Players{1: {Joined: true}}) || f.CapturesPointer() {
		t.Errorf("input = %+v and players = %v, expected %+v and only player 1 joined", polled, players, expected)
	}
}

func BenchmarkPollEightPlayers(b *testing.B) {
	mapper := testkit.Must(New(Options{}))
	testkit.Check(mapper.SetScheme(input.Scheme{Players: input.MaxPlayers, Look: true, Triggers: true}))
	mapper.SetMode(PlayMode)
	mapper.SetFocus(true)
	for id := range int32(input.MaxPlayers) {
		mapper.SetPad(id, adapter.Pad{Left: adapter.Stick{X: 0.5}})
	}
	for b.Loop() {
		mapper.PollPlayers(time.Time{}, adapter.Pointer{})
	}
}

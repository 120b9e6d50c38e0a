package inputmap

import (
	"strings"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
)

type fixture struct {
	*Mapper
	t   *testing.T
	now time.Time
}

func newFixture(t *testing.T, options Options) *fixture {
	f := &fixture{Mapper: testkit.Must(New(options)), t: t}
	f.SetFocus(true)
	return f
}

func (f *fixture) pressKey(key Control)   { f.SetKey(0, key, true) }
func (f *fixture) releaseKey(key Control) { f.SetKey(0, key, false) }
func (f *fixture) tapKey(key Control)     { f.pressKey(key); f.releaseKey(key) }

func (f *fixture) pollInput() adapter.Input {
	f.now = f.now.Add(10 * time.Millisecond)
	return f.Poll(f.now)
}

func (f *fixture) expectPolls(expected ...input.State) {
	f.t.Helper()
	for index, state := range expected {
		if actual := f.pollInput().Input; actual != state {
			f.t.Fatalf("input of poll %d = %+v, expected %+v", index, actual, state)
		}
	}
}

var (
	neutral = input.State{}
	forward = input.State{MoveY: input.MaxAxis}
	jump    = input.State{Buttons: input.Jump}
)

func TestDefaultControlsGiveTheirActions(t *testing.T) {
	for expected, controls := range map[input.State]struct {
		keys []Control
		pad  adapter.PadButton
	}{
		forward: {[]Control{"W", Up}, adapter.PadUp}, {MoveY: -input.MaxAxis}: {[]Control{"S", Down}, adapter.PadDown},
		{MoveX: input.MaxAxis}:  {[]Control{"D", Right}, adapter.PadRight},
		{MoveX: -input.MaxAxis}: {[]Control{"A", Left}, adapter.PadLeft},
		{Buttons: 1}:            {[]Control{"Space"}, adapter.PadA}, {Buttons: 2}: {[]Control{"E"}, adapter.PadX},
		{Buttons: 4}: {[]Control{Shift}, adapter.PadB}, {Buttons: 8}: {[]Control{"F8"}, adapter.PadBack},
	} {
		f := newFixture(t, Options{})
		for _, key := range controls.keys {
			f.pressKey(key)
			f.expectPolls(expected, expected)
			f.releaseKey(key)
			f.expectPolls(neutral)
		}
		f.SetPad(3, adapter.Pad{Buttons: controls.pad})
		f.expectPolls(expected)
	}
}

func TestTapsBetweenPollsAreEachReported(t *testing.T) {
	f := newFixture(t, Options{})
	f.tapKey("Space")
	f.tapKey("Space")
	f.expectPolls(jump, neutral, jump, neutral, neutral)
	f.tapKey("W")
	f.tapKey("S")
	f.expectPolls(forward, input.State{MoveY: -input.MaxAxis}, neutral)
}

func TestPollsConvergeOnTheHeldStateAfterAnyKeyEvents(t *testing.T) {
	random, f, isHeld := testkit.NewRandom(1), newFixture(t, Options{}), false
	for range 500 {
		for range random.IntN(20) {
			isHeld = random.IntN(2) == 0
			f.SetKey(0, "Space", isHeld)
		}
		for range maxPendingTransitions {
			f.pollInput()
		}
		if f.pollInput().Held(input.Jump) != isHeld {
			t.Fatalf("jump is held = %v, expected %v", !isHeld, isHeld)
		}
	}
}

func TestShiftStaysDownUntilBothKeysAreReleased(t *testing.T) {
	f := newFixture(t, Options{})
	f.SetKey(1, Shift, true)
	f.SetKey(2, Shift, true)
	f.SetKey(1, Shift, false)
	f.expectPolls(input.State{Buttons: input.Run}, input.State{Buttons: input.Run})
}

func TestInputIsNeutralWithoutFocus(t *testing.T) {
	f := newFixture(t, Options{})
	f.pressKey("W")
	f.expectPolls(forward)
	f.SetFocus(false)
	deflected := adapter.Stick{X: 1}
	f.SetPad(0, adapter.Pad{Buttons: adapter.PadA | adapter.PadStart, Left: deflected, Right: deflected})
	if actual := f.pollInput(); actual != (adapter.Input{}) {
		t.Fatalf("input without focus = %+v, expected all zeros", actual)
	}
	f.SetPad(0, adapter.Pad{})
	f.SetFocus(true) // the key's release went to another window
	f.expectPolls(neutral)
}

func TestJitteringStickReportsNoChangeAtRestOrHeld(t *testing.T) {
	random, f := testkit.NewRandom(2), newFixture(t, Options{})
	for range 1000 {
		f.SetPad(0, adapter.Pad{Left: adapter.Stick{
			X: random.Between(-0.13, 0.13), Y: random.Between(-0.13, 0.13),
		}})
		f.expectPolls(neutral)
	}
	for deflection := float32(0.3); deflection < 1; deflection += 0.01 {
		f.SetPad(0, adapter.Pad{})
		f.pollInput()
		f.SetPad(0, adapter.Pad{Left: adapter.Stick{X: deflection}})
		steady := f.pollInput().Input
		expected := min((deflection-0.2)/0.75, 1) * input.MaxAxis
		if max(float32(steady.MoveX)-expected, expected-float32(steady.MoveX)) > 260 {
			t.Fatalf("MoveX at deflection %v = %d, expected about %.0f", deflection, steady.MoveX, expected)
		}
		for range 20 {
			f.SetPad(0, adapter.Pad{Left: adapter.Stick{
				X: deflection + random.Between(-0.004, 0.004), Y: random.Between(-0.004, 0.004),
			}})
			f.expectPolls(steady)
		}
	}
}

func TestCommandIsReportedOncePerPressAndStepRepeats(t *testing.T) {
	f := newFixture(t, Options{})
	f.pressKey("P")
	f.pressKey("Period")
	counts := map[adapter.Command]int{}
	for range 100 {
		commands := f.pollInput().Commands
		counts[commands&adapter.TogglePause]++
		counts[commands&adapter.Step]++
	}
	if counts[adapter.TogglePause] != 1 || counts[adapter.Step] < 8 || counts[adapter.Step] > 12 {
		t.Errorf("pause count = %d and step count = %d, expected 1 and 8 to 12",
			counts[adapter.TogglePause], counts[adapter.Step])
	}
}

func TestBindingReplacesDefaultsAndUnbindsItsKeyFromOtherActions(t *testing.T) {
	f := newFixture(t, Options{Bindings: map[string][]string{"Jump": {"w", "PadRightTrigger"}, "button5": {"Q"}}})
	f.tapKey("Space")
	f.expectPolls(neutral)
	f.tapKey("W")
	f.expectPolls(jump, neutral)
	f.tapKey("Q")
	f.expectPolls(input.State{Buttons: 32}, neutral)
	f.SetPad(0, adapter.Pad{RightTrigger: 0.8})
	f.expectPolls(jump)
}

func TestInvalidOptionsAreRefusedWithTheCause(t *testing.T) {
	for expected, options := range map[string]Options{
		`did you mean "jump"`:  {Bindings: map[string][]string{"jmup": {"W"}}},
		`did you mean "Space"`: {Bindings: map[string][]string{"jump": {"Spcae"}}},
		"0 to 0.9, not 1":      {DeadZone: new(float32(1))},
	} {
		mapper, err := New(options)
		if err == nil {
			err = mapper.SetScheme(input.Scheme{})
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected it to contain %s", err, expected)
		}
	}
}

// Package inputmap converts the events of keys, gamepads and the mouse into each player's input and the renderer's
// commands. It accesses no device and reads no clock.
package inputmap

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/adapter"
)

const (
	// maxPendingTransitions bounds how many polls replay old presses after a stall.
	maxPendingTransitions = 6

	// A trigger counts as a button, with hysteresis.
	triggerPressThreshold   = 0.6
	triggerReleaseThreshold = 0.4
	padLeftTrigger          = adapter.PadLeft << 1 // the next bit is the right trigger

	minLookSensitivity, maxLookSensitivity = 0.05, 20
)

type actionState struct {
	Action
	isDown             bool // as last reported
	pendingTransitions int  // presses and releases since then, of which each poll reports one
	nextRepeatTime     time.Time
}

type heldKey struct {
	id      int32
	control Control
}

// Mode says what the devices control.
type Mode int

// The modes.
const (
	// ViewerMode has one player with the standard actions, for the free camera and for replays.
	ViewerMode Mode = iota
	// PlayMode follows the game's scheme.
	PlayMode
	// PausedMode is PlayMode without a captured pointer.
	PausedMode
)

// Mapper accumulates device events between polls. It starts in ViewerMode, without focus.
type Mapper struct {
	bindings                  map[string][]string
	deadZone, lookSensitivity float32

	scheme  input.Scheme
	mode    Mode
	actions []actionState

	deviceAssignment
	isFocused         bool
	isPointerReleased bool // by Escape or a loss of focus, until a click
	heldKeys          map[heldKey]bool
	mouseX, mouseY    float32 // the rotation since the last poll, in radians
	axes              [input.MaxPlayers]playerAxes
	lastPollTime      time.Time
}

// New validates options and returns a mapper. The names of actions depend on the game, so SetScheme validates those.
func New(options Options) (*Mapper, error) {
	m := &Mapper{bindings: options.Bindings, deadZone: defaultDeadZone, lookSensitivity: 1}
	m.playerCount, m.heldKeys = 1, map[heldKey]bool{}
	if options.DeadZone != nil {
		m.deadZone = *options.DeadZone
	}
	if options.LookSensitivity != nil {
		m.lookSensitivity = *options.LookSensitivity
	}
	if m.deadZone < 0 || m.deadZone > maxDeadZone {
		return nil, fmt.Errorf("deadZone must be from 0 to %v, not %v", maxDeadZone, m.deadZone)
	}
	if m.lookSensitivity < minLookSensitivity || m.lookSensitivity > maxLookSensitivity {
		return nil, fmt.Errorf("lookSensitivity must be from %v to %v, not %v",
			minLookSensitivity, maxLookSensitivity, m.lookSensitivity)
	}
	for _, name := range slices.Sorted(maps.Keys(options.Bindings)) {
		if _, err := parseControls(options.Bindings[name]); err != nil {
			return nil, fmt.Errorf("bindings.%.40s: %w", name, err)
		}
	}
	m.rebuildActions()
	return m, nil
}

// SetScheme sets the game's input scheme, which must be valid. If the user's bindings name an action that the scheme
// lacks, it returns an error, and the other bindings apply.
func (m *Mapper) SetScheme(scheme input.Scheme) error {
	m.scheme, m.playerCount = scheme, scheme.PlayerCount()
	m.assignPads()
	m.rebuildActions()
	_, err := resolveActions(scheme, m.bindings)
	return err
}

// SetMode sets what the devices control. Players keep their devices in every mode.
func (m *Mapper) SetMode(mode Mode) {
	changesActions := (mode == ViewerMode) != (m.mode == ViewerMode)
	m.mode = mode
	if changesActions {
		m.rebuildActions()
	}
}

func (m *Mapper) getActiveScheme() input.Scheme {
	if m.mode == ViewerMode {
		return input.Scheme{Look: true}
	}
	return m.scheme
}

// rebuildActions keeps the pending presses of the actions that remain. A held control gives no new command.
func (m *Mapper) rebuildActions() {
	actions, _ := resolveActions(m.getActiveScheme(), m.bindings) // SetScheme reports the error
	previous := m.actions
	m.actions = make([]actionState, len(actions))
	for index, action := range actions {
		previousIndex := slices.IndexFunc(previous, func(old actionState) bool {
			return old.Player == action.Player && old.Name == action.Name && slices.Equal(old.Controls, action.Controls)
		})
		if previousIndex >= 0 {
			m.actions[index] = previous[previousIndex]
		} else {
			m.actions[index].isDown = m.isHeld(&action)
		}
		m.actions[index].Action = action
	}
	m.queueTransitions()
}

// FindControls returns the present controls of a player's action. With AnyPlayer, it finds a command or the mark.
func (m *Mapper) FindControls(player int, name string) []Control {
	for _, action := range m.actions {
		if action.Player == player && action.Name == name {
			return action.Controls
		}
	}
	return nil
}

// CapturesPointer reports whether the window should capture the pointer.
func (m *Mapper) CapturesPointer() bool {
	return m.mode == PlayMode && m.scheme.CapturesPointer() && m.isFocused && !m.isPointerReleased
}

// HandleEvent implements adapter.EventHandler.
func (m *Mapper) HandleEvent(event adapter.Event) {
	switch event.Kind {
	case adapter.FocusEvent:
		m.SetFocus(event.IsDown)
	case adapter.KeyEvent:
		if !event.IsRepeat {
			m.SetKey(event.ID, event.Control, event.IsDown)
		}
	case adapter.MotionEvent:
		m.addMouseMotion(event.X, event.Y)
	case adapter.PadEvent:
		m.SetPad(event.ID, event.Pad)
	case adapter.PadRemovedEvent:
		m.disconnectPad(event.ID)
		m.queueTransitions()
	}
}

// SetFocus sets whether the window has focus. Losing it releases every control and the pointer.
func (m *Mapper) SetFocus(isFocused bool) {
	if !isFocused {
		m.isPointerReleased = m.isPointerReleased || m.CapturesPointer()
		clear(m.heldKeys)
	}
	m.isFocused = isFocused
	m.queueTransitions()
}

// ReleaseKeys releases every key and mouse button.
func (m *Mapper) ReleaseKeys() {
	clear(m.heldKeys)
	m.queueTransitions()
}

// SetKey records a press or a release of a key or a mouse button. id distinguishes keys of one name.
func (m *Mapper) SetKey(id int32, key Control, isDown bool) {
	switch {
	case !isDown:
		delete(m.heldKeys, heldKey{id, key})
	case key.IsMouse() && m.isPointerReleased && m.mode == PlayMode && m.scheme.CapturesPointer():
		m.isPointerReleased = false // the game does not get this click
	default:
		m.isPointerReleased = m.isPointerReleased || key == Escape && m.CapturesPointer()
		m.heldKeys[heldKey{id, key}] = true
		for _, action := range m.actions {
			if m.mode != ViewerMode && action.Player != AnyPlayer && slices.Contains(action.Controls, key) {
				m.joinWithKeyboard(action.Player)
			}
		}
	}
	m.queueTransitions()
}

// SetPad records the state of a gamepad, and connects it if id is new.
func (m *Mapper) SetPad(id int32, state adapter.Pad) {
	pad := m.getOrConnectPad(id)
	previous := pad.Buttons
	state.Buttons &= padLeftTrigger - 1
	for side, value := range [...]float32{state.LeftTrigger, state.RightTrigger} {
		button := padLeftTrigger << side
		if value > triggerPressThreshold || value > triggerReleaseThreshold && previous&button != 0 {
			state.Buttons |= button
		}
	}
	pad.Pad = state
	pad.isUsed = pad.isUsed || state.Buttons != 0 || computeDeflection(state.Left) > max(m.deadZone, defaultDeadZone)
	if state.Buttons != previous {
		m.queueTransitions()
	}
}

func (m *Mapper) addMouseMotion(right, down float32) {
	var radiansPerPixel float32
	switch {
	case m.CapturesPointer():
		radiansPerPixel = capturedRadiansPerPixel
	case m.mode == ViewerMode && (m.isKeyHeld(MouseLeft) || m.isKeyHeld(MouseRight) || m.isKeyHeld(MouseMiddle)):
		radiansPerPixel = draggedRadiansPerPixel
	}
	m.mouseX, m.mouseY = m.mouseX+right*radiansPerPixel, m.mouseY-down*radiansPerPixel
}

// isPadOf reports whether a gamepad controls a player. A single player has every gamepad.
func (m *Mapper) isPadOf(pad *connectedPad, player int) bool {
	return player == AnyPlayer || pad.player == player || m.mode == ViewerMode || m.playerCount == 1
}

func (m *Mapper) isKeyHeld(control Control) bool {
	for key := range m.heldKeys {
		if key.control == control {
			return true
		}
	}
	return false
}

func (m *Mapper) isHeld(action *Action) bool {
	return slices.ContainsFunc(action.Controls, func(control Control) bool {
		if !control.IsPad() {
			return m.isKeyHeld(control)
		}
		button := adapter.PadButton(1) << slices.Index(input.PadControls[:], control)
		return slices.ContainsFunc(m.pads, func(pad *connectedPad) bool {
			return pad.Buttons&button != 0 && m.isPadOf(pad, action.Player)
		})
	})
}

func (m *Mapper) queueTransitions() {
	for index := range m.actions {
		action := &m.actions[index]
		switch willBeDown := action.isDown != (action.pendingTransitions%2 == 1); {
		case !m.isFocused:
			action.isDown, action.pendingTransitions = false, 0
		case willBeDown == m.isHeld(&action.Action):
		case action.pendingTransitions < maxPendingTransitions:
			action.pendingTransitions++
		default: // canceling the last transition gives the same final state
			action.pendingTransitions--
		}
	}
}

package extension

import (
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
)

// Godot numbers a key by the character at its position on a US keyboard, or from specialKeyBase up.
const (
	specialKeyBase = 1 << 22
	keyF1          = specialKeyBase + 28
	keyKeypad0     = specialKeyBase + 134
)

var specialKeys = map[int]inputmap.Control{
	1: inputmap.Escape, 2: inputmap.Tab, 4: inputmap.Backspace,
	5: inputmap.Enter, 6: inputmap.Enter, 7: inputmap.Insert, 8: inputmap.Delete,
	13: inputmap.Home, 14: inputmap.End, 15: inputmap.Left,
	16: inputmap.Up, 17: inputmap.Right, 18: inputmap.Down,
	19: inputmap.PageUp, 20: inputmap.PageDown, 21: inputmap.Shift, 22: inputmap.Ctrl, 24: inputmap.Alt,
}

// padButtons is in the order of Godot's JoyButton.
var padButtons = []adapter.PadButton{
	adapter.PadA, adapter.PadB, adapter.PadX, adapter.PadY,
	adapter.PadBack, adapter.PadGuide, adapter.PadStart,
	adapter.PadLeftStick, adapter.PadRightStick, adapter.PadLeftBumper, adapter.PadRightBumper,
	adapter.PadUp, adapter.PadDown, adapter.PadLeft, adapter.PadRight,
}

func translateKey(key int) inputmap.Control {
	switch {
	case key >= keyF1 && key < keyF1+12:
		return inputmap.FunctionKey(key - keyF1 + 1)
	case key >= keyKeypad0 && key < keyKeypad0+10:
		return inputmap.KeypadKey(key - keyKeypad0)
	case key >= specialKeyBase:
		return specialKeys[key-specialKeyBase]
	}
	return inputmap.CharacterKey(rune(key))
}

// mouseButtons is by Godot's MouseButton.
var mouseButtons = map[int]inputmap.Control{1: inputmap.MouseLeft, 2: inputmap.MouseRight, 3: inputmap.MouseMiddle}

// deviceListener queues a window's events.
type deviceListener struct {
	events          adapter.EventQueue
	node, window    gd.Value
	pads            map[int]adapter.Pad
	capturesPointer bool
}

// startDeviceListener connects signals to node's methods _on_input, _on_focus and _on_gamepad,
// which must forward their calls.
func startDeviceListener(node gd.Value) *deviceListener {
	d := &deviceListener{node: node, window: node.Call("get_window").Retain(), pads: map[int]adapter.Pad{}}
	d.callOnSignals("connect")
	d.resetEvents()
	return d
}

// resetEvents replaces the queue with the present focus and gamepads, for a new receiver.
func (d *deviceListener) resetEvents() {
	d.events = nil
	d.setPointerCapture(false)
	d.updateFocus()
	connected := gd.Singleton("Input").Call("get_connected_joypads")
	for index := range connected.Call("size").Int() {
		id := connected.Call("get", index).Int()
		d.setPad(id, d.pads[id])
	}
}

func (d *deviceListener) takeEvents() (events []adapter.Event) {
	events, d.events = d.events, nil
	return events
}

// setPointerCapture changes Godot's mouse mode only when captures changes, so that a project can set its own.
func (d *deviceListener) setPointerCapture(captures bool) {
	const mouseModeVisible, mouseModeCaptured = 0, 2
	if captures == d.capturesPointer {
		return
	}
	d.capturesPointer = captures
	mode := mouseModeVisible
	if captures {
		mode = mouseModeCaptured
	}
	gd.Singleton("Input").Do("set_mouse_mode", mode)
}

// callOnSignals takes "connect" or "disconnect".
func (d *deviceListener) callOnSignals(method string) {
	d.window.Do(method, "window_input", d.node.Method("_on_input"))
	d.window.Do(method, "focus_entered", d.node.Method("_on_focus"))
	d.window.Do(method, "focus_exited", d.node.Method("_on_focus"))
	gd.Singleton("Input").Do(method, "joy_connection_changed", d.node.Method("_on_gamepad"))
}

func (d *deviceListener) stop() {
	d.callOnSignals("disconnect")
	d.setPointerCapture(false)
	d.window.Release()
}

func (d *deviceListener) updateFocus() {
	d.events.HandleEvent(adapter.Event{Kind: adapter.FocusEvent, IsDown: d.window.Call("has_focus").Bool()})
}

func (d *deviceListener) setPad(id int, pad adapter.Pad) {
	d.pads[id] = pad
	d.events.HandleEvent(adapter.Event{Kind: adapter.PadEvent, ID: int32(id), Pad: pad})
}

func (d *deviceListener) setPadConnected(id int, isConnected bool) {
	delete(d.pads, id)
	d.events.HandleEvent(adapter.Event{Kind: adapter.PadRemovedEvent, ID: int32(id)})
	if isConnected {
		d.setPad(id, adapter.Pad{})
	}
}

func (d *deviceListener) handleKeyEvent(event gd.Value) {
	key, isPressed := event.Get("physical_keycode").Int(), event.Get("pressed").Bool()
	focusOwner := d.window.Call("gui_get_focus_owner")
	if isPressed && (focusOwner.Is("LineEdit") || focusOwner.Is("TextEdit")) {
		return
	}
	d.events.HandleEvent(adapter.Event{
		Kind: adapter.KeyEvent, ID: int32(key<<2 | event.Get("location").Int()), Control: translateKey(key),
		IsDown: isPressed, IsRepeat: event.Get("echo").Bool(),
	})
	if character := event.Get("unicode").Int(); isPressed && character != 0 {
		d.events.HandleEvent(adapter.Event{Kind: adapter.TextEvent, Character: rune(character)})
	}
}

func (d *deviceListener) handleEvent(event gd.Value) {
	switch class := event.Call("get_class").String(); class {
	case "InputEventKey":
		d.handleKeyEvent(event)
	case "InputEventMouseButton":
		if control := mouseButtons[event.Get("button_index").Int()]; control != "" {
			isPressed := event.Get("pressed").Bool()
			d.events.HandleEvent(adapter.Event{Kind: adapter.KeyEvent, Control: control, IsDown: isPressed})
		}
	case "InputEventMouseMotion":
		motion := event.Get("screen_relative").Vector2()
		d.events.HandleEvent(adapter.Event{Kind: adapter.MotionEvent, X: motion.X, Y: motion.Y})
	case "InputEventJoypadButton", "InputEventJoypadMotion":
		id := event.Get("device").Int()
		pad := d.pads[id]
		if class == "InputEventJoypadMotion" {
			setAxis(&pad, event.Get("axis").Int(), event.Get("axis_value").Float())
		} else if button := event.Get("button_index").Int(); button >= 0 && button < len(padButtons) {
			pad.Buttons &^= padButtons[button]
			if event.Get("pressed").Bool() {
				pad.Buttons |= padButtons[button]
			}
		}
		d.setPad(id, pad)
	}
}

func setAxis(pad *adapter.Pad, axis int, value float32) {
	axes := [...]*float32{&pad.Left.X, &pad.Left.Y, &pad.Right.X, &pad.Right.Y, &pad.LeftTrigger, &pad.RightTrigger}
	if axis == 1 || axis == 3 { // Godot's Y is down
		value = -value
	}
	if axis >= 0 && axis < len(axes) {
		*axes[axis] = value
	}
}

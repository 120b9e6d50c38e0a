package debuggl

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
)

var namedKeys = map[glfw.Key]inputmap.Control{
	glfw.KeyEscape: inputmap.Escape, glfw.KeyEnter: inputmap.Enter, glfw.KeyKPEnter: inputmap.Enter,
	glfw.KeyTab: inputmap.Tab, glfw.KeyBackspace: inputmap.Backspace,
	glfw.KeyInsert: inputmap.Insert, glfw.KeyDelete: inputmap.Delete,
	glfw.KeyRight: inputmap.Right, glfw.KeyLeft: inputmap.Left, glfw.KeyDown: inputmap.Down, glfw.KeyUp: inputmap.Up,
	glfw.KeyPageUp: inputmap.PageUp, glfw.KeyPageDown: inputmap.PageDown,
	glfw.KeyHome: inputmap.Home, glfw.KeyEnd: inputmap.End,
	glfw.KeyLeftShift: inputmap.Shift, glfw.KeyRightShift: inputmap.Shift,
	glfw.KeyLeftControl: inputmap.Ctrl, glfw.KeyRightControl: inputmap.Ctrl,
	glfw.KeyLeftAlt: inputmap.Alt, glfw.KeyRightAlt: inputmap.Alt,
}

// convertKey relies on GLFW's numbering: a key's code is the character at its position on a US keyboard.
func convertKey(key glfw.Key) inputmap.Control {
	switch {
	case key >= glfw.KeyF1 && key <= glfw.KeyF12:
		return inputmap.FunctionKey(int(key-glfw.KeyF1) + 1)
	case key >= glfw.KeyKP0 && key <= glfw.KeyKP9:
		return inputmap.KeypadKey(int(key - glfw.KeyKP0))
	case key >= glfw.KeyEscape:
		return namedKeys[key]
	}
	return inputmap.CharacterKey(rune(key))
}

// inputListener reports a window's keys, mouse and focus as events.
type inputListener struct {
	handle *glfw.Window
	events adapter.EventHandler
	// mouseX and mouseY are in screen coordinates, and unbounded while the pointer is captured.
	mouseX, mouseY                 float64
	isMouseInside, capturesPointer bool
}

var mouseButtons = map[glfw.MouseButton]inputmap.Control{
	glfw.MouseButtonLeft: inputmap.MouseLeft, glfw.MouseButtonRight: inputmap.MouseRight,
	glfw.MouseButtonMiddle: inputmap.MouseMiddle,
}

func startInputListener(handle *glfw.Window, events adapter.EventHandler) *inputListener {
	l := &inputListener{handle: handle, events: events}
	reportFocus := func(_ *glfw.Window, isFocused bool) {
		events.HandleEvent(adapter.Event{Kind: adapter.FocusEvent, IsDown: isFocused})
	}
	reportFocus(handle, handle.GetAttrib(glfw.Focused) == glfw.True)
	handle.SetFocusCallback(reportFocus)
	handle.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		events.HandleEvent(adapter.Event{
			Kind: adapter.KeyEvent, ID: int32(key), Control: convertKey(key),
			IsDown: action != glfw.Release, IsRepeat: action == glfw.Repeat,
		})
	})
	handle.SetCharCallback(func(_ *glfw.Window, character rune) {
		events.HandleEvent(adapter.Event{Kind: adapter.TextEvent, Character: character})
	})
	handle.SetMouseButtonCallback(func(_ *glfw.Window, id glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if control := mouseButtons[id]; control != "" {
			events.HandleEvent(adapter.Event{Kind: adapter.KeyEvent, Control: control, IsDown: action == glfw.Press})
		}
	})
	// On entering, a position event follows.
	handle.SetCursorEnterCallback(func(*glfw.Window, bool) { l.isMouseInside = false })
	handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		if l.isMouseInside || l.capturesPointer {
			right, down := float32(x-l.mouseX), float32(y-l.mouseY)
			events.HandleEvent(adapter.Event{Kind: adapter.MotionEvent, X: right, Y: down})
		}
		l.mouseX, l.mouseY, l.isMouseInside = x, y, true
	})
	return l
}

func (l *inputListener) setPointerCapture(capturesPointer bool) {
	if capturesPointer == l.capturesPointer {
		return
	}
	l.capturesPointer = capturesPointer
	mode := glfw.CursorNormal
	if capturesPointer {
		mode = glfw.CursorDisabled
	}
	l.handle.SetInputMode(glfw.CursorMode, mode)
	l.mouseX, l.mouseY = l.handle.GetCursorPos() // the change of mode is not a movement
}

// getPosition returns the mouse's position, which is negative while it is outside the window or captured.
func (l *inputListener) getPosition() (x, y float32) {
	if !l.isMouseInside || l.capturesPointer {
		return -1, -1
	}
	return float32(l.mouseX), float32(l.mouseY)
}

package adapter

import "github.com/sequa-engine/sequa/core/input"

// EventKind says which fields of an Event are set.
type EventKind uint32

// The event kinds.
const (
	FocusEvent      EventKind = iota + 1 // IsDown is whether the window has focus
	KeyEvent                             // Control, ID, IsDown and IsRepeat of a key or a mouse button
	TextEvent                            // Character
	MotionEvent                          // X and Y are the mouse's movement right and down, in pixels
	PadEvent                             // ID and Pad; the first one for an ID connects that gamepad
	PadRemovedEvent                      // ID
)

// Event is a change in a window's devices.
type Event struct {
	Kind EventKind `json:"kind"`
	// ID identifies a gamepad, or distinguishes keys of one name, such as the two Shift keys.
	ID        int32         `json:"id,omitzero"`
	Control   input.Control `json:"control,omitzero"`
	IsDown    bool          `json:"isDown,omitzero"`
	IsRepeat  bool          `json:"isRepeat,omitzero"`
	Character rune          `json:"character,omitzero"`
	X         float32       `json:"x,omitzero"`
	Y         float32       `json:"y,omitzero"`
	Pad       Pad           `json:"pad,omitzero"`
}

// EventHandler receives a window's events, on the adapter's thread.
type EventHandler interface {
	HandleEvent(Event)
}

// EventQueue is an EventHandler that stores events for another thread or process.
type EventQueue []Event

// HandleEvent appends event.
func (q *EventQueue) HandleEvent(event Event) { *q = append(*q, event) }

// Window is the state that the renderer requests for an adapter's window.
type Window struct {
	// Title starts with "SEQUA". If it is empty, the title does not change.
	Title string
	// CapturesPointer hides the pointer and confines it to the window, where it still gives MotionEvents.
	CapturesPointer bool
}

// Pad is the state of a gamepad.
type Pad struct {
	Buttons     PadButton
	Left, Right Stick
	// The triggers range from 0 to 1.
	LeftTrigger, RightTrigger float32
}

// Stick is a stick's position, from -1 to 1, with right and up positive.
type Stick struct{ X, Y float32 }

// PadButton is a bit of Pad.Buttons.
type PadButton uint32

// The gamepad's buttons, in the order of input.PadControls.
const (
	PadA PadButton = 1 << iota
	PadB
	PadX
	PadY
	PadLeftBumper
	PadRightBumper
	PadBack
	PadStart
	PadGuide
	PadLeftStick
	PadRightStick
	PadUp
	PadRight
	PadDown
	PadLeft
)

package loader

// #include "calls.h"
import "C"

import (
	"unsafe"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/adapter"
)

// maxEventsPerPoll keeps frames coming if an adapter's poll_event never returns 0.
const maxEventsPerPoll = 4096

// setWindow passes a changed window state to the library.
func (l *libraryAdapter) setWindow(window adapter.Window) {
	if l.events == nil || window == l.window {
		return
	}
	l.window = window
	title := append([]byte(window.Title), 0)
	C.call_set_window(l.table, (*C.char)(unsafe.Pointer(&title[0])), convertBool(window.CapturesPointer))
}

// forwardEvents passes the library's queued events to the handler.
func (l *libraryAdapter) forwardEvents() {
	for count := 0; l.events != nil && count < maxEventsPerPoll; count++ {
		event := C.sequa_event{struct_size: C.sizeof_sequa_event}
		if C.call_poll_event(l.table, &event) == 0 {
			return
		}
		if event.kind == C.SEQUA_EVENT_POINTER {
			l.pointer = adapter.Pointer{
				X: float32(event.x), Y: float32(event.y), Width: float32(event.width), Height: float32(event.height),
			}
			continue
		}
		l.events.HandleEvent(adapter.Event{
			Kind: adapter.EventKind(event.kind), ID: int32(event.id), Control: input.Control(C.GoString(event.control)),
			IsDown: event.down != 0, IsRepeat: event.repeat != 0, Character: rune(event.character),
			X: float32(event.x), Y: float32(event.y),
			Pad: adapter.Pad{
				Buttons:     adapter.PadButton(event.pad_buttons),
				Left:        adapter.Stick{X: float32(event.left_stick[0]), Y: float32(event.left_stick[1])},
				Right:       adapter.Stick{X: float32(event.right_stick[0]), Y: float32(event.right_stick[1])},
				LeftTrigger: float32(event.triggers[0]), RightTrigger: float32(event.triggers[1]),
			},
		})
	}
}

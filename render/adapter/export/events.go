package export

// #include "table.h"
import "C"

import "github.com/sequa-engine/sequa/render/adapter"

//export sequaGoPollEvent
func sequaGoPollEvent(handle C.uintptr_t, out *C.sequa_event) C.uint32_t {
	i := lookUpInstance(handle)
	if pointer := i.pointer; pointer != i.reportedPointer {
		i.reportedPointer, out.kind = pointer, C.SEQUA_EVENT_POINTER
		out.x, out.y = C.float(pointer.X), C.float(pointer.Y)
		out.width, out.height = C.float(pointer.Width), C.float(pointer.Height)
		return 1
	}
	if len(i.events) == 0 {
		return 0
	}
	event, pad := i.events[0], i.events[0].Pad
	i.events = i.events[1:]
	*out = C.sequa_event{
		struct_size: out.struct_size, kind: C.uint32_t(event.Kind), id: C.int32_t(event.ID),
		control: i.pinText(string(event.Control)), down: convertBool(event.IsDown), repeat: convertBool(event.IsRepeat),
		character: C.uint32_t(event.Character), x: C.float(event.X), y: C.float(event.Y),
		pad_buttons: C.uint32_t(pad.Buttons),
		left_stick:  [2]C.float{C.float(pad.Left.X), C.float(pad.Left.Y)},
		right_stick: [2]C.float{C.float(pad.Right.X), C.float(pad.Right.Y)},
		triggers:    [2]C.float{C.float(pad.LeftTrigger), C.float(pad.RightTrigger)},
	}
	return 1
}

//export sequaGoSetWindow
func sequaGoSetWindow(handle C.uintptr_t, title *C.char, capturesPointer C.uint32_t) {
	lookUpInstance(handle).window = adapter.Window{Title: C.GoString(title), CapturesPointer: capturesPointer != 0}
}

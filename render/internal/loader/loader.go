// Package loader loads an adapter that follows the C contract.
package loader

/*
#cgo CFLAGS: -I../../../include
#include <stdlib.h>
#include "calls.h"
*/
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	_ "github.com/sequa-engine/sequa/include" // rebuilds this package when the header changes
	"github.com/sequa-engine/sequa/render/adapter"
)

type libraryAdapter struct {
	library   libraryHandle
	destroy   unsafe.Pointer
	table     *C.sequa_adapter
	isStarted bool

	features C.uint32_t
	events   adapter.EventHandler // nil unless the library reports events
	window   adapter.Window
	pointer  adapter.Pointer
}

// Factory returns the factory of the library at path.
func Factory(path string) adapter.Factory {
	return func(options string) (adapter.Adapter, error) {
		library, err := openLibrary(path)
		if err != nil {
			return nil, fmt.Errorf("cannot load the adapter: %w", err)
		}
		created, err := createAdapter(library, options)
		if err != nil {
			library.close()
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		created.features = C.call_negotiate(created.table)
		if created.features&C.SEQUA_FEATURE_ASSETS != 0 {
			return assetAdapter{created}, nil
		}
		return created, nil
	}
}

func createAdapter(library libraryHandle, options string) (*libraryAdapter, error) {
	const createName, destroyName = "sequa_create_engine_adapter", "sequa_destroy_engine_adapter"
	createFunction, destroyFunction := library.findSymbol(createName), library.findSymbol(destroyName)
	if createFunction == nil || destroyFunction == nil {
		return nil, fmt.Errorf("it is not an adapter: it must export %s and %s", createName, destroyName)
	}
	text := C.CString(options)
	defer C.free(unsafe.Pointer(text))
	var message [1024]C.char
	table := C.call_create(createFunction, text, &message[0], C.size_t(len(message)-1))
	if table == nil {
		return nil, fmt.Errorf("it refused to be created: %s", cmp.Or(C.GoString(&message[0]), "it gave no reason"))
	}
	if C.is_complete(table) == 0 {
		structSize := table.struct_size
		C.call_destroy(destroyFunction, table)
		return nil, fmt.Errorf("its sequa_adapter lacks a required function or has a wrong struct_size (%d)",
			structSize)
	}
	return &libraryAdapter{library: library, destroy: destroyFunction, table: table}, nil
}

func (l *libraryAdapter) convertStatus(call string, status C.sequa_status) error {
	switch status {
	case C.SEQUA_OK:
		return nil
	case C.SEQUA_CLOSED:
		return adapter.ErrClosed
	}
	return fmt.Errorf("the adapter's %s failed: %s",
		call, cmp.Or(C.GoString(C.call_last_error(l.table)), "it gave no reason"))
}

func convertBool(set bool) C.uint32_t {
	if set {
		return 1
	}
	return 0
}

func (l *libraryAdapter) Capabilities() adapter.Capabilities {
	var capabilities C.sequa_capabilities
	C.call_capabilities(l.table, &capabilities)
	return adapter.Capabilities{
		EngineName: C.GoString(capabilities.engine_name), EngineVersion: C.GoString(capabilities.engine_version),
		Buffers:  adapter.Buffers(capabilities.buffers),
		Windowed: capabilities.windowed != 0, Headless: capabilities.headless != 0,
		PlayerInput: capabilities.player_input != 0,
	}
}

func (l *libraryAdapter) Start(config adapter.Config) error {
	err := l.convertStatus("start", C.call_start(l.table, C.sequa_config{
		width: C.uint32_t(config.Width), height: C.uint32_t(config.Height),
		headless: convertBool(config.Headless), keep_footage: convertBool(config.KeepFootage),
	}))
	l.isStarted = err == nil
	if l.isStarted && l.features&C.SEQUA_FEATURE_EVENTS != 0 && !config.Headless {
		l.events = config.Events
		l.forwardEvents()
	}
	return err
}

func (l *libraryAdapter) Apply(batch scene.Batch) error {
	data := unsafe.Pointer(unsafe.SliceData(batch))
	return l.convertStatus("apply", C.call_apply(l.table, data, C.size_t(len(batch))))
}

func (l *libraryAdapter) Render(frame adapter.Frame) error {
	l.setWindow(frame.Window)
	overlay := frame.Overlay
	return l.convertStatus("render", C.call_render(l.table, C.sequa_frame{
		tick: C.uint64_t(frame.Tick), buffers: C.uint32_t(frame.Buffers),
		overlay_version: C.uint32_t(frame.OverlayVersion),
		overlay: C.sequa_image{
			width: C.uint32_t(overlay.Width), height: C.uint32_t(overlay.Height), size: C.size_t(len(overlay.Data)),
		},
	}, unsafe.Pointer(unsafe.SliceData(overlay.Data))))
}

func (l *libraryAdapter) Poll() adapter.Input {
	var polled C.sequa_input
	C.call_poll_input(l.table, &polled)
	l.forwardEvents()
	return adapter.Input{
		Pointer: l.pointer,
		Input: input.State{
			Buttons: uint32(polled.buttons),
			MoveX:   max(int16(polled.move_x), -input.MaxAxis),
			MoveY:   max(int16(polled.move_y), -input.MaxAxis),
		},
		Commands: adapter.Command(polled.view_commands), LookX: float32(polled.look_x), LookY: float32(polled.look_y),
	}
}

func (l *libraryAdapter) Read(buffer adapter.Buffer) (adapter.Image, error) {
	var image C.sequa_image
	if err := l.convertStatus("read_buffer", C.call_read_buffer(l.table, C.uint32_t(buffer), &image)); err != nil {
		return adapter.Image{}, err
	}
	width, height, size := int(image.width), int(image.height), int(image.size)
	if buffer > adapter.Instance || image.data == nil || max(width, height) > protocol.MaxImageSide ||
		size == 0 || size != width*height*buffer.PixelBytes() {
		return adapter.Image{}, fmt.Errorf("the adapter gave %d bytes as a %v buffer of %d by %d pixels",
			size, buffer, width, height)
	}
	data := unsafe.Slice((*byte)(image.data), size)
	return adapter.Image{Buffer: buffer, Width: width, Height: height, Data: data}, nil
}

func (l *libraryAdapter) Close() (err error) {
	if l.isStarted {
		err = l.convertStatus("stop", C.call_stop(l.table))
	}
	C.call_destroy(l.destroy, l.table)
	l.library.close()
	return err
}

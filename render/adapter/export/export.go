// Package export offers a Go adapter through the C contract. Call Register
// from the init of a main package, and build that with -buildmode=c-shared.
package export

/*
#cgo CFLAGS: -I../../../include
#include "table.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/cgo"
	"unsafe"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	_ "github.com/sequa-engine/sequa/include" // rebuilds this package when the header changes
	"github.com/sequa-engine/sequa/render/adapter"
)

// registeredFactory is a library's one adapter; it is global because the C entry point takes no context.
var registeredFactory adapter.Factory

// Register chooses the adapter that this library exports.
func Register(factory adapter.Factory) { registeredFactory = factory }

type instance struct {
	adapter      adapter.Adapter // nil once stopped
	capabilities adapter.Capabilities
	lastError    string
	// features are those agreed with the host.
	features C.uint32_t
	// assetHashes maps the host's name for each asset to its content hash.
	assetHashes map[asset.Hash]asset.Hash
	batch       scene.Batch
	pinner      runtime.Pinner // what C may read until its next call

	events                   adapter.EventQueue
	window                   adapter.Window
	pointer, reportedPointer adapter.Pointer
}

func lookUpInstance(handle C.uintptr_t) *instance {
	i := cgo.Handle(handle).Value().(*instance)
	i.pinner.Unpin()
	return i
}

func (i *instance) pinBytes(data []byte) unsafe.Pointer {
	i.pinner.Pin(&data[0])
	return unsafe.Pointer(&data[0])
}

func (i *instance) pinText(text string) *C.char {
	return (*C.char)(i.pinBytes([]byte(text + "\x00")))
}

func (i *instance) call(operation func(adapter.Adapter) error) C.sequa_status {
	err := errors.New("the adapter has been stopped")
	if i.adapter != nil {
		err = operation(i.adapter)
	}
	switch {
	case err == nil:
		return C.SEQUA_OK
	case errors.Is(err, adapter.ErrClosed):
		return C.SEQUA_CLOSED
	}
	i.lastError = err.Error()
	return C.SEQUA_FAILED
}

func convertBool(set bool) C.uint32_t {
	if set {
		return 1
	}
	return 0
}

//export sequaGoCreate
func sequaGoCreate(version C.uint32_t, options *C.char, errorText **C.char) C.uintptr_t {
	if version != C.SEQUA_INTERFACE_VERSION {
		*errorText = C.CString(fmt.Sprintf("this adapter has interface version %d, not %d",
			C.SEQUA_INTERFACE_VERSION, version))
		return 0
	}
	created, err := registeredFactory(C.GoString(options))
	if err != nil {
		*errorText = C.CString(err.Error())
		return 0
	}
	return C.uintptr_t(cgo.NewHandle(&instance{adapter: created, assetHashes: map[asset.Hash]asset.Hash{}}))
}

//export sequaGoCapabilities
func sequaGoCapabilities(handle C.uintptr_t, out *C.sequa_capabilities) {
	i := lookUpInstance(handle)
	if i.adapter != nil {
		i.capabilities = i.adapter.Capabilities()
	}
	*out = C.sequa_capabilities{
		engine_name: i.pinText(i.capabilities.EngineName), engine_version: i.pinText(i.capabilities.EngineVersion),
		buffers:  C.uint32_t(i.capabilities.Buffers),
		windowed: convertBool(i.capabilities.Windowed), headless: convertBool(i.capabilities.Headless),
		player_input: convertBool(i.capabilities.PlayerInput),
	}
}

//export sequaGoStart
func sequaGoStart(handle C.uintptr_t, cConfig C.sequa_config) C.sequa_status {
	i := lookUpInstance(handle)
	return i.call(func(a adapter.Adapter) error {
		config := adapter.Config{
			Width: int(cConfig.width), Height: int(cConfig.height),
			Headless: cConfig.headless != 0, KeepFootage: cConfig.keep_footage != 0,
		}
		if i.features&C.SEQUA_FEATURE_EVENTS != 0 {
			config.Events = &i.events
		}
		err := errors.Join(protocol.CheckSide("width", config.Width), protocol.CheckSide("height", config.Height))
		if err != nil {
			return err
		}
		return adapter.Start(a, config)
	})
}

//export sequaGoApply
func sequaGoApply(handle C.uintptr_t, data unsafe.Pointer, size C.size_t) C.sequa_status {
	i := lookUpInstance(handle)
	return i.call(func(a adapter.Adapter) error {
		i.batch = append(i.batch[:0], unsafe.Slice((*byte)(data), size)...)
		if err := i.batch.CheckFraming(); err != nil {
			return err
		}
		i.normalizeBatch()
		if err := i.batch.Check(); err != nil { // a third-party host may not have validated it
			return err
		}
		return a.Apply(i.batch)
	})
}

//export sequaGoRender
func sequaGoRender(handle C.uintptr_t, frame C.sequa_frame) C.sequa_status {
	i := lookUpInstance(handle)
	return i.call(func(a adapter.Adapter) error {
		overlay := adapter.Image{Width: int(frame.overlay.width), Height: int(frame.overlay.height)}
		if frame.overlay.data != nil {
			overlay.Data = unsafe.Slice((*byte)(frame.overlay.data), 4*overlay.Width*overlay.Height)
		}
		return a.Render(adapter.Frame{
			Tick: uint64(frame.tick), Buffers: adapter.Buffers(frame.buffers),
			Overlay: overlay, OverlayVersion: uint32(frame.overlay_version), Window: i.window,
		})
	})
}

//export sequaGoPoll
func sequaGoPoll(handle C.uintptr_t, out *C.sequa_input) {
	i := lookUpInstance(handle)
	i.call(func(a adapter.Adapter) error {
		input := a.Poll()
		i.pointer = input.Pointer
		*out = C.sequa_input{
			buttons: C.uint32_t(input.Buttons), move_x: C.int16_t(input.MoveX), move_y: C.int16_t(input.MoveY),
			view_commands: C.uint32_t(input.Commands),
			look_x:        C.float(input.LookX), look_y: C.float(input.LookY),
		}
		return nil
	})
}

//export sequaGoRead
func sequaGoRead(handle C.uintptr_t, buffer C.uint32_t, out *C.sequa_image) C.sequa_status {
	i := lookUpInstance(handle)
	return i.call(func(a adapter.Adapter) error {
		image, err := a.Read(adapter.Buffer(buffer))
		if err == nil {
			*out = C.sequa_image{
				width: C.uint32_t(image.Width), height: C.uint32_t(image.Height),
				data: i.pinBytes(image.Data), size: C.size_t(len(image.Data)),
			}
		}
		return err
	})
}

//export sequaGoStop
func sequaGoStop(handle C.uintptr_t) C.sequa_status {
	i := lookUpInstance(handle)
	return i.call(func(a adapter.Adapter) error {
		i.adapter = nil
		return a.Close()
	})
}

//export sequaGoLastError
func sequaGoLastError(handle C.uintptr_t) *C.char {
	i := lookUpInstance(handle)
	return i.pinText(i.lastError)
}

//export sequaGoDestroy
func sequaGoDestroy(handle C.uintptr_t) {
	sequaGoStop(handle)
	cgo.Handle(handle).Delete()
}

package gd

/*
#include <stdint.h>
#include <stdlib.h>

typedef struct { uint64_t words[3]; } variant;
typedef struct { int used; variant slots[2048]; } arena;

// Godot calls in from several threads, and a callback stays on its thread.
static __thread arena *current_arena;

static arena *thread_arena(void) { return current_arena ? current_arena : (current_arena = calloc(1, sizeof(arena))); }
*/
import "C"

import (
	"unsafe"

	"github.com/godot-go/godot-go/pkg/ffi"
)

// variant is the memory of one of Godot's Variants. All zero is nil.
type variant = C.variant

func (v Value) pointer() ffi.GDExtensionVariantPtr { return ffi.GDExtensionVariantPtr(v.slot) }

func (v Value) constPointer() ffi.GDExtensionConstVariantPtr {
	return ffi.GDExtensionConstVariantPtr(v.slot)
}

func (v Value) uninitializedPointer() ffi.GDExtensionUninitializedVariantPtr {
	return ffi.GDExtensionUninitializedVariantPtr(v.slot)
}

// newTemporary returns a nil value that lasts until its scope ends.
func newTemporary() Value {
	arena := C.thread_arena()
	slot := &arena.slots[arena.used]
	*slot = variant{}
	arena.used++
	return Value{slot}
}

// Scope releases the values created during callback. Every call from Godot has one, and a long loop needs its own.
func Scope(callback func()) {
	arena := C.thread_arena()
	defer func(initialCount C.int) {
		for ; arena.used > initialCount; arena.used-- {
			ffi.CallFunc_GDExtensionInterfaceVariantDestroy(Value{&arena.slots[arena.used-1]}.pointer())
		}
	}(arena.used)
	callback()
}

// Retain returns a copy that outlives the scope, until it is released.
func (v Value) Retain() Value {
	if v.IsNil() {
		return Value{}
	}
	retained := Value{(*variant)(C.malloc(C.sizeof_variant))}
	ffi.CallFunc_GDExtensionInterfaceVariantNewCopy(retained.uninitializedPointer(), v.constPointer())
	return retained
}

// Release frees a retained value, which is then nil.
func (v *Value) Release() {
	if slot := v.slot; slot != nil {
		v.slot = nil
		ffi.CallFunc_GDExtensionInterfaceVariantDestroy(Value{slot}.pointer())
		C.free(unsafe.Pointer(slot))
	}
}

// allocateCMemory returns C memory that holds a value, for Godot to keep a pointer to.
func allocateCMemory[T any](value T) *T {
	memory := (*T)(C.malloc(C.size_t(unsafe.Sizeof(value))))
	*memory = value
	return memory
}

func freeCMemory(memory unsafe.Pointer) { C.free(memory) }

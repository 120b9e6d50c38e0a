package gd

/*
#include <string.h>

static void *(*godot_lookup)(const char *);

// godot-go asks for these by names that Godot does not have, and Godot prints an error for each. None is used.
static void *filtered_lookup(const char *name) {
    int is_misspelled = !strcmp(name, "get_variant_get_internal_ptr_func") ||
                        !strcmp(name, "callable_custom_get_user_data") ||
                        !strcmp(name, "classdb_register_extension_class_5");
    return is_misspelled ? NULL : godot_lookup(name);
}

static void *wrap_lookup(void *lookup) {
    godot_lookup = lookup;
    return filtered_lookup;
}
*/
import "C"

import (
	"unsafe"

	"github.com/godot-go/godot-go/pkg/ffi"
	"github.com/godot-go/godot-go/pkg/log"
)

func loadInterface(getProcAddress, library unsafe.Pointer) {
	log.SetLevel(log.ErrorLevel) // or a LOG_LEVEL meant for another program would print every call
	ffi.FFI.LoadProcAddresses(ffi.GDExtensionInterfaceGetProcAddress(C.wrap_lookup(getProcAddress)),
		ffi.GDExtensionClassLibraryPtr(library))
}

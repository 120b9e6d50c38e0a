//go:build unix

package loader

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>
*/
import "C"

import (
	"errors"
	"unsafe"
)

type libraryHandle struct{ pointer unsafe.Pointer }

func openLibrary(path string) (libraryHandle, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	pointer := C.dlopen(name, C.RTLD_NOW|C.RTLD_LOCAL)
	if pointer == nil {
		return libraryHandle{}, errors.New(C.GoString(C.dlerror()))
	}
	return libraryHandle{pointer}, nil
}

func (h libraryHandle) findSymbol(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.dlsym(h.pointer, text)
}

func (h libraryHandle) close() { C.dlclose(h.pointer) }

package loader

// #include <windows.h>
// #include <stdlib.h>
//
// static void *symbol_of(uintptr_t module, const char *name) { return (void *)GetProcAddress((HMODULE)module, name); }
import "C"

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

type libraryHandle struct{ module windows.Handle }

// openLibrary finds the library's own dependencies beside it or in the system, and never in the working directory.
func openLibrary(path string) (libraryHandle, error) {
	module, err := windows.LoadLibraryEx(path, 0,
		windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR|windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return libraryHandle{}, fmt.Errorf("%s: %w", path, err)
	}
	return libraryHandle{module}, nil
}

func (h libraryHandle) findSymbol(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.symbol_of(C.uintptr_t(h.module), text)
}

func (h libraryHandle) close() { _ = windows.FreeLibrary(h.module) }

// Command extension is built as the addon's library.
package main

// #include <stdint.h>
import "C"

import (
	"unsafe"

	"github.com/sequa-engine/sequa/godot_ext/extension"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
)

//export sequa_extension_init
func sequa_extension_init(getProcAddress, library, initialization unsafe.Pointer) C.uint8_t {
	gd.Start(getProcAddress, library, initialization, extension.Classes()...)
	return 1
}

func main() {}

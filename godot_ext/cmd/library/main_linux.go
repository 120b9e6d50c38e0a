// Command library is built as libsequa_godot_adapter.so, for hosts in other languages.
package main

/*
#define _GNU_SOURCE
#include <dlfcn.h>

static const char *own_path(void) {
    Dl_info info;
    return dladdr((void *)own_path, &info) ? info.dli_fname : "";
}
*/
import "C"

import (
	"path/filepath"

	godot "github.com/sequa-engine/sequa/godot_ext/adapter"
	"github.com/sequa-engine/sequa/render/adapter/export"
)

func init() { export.Register(godot.Factory(filepath.Dir(C.GoString(C.own_path())))) }

func main() {}

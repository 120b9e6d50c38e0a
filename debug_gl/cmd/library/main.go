// Command library is built as libsequa_debug_adapter.so, for hosts in other languages.
package main

import (
	debuggl "github.com/sequa-engine/sequa/debug_gl"
	"github.com/sequa-engine/sequa/render/adapter/export"
)

func init() { export.Register(debuggl.New) }

func main() {}

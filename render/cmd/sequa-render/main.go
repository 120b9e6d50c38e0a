// Command sequa-render draws a Core's scene through an adapter. Built without cgo, it has only the software adapter,
// and needs no library at run time.
package main

import (
	"os"

	"github.com/sequa-engine/sequa/render/internal/cli"
)

func main() { os.Exit(cli.Run(listBuiltInAdapters(), listGamepads, os.Args)) }

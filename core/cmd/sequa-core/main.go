// Command sequa-core runs the built-in game.
package main

import (
	"os"

	"github.com/sequa-engine/sequa/core/internal/cli"
	"github.com/sequa-engine/sequa/core/internal/source"
)

func main() { os.Exit(cli.Run("sequa-core", source.Stock(), os.Args)) }

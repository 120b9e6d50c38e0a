// Arena is a twin-stick shooter for one or two players on SEQUA's public API.
package main

import (
	"embed"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/examples/arena/rules"
)

var (
	//go:embed menu.json
	menu []byte
	//go:embed demo.inputs.jsonl
	inputs []byte
	//go:embed menu.json levels
	files embed.FS

	content = []core.Option{core.WithDemo(menu, inputs), core.WithFiles(files)}
)

func main() { core.Main(&rules.Game{}, content...) }

package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/level"
)

func (p *program) newSchemaCommand() *cli.Command {
	return &cli.Command{
		Name:  "schema",
		Usage: "print the JSON Schema of scene files",
		Description: p.formatDescription(
			`Name it in a scene file's "$schema", and editors complete and check that file.`,
			"schema > scene.schema.json"),
		Action: func(*cli.Context) error {
			_, err := os.Stdout.Write(level.Schema)
			return err
		},
	}
}

// Package cli is the command line of sequa-core, and of every game's own program.
package cli

import (
	"log"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/sim"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// program holds the dependencies of every command.
type program struct {
	name    string
	catalog source.Catalog
	log     *log.Logger
}

// Run runs the program called name and returns its exit code.
func Run(name string, catalog source.Catalog, args []string) int {
	p := &program{name, catalog, log.New(os.Stderr, name+": ", 0)}
	commands := []*cli.Command{
		p.newPlayCommand(), p.newRunCommand(), p.newCaptureCommand(),
		p.newVerifyCommand(), p.newCheckCommand(), p.newExpectCommand(), p.newInfoCommand(),
		p.newExploreCommand(), p.newShrinkCommand(), p.newRepairCommand(), p.newInspectCommand(), p.newDiffCommand(),
		p.newCtlCommand(), p.newDoctorCommand(), p.newSchemaCommand(),
	}
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
		action := command.Action
		command.Action = func(c *cli.Context) error { return sim.WithStack(action(c)) }
	}
	// A double click starts a game's own program with nothing after it, or with a file.
	opensFile := len(args) == 2 && isFile(args[1]) && !slices.Contains(names, args[1])
	if opensFile || len(args) == 1 && catalog.Families == nil {
		args = slices.Insert(slices.Clone(args), 1, "play")
	}
	return cliapp.Run(&cli.App{
		Name:     name,
		Usage:    "play, record, replay, capture and check a deterministic game",
		Commands: commands,
		Description: p.formatDescription("Each command has its own --help.", "play level.json",
			"capture demo --output demo.mp4",
			"verify recordings"),
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return exitcode.UsageErrorf("there is no command %q; %s", c.Args().First(),
					jsonfile.Suggest(c.Args().First(), names))
			}
			_ = cli.ShowAppHelp(c)
			return exitcode.UsageErrorf("name a command")
		},
	}, args)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// formatDescription returns a command's description: a summary, then command lines.
func (p *program) formatDescription(summary string, lines ...string) string {
	summary += "\n\nExamples:"
	for _, line := range lines {
		summary += "\n   " + p.name + " " + line
	}
	return summary
}

package cli

import (
	_ "embed"
	"fmt"
	"text/template"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/internal/exitcode"
)

//go:embed completion.tmpl
var completionText string

// addCompletion gives app the flag --completion.
func addCompletion(app *cli.App) {
	app.Flags = append(app.Flags, &cli.StringFlag{
		Name:  "completion",
		Usage: "print the completion script for `SHELL`: bash, zsh or fish",
	})
	action := app.Action
	app.Action = func(c *cli.Context) error {
		switch shell := c.String("completion"); {
		case !c.IsSet("completion"):
			return action(c)
		case shell == "bash" || shell == "zsh":
			return template.Must(template.New("").Parse(completionText)).Execute(app.Writer, struct {
				*cli.App
				Zsh bool
			}{app, shell == "zsh"})
		case shell == "fish":
			script, err := app.ToFishCompletion()
			fmt.Print(script)
			return err
		default:
			return exitcode.UsageErrorf("--completion takes bash, zsh or fish, not %q", shell)
		}
	}
}

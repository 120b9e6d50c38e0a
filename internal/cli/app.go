// Package cli holds what SEQUA's command lines have in common.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/internal/build"
	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/failuremonitor"
	"github.com/sequa-engine/sequa/internal/jsonfile"
	"github.com/sequa-engine/sequa/internal/shutdown"
)

// tokenPattern redacts errors, which may quote a Core's URL that was passed as the wrong argument.
var tokenPattern = regexp.MustCompile(`token=[^\s"&]+`)

// Run runs app and returns its exit code. The first SIGINT or SIGTERM cancels the context, and the process exits even
// if the command ignores that. A second signal has its default effect.
func Run(app *cli.App, args []string) int {
	ctx, stopSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	ctx, reportExit := failuremonitor.Initialize(ctx)
	defer context.AfterFunc(ctx, func() {
		stopSignals()
		elapsed := shutdown.WaitForTimeout()
		fmt.Fprintf(os.Stderr, "%s: interrupted; the command did not stop within %v\n", app.Name, elapsed)
		os.Exit(exitcode.Failure)
	})()

	app.Version, app.HideHelpCommand, app.DisableSliceFlagSeparator = build.Version, len(app.Commands) == 0, true
	addCompletion(app)
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.OnUsageError = newUsageErrorHandler(app.Flags)
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand = newUsageErrorHandler(command.Flags), true
	}
	code, message := exitcode.Describe(app.RunContext(ctx, moveFlagsFirst(app, args)))
	message = tokenPattern.ReplaceAllString(message, "token=…")
	if message != "" {
		fmt.Fprintf(os.Stderr, "%s: %s\n", app.Name, message)
		waitBeforeConsoleCloses()
	}
	reportExit(message)
	return code
}

func newUsageErrorHandler(flags []cli.Flag) cli.OnUsageErrorFunc {
	return func(_ *cli.Context, err error, _ bool) error {
		name, isUnknownFlag := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
		if !isUnknownFlag {
			message := strings.Replace(err.Error(), " for flag -", " for --", 1)
			return exitcode.UsageErrorf("%s; see --help", message)
		}
		names := []string{"--help"}
		for _, flag := range flags {
			if flag.(cli.VisibleFlag).IsVisible() {
				names = append(names, "--"+flag.Names()[0])
			}
		}
		return exitcode.UsageErrorf("there is no flag --%s; %s", name, jsonfile.Suggest("--"+name, names))
	}
}

// moveFlagsFirst moves flags ahead of the other arguments, after which urfave/cli stops looking for them.
func moveFlagsFirst(app *cli.App, args []string) []string {
	flags, start := app.Flags, 1
	if len(app.Commands) > 0 {
		if len(args) < 2 || app.Command(args[1]) == nil {
			return args
		}
		flags, start = app.Command(args[1]).Flags, 2
	}
	ordered, positional := slices.Clone(args[:start]), []string{"--"}
	for i := start; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(ordered, positional, args[i+1:])
		case len(arg) < 2 || arg[0] != '-':
			positional = append(positional, arg)
		case !takesValue(flags, strings.TrimLeft(arg, "-")):
			ordered = append(ordered, arg)
		case i+1 == len(args):
			return append(ordered, arg) // it stays last, so that its missing value is reported
		default:
			i++
			ordered = append(ordered, arg, args[i])
		}
	}
	return append(ordered, positional...)
}

func takesValue(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool {
		return slices.Contains(flag.Names(), name) && flag.(cli.DocGenerationFlag).TakesValue()
	})
}

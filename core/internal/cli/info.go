package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

// printable replaces control characters, so that text from a file cannot send commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func (p *program) newInfoCommand() *cli.Command {
	return &cli.Command{
		Name:      "info",
		Usage:     "say what recordings hold",
		ArgsUsage: "RECORDING|DIRECTORY...",
		Description: p.formatDescription("It simulates nothing, so it works on any game's recordings.",
			"info bug.sequa", "info bug.sequa --events", "info bug.sequa --json"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "events", Usage: "list every event with its tick"},
			&cli.BoolFlag{Name: "json", Usage: "print all fields as JSON, one line for each recording"},
			&cli.BoolFlag{Name: "text", Usage: "print all fields as text, one on each line, for git diff"},
		},
		Action: runInfo,
	}
}

func runInfo(c *cli.Context) error {
	if c.Bool("json") && c.Bool("text") {
		return exitcode.UsageErrorf("--json cannot go with --text")
	}
	paths, err := listRecordingArguments(c)
	if err != nil {
		return err
	}
	var pathErrors []error
	for _, path := range paths {
		pathErrors = append(pathErrors, printRecording(c, path, len(paths) > 1))
	}
	return errors.Join(pathErrors...)
}

func printRecording(c *cli.Context, path string, isOneOfMany bool) error {
	parsed, _, err := source.ReadRecording(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	switch {
	case c.Bool("json"):
		err = writeInfoJSON(out, path, parsed)
	case c.Bool("text"):
		if isOneOfMany { // git passes one temporary path, which must not show as a difference.
			writeInfoLine(out, "path %s", path)
		}
		err = writeInfoText(out, parsed)
	default:
		writeInfoSummary(out, path, parsed, c.Bool("events"))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return out.Flush()
}

// writeInfoLine leaves write errors to the caller's Flush.
func writeInfoLine(out io.Writer, format string, args ...any) {
	_, _ = io.WriteString(out, printable(fmt.Sprintf(format, args...))+"\n")
}

func formatTickWithTime(tick uint64) string {
	return fmt.Sprintf("tick %d (%s)", tick, sim.FormatTime(tick))
}

func writeInfoSummary(out io.Writer, path string, r *recording.Recording, shouldListEvents bool) {
	writeInfoLine(out, "%s", path)
	writeField := func(name, value string) {
		if value != "" {
			writeInfoLine(out, "  %-8s %s", name, value)
		}
	}
	writeField("game", fmt.Sprintf("%s, seed %d, rules version %d", r.Game, r.Seed, r.RulesVersion))
	writeField("level", r.LevelPath)
	writeField("made by", fmt.Sprintf("SEQUA %s, build %s, format %d", r.Version, r.Build, r.FormatVersion))
	writeField("commit", r.Commit)
	if r.FirstTick > 0 {
		writeField("starts", formatTickWithTime(r.FirstTick)+", from a snapshot")
	}
	writeField("ends at", formatTickWithTime(r.Ticks))
	writeField("cut", source.DescribeCut(r))
	writeField(string(r.Failure.Kind), r.Failure.Message)
	writeField("events", countEvents(&r.Events))
	writeField("values", formatFinalVariables(&r.Variables))
	for index, tick := range r.Marks {
		description := formatTickWithTime(tick)
		if note := r.MarkNotes[tick]; note != "" {
			description += fmt.Sprintf(": %q", note)
		}
		writeField(fmt.Sprint("mark ", index+1), description)
	}
	for _, expectation := range r.Expectations {
		writeField("expects", expectation.String())
	}
	if shouldListEvents {
		for event := range r.Events.All() {
			writeField(fmt.Sprint(event.Tick), event.String())
		}
	}
}

func countEvents(events *recording.EventLog) string {
	counts := map[string]int{}
	for event := range events.All() {
		counts[event.Name]++
	}
	return formatSortedEntries(counts, "%s ×%d")
}

func formatFinalVariables(variables *recording.VariableLog) string {
	values := map[string]scene.Value{}
	for change := range variables.All() {
		values[change.Name] = change.Value
		if change.Value.Kind == scene.NoValue {
			delete(values, change.Name)
		}
	}
	return formatSortedEntries(values, "%s = %v")
}

func formatSortedEntries[V any](entries map[string]V, entryFormat string) string {
	var formatted []string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		formatted = append(formatted, fmt.Sprintf(entryFormat, name, entries[name]))
	}
	return strings.Join(formatted, ", ")
}

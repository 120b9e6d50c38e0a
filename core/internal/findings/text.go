package findings

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/search"
)

func (e *Entry) formatTitle() string { return string(e.Kind) + " " + e.Name }

// formatLocation returns the finding's tick and position.
func (e *Entry) formatLocation() string {
	var parts []string
	if e.Tick != nil {
		parts = append(parts, fmt.Sprint("tick ", *e.Tick))
	}
	if e.Position != nil && !strings.Contains(e.Name, " at (") {
		parts = append(parts, "at "+search.FormatPosition(convertPosition(e.Position)))
	}
	if e.LevelPath != "" {
		parts = append(parts, "of "+e.LevelPath)
	}
	return strings.Join(parts, " ")
}

func (e *Entry) convertToSuite(directory string) report.Suite {
	suite := report.Suite{Name: e.formatTitle(), Summary: e.formatLocation()}
	if e.Recording != nil {
		suite.Summary += ", in " + filepath.Join(directory, *e.Recording)
	}
	if e.IsFailure {
		suite.Faults = []string{strings.TrimSpace(e.formatTitle() + "\n" + e.Detail)}
	}
	return suite
}

// FormatSummary returns the size of the search and its number of findings of each kind.
func (s *Set) FormatSummary() string {
	text := report.FormatCount(s.TickCount, "tick") + " covered " + report.FormatCount(len(s.Coverage), "cell")
	counts, separator := map[explore.Kind]int{}, ": "
	for _, entry := range s.Entries {
		counts[entry.Kind]++
	}
	for _, kind := range explore.Kinds {
		if counts[kind] > 0 {
			text, separator = fmt.Sprintf("%s%s%d %s", text, separator, counts[kind], kind), ", "
		}
	}
	return text
}

// Format returns the findings of directory for a terminal: every failure, and the first few of each other kind.
func (s *Set) Format(directory string) string {
	const maxListedCount = 20
	var text strings.Builder
	counts := map[explore.Kind]int{}
	for _, entry := range s.Entries {
		suite := entry.convertToSuite(directory)
		heading := strings.TrimSuffix(suite.Name+": "+suite.Summary, ": ")
		counts[entry.Kind]++
		if entry.IsFailure {
			text.WriteString(report.FormatEntry("FAIL", heading, entry.Detail))
		} else if counts[entry.Kind] <= maxListedCount {
			text.WriteString(report.FormatEntry("found", heading))
		}
	}
	return text.String() + s.FormatSummary() + "; see " + filepath.Join(directory, findingsFile) + "\n"
}

var plainWordPattern = regexp.MustCompile(`^[\w./:=+-]+$`)

// formatCommand returns a command line for a POSIX shell.
func formatCommand(words ...string) string {
	quoted := make([]string, len(words))
	for index, word := range words {
		quoted[index] = word
		if !plainWordPattern.MatchString(word) {
			quoted[index] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

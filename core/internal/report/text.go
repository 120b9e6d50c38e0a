package report

import (
	"fmt"
	"strings"
	"unicode"
)

// The text lists this many failed frames of a recording, and changes of a frame. The page has them all.
const (
	maxListedFrames  = 5
	maxListedChanges = 3
)

// FormatCount returns count with noun in the singular or plural.
func FormatCount[N int | uint64](count N, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// FormatEntry returns a line that starts with status, and the indented lines of details. Control characters are
// replaced, so that text from a file cannot send commands to the terminal.
func FormatEntry(status, heading string, details ...string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%-7s %s\n", status, replaceControlCharacters(heading))
	for _, detail := range details {
		for line := range strings.Lines(detail) {
			fmt.Fprintf(&text, "          %s\n", replaceControlCharacters(strings.TrimSuffix(line, "\n")))
		}
	}
	return text.String()
}

func replaceControlCharacters(text string) string {
	return strings.Map(func(character rune) rune {
		if unicode.IsControl(character) && character != '\t' {
			return unicode.ReplacementChar
		}
		return character
	}, text)
}

// String returns the suite as a terminal shows it.
func (s Suite) String() string {
	status, heading := "ok", s.Name
	if s.HasFailed() {
		status = "FAIL"
	}
	if s.Summary != "" {
		heading += ": " + s.Summary
	}
	details := append([]string(nil), s.Faults...)
	failedCount := 0
	for _, frame := range s.Frames {
		if !frame.HasFailed() {
			continue
		}
		failedCount++
		if failedCount > maxListedFrames {
			continue
		}
		details = append(details, fmt.Sprintf("tick %d: %s", frame.Tick, frame.Fault))
		for _, change := range frame.Changes[:min(len(frame.Changes), maxListedChanges)] {
			details = append(details, "  "+change.String())
		}
	}
	if failedCount > maxListedFrames {
		details = append(details, fmt.Sprintf("and %d more", failedCount-maxListedFrames))
	}
	return FormatEntry(status, heading, append(details, s.Notes...)...)
}

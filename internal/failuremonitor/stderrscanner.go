package failuremonitor

import (
	"bytes"
	"io"
	"strconv"
	"strings"
)

// exitMarker precedes the quoted error message that a child prints when it exits in order.
const exitMarker = "\x00sequa-exit "

// maxLineBytes bounds the memory for output that has no line breaks.
const maxLineBytes = 1 << 20

// stderrScanner forwards a child's stderr to output, and extracts what the failure message needs.
type stderrScanner struct {
	output    io.Writer
	logPrefix string // starts the lines of the Core's own log
	pending   []byte

	hasExitMarker bool
	exitMessage   string
	recordingPath string
	fatalLine     string // the Go runtime's first line about a crash
	lastGameLine  string // the last line that is not from the Core's log, such as that of log.Fatal
}

func (s *stderrScanner) Write(data []byte) (int, error) {
	for fragment := range bytes.Lines(data) {
		s.pending = append(s.pending, fragment...)
		if bytes.HasSuffix(fragment, []byte("\n")) || len(s.pending) > maxLineBytes {
			s.scanLine(string(s.pending))
			s.pending = s.pending[:0]
		}
	}
	return len(data), nil
}

func (s *stderrScanner) scanLine(line string) {
	line, quotedMessage, hasMarker := strings.Cut(line, exitMarker)
	_, _ = io.WriteString(s.output, line) // stderr may be closed when there is no terminal
	if hasMarker {
		s.hasExitMarker = true
		s.exitMessage, _ = strconv.Unquote(strings.TrimSpace(quotedMessage))
		return
	}
	line = strings.TrimRight(line, "\r\n")
	path, isRecordingNotice := strings.CutPrefix(line, s.logPrefix+"recording to ")
	switch {
	case isRecordingNotice:
		s.recordingPath = path
	case s.fatalLine == "" && (strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ")):
		s.fatalLine = line
	case line != "" && !strings.HasPrefix(line, s.logPrefix):
		s.lastGameLine = line
	}
}

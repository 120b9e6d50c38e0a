package failuremonitor

import (
	"slices"
	"strings"
	"testing"
)

func TestTheScannerFindsTheFailureHoweverTheOutputIsSplit(t *testing.T) {
	const visible = "game: recording to /a b.sequa\nsaving failed\nfatal error: stack overflow\npanic: second\n"
	input := []byte(visible + exitMarker + `"first\nsecond"` + "\n")
	for chunkSize := 1; chunkSize <= len(input); chunkSize++ {
		var output strings.Builder
		scanner := &stderrScanner{output: &output, logPrefix: "game: "}
		for chunk := range slices.Chunk(input, chunkSize) {
			_, _ = scanner.Write(chunk)
		}
		actual := []string{output.String(), scanner.recordingPath, scanner.fatalLine, scanner.exitMessage}
		expected := []string{visible, "/a b.sequa", "fatal error: stack overflow", "first\nsecond"}
		if !slices.Equal(actual, expected) {
			t.Fatalf("in chunks of %d bytes, results = %q, expected %q", chunkSize, actual, expected)
		}
	}
}

// Package report holds the results of verify, check and sequatest.Replay, and writes them as text, as JUnit XML and
// as one web page.
package report

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/atomicfile"
)

// Suite is the result for one recording.
type Suite struct {
	Name    string
	Summary string   // what was judged, such as the tick count and the level file
	Faults  []string // failures of the recording as a whole; each may have several lines
	Notes   []string // information that is no failure
	Seconds float64
	Frames  []Frame
}

// Frame is the result of comparing one frame with its golden image.
type Frame struct {
	Tick      uint64
	Seconds   float64
	Fault     string             // empty if the frame matches
	Changes   []scene.Difference // the first differences of the scene, if the images differ
	SceneNote string             // what Changes omits, or why it is empty
	Images    Images
}

// Images holds the PNG files that illustrate a failed frame. Any may be nil.
type Images struct {
	Expected, Actual, Difference []byte
	AreOmitted                   bool // to bound the report's size
}

func (i Images) countBytes() int { return len(i.Expected) + len(i.Actual) + len(i.Difference) }

// HasFailed reports whether the frame does not match.
func (f Frame) HasFailed() bool { return f.Fault != "" }

// HasFailed reports whether the recording or any of its frames has a fault.
func (s Suite) HasFailed() bool {
	return len(s.Faults) > 0 || slices.ContainsFunc(s.Frames, Frame.HasFailed)
}

// CountFailures returns the number of suites that have failed.
func CountFailures(suites []Suite) (count int) {
	for _, suite := range suites {
		if suite.HasFailed() {
			count++
		}
	}
	return count
}

// Write creates directory, and writes junit.xml and a self-contained index.html into it. command is "verify" or
// "check".
func Write(directory, command string, suites []Suite) error {
	return WriteWithPage(directory, command, suites, func(out io.Writer) error {
		return writePage(out, command, suites)
	})
}

// WriteWithPage is Write for a command that has a page of its own.
func WriteWithPage(directory, command string, suites []Suite, writeIndex func(io.Writer) error) error {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return fmt.Errorf("cannot create the report directory %q: %w", directory, err)
	}
	junitErr := atomicfile.Write(filepath.Join(directory, "junit.xml"), func(out io.Writer) error {
		return writeJUnit(out, command, suites)
	})
	pageErr := atomicfile.Write(filepath.Join(directory, "index.html"), writeIndex)
	return errors.Join(junitErr, pageErr)
}

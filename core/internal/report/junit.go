package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type junitSuites struct {
	XMLName      xml.Name     `xml:"testsuites"`
	TestCount    int          `xml:"tests,attr"`
	FailureCount int          `xml:"failures,attr"`
	Suites       []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name         string      `xml:"name,attr"`
	TestCount    int         `xml:"tests,attr"`
	FailureCount int         `xml:"failures,attr"`
	ErrorCount   int         `xml:"errors,attr"` // always 0, but some readers require it
	Time         string      `xml:"time,attr"`
	Cases        []junitCase `xml:"testcase"`
	Output       string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Time      string        `xml:"time,attr"` // GitLab adds up these, and ignores the suite's
	Failure   *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func formatSeconds(seconds float64) string { return fmt.Sprintf("%.3f", seconds) }

// addCase adds a test case, which has failed if there are failureLines.
func (s *junitSuite) addCase(name string, seconds float64, failureLines []string) {
	testCase := junitCase{Name: name, ClassName: s.Name, Time: formatSeconds(seconds)}
	if len(failureLines) > 0 {
		text := strings.Join(failureLines, "\n") // includes the message, since some servers show only the text
		message, _, _ := strings.Cut(text, "\n")
		testCase.Failure = &junitFailure{message, text}
		s.FailureCount++
	}
	s.Cases = append(s.Cases, testCase)
	s.TestCount++
}

func (f Frame) listFailureLines() (lines []string) {
	if !f.HasFailed() {
		return nil
	}
	lines = append(lines, f.Fault)
	for _, change := range f.Changes {
		lines = append(lines, change.String())
	}
	if f.SceneNote != "" {
		lines = append(lines, f.SceneNote)
	}
	return lines
}

func convertSuite(suite Suite) junitSuite {
	output := strings.Join(append([]string{suite.Summary}, suite.Notes...), "\n")
	converted := junitSuite{Name: suite.Name, Time: formatSeconds(suite.Seconds), Output: output}
	if len(suite.Faults) > 0 || len(suite.Frames) == 0 {
		remainingSeconds := suite.Seconds
		for _, frame := range suite.Frames {
			remainingSeconds -= frame.Seconds
		}
		converted.addCase("recording", max(remainingSeconds, 0), suite.Faults)
	}
	for _, frame := range suite.Frames {
		converted.addCase(fmt.Sprintf("tick %d", frame.Tick), frame.Seconds, frame.listFailureLines())
	}
	return converted
}

func writeJUnit(out io.Writer, command string, suites []Suite) error {
	var document junitSuites
	for _, suite := range suites {
		document.Suites = append(document.Suites, convertSuite(suite))
	}
	if len(suites) == 0 { // Jenkins fails a build whose report has no test case
		document.Suites = []junitSuite{{Name: command, Time: formatSeconds(0)}}
		document.Suites[0].addCase("this shard has no frames", 0, nil)
	}
	for _, suite := range document.Suites {
		document.TestCount += suite.TestCount
		document.FailureCount += suite.FailureCount
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	return err
}

package report

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const markup = `<script>alert(1)</script>"]]><img src=x onerror=alert(2)>`

func writeReport(t *testing.T, suites ...Suite) (directory string) {
	directory = filepath.Join(t.TempDir(), "new", "report")
	testkit.Check(Write(directory, "check", suites))
	return directory
}

func encodeGrayImage(level byte) []byte {
	gray := image.NewGray(image.Rect(0, 0, 320, 180))
	copy(gray.Pix, bytes.Repeat([]byte{level}, len(gray.Pix)))
	var file bytes.Buffer
	testkit.Check(png.Encode(&file, gray))
	return file.Bytes()
}

// newMixedSuites has markup wherever a user's text goes, and its passing suite first.
func newMixedSuites() []Suite {
	matched := Frame{Tick: 1, Seconds: 0.25}
	moved := Frame{
		Tick: 2, Fault: "9 pixels differ", Changes: []scene.Difference{{Subject: markup, Detail: "is new"}},
		Images: Images{Expected: encodeGrayImage(0), Actual: encodeGrayImage(99), Difference: encodeGrayImage(200)},
	}
	return []Suite{
		{Name: "fine", Seconds: 1.5, Frames: []Frame{matched}},
		{Name: markup, Summary: markup, Notes: []string{markup}, Frames: []Frame{matched, moved}},
		{Name: "broken", Seconds: 2, Faults: []string{markup + "\x00", "second"}},
	}
}

// readJUnitCases returns the suite name, name, time and failure text of each test case.
func readJUnitCases(directory string) (cases [][4]string, testCount, failureCount int) {
	var document struct {
		TestCount    int `xml:"tests,attr"`
		FailureCount int `xml:"failures,attr"`
		Suites       []struct {
			Name  string `xml:"name,attr"`
			Cases []struct {
				Name    string `xml:"name,attr"`
				Time    string `xml:"time,attr"`
				Failure string `xml:"failure"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	testkit.Check(xml.Unmarshal(testkit.Must(os.ReadFile(filepath.Join(directory, "junit.xml"))), &document))
	for _, suite := range document.Suites {
		for _, testCase := range suite.Cases {
			cases = append(cases, [4]string{suite.Name, testCase.Name, testCase.Time, testCase.Failure})
		}
	}
	return cases, document.TestCount, document.FailureCount
}

func TestJUnitHasATimedCaseForEachFrameAndEachFailedRecording(t *testing.T) {
	cases, testCount, failureCount := readJUnitCases(writeReport(t, newMixedSuites()...))
	expected := [][4]string{
		{"fine", "tick 1", "0.250", ""},
		{markup, "tick 1", "0.250", ""},
		{markup, "tick 2", "0.000", "9 pixels differ\n" + markup + ": is new"},
		{"broken", "recording", "2.000", markup + "\uFFFD\nsecond"},
	}
	if !slices.Equal(cases, expected) || testCount != 4 || failureCount != 2 {
		t.Errorf("%d tests and %d failures: %q, expected 4 and 2: %q", testCount, failureCount, cases, expected)
	}
}

func TestJUnitAlwaysHasATestCase(t *testing.T) {
	for expectedName, suites := range map[string][]Suite{"this shard has no frames": nil, "recording": {{Name: "a"}}} {
		cases, testCount, failureCount := readJUnitCases(writeReport(t, suites...))
		if testCount != 1 || failureCount != 0 || cases[0][1] != expectedName || cases[0][2] != "0.000" {
			t.Errorf("cases = %q, expected one that passes, named %q", cases, expectedName)
		}
	}
}

func TestThePageEmbedsABoundedNumberOfImages(t *testing.T) {
	small := Frame{Fault: "9 pixels differ", Images: Images{Actual: []byte("a")}}
	huge := Frame{Fault: "9 pixels differ", Images: Images{Actual: make([]byte, maxImageBytes+1)}}
	directory := writeReport(t,
		Suite{Name: "first", Frames: slices.Repeat([]Frame{small}, MaxIllustratedFrames+5)},
		Suite{Name: "huge", Frames: []Frame{huge}},
		Suite{Name: "the last", Frames: []Frame{small}})
	html := string(testkit.Must(os.ReadFile(filepath.Join(directory, "index.html"))))
	if count := strings.Count(html, "data:image/png"); count != MaxIllustratedFrames {
		t.Errorf("embedded image count = %d, expected %d", count, MaxIllustratedFrames)
	}
	if expected := "7 more failed frames were left out"; !strings.Contains(html, expected) {
		t.Errorf("the page lacks %q", expected)
	}
	if _, lastSection, _ := strings.Cut(html, "the last"); !strings.Contains(lastSection, "data:image/png") {
		t.Error("the last recording has no image, expected one")
	}
}

func TestTheTextListsFaultsFramesAndNotesWithoutControlCharacters(t *testing.T) {
	suite := Suite{
		Name: "a\x1b", Summary: "9 ticks", Faults: []string{"one\ntwo"}, Notes: []string{"note"},
		Frames: slices.Repeat([]Frame{{Tick: 3, Fault: "differs"}}, maxListedFrames+2),
	}
	const indent = "          "
	expected := "FAIL    a\uFFFD: 9 ticks\n" + indent + "one\n" + indent + "two\n" +
		strings.Repeat(indent+"tick 3: differs\n", maxListedFrames) + indent + "and 2 more\n" + indent + "note\n"
	if actual := suite.String(); actual != expected {
		t.Errorf("text = %q, expected %q", actual, expected)
	}
}

package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
)

// These limits keep the page small enough for a browser when every frame has failed.
const (
	// MaxIllustratedFrames is the number of failed frames whose images the page embeds.
	MaxIllustratedFrames = 20
	maxImageBytes        = 32 << 20
)

//go:embed page.html
var pageTemplate string

type page struct {
	Command                      string
	Suites                       []*pageSuite // failures first
	FailedSuiteCount             int
	FrameCount, FailedFrameCount int
	OmittedCount                 int // failed frames whose images are not embedded
}

type pageSuite struct {
	Suite
	FailedFrames []pageFrame
	MatchedTicks []uint64
}

type pageFrame struct {
	Frame
	ExpectedURL, ActualURL, DifferenceURL template.URL
}

func writePage(out io.Writer, command string, suites []Suite) error {
	parsed, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(out, newPage(command, suites))
}

func newPage(command string, suites []Suite) page {
	result := page{Command: command}
	var failed, passed []*pageSuite
	for _, suite := range suites {
		section := &pageSuite{Suite: suite}
		for _, frame := range suite.Frames {
			if frame.HasFailed() {
				section.FailedFrames = append(section.FailedFrames, pageFrame{Frame: frame})
			} else {
				section.MatchedTicks = append(section.MatchedTicks, frame.Tick)
			}
		}
		result.FrameCount += len(suite.Frames)
		result.FailedFrameCount += len(section.FailedFrames)
		if suite.HasFailed() {
			failed = append(failed, section)
		} else {
			passed = append(passed, section)
		}
	}
	result.Suites, result.FailedSuiteCount = slices.Concat(failed, passed), len(failed)
	result.OmittedCount = embedImages(failed)
	return result
}

// embedImages embeds the images that fit the limits, and returns the number of frames whose images do not. It goes
// round-robin over the suites, since the first failure of each is the most informative.
func embedImages(suites []*pageSuite) (omittedCount int) {
	remainingFrames, remainingBytes := MaxIllustratedFrames, maxImageBytes
	for index, hasMore := 0, true; hasMore; index++ {
		hasMore = false
		for _, suite := range suites {
			if index >= len(suite.FailedFrames) {
				continue
			}
			hasMore = true
			frame := &suite.FailedFrames[index]
			byteCount := frame.Images.countBytes()
			if frame.Images.AreOmitted || byteCount > 0 && (remainingFrames == 0 || byteCount > remainingBytes) {
				frame.Images.AreOmitted = true
				omittedCount++
			} else if byteCount > 0 {
				remainingFrames--
				remainingBytes -= byteCount
				frame.ExpectedURL = encodeDataURL(frame.Images.Expected)
				frame.ActualURL = encodeDataURL(frame.Images.Actual)
				frame.DifferenceURL = encodeDataURL(frame.Images.Difference)
			}
		}
	}
	return omittedCount
}

func encodeDataURL(png []byte) template.URL {
	if len(png) == 0 {
		return ""
	}
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
}
